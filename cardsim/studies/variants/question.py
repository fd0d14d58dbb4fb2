"""Reads what a designer asks: the figure to rank the rule sets by, and the limits that they should keep."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from cardsim.core.game import Game
from cardsim.errors import InputError, quoted, unknown_name
from cardsim.runs.experiment import Experiment
from cardsim.stats.estimate import Estimate
from cardsim.studies.variants.figure_names import MINUTES, SEAT_GAP, SKILL, WAITING, names_to_ask_about
from cardsim.text.bounds import Bounds, read_bounds
from cardsim.text.parsing import fold

_SYNONYMS = {"fairness": SEAT_GAP, "best_seat_over_worst": SEAT_GAP, "length": MINUTES}
_DIRECTIONS = {"high": True, "low": False}


class Limit(NamedTuple):
    figure: str
    bounds: Bounds  # in the unit that the figure is shown in

    def is_kept(self, estimate: Estimate) -> bool:
        return self.bounds.low <= estimate.value * estimate.scale <= self.bounds.high

    def could_be_kept(self, estimate: Estimate) -> bool:
        return self.bounds.low <= estimate.high * estimate.scale and estimate.low * estimate.scale <= self.bounds.high

    def is_surely_kept(self, estimate: Estimate) -> bool:
        return self.bounds.low <= estimate.low * estimate.scale and estimate.high * estimate.scale <= self.bounds.high


class Question(NamedTuple):
    rank_by: str
    is_highest_first: bool
    limits: list[Limit]

    @property
    def figures(self) -> list[str]:
        """The figure to rank by, and those that have a limit."""
        return list(dict.fromkeys([self.rank_by, *(limit.figure for limit in self.limits)]))

    def order(self, score: Estimate) -> float:
        """Returns a key to sort by. A figure that no game gave sorts last."""
        if math.isnan(score.value):
            return math.inf
        return -score.value if self.is_highest_first else score.value

    def is_kept_by(self, figures: Mapping[str, Estimate]) -> bool:
        return all(limit.is_kept(figures[limit.figure]) for limit in self.limits)

    def is_close_call(self, figures: Mapping[str, Estimate]) -> bool:
        """Tells whether the intervals leave it open if all limits are kept."""
        could_be_kept = all(limit.could_be_kept(figures[limit.figure]) for limit in self.limits)
        return could_be_kept and not all(limit.is_surely_kept(figures[limit.figure]) for limit in self.limits)


def read_question(experiment: Experiment, game: Game) -> Question:
    typed_name, _, direction = (experiment.rank_by or SKILL).partition(":")
    rank_by = _read_name(typed_name, game)
    if direction and direction not in _DIRECTIONS:
        raise InputError(f"Rank by {rank_by}:high or {rank_by}:low, not by {quoted(experiment.rank_by)}.")
    limits = [Limit(_read_name(name, game), read_bounds(bounds, name)) for name, bounds in experiment.limits]
    return Question(rank_by, _DIRECTIONS.get(direction, rank_by == SKILL), limits)


def _read_name(typed: str, game: Game) -> str:
    name = _SYNONYMS.get(fold(typed), fold(typed))
    if name == WAITING and not game.players_go_out:
        raise InputError(f"Nobody is put out of {game.title}, so it has no figure {WAITING}. Leave that off.")
    if name not in names_to_ask_about(game):
        raise unknown_name("figure", typed, names_to_ask_about(game))
    return name
