"""Lists one lane's legal moves, by putting each move that could be legal to `rules`."""

from cardsim.compiled.datatypes import Longs
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.words import short
from cardsim.games.scat.engine.moves import DRAW, KNOCK, decode, discard, take
from cardsim.games.scat.engine.state import Seen
from cardsim.games.scat.engine.turns import judge_move
from cardsim.games.thirty_one.engine.rules import LEGAL
from cardsim.games.thirty_one.engine.three_cards import cards_in
from cardsim.text.cards import CARD_COUNT


@kernel
def list_legal_moves(seen: Seen, lane: int, moves: Longs) -> int:
    """Writes the legal moves to the start of an array, and returns their number."""
    low, mid, high = cards_in(seen.hand, lane)
    count = 0
    for move in (take(low), take(mid), take(high), DRAW, KNOCK):
        count = _add_if_legal(move, seen, lane, moves, count)
    for card in range(CARD_COUNT):
        count = _add_if_legal(discard(card), seen, lane, moves, count)
    return count


@inline
def _add_if_legal(move: int, seen: Seen, lane: int, moves: Longs, count: int) -> int:
    """Returns the new number of moves."""
    if judge_move(decode(short(move)), seen, lane, seen.is_discarding) != LEGAL:
        return count
    moves[count] = move
    return count + 1
