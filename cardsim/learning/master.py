"""Declares the policy `master`, which has the same parameters in every game that has one."""

from functools import lru_cache
from pathlib import Path

from cardsim.core.builtin import Builtin, Form
from cardsim.core.game import Rules
from cardsim.core.policy import Arguments, ArrayArgument, Decide
from cardsim.core.training import Shape
from cardsim.learning.weights import WEIGHTS_OPTION, aligned_copy, load_weights, weights_file, weights_in
from cardsim.learning.wide_network import WIDTH, playing_copy
from cardsim.text.options import Option, Settings

_TEMPERATURES_TO_TRY = (0, 0.005, 0.01, 0.02, 0.05)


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
        "temperature", temperature, meaning, span=(0, 10), whole=False, tries=_TEMPERATURES_TO_TRY
    )

    def encode(settings: Settings, rules: Rules) -> Arguments:
        weights = load_weights(weights_file(settings["weights"], shipped_weights), Shape(rows, WIDTH))
        return float(settings["temperature"]), _for_playing(weights)

    return Builtin(
        Form(decide, cost=cost),
        (temperature_option, WEIGHTS_OPTION),
        encode,
        weights_digest=lambda arguments: weights_in(arguments).digest,
        reads_track_records=reads_track_records,
        shares_name_with_bots=True,
    )


@lru_cache(maxsize=8)
def _for_playing(weights: ArrayArgument) -> ArrayArgument:
    return ArrayArgument(playing_copy(aligned_copy(weights.array)))
