"""The cells of a knock chart: one for each number of players left, and for each stretch of turns."""

from cardsim.compiled.datatypes import Address, Byte
from cardsim.compiled.jit import inline
from cardsim.games.thirty_one.policies.knock_grid import knock_in_grid
from cardsim.games.trettien import GAME
from cardsim.games.trettien.view import View

FIRST_TURNS = (1, 3, 5, 7, 10, 15)  # of the stretches
CELLS = len(GAME.players) * len(FIRST_TURNS)


@inline
def knock_in_chart(view: View, chart_address: Address) -> Byte:
    """Returns the hand to knock at now, in half points."""
    return knock_in_grid(view, chart_address, FIRST_TURNS, view.turn)
