"""The policy `chart`, and how `cardsim chart` prints it.

It has a threshold for each number of players left, and for each stretch of turns.
"""

import math
from collections.abc import Sequence

import numpy as np

from cardsim.compiled.datatypes import Address
from cardsim.compiled.jit import inline
from cardsim.compiled.memory import array_at
from cardsim.compiled.words import byte, index, pick_byte, short
from cardsim.core.builtin import Builtin
from cardsim.core.game import Rules
from cardsim.core.policy import Arguments, ArrayArgument
from cardsim.games.trettien import GAME
from cardsim.games.trettien.engine.house_rules import first_knocking_turn
from cardsim.games.trettien.policies.threshold import KNOCK_VALUES, encode_knocks, threshold
from cardsim.games.trettien.view import View
from cardsim.text.options import Option, Settings

_FIRST_TURNS = (1, 3, 5, 7, 10, 15)  # of the stretches
_LAST_TURNS = (*(first - 1 for first in _FIRST_TURNS[1:]), math.inf)
_STRETCHES = len(_FIRST_TURNS)
_FEWEST_PLAYERS = GAME.players[0]
_CELLS = len(GAME.players) * _STRETCHES
_ANY_HAND = 8  # in effect, since hardly any hand is worth less


@inline
def chart(view: View, knocks_address: Address) -> int:
    """Plays as threshold, with the hand to knock at read from a chart. `cardsim chart` fills it in.

    The chart has a parameter for each number of players left and each stretch of turns, counting everyone's turns.
    """
    knocks = array_at(knocks_address, _CELLS, np.uint8)
    first_cell = (view.players - _FEWEST_PLAYERS) * _STRETCHES
    turn = short(view.turn)
    knock = byte(0)
    for stretch in range(_STRETCHES):
        knock = pick_byte(turn >= short(_FIRST_TURNS[stretch]), knocks[index(first_cell + stretch)], knock)
    return threshold(view, knock)


def _parameter_name(players: int, first_turn: int) -> str:
    return f"p{players}t{first_turn}"


def _option(players: int, first_turn: int) -> Option:
    meaning = f"The hand to knock at with {players} players left, from turn {first_turn}."
    tries = (_ANY_HAND, 11, 15, *KNOCK_VALUES)
    return Option(_parameter_name(players, first_turn), 25, meaning, span=(0, 32), whole=False, tries=tries)


def _encode(settings: Settings, rules: Rules) -> Arguments:
    return (ArrayArgument(np.array(encode_knocks(settings, rules), np.uint8)),)


CHART = Builtin(
    chart,
    options=tuple(_option(players, first_turn) for players in GAME.players for first_turn in _FIRST_TURNS),
    encode=_encode,
    vectorised_form=lambda arguments: chart,
)

# The printed card. See `ChartLayout`.

POLICY = CHART.name
TITLE = "Knock chart"
HEADING = "Trettien: knock with this hand or better"
HOW_TO_READ = (
    "Count everyone's turns in the round. Take 31 if you can; or else knock with the chart's hand or better; "
    "or else make your best swap if it gains; or else pass."
)
COLUMN_NAME = "turn"
COLUMNS: Sequence[str] = [
    f"{first}+" if last == math.inf else f"{first}–{last}"
    for first, last in zip(_FIRST_TURNS, _LAST_TURNS, strict=True)
]
VALUE_NAME = "knock"


def cell_parameters(rules: Rules, players: int) -> dict[int, list[str | None]]:
    """Returns the parameters for each number of players left. A stretch in which nobody may knock has None."""

    def parameter(left: int, first_turn: int, last_turn: float) -> str | None:
        is_too_early = last_turn < first_knocking_turn(rules, left)
        is_past_stall = first_turn > left * int(rules["max_circuits"])
        return None if is_too_early or is_past_stall else _parameter_name(left, first_turn)

    stretches = list(zip(_FIRST_TURNS, _LAST_TURNS, strict=True))
    return {
        left: [parameter(left, first, last) for first, last in stretches]
        for left in range(_FEWEST_PLAYERS, players + 1)
    }


def spell_cell(value: float) -> str:
    if value >= 31:
        return "never"
    if value <= _ANY_HAND:
        return "any"
    return f"{value:g}".replace(".5", "½")
