"""Hopp i havet's built-in policies.

They work on sets of ranks and sets of opponents, as `engine.hands` has them.
"""

from cardsim.compiled.datatypes import Address, Short
from cardsim.compiled.jit import inline
from cardsim.compiled.words import byte, lowest_bit, pick_byte, pick_short, short, without_lowest_bit
from cardsim.core.builtin import AT_RANDOM, Builtin, Form, Phrase
from cardsim.core.coach import Coach
from cardsim.core.policy import Arguments, Calling
from cardsim.games.hopp_i_havet import GAME
from cardsim.games.hopp_i_havet.engine.dice import random_pair
from cardsim.games.hopp_i_havet.engine.hands import Hand, Set, SmallSet, as_cards, only_lowest, set_of
from cardsim.games.hopp_i_havet.engine.moves import encode
from cardsim.games.hopp_i_havet.engine.state import MAX_PLAYERS
from cardsim.games.hopp_i_havet.networks import expert as expert_network
from cardsim.games.hopp_i_havet.networks import master as master_network
from cardsim.games.hopp_i_havet.person import PERSON, person
from cardsim.games.hopp_i_havet.view import View
from cardsim.learning.policies import expert_builtin, master_builtin, person_builtin
from cardsim.learning.scoring import Workspace, best_of, draw_by_scores
from cardsim.text.options import ANY, Option

# A set of ranks for each opponent. The offsets that nobody fills have empty ones.
_ByOpponent = tuple[Set, Set, Set, Set, Set]


@inline
def random(view: View) -> int:
    """Asks for any rank that it holds, from any opponent who has cards, or from any at all if none has.

    It ignores open hands too.
    """
    return _random_ask(view, view._ranks, _opponents_with_cards(view))


@inline
def memory(view: View, recall: float) -> int:
    """Asks for the lowest of its ranks that it remembers an opponent to hold, from the nearest such opponent.

    An opponent is known to hold a rank from asking for it until giving it away or laying it down. Under
    open_hands it sees all that they hold. With no such rank it plays as random.
    """
    return _sure_or_random_ask(view, _recalled(view, recall), view._ranks, _opponents_with_cards(view))


@inline
def _perfect_memory(view: View, recall: float) -> int:
    """Without the forgetting, it vectorises."""
    return _sure_or_random_ask(view, _shown(view), view._ranks, _opponents_with_cards(view))


@inline
def greedy(view: View, recall: float) -> int:
    """Asks for any of the ranks that it holds most of, from any opponent who has cards.

    If it sees or remembers that opponents hold some of its ranks, it looks at those ranks alone. It then asks for
    the lowest of those that it holds most of, from the nearest opponent who holds it.
    """
    recalled = _recalled(view, recall)
    sure_ranks = _sure_ranks(view, recalled)
    if sure_ranks == 0:
        return _random_ask(view, _most_held(view._hand, view._ranks), _opponents_with_cards(view))
    rank = only_lowest(_most_held(view._hand, sure_ranks))
    return encode(lowest_bit(_nearest_holder(recalled, rank)), lowest_bit(rank))


@inline
def _most_held(hand: Hand, ranks: Set) -> Set:
    """Returns those of some held ranks that have the most cards."""
    singles, pairs = as_cards(hand)
    held_twice = short(ranks & pairs)
    return _unless_empty(short(held_twice & singles), _unless_empty(held_twice, ranks))


@inline
def most_drawn(view: View, recall: float) -> int:
    """Follows a folk tip: asks for any rank that it holds, from whoever has drawn most among those with cards.

    An ask that it sees or remembers to be sure comes first, as in memory. Once the sea is empty the counts stand
    still, and it plays as random.
    """
    opponents = _opponents_with_cards(view)
    if view.sea > 0:
        opponents = _with_most_draws(view, opponents)
    return _sure_or_random_ask(view, _recalled(view, recall), view._ranks, opponents)


@inline
def _with_most_draws(view: View, opponents: SmallSet) -> SmallSet:
    leaders = byte(0)
    most_draws = -1
    for opponent in range(1, view.players):
        if opponents & set_of(opponent) == 0:
            continue
        draws = view.draws(opponent)
        if draws > most_draws:
            leaders = byte(set_of(opponent))
            most_draws = draws
        elif draws == most_draws:
            leaders = byte(leaders | set_of(opponent))
    return leaders


@inline
def just_drawn(view: View, recall: float) -> int:
    """Follows a folk tip: asks any opponent with cards for the rank that it just drew face down, if it still holds it.

    An ask that it sees or remembers to be sure comes first, as in memory. With no such draw it plays as random.
    """
    ranks = view._ranks
    drawn = short(ranks & set_of(view._just_drawn))
    return _sure_or_random_ask(view, _recalled(view, recall), _unless_empty(drawn, ranks), _opponents_with_cards(view))


