"""Hopp i havet's built-in policies.

They work on sets of ranks and sets of opponents, as `engine.hands` has them.
"""

from cardsim.compiled.datatypes import Address, Short
from cardsim.compiled.jit import inline
from cardsim.compiled.words import pick_word, without_lowest_bit, word
from cardsim.core.builtin import AT_RANDOM, Builtin, Form, Phrase
from cardsim.core.policy import Arguments, Calling
from cardsim.games.hopp_i_havet.engine.hands import (
    Hand,
    Set,
    lowest_member,
    only_lowest,
    only_ranks,
    random_member,
    ranks_held_thrice,
    ranks_held_twice,
    ranks_in,
    set_of,
)
from cardsim.games.hopp_i_havet.engine.moves import encode
from cardsim.games.hopp_i_havet.engine.state import MAX_PLAYERS
from cardsim.games.hopp_i_havet.networks import expert as expert_network
from cardsim.games.hopp_i_havet.networks import master as master_network
from cardsim.games.hopp_i_havet.view import View
from cardsim.learning.policies import expert_builtin, master_builtin
from cardsim.learning.scoring import Workspace, best_of, draw_by_scores
from cardsim.text.options import ANY, Option


@inline
def random(view: View) -> int:
    """Asks for any rank that it holds, from any opponent who has cards, or from any at all if none has.

    It ignores open hands too.
    """
    return _random_ask(view, ranks_in(view._hand), _opponents_with_cards(view))


@inline
def memory(view: View, recall: float) -> int:
    """Asks for the lowest of its ranks that it remembers an opponent to hold, from the nearest such opponent.

    An opponent is known to hold a rank from asking for it until giving it away or laying it down. Under
    open_hands it sees all that they hold. With no such rank it plays as random.
    """
    return _sure_or_random_ask(view, recall, ranks_in(view._hand), _opponents_with_cards(view))


@inline
def _perfect_memory(view: View, recall: float) -> int:
    """With a constant recall of 1, the compiler drops the forgetting, and the rest vectorises."""
    return memory(view, 1.0)


@inline
def greedy(view: View, recall: float) -> int:
    """Asks for any of the ranks that it holds most of, from any opponent who has cards.

    If it sees or remembers that opponents hold some of its ranks, it looks at those ranks alone. It then asks for
    the lowest of those that it holds most of, from the nearest opponent who holds it.
    """
    sure_ranks = word(0)
    for opponent in range(1, view.players):
        sure_ranks = word(sure_ranks | _recalled_ranks(view, opponent, recall))
    if sure_ranks == 0:
        return _random_ask(view, _most_held(view._hand), _opponents_with_cards(view))

    rank = lowest_member(_most_held(only_ranks(view._hand, sure_ranks)))
    holder = 1
    while _recalled_ranks(view, holder, recall) & set_of(rank) == 0:
        holder += 1
    return encode(holder, rank)


@inline
def _most_held(hand: Hand) -> Set:
    return _unless_empty(ranks_held_thrice(hand), _unless_empty(ranks_held_twice(hand), ranks_in(hand)))


@inline
def most_drawn(view: View, recall: float) -> int:
    """Follows a folk tip: asks for any rank that it holds, from whoever has drawn most among those with cards.

    An ask that it sees or remembers to be sure comes first, as in memory. Once the sea is empty the counts stand
    still, and it plays as random.
    """
    opponents = _opponents_with_cards(view)
    if view.sea > 0:
        opponents = _with_most_draws(view, opponents)
    return _sure_or_random_ask(view, recall, ranks_in(view._hand), opponents)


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


@inline
def just_drawn(view: View, recall: float) -> int:
    """Follows a folk tip: asks any opponent with cards for the rank that it just drew face down, if it still holds it.

    An ask that it sees or remembers to be sure comes first, as in memory. With no such draw it plays as random.
    """
    ranks = ranks_in(view._hand)
    drawn = word(ranks & set_of(view._just_drawn))
    return _sure_or_random_ask(view, recall, _unless_empty(drawn, ranks), _opponents_with_cards(view))


# What they share


@inline
def _unless_empty(members: Set, otherwise: Set) -> Set:
    return pick_word(members != 0, members, otherwise)


@inline
def _opponents_with_cards(view: View) -> Set:
    """Returns the opponents who have cards, or all of them if none has."""
    opponents = word(0)
    # A loop of fixed length vectorises. The offsets that nobody fills have no cards.
    for opponent in range(1, MAX_PLAYERS):
        opponents = word(opponents | set_of(opponent, view._card_count(opponent) > 0))
    return _unless_empty(opponents, view._seen.all_opponents)


