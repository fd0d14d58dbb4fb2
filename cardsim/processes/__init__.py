"""Starts users' programs."""
