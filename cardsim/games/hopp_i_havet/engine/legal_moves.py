"""Lists one lane's legal moves, by putting every ask to `rules`."""

from cardsim.compiled.datatypes import Longs
from cardsim.compiled.jit import kernel
from cardsim.compiled.words import byte, short
from cardsim.games.hopp_i_havet.engine.moves import encode
from cardsim.games.hopp_i_havet.engine.rules import LEGAL, judge_ask
from cardsim.games.hopp_i_havet.engine.state import Seen
from cardsim.text.cards import RANK_COUNT


@kernel
def list_legal_moves(seen: Seen, lane: int, moves: Longs) -> int:
    """Writes the legal moves to the start of an array, and returns their number."""
    count = 0
    for rank in range(RANK_COUNT):
        for opponent in range(seen.seats):
            if judge_ask(short(opponent), byte(rank), seen.hand[lane], short(seen.seats)) == LEGAL:
                moves[count] = encode(opponent, rank)
                count += 1
    return count
