"""The policy `threshold`. The others are measured against it, and fall back on it."""

from bisect import bisect_left
from functools import cache
from itertools import combinations_with_replacement, product

from cardsim.compiled.calls import Calling
from cardsim.compiled.jit import inline
from cardsim.core.builtin import Builtin, Form
from cardsim.core.game import Rules
from cardsim.games.trettien.engine.house_rules import THIRTY_ONE, encode_house_rules
from cardsim.games.trettien.engine.scoring import hand_value, rank_of
from cardsim.games.trettien.policies.knocking import hasty
from cardsim.games.trettien.view import View
from cardsim.text.cards import ACE
from cardsim.text.options import Option, Settings, Value

# The hands that it is worth trying to knock at. No hand is worth 22 or 23.
KNOCK_VALUES = (17, 18, 19, 20, 21, 24, 25, 26, 27, 28, 29, 30, 30.5, 31)


@inline
def threshold(view: View, knock: int) -> int:
    """Makes 31 if it can. Or else it knocks with a hand worth `knock` or more.

    Or else it makes its best exchange if that gains, and passes if not. Under knock_after_swap it knocks along with
    an exchange that gains and reaches `knock`. Where it may not pass, it makes its best exchange, even a worse one.
    As dealer it keeps a hand worth 16 or more.
    """
    return hasty(view, knock)


def encode_knocks(settings: Settings, rules: Rules) -> tuple[int, ...]:
    """Returns each setting as the lowest value that reaches it and that some hand has, in half points.

    So thresholds that play alike, such as 22 and 24, get equal arguments.
    """
    values = attainable_values(tuple(rules.items()))
    wanted = [min(2 * float(knock), THIRTY_ONE) for knock in settings.values()]
    return tuple(values[bisect_left(values, half_points)] for half_points in wanted)


@cache
def attainable_values(rules: tuple[tuple[str, Value], ...]) -> list[int]:
    """Returns every value that some hand has, in order."""
    house_rules = encode_house_rules(dict(rules))
    ranks = range(rank_of(house_rules.lowest_card), ACE + 1)
    values = set()
    for first_rank, second_rank, third_rank in combinations_with_replacement(ranks, 3):
        # Only which cards share a suit matters, so each card needs just one suit more than those before it.
        for second_suit, third_suit in product(range(2), range(3)):
            hand = {4 * first_rank, 4 * second_rank + second_suit, 4 * third_rank + third_suit}
            if len(hand) == 3:
                a, b, c = hand
                values.add(hand_value(a, b, c, house_rules))
    return sorted(values)


THRESHOLD = Builtin(
    Form(threshold, Calling.ALL_LANES),
    options=(
        Option("knock", 25, "The hand to knock at. 31 never knocks.", span=(0, 32), whole=False, tries=KNOCK_VALUES),
    ),
    encode=encode_knocks,
)
