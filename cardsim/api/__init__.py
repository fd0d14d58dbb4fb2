"""The public functions, and `Result`."""
