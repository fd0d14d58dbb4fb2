"""The policy `thumb`: what a person can keep of the expert's play.

Each rule of thumb is a parameter, and 0 turns it off. docs/trettien.md spells the rules out.
"""

from typing import NamedTuple

from cardsim.compiled.bits import count_bits
from cardsim.compiled.jit import inline
from cardsim.core.builtin import Builtin
from cardsim.games.trettien.engine.three_cards import Cards, holds
from cardsim.games.trettien.policies.card_sets import outs_to_31
from cardsim.games.trettien.policies.routine import is_routine, routine_move
from cardsim.games.trettien.view import KNOCK, PASS, SWAP_ALL, UNKNOWN, View, and_knock, pips, rank, suit, swap
from cardsim.text.options import Option

_MADE = 24  # the least that three cards of one suit are worth
_WATCHED_OPPONENTS = 3


class _Points(NamedTuple):
    """The parameters that score an exchange."""

    feed: float
    reserve: float
    bait: float
    made: float
    outs: float
    ace: float
    twins: float


class _Choice(NamedTuple):
    score: float
    move: int
    value: float  # of the hand after the move


@inline
def thumb(
    view: View,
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
) -> int:
    """Plays by rules of thumb that a person can follow.

    It scores each exchange, and the pass, as the hand's value with the points from feed to twins added or taken
    off, and makes the best. It knocks instead if the parameters from knock_two on say so. It plays as
    threshold:knock=24 when it can make 31, after a knock, as dealer, in a round's last circuit,
    and after eight circuits.
    """
    if is_routine(view) or view.knocked:
        return routine_move(view)
    middle_feeds = _feeding_of_each(view, view.middle)
    best = _best_choice(view, _Points(feed, reserve, bait, made, outs, ace, twins), middle_feeds)

    enough = knock_two if view.players == 2 else knock_many
    if view.players > 2 and view.circuit > 1:
        enough += late
    if view._losses_left(0) == 1:
        enough += last_life

    if view.can_swap_and_knock and best.value >= enough:
        return and_knock(best.move)
    if view.can_knock:
        waits_to_polish = polish != 0 and best.value > view.value + 1
        waits_for_calm = calm != 0 and view.players > 2 and max(middle_feeds) > 0
        if view.value >= enough and not waits_to_polish and not waits_for_calm:
            return KNOCK
        if squeeze != 0 and _opponent_cannot_catch_up(view):
            return KNOCK
    return best.move


@inline
def _best_choice(view: View, points: _Points, middle_feeds: tuple[float, float, float]) -> _Choice:
    """Returns the exchange or pass with the highest score. The pass wins a tie."""
    hand = view.hand
    middle = view.middle
    unseen = view._unseen
    hand_feeds = _feeding_of_each(view, hand)

    score = _hand_score(view, middle, hand, unseen, points) - points.feed * max(hand_feeds)
    best = _Choice(score, SWAP_ALL, view.value_of(*middle))
    for give in range(3):
        for take in range(3):
            new_hand = (middle[take], hand[(give + 1) % 3], hand[(give + 2) % 3])
            new_middle = (hand[give], middle[(take + 1) % 3], middle[(take + 2) % 3])
            feeding = max(hand_feeds[give], middle_feeds[(take + 1) % 3], middle_feeds[(take + 2) % 3])
            score = _hand_score(view, new_hand, new_middle, unseen, points) - points.feed * feeding
            if score > best.score:
                best = _Choice(score, swap(hand[give], middle[take]), view.value_of(*new_hand))
    if view.can_pass:
        score = _hand_score(view, hand, middle, unseen, points) - points.feed * max(middle_feeds)
        if score >= best.score:
            best = _Choice(score, PASS, view.value)
    return best


@inline
def _hand_score(view: View, hand: Cards, middle: Cards, unseen: int, points: _Points) -> float:
    """Returns a hand's value with the points added for its prospects, and for what the middle keeps in reserve."""
    a, b, c = hand
    value = view.value_of(a, b, c)
    score = value
    has_twins = rank(a) == rank(b) or rank(a) == rank(c) or rank(b) == rank(c)
    if has_twins and value < _MADE:
        score += points.twins
    if view.players > 2:
        outs = count_bits(unseen & (outs_to_31(a, b) | outs_to_31(a, c) | outs_to_31(b, c)))
        aces = (pips(a) == 11) + (pips(b) == 11) + (pips(c) == 11)
        score += points.outs * outs
        score += points.ace * aces + (points.made if value >= _MADE else 0.0)

    next_value = _value_with_best_of(view, hand, middle)
    if next_value > value and next_value >= _MADE:
        gain = next_value - value + (points.bait if next_value >= 31 else 0.0)
        score += points.reserve * gain * (1.5 if view.players == 2 else 1)
    return score


