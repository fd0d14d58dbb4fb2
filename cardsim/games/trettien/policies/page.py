"""The policy `page`, which plays exactly as the page of `cardsim chart --page` says. `printed` has those words.

It decides in all lanes at once, so it has no branches. Values are in half points.
"""

from typing import NamedTuple

from cardsim.compiled.datatypes import Byte, Short
from cardsim.compiled.jit import inline
from cardsim.compiled.lanes import each_lane
from cardsim.compiled.state import local_copy
from cardsim.compiled.words import byte, pick_byte, pick_short, short
from cardsim.core.builtin import Builtin, Form, Phrase
from cardsim.core.calls import set_own_move
from cardsim.core.game import Rules
from cardsim.core.policy import Arguments, Calling
from cardsim.games.thirty_one.engine.rules import ABOVE_ANY_VALUE, THIRTY_ONE, hand_value
from cardsim.games.thirty_one.engine.state import LANES, offset_of
from cardsim.games.thirty_one.engine.three_cards import Cards, cards_in
from cardsim.games.thirty_one.policies import encode_knocks, knock_option
from cardsim.games.thirty_one.tactics import shows_suit
from cardsim.games.trettien.engine.moves import swap_of_cards
from cardsim.games.trettien.engine.rules import HouseRules, best_single_swap, encode_house_rules
from cardsim.games.trettien.engine.state import Seen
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


class _Ranked(NamedTuple):
    move: Short
    rank: Byte  # the hand's value after it, with any bonus


@inline
def _plan(hand: Cards, middle: Cards, rules: HouseRules) -> Exchange:
    """Returns the first swap towards the best hand of one own card and two of the middle, with that hand's value."""
    # That hand is one swap away from the middle.
    value, unwanted, kept = best_single_swap(middle, hand, rules)
    lower_spare, higher_spare = _other_two(hand, kept)
    lower_wanted, higher_wanted = _other_two(middle, unwanted)
    wanted = (lower_wanted, lower_wanted, higher_wanted)

    best = _Ranked(short(PASS), byte(0))
    best = _or_giving(best, (lower_spare, higher_spare, kept), byte(0), wanted, rules)
    best = _or_giving(best, (higher_spare, lower_spare, kept), byte(0), wanted, rules)
    return Exchange(best.move, value)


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
    all_three = hand_value(middle[0], middle[1], middle[2], rules)

    best = _Ranked(short(PASS), pick_byte(view.can_pass, view._half_points + ABOVE_ANY_VALUE, 0))
    best = _or_giving(best, (low, mid, high), low_bonus, middle, rules)
    best = _or_giving(best, (mid, low, high), mid_bonus, middle, rules)
    best = _or_giving(best, (high, low, mid), high_bonus, middle, rules)
    return _better_of(best, short(SWAP_ALL), all_three + min(low_bonus, mid_bonus, high_bonus)).move


@inline
def _or_giving(best: _Ranked, hand: Cards, bonus: Byte, middle: Cards, rules: HouseRules) -> _Ranked:
    """Sets the three swaps that give the hand's first card against the best so far."""
    give, kept, also_kept = hand
    low, mid, high = middle
    best = _better_of(best, swap_of_cards(give, high), hand_value(high, kept, also_kept, rules) + bonus)
    best = _better_of(best, swap_of_cards(give, mid), hand_value(mid, kept, also_kept, rules) + bonus)
    return _better_of(best, swap_of_cards(give, low), hand_value(low, kept, also_kept, rules) + bonus)


@inline
def _better_of(best: _Ranked, move: Short, rank: int) -> _Ranked:
    """Of two equal moves it returns the first."""
    return _Ranked(pick_short(byte(rank) > best.rank, move, best.move), max(byte(rank), best.rank))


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
_KNOCK_VALUES = (21, 24, 25, 26, 27, 28, 29, 30, 31)
_NUMBERS = (
    Option("big", 28, "The least that a big hand is worth.", span=(0, 32), whole=False, tries=tuple(range(24, 31))),
    knock_option("knock_two", "The hand to knock at with two players left.", _KNOCK_VALUES, default=24),
    knock_option("knock_many", "The hand to knock at with three or more left.", _KNOCK_VALUES, default=29),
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
