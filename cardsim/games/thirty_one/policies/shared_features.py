"""The numbers that both experts count alike. They are part of the weights format."""

from cardsim.compiled.jit import inline
from cardsim.games.thirty_one.view import SharedView
from cardsim.learning.features import bucket

TABLE_SIZES = 4  # 2, 3, 4, and more

# The role that an opponent has for the mover. An expert learns about each role apart.
MOVES_NEXT = 0  # and 1 for the player after that
MOVES_LATER = 2
HAS_HAD_LAST_TURN = 3
HAS_KNOCKED = 4
ROLES = 5


@inline
def table_size_of(view: SharedView) -> int:
    return bucket(view.players, 2, 5)


@inline
def role_of(view: SharedView, opponent: int) -> int:
    if view.knocked and opponent >= view.knocker:
        return HAS_KNOCKED if opponent == view.knocker else HAS_HAD_LAST_TURN
    return min(MOVES_NEXT + opponent - 1, MOVES_LATER)
