"""Measures cardsim's speed and memory. Speeds are ratios, with both sides measured in the same run."""
