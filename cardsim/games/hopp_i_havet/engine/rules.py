"""The rules, in the order that they happen. Every driver plays through these functions.

The loops over all lanes are free of branches, so that LLVM turns them into vector instructions.
"""

from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import lanes_holding, trade_rows
from cardsim.compiled.rng import below, child
from cardsim.compiled.views import NOBODY
from cardsim.compiled.words import Record, byte, index, lowest_bit, pick_byte, pick_short, pick_word, wide, word
from cardsim.games.hopp_i_havet.engine.notes import forget, take_notes
from cardsim.games.hopp_i_havet.engine.scoring import cards_of, count_of, receive, with_count
from cardsim.games.hopp_i_havet.engine.state import (
    ALL_BOOKS,
    BOOKED_OUT,
    ENOUGH_BOOKS,
    HAND_GIVEN,
    LANES,
    NO_RANK,
    PLAYING,
    SEA_EMPTY,
    STALLED,
)

MAX_IDLE_ASKS = 1000
# Why a move is illegal.
NO_SUCH_OPPONENT, NOT_HELD = 1, 2


@kernel
def shuffle(hidden: Record, lane: int, key: int) -> None:
    deck = hidden.deck[index(lane)]
    for first in range(0, 52, 4):
        bits = child(key, first)
        for card in range(first, first + 4):
            place, bits = below(bits, card + 1)
            deck[index(card)] = deck[index(place)]
            deck[index(place)] = card


@kernel
def deal(hidden: Record, seen: Record, lane: int) -> None:
    """Starts a game on the lane's deck. Dealt books are laid down, all of them, before anyone can have won."""
    lane, size, book_size = index(lane), wide(seen.hand_size), seen.book_size
    laid, books_left, most, fewest = 0, 26 if book_size == 2 else 13, 0, size
    for seat in range(seen.seats):
        position, hand, books = index(seat), word(0), 0
        for place in range(seat * size, seat * size + size):
            rank = hidden.deck[lane, index(place)] >> 2
            hand, is_book = receive(hand, rank, 1, book_size)
            if is_book:
                books, laid = books + 1, laid + cards_of(rank, 1)
        hidden.hands[position, lane], hidden.just_drawn[position, lane] = hand, NO_RANK
        seen.known[position, lane] = pick_word(seen.open_hands, hand, 0)
        seen.held[position, lane], seen.books[position, lane] = size - books * book_size, books
        seen.draws[position, lane] = 0
        books_left, most, fewest = books_left - books, max(most, books), min(fewest, size - books * book_size)
    seen.mover[lane] = seen.asks[lane] = hidden.hits[lane] = hidden.idle[lane] = 0
    seen.sea[lane], seen.laid[lane], hidden.books_left[lane] = 52 - size * seen.seats, laid, books_left
    hidden.ending[lane] = _ending(_ending_rules(seen), seen.sea[lane], False, fewest, most, books_left)
    if seen.keeps_notes:
        forget(seen, lane)


@inline
def _ending_rules(seen: Record) -> tuple[bool, bool, int]:
    return seen.empty_hand_ends, seen.all_books, seen.books_to_win


@inline
def _ending(rules: tuple[bool, bool, int], sea: int, gave_last: bool, size: int, books: int, books_left: int) -> int:
    """How the game ends, or PLAYING, now that a player has received cards and has this many cards and books."""
    empty_hand_ends, all_books, books_to_win = rules
    ending = pick_byte(sea == 0, SEA_EMPTY, PLAYING)
    ending = pick_byte(gave_last & empty_hand_ends, HAND_GIVEN, ending)
    ending = pick_byte(size == 0, BOOKED_OUT, ending)
    ending = pick_byte(all_books, pick_byte(books_left == 0, ALL_BOOKS, PLAYING), ending)
    return pick_byte(books >= books_to_win, ENOUGH_BOOKS, ending)


@kernel
def open_turn(hidden: Record, seen: Record) -> None:
    """Shows the mover their hand. An empty hand first draws a card, or is skipped once the sea is empty."""
    while _empty_handed(hidden, seen):
        empty = _empty_handed(hidden, seen)
        while empty:
            _refill(hidden, seen, index(lowest_bit(empty)))
            empty &= empty - 1
        _pass_turn(hidden, seen)
    for lane in range(LANES):
        seen.entrant[lane] = pick_byte(hidden.ending[lane], NOBODY, hidden.entrant[0, lane])
        seen.just_drawn[lane] = hidden.just_drawn[0, lane]
    for lane in range(LANES):
        seen.hand[lane], seen.rolls[lane] = hidden.hands[0, lane], 0
    for lane in range(LANES):
        bits = child(seen.luck[lane], (wide(seen.asks[lane]) + 1 << 24) - 1)
        seen.dice[0, lane], seen.dice[1, lane] = word(bits), word(bits >> 32)


