"""To be deleted, once tests/conftest.py imports from `checking`."""

from cardsim.bots.checking import TrialSize

__all__ = ["TrialSize"]
