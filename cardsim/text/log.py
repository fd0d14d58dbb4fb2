"""Notes for the person waiting. They go through `logging`, so a script can silence them."""

import logging

log = logging.getLogger("cardsim")


def note(message: str) -> None:
    # With no handler set up, logging prints warnings, and nothing milder, to stderr.
    log.warning(message)
