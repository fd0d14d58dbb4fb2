"""The policy `page`, which plays exactly as the page of `cardsim chart --page` says. `printed` has those words.

It decides in all lanes at once, so it has no branches. Values are in half points.
"""

from cardsim.compiled.datatypes import Byte, Short
from cardsim.compiled.jit import inline
from cardsim.compiled.lanes import each_lane
from cardsim.compiled.state import local_copy
from cardsim.compiled.words import byte, pick_byte, pick_short
from cardsim.core.builtin import Builtin, Form, Phrase
from cardsim.core.calls import set_own_move
from cardsim.core.game import Rules
from cardsim.core.policy import Arguments, Calling
from cardsim.games.thirty_one.engine.rules import ABOVE_ANY_VALUE, THIRTY_ONE, hand_value
from cardsim.games.thirty_one.engine.state import LANES, offset_of
from cardsim.games.thirty_one.engine.three_cards import Cards, cards_in
from cardsim.games.thirty_one.policies import encode_knocks, number_option
from cardsim.games.thirty_one.tactics import shows_suit
from cardsim.games.trettien.engine.moves import swap_of_cards
from cardsim.games.trettien.engine.rules import (
    HouseRules,
    Swap,
    best_giving,
    best_single_swap,
    better_of,
    encode_house_rules,
)
from cardsim.games.trettien.engine.state import Seen
from cardsim.games.trettien.policies.rules_of_thumb import KNOCK_VALUES
from cardsim.games.trettien.tactics import Exchange, hasty, plain_exchange
from cardsim.games.trettien.view import KNOCK, PASS, SWAP_ALL, UNKNOWN, View
from cardsim.text.options import Option, Settings


@inline
def page(
    seen: Seen, entrant: int, polish: bool, reserve: bool, feed: bool, big: int, knock_two: int, knock_many: int
) -> None:
    """Plays by the page that `cardsim chart --page` prints. With its three habits off, it plays as threshold.

    It does the first of these that fits. It makes its best swap if that gives 31, or with `polish` a big hand.
    After a knock, it makes the best hand that it can. It knocks. With `reserve`, it leaves a card waiting.
    It makes the swap that gains most, or passes.
    """
    house_rules = local_copy(seen.house_rules)
    next_players_cards = seen.known[offset_of(seen, 1)]
    knock = pick_byte(seen.players == 2, knock_two, knock_many)
    worth_taking = pick_byte(polish, min(big, THIRTY_ONE), THIRTY_ONE)
    for lane in each_lane(LANES):
        view = View(seen, lane)
        hand = cards_in(seen.hand, lane)
        middle = cards_in(seen.middle, lane)
        best = plain_exchange(view)
        gains = best.value > view._half_points
        takes_best = view.knocked | (gains & (best.value >= worth_taking))
        swaps_and_knocks = view.can_swap_and_knock & gains & (best.value >= knock)
        plan = _plan(hand, middle, house_rules)
        has_plan = reserve & (best.value < byte(big)) & (plan.value >= byte(big))
        sparing = _sparing_exchange(view, hand, middle, cards_in(next_players_cards, lane), house_rules)

        # Each line overrules those above it.
        move = pick_short(feed, sparing, best.move)
        move = pick_short(has_plan, plan.move, move)
        move = pick_short(view.can_knock & (view._half_points >= knock), KNOCK, move)
        move = pick_short(takes_best, best.move, move)
        move = pick_short(swaps_and_knocks | view.must_choose, hasty(view, knock), move)
        set_own_move(seen, entrant, lane, move)


@inline
def _plan(hand: Cards, middle: Cards, rules: HouseRules) -> Exchange:
    """Returns the first swap towards the best hand of one own card and two of the middle, with that hand's value."""
    # That hand is one swap away from the middle.
    value, unwanted, kept = best_single_swap(middle, hand, rules)
    lower_spare, higher_spare = _other_two(hand, kept)
    lower_wanted, higher_wanted = _other_two(middle, unwanted)
    wanted = (lower_wanted, lower_wanted, higher_wanted)

    first = best_giving(lower_spare, higher_spare, kept, wanted, rules)
    first = better_of(first, best_giving(higher_spare, lower_spare, kept, wanted, rules))
    return Exchange(swap_of_cards(first.give, first.take), value)


@inline
def _other_two(cards: Cards, card: Byte) -> tuple[Byte, Byte]:
    low, mid, high = cards
    return pick_byte(card == low, mid, low), pick_byte(card == high, mid, high)


@inline
def _sparing_exchange(view: View, hand: Cards, middle: Cards, their_cards: Cards, rules: HouseRules) -> Short:
    """Returns the best exchange that gives away no card of the next player's suits, or else the best of all."""
    low, mid, high = hand
    low_bonus = pick_byte(shows_suit(their_cards, UNKNOWN, low), 0, ABOVE_ANY_VALUE)
    mid_bonus = pick_byte(shows_suit(their_cards, UNKNOWN, mid), 0, ABOVE_ANY_VALUE)
    high_bonus = pick_byte(shows_suit(their_cards, UNKNOWN, high), 0, ABOVE_ANY_VALUE)
    single = _with_bonus(best_giving(low, mid, high, middle, rules), low_bonus)
    single = better_of(single, _with_bonus(best_giving(mid, low, high, middle, rules), mid_bonus))
    single = better_of(single, _with_bonus(best_giving(high, low, mid, middle, rules), high_bonus))
    all_three = byte(hand_value(middle[0], middle[1], middle[2], rules) + min(low_bonus, mid_bonus, high_bonus))
    passing = pick_byte(view.can_pass, view._half_points + ABOVE_ANY_VALUE, 0)

    swap = pick_short(all_three > single.value, SWAP_ALL, swap_of_cards(single.give, single.take))
    return pick_short(max(single.value, all_three) > passing, swap, PASS)


@inline
def _with_bonus(swap: Swap, bonus: Byte) -> Swap:
    return Swap(byte(swap.value + bonus), swap.give, swap.take)


# In the order of the function's arguments.
_HABITS = (
    Option("polish", True, "A swap that raises its hand to a big one comes before a knock."),
    Option(
        "reserve",
        True,
        "No swap gives a big hand, but one of its cards and two in the middle would make one. "
        "It then takes one of the two, and leaves the other waiting.",
    ),
    Option(
        "feed",
        True,
        "When it just swaps for points, it gives away no card of a suit that the next player took and still holds.",
    ),
)
_NUMBERS = (
    number_option("big", 28, "The least that a big hand is worth.", tries=tuple(range(24, 31))),
    number_option("knock_two", 24, "The hand to knock at with two players left.", KNOCK_VALUES),
    number_option("knock_many", 29, "The hand to knock at with three or more left.", KNOCK_VALUES),
)


def _encode(settings: Settings, rules: Rules) -> Arguments:
    habits = [bool(settings[option.name]) for option in _HABITS]
    hands = encode_knocks([settings[option.name] for option in _NUMBERS], encode_house_rules(rules))
    return (*habits, *hands)


PAGE = Builtin(
    Form(page, Calling.ONCE, cost=2),
    (*_HABITS, *_NUMBERS),
    _encode,
    phrase=Phrase("play by the printed page", "the printed page"),
)
