"""Shuffles and deals a game in every lane. The cards depend on the game's key, and on nothing else."""

from cardsim.compiled.datatypes import Byte, Bytes, Word
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import each_lane, each_wide_lane
from cardsim.compiled.rng import child, draw_below
from cardsim.compiled.state import local_copy
from cardsim.compiled.words import byte, index, not_unrolled, pick_byte, short, wide, word, word_shift_right
from cardsim.core.cards import CARD_COUNT
from cardsim.games.hopp_i_havet.engine import log, rules
from cardsim.games.hopp_i_havet.engine.hands import NO_RANK, cards_of, rank_of_card, set_of
from cardsim.games.hopp_i_havet.engine.state import DRAWS_PER_KEY, LANES, MAX_PLAYERS, Hidden, Seen, cards_at, put_cards


def decks_from_top(hidden: Hidden) -> Bytes:
    """Returns a row for each lane, with its cards in the order that they are dealt and drawn. It is no copy."""
    return hidden.deck[:0:-1].T


@kernel
def shuffle(hidden: Hidden) -> None:
    """Fills each lane's deck from its `deal_key`, by a form of the Fisher-Yates shuffle that needs no lookups.

    The deck grows from the bottom, where it has the cards below n. The new place draws any of those, or card n.
    A place that had the drawn card gets card n instead. Each pass over the deck serves several new places.
    """
    for first in range(0, not_unrolled(CARD_COUNT), DRAWS_PER_KEY):
        for lane in each_wide_lane(LANES):
            hidden.packed_draws[lane] = _draw_cards(child(hidden.deal_key[lane], first), first)
        for lane in each_lane(LANES):
            for number in range(DRAWS_PER_KEY):
                hidden.shuffle_draws[number, lane] = word_shift_right(hidden.packed_draws[lane], 8 * number)
            for number in range(DRAWS_PER_KEY):
                card = _after_draws(hidden, lane, hidden.shuffle_draws[number, lane], first, number + 1)
                hidden.deck[index(1 + first + number), lane] = card
        for place in range(first):
            for lane in each_lane(LANES):
                card = hidden.deck[index(1 + place), lane]
                hidden.deck[index(1 + place), lane] = _after_draws(hidden, lane, card, first, 0)


@inline
def _draw_cards(bits: int, first: int) -> Word:
    """Returns the draws of the new places from `first` on, with a byte for each."""
    draws = 0
    for number in range(DRAWS_PER_KEY):
        draw, bits = draw_below(bits, byte(first + number + 1))
        draws |= draw << (8 * number)
    return word(draws)


@inline
def _after_draws(hidden: Hidden, lane: int, card: Byte, first: int, skipped: int) -> Byte:
    """Returns the card that a place ends up with, after the draws of all new places but the first `skipped`."""
    for number in range(DRAWS_PER_KEY):
        is_drawn = (number >= skipped) & (card == hidden.shuffle_draws[number, lane])
        card = pick_byte(is_drawn, first + number, card)
    return card


@kernel
def deal(hidden: Hidden, seen: Seen, games: int) -> None:
    """Starts games on the decks of so many lanes. All dealt books are laid down before anyone can have won."""
    house_rules = local_copy(seen.house_rules)
    sea = byte(CARD_COUNT - house_rules.hand_size * seen.seats)
    all_books = byte(CARD_COUNT // house_rules.book_size)
    for lane in each_lane(LANES):
        seen.laid_books[lane] = 0
    for seat in range(seen.seats):
        _deal_hand(hidden, seen, index(seat))

    for lane in each_lane(LANES):
        books_to_lay = all_books
        most_books = byte(0)
        for seat in range(MAX_PLAYERS):
            books_to_lay = byte(books_to_lay - seen.books[seat, lane])
            most_books = max(most_books, seen.books[seat, lane])
        seen.mover[lane] = 0
        seen.asks[lane] = 0
        seen.sea[lane] = sea
        hidden.hits[lane] = 0
        hidden.idle_asks[lane] = 0
        hidden.books_to_lay[lane] = books_to_lay
        # If the deal ends the game, it is through the player with most books.
        cards = byte(house_rules.hand_size - most_books * house_rules.book_size)
        leader = rules.Standing(cards, most_books, took_last_card=False, sea=sea, books_to_lay=books_to_lay)
        hidden.ending[lane] = pick_byte(byte(lane) < byte(games), rules.ending_of(leader, house_rules), rules.NO_GAME)
    if seen.keeps_log:
        log.clear(seen)


@inline
def _deal_hand(hidden: Hidden, seen: Seen, seat: int) -> None:
    house_rules = local_copy(seen.house_rules)
    for lane in each_lane(LANES):
        put_cards(hidden, lane, seat, (short(0), short(0)))
        hidden.just_drawn[seat, lane] = NO_RANK
        seen.shown_ranks[seat, lane] = 0
        seen.card_count[seat, lane] = house_rules.hand_size
        seen.books[seat, lane] = 0
        seen.known[seat, lane] = 0
        seen.draws[seat, lane] = 0

    top = CARD_COUNT - wide(seat) * wide(house_rules.hand_size)
    for number in range(wide(house_rules.hand_size)):
        for lane in each_lane(LANES):
            rank = rank_of_card(hidden.deck[index(top - number), lane])
            cards, booked = rules.receive(cards_at(hidden, lane, seat), (set_of(rank), short(0)), house_rules)
            put_cards(hidden, lane, seat, cards)
            is_book = booked != 0
            seen.card_count[seat, lane] -= pick_byte(is_book, house_rules.book_size, 0)
            seen.books[seat, lane] = byte(seen.books[seat, lane] + is_book)
            seen.laid_books[lane] = word(seen.laid_books[lane] + cards_of(rank, is_book))
