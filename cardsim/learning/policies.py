"""Declares the policies `expert` and `master`, which have the same parameters in every game."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from cardsim.core.builtin import Builtin, Form, Phrase
from cardsim.core.game import Rules
from cardsim.core.policy import Arguments, ArrayArgument, Decide
from cardsim.core.training import Shape
from cardsim.learning.network import EXPERT_WIDTH, MASTER_WIDTH, playing_copy
from cardsim.learning.weights import SHIPPED, aligned_copy, load_weights, weights_file
from cardsim.text.options import ANY, Option, Settings

_WEIGHTS = Option("weights", SHIPPED, "A file from `cardsim train`.", words={ANY: "the training in {}"})
_MISTAKES = Option(
    "mistakes",
    0,
    "The chance that a move is made at random.",
    span=(0, 1),
    whole=False,
    tries=(0, 0.1, 0.2, 0.5),
    title="chance of a random move",
    words={ANY: "{:.0%} random moves"},
)
_FULL_LEVEL = 5
_LEVEL = Option(
    "level",
    _FULL_LEVEL,
    "Its strength, in even steps. Below 5 it plays some of its moves as a casual player would.",
    span=(1, _FULL_LEVEL),
    title="skill level",
    words={ANY: f"skill level {{}} of {_FULL_LEVEL}"},
)
_LOWER_LEVEL = "lower level"  # the first of such a level's arguments, which picks its form


def expert_builtin(
    decide: Decide, lower_level: Decide, shipped_weights: Path, rows: int, *, casual_chances: Sequence[float], cost: int
) -> Builtin:
    """Returns the built-in policy for a game's `decide(view, mistakes, weights)`.

    Levels 1 to 4 call `lower_level(view, casual_chance, mistakes, weights)`. docs/experts.md says how the chances
    were set.
    """

    def encode(settings: Settings, rules: Rules) -> Arguments:
        weights = load_weights(weights_file(settings["weights"], shipped_weights), Shape(rows, EXPERT_WIDTH))
        mistakes = float(settings["mistakes"])
        level = int(settings["level"])
        if level == _FULL_LEVEL:
            return mistakes, weights
        return _LOWER_LEVEL, float(casual_chances[level - 1]), mistakes, weights

    return Builtin(
        Form(decide, cost=cost),
        (_MISTAKES, _WEIGHTS, _LEVEL),
        encode,
        special_form=lambda arguments: Form(lower_level, cost=cost) if arguments[0] == _LOWER_LEVEL else None,
        weights_digest=weights_digest,
        phrase=Phrase("play as the computer's expert", "the computer's expert"),
    )


def master_builtin(
    decide: Decide,
    shipped_weights: Path,
    rows: int,
    *,
    temperature: float,
    cost: int,
    reads_track_records: bool = False,
) -> Builtin:
    """Returns the built-in policy for a game's `decide(view, temperature, weights)`.

    That is handed the weights' playing copy. `temperature` is the game's default.
    """
    meaning = (
        "How much it varies its moves. "
        "A move that scores this much less than another is picked about a third as often as that one."
    )
    temperature_option = Option(
        "temperature", temperature, meaning, span=(0, 10), whole=False, tries=(0, 0.005, 0.01, 0.02, 0.05)
    )

    def encode(settings: Settings, rules: Rules) -> Arguments:
        weights = load_weights(weights_file(settings["weights"], shipped_weights), Shape(rows, MASTER_WIDTH))
        return float(settings["temperature"]), _for_playing(weights)

    return Builtin(
        Form(decide, cost=cost),
        (temperature_option, _WEIGHTS),
        encode,
        weights_digest=weights_digest,
        reads_track_records=reads_track_records,
        phrase=Phrase("play as the computer's master", "the computer's master"),
    )


@lru_cache(maxsize=8)
def _for_playing(weights: ArrayArgument) -> ArrayArgument:
    return ArrayArgument(playing_copy(aligned_copy(weights.array)))


def weights_digest(arguments: Arguments) -> str:
    """Returns the hash of the weights among a policy's arguments, where they come last."""
    weights = arguments[-1]
    assert isinstance(weights, ArrayArgument)
    return weights.digest
