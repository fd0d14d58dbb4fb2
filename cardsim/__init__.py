"""Monte Carlo strategy analysis for Trettien, Scat and Hopp i havet.

The public API is the names below, `cardsim.pettingzoo`, `cardsim.game_file` with its `cards`, and each game's `view`
module. Everything else may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cardsim.errors import BotError, GameError, InputError
from cardsim.version import __version__

if TYPE_CHECKING:
    from cardsim.api.coaching import advise, exploit, review
    from cardsim.api.match import Match
    from cardsim.api.people import learn, review_games
    from cardsim.api.result import Result
    from cardsim.api.single_games import decisions, replay, trace
    from cardsim.api.studies import (
        chart,
        compare,
        league,
        load,
        matrix,
        odds,
        run,
        series,
        simulate,
        sweep,
        tune,
        variants,
    )
    from cardsim.api.training import train

_API_MODULES = ("result", "studies", "single_games", "coaching", "training", "match", "people")

__all__ = [
    "BotError",
    "GameError",
    "InputError",
    "Match",
    "Result",
    "__version__",
    "advise",
    "chart",
    "compare",
    "decisions",
    "exploit",
    "league",
    "learn",
    "load",
    "matrix",
    "odds",
    "replay",
    "review",
    "review_games",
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
    if name == "pettingzoo":
        return import_module("cardsim.pettingzoo")
    if name in __all__:
        for module_name in _API_MODULES:
            module = import_module(f"cardsim.api.{module_name}")
            if hasattr(module, name):
                globals()[name] = getattr(module, name)  # so that a loop over matches does not search each time
                return globals()[name]
    raise AttributeError(f"module 'cardsim' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
