"""The policy `memory`. The others are measured against it."""

from cardsim.compiled.jit import inline
from cardsim.core.builtin import Builtin, Form, Phrase
from cardsim.core.policy import Arguments, Calling
from cardsim.games.hopp_i_havet.engine.hands import ranks_in
from cardsim.games.hopp_i_havet.policies.asking import opponents_with_cards, recall_option, sure_or_random_ask
from cardsim.games.hopp_i_havet.view import View


@inline
def memory(view: View, recall: float) -> int:
    """Asks for the lowest of its ranks that it remembers an opponent to hold, from the nearest such opponent.

    An opponent is known to hold a rank from asking for it until giving it away or laying it down. Under
    open_hands it sees all that they hold. With no such rank it plays as random.
    """
    return sure_or_random_ask(view, recall, ranks_in(view._hand), opponents_with_cards(view))


@inline
def _perfect_memory(view: View, recall: float) -> int:
    """With a constant recall of 1, the compiler drops the forgetting, and the rest vectorises."""
    return memory(view, 1.0)


def _special_form(arguments: Arguments) -> Form | None:
    (recall,) = arguments
    return Form(_perfect_memory, Calling.ALL_LANES) if recall == 1 else None


MEMORY = Builtin(
    Form(memory),
    options=(recall_option(1),),
    special_form=_special_form,
    phrase=Phrase("remember every ask"),
)
