"""The policy `threshold`. The others are measured against it."""

from functools import partial

from cardsim.compiled.jit import inline
from cardsim.core.builtin import Builtin, Form, Phrase
from cardsim.core.game import Rules
from cardsim.core.policy import Arguments, Calling
from cardsim.games.thirty_one.policies.knock_values import knock_option
from cardsim.games.trettien.policies.chart_cells import CELLS
from cardsim.games.trettien.policies.knock_values import KNOCK_ENCODER, KNOCK_VALUES
from cardsim.games.trettien.policies.knocking import hasty, patient
from cardsim.games.trettien.policies.swapping import SWAPS, encode_swaps, form_for_swaps, needs_chart, weights_digest
from cardsim.games.trettien.view import View
from cardsim.text.options import Settings


@inline
def threshold(view: View, knock: int) -> int:
    """Knocks with a hand worth `knock` or more, unless a swap gives it 31.

    With a lower hand it makes the swap that gains most. It passes if no swap gains. Three house rules change that.
    Where it may knock after a swap, it does so if the swap gains and reaches `knock`. Where it may not pass,
    it makes its best swap, even at a loss. At the dealer's choice, it keeps a hand worth 16 or more.
    """
    return hasty(view, knock)


def _encode(settings: Settings, rules: Rules) -> Arguments:
    swaps = str(settings["swaps"])
    if needs_chart(swaps):
        return encode_swaps(swaps, KNOCK_ENCODER.cells([settings["knock"]] * CELLS, rules), rules)
    return encode_swaps(swaps, KNOCK_ENCODER.one(settings["knock"], rules), rules)


THRESHOLD = Builtin(
    Form(threshold, Calling.ALL_LANES),
    options=(knock_option("knock", "The hand to knock at. 31 never knocks.", KNOCK_VALUES), SWAPS),
    encode=_encode,
    phrase=Phrase("knock at {knock}", "knocking at {knock}"),
    special_form=partial(form_for_swaps, patient=Form(patient, Calling.ALL_LANES)),
    weights_digest=weights_digest,
)
