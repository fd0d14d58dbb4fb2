"""The shared state of many rounds that are played in lockstep, one to a lane. Each game adds its own in subclasses.

Players are stored by *offset*, which counts from whoever opens the round. All lanes have the same number of players
and the same offset to move, but each is in a circuit of its own. Values are in half points.
"""

from typing import Annotated

from cardsim.compiled.datatypes import Bool, Bytes, Flags, Ints, Long, Longs, Shorts
from cardsim.compiled.jit import inline
from cardsim.compiled.state import LANE, State
from cardsim.compiled.words import index, wide
from cardsim.core.view import BaseSeen
from cardsim.games import thirty_one
from cardsim.games.thirty_one.engine.rules import SharedRules

LANES = 256  # with 128, the start of each loop costs a fifth of the time. A lane's number must fit a byte.
MAX_PLAYERS = thirty_one.PLAYERS[-1]

# How a round ended.
BY_KNOCK = 0
BY_31 = 1
BY_STALL = 2

# Where each of the game's counters lies among the counts.
COUNTERS = len(thirty_one.COUNTERS)
TURNS = thirty_one.COUNTERS.index("turns")
ROUNDS = thirty_one.COUNTERS.index("rounds")
ENDED_BY_KNOCK = thirty_one.COUNTERS.index("ended_by_knock")
ENDED_BY_31 = thirty_one.COUNTERS.index("ended_by_31")
STALLS = thirty_one.COUNTERS.index("stalls")
KNOCKS = thirty_one.COUNTERS.index("knocks")
KNOCKER_LOSSES = thirty_one.COUNTERS.index("knocker_losses")

# A seat's *track record* tells how they have played in the rounds that are over. A showdown shows all hands, and the
# swaps were open. So an attentive player can then tell what everyone held on each turn. Its entries are:
# - TURNS_SHOWN: the turns on which the player had a choice to think about.
# - UNUSUAL_TURNS: those of them on which they did not simply make the most of their hand.
# - LOWEST_KNOCK: the lowest hand that they have knocked on, or 0.
# - HIGHEST_WAIT: the highest hand that they could have knocked on and did not, or 0.
TRACK_ENTRIES = 4
TURNS_SHOWN, UNUSUAL_TURNS, LOWEST_KNOCK, HIGHEST_WAIT = range(TRACK_ENTRIES)


class SharedSeen(BaseSeen):
    """What the players to move may know."""

    lanes = LANES

    # The same in all lanes.
    players: Long  # still in
    offset: Long  # of the mover
    keeps_log: Bool  # of the known cards and the earlier moves, which no vectorised policy reads
    keeps_track_records: Bool  # they do not vectorise. Only Trettien has them, and only if a policy may read them.
    house_rules: SharedRules

    # The round.
    rounds_played: Annotated[Ints, LANE]
    circuit: Annotated[Shorts, LANE]  # from 0
    knocker: Annotated[Bytes, LANE]  # an offset, or NOBODY

    # The mover.
    hand: Annotated[Bytes, 3, LANE]
    value: Annotated[Bytes, LANE]
    knock_verdict: Annotated[Bytes, LANE]  # LEGAL, or why they may not knock
    best_value: Annotated[Bytes, LANE]  # after their best exchange

    # Each offset.
    seat: Annotated[Bytes, MAX_PLAYERS, LANE]
    losses_left: Annotated[Bytes, MAX_PLAYERS, LANE]  # so many more put the player out
    known: Annotated[Bytes, MAX_PLAYERS, 3, LANE]  # cards taken openly and still held

    # Each seat.
    track_record: Annotated[Bytes, MAX_PLAYERS, TRACK_ENTRIES, LANE]  # as of the last showdown


class SharedHidden(State):
    """The hidden cards, and the engine's own book-keeping."""

    lanes = LANES

    # The same in all lanes.
    circuits_since_deal: Long

    # The game.
    deal_key: Annotated[Longs, LANE]
    counts: Annotated[Ints, COUNTERS, LANE]
    is_occupied: Annotated[Flags, LANE]
    entrant: Annotated[Bytes, MAX_PLAYERS, LANE]
    track_record: Annotated[Bytes, MAX_PLAYERS, TRACK_ENTRIES, LANE]  # by seat, with the round in hand

    # The next deal. After the last hand come the cards for the table.
    round_key: Annotated[Longs, LANE]
    dealt: Annotated[Bytes, MAX_PLAYERS + 1, 3, LANE]

    # The round.
    hands: Annotated[Bytes, MAX_PLAYERS, 3, LANE]
    values: Annotated[Bytes, MAX_PLAYERS, LANE]
    is_playing: Annotated[Flags, LANE]
    is_just_dealt: Annotated[Flags, LANE]
    uncounted_turns: Annotated[Bytes, LANE]  # not yet added to `counts`, which is slower to reach
    ending: Annotated[Bytes, LANE]

    # The move in hand.
    kind: Annotated[Bytes, LANE]
    knocks: Annotated[Flags, LANE]
    card_given: Annotated[Bytes, LANE]
    verdict: Annotated[Bytes, LANE]  # LEGAL, or the rule that it breaks

    # The showdown.
    lowest: Annotated[Bytes, LANE]
    highest: Annotated[Bytes, LANE]
    triple_rank: Annotated[Bytes, MAX_PLAYERS, LANE]
    lowest_triple_rank: Annotated[Bytes, LANE]
    lowest_hands: Annotated[Bytes, LANE]  # their number, where a house rule needs it
    loss: Annotated[Bytes, MAX_PLAYERS, LANE]
    survivors: Annotated[Bytes, LANE]
    knocker_lost: Annotated[Flags, LANE]

    # One loop marks some lanes here, for the next loop to work on.
    marked: Annotated[Flags, LANE]


@inline
def offset_of(seen: SharedSeen, opponent: int) -> int:
    """Returns the offset of an opponent, who is counted from the mover."""
    offset = wide(seen.offset) + opponent
    return index(offset - seen.players if offset >= seen.players else offset)
