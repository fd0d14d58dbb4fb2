"""A move as a number, and as text.

The low four bits are the rank, from 0 for a two. The bits above them are the opponent, counted from the asker.
"""

from functools import lru_cache

from cardsim.compiled.datatypes import Byte, Short
from cardsim.compiled.jit import inline
from cardsim.compiled.words import byte, short, wide
from cardsim.errors import InputError, quoted
from cardsim.text import cards
from cardsim.text.card_reading import read_rank, split_words

_RANK_BITS = 4
_FIELD_MAX = (1 << _RANK_BITS) - 1


@inline
def encode(opponent: int, rank: int) -> Short:
    """Returns the ask for an opponent and a rank that are known to be in range."""
    return short((opponent << _RANK_BITS) | rank)


@inline
def encode_safely(opponent: int, rank: int) -> int:
    """Like `encode`. A number that is out of range gives an illegal move, and never passes for another."""
    safe_opponent = min(max(wide(opponent), 0), _FIELD_MAX)
    safe_rank = wide(rank) if 0 <= rank <= _FIELD_MAX else _FIELD_MAX
    return wide(encode(safe_opponent, safe_rank))


@inline
def asked_opponent(move: int) -> Short:
    return short(move >> _RANK_BITS)


@inline
def asked_rank(move: int) -> Byte:
    return byte(move & _FIELD_MAX)


def spell_ask(asked_seat: int, rank: int) -> str:
    """The seat counts from 0."""
    return f"ask {asked_seat + 1} {cards.RANKS[rank]}"


@lru_cache(maxsize=4096)
def read_move(text: str, asker: int, players: int) -> int:
    words = [word for word in split_words(text) if word.plain != "FOR"]
    if len(words) != 3 or words[0].plain != "ASK":
        raise InputError(f"{quoted(text)} is not a move. Write ask SEAT RANK, as in ask 2 Q.")
    _, seat, rank = words
    if seat.plain not in [str(number) for number in range(1, players + 1)]:
        raise InputError(f"There is no seat {quoted(seat.typed)}. The seats are 1 to {players}.")
    opponent = (int(seat.plain) - 1 - asker) % players
    return encode(opponent, read_rank(rank))
