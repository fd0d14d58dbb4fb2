"""The policy `early`, an opponent for a mixed table."""

from cardsim.compiled.jit import inline
from cardsim.compiled.words import pick_byte, short
from cardsim.core.builtin import Builtin, Form
from cardsim.core.policy import Calling
from cardsim.games.trettien.policies.knocking import hasty
from cardsim.games.trettien.view import View

# In half points.
_KNOCK_AT_FIRST = 2 * 20
_KNOCK_LATER = 2 * 18

_FIRST_LATE_CIRCUIT = 3


@inline
def early(view: View) -> int:
    """The player who knocks early, and hopes to catch the others out.

    It knocks with 20 or more, and from its own third turn with 18 or more. Otherwise it plays as threshold.
    """
    is_late = short(view.circuit) >= _FIRST_LATE_CIRCUIT
    return hasty(view, pick_byte(is_late, _KNOCK_LATER, _KNOCK_AT_FIRST))


EARLY = Builtin(Form(early, Calling.ALL_LANES), shares_name_with_bots=True)
