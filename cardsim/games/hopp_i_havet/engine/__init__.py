"""Hopp i havet's engine."""
