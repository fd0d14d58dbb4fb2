"""Declares the policy `expert`, which has the same parameters in every game."""

from pathlib import Path
from typing import NamedTuple

from cardsim.core.builtin import Builtin, Form
from cardsim.core.game import Rules
from cardsim.core.policy import Arguments, Decide
from cardsim.core.training import Shape
from cardsim.learning.network import WIDTH
from cardsim.learning.weights import WEIGHTS_OPTION, load_weights, weights_file, weights_in
from cardsim.text.options import Option, Settings

FULL_LEVEL = 5

_OPTIONS = (
    Option(
        "mistakes", 0, "The chance that a move is made at random.", span=(0, 1), whole=False, tries=(0, 0.1, 0.2, 0.5)
    ),
    WEIGHTS_OPTION,
    Option(
        "level",
        FULL_LEVEL,
        "Its strength, in even steps. Below 5 it plays some of its moves as a casual player would.",
        span=(1, FULL_LEVEL),
        is_later_addition=True,
    ),
)
# The first of a lower level's arguments. It picks the form, and leaves the arguments of level 5 as they were released.
_LOWER_LEVEL = "lower level"


class Levels(NamedTuple):
    """A game's levels below the full one."""

    decide: Decide  # called with the view, the chance of a casual move, and then as the expert is
    casual_chances: tuple[float, float, float, float]  # at levels 1 to 4. docs/experts.md says how they were set.


def expert_builtin(decide: Decide, levels: Levels, shipped_weights: Path, rows: int, cost: int) -> Builtin:
    """Returns the built-in policy for a game's `decide(view, mistakes, weights)`."""

    def encode(settings: Settings, rules: Rules) -> Arguments:
        weights = load_weights(weights_file(settings["weights"], shipped_weights), Shape(rows, WIDTH))
        mistakes = float(settings["mistakes"])
        level = int(settings["level"])
        if level == FULL_LEVEL:
            return mistakes, weights
        return _LOWER_LEVEL, float(levels.casual_chances[level - 1]), mistakes, weights

    return Builtin(
        Form(decide, cost=cost),
        _OPTIONS,
        encode,
        special_form=lambda arguments: Form(levels.decide, cost=cost) if arguments[0] == _LOWER_LEVEL else None,
        weights_digest=lambda arguments: weights_in(arguments).digest,
    )
