"""Puts Hopp i havet's rules into words."""

from collections.abc import Sequence

from cardsim.games.hopp_i_havet.engine import rules
from cardsim.games.hopp_i_havet.engine.moves import asked_opponent, asked_rank
from cardsim.text import cards

ENDINGS = {
    rules.SEA_EMPTY: "The sea is empty.",
    rules.BOOKED_OUT: "A player has laid their last cards down.",
    rules.HAND_GIVEN: "A player has given their last card away.",
    rules.ENOUGH_BOOKS: "A player has enough books to win.",
    rules.ALL_BOOKS: "All books are down.",
    rules.STALLED: f"{rules.MAX_IDLE_ASKS:,} asks in a row have moved no card, and the game has stalled.",
}


def describe_broken_rule(verdict: int, move: int, hand: Sequence[int]) -> str:
    """Returns the words after the asker's name, for one of the reasons why an ask is illegal."""
    whom = "cannot ask themselves" if asked_opponent(move) == 0 else "asks an opponent who is not there"
    rank = cards.PLURALS[asked_rank(move)] if asked_rank(move) < cards.RANK_COUNT else "such rank"
    sentences = {
        rules.NO_SUCH_OPPONENT: f"{whom}. A player asks one of the other players.",
        rules.NOT_HELD: f"holds no {rank}, but {cards.show(hand)}. A player asks only for a rank that they hold.",
    }
    return sentences[verdict]
