"""A move as a number: the opponent asked, counted from the asker, and the rank (0 for a 2, up to 12 for an ace)."""

from cardsim.compiled.jit import inline
from cardsim.compiled.words import wide
from cardsim.errors import InputError, quoted
from cardsim.text import cards


@inline
def encode(opponent: int, rank: int) -> int:
    # A number out of range must not spill into the other field and pass for another move.
    return min(max(wide(opponent), 0), 15) << 4 | min(wide(rank) if rank >= 0 else 15, 15)


@inline
def opponent_of(move: int) -> int:
    return wide(move) >> 4


@inline
def rank_of(move: int) -> int:
    return wide(move) & 15


def spell_move(move: int, asker: int, players: int) -> str:
    return f"ask {(asker + opponent_of(move)) % players + 1} {cards.RANKS[rank_of(move)]}"


def read_move(text: str, asker: int, players: int) -> int:
    words = cards.split_words(text)
    if len(words) != 3 or words[0] != "ASK":
        raise InputError(f"{quoted(text)} is not a move. Write ask SEAT RANK, as in ask 2 Q.")
    if words[1] not in [str(seat + 1) for seat in range(players)]:
        raise InputError(f"There is no seat {quoted(words[1])}. The seats are 1 to {players}.")
    return encode((int(words[1]) - 1 - asker) % players, cards.read_rank(words[2]))
