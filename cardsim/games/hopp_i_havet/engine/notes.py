"""What an attentive player keeps in mind about the asks, beyond who is known to hold what."""

from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.words import Record, index, pick, wide
from cardsim.games.hopp_i_havet.engine.state import HISTORY, LANES


@inline
def seat_at(seen: Record, lane: int, position: int) -> int:
    seat = wide(seen.mover[lane]) + position
    return index(pick(seat >= seen.seats, seat - seen.seats, seat))


@inline
def forget(seen: Record, lane: int) -> None:
    for seat in range(seen.seats):
        for rank in range(16):
            seen.bare_at[lane, index(seat), rank] = 0


@kernel
def take_notes(hidden: Record, seen: Record) -> None:
    """Notes the ask just played in each lane, before the turn moves on."""
    for lane in range(LANES):
        opponent, rank, is_news, number = (
            hidden.opponent[lane],
            hidden.rank[lane],
            hidden.is_news[lane],
            seen.asks[lane],
        )
        if opponent:
            asker, asked = seat_at(seen, lane, 0), seat_at(seen, lane, opponent)
            seen.bare_at[lane, asked, rank] = seen.draws[opponent, lane] + 1
            seen.bare_at[lane, asker, hidden.booked[lane]] = seen.draws[0, lane] + 1
            seen.asked[lane, asker, rank] = pick(is_news, 1, min(wide(seen.asked[lane, asker, rank]) + 1, 255))
            seen.first_ask[lane, asker, rank] = pick(is_news, number, seen.first_ask[lane, asker, rank])
            outcome = hidden.got[lane] << 1 | hidden.lucky[lane]
            seen.history[lane, index(number & HISTORY - 1)] = asker << 10 | asked << 7 | rank << 3 | outcome
