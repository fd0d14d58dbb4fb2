"""One short script per question, on the public API; and the benchmark."""
