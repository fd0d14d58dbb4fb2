"""Lists one lane's legal moves, by putting each move that could be legal to `rules`."""

from cardsim.compiled.datatypes import Longs
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.words import not_unrolled, pick, short
from cardsim.games.thirty_one.engine.rules import LEGAL
from cardsim.games.trettien.engine.moves import BLIND, KEEP, KNOCK, PASS, SWAP_ALL, and_knock, decode, swap_of_cards
from cardsim.games.trettien.engine.state import Seen
from cardsim.games.trettien.engine.turns import judge_move

_SINGLE_SWAPS = 3 * 3
_EXCHANGES = _SINGLE_SWAPS + 1
# PettingZoo's actions are these numbers too, so their order must not change.
_PASS = _EXCHANGES
_KNOCK = _PASS + 1
_FIRST_WITH_KNOCK = _KNOCK + 1
_KEEP = _FIRST_WITH_KNOCK + _EXCHANGES
_BLIND = _KEEP + 1
CANDIDATES = _BLIND + 1


@inline
def candidate_move(seen: Seen, lane: int, number: int) -> int:
    """The candidates are the exchanges, the pass, the knock, the exchanges with a knock, and the dealer's choices."""
    if number < _EXCHANGES:
        return _exchange(seen, lane, number)
    if number < _FIRST_WITH_KNOCK:
        return pick(number == _PASS, PASS, KNOCK)
    if number < _KEEP:
        return and_knock(_exchange(seen, lane, number - _FIRST_WITH_KNOCK))
    return pick(number == _KEEP, KEEP, BLIND)


@inline
def _exchange(seen: Seen, lane: int, number: int) -> int:
    if number == _SINGLE_SWAPS:
        return SWAP_ALL
    return swap_of_cards(seen.hand[number // 3, lane], seen.middle[number % 3, lane])


@kernel
def list_legal_moves(seen: Seen, lane: int, moves: Longs) -> int:
    """Writes the legal moves to the start of an array, and returns their number."""
    count = 0
    for number in range(not_unrolled(CANDIDATES)):
        move = candidate_move(seen, lane, number)
        if judge_move(decode(short(move)), seen, lane, seen.is_dealers_choice, seen.house_rules) == LEGAL:
            moves[count] = move
            count += 1
    return count
