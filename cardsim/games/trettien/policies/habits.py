"""The policy `habits`. It plays exactly as the page of `cardsim chart --page` says, and `habits_page` has those words.

Its habits are simpler than the rules of `thumb`, so that each fits in a sentence or two. Values are in half points.
"""

from typing import Annotated, NamedTuple

from cardsim.compiled.datatypes import Address, Byte, Flags
from cardsim.compiled.jit import inline
from cardsim.compiled.lanes import each_lane
from cardsim.compiled.state import State, layout_of, scratch_state
from cardsim.compiled.words import not_unrolled, pick_short, short
from cardsim.core.builtin import Builtin, Form
from cardsim.core.calls import set_own_move
from cardsim.core.game import Rules
from cardsim.core.policy import Arguments, Calling
from cardsim.games.thirty_one.engine.rules import same_suit
from cardsim.games.thirty_one.engine.state import LANES
from cardsim.games.thirty_one.engine.three_cards import cards_in, holds
from cardsim.games.thirty_one.policies.knock_grid import knock_in_grid, own_turn_options
from cardsim.games.trettien.engine.rules import UNKNOWN
from cardsim.games.trettien.engine.state import Seen
from cardsim.games.trettien.policies.exchanges import (
    EXCHANGES,
    GROUP,
    KEPT_SLOTS,
    LEFT_SLOTS,
    MADE,
    OPTIONS,
    SLOTS,
    TIE_BREAKS,
    Exchanges,
    choose_highest,
    chosen_exchange,
    in_slots,
    list_next_group,
    start_choosing,
)
from cardsim.games.trettien.policies.feeding import Opponent, gather_opponent
from cardsim.games.trettien.policies.knock_values import KNOCK_ENCODER
from cardsim.games.trettien.policies.knocking import knock_or_make
from cardsim.games.trettien.policies.prospects import count_aces, has_twins, is_one_card_from_31
from cardsim.games.trettien.view import View
from cardsim.text.options import Option, Settings

OWN_TURNS = (1, 2, 3)  # the last stands for the later ones too


class _Points(NamedTuple):
    feed: int
    reserve: int
    hope: int
    ace: int
    twins: int


class _NextPlayer(State):
    """In each lane of a group."""

    seen: Opponent
    wants: Annotated[Flags, SLOTS, GROUP]


_NEXT_PLAYER = layout_of(_NextPlayer)


@inline
def habits(
    seen: Seen, entrant: int, feed: int, reserve: int, hope: int, ace: int, twins: int, polish: bool, knocks: Address
) -> None:
    """Plays by the page that `cardsim chart --page` prints. With every habit off, it plays as threshold.

    It gives each swap, and the pass, a score, and picks the highest. The score is the hand's value after the move,
    changed by the points of its habits. Its hand to knock at depends on the players left, and on whether this is its
    first turn, its second or a later one. It ignores its habits when it can make 31, after a knock, in a round's last
    circuit, and after eight circuits.
    """
    points = _Points(feed, reserve, hope, ace, twins)
    exchanges: Exchanges = scratch_state(EXCHANGES)
    next_player: _NextPlayer = scratch_state(_NEXT_PLAYER)
    start_choosing(seen, entrant, exchanges)
    while list_next_group(seen, exchanges):
        gather_opponent(seen, exchanges, 1, next_player.seen)
        for slot in range(not_unrolled(SLOTS)):
            _mark_wanted(exchanges, slot, next_player)
        for option in range(not_unrolled(OPTIONS)):
            _score(exchanges, option, next_player, points)
        choose_highest(seen, exchanges)

    for lane in each_lane(LANES):
        view = View(seen, lane)
        knock = knock_in_grid(view, knocks, OWN_TURNS, view.circuit)
        move = knock_or_make(view, chosen_exchange(exchanges, lane), knock, polish)
        set_own_move(seen, entrant, lane, move)


@inline
def _mark_wanted(exchanges: Exchanges, slot: int, next_player: _NextPlayer) -> None:
    """A player wants the suits of the cards that they took and still hold, but no card that they have left lying."""
    for lane in each_lane(GROUP):
        card = exchanges.cards[slot, lane]
        a, b, c = cards_in(next_player.seen.known, lane)
        is_their_suit = _shows_suit(a, card) | _shows_suit(b, card) | _shows_suit(c, card)
        is_new = not holds(cards_in(next_player.seen.passed_over, lane), card)
        next_player.wants[slot, lane] = is_their_suit & is_new


@inline
def _shows_suit(known_card: Byte, card: Byte) -> bool:
    return (known_card != UNKNOWN) & same_suit(known_card, card)


@inline
def _score(exchanges: Exchanges, option: int, next_player: _NextPlayer, points: _Points) -> None:
    tie_break = TIE_BREAKS[option]
    for lane in each_lane(GROUP):
        hand = in_slots(exchanges.cards, KEPT_SLOTS[option], lane)
        value = exchanges.value[option, lane]
        next_value = exchanges.next_value[option, lane]
        feeds = max(in_slots(next_player.wants, LEFT_SLOTS[option], lane))

        gained = pick_short((value < MADE) & (next_value >= MADE), points.reserve, 0)
        gained = short(gained + pick_short(is_one_card_from_31(hand), points.hope, 0))
        gained = short(gained + short(points.ace) * count_aces(hand))
        gained = short(gained + pick_short(has_twins(hand), points.twins, 0))
        # Points for not feeding rank the options as points off for feeding do, and keep the sum from going negative.
        gained = short(gained + pick_short(feeds, 0, points.feed))
        exchanges.score[option, lane] = short(value + gained) + tie_break


def _points_option(name: str, meaning: str, tries: tuple[int, ...]) -> Option:
    return Option(name, 0, meaning, span=(0, 32), tries=tries)


# In the order of the function's arguments.
_POINTS_OPTIONS = (
    _points_option(
        "feed", "Points off for leaving a new card of a suit that the next player collects.", (0, 2, 4, 6, 9, 12)
    ),
    _points_option(
        "reserve", "Points for a hand under 24 that a card left in the middle would bring to 24.", (0, 2, 4, 6, 9, 12)
    ),
    _points_option("hope", "Points for two cards that a third could bring to 31.", (0, 2, 4, 6, 9)),
    _points_option("ace", "Points for each ace.", (0, 1, 2, 4)),
    _points_option("twins", "Points for two cards of one rank.", (0, 1, 2, 4)),
)
_POLISH = Option("polish", False, "Before knocking, make a swap that gains more than a point.", tries=(False, True))
_CELL_OPTIONS = own_turn_options(OWN_TURNS, tries=(18, 20, 21, 24, 25, 26, 27, 28, 29, 30, 31))


def _encode(settings: Settings, rules: Rules) -> Arguments:
    half_points = [2 * int(settings[option.name]) for option in _POINTS_OPTIONS]
    cells = KNOCK_ENCODER.cells([settings[option.name] for option in _CELL_OPTIONS], rules)
    return (*half_points, bool(settings[_POLISH.name]), cells)


HABITS = Builtin(
    Form(habits, Calling.ONCE, cost=4),
    options=(*_POINTS_OPTIONS, _POLISH, *_CELL_OPTIONS),
    encode=_encode,
    shares_name_with_bots=True,
)
