"""The kinds of job. Each plays a range of blocks, and sums them up in its own way. A study may have its own kind."""
