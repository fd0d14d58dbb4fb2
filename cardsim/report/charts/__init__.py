"""Draws charts. `figure` frames one, and each other module draws the axes of one kind and returns their height."""

import os
import sys
from contextlib import suppress


def _import_matplotlib() -> None:
    """matplotlib cannot be imported if MPLBACKEND names a backend that is not installed, and we need none.

    A program that is started from a notebook inherits the notebook's.
    """
    backend = os.environ.pop("MPLBACKEND")
    try:
        import matplotlib
    finally:
        os.environ["MPLBACKEND"] = backend
    # The user's own charts are to get it, as they would have without us.
    with suppress(ValueError, RuntimeError):
        matplotlib.rcParams["backend"] = backend


if os.environ.get("MPLBACKEND") and "matplotlib" not in sys.modules:
    _import_matplotlib()
