"""Advice and rollouts, for any game."""
