"""What the simple policies share. They work on sets of ranks and sets of opponents, as `engine.hands` has them."""

from cardsim.compiled.datatypes import Short
from cardsim.compiled.jit import inline
from cardsim.compiled.words import pick_word, without_lowest_bit, word
from cardsim.games.hopp_i_havet.engine.hands import (
    Set,
    lowest_member,
    only_lowest,
    random_member,
    ranks_in,
    set_of,
)
from cardsim.games.hopp_i_havet.engine.moves import encode
from cardsim.games.hopp_i_havet.engine.state import MAX_PLAYERS
from cardsim.games.hopp_i_havet.view import View
from cardsim.text.options import Option


def recall_option(default: float) -> Option:
    meaning = "The chance of remembering each ask that it hears."
    return Option("recall", default, meaning, span=(0, 1), whole=False, tries=(0, 0.25, 0.5, 0.75, 1))


@inline
def unless_empty(members: Set, otherwise: Set) -> Set:
    return pick_word(members != 0, members, otherwise)


@inline
def opponents_with_cards(view: View) -> Set:
    """Returns the opponents who have cards, or all of them if none has."""
    opponents = word(0)
    # A loop of fixed length vectorises. The positions that nobody fills have no cards.
    for opponent in range(1, MAX_PLAYERS):
        opponents = word(opponents | set_of(opponent, view._card_count(opponent) > 0))
    return unless_empty(opponents, view._seen.all_opponents)


@inline
def random_ask(view: View, ranks: Set, opponents: Set) -> Short:
    """Returns an ask for any of these ranks, from any of these opponents."""
    opponent = random_member(opponents, view._die(0))
    rank = random_member(ranks, view._die(1))
    return encode(opponent, rank)


@inline
def recalled_ranks(view: View, opponent: int, recall: float) -> Set:
    """Returns those of your ranks that you see or remember an opponent to hold."""
    ranks = word(ranks_in(view._known_hand(opponent)) & ranks_in(view._hand))
    if recall >= 1 or view.open_hands:
        return ranks
    recalled = word(0)
    while ranks:
        rank = lowest_member(ranks)
        ranks = word(without_lowest_bit(ranks))
        recalled = word(recalled | set_of(rank, view._remembers(opponent, rank, recall)))
    return recalled


@inline
def sure_or_random_ask(view: View, recall: float, ranks: Set, opponents: Set) -> Short:
    """Returns the ask for the lowest recalled rank, from the nearest opponent who holds it. Or else `random_ask`."""
    lowest_rank = word(0)
    holder = word(0)
    for opponent in range(1, MAX_PLAYERS):
        lowest_so_far = only_lowest(lowest_rank | recalled_ranks(view, opponent, recall))
        holder = pick_word(lowest_so_far == lowest_rank, holder, set_of(opponent))
        lowest_rank = lowest_so_far
    return random_ask(view, unless_empty(lowest_rank, ranks), unless_empty(holder, opponents))