@inline
def _feeding_of_each(view: View, cards: Cards) -> tuple[float, float, float]:
    return _feeding(view, cards[0]), _feeding(view, cards[1]), _feeding(view, cards[2])


@inline
def _feeding(view: View, card: int) -> float:
    """Returns how much a card in the middle would help the next three players.

    Each player whom it helps counts 1, or 3 if it could give them 31. Those after the next count three quarters
    of that, and a lone opponent counts three times.
    """
    total = 0.0
    for opponent in range(1, min(view.players, _WATCHED_OPPONENTS + 1)):
        known = view.known(opponent)
        _, second_highest, highest = known
        has_passed_it_over = holds(view.left_behind(opponent), card)
        if highest == UNKNOWN or has_passed_it_over:
            continue
        if second_highest == UNKNOWN:
            helps = suit(card) == suit(highest)
            could_give_31 = min(pips(card), pips(highest)) >= 10
        else:
            their_value = _value_with(view, known, card)
            helps = their_value >= _MADE and their_value > view.value_of(*known)
            could_give_31 = their_value >= 31
        if helps:
            total += (3 if could_give_31 else 1) * (1 if opponent == 1 else 0.75)
    return total * (3 if view.players == 2 else 1)


@inline
def _opponent_cannot_catch_up(view: View) -> bool:
    """Tells whether a lone opponent's whole hand is known, and no exchange brings it up to yours."""
    known = view.known(1)
    if view.players > 2 or known[0] == UNKNOWN:
        return False
    their_best = max(view.value_of(*known), _value_with_best_of(view, known, view.middle), view.value_of(*view.middle))
    return their_best < view.value


@inline
def _value_with(view: View, hand: Cards, card: int) -> float:
    """Returns the most that a hand is worth with a card swapped in."""
    a, b, c = hand
    return max(view.value_of(a, b, card), view.value_of(a, c, card), view.value_of(b, c, card))


@inline
def _value_with_best_of(view: View, hand: Cards, middle: Cards) -> float:
    x, y, z = middle
    return max(_value_with(view, hand, x), _value_with(view, hand, y), _value_with(view, hand, z))


def _number(
    name: str, default: float, meaning: str, tries: tuple[float, ...], span: tuple[float, float] = (0, 32)
) -> Option:
    return Option(name, default, meaning, span=span, whole=False, tries=tries)


_FEW_POINTS = (0, 1, 2, 3, 4, 6, 8)
_KNOCK_VALUES = (21, 24, 25, 26, 27, 28, 29, 30, 31)
# In the order of the function's arguments.
_OPTIONS = (
    _number(
        "feed",
        2.5,
        "Points off for leaving a new card of the suit that a following player collects; "
        "triple if it could make 31, and again with two players.",
        tries=(0, 1.5, 2, 2.5, 3, 4, 6),
    ),
    _number(
        "reserve",
        0.5,
        "The part that counts of a gain left in the middle for your next turn, if it makes 24 or more. "
        "Half as much again with two players.",
        tries=(0, 0.25, 0.5, 0.75, 1),
        span=(0, 1),
    ),
    _number("bait", 8, "Points added to that gain if it makes 31.", tries=(0, 4, 8, 12)),
    _number("made", 1, "With three or more players: points for a hand of 24 or more.", _FEW_POINTS),
    _number("outs", 3, "With three or more players: points for each unseen card that would make 31.", _FEW_POINTS),
    _number("ace", 3, "With three or more players: points for each ace.", _FEW_POINTS),
    _number("twins", 1, "Points for two of a rank in a hand under 24.", _FEW_POINTS),
    _number("knock_two", 24, "The hand to knock at with two players left.", _KNOCK_VALUES),
    _number("knock_many", 30, "The hand to knock at with more.", _KNOCK_VALUES),
    _number("late", -3, "Points added to knock_many after the first circuit.", tries=(-6, -3, 0, 3), span=(-9, 9)),
    _number(
        "last_life",
        -1,
        "Points added to the hand to knock at when the next loss puts you out.",
        tries=(-3, -1, 0, 1, 3),
        span=(-9, 9),
    ),
    Option("polish", True, "Before knocking, make a swap that gains two points or more."),
    Option("calm", True, "With three or more players: do not knock over a middle that feeds."),
    Option("squeeze", True, "With two players, knock on any hand that theirs is known not to reach."),
)
THUMB = Builtin(thumb, _OPTIONS, cost=25)
