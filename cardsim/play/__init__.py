"""Records, advice and rollouts, for any game."""
