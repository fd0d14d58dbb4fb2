"""The policy `random`."""

from cardsim.compiled.jit import inline
from cardsim.core.builtin import Builtin, Form, Phrase
from cardsim.core.policy import Calling
from cardsim.games.hopp_i_havet.engine.hands import ranks_in
from cardsim.games.hopp_i_havet.policies.asking import opponents_with_cards, random_ask
from cardsim.games.hopp_i_havet.view import View


@inline
def random(view: View) -> int:
    """Asks for any rank that it holds, from any opponent who has cards, or from any at all if none has.

    It ignores open hands too.
    """
    return random_ask(view, ranks_in(view._hand), opponents_with_cards(view))


RANDOM = Builtin(Form(random, Calling.ALL_LANES), phrase=Phrase("play at random"))