@inline
def _empty_handed(hidden: Record, seen: Record) -> int:
    return lanes_holding(seen.held[0], 0, 0) & lanes_holding(hidden.ending, 0, PLAYING)


@inline
def _top_of_sea(hidden: Record, seen: Record, lane: int) -> int:
    return byte(hidden.deck[lane, index(52 - wide(seen.sea[lane]))] >> 2)


@inline
def _refill(hidden: Record, seen: Record, lane: int) -> None:
    if seen.sea[lane] == 0:
        hidden.steps[lane] = 1
        return
    rank = hidden.just_drawn[0, lane] = _top_of_sea(hidden, seen, lane)
    hand = hidden.hands[0, lane] = cards_of(rank, 1)
    seen.known[0, lane], seen.held[0, lane] = pick_word(seen.open_hands, hand, 0), 1
    seen.sea[lane] -= 1
    seen.draws[0, lane] += 1
    hidden.ending[lane] = _ending(_ending_rules(seen), seen.sea[lane], False, 1, 0, 1)


@kernel
def any_illegal(hidden: Record, seen: Record) -> bool:
    """Takes each lane's move apart and judges it. The rule that it breaks is left in `hidden.illegal`."""
    seats = word(seen.seats)
    for lane in range(LANES):
        opponent, rank, playing = (
            word(seen.move[lane] >> 4),
            byte(seen.move[lane] & 15),
            seen.entrant[lane] != NOBODY,
        )
        fault = pick_byte(count_of(seen.hand[lane], rank) == 0, NOT_HELD, 0)
        fault = pick_byte((opponent == 0) | (opponent >= seats), NO_SUCH_OPPONENT, fault)
        hidden.illegal[lane] = pick_byte(playing, fault, 0)
        hidden.opponent[lane], hidden.rank[lane] = pick_byte(playing, opponent, 0), rank
    return ~lanes_holding(hidden.illegal, 0, 0) != 0


@kernel
def make_moves(hidden: Record, seen: Record) -> None:
    """Plays the asks that `any_illegal` found legal, and moves the turn on."""
    for lane in range(LANES):
        hidden.got[lane] = hidden.gave_last[lane] = 0
    for position in range(1, seen.seats):
        _hand_over(hidden, seen, index(position))
    for lane in range(LANES):
        hidden.top[lane] = _top_of_sea(hidden, seen, index(lane))
    _go_fish(hidden, seen)
    _take_cards(hidden, seen)
    if seen.keeps_notes:
        take_notes(hidden, seen)
    _end_ask(hidden, seen)
    _pass_turn(hidden, seen)


@inline
def _hand_over(hidden: Record, seen: Record, position: int) -> None:
    for lane in range(LANES):
        asked_for = pick_word(hidden.opponent[lane] == byte(position), cards_of(hidden.rank[lane], 3), 0)
        hand = hidden.hands[position, lane]
        hidden.got[lane] = byte(hidden.got[lane] + count_of(hand & asked_for, hidden.rank[lane]))
        hidden.hands[position, lane] = word(hand & ~asked_for)
    for lane in range(LANES):
        asked_for = pick_word(hidden.opponent[lane] == byte(position), cards_of(hidden.rank[lane], 3), 0)
        seen.known[position, lane] = word(seen.known[position, lane] & ~asked_for)
    for lane in range(LANES):
        given = pick_byte(hidden.opponent[lane] == byte(position), hidden.got[lane], 0)
        size = seen.held[position, lane] = byte(seen.held[position, lane] - given)
        hidden.gave_last[lane] |= byte((given != 0) & (size == 0))


