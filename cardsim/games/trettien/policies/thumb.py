"""Rules of thumb: what a person can keep of the expert's play. Each rule is a parameter, and 0 turns it off."""

from typing import NamedTuple

from cardsim.compiled.jit import inline
from cardsim.compiled.words import count_bits
from cardsim.core.policy import Builtin
from cardsim.games.trettien.engine.scoring import Cards
from cardsim.games.trettien.policies.expert import is_routine, routine
from cardsim.games.trettien.policies.expert_features import outs_to_31
from cardsim.games.trettien.view import KNOCK, PASS, SWAP_ALL, UNKNOWN, View, and_knock, pips, rank, suit, swap
from cardsim.text.options import Option

_MADE = 24  # the least that three cards of a suit are worth
_WATCHED = 3


class _Bonuses(NamedTuple):
    made: float
    outs: float
    ace: float
    twins: float
    reserve: float
    bait: float


@inline
def _with_card(view: View, hand: Cards, card: int) -> float:
    a, b, c = hand
    return max(view.value_of(a, b, card), view.value_of(a, c, card), view.value_of(b, c, card))


@inline
def _with_middle(view: View, hand: Cards, middle: Cards) -> float:
    return max(_with_card(view, hand, middle[0]), _with_card(view, hand, middle[1]), _with_card(view, hand, middle[2]))


@inline
def _feeds(view: View, card: int) -> float:
    """1 for each of the next players whom a card would help, and 3 if it could give them 31.

    Those after the next count a little less, and a lone opponent counts three times.
    """
    total = 0.0
    for opponent in range(1, min(view.players, _WATCHED + 1)):
        known, declined = view.known(opponent), view.left_behind(opponent)
        if known[2] == UNKNOWN or card == declined[0] or card == declined[1] or card == declined[2]:
            continue
        if known[1] == UNKNOWN:
            helps, to_31 = suit(card) == suit(known[2]), min(pips(card), pips(known[2])) >= 10
        else:
            reach = _with_card(view, known, card)
            helps, to_31 = reach >= _MADE and reach > view.value_of(*known), reach >= 31
        total += helps * (1 + 2 * to_31) * (1 if opponent == 1 else 0.75)
    return total * (3 if view.players == 2 else 1)


@inline
def _appeal(view: View, hand: Cards, middle: Cards, unseen: int, bonus: _Bonuses) -> float:
    (a, b, c), value = hand, view.value_of(*hand)
    appeal, next_time = value, _with_middle(view, hand, middle)
    if value < _MADE and (rank(a) == rank(b) or rank(a) == rank(c) or rank(b) == rank(c)):
        appeal += bonus.twins
    if view.players > 2:
        appeal += bonus.outs * count_bits(unseen & (outs_to_31(a, b) | outs_to_31(a, c) | outs_to_31(b, c)))
        appeal += bonus.ace * ((pips(a) == 11) + (pips(b) == 11) + (pips(c) == 11)) + bonus.made * (value >= _MADE)
    if next_time > max(value, _MADE - 1):
        gain = next_time - value + bonus.bait * (next_time >= 31)
        appeal += bonus.reserve * gain * (1.5 if view.players == 2 else 1)
    return appeal


@inline
def _is_squeezed(view: View) -> bool:
    """Whether the one opponent's whole hand is known, and no exchange brings it up to yours."""
    known = view.known(1)
    best = max(view.value_of(*known), _with_middle(view, known, view.middle), view.value_of(*view.middle))
    return view.players == 2 and known[0] != UNKNOWN and best < view.value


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
    """Rules of thumb that a person can play by. It counts each exchange's value, with points added and taken off.

    After a knock, as dealer and in a round that drags on, it plays as threshold:knock=24.
    """
    if is_routine(view) or view.knocked:
        return routine(view)
    hand, middle, bonus = view.hand, view.middle, _Bonuses(made, outs, ace, twins, reserve, bait)
    unseen = view._unseen
    given = (_feeds(view, hand[0]), _feeds(view, hand[1]), _feeds(view, hand[2]))
    left = (_feeds(view, middle[0]), _feeds(view, middle[1]), _feeds(view, middle[2]))

    best = (_appeal(view, middle, hand, unseen, bonus) - feed * max(given), SWAP_ALL, view.value_of(*middle))
    for give in range(3):
        for take in range(3):
            kept = (middle[take], hand[(give + 1) % 3], hand[(give + 2) % 3])
            rest = (hand[give], middle[(take + 1) % 3], middle[(take + 2) % 3])
            risk = max(given[give], left[(take + 1) % 3], left[(take + 2) % 3])
            appeal = _appeal(view, kept, rest, unseen, bonus) - feed * risk
            if appeal > best[0]:
                best = (appeal, swap(hand[give], middle[take]), view.value_of(*kept))
    if view.can_pass and _appeal(view, hand, middle, unseen, bonus) - feed * max(left) >= best[0]:
        best = (0.0, PASS, view.value)

    _, move, value = best
    enough = knock_two if view.players == 2 else knock_many + late * (view.circuit > 1)
    enough += last_life * (view.lives + view._seen.swimming == 1)
    if view.can_swap_and_knock and value >= enough:
        return and_knock(move)
    waits = (polish and value > view.value + 1) or (calm and view.players > 2 and max(left) > 0)
    if view.can_knock and ((view.value >= enough and not waits) or (squeeze and _is_squeezed(view))):
        return KNOCK
    return move


def _points(
    name: str, default: float, meaning: str, tries: tuple[float, ...], span: tuple[float, float] = (0, 32)
) -> Option:
    return Option(name, default, meaning, span=span, whole=False, tries=tries)


_SMALL, _KNOCKS = (0, 1, 2, 3, 4, 6, 8), (21, 24, 25, 26, 27, 28, 29, 30, 31)
THUMB = Builtin(
    thumb,
    (
        _points(
            "feed",
            2.5,
            "Points off for leaving a new card of the suit that a following "
            "player collects; triple if it could make 31, and again with two players.",
            (0, 1.5, 2, 2.5, 3, 4, 6),
        ),
        _points(
            "reserve",
            0.5,
            "The part that counts of a gain left in the middle for your next turn, "
            "if it makes 24 or more. Half as much again with two players.",
            (0, 0.25, 0.5, 0.75, 1),
            (0, 1),
        ),
        _points("bait", 8, "Points added to that gain if it makes 31.", (0, 4, 8, 12)),
        _points("made", 1, "With three or more players: points for a hand of 24 or more.", _SMALL),
        _points(
            "outs",
            3,
            "With three or more players: points for each unseen card that would make 31.",
            _SMALL,
        ),
        _points("ace", 3, "With three or more players: points for each ace.", _SMALL),
        _points("twins", 1, "Points for two of a rank in a hand under 24.", _SMALL),
        _points("knock_two", 24, "The hand to knock at with two players left.", _KNOCKS),
        _points("knock_many", 30, "The hand to knock at with more.", _KNOCKS),
        _points("late", -3, "Points added to knock_many after the first circuit.", (-6, -3, 0, 3), (-9, 9)),
        _points(
            "last_life",
            -1,
            "Points added to the hand to knock at when the next loss puts you out.",
            (-3, -1, 0, 1, 3),
            (-9, 9),
        ),
        Option("polish", True, "Before knocking, make a swap that gains two points or more."),
        Option("calm", True, "With three or more players: do not knock over a middle that feeds."),
        Option("squeeze", True, "With two players, knock on any hand that theirs is known not to reach."),
    ),
    cost=25,
)
