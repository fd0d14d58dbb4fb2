"""The positions in which `expert`, and the policies that score their exchanges, play as `threshold` does."""

from cardsim.compiled.jit import inline
from cardsim.compiled.words import short
from cardsim.games.thirty_one.engine.rules import THIRTY_ONE
from cardsim.games.trettien.policies.knocking import hasty
from cardsim.games.trettien.view import View

# After so many circuits a round counts as dragging on. Waiting costs a policy nothing, so it could wait for ever.
# The policies' descriptions quote this number.
PATIENCE = 8
_ROUTINE_KNOCK = 2 * 24  # half points


@inline
def is_routine(view: View) -> bool:
    """Tells whether this is the dealer's choice, or a 31 to take, or a round that drags on or is about to stall."""
    circuit = short(view.circuit)
    drags_on = (circuit > PATIENCE) | (circuit >= view._seen.house_rules.max_circuits)
    return view.must_choose | (view._best_half_points >= THIRTY_ONE) | drags_on


@inline
def routine_move(view: View) -> int:
    """Plays as threshold:knock=24."""
    return hasty(view, _ROUTINE_KNOCK)
