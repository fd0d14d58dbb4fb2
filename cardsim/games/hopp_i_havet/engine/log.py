"""Keeps the log, which is the part of the seen state that no vectorised policy reads."""

from cardsim.compiled.jit import inline
from cardsim.compiled.lanes import each_lane, lanes_where
from cardsim.compiled.words import byte, index, pick_byte, pick_word, word
from cardsim.games.hopp_i_havet.engine import rules
from cardsim.games.hopp_i_havet.engine.hands import NO_RANK, as_hand, cards_of, count_of, rank_of_card, without_rank
from cardsim.games.hopp_i_havet.engine.state import (
    ASKS_KEPT,
    LANES,
    MAX_PLAYERS,
    RANK_SLOTS,
    Hidden,
    LoggedAsk,
    Seen,
    cards_at,
    pack_ask,
    seat_at,
    swap_offsets,
)

_MOST_ASKS_COUNTED = 255

# The kinds of ask.
_NO_ASK = 0
_FIRST = 1  # nobody knew that the asker held the rank
_REPEATED = 2


@inline
def clear(seen: Seen) -> None:
    """Readies the parts that go by seat for new games. All but one are always written before they are read."""
    for lane in range(LANES):
        for seat in range(MAX_PLAYERS):
            for slot in range(RANK_SLOTS):
                seen.last_had_none[index(lane), index(seat), index(slot)] = 0


@inline
def show_own_hands(hidden: Hidden, seen: Seen) -> None:
    for lane in each_lane(LANES):
        seen.hand[lane] = as_hand(cards_at(hidden, lane, 0))
        seen.just_drawn[lane] = hidden.just_drawn[0, lane]


@inline
def note_asks(hidden: Hidden, seen: Seen) -> None:
    """Logs the ask that was just made in each lane. Call it before the ask is counted and the turn moves on."""
    _note_what_askers_got(hidden, seen)
    for offset in range(1, seen.seats):
        _note_cards_given(hidden, seen, index(offset))

    # The rest lies in another place for each lane. Each kind of ask has a loop of its own, so that none branches.
    for lane in lanes_where(hidden.kind_of_ask, _FIRST):
        _note_ask(hidden, seen, lane)
        seen.times_asked[lane, seen.mover[lane], hidden.rank[lane]] = 1
        seen.first_ask[lane, seen.mover[lane], hidden.rank[lane]] = seen.asks[lane]
    for lane in lanes_where(hidden.kind_of_ask, _REPEATED):
        _note_ask(hidden, seen, lane)
        times = seen.times_asked[lane, seen.mover[lane], hidden.rank[lane]]
        seen.times_asked[lane, seen.mover[lane], hidden.rank[lane]] = min(times + 1, _MOST_ASKS_COUNTED)
    for lane in lanes_where(hidden.marked, True):
        note_book(seen, lane, hidden.booked_rank[lane])


@inline
def _note_what_askers_got(hidden: Hidden, seen: Seen) -> None:
    """It also marks the lanes in which a book was laid down."""
    for lane in each_lane(LANES):
        opponent = hidden.opponent[lane]
        rank = hidden.rank[lane]
        known = seen.known[0, lane]
        kind_of_ask = pick_byte(count_of(known, rank) == 0, _FIRST, _REPEATED)
        hidden.kind_of_ask[lane] = pick_byte(opponent == 0, _NO_ASK, kind_of_ask)
        hidden.marked[lane] = hidden.booked_rank[lane] != NO_RANK
        shown_cards = byte(hidden.cards_got[lane] + hidden.was_lucky[lane])
        change = known ^ rules.known_after_ask(known, rank, shown_cards, hidden.booked_rank[lane])
        seen.known[0, lane] = word(known ^ pick_word(opponent == 0, 0, change))

        was_lucky = hidden.was_lucky[lane] != 0
        seen.draws[0, lane] = byte(seen.draws[0, lane] + hidden.drew[lane])
        drew_face_down = (hidden.drew[lane] != 0) & (not was_lucky)
        hidden.just_drawn[0, lane] = pick_byte(drew_face_down, rank_of_card(hidden.top_of_sea[lane]), NO_RANK)
        asked = byte(seat_at(seen, lane, opponent))
        hidden.seat[lane] = asked
        ask = LoggedAsk(seen.mover[lane], asked, rank, hidden.cards_got[lane], was_lucky)
        hidden.log_entry[lane] = pack_ask(ask)


@inline
def _note_cards_given(hidden: Hidden, seen: Seen, offset: int) -> None:
    for lane in each_lane(LANES):
        is_asked = hidden.opponent[lane] == byte(offset)
        rank = pick_byte(is_asked, hidden.rank[lane], NO_RANK)
        seen.known[offset, lane] = without_rank(seen.known[offset, lane], rank)
        hidden.had_none[lane] = pick_byte(is_asked, 1 + seen.draws[offset, lane], hidden.had_none[lane])


@inline
def _note_ask(hidden: Hidden, seen: Seen, lane: int) -> None:
    seen.last_had_none[lane, hidden.seat[lane], hidden.rank[lane]] = hidden.had_none[lane]
    seen.ask_log[lane, index(seen.asks[lane] % ASKS_KEPT)] = hidden.log_entry[lane]


@inline
def note_book(seen: Seen, lane: int, rank: int) -> None:
    """Logs that the mover has laid a book down, and had none of its rank as of the draws that have been counted."""
    seen.laid_books[lane] += cards_of(rank, 1)
    seen.last_had_none[lane, seen.mover[lane], rank] = 1 + seen.draws[0, lane]


@inline
def swap_players(hidden: Hidden, seen: Seen, offset: int) -> None:
    """Does for the log what `turns` does for the rest."""
    for lane in each_lane(LANES):
        moves_on = hidden.steps[lane] > 0
        swap_offsets(seen.known, offset, lane, moves_on)
        swap_offsets(seen.draws, offset, lane, moves_on)
        swap_offsets(hidden.just_drawn, offset, lane, moves_on)