# What they share


@inline
def _unless_empty(members: Set, otherwise: Set) -> Set:
    return pick_short(members != 0, members, otherwise)


@inline
def _opponents_with_cards(view: View) -> SmallSet:
    """Returns the opponents who have cards, or all of them if none has."""
    opponents = byte(0)
    # A loop of fixed length vectorises. The offsets that nobody fills have no cards.
    for opponent in range(1, MAX_PLAYERS):
        opponents = byte(opponents | pick_byte(view._card_count(opponent) > 0, set_of(opponent), 0))
    all_opponents = set_of(view.players) - set_of(1)
    return pick_byte(opponents != 0, opponents, all_opponents)


@inline
def _random_ask(view: View, ranks: Set, opponents: SmallSet) -> Short:
    """Returns an ask for any of these ranks, from any of these opponents."""
    rank, opponent = random_pair(ranks, opponents, view._die)
    return encode(opponent, rank)


@inline
def _shown(view: View) -> _ByOpponent:
    shown = view._seen.shown_ranks
    lane = view._lane
    return shown[1, lane], shown[2, lane], shown[3, lane], shown[4, lane], shown[5, lane]


@inline
def _recalled(view: View, recall: float) -> _ByOpponent:
    """Returns the ranks that you see or remember each opponent to hold. It may leave out those that you lack."""
    if recall >= 1 or view.open_hands:
        return _shown(view)
    return (
        _remembered_ranks(view, 1, recall),
        _remembered_ranks(view, 2, recall),
        _remembered_ranks(view, 3, recall),
        _remembered_ranks(view, 4, recall),
        _remembered_ranks(view, 5, recall),
    )


@inline
def _remembered_ranks(view: View, opponent: int, recall: float) -> Set:
    ranks = short(view._ranks & view._seen.shown_ranks[opponent, view._lane])
    remembered = short(0)
    while ranks:
        rank = lowest_bit(ranks)
        ranks = short(without_lowest_bit(ranks))
        remembered = short(remembered | pick_short(view._remembers(opponent, rank, recall), set_of(rank), 0))
    return remembered


@inline
def _sure_ranks(view: View, recalled: _ByOpponent) -> Set:
    """Returns those of your ranks that any opponent is recalled to hold."""
    of_anyone = short(0)
    for ranks in recalled:
        of_anyone = short(of_anyone | ranks)
    return short(of_anyone & view._ranks)


@inline
def _nearest_holder(recalled: _ByOpponent, rank: Set) -> SmallSet:
    """Returns the set of the nearest opponent who is recalled to hold a rank, or the empty set."""
    holder = short(0)
    for opponent in range(MAX_PLAYERS - 1, 0, -1):
        holder = pick_short(recalled[opponent - 1] & rank != 0, set_of(opponent), holder)
    return byte(holder)


@inline
def _sure_or_random_ask(view: View, recalled: _ByOpponent, ranks: Set, opponents: SmallSet) -> Short:
    """Returns the ask for the lowest recalled rank, from the nearest opponent who holds it. Or else `_random_ask`."""
    rank = only_lowest(_sure_ranks(view, recalled))
    holder = _nearest_holder(recalled, rank)
    return _random_ask(view, _unless_empty(rank, ranks), pick_byte(holder != 0, holder, opponents))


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


# The declarations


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


_EXPERT = expert_builtin(
    View,
    expert,
    _lower_level,
    expert_network.SHIPPED_WEIGHTS,
    expert_network.ROWS,
    casual_chances=(1.0, 0.76, 0.52, 0.28),
    cost=20,
)
_FORGETFUL = (_recall_option(0),)

# In the order that `cardsim policies` lists them.
BUILTINS = (
    Builtin(Form(random, Calling.ALL_LANES), phrase=AT_RANDOM),
    Builtin(
        Form(memory),
        (_recall_option(1),),
        special_form=_form_of_memory,
        phrase=Phrase("remember {recall:.0%} of the asks", "remembering {recall:.0%} of the asks"),
    ),
    Builtin(Form(greedy), _FORGETFUL, phrase=Phrase("ask for the most-held rank", "asking for the most-held rank")),
    Builtin(Form(most_drawn), _FORGETFUL, phrase=Phrase("ask whoever drew most", "asking whoever drew most")),
    Builtin(
        Form(just_drawn), _FORGETFUL, phrase=Phrase("ask for the rank just drawn", "asking for the rank just drawn")
    ),
    person_builtin(
        View, person, PERSON.traits, expert, _EXPERT, "a person who thinks of {memory:.0%} of the sure hits", cost=25
    ),
    _EXPERT,
    master_builtin(View, master, master_network.SHIPPED_WEIGHTS, master_network.ROWS, temperature=0, cost=35),
    Coach(GAME),
)
