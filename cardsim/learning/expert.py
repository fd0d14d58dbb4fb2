"""Declares the policy `expert`, which has the same parameters in every game."""

from pathlib import Path

from cardsim.compiled.calls import Decide
from cardsim.core.builtin import Builtin, Form
from cardsim.core.game import Rules
from cardsim.core.policy import Arguments, ArrayArgument
from cardsim.learning.weights import load_weights
from cardsim.text.options import Option, Settings

SHIPPED = "shipped"

_OPTIONS = (
    Option(
        "mistakes", 0, "The chance that a move is made at random.", span=(0, 1), whole=False, tries=(0, 0.1, 0.2, 0.5)
    ),
    Option("weights", SHIPPED, "A file from `cardsim train`."),
)


def expert_builtin(decide: Decide, shipped_weights: Path, rows: int, cost: int) -> Builtin:
    """Returns the built-in policy for a game's `decide(view, mistakes, weights)`."""

    def encode(settings: Settings, rules: Rules) -> Arguments:
        file = str(settings["weights"])
        weights = load_weights(shipped_weights if file == SHIPPED else Path(file), rows)
        return float(settings["mistakes"]), weights

    form = Form(decide, cost=cost)
    return Builtin(form, _OPTIONS, encode, weights_digest=lambda arguments: weights_in(arguments).digest)


def weights_in(arguments: Arguments) -> ArrayArgument:
    """Returns the weights among a policy's arguments, where they come last."""
    weights = arguments[-1]
    assert isinstance(weights, ArrayArgument)
    return weights
