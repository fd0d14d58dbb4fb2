"""The casual players, who are opponents for a mixed table, and `random`. Values are in half points."""

from cardsim.compiled.jit import inline
from cardsim.compiled.lanes import each_lane
from cardsim.compiled.rng import below
from cardsim.compiled.state import scratch_state
from cardsim.compiled.words import byte, not_unrolled, pick_byte, short
from cardsim.core.builtin import AT_RANDOM, Builtin, Form, Phrase
from cardsim.core.calls import set_own_move
from cardsim.core.policy import Calling
from cardsim.games.thirty_one.engine.rules import THIRTY_ONE
from cardsim.games.thirty_one.engine.state import LANES
from cardsim.games.thirty_one.engine.three_cards import cards_in, in_order
from cardsim.games.thirty_one.tactics import has_twins, is_one_card_from_31
from cardsim.games.trettien.engine.moves import swap_of_cards
from cardsim.games.trettien.engine.rules import best_single_swap
from cardsim.games.trettien.engine.state import Seen
from cardsim.games.trettien.policies.exchanges import (
    ALL_THREE_FIRST,
    EXCHANGES,
    GROUP,
    Exchanges,
    choose_highest,
    chosen_exchange,
    list_next_group,
    start_choosing,
)
from cardsim.games.trettien.tactics import (
    EXCHANGE_COUNT,
    KEPT_SLOTS,
    Exchange,
    hasty,
    in_slots,
    knock_or_make,
    move_for,
    plain_exchange,
)
from cardsim.games.trettien.view import BLIND, KEEP, KNOCK, PASS, View
from cardsim.text.options import ANY, Option

_EARLY_KNOCK_AT_FIRST = 2 * 20
_EARLY_KNOCK_LATER = 2 * 18
_FIRST_LATE_CIRCUIT = 3
_COLLECTOR_KNOCK = 2 * 29
_CHILD_KNOCK = 2 * 24
_SWAP_COUNT = EXCHANGE_COUNT - 1


@inline
def random(view: View) -> int:
    """Makes any legal move, each as likely as the next."""
    bits = view._random_bits()
    if view.must_choose:
        return BLIND if below(bits, 2) == 1 else KEEP

    # The legal moves are numbered in this order: the swaps, the same with a knock, the knock, and the pass.
    swaps = 2 * _SWAP_COUNT if view.can_swap_and_knock else _SWAP_COUNT
    choice = below(bits, swaps + view.can_knock + view.can_pass)
    if choice >= swaps:
        return KNOCK if choice == swaps and view.can_knock else PASS
    return move_for(view, 1 + choice % _SWAP_COUNT, choice >= _SWAP_COUNT)


@inline
def early(view: View) -> int:
    """The player who knocks early, and hopes to catch the others out.

    It knocks with 20 or more, and from its own third turn with 18 or more. Otherwise it plays as threshold.
    """
    is_late = short(view.circuit) >= _FIRST_LATE_CIRCUIT
    return hasty(view, pick_byte(is_late, _EARLY_KNOCK_LATER, _EARLY_KNOCK_AT_FIRST))


@inline
def holdout(seen: Seen, entrant: int) -> None:
    """The player who holds out for 31, and never knocks.

    It wants two cards that a third could bring to 31, and breaks up a better hand to get them. Apart from that,
    it picks the hand that is worth most. After a knock, in a round's last circuit, and after eight circuits,
    it just makes the best hand that it can.
    """
    _chase(seen, entrant, THIRTY_ONE, wants_31=True, wants_twins=False)


@inline
def collector(seen: Seen, entrant: int) -> None:
    """The player who collects three of a kind.

    It prefers two cards of one rank to any hand under 29, and knocks with 29 or more. Where three of a kind counts
    for nothing, it does not collect. After a knock, in a round's last circuit, and after eight circuits,
    it just makes the best hand that it can.
    """
    _chase(seen, entrant, _COLLECTOR_KNOCK, wants_31=False, wants_twins=seen.house_rules.triple_value > 0)


@inline
def _chase(seen: Seen, entrant: int, knock: int, wants_31: bool, wants_twins: bool) -> None:
    """Prefers a hand that it can knock with, or that has the two cards that it wants, to any other."""
    exchanges: Exchanges = scratch_state(EXCHANGES)
    start_choosing(seen, entrant, exchanges)
    while list_next_group(seen, exchanges):
        for exchange in range(not_unrolled(EXCHANGE_COUNT)):
            for lane in each_lane(GROUP):
                hand = in_slots(exchanges.cards, KEPT_SLOTS[exchange], lane)
                value = exchanges.value[exchange, lane]
                has_two_cards = (wants_31 & is_one_card_from_31(hand)) | (wants_twins & has_twins(hand))
                above_any_other_hand = pick_byte(has_two_cards | (value >= byte(knock)), THIRTY_ONE, 0)
                exchanges.score[exchange, lane] = byte(value + above_any_other_hand)
        choose_highest(seen, exchanges, ALL_THREE_FIRST)

    for lane in each_lane(LANES):
        move = knock_or_make(View(seen, lane), chosen_exchange(exchanges, lane), knock, False)
        set_own_move(seen, entrant, lane, move)


@inline
def child(view: View, overlook: float) -> int:
    """The child who overlooks cards.

    On each turn it may overlook any card in the middle, even one that makes 31. With the cards that it notices,
    it plays as threshold:knock=24. So it never knocks with less than 24.
    """
    return knock_or_make(view, _exchange_noticed(view, overlook), _CHILD_KNOCK, False)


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
    "overlook",
    0.3,
    "The chance that it overlooks a card.",
    span=(0, 1),
    whole=False,
    tries=(0, 0.1, 0.3, 0.5),
    title="chance to overlook a card",
    words={ANY: "a {:.0%} chance to overlook a card"},
)

RANDOM = Builtin(Form(random, cost=5), reveals_hand=False, phrase=AT_RANDOM)
EARLY = Builtin(Form(early, Calling.ALL_LANES), phrase=Phrase("knock early", "knocking early"))
HOLDOUT = Builtin(Form(holdout, Calling.ONCE, cost=3), phrase=Phrase("hold out for 31", "holding out for 31"))
COLLECTOR = Builtin(
    Form(collector, Calling.ONCE, cost=3), phrase=Phrase("collect three of a kind", "collecting three of a kind")
)
CHILD = Builtin(Form(child, cost=4), (_OVERLOOK,), phrase=Phrase("play as a child", "a child"))
