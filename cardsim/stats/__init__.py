"""Statistics that know no card game."""
