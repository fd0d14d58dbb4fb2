"""The ways of swapping that `threshold` and `chart` offer as their parameter `swaps`.

The careful and the expert way take seconds to compile. So each has one form, which reads a chart. `threshold` hands it
a chart with the same number in every cell.

A policy's arguments are `(knock,)` if it is hasty, and otherwise `(swaps, knock, ...)`. The text in front picks the
form. It also gives each way an identity of its own, and leaves that of a hasty policy as it was released.
"""

from cardsim.compiled.datatypes import Address
from cardsim.compiled.jit import inline
from cardsim.compiled.lanes import each_lane
from cardsim.compiled.state import scratch_state
from cardsim.core.builtin import Form
from cardsim.core.calls import set_own_move
from cardsim.core.game import Rules
from cardsim.core.policy import Arguments, ArrayArgument, Calling, Policy
from cardsim.games.thirty_one.engine.state import LANES
from cardsim.games.trettien.engine.state import Seen
from cardsim.games.trettien.policies.chart_cells import knock_in_chart
from cardsim.games.trettien.policies.exchanges import chosen_exchange
from cardsim.games.trettien.policies.expert import EXPERT, expert_exchange
from cardsim.games.trettien.policies.knocking import knock_or_make
from cardsim.games.trettien.policies.thumb_swaps import (
    THUMB_CHOICES,
    USUAL_POINTS_AS_FLOATS,
    ThumbChoices,
    choose_by_thumb,
)
from cardsim.games.trettien.view import View
from cardsim.learning.weights import weights_in
from cardsim.text.options import Option

HASTY = "hasty"
PATIENT = "patient"
CAREFUL = "careful"
AS_EXPERT = "expert"

# It has no values to try, so `tune` leaves it alone unless it is asked.
SWAPS = Option(
    "swaps",
    HASTY,
    "How it swaps. With hasty, it knocks even when a better card lies open. "
    "With the others, it swaps first if that gains more than a point. "
    "With patient, it picks the swap that gains most. "
    "With careful, it picks the swap that thumb would pick. "
    "With expert, it picks the swap that expert would pick.",
    choices=(HASTY, PATIENT, CAREFUL, AS_EXPERT),
    is_later_addition=True,
)


@inline
def _swap_carefully(seen: Seen, entrant: int, chart_address: Address) -> None:
    choices: ThumbChoices = scratch_state(THUMB_CHOICES)
    choose_by_thumb(seen, entrant, USUAL_POINTS_AS_FLOATS, choices)
    for lane in each_lane(LANES):
        view = View(seen, lane)
        exchange = chosen_exchange(choices.exchanges, lane)
        set_own_move(seen, entrant, lane, knock_or_make(view, exchange, knock_in_chart(view, chart_address), True))


@inline
def _swap_as_expert(view: View, chart_address: Address, weights: Address) -> int:
    return knock_or_make(view, expert_exchange(view, weights), knock_in_chart(view, chart_address), True)


_SHARED_FORMS = {
    CAREFUL: Form(_swap_carefully, Calling.ONCE, cost=5),
    AS_EXPERT: Form(_swap_as_expert, cost=EXPERT.usual_form.cost),
}


def needs_chart(swaps: str) -> bool:
    return swaps in _SHARED_FORMS


def encode_swaps(swaps: str, knock: int | ArrayArgument, rules: Rules) -> Arguments:
    """Returns a policy's arguments, given its threshold or its chart."""
    if swaps == HASTY:
        return (knock,)
    if swaps == AS_EXPERT:
        shipped_expert = Policy(EXPERT.name, EXPERT.name, EXPERT)
        return swaps, knock, weights_in(shipped_expert.arguments(rules))
    return swaps, knock


def form_for_swaps(arguments: Arguments, patient: Form) -> Form | None:
    """Returns the form for what `encode_swaps` returned, or None for the usual way."""
    forms_by_first_argument = {PATIENT: patient, **_SHARED_FORMS}
    return forms_by_first_argument.get(str(arguments[0]))


def weights_digest(arguments: Arguments) -> str:
    return weights_in(arguments).digest if arguments[0] == AS_EXPERT else ""
