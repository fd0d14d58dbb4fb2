"""The policy `just_drawn`."""

from cardsim.compiled.jit import inline
from cardsim.compiled.words import word
from cardsim.core.builtin import Builtin, Form
from cardsim.games.hopp_i_havet.engine.hands import ranks_in, set_of
from cardsim.games.hopp_i_havet.policies.asking import (
    opponents_with_cards,
    recall_option,
    sure_or_random_ask,
    unless_empty,
)
from cardsim.games.hopp_i_havet.view import View


@inline
def just_drawn(view: View, recall: float) -> int:
    """Follows a folk tip: asks any opponent with cards for the rank that it just drew face down, if it still holds it.

    An ask that it sees or remembers to be sure comes first, as in memory. With no such draw it plays as random.
    """
    ranks = ranks_in(view._hand)
    drawn = word(ranks & set_of(view._just_drawn))
    return sure_or_random_ask(view, recall, unless_empty(drawn, ranks), opponents_with_cards(view))


JUST_DRAWN = Builtin(Form(just_drawn), options=(recall_option(0),))
