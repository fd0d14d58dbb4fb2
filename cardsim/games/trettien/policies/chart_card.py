"""Lays the policy `chart` out as the card that `cardsim chart` prints. See `ChartLayout`."""

import math
from collections.abc import Sequence

from cardsim.core.game import Rules
from cardsim.games.thirty_one.engine.rules import first_knocking_turn
from cardsim.games.thirty_one.policies.knock_grid import column_headings
from cardsim.games.trettien import GAME
from cardsim.games.trettien.policies.chart import CHART, parameter_name
from cardsim.games.trettien.policies.chart_cells import FIRST_TURNS
from cardsim.games.trettien.policies.knock_values import ANY_HAND
from cardsim.games.trettien.policies.swapping import AS_EXPERT, CAREFUL, HASTY, PATIENT

_LAST_TURNS = (*(first - 1 for first in FIRST_TURNS[1:]), math.inf)

POLICY = CHART.name
TITLE = "Knock chart"
HEADING = "Trettien: knock with this hand or better"
ROW_NAME = "players left"
COLUMN_NAME = "turn"
COLUMNS: Sequence[str] = column_headings(FIRST_TURNS)
VALUE_NAME = "knock"


_KNOCK_INSTEAD = "Knock instead with the chart's hand or better, unless that swap gains more than a point."
_KNOCK_OR_SWAP = (
    "Or else knock with the chart's hand or better. Or else make your best swap if it gains, and pass if not."
)
_HOW_TO_PLAY = {
    HASTY: _KNOCK_OR_SWAP,
    PATIENT: f"Or else make your best swap if it gains more than a point. {_KNOCK_OR_SWAP}",
    CAREFUL: f"Or else choose a swap or the pass as thumb does. {_KNOCK_INSTEAD}",
    AS_EXPERT: f"Or else choose a swap or the pass as expert does. {_KNOCK_INSTEAD}",
}


def how_to_read(swaps: str | None) -> str:
    return f"Count everyone's turns in the round. Take 31 if you can. {_HOW_TO_PLAY[swaps or HASTY]}"


def cell_parameters(rules: Rules, players: int) -> dict[int, list[str | None]]:
    """Returns the parameters for each number of players left. A stretch in which nobody may knock has None."""

    def parameter(left: int, first_turn: int, last_turn: float) -> str | None:
        is_too_early = last_turn < first_knocking_turn(rules, left)
        is_past_stall = first_turn > left * int(rules["max_circuits"])
        return None if is_too_early or is_past_stall else parameter_name(left, first_turn)

    stretches = list(zip(FIRST_TURNS, _LAST_TURNS, strict=True))
    return {
        left: [parameter(left, first, last) for first, last in stretches]
        for left in range(GAME.players[0], players + 1)
    }


def spell_cell(value: float) -> str:
    if value >= 31:
        return "never"
    if value <= ANY_HAND:
        return "any"
    return f"{value:g}".replace(".5", "½")
