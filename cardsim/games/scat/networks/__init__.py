"""The network of Scat's expert: what it notices, its shipped weights, and its training."""
