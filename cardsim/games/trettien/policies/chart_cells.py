"""The cells of a knock chart: one for each number of players left, and for each stretch of turns."""

import numpy as np

from cardsim.compiled.datatypes import Address, Byte
from cardsim.compiled.jit import inline
from cardsim.compiled.memory import array_at
from cardsim.compiled.words import byte, index, pick_byte, short
from cardsim.games.trettien import GAME
from cardsim.games.trettien.view import View

FIRST_TURNS = (1, 3, 5, 7, 10, 15)  # of the stretches
_FEWEST_PLAYERS = GAME.players[0]
CELLS = len(GAME.players) * len(FIRST_TURNS)
_ROWS = len(GAME.players)


@inline
def knock_in_chart(view: View, chart_address: Address) -> Byte:
    """Returns the hand to knock at now, in half points."""
    return knock_in_grid(view, chart_address, FIRST_TURNS, view.turn)


@inline
def knock_in_grid(view: View, address: Address, first_turns: tuple[int, ...], turn: int) -> Byte:
    """Reads a grid with a row for each number of players left, and a column from each of `first_turns` on.

    It does not branch.
    """
    columns = len(first_turns)
    knocks = array_at(address, _ROWS * columns, np.uint8)
    first_cell = (view.players - _FEWEST_PLAYERS) * columns
    knock = byte(0)
    for column in range(columns):
        knock = pick_byte(short(turn) >= short(first_turns[column]), knocks[index(first_cell + column)], knock)
    return knock
