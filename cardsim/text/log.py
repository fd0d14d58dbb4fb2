"""Notes for the person who waits. They go through `logging`, so a script can silence them."""

import logging

_LOGGER = logging.getLogger("cardsim")


def note(message: str) -> None:
    """Tells the user something on stderr."""
    # With no handler set up, logging prints warnings and nothing milder.
    _LOGGER.warning(message)
