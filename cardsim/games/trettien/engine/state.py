"""The state of many rounds played in lockstep, one to a lane.

Players are stored by position, and position 0 opens the round. All lanes have the same number of players and
the same position to move, but each is in a circuit of its own. A policy is handed SEEN and never HIDDEN.
"""

import numpy as np

from cardsim.compiled.memory import new_record
from cardsim.compiled.views import shared_fields
from cardsim.compiled.words import Record
from cardsim.core.game import Rules
from cardsim.games.trettien import GAME
from cardsim.games.trettien.engine.scoring import lowest_card, triple_values

LANES = 128
SEATS = 9
COUNTERS = len(GAME.counters)
UNKNOWN = 0  # in place of a card that is face down; it is the 2 of clubs, which no Trettien deck has
BY_KNOCK, BY_31, BY_STALL = 0, 1, 2

SEEN = np.dtype(
    [
        *shared_fields(LANES),
        ("aside", "i8", LANES),  # old middles, as bits
        ("returned", "i8", LANES),  # old middles that were shuffled back into the stock
        ("round", "i4", LANES),
        ("circuit", "u2", LANES),  # from 0
        ("last_move", "u2", (SEATS, LANES)),
        ("hand", "u1", (3, LANES)),  # the mover's
        ("value", "u1", LANES),
        ("best_value", "u1", LANES),
        ("best_give", "u1", LANES),  # NOBODY where swapping all three is best
        ("best_take", "u1", LANES),
        ("middle", "u1", (3, LANES)),
        ("knocker", "u1", LANES),  # a position, or NOBODY
        ("passes", "u1", LANES),
        ("too_early", "u1", LANES),  # to knock
        ("seat", "u1", (SEATS, LANES)),
        ("chances", "u1", (SEATS, LANES)),  # the losses that would put a player out
        ("known", "u1", (SEATS, 3, LANES)),  # cards taken openly and still held
        ("left_behind", "u1", (SEATS, 3, LANES)),  # the middle after a player's last move
        ("memory", "i8"),
        ("seats", "i8"),
        ("players", "i8"),
        ("position", "i8"),
        ("choosing", "?"),  # the dealer's choice, in the lanes that were just dealt
        # The house rules.
        ("max_circuits", "u2"),
        ("first_knocker", "u1"),  # positions before this may not knock in the first circuit
        ("lives", "u1"),
        ("swimming", "u1"),
        ("lowest_card", "u1"),
        ("triple", "u1"),
        ("aces", "u1"),
        ("lowest_pays_31", "?"),
        ("knock_after_swap", "?"),
        ("knocker_penalty", "u1"),
        ("passing", "?"),
        ("dealer_choice", "?"),
        ("reshuffle", "?"),
    ],
    align=True,
)

HIDDEN = np.dtype(
    [
        ("deals", "i8", LANES),  # the key of the game's deals
        ("round_key", "i8", LANES),
        ("counts", "i4", (COUNTERS, LANES)),
        ("middles", "u2", LANES),  # new middles dealt this round
        ("draws", "u1", (SEATS + 1, 3, LANES)),
        ("dealt", "u1", (SEATS + 1, 3, LANES)),  # the next round's hands, and after them its middle
        ("cards", "u1", (SEATS, 3, LANES)),
        ("value", "u1", (SEATS, LANES)),
        ("entrant", "u1", (SEATS, LANES)),
        ("loss", "u1", (SEATS, LANES)),
        ("occupied", "u1", LANES),
        ("playing", "u1", LANES),
        ("fresh", "u1", LANES),  # just dealt
        ("turns", "u1", LANES),  # made in this circuit
        ("ending", "u1", LANES),
        ("has_aside", "u1", LANES),
        ("action", "u1", LANES),  # the move in hand, taken apart into bytes
        ("give", "u1", LANES),
        ("take", "u1", LANES),
        ("illegal", "u1", LANES),
        ("lowest", "u1", LANES),
        ("highest", "u1", LANES),
        ("survivors", "u1", LANES),
        ("knocker_lost", "u1", LANES),
    ],
    align=True,
)


def new_table(rules: Rules, seats: int) -> tuple[Record, Record]:
    """(hidden, seen), with no game in any lane."""
    seen = new_record(SEEN)
    seen.seats = seen.players = seats
    for name in (
        "max_circuits",
        "lives",
        "swimming",
        "knock_after_swap",
        "knocker_penalty",
        "passing",
        "dealer_choice",
    ):
        seen[name] = rules[name]
    seen.first_knocker = {"first_turn": 0, "second_turn": 1, "second_circuit": SEATS}[str(rules["knock_from"])]
    seen.lowest_card = lowest_card(rules)
    seen.triple, seen.aces = triple_values(rules)
    seen.lowest_pays_31 = rules["thirty_one_costs"] == "lowest"
    seen.reshuffle = rules["short_stock"] == "reshuffle"
    return new_record(HIDDEN), seen
