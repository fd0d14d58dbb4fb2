"""The two policies that the others are measured against, and are built from."""

from bisect import bisect_left
from typing import Any

from cardsim.compiled.jit import inline
from cardsim.compiled.rng import below
from cardsim.compiled.words import byte, pick_short
from cardsim.core.game import Rules
from cardsim.core.policy import Builtin
from cardsim.games.trettien.engine.scoring import THIRTY_ONE, attainable_values, lowest_card, triple_values
from cardsim.games.trettien.view import BLIND, KEEP, KNOCK, PASS, SWAP_ALL, View, and_knock, swap
from cardsim.text.options import Option

ABOVE_AVERAGE = 32  # half points: the mean hand is worth 15.8
KNOCKS = (17, 18, 19, 20, 21, 24, 25, 26, 27, 28, 29, 30, 30.5, 31)


@inline
def threshold(view: View, knock: int) -> int:
    """Makes 31 if it can; or else knocks with a hand worth `knock`; or else swaps upwards; or else passes.

    Under knock_after_swap it knocks along with a swap that lifts it to `knock` or past it. Where it may not
    pass it makes its best exchange, even a worse one. As dealer it keeps a hand worth 16 or more.
    """
    value, best, enough = view._half_points, view._best_half_points, byte(knock)
    move = pick_short((best > value) | ~view.can_pass, view.best_swap, PASS)
    move = pick_short(view.can_knock & (value >= enough), KNOCK, move)
    move = pick_short(view.can_swap_and_knock & (best > value) & (best >= enough), and_knock(view.best_swap), move)
    move = pick_short(best >= THIRTY_ONE, view.best_swap, move)
    return pick_short(view.must_choose, pick_short(value >= ABOVE_AVERAGE, KEEP, BLIND), move)


def next_value(rules: Rules, knock: float) -> int:
    """The lowest value, in half points, that a hand can have and `knock` asks for. Equal policies share it."""
    values = attainable_values(lowest_card(rules), *triple_values(rules))
    return values[bisect_left(values, min(2 * knock, THIRTY_ONE))]


@inline
def random(view: View) -> int:
    """Makes any legal move, each as likely as the next."""
    word = view._roll()
    if view.must_choose:
        return BLIND if below(word, 2)[0] else KEEP
    exchanges = 20 if view.can_swap_and_knock else 10
    choice, _ = below(word, exchanges + view.can_knock + view.can_pass)
    if choice >= exchanges:
        return KNOCK if choice == exchanges and view.can_knock else PASS
    which = choice % 10
    move = SWAP_ALL if which == 9 else swap(view.hand[which // 3], view.middle[which % 3])
    return and_knock(move) if choice >= 10 else move


def knock_option(name: str, default: float, meaning: str) -> Option:
    return Option(name, default, meaning, span=(0, 32), whole=False, tries=KNOCKS)


def as_values(settings: dict[str, Any], rules: Rules) -> tuple[int, ...]:
    return tuple(next_value(rules, knock) for knock in settings.values())


THRESHOLD = Builtin(
    threshold,
    (knock_option("knock", 25, "The hand to knock at. 31 never knocks."),),
    as_values,
    lambda _: threshold,
)
RANDOM = Builtin(random, telling=False, cost=5)
