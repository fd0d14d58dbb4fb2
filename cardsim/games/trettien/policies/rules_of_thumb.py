"""The policies that a person can follow: `thumb`, and the simpler `habits`. `scoring` has how they pick a swap.

`thumb` is what a person can keep of the expert's play. Each of its rules is a parameter, and 0 turns it off.
"""

import math
from typing import NamedTuple

from cardsim.compiled.datatypes import Address, Byte
from cardsim.compiled.jit import inline
from cardsim.compiled.lanes import each_lane
from cardsim.compiled.state import local_copy, scratch_state
from cardsim.compiled.words import byte, index, pick_byte, pick_short, signed_short
from cardsim.core.builtin import Builtin, Form, Phrase
from cardsim.core.calls import set_own_move
from cardsim.core.game import Rules
from cardsim.core.policy import Arguments, Calling
from cardsim.games.thirty_one.engine.rules import hand_value
from cardsim.games.thirty_one.engine.state import LANES, offset_of
from cardsim.games.thirty_one.engine.three_cards import Cards, cards_in, holds
from cardsim.games.thirty_one.policies import KnockGrid, habit_option, number_option
from cardsim.games.trettien.engine.rules import HouseRules, best_single_swap, encode_house_rules
from cardsim.games.trettien.engine.state import Seen
from cardsim.games.trettien.policies.exchanges import EXCHANGES, Exchanges, chosen_exchange, knock_or_make_chosen
from cardsim.games.trettien.policies.scoring import QUARTERS, Worths, choose_by_habits, choose_by_thumb
from cardsim.games.trettien.tactics import ONE_POINT, is_routine, routine_move
from cardsim.games.trettien.view import KNOCK, UNKNOWN, View, and_knock
from cardsim.text.options import Option, Settings


class _Points(NamedTuple):
    """The parameters of `thumb` that score an exchange."""

    feed: float
    reserve: float
    bait: float
    made: float
    outs: float
    ace: float
    twins: float


USUAL_POINTS = _Points(feed=2.5, reserve=0.5, bait=8, made=1, outs=3, ace=3, twins=1)


@inline
def thumb_worths(points: _Points, is_duel: bool) -> Worths:
    return Worths(
        feeding=-2.0 * points.feed / QUARTERS,
        reserve=points.reserve,
        reserve_factor=1.5 if is_duel else 1.0,
        bait=2.0 * points.bait,
        made=0.0 if is_duel else 2.0 * points.made,
        out=0.0 if is_duel else 2.0 * points.outs,
        ace=0.0 if is_duel else 2.0 * points.ace,
        twins=2.0 * points.twins,
    )


class _Knocking(NamedTuple):
    """When to knock in this turn. The four thresholds are in half points."""

    first_circuit: Byte
    later: Byte
    first_circuit_on_last_life: Byte
    later_on_last_life: Byte
    polishes: bool
    waits_for_calm: bool
    squeezes: bool


@inline
def thumb(
    seen: Seen,
    entrant: int,
    feed: float,
    reserve: float,
    bait: float,
    made: float,
    outs: float,
    ace: float,
    twins: float,
    knock_two: float,
    knock_many: float,
    late: float,
    last_life: float,
    polish: float,
    calm: float,
    squeeze: float,
) -> None:
    """Plays by rules of thumb that a person can follow.

    It gives each swap, and the pass, a score, and picks the highest. The score is the hand's value after the move,
    changed by the first seven parameters. The other parameters say when it knocks instead. It plays as
    threshold:knock=24 when it can make 31, after a knock, as dealer, in a round's last circuit,
    and after eight circuits.
    """
    is_duel = seen.players == 2
    exchanges: Exchanges = scratch_state(EXCHANGES)
    points = _Points(feed, reserve, bait, made, outs, ace, twins)
    choose_by_thumb(seen, entrant, thumb_worths(points, is_duel), exchanges)

    at_first = knock_two if is_duel else knock_many
    later = at_first if is_duel else at_first + late
    knocking = _Knocking(
        _in_half_points(at_first),
        _in_half_points(later),
        _in_half_points(at_first + last_life),
        _in_half_points(later + last_life),
        polish != 0,
        calm != 0 and not is_duel,
        squeeze != 0 and is_duel,
    )
    _knock_or_exchange(seen, entrant, exchanges, knocking)


