"""The policies that knock at a given hand: `threshold`, which the others are measured against, and `chart`.

Both have four ways of swapping. Their arguments are `(knock,)` for the hasty way, and otherwise `(swaps, knock, ...)`.
The text in front picks the form. The careful and the expert way take seconds to compile. So each has one form, which
reads a chart, and `threshold` hands it a chart with the same number in every cell.
"""

from cardsim.compiled.datatypes import Address
from cardsim.compiled.jit import inline
from cardsim.compiled.state import scratch_state
from cardsim.core.builtin import Builtin, Form, Phrase
from cardsim.core.game import Rules
from cardsim.core.policy import Arguments, Calling, Policy
from cardsim.games.thirty_one.policies import KnockGrid, encode_knocks, knock_in_grid, threshold_option
from cardsim.games.trettien.engine.rules import encode_house_rules
from cardsim.games.trettien.engine.state import Seen
from cardsim.games.trettien.policies.exchanges import EXCHANGES, Exchanges, knock_or_make_chosen
from cardsim.games.trettien.policies.rules_of_thumb import THUMB, USUAL_POINTS, thumb_worths
from cardsim.games.trettien.policies.scoring import choose_by_thumb
from cardsim.games.trettien.policies.trained import EXPERT, expert_exchange
from cardsim.games.trettien.tactics import hasty, knock_or_make, patient
from cardsim.games.trettien.view import View
from cardsim.learning.policies import network_form, weights_digest
from cardsim.learning.scoring import Workspace
from cardsim.text.options import ANY, Option, Settings

CHART_GRID = KnockGrid((1, 3, 5, 7, 10, 15), counts_own_turns=False)
ANY_HAND = 8  # in effect, since hardly any hand is worth less
_KNOCK_VALUES = (17, 18, 19, 20, 21, 24, 25, 26, 27, 28, 29, 30, 30.5, 31)  # no hand is worth 22 or 23

HASTY = "hasty"
PATIENT = "patient"
CAREFUL = "careful"
AS_EXPERT = "expert"

# It has no values to try, so `tune` leaves it alone unless it is asked.
SWAPS = Option(
    "swaps",
    HASTY,
    "When the player swaps, and which swap it picks.",
    choices=(HASTY, PATIENT, CAREFUL, AS_EXPERT),
    title="way of swapping",
    words={ANY: "{} swaps"},
    glosses={
        HASTY: "The player knocks as soon as its hand is high enough, even when a better card lies open.",
        PATIENT: "The player first makes any swap that gains more than a point, and knocks only when there is none.",
        CAREFUL: "The player is patient, and picks swaps by rules of thumb, such as not feeding the next player.",
        AS_EXPERT: "The player is patient, and picks the swaps that the computer's expert would pick.",
    },
)


@inline
def threshold(view: View, knock: int) -> int:
    """Knocks with a hand worth `knock` or more, unless a swap gives it 31.

    With a lower hand it makes the swap that gains most. It passes if no swap gains. Three house rules change that.
    Where it may knock after a swap, it does so if the swap gains and reaches `knock`. Where it may not pass,
    it makes its best swap, even at a loss. At the dealer's choice, it keeps a hand worth 16 or more.
    """
    return hasty(view, knock)


@inline
def chart(view: View, cells: Address) -> int:
    """Plays as threshold, with the hand to knock at read from a chart. `cardsim chart` fills it in.

    The chart has a parameter for each number of players left and each stretch of turns, counting everyone's turns.
    """
    return hasty(view, knock_in_grid(view, CHART_GRID, cells))


@inline
def _patient_chart(view: View, cells: Address) -> int:
    return patient(view, knock_in_grid(view, CHART_GRID, cells))


@inline
def _careful_chart(seen: Seen, entrant: int, cells: Address) -> None:
    exchanges: Exchanges = scratch_state(EXCHANGES)
    choose_by_thumb(seen, entrant, thumb_worths(USUAL_POINTS, seen.players == 2), exchanges)
    knock_or_make_chosen(seen, entrant, exchanges, CHART_GRID, cells, True)


@inline
def _expert_chart(view: View, workspace: Workspace, cells: Address, weights: Address) -> int:
    return knock_or_make(view, expert_exchange(view, workspace, weights), knock_in_grid(view, CHART_GRID, cells), True)


_SLOW_FORMS = {
    CAREFUL: Form(_careful_chart, Calling.ONCE, cost=THUMB.usual_form.cost),
    AS_EXPERT: network_form(_expert_chart, View, EXPERT.usual_form.cost),
}
_THRESHOLD_FORMS = {PATIENT: Form(patient, Calling.ALL_LANES), **_SLOW_FORMS}
_CHART_FORMS = {PATIENT: Form(_patient_chart, Calling.ALL_LANES), **_SLOW_FORMS}
_CELL_OPTIONS = CHART_GRID.options(tries=(ANY_HAND, 11, 15, *_KNOCK_VALUES))


def _encode_threshold(settings: Settings, rules: Rules) -> Arguments:
    if settings["swaps"] in _SLOW_FORMS:
        even_chart = {option.name: settings["knock"] for option in _CELL_OPTIONS}
        return _encode_chart({**settings, **even_chart}, rules)
    [knock] = encode_knocks([settings["knock"]], encode_house_rules(rules))
    return (knock,) if settings["swaps"] == HASTY else (PATIENT, knock)


def _encode_chart(settings: Settings, rules: Rules) -> Arguments:
    swaps = settings["swaps"]
    cells = CHART_GRID.encode(settings, encode_house_rules(rules))
    if swaps == AS_EXPERT:
        *_, shipped_weights = Policy(EXPERT.name, EXPERT.name, EXPERT).arguments(rules)
        return swaps, cells, shipped_weights
    return (cells,) if swaps == HASTY else (swaps, cells)


def _swaps_in(arguments: Arguments) -> str:
    return arguments[0] if isinstance(arguments[0], str) else HASTY


def _weights_digest(arguments: Arguments) -> str:
    return weights_digest(arguments) if _swaps_in(arguments) == AS_EXPERT else ""


THRESHOLD = Builtin(
    Form(threshold, Calling.ALL_LANES),
    options=(threshold_option(_KNOCK_VALUES, "31 never knocks."), SWAPS),
    encode=_encode_threshold,
    special_form=lambda arguments: _THRESHOLD_FORMS.get(_swaps_in(arguments)),
    weights_digest=_weights_digest,
    phrase=Phrase("knock at {knock}", "knocking at {knock}"),
)
CHART = Builtin(
    Form(chart, Calling.ALL_LANES),
    options=(*_CELL_OPTIONS, SWAPS),
    encode=_encode_chart,
    special_form=lambda arguments: _CHART_FORMS.get(_swaps_in(arguments)),
    weights_digest=_weights_digest,
)
