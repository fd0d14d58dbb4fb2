"""The policy `chart`. `chart_card` has how it is printed.

It has a threshold for each number of players left, and for each stretch of turns.
"""

import numpy as np

from cardsim.compiled.calls import Calling
from cardsim.compiled.datatypes import Address
from cardsim.compiled.jit import inline
from cardsim.compiled.memory import array_at
from cardsim.compiled.words import byte, index, pick_byte, short
from cardsim.core.builtin import Builtin, Form
from cardsim.core.game import Rules
from cardsim.core.policy import Arguments, ArrayArgument
from cardsim.games.trettien import GAME
from cardsim.games.trettien.policies.threshold import KNOCK_VALUES, encode_knocks, threshold
from cardsim.games.trettien.view import View
from cardsim.text.options import Option, Settings

FIRST_TURNS = (1, 3, 5, 7, 10, 15)  # of the stretches
_STRETCHES = len(FIRST_TURNS)
_FEWEST_PLAYERS = GAME.players[0]
_CELLS = len(GAME.players) * _STRETCHES
ANY_HAND = 8  # in effect, since hardly any hand is worth less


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
        knock = pick_byte(turn >= short(FIRST_TURNS[stretch]), knocks[index(first_cell + stretch)], knock)
    return threshold(view, knock)


def parameter_name(players: int, first_turn: int) -> str:
    return f"p{players}t{first_turn}"


def _option(players: int, first_turn: int) -> Option:
    meaning = f"The hand to knock at with {players} players left, from turn {first_turn}."
    tries = (ANY_HAND, 11, 15, *KNOCK_VALUES)
    return Option(parameter_name(players, first_turn), 25, meaning, span=(0, 32), whole=False, tries=tries)


def _encode(settings: Settings, rules: Rules) -> Arguments:
    return (ArrayArgument(np.array(encode_knocks(settings, rules), np.uint8)),)


CHART = Builtin(
    Form(chart, Calling.ALL_LANES),
    options=tuple(_option(players, first_turn) for players in GAME.players for first_turn in FIRST_TURNS),
    encode=_encode,
)