@inline
def _in_half_points(threshold: float) -> Byte:
    return byte(max(math.ceil(2 * threshold), 0))


@inline
def _knock_or_exchange(seen: Seen, entrant: int, exchanges: Exchanges, knocking: _Knocking) -> None:
    """Fills in the moves of an entrant's lanes. The loop runs in all lanes at once, so it has no branches."""
    house_rules = local_copy(seen.house_rules)
    losses_left = seen.losses_left[index(seen.offset)]
    next_players_cards = seen.known[offset_of(seen, 1)]
    for lane in each_lane(LANES):
        view = View(seen, lane)
        value = view._half_points
        best = chosen_exchange(exchanges, lane)
        enough = _enough(knocking, seen.circuit[lane] == 0, losses_left[lane] == 1)
        waits_to_polish = knocking.polishes & (best.value > byte(value + ONE_POINT))
        waits_for_calm = knocking.waits_for_calm & (exchanges.middle_feeds[lane] != 0)
        is_out_of_reach = _is_out_of_reach(
            value, cards_in(next_players_cards, lane), cards_in(seen.middle, lane), house_rules
        )
        knocks = (value >= enough) & (not waits_to_polish) & (not waits_for_calm)
        knocks |= knocking.squeezes & is_out_of_reach

        # Each line overrules those above it.
        move = pick_short(view.can_knock & knocks, KNOCK, best.move)
        move = pick_short(view.can_swap_and_knock & (best.value >= enough), and_knock(best.move), move)
        move = pick_short(is_routine(view) | view.knocked, routine_move(view), move)
        set_own_move(seen, entrant, lane, move)


@inline
def _enough(knocking: _Knocking, is_first_circuit: bool, is_last_life: bool) -> Byte:
    """Returns the hand to knock at."""
    usually = pick_byte(is_first_circuit, knocking.first_circuit, knocking.later)
    on_last_life = pick_byte(is_first_circuit, knocking.first_circuit_on_last_life, knocking.later_on_last_life)
    return pick_byte(is_last_life, on_last_life, usually)


@inline
def _is_out_of_reach(value: Byte, known: Cards, middle: Cards, rules: HouseRules) -> bool:
    """Tells whether a player's whole hand is known, and no exchange brings it up to `value`."""
    as_it_is = hand_value(*known, rules)
    with_one_card = best_single_swap(known, middle, rules).value
    with_all_three = hand_value(*middle, rules)
    return (not holds(known, UNKNOWN)) & (max(as_it_is, with_one_card, with_all_three) < value)


