"""The typed contracts that games, policies and studies keep."""
