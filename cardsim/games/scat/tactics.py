"""What Scat's policies and its network all build on: the choices, play by a threshold, and routine play.

A choice is a number for a legal move. The choices 0 to 2 give up that card of the hand for the card on offer. The
others keep the hand as it is. Values are in half points.
"""

from cardsim.compiled.jit import inline
from cardsim.compiled.words import byte, pick_short, wide
from cardsim.games.scat.engine.rules import card_on_offer
from cardsim.games.scat.view import DRAW, KNOCK, View, discard, take
from cardsim.games.thirty_one.engine.rules import THIRTY_ONE
from cardsim.games.thirty_one.engine.three_cards import Cards
from cardsim.text.options import ANY, Option

KEEP_HAND = 3  # to draw, or to discard the card drawn
KNOCKING = 4

GAIN = Option(
    "gain",
    4,
    "The points that the top discard must gain to be taken.",
    span=(0, 32),
    whole=False,
    tries=tuple(range(1, 9)),
    title="gain to take a discard for",
    words={ANY: "discards that add {} or more"},
)
USUAL_GAIN = 2 * 4
_ROUTINE_KNOCK = 2 * 25
# Players who only take discards never empty the stock. After so many circuits the expert stops waiting.
_PATIENCE = 25


@inline
def choice_count(view: View) -> int:
    return KNOCKING + wide(view.can_knock)


@inline
def chosen_move(view: View, choice: int) -> int:
    if choice == KNOCKING:
        return KNOCK
    if view.must_discard:
        return discard(top_after(view, choice))
    return DRAW if choice == KEEP_HAND else take(top_after(view, choice))


@inline
def hand_after(view: View, choice: int) -> Cards:
    a, b, c = view.hand
    offer = _offer(view)
    return offer if choice == 0 else a, offer if choice == 1 else b, offer if choice == 2 else c


@inline
def top_after(view: View, choice: int) -> int:
    """Returns the card that a choice leaves on top of the discard pile."""
    return view.hand[choice] if choice < KEEP_HAND else _offer(view)


@inline
def _offer(view: View) -> int:
    return wide(card_on_offer(view.top, view.drawn))


@inline
def take_knock_or_draw(view: View, knock: int, gain: int) -> int:
    """Plays as threshold. It does not branch."""
    value = view._half_points
    best_value = view._best_half_points
    # Each line overrules those above it.
    move = pick_short(view.can_knock & (value >= byte(knock)), KNOCK, DRAW)
    move = pick_short((best_value >= byte(value + gain)) | makes_31(view), view.best_swap, move)
    return pick_short(view.must_discard, view.best_swap, move)


@inline
def makes_31(view: View) -> bool:
    """Tells whether the card on offer raises the hand to 31 or more."""
    return (view._best_half_points >= THIRTY_ONE) & (view._best_half_points > view._half_points)


@inline
def is_routine(view: View) -> bool:
    has_31_in_reach = max(view._half_points, view._best_half_points) >= THIRTY_ONE
    return has_31_in_reach or view.circuit > _PATIENCE or view.circuit >= view._seen.house_rules.max_circuits


@inline
def routine_move(view: View) -> int:
    return take_knock_or_draw(view, _ROUTINE_KNOCK, USUAL_GAIN)
