"""The public functions, and `Result`. Arguments read as the command line's do, so `games="1M"` works."""

from cardsim.api.result import Result
from cardsim.api.single_games import advise, replay, trace
from cardsim.api.studies import chart, compare, league, load, matrix, odds, run, series, simulate, sweep, tune, variants
from cardsim.api.training import train

__all__ = [
    "Result",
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
