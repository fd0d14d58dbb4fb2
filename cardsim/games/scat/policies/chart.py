"""The policy `chart`. `chart_card` has how it is printed."""

from cardsim.compiled.datatypes import Address
from cardsim.compiled.jit import inline
from cardsim.core.builtin import Builtin, Form
from cardsim.core.game import Rules
from cardsim.core.policy import Arguments, ArrayArgument, Calling
from cardsim.games.scat.policies.threshold import GAIN, KNOCK_ENCODER, encode_gain, threshold
from cardsim.games.scat.view import View
from cardsim.games.thirty_one.policies.knock_grid import knock_in_grid, own_turn_options
from cardsim.text.options import Settings

OWN_TURNS = (1, 2, 3, 4, 6)  # each stands for those up to the next
CELL_OPTIONS = own_turn_options(OWN_TURNS, tries=tuple(range(16, 32)))


@inline
def chart(view: View, gain: int, knocks: Address) -> int:
    """Plays as threshold, with the hand to knock at read from a chart. `cardsim chart` fills it in.

    The chart has a parameter for each number of players left, and for its own turns 1, 2, 3, 4 to 5, and 6 on.
    """
    return threshold(view, knock_in_grid(view, knocks, OWN_TURNS, view.circuit), gain)


def encode_cells(settings: Settings, rules: Rules) -> ArrayArgument:
    return KNOCK_ENCODER.cells([settings[option.name] for option in CELL_OPTIONS], rules)


def _encode(settings: Settings, rules: Rules) -> Arguments:
    return encode_gain(settings[GAIN.name]), encode_cells(settings, rules)


CHART = Builtin(Form(chart, Calling.ALL_LANES), options=(GAIN, *CELL_OPTIONS), encode=_encode)
