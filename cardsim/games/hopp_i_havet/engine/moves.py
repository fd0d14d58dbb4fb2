"""A move as a number, and as text.

The low four bits are the rank, from 0 for a two. The bits above them are the opponent, counted from the asker.
"""

from functools import lru_cache

from cardsim.compiled.datatypes import Byte, Short
from cardsim.compiled.jit import inline
from cardsim.compiled.words import byte, short, wide
from cardsim.core import cards
from cardsim.core.card_reading import Word, read_rank
from cardsim.core.move_words import move_words
from cardsim.errors import InputError, quoted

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


def read_move(text: str, asker: int, players: int, names: tuple[str, ...] = ()) -> int:
    """With `names`, a player's name may stand for their seat."""
    move, more_words = read_ask(text, asker, players, names)
    if more_words:
        raise _not_a_move(text)
    return move


@lru_cache(maxsize=4096)
def read_ask(text: str, asker: int, players: int, names: tuple[str, ...]) -> tuple[int, tuple[Word, ...]]:
    """Returns the ask that a text starts with, and the words that follow it."""
    words = move_words(text)
    plain = [word.plain for word in words]
    if len(words) < 3 or plain[0] != "ASK":
        raise _not_a_move(text)
    spellings = [(seat, [str(seat + 1)]) for seat in range(players)]
    spellings += [(seat, [word.plain for word in move_words(name)]) for seat, name in enumerate(names)]
    matches = [(seat, 1 + len(name)) for seat, name in spellings if name and plain[1:-1][: len(name)] == name]
    if not matches:
        known = "".join(f" Seat {seat + 1} is {name}." for seat, name in enumerate(names) if name)
        raise InputError(f"There is no seat {quoted(words[1].typed)}. The seats are 1 to {players}.{known}")
    # One name may start with another.
    seat, rank_place = max(matches, key=lambda match: match[1])
    rank = words[rank_place]
    if rank.plain.removesuffix("S") in cards.RANKS:  # as in "7s"
        rank = rank._replace(plain=rank.plain.removesuffix("S"))
    return encode((seat - asker) % players, read_rank(rank)), tuple(words[rank_place + 1 :])


def _not_a_move(text: str) -> InputError:
    return InputError(f"{quoted(text)} is not a move. Write ask SEAT RANK, as in ask 2 Q.")
