"""The policy `greedy`."""

from cardsim.compiled.jit import inline
from cardsim.compiled.words import word
from cardsim.core.builtin import Builtin, Form
from cardsim.games.hopp_i_havet.engine.hands import (
    Hand,
    Set,
    lowest_member,
    only_ranks,
    ranks_held_thrice,
    ranks_held_twice,
    ranks_in,
    set_of,
)
from cardsim.games.hopp_i_havet.engine.moves import encode
from cardsim.games.hopp_i_havet.policies.asking import (
    opponents_with_cards,
    random_ask,
    recall_option,
    recalled_ranks,
    unless_empty,
)
from cardsim.games.hopp_i_havet.view import View


@inline
def greedy(view: View, recall: float) -> int:
    """Asks for any of the ranks that it holds most of, from any opponent who has cards.

    If it sees or remembers that opponents hold some of its ranks, it looks at those ranks alone. It then asks for
    the lowest of those that it holds most of, from the nearest opponent who holds it.
    """
    sure_ranks = word(0)
    for opponent in range(1, view.players):
        sure_ranks = word(sure_ranks | recalled_ranks(view, opponent, recall))
    if sure_ranks == 0:
        return random_ask(view, _most_held(view._hand), opponents_with_cards(view))

    rank = lowest_member(_most_held(only_ranks(view._hand, sure_ranks)))
    holder = 1
    while recalled_ranks(view, holder, recall) & set_of(rank) == 0:
        holder += 1
    return encode(holder, rank)


@inline
def _most_held(hand: Hand) -> Set:
    return unless_empty(ranks_held_thrice(hand), unless_empty(ranks_held_twice(hand), ranks_in(hand)))


GREEDY = Builtin(Form(greedy), options=(recall_option(0),))
