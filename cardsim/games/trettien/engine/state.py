"""What Trettien adds to the shared state of the lanes."""

from typing import Annotated

from cardsim.compiled.datatypes import Bool, Bytes, Longs, Shorts, Words
from cardsim.compiled.state import LANE, new_state
from cardsim.core.game import Rules
from cardsim.games.thirty_one.engine.state import MAX_PLAYERS, SharedHidden, SharedSeen
from cardsim.games.trettien.engine.rules import HouseRules, encode_house_rules


class Seen(SharedSeen):
    """What the players to move may know. This is all that a policy is handed."""

    # The same in all lanes.
    is_dealers_choice: Bool  # only the lanes that were just dealt take part in it
    house_rules: HouseRules

    # The round.
    set_aside: Annotated[Longs, LANE]  # the cards of old middles, as a set
    reshuffled: Annotated[Longs, LANE]  # those that have gone back into the stock, as a set
    middle: Annotated[Bytes, 3, LANE]
    passes: Annotated[Bytes, LANE]  # in a row

    # The mover's best exchange.
    best_give: Annotated[Bytes, LANE]  # NO_CARD where swapping all three is best
    best_take: Annotated[Bytes, LANE]

    # Each offset.
    last_move: Annotated[Shorts, MAX_PLAYERS, LANE]
    left_behind: Annotated[Bytes, MAX_PLAYERS, 3, LANE]  # the middle after the last move


class Hidden(SharedHidden):
    """The hidden cards, and the engine's own book-keeping."""

    # The next deal.
    start: Annotated[Words, LANE]  # of the round's random words
    step: Annotated[Words, LANE]
    draws: Annotated[Bytes, MAX_PLAYERS + 1, 3, LANE]

    # The round.
    new_middles: Annotated[Shorts, LANE]

    # The move in hand.
    card_taken: Annotated[Bytes, LANE]


def empty_lanes(rules: Rules, seats: int) -> tuple[Hidden, Seen]:
    """Returns the two states, with no game in any lane."""
    seen = new_state(Seen)
    seen.house_rules = encode_house_rules(rules)
    seen.seats = seats
    seen.players = seats
    seen.keeps_log = True
    seen.keeps_track_records = True
    return new_state(Hidden), seen
