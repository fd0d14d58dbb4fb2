"""The simple policies. They work on sets of ranks, and hold a set of opponents in the same way."""

from cardsim.compiled.jit import inline
from cardsim.compiled.words import pick_short, pick_word, short, word, word_bits
from cardsim.core.policy import Builtin
from cardsim.games.hopp_i_havet.engine.scoring import EVERY_RANK, cards_of, lowest_rank, nth_rank, ranks_in
from cardsim.games.hopp_i_havet.engine.state import SEATS
from cardsim.games.hopp_i_havet.view import View
from cardsim.text.options import Option


@inline
def _ask(opponent: int, rank: int) -> int:
    return short(opponent << 4 | rank)


@inline
def _with_cards(view: View) -> int:
    """The opponents who have cards, or all of them if none has."""
    opponents = word(0)
    for opponent in range(1, SEATS):
        opponents = word(opponents | cards_of(opponent, view._cards(opponent) != 0))
    return pick_word(opponents, opponents, view._seen.opponents)


@inline
def _any_ask(view: View, ranks: int, opponents: int) -> int:
    return _ask(
        nth_rank(opponents, view._die(0, word_bits(opponents))),
        nth_rank(ranks, view._die(1, word_bits(ranks))),
    )


@inline
def _recalled(view: View, opponent: int, recall: float) -> int:
    """Your ranks that you remember an opponent to hold."""
    ranks = unsure = word(ranks_in(view._known(opponent)) & ranks_in(view._hand))
    while unsure and recall < 1 and not view.open_hands:
        rank = lowest_rank(unsure)
        unsure = word(unsure & unsure - 1)
        ranks = word(ranks - cards_of(rank, not view._remembers(opponent, rank, recall)))
    return ranks


@inline
def _sure_or(view: View, recall: float, guess: int) -> int:
    """The ask for the lowest rank that an opponent is remembered to hold, from the nearest one; or the guess."""
    lowest, move = word(16), short(guess)
    for opponent in range(1, SEATS):
        rank = lowest_rank(_recalled(view, opponent, recall))
        move = pick_short(rank < lowest, _ask(opponent, rank), move)
        lowest = min(lowest, rank)
    return move


@inline
def _most_held(hand: int) -> int:
    threes, twos = word(hand & hand >> 1 & EVERY_RANK), word(hand >> 1 & EVERY_RANK)
    return pick_word(threes, threes, pick_word(twos, twos, hand))


@inline
def random(view: View) -> int:
    """Asks for any rank that it holds, from any opponent who has cards. It ignores open hands too."""
    return _any_ask(view, ranks_in(view._hand), _with_cards(view))


@inline
def memory(view: View, recall: float) -> int:
    """Asks for the lowest of its ranks that an opponent is known to hold, from the nearest such opponent.

    An opponent is known to hold a rank from asking for it until giving it away or laying it down; under
    open_hands, whenever they hold it. With no such rank it plays as random.
    """
    return _sure_or(view, recall, random(view))


@inline
def _full_memory(view: View, recall: float) -> int:
    return memory(view, 1.0)


@inline
def greedy(view: View, recall: float) -> int:
    """Asks for the rank that it holds most of, from any opponent who has cards.

    Where it sees or remembers that opponents hold some of its ranks, it chooses among those.
    """
    sure, holders = 0, 0
    for opponent in range(1, view.players):
        sure |= _recalled(view, opponent, recall)
    if not sure:
        return _any_ask(view, _most_held(view._hand), _with_cards(view))
    rank = lowest_rank(_most_held(view._hand & 3 * sure))
    for opponent in range(1, view.players):
        holders |= cards_of(opponent, _recalled(view, opponent, recall) & cards_of(rank, 1) != 0)
    return _ask(lowest_rank(holders), rank)


@inline
def most_drawn(view: View, recall: float) -> int:
    """A folk tip: asks whoever has drawn most from the sea, for any rank that it holds.

    An ask that it sees or remembers to be sure comes first. Once the sea is empty the counts stand still, and
    it asks anyone.
    """
    opponents, most, keenest = _with_cards(view), -1, word(0)
    for opponent in range(1, view.players):
        if opponents & cards_of(opponent, 1) and view.draws(opponent) >= most:
            keenest = word(pick_word(view.draws(opponent) > most, 0, keenest) | cards_of(opponent, 1))
            most = view.draws(opponent)
    return _sure_or(view, recall, _any_ask(view, ranks_in(view._hand), pick_word(view.sea, keenest, opponents)))


@inline
def just_drawn(view: View, recall: float) -> int:
    """A folk tip: asks anyone for the rank that it just drew face down, if it still holds it.

    An ask that it sees or remembers to be sure comes first. Otherwise it plays as random.
    """
    ranks = ranks_in(view._hand)
    drawn = word(ranks & cards_of(view.just_drawn - 2, view.just_drawn != 0))
    return _sure_or(view, recall, _any_ask(view, pick_word(drawn, drawn, ranks), _with_cards(view)))


def _recall(default: float) -> tuple[Option]:
    meaning = "The chance of remembering each ask that it hears."
    return (Option("recall", default, meaning, span=(0, 1), whole=False, tries=(0, 0.25, 0.5, 0.75, 1)),)


SIMPLE = (
    Builtin(random, vectorised=lambda _: random, telling=False),
    Builtin(memory, _recall(1), vectorised=lambda arguments: _full_memory if arguments == (1,) else None),
    Builtin(greedy, _recall(0)),
    Builtin(most_drawn, _recall(0)),
    Builtin(just_drawn, _recall(0)),
)
