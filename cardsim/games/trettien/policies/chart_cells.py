"""The cells of a knock chart: one for each number of players left, and for each stretch of turns."""

import numpy as np

from cardsim.compiled.datatypes import Address, Byte
from cardsim.compiled.jit import inline
from cardsim.compiled.memory import array_at
from cardsim.compiled.words import byte, index, pick_byte, short
from cardsim.games.trettien import GAME
from cardsim.games.trettien.view import View

FIRST_TURNS = (1, 3, 5, 7, 10, 15)  # of the stretches
_STRETCHES = len(FIRST_TURNS)
_FEWEST_PLAYERS = GAME.players[0]
CELLS = len(GAME.players) * _STRETCHES


@inline
def knock_in_chart(view: View, chart_address: Address) -> Byte:
    """Returns the hand to knock at now, in half points. It does not branch."""
    knocks = array_at(chart_address, CELLS, np.uint8)
    first_cell = (view.players - _FEWEST_PLAYERS) * _STRETCHES
    turn = short(view.turn)
    knock = byte(0)
    for stretch in range(_STRETCHES):
        knock = pick_byte(turn >= short(FIRST_TURNS[stretch]), knocks[index(first_cell + stretch)], knock)
    return knock
