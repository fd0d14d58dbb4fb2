"""Puts the search to use: advice, hints, reviews and `exploit`."""
