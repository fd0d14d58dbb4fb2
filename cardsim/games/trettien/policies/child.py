"""The policy `child`, an opponent for a mixed table."""

from cardsim.compiled.jit import inline
from cardsim.compiled.words import pick_byte, short
from cardsim.core.builtin import Builtin, Form
from cardsim.games.thirty_one.engine.three_cards import cards_in, in_order
from cardsim.games.trettien.engine.moves import swap_of_cards
from cardsim.games.trettien.engine.rules import best_single_swap
from cardsim.games.trettien.policies.knocking import Exchange, knock_or_make, plain_exchange
from cardsim.games.trettien.view import PASS, View
from cardsim.text.options import Option

_KNOCK = 2 * 24  # half points


@inline
def child(view: View, overlook: float) -> int:
    """The child who overlooks cards.

    On each turn it may overlook any card in the middle, even one that makes 31. With the cards that it notices,
    it plays as threshold:knock=24. So it never knocks with less than 24.
    """
    return knock_or_make(view, _exchange_noticed(view, overlook), _KNOCK, False)


@inline
def _exchange_noticed(view: View, overlook: float) -> Exchange:
    sees_low = view.random() >= overlook
    sees_mid = view.random() >= overlook
    sees_high = view.random() >= overlook
    if sees_low and sees_mid and sees_high:
        return plain_exchange(view)

    passing = Exchange(short(PASS), view._half_points)
    if not (sees_low or sees_mid or sees_high):
        # Told that it must swap, it looks again.
        return passing if view.can_pass else plain_exchange(view)

    # A card that it noticed stands in for each that it overlooked.
    low, mid, high = cards_in(view._seen.middle, view._lane)
    noticed = pick_byte(sees_low, low, pick_byte(sees_mid, mid, high))
    middle = in_order((noticed, pick_byte(sees_mid, mid, noticed), pick_byte(sees_high, high, noticed)))
    best = best_single_swap(cards_in(view._seen.hand, view._lane), middle, view._seen.house_rules)
    if view.can_pass and best.value <= view._half_points:
        return passing
    return Exchange(swap_of_cards(best.give, best.take), best.value)


_OVERLOOK = Option(
    "overlook", 0.3, "The chance that it overlooks a card.", span=(0, 1), whole=False, tries=(0, 0.1, 0.3, 0.5)
)
CHILD = Builtin(Form(child, cost=4), (_OVERLOOK,), shares_name_with_bots=True)
