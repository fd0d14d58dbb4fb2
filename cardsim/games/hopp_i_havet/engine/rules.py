"""The rules of Hopp i havet, in the order that they come up.

Each rule is a function of one game. `turns` applies it to all lanes at once, so it must not branch.
It uses `pick_byte` for `if`, `&` for `and`, and `|` for `or`.

Opponents are counted from the asker, and 1 sits to the left. A rank that is a `Set` is the set of that one rank.
"""

from typing import NamedTuple

from cardsim.compiled.datatypes import Bool, Byte, Short
from cardsim.compiled.jit import inline
from cardsim.compiled.state import State, filled_state
from cardsim.compiled.words import pick_byte, pick_short, pick_word, short, word
from cardsim.core.game import Rules
from cardsim.games.hopp_i_havet import GAME, hand_size
from cardsim.games.hopp_i_havet.engine.hands import Cards, Hand, Set, count_of, together, with_count, without_rank

# The house rules as numbers. Users' words for them are read here and nowhere else.


_NEVER = 255  # more books than there are


class HouseRules(State):
    books_to_win: Byte
    hand_size: Byte
    book_size: Byte
    refill: Byte
    open_hands: Bool
    giving_last_card_ends: Bool
    plays_all_books: Bool
    lucky_draw: Bool
    asked_moves_next: Bool


def encode_house_rules(rules: Rules, players: int) -> HouseRules:
    return filled_state(
        HouseRules,
        books_to_win=_NEVER if rules["books_to_win"] == "none" else rules["books_to_win"],
        hand_size=hand_size(rules, players),
        book_size=rules["book_size"],
        refill=rules["refill"],
        open_hands=rules["open_hands"],
        giving_last_card_ends=rules["ending"] == "any_empty_hand",
        plays_all_books=rules["ending"] == "all_books",
        lucky_draw=rules["lucky_draw"],
        asked_moves_next=rules["turn_passes_to"] == "asked",
    )


MAX_IDLE_ASKS = 1000

# Why a move is illegal. single_game.py puts each reason into words.
LEGAL = 0
NO_SUCH_OPPONENT = 1
NOT_HELD = 2

# How a game ended. Each ending is the place of the counter that counts it.
SEA_EMPTY = GAME.counters.index("sea_empty")
BOOKED_OUT = GAME.counters.index("booked_out")
HAND_GIVEN = GAME.counters.index("hand_given")
ENOUGH_BOOKS = GAME.counters.index("enough_books")
ALL_BOOKS = GAME.counters.index("all_books")
STALLED = GAME.counters.index("stalls")
PLAYING = len(GAME.counters)
NO_GAME = PLAYING + 1  # in a lane that is not used


# Before the ask


@inline
def refill_size(sea: Byte, rules: HouseRules) -> Byte:
    """A player who is to ask with an empty hand first draws `refill` cards, or as many as the sea has."""
    return min(rules.refill, sea)


@inline
def is_skipped(sea: Byte) -> bool:
    """If the sea is empty too, that player is skipped."""
    return sea == 0


# The ask


@inline
def judge_ask(opponent: Short, rank: Set, held_ranks: Set, players: Short) -> Byte:
    """You ask another player for a rank that you hold. Returns LEGAL, or the rule that the ask breaks."""
    verdict = pick_byte(short(rank & held_ranks) == 0, NOT_HELD, LEGAL)
    return pick_byte((opponent == 0) | (opponent >= players), NO_SUCH_OPPONENT, verdict)


@inline
def hand_over(cards: Cards, rank: Set) -> tuple[Cards, Cards]:
    """The asked player gives up all their cards of the rank. Returns the cards kept, and those given."""
    singles, pairs = cards
    kept = (short(singles & ~rank), short(pairs & ~rank))
    return kept, (short(singles & rank), short(pairs & rank))


@inline
def must_draw(cards_got: Byte, sea: Byte) -> bool:
    """If you get nothing, you draw from the sea, as long as there is one."""
    return (cards_got == 0) & (sea > 0)


@inline
def is_lucky(drawn_rank: Byte, asked_rank: Byte, rules: HouseRules) -> bool:
    """A draw of the rank that you asked for is lucky, and is shown. Under lucky_draw=false no draw is."""
    return (drawn_rank == asked_rank) & rules.lucky_draw


@inline
def receive(cards: Cards, new_cards: Cards, rules: HouseRules) -> tuple[Cards, Set]:
    """A whole book is laid down at once. Returns the cards with the new ones added, and the rank of any book."""
    (singles, pairs), fours = together(cards, new_cards)
    booked_pairs = pick_short(rules.book_size == 2, pairs, 0)
    return (singles, short(pairs ^ booked_pairs)), short(fours | booked_pairs)


# What the others learn


@inline
def shown_after_ask(shown_ranks: Set, rank: Set, booked_rank: Set) -> Set:
    """An ask shows that you hold its rank, until you give it away or lay it down."""
    return short((shown_ranks | rank) & ~booked_rank)


@inline
def known_after_ask(known: Hand, rank: Byte, shown_cards: Byte, booked_rank: Byte) -> Hand:
    """The ask proves one card of that rank. Those that you are given or luckily draw are shown too."""
    count = word(max(count_of(known, rank), word(1)) + shown_cards)
    # A count of four is a book, and would not fit.
    with_ask = with_count(known, rank, pick_word(booked_rank == rank, 0, count))
    return without_rank(with_ask, booked_rank)


# After the ask


@inline
def steps_to_next_asker(cards_got: Byte, was_lucky: bool, opponent: Byte, rules: HouseRules) -> Byte:
    """You go on after a hit or a lucky draw. After a miss the turn goes left, unless turn_passes_to=asked."""
    after_miss = pick_byte(rules.asked_moves_next, opponent, 1)
    return pick_byte((cards_got > 0) | was_lucky, 0, after_miss)


@inline
def idle_asks_after(idle_asks: Short, cards_moved: Byte) -> Short:
    """Asks that move no card are counted in a row."""
    return pick_short(cards_moved > 0, 0, idle_asks + 1)


# The end of the game


class Standing(NamedTuple):
    """How things stand for a player who has just received cards."""

    cards: Byte
    books: Byte
    took_last_card: bool  # of the asked player
    sea: Byte
    books_to_lay: Byte  # by all players together


@inline
def ending_of(standing: Standing, rules: HouseRules) -> Byte:
    """The game ends when the sea is empty, or when a book leaves its owner with no cards.

    Returns that ending, or one that a house rule adds, or PLAYING. Each line overrules those above it.
    """
    ends_early = not rules.plays_all_books
    ending = pick_byte((standing.sea == 0) & ends_early, SEA_EMPTY, PLAYING)
    ending = pick_byte(standing.took_last_card & rules.giving_last_card_ends, HAND_GIVEN, ending)
    ending = pick_byte((standing.cards == 0) & ends_early, BOOKED_OUT, ending)
    ending = pick_byte((standing.books_to_lay == 0) & rules.plays_all_books, ALL_BOOKS, ending)
    return pick_byte(standing.books >= rules.books_to_win, ENOUGH_BOOKS, ending)


@inline
def has_stalled(idle_asks: Short) -> bool:
    """After a thousand asks in a row that move no card, the game ends as it stands."""
    return idle_asks == MAX_IDLE_ASKS


@inline
def finishes_ahead(books: Byte, other_books: Byte) -> bool:
    """Most books wins. Players with equally many share the better place."""
    return books > other_books
