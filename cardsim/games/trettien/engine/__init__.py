"""Trettien's engine."""
