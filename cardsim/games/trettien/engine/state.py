"""The state of many rounds that are played in lockstep, one to a lane.

Players are stored by position, and position 0 opens the round. All lanes have the same number of players and
the same position to move, but each is in a circuit of its own. Values are in half points.
"""

from typing import Annotated

from cardsim.compiled.datatypes import Bool, Bytes, Flags, Ints, Long, Longs, Shorts
from cardsim.compiled.jit import inline
from cardsim.compiled.state import LANE, State, new_state
from cardsim.compiled.views import BaseSeen
from cardsim.compiled.words import index, wide
from cardsim.core.game import Rules
from cardsim.games.trettien import GAME
from cardsim.games.trettien.engine.house_rules import HouseRules, encode_house_rules

LANES = 128
MAX_PLAYERS = GAME.players[-1]

# How a round ended.
BY_KNOCK = 0
BY_31 = 1
BY_STALL = 2

# Where each of the game's counters lies among the counts.
COUNTERS = len(GAME.counters)
TURNS = GAME.counters.index("turns")
ROUNDS = GAME.counters.index("rounds")
ENDED_BY_KNOCK = GAME.counters.index("ended_by_knock")
ENDED_BY_31 = GAME.counters.index("ended_by_31")
STALLS = GAME.counters.index("stalls")
KNOCKS = GAME.counters.index("knocks")
KNOCKER_LOSSES = GAME.counters.index("knocker_losses")


class Seen(BaseSeen):
    """What the players to move may know. This is all that a policy is handed."""

    lanes = LANES

    # The same in all lanes.
    players: Long  # still in
    position: Long  # to move
    is_dealers_choice: Bool  # only the lanes that were just dealt take part in it
    house_rules: HouseRules

    # The round.
    set_aside: Annotated[Longs, LANE]  # the cards of old middles, as a set
    reshuffled: Annotated[Longs, LANE]  # those that have gone back into the stock, as a set
    rounds_played: Annotated[Ints, LANE]
    circuit: Annotated[Shorts, LANE]  # from 0
    middle: Annotated[Bytes, 3, LANE]
    knocker: Annotated[Bytes, LANE]  # a position, or NOBODY
    passes: Annotated[Bytes, LANE]  # in a row

    # The mover.
    hand: Annotated[Bytes, 3, LANE]
    value: Annotated[Bytes, LANE]
    knock_verdict: Annotated[Bytes, LANE]  # LEGAL, or why they may not knock
    best_value: Annotated[Bytes, LANE]  # after their best exchange
    best_give: Annotated[Bytes, LANE]  # NO_CARD where swapping all three is best
    best_take: Annotated[Bytes, LANE]

    # Each position.
    seat: Annotated[Bytes, MAX_PLAYERS, LANE]
    losses_left: Annotated[Bytes, MAX_PLAYERS, LANE]  # so many more put the player out
    last_move: Annotated[Shorts, MAX_PLAYERS, LANE]
    known: Annotated[Bytes, MAX_PLAYERS, 3, LANE]  # cards taken openly and still held
    left_behind: Annotated[Bytes, MAX_PLAYERS, 3, LANE]  # the middle after the last move


class Hidden(State):
    """The hidden cards, and the engine's own book-keeping."""

    lanes = LANES

    # The game.
    deal_key: Annotated[Longs, LANE]
    counts: Annotated[Ints, COUNTERS, LANE]
    is_occupied: Annotated[Flags, LANE]
    entrant: Annotated[Bytes, MAX_PLAYERS, LANE]

    # The next deal. After the last hand comes the middle.
    round_key: Annotated[Longs, LANE]
    draws: Annotated[Bytes, MAX_PLAYERS + 1, 3, LANE]
    dealt: Annotated[Bytes, MAX_PLAYERS + 1, 3, LANE]

    # The round.
    hands: Annotated[Bytes, MAX_PLAYERS, 3, LANE]
    values: Annotated[Bytes, MAX_PLAYERS, LANE]
    new_middles: Annotated[Shorts, LANE]
    is_playing: Annotated[Flags, LANE]
    is_just_dealt: Annotated[Flags, LANE]
    has_old_middles: Annotated[Flags, LANE]
    uncounted_turns: Annotated[Bytes, LANE]  # not yet added to `counts`, which is slower to reach
    ending: Annotated[Bytes, LANE]

    # The move in hand.
    kind: Annotated[Bytes, LANE]
    knocks: Annotated[Flags, LANE]
    card_given: Annotated[Bytes, LANE]
    card_taken: Annotated[Bytes, LANE]
    verdict: Annotated[Bytes, LANE]  # LEGAL, or the rule that it breaks

    # The showdown.
    lowest: Annotated[Bytes, LANE]
    highest: Annotated[Bytes, LANE]
    loss: Annotated[Bytes, MAX_PLAYERS, LANE]
    survivors: Annotated[Bytes, LANE]
    knocker_lost: Annotated[Flags, LANE]

    # One loop marks some lanes here, for the next loop to work on.
    marked: Annotated[Flags, LANE]


@inline
def position_of(seen: Seen, opponent: int) -> int:
    """Returns the position of an opponent, who is counted from the mover."""
    position = wide(seen.position) + opponent
    return index(position - seen.players if position >= seen.players else position)


def empty_lanes(rules: Rules, seats: int) -> tuple[Hidden, Seen]:
    """Returns the two states, with no game in any lane."""
    seen = new_state(Seen)
    seen.house_rules = encode_house_rules(rules)
    seen.seats = seats
    seen.players = seats
    return new_state(Hidden), seen
