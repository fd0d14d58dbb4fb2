"""The state of many games played in lockstep, one to a lane. A policy is handed SEEN and never HIDDEN.

Players are stored by position: 0 is to ask, and 1 sits to their left. Positions that nobody fills hold zeros.
"""

import numpy as np

from cardsim.compiled.memory import new_record
from cardsim.compiled.views import NOBODY, shared_fields
from cardsim.compiled.words import Record
from cardsim.core.game import Rules
from cardsim.games.hopp_i_havet import hand_size
from cardsim.games.hopp_i_havet.engine.scoring import cards_of

LANES = 64
SEATS = 6
HISTORY = 256
NO_RANK = 15
# How a game ended, as the column of the game's `counters` that counts it.
PLAYING, SEA_EMPTY, BOOKED_OUT, HAND_GIVEN, ENOUGH_BOOKS, ALL_BOOKS, STALLED = 0, 3, 4, 5, 6, 7, 8

SEEN = np.dtype(
    [
        *shared_fields(LANES),
        ("dice", "u4", (2, LANES)),  # random words for the move in hand
        ("hand", "u4", LANES),  # the mover's
        ("laid", "u4", LANES),  # the books of each rank
        ("asks", "u4", LANES),
        ("known", "u4", (SEATS, LANES)),  # what a player has shown that they hold; all of it under open_hands
        ("held", "u1", (SEATS, LANES)),
        ("books", "u1", (SEATS, LANES)),
        ("draws", "u1", (SEATS, LANES)),
        ("mover", "u1", LANES),  # a seat
        ("sea", "u1", LANES),
        ("just_drawn", "u1", LANES),  # the mover's
        # Notes, by seat and rank. They do not vectorise, so they are kept only if a policy may read them.
        ("bare_at", "u1", (LANES, SEATS, 16)),  # 1 + the seat's draws when it last showed that it had none
        ("asked", "u1", (LANES, SEATS, 16)),  # its asks for a rank that it is known to hold
        ("first_ask", "u1", (LANES, SEATS, 16)),  # the number of the first of those asks
        ("history", "u2", (LANES, HISTORY)),  # a ring of the latest asks
        ("memory", "i8"),
        ("seats", "i8"),
        ("opponents", "u4"),  # all of them, as a set
        ("keeps_notes", "?"),
        # The house rules.
        ("books_to_win", "u1"),
        ("hand_size", "u1"),
        ("book_size", "u1"),
        ("open_hands", "?"),
        ("empty_hand_ends", "?"),
        ("all_books", "?"),
        ("lucky_draw", "?"),
        ("asked_moves_next", "?"),
    ],
    align=True,
)

HIDDEN = np.dtype(
    [
        ("hands", "u4", (SEATS, LANES)),
        ("hits", "u4", LANES),
        ("idle", "u2", LANES),  # asks in a row that moved no card
        ("deck", "u1", (LANES, 64)),  # the hands in blocks, then the sea, top first
        ("entrant", "u1", (SEATS, LANES)),
        ("just_drawn", "u1", (SEATS, LANES)),
        ("books_left", "u1", LANES),
        ("ending", "u1", LANES),
        # The ask in hand.
        ("opponent", "u1", LANES),  # 0 in a lane with no game
        ("rank", "u1", LANES),
        ("illegal", "u1", LANES),
        ("got", "u1", LANES),
        ("gave_last", "u1", LANES),
        ("top", "u1", LANES),  # the rank on top of the sea
        ("drew", "u1", LANES),
        ("lucky", "u1", LANES),
        ("is_news", "u1", LANES),  # nobody knew that the asker held the rank
        ("booked", "u1", LANES),  # the rank laid down, or NO_RANK
        ("steps", "u1", LANES),  # how far the turn has yet to move
    ],
    align=True,
)


def new_table(rules: Rules, seats: int, keeps_notes: bool = True) -> tuple[Record, Record]:
    """(hidden, seen), with no game in any lane."""
    hidden, seen = new_record(HIDDEN), new_record(SEEN)
    hidden.ending[:], seen.entrant[:] = SEA_EMPTY, NOBODY
    seen.seats, seen.keeps_notes = seats, keeps_notes
    seen.opponents = sum(cards_of(opponent, 1) for opponent in range(1, seats))
    seen.books_to_win = 255 if rules["books_to_win"] == "none" else rules["books_to_win"]
    seen.hand_size = hand_size(rules, seats)
    for name in ("book_size", "open_hands", "lucky_draw"):
        seen[name] = rules[name]
    seen.empty_hand_ends = rules["ending"] == "any_empty_hand"
    seen.all_books = rules["ending"] == "all_books"
    seen.asked_moves_next = rules["turn_passes_to"] == "asked"
    return hidden, seen
