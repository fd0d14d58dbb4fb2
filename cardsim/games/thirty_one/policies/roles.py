"""The role that an opponent has for the mover. An expert learns about each role apart."""

from cardsim.compiled.jit import inline
from cardsim.games.thirty_one.view import SharedView

MOVES_NEXT = 0  # and 1 for the player after that
MOVES_LATER = 2
HAS_HAD_LAST_TURN = 3
HAS_KNOCKED = 4
ROLES = 5


@inline
def role_of(view: SharedView, opponent: int) -> int:
    if view.knocked and opponent >= view.knocker:
        return HAS_KNOCKED if opponent == view.knocker else HAS_HAD_LAST_TURN
    return min(MOVES_NEXT + opponent - 1, MOVES_LATER)
