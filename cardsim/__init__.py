"""Monte Carlo strategy analysis for Trettien and Hopp i havet.

The public API is the names below, and each game's `view` module. Everything else may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cardsim.errors import BotError, InputError
from cardsim.version import __version__

if TYPE_CHECKING:
    from cardsim.api import (
        Result,
        advise,
        chart,
        compare,
        league,
        load,
        matrix,
        odds,
        replay,
        run,
        series,
        simulate,
        sweep,
        trace,
        train,
        tune,
        variants,
    )

__all__ = [
    "BotError",
    "InputError",
    "Result",
    "__version__",
    "advise",
    "chart",
    "compare",
    "league",
    "load",
    "matrix",
    "odds",
    "replay",
    "run",
    "series",
    "simulate",
    "sweep",
    "trace",
    "train",
    "tune",
    "variants",
]


def __getattr__(name: str) -> Any:
    # The names are imported on first use, so that `cardsim --help` does not wait for numba.
    if name in __all__:
        return getattr(import_module("cardsim.api"), name)
    raise AttributeError(f"module 'cardsim' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
