"""The public functions, and `Result`. Arguments read as the command line's do, so `games="1M"` works."""
