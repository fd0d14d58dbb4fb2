"""The policy `most_drawn`."""

from cardsim.compiled.jit import inline
from cardsim.compiled.words import word
from cardsim.core.builtin import Builtin, Form
from cardsim.games.hopp_i_havet.engine.hands import Set, ranks_in, set_of
from cardsim.games.hopp_i_havet.policies.asking import opponents_with_cards, recall_option, sure_or_random_ask
from cardsim.games.hopp_i_havet.view import View


@inline
def most_drawn(view: View, recall: float) -> int:
    """Follows a folk tip: asks for any rank that it holds, from whoever has drawn most among those with cards.

    An ask that it sees or remembers to be sure comes first, as in memory. Once the sea is empty the counts stand
    still, and it plays as random.
    """
    opponents = opponents_with_cards(view)
    if view.sea > 0:
        opponents = _with_most_draws(view, opponents)
    return sure_or_random_ask(view, recall, ranks_in(view._hand), opponents)


@inline
def _with_most_draws(view: View, opponents: Set) -> Set:
    leaders = word(0)
    most_draws = -1
    for opponent in range(1, view.players):
        if opponents & set_of(opponent) == 0:
            continue
        draws = view.draws(opponent)
        if draws > most_draws:
            leaders = set_of(opponent)
            most_draws = draws
        elif draws == most_draws:
            leaders = word(leaders | set_of(opponent))
    return leaders


MOST_DRAWN = Builtin(Form(most_drawn), options=(recall_option(0),))