_POLISH_MEANING = "Before knocking, make a swap that gains more than a point."
_MANY_POINTS = (2, 4, 6, 9, 12)
_FEW_POINTS = (0, 1, 2, 3, 4, 6, 8)
KNOCK_VALUES = (21, 24, 25, 26, 27, 28, 29, 30, 31)
# In the order of the function's arguments.
_THUMB_OPTIONS = (
    number_option(
        "feed",
        USUAL_POINTS.feed,
        "Points off for leaving a card that one of the next three players collects. "
        "They count three times if the card could give that player 31. They also count three times with two players.",
        tries=(0, 1.5, 2, 2.5, 3, 4, 6),
    ),
    number_option(
        "reserve",
        USUAL_POINTS.reserve,
        "A card that it leaves in the middle may bring its hand to 24 or more on its next turn. "
        "This part of that gain is added to the score. With two players it counts 1.5 times.",
        tries=(0, 0.25, 0.5, 0.75, 1),
        span=(0, 1),
    ),
    number_option("bait", USUAL_POINTS.bait, "Points added to that gain if the card would make 31.", (0, 4, 8, 12)),
    number_option(
        "made", USUAL_POINTS.made, "With three or more players: points for a hand of 24 or more.", _FEW_POINTS
    ),
    number_option(
        "outs",
        USUAL_POINTS.outs,
        "With three or more players: points for each unseen card that would make 31.",
        _FEW_POINTS,
    ),
    number_option("ace", USUAL_POINTS.ace, "With three or more players: points for each ace.", _FEW_POINTS),
    number_option("twins", USUAL_POINTS.twins, "Points for two of a rank in a hand under 24.", _FEW_POINTS),
    number_option("knock_two", 24, "The hand to knock at with two players left.", KNOCK_VALUES),
    number_option("knock_many", 30, "The hand to knock at with three or more left.", KNOCK_VALUES),
    number_option(
        "late", -3, "Points added to knock_many after the first circuit.", tries=(-6, -3, 0, 3), span=(-9, 9)
    ),
    number_option(
        "last_life",
        -1,
        "Points added to the hand to knock at when the next loss would put it out.",
        tries=(-3, -1, 0, 1, 3),
        span=(-9, 9),
    ),
    Option("polish", True, _POLISH_MEANING),
    Option(
        "calm",
        True,
        "With three or more players: do not knock while the middle has a card that the next players collect.",
    ),
    Option("squeeze", True, "With two players: knock on any hand that the opponent is known not to reach."),
)
THUMB = Builtin(
    Form(thumb, Calling.ONCE, cost=5),
    _THUMB_OPTIONS,
    phrase=Phrase("follow rules of thumb", "following rules of thumb"),
)

HABITS_GRID = KnockGrid((1, 2, 3), counts_own_turns=True)


@inline
def habits(
    seen: Seen, entrant: int, feed: int, reserve: int, hope: int, ace: int, twins: int, polish: bool, knocks: Address
) -> None:
    """Plays by habits that are counted in points. With every habit off, it plays as threshold.

    It gives each swap, and the pass, a score, and picks the highest. The score is the hand's value after the move,
    changed by the points of its habits. Its hand to knock at depends on the players left, and on whether this is its
    first turn, its second or a later one. It ignores its habits when it can make 31, after a knock, in a round's last
    circuit, and after eight circuits.
    """
    # Whole numbers of 16 bits sum several times faster than floats.
    worths = Worths(
        feeding=signed_short(-feed),
        reserve=signed_short(reserve),
        reserve_factor=signed_short(1),
        bait=signed_short(0),
        made=signed_short(0),
        out=signed_short(hope),
        ace=signed_short(ace),
        twins=signed_short(twins),
    )
    exchanges: Exchanges = scratch_state(EXCHANGES)
    choose_by_habits(seen, entrant, worths, exchanges)
    knock_or_make_chosen(seen, entrant, exchanges, HABITS_GRID, knocks, polish)


# In the order of the function's arguments.
_POINTS_OPTIONS = (
    habit_option("feed", "Points off for leaving a new card of a suit that the next player collects.", _MANY_POINTS),
    habit_option(
        "reserve", "Points for a hand under 24 that a card left in the middle would bring to 24.", _MANY_POINTS
    ),
    habit_option("hope", "Points for two cards that a third could bring to 31.", (2, 4, 6, 9)),
    habit_option("ace", "Points for each ace.", (1, 2, 4)),
    habit_option("twins", "Points for two cards of one rank.", (1, 2, 4)),
)
_POLISH = Option("polish", False, _POLISH_MEANING, tries=(False, True))
_CELL_OPTIONS = HABITS_GRID.options(tries=(18, 20, 21, 24, 25, 26, 27, 28, 29, 30, 31))


def _encode_habits(settings: Settings, rules: Rules) -> Arguments:
    half_points = [2 * int(settings[option.name]) for option in _POINTS_OPTIONS]
    cells = HABITS_GRID.encode(settings, encode_house_rules(rules))
    return (*half_points, bool(settings[_POLISH.name]), cells)


HABITS = Builtin(Form(habits, Calling.ONCE, cost=4), (*_POINTS_OPTIONS, _POLISH, *_CELL_OPTIONS), _encode_habits)
