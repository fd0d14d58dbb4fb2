"""Shuffles and deals the game in one lane. The cards depend on the game's key, and on nothing else."""

from cardsim.compiled.datatypes import Byte, Key
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.rng import child, draw_below
from cardsim.compiled.state import local_copy
from cardsim.compiled.words import byte, index, wide, word
from cardsim.core.cards import CARD_COUNT
from cardsim.games.hopp_i_havet.engine import rules
from cardsim.games.hopp_i_havet.engine.hands import NO_RANK, cards_of
from cardsim.games.hopp_i_havet.engine.state import RANK_SLOTS, Hidden, Seen

_DRAWS_PER_KEY = 4


@kernel
def shuffle(hidden: Hidden, lane: int, key: Key) -> None:
    """Fills a lane's deck, by the inside-out form of the Fisher-Yates shuffle."""
    deck = hidden.deck[index(lane)]
    for first_card in range(0, CARD_COUNT, _DRAWS_PER_KEY):
        bits = child(key, first_card)
        for card in range(first_card, first_card + _DRAWS_PER_KEY):
            place, bits = draw_below(bits, card + 1)
            deck[index(card)] = deck[index(place)]
            deck[index(place)] = card


@inline
def rank_in_deck(hidden: Hidden, lane: int, place: int) -> Byte:
    return byte(hidden.deck[lane, index(place)] >> 2)


@inline
def top_of_sea(hidden: Hidden, seen: Seen, lane: int) -> Byte:
    """Returns the rank of the next card to be drawn."""
    return rank_in_deck(hidden, lane, CARD_COUNT - wide(seen.sea[lane]))


@kernel
def deal(hidden: Hidden, seen: Seen, lane: int) -> None:
    """Starts a game on a lane's deck. All dealt books are laid down before anyone can have won."""
    lane = index(lane)
    house_rules = local_copy(seen.house_rules)
    hand_size = wide(house_rules.hand_size)
    book_size = wide(house_rules.book_size)
    laid_books = word(0)
    all_books = 0
    most_books = 0

    for seat in range(seen.seats):
        hand = word(0)
        books = 0
        for place in range(seat * hand_size, (seat + 1) * hand_size):
            rank = rank_in_deck(hidden, lane, place)
            hand, is_book = rules.receive(hand, rank, 1, house_rules)
            if is_book:
                books += 1
                laid_books = word(laid_books + cards_of(rank, 1))
        all_books += books
        most_books = max(most_books, books)

        offset = index(seat)
        hidden.hands[offset, lane] = hand
        hidden.just_drawn[offset, lane] = NO_RANK
        seen.known[offset, lane] = rules.visible_cards(0, hand, house_rules)
        seen.card_count[offset, lane] = hand_size - books * book_size
        seen.books[offset, lane] = books
        seen.draws[offset, lane] = 0

    sea = byte(CARD_COUNT - hand_size * seen.seats)
    books_to_lay = byte(CARD_COUNT // book_size - all_books)
    seen.mover[lane] = 0
    seen.asks[lane] = 0
    seen.sea[lane] = sea
    seen.laid_books[lane] = laid_books
    hidden.hits[lane] = 0
    hidden.idle_asks[lane] = 0
    hidden.books_to_lay[lane] = books_to_lay
    # If the deal ends the game, it is through the player with most books.
    leader = rules.Standing(
        cards=byte(hand_size - most_books * book_size),
        books=byte(most_books),
        took_last_card=False,
        sea=sea,
        books_to_lay=books_to_lay,
    )
    hidden.ending[lane] = rules.ending_of(leader, house_rules)
    if seen.keeps_log:
        # The rest of the log is always written before it is read.
        for seat in range(seen.seats):
            for slot in range(RANK_SLOTS):
                seen.last_had_none[lane, index(seat), slot] = 0