@inline
def _go_fish(hidden: Record, seen: Record) -> None:
    lucky_draw = seen.lucky_draw
    for lane in range(LANES):
        drew = hidden.drew[lane] = (hidden.opponent[lane] != 0) & (hidden.got[lane] == 0) & (seen.sea[lane] != 0)
        lucky = hidden.lucky[lane] = drew & (hidden.top[lane] == hidden.rank[lane]) & lucky_draw
        hidden.just_drawn[0, lane] = pick_byte(drew & ~lucky, hidden.top[lane], NO_RANK)
        seen.sea[lane], seen.draws[0, lane] = byte(seen.sea[lane] - drew), byte(seen.draws[0, lane] + drew)


@inline
def _take_cards(hidden: Record, seen: Record) -> None:
    """Adds what the asker got or drew to their hand, and lays down the book that it may complete."""
    book_size, open_hands = seen.book_size, seen.open_hands
    for lane in range(LANES):
        rank = pick_byte(hidden.drew[lane], hidden.top[lane], hidden.rank[lane])
        hand, is_book = receive(hidden.hands[0, lane], rank, hidden.got[lane] + hidden.drew[lane], book_size)
        hidden.hands[0, lane], hidden.booked[lane] = hand, pick_byte(is_book, rank, NO_RANK)
    for lane in range(LANES):
        rank, booked, known = hidden.rank[lane], hidden.booked[lane], seen.known[0, lane]
        is_news = hidden.is_news[lane] = (hidden.opponent[lane] != 0) & (count_of(known, rank) == 0)
        shown = word(count_of(known, rank) + is_news + hidden.got[lane] + hidden.lucky[lane])
        known = with_count(with_count(known, rank, shown & 3), booked, 0)
        seen.known[0, lane] = pick_word(open_hands, hidden.hands[0, lane], known)
        seen.laid[lane] = word(seen.laid[lane] + cards_of(booked, booked != NO_RANK))
    for lane in range(LANES):
        is_book, received = hidden.booked[lane] != NO_RANK, byte(hidden.got[lane] + hidden.drew[lane])
        seen.held[0, lane] = byte(seen.held[0, lane] + received - pick_byte(is_book, book_size, 0))
        seen.books[0, lane] = byte(seen.books[0, lane] + is_book)
        hidden.books_left[lane] = byte(hidden.books_left[lane] - is_book)


@inline
def _end_ask(hidden: Record, seen: Record) -> None:
    rules, asked_moves_next = _ending_rules(seen), seen.asked_moves_next
    for lane in range(LANES):
        seen.asks[lane] = word(seen.asks[lane] + (hidden.opponent[lane] != 0))
        hidden.hits[lane] = word(hidden.hits[lane] + (hidden.got[lane] != 0))
        hidden.idle[lane] = pick_short(hidden.got[lane] | hidden.drew[lane], 0, hidden.idle[lane] + 1)
    for lane in range(LANES):
        size, books, opponent = seen.held[0, lane], seen.books[0, lane], hidden.opponent[lane]
        ending = _ending(rules, seen.sea[lane], hidden.gave_last[lane] != 0, size, books, hidden.books_left[lane])
        ending = pick_byte(hidden.idle[lane] == MAX_IDLE_ASKS, STALLED, ending)
        hidden.ending[lane] = pick_byte(opponent, ending, hidden.ending[lane])
        after_miss = pick_byte(asked_moves_next, opponent, opponent != 0)
        hidden.steps[lane] = pick_byte(hidden.got[lane] | hidden.lucky[lane], 0, after_miss)


@kernel
def _pass_turn(hidden: Record, seen: Record) -> None:
    """Turns each lane's table by its `steps`, so that position 0 is the next to ask."""
    last = byte(seen.seats - 1)
    while ~lanes_holding(hidden.steps, 0, 0):
        for each in range(last):
            position, following = index(each), index(each + 1)
            trade_rows(hidden.hands[position], hidden.hands[following], hidden.steps)
            trade_rows(seen.known[position], seen.known[following], hidden.steps)
            trade_rows(hidden.entrant[position], hidden.entrant[following], hidden.steps)
            trade_rows(hidden.just_drawn[position], hidden.just_drawn[following], hidden.steps)
            trade_rows(seen.held[position], seen.held[following], hidden.steps)
            trade_rows(seen.books[position], seen.books[following], hidden.steps)
            trade_rows(seen.draws[position], seen.draws[following], hidden.steps)
        for lane in range(LANES):
            steps, mover = hidden.steps[lane], seen.mover[lane]
            seen.mover[lane] = pick_byte(steps, pick_byte(mover == last, 0, mover + 1), mover)
            hidden.steps[lane] = pick_byte(steps, steps - 1, 0)
