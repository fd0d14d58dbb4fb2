"""The policy `threshold`. The others are measured against it. Values are in half points."""

import math

from cardsim.compiled.jit import inline
from cardsim.compiled.words import byte, pick_short
from cardsim.core.builtin import Builtin, Form, Phrase
from cardsim.core.game import Rules
from cardsim.core.policy import Arguments, Calling
from cardsim.games.scat.engine.rules import encode_house_rules
from cardsim.games.scat.view import DRAW, KNOCK, View
from cardsim.games.thirty_one.engine.rules import THIRTY_ONE
from cardsim.games.thirty_one.policies.knock_values import KnockEncoder, knock_option
from cardsim.text.options import Option, Settings, Value

KNOCK_ENCODER = KnockEncoder(encode_house_rules)
GAIN = Option(
    "gain",
    4,
    "The points that the top discard must gain to be taken.",
    span=(0, 32),
    whole=False,
    tries=tuple(range(1, 9)),
)


@inline
def threshold(view: View, knock: int, gain: int) -> int:
    """Takes the top discard if that raises its hand to 31, or by `gain` points or more.

    Otherwise it knocks with a hand worth `knock` or more, and draws with a lower one.
    It always gives up the card that leaves the highest value. Among equals, it gives up the lowest card.
    """
    value = view._half_points
    best_value = view._best_half_points
    # Each line overrules those above it.
    move = pick_short(view.can_knock & (value >= byte(knock)), KNOCK, DRAW)
    move = pick_short((best_value >= byte(value + gain)) | makes_31(view), view.best_swap, move)
    return pick_short(view.must_discard, view.best_swap, move)


@inline
def makes_31(view: View) -> bool:
    """Tells whether the card on offer raises the hand to 31 or more."""
    return (view._best_half_points >= THIRTY_ONE) & (view._best_half_points > view._half_points)


def encode_gain(points: Value) -> int:
    return math.ceil(2 * float(points))


def _encode(settings: Settings, rules: Rules) -> Arguments:
    return KNOCK_ENCODER.one(settings["knock"], rules), encode_gain(settings["gain"])


THRESHOLD = Builtin(
    Form(threshold, Calling.ALL_LANES),
    options=(knock_option("knock", "The hand to knock at.", tries=tuple(range(15, 32))), GAIN),
    encode=_encode,
    phrase=Phrase("knock at {knock}", "knocking at {knock}"),
)
