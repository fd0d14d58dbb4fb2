"""Keeps what an attentive player remembers of the asks, beyond who is known to hold what."""

from typing import NamedTuple

from cardsim.compiled.datatypes import Short
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.words import index, pick, short, wide
from cardsim.games.hopp_i_havet.engine.state import HISTORY, LANES, RANK_SLOTS, Hidden, Seen, seat_at

_MOST_ASKS_COUNTED = 255

# An entry of the history has, from the top: 3 bits for each of two seats, 4 for the rank, 2 for the cards got,
# and 1 for a lucky draw.
_ASKER_SHIFT = 10
_ASKED_SHIFT = 7
_RANK_SHIFT = 3
_GOT_SHIFT = 1


class NotedAsk(NamedTuple):
    asker_seat: int
    asked_seat: int
    rank: int
    cards_got: int
    was_lucky: bool


@inline
def _pack(ask: NotedAsk) -> Short:
    seats = (ask.asker_seat << _ASKER_SHIFT) | (ask.asked_seat << _ASKED_SHIFT)
    return short(seats | (ask.rank << _RANK_SHIFT) | (ask.cards_got << _GOT_SHIFT) | ask.was_lucky)


@inline
def noted_ask(seen: Seen, lane: int, number: int) -> NotedAsk:
    """Returns one of the latest asks, by its number in the game from 0."""
    return unpack_ask(wide(seen.history[lane, index(number % HISTORY)]))


@inline
def unpack_ask(entry: int) -> NotedAsk:
    return NotedAsk(
        entry >> _ASKER_SHIFT,
        (entry >> _ASKED_SHIFT) & 0b111,
        (entry >> _RANK_SHIFT) & 0b1111,
        (entry >> _GOT_SHIFT) & 0b11,
        entry & 1 == 1,
    )


@inline
def clear_notes(seen: Seen, lane: int) -> None:
    """Readies a lane's notes for a new game. The other notes are always written before they are read."""
    for seat in range(seen.seats):
        for rank in range(RANK_SLOTS):
            seen.last_had_none[lane, index(seat), rank] = 0


@inline
def note_none_held(seen: Seen, lane: int, rank: int) -> None:
    """Notes that the mover had none of a rank, as of the draws that have been counted."""
    seen.last_had_none[lane, seat_at(seen, lane, 0), rank] = 1 + seen.draws[0, lane]


@kernel
def take_notes(hidden: Hidden, seen: Seen) -> None:
    """Notes the ask that was just made in each lane. Call it before the ask is counted and the turn moves on."""
    for lane in range(LANES):
        opponent = hidden.opponent[lane]
        if opponent == 0:
            continue
        asker = seat_at(seen, lane, 0)
        asked = seat_at(seen, lane, opponent)
        rank = hidden.rank[lane]
        is_news = hidden.is_news[lane]
        number = seen.asks[lane]

        seen.last_had_none[lane, asked, rank] = 1 + seen.draws[opponent, lane]
        note_none_held(seen, lane, hidden.booked_rank[lane])
        times_before = pick(is_news, 0, seen.times_asked[lane, asker, rank])
        seen.times_asked[lane, asker, rank] = min(times_before + 1, _MOST_ASKS_COUNTED)
        seen.first_ask[lane, asker, rank] = pick(is_news, number, seen.first_ask[lane, asker, rank])
        ask = NotedAsk(asker, asked, rank, hidden.cards_got[lane], hidden.was_lucky[lane] != 0)
        seen.history[lane, index(number % HISTORY)] = _pack(ask)