@inline
def _random_ask(view: View, ranks: Set, opponents: Set) -> Short:
    """Returns an ask for any of these ranks, from any of these opponents."""
    opponent = random_member(opponents, view._die(0))
    rank = random_member(ranks, view._die(1))
    return encode(opponent, rank)


@inline
def _recalled_ranks(view: View, opponent: int, recall: float) -> Set:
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
def _sure_or_random_ask(view: View, recall: float, ranks: Set, opponents: Set) -> Short:
    """Returns the ask for the lowest recalled rank, from the nearest opponent who holds it. Or else `_random_ask`."""
    lowest_rank = word(0)
    holder = word(0)
    for opponent in range(1, MAX_PLAYERS):
        lowest_so_far = only_lowest(lowest_rank | _recalled_ranks(view, opponent, recall))
        holder = pick_word(lowest_so_far == lowest_rank, holder, set_of(opponent))
        lowest_rank = lowest_so_far
    return _random_ask(view, _unless_empty(lowest_rank, ranks), _unless_empty(holder, opponents))


# Their declarations


def _recall_option(default: float) -> Option:
    meaning = "The chance of remembering each ask that it hears."
    return Option(
        "recall",
        default,
        meaning,
        span=(0, 1),
        whole=False,
        tries=(0, 0.25, 0.5, 0.75, 1),
        title="chance to remember an ask",
        words={ANY: "a {:.0%} chance to remember an ask"},
    )


def _form_of_memory(arguments: Arguments) -> Form | None:
    (recall,) = arguments
    return Form(_perfect_memory, Calling.ALL_LANES) if recall == 1 else None


RANDOM = Builtin(Form(random, Calling.ALL_LANES), phrase=AT_RANDOM)
MEMORY = Builtin(
    Form(memory),
    (_recall_option(1),),
    special_form=_form_of_memory,
    phrase=Phrase("remember {recall:.0%} of the asks", "remembering {recall:.0%} of the asks"),
)
GREEDY = Builtin(
    Form(greedy),
    (_recall_option(0),),
    phrase=Phrase("ask for the most-held rank", "asking for the most-held rank"),
)
MOST_DRAWN = Builtin(
    Form(most_drawn), (_recall_option(0),), phrase=Phrase("ask whoever drew most", "asking whoever drew most")
)
JUST_DRAWN = Builtin(
    Form(just_drawn),
    (_recall_option(0),),
    phrase=Phrase("ask for the rank just drawn", "asking for the rank just drawn"),
)


# The trained policies


_CASUAL_RECALL = 0.3


@inline
def expert(view: View, workspace: Workspace, mistakes: float, weights: Address) -> int:
    """Scores each ask by its chance to hit and with a small network that was trained by playing, and takes the best.

    It minds who must hold what, who has drawn since refusing a rank, what an ask gives away, and who leads.
    It makes no ask that is sure to miss once the sea is empty, or while open hands show a sure hit.
    """
    if mistakes > 0 and view.random() < mistakes:
        return random(view)
    expert_network.score_asks(view, workspace, weights)
    return expert_network.ask_at(view, workspace, best_of(workspace))


@inline
def _lower_level(view: View, workspace: Workspace, casual_chance: float, mistakes: float, weights: Address) -> int:
    """A casual player forgets most asks, and guesses without thinking of the odds."""
    if view.random() < casual_chance:
        return memory(view, _CASUAL_RECALL)
    return expert(view, workspace, mistakes, weights)


@inline
def master(view: View, workspace: Workspace, temperature: float, weights: Address) -> int:
    """Scores each ask as expert does, with a wider network, and takes the best.

    It also minds the house rules, and which sure hits an opponent would have taken if they could.
    It makes no ask that is sure to miss once the sea is empty.
    """
    master_network.score_asks(view, workspace, weights)
    return expert_network.ask_at(view, workspace, draw_by_scores(workspace, temperature, view.random()))


EXPERT = expert_builtin(
    View,
    expert,
    _lower_level,
    expert_network.SHIPPED_WEIGHTS,
    expert_network.ROWS,
    casual_chances=(1.0, 0.76, 0.52, 0.28),
    cost=20,
)
MASTER = master_builtin(View, master, master_network.SHIPPED_WEIGHTS, master_network.ROWS, temperature=0, cost=35)


# In the order that `cardsim policies` lists them.
BUILTINS = (RANDOM, MEMORY, GREEDY, MOST_DRAWN, JUST_DRAWN, EXPERT, MASTER)
