"""To be deleted, once cli/bots.py imports from `check_policy`, and tests/conftest.py no longer sets `_TRIAL`."""

from cardsim.bots.check_policy import check_policy as check_up

__all__ = ["check_up"]

_TRIAL = None
