"""Numbers the legal moves, for the policies that weigh them all.

The choices 0 to 2 give up that card of the hand for the card on offer. The others keep the hand as it is.
"""

from cardsim.compiled.jit import inline
from cardsim.compiled.words import wide
from cardsim.games.scat.engine.rules import card_on_offer
from cardsim.games.scat.view import DRAW, KNOCK, View, discard, take
from cardsim.games.thirty_one.engine.three_cards import Cards

KEEP_HAND = 3  # to draw, or to discard the card drawn
KNOCKING = 4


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
