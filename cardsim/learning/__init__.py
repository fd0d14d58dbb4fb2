"""The experts' network, its weights and its trainer."""
