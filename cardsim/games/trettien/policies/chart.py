"""The policy `chart`. `chart_card` has how it is printed."""

from functools import partial

from cardsim.compiled.datatypes import Address
from cardsim.compiled.jit import inline
from cardsim.core.builtin import Builtin, Form
from cardsim.core.game import Rules
from cardsim.core.policy import Arguments, Calling
from cardsim.games.thirty_one.policies.knock_values import knock_option
from cardsim.games.trettien import GAME
from cardsim.games.trettien.policies.chart_cells import FIRST_TURNS, knock_in_chart
from cardsim.games.trettien.policies.knock_values import ANY_HAND, KNOCK_ENCODER, KNOCK_VALUES
from cardsim.games.trettien.policies.knocking import hasty, patient
from cardsim.games.trettien.policies.swapping import SWAPS, encode_swaps, form_for_swaps, weights_digest
from cardsim.games.trettien.view import View
from cardsim.text.options import Settings


@inline
def chart(view: View, chart_address: Address) -> int:
    """Plays as threshold, with the hand to knock at read from a chart. `cardsim chart` fills it in.

    The chart has a parameter for each number of players left and each stretch of turns, counting everyone's turns.
    """
    return hasty(view, knock_in_chart(view, chart_address))


@inline
def _patient_chart(view: View, chart_address: Address) -> int:
    return patient(view, knock_in_chart(view, chart_address))


def parameter_name(players: int, first_turn: int) -> str:
    return f"p{players}t{first_turn}"


_CELL_OPTIONS = [
    knock_option(
        parameter_name(players, turn),
        f"The hand to knock at with {players} players left, from turn {turn}.",
        tries=(ANY_HAND, 11, 15, *KNOCK_VALUES),
    )
    for players in GAME.players
    for turn in FIRST_TURNS
]


def _encode(settings: Settings, rules: Rules) -> Arguments:
    cells = KNOCK_ENCODER.cells([settings[option.name] for option in _CELL_OPTIONS], rules)
    return encode_swaps(str(settings["swaps"]), cells, rules)


CHART = Builtin(
    Form(chart, Calling.ALL_LANES),
    options=(*_CELL_OPTIONS, SWAPS),
    encode=_encode,
    special_form=partial(form_for_swaps, patient=Form(_patient_chart, Calling.ALL_LANES)),
    weights_digest=weights_digest,
)
