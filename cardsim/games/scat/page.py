"""The policy `page`, which plays exactly as the page of `cardsim chart --page` says. `printed` has those words.

It decides in all lanes at once, so it has no branches. Values are in half points.
"""

from cardsim.compiled.datatypes import Byte
from cardsim.compiled.jit import inline
from cardsim.compiled.lanes import each_lane
from cardsim.compiled.state import local_copy
from cardsim.compiled.words import byte, pick_byte, short
from cardsim.core.builtin import Builtin, Form, Phrase
from cardsim.core.calls import set_own_move
from cardsim.core.game import Rules
from cardsim.core.policy import Arguments, Calling
from cardsim.games.scat.engine.moves import KIND_DISCARD, giving
from cardsim.games.scat.engine.rules import Swap, better_of, encode_house_rules
from cardsim.games.scat.engine.state import Seen
from cardsim.games.scat.tactics import take_knock_or_draw
from cardsim.games.scat.view import UNKNOWN, View
from cardsim.games.thirty_one.engine.rules import (
    ABOVE_ANY_VALUE,
    THIRTY_ONE,
    SharedRules,
    card_value,
    hand_value,
    same_suit,
)
from cardsim.games.thirty_one.engine.state import LANES, offset_of
from cardsim.games.thirty_one.engine.three_cards import Cards, cards_in
from cardsim.games.thirty_one.policies import encode_knocks, number_option
from cardsim.games.thirty_one.tactics import TEN_POINTS, are_high_and_suited, is_one_card_from_31, shows_suit
from cardsim.text.options import Option, Settings

_ANY_GAIN = 1
MOST_POINTS_TO_SPARE = 5


@inline
def page(
    seen: Seen, entrant: int, polish: bool, hope: bool, wait: bool, feed: bool, gain: int, knock_first: int, knock: int
) -> None:
    """Plays by the page that `cardsim chart --page` prints.

    It plays as threshold, but for its habits. On its first turn of a round it has a hand of its own to knock at.
    A high card is one that is worth ten or more.
    """
    house_rules = local_copy(seen.house_rules)
    next_players_cards = seen.known[offset_of(seen, 1)]
    if feed and seen.is_discarding:
        for lane in each_lane(LANES):
            card = _sparing_discard(View(seen, lane), cards_in(next_players_cards, lane), house_rules)
            set_own_move(seen, entrant, lane, giving(KIND_DISCARD, card))
    else:
        for lane in each_lane(LANES):
            view = View(seen, lane)
            enough = pick_byte(short(view.circuit) == 1, knock_first, knock)
            set_own_move(seen, entrant, lane, _move(view, polish, hope, wait, gain, enough))


@inline
def _move(view: View, polish: bool, hope: bool, wait: bool, gain: int, knock: Byte) -> int:
    a, b, c = cards_in(view._seen.hand, view._lane)
    top = byte(view.top)
    is_one_suit = same_suit(a, b) & same_suit(b, c)
    gives_hope = are_high_and_suited(a, top) | are_high_and_suited(b, top) | are_high_and_suited(c, top)

    takes_any_gain = (polish & is_one_suit) | (hope & gives_hope)
    waits = wait & is_one_card_from_31((a, b, c)) & (view._half_points < THIRTY_ONE)
    enough_to_take = pick_byte(takes_any_gain, _ANY_GAIN, gain)
    enough_to_knock = pick_byte(waits, ABOVE_ANY_VALUE, knock)
    return take_knock_or_draw(view, enough_to_knock, enough_to_take)


@inline
def _sparing_discard(view: View, their_cards: Cards, rules: SharedRules) -> Byte:
    """Returns the best discard that is no high card of the next player's suits, unless that costs too much."""
    a, b, c = cards_in(view._seen.hand, view._lane)
    drawn = byte(view.drawn)
    sparing = _unless_it_feeds(drawn, view._half_points, their_cards)
    sparing = better_of(sparing, _unless_it_feeds(a, hand_value(drawn, b, c, rules), their_cards))
    sparing = better_of(sparing, _unless_it_feeds(b, hand_value(a, drawn, c, rules), their_cards))
    sparing = better_of(sparing, _unless_it_feeds(c, hand_value(a, b, drawn, rules), their_cards))

    is_cheap = byte(sparing.value + 2 * MOST_POINTS_TO_SPARE) >= view._best_half_points
    return pick_byte(is_cheap & (not view.knocked), sparing.give, view._seen.best_give[view._lane])


@inline
def _unless_it_feeds(card: Byte, value_left: Byte, their_cards: Cards) -> Swap:
    """A discard that feeds the next player is given the value 0, which is never cheap."""
    feeds = shows_suit(their_cards, UNKNOWN, card) & (card_value(card) >= TEN_POINTS)
    return Swap(pick_byte(feeds, 0, value_left), card)


# In the order of the function's arguments.
_HABITS = (
    Option("polish", True, "With three cards of one suit, it takes the discard for any gain."),
    Option("hope", True, "It takes a high discard for any gain if it holds a high card of that suit."),
    Option("wait", True, "It does not knock with two high cards of one suit, short of 31."),
    Option(
        "feed",
        True,
        "After a draw, it keeps a high card of a suit that the next player took and still holds. "
        f"It does so until someone knocks, if that costs it at most {MOST_POINTS_TO_SPARE} points.",
    ),
)
_GAIN = Option(
    "gain", 5, "The points that the top discard must gain to be taken.", span=(1, 32), tries=tuple(range(2, 9))
)
# A hand of 29 or 30 always has two high cards.
_KNOCK_VALUES = (*range(17, 29), 31)
_KNOCKS = (
    number_option("knock_first", 19, "The hand to knock at on its first turn of a round.", _KNOCK_VALUES),
    number_option("knock", 22, "The hand to knock at after that.", _KNOCK_VALUES),
)


def _encode(settings: Settings, rules: Rules) -> Arguments:
    habits = [bool(settings[option.name]) for option in _HABITS]
    knocks = encode_knocks([settings[option.name] for option in _KNOCKS], encode_house_rules(rules))
    return (*habits, 2 * int(settings[_GAIN.name]), *knocks)


PAGE = Builtin(
    Form(page, Calling.ONCE),
    (*_HABITS, _GAIN, *_KNOCKS),
    _encode,
    phrase=Phrase("play by the printed page", "the printed page"),
)
