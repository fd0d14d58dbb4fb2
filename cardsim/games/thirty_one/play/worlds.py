"""The shared part in laying worlds out in the lanes. A world's columns are these, and all but the last are sets."""

from cardsim.compiled.bits import lowest_bit, without_lowest_bit
from cardsim.compiled.datatypes import Bytes, Key, Longs, Records
from cardsim.compiled.jit import inline
from cardsim.compiled.state import first_lane_in_all
from cardsim.compiled.words import index, pick
from cardsim.core.batch import Batch
from cardsim.core.worlds import Players
from cardsim.games.thirty_one.engine.parking import new_parked_games, park
from cardsim.games.thirty_one.engine.rounds import close_rounds
from cardsim.games.thirty_one.engine.scoring import hand_value
from cardsim.games.thirty_one.engine.state import LANES, MAX_PLAYERS, SharedHidden, SharedSeen
from cardsim.games.thirty_one.engine.three_cards import as_set, cards_in, put_cards
from cardsim.games.thirty_one.play.hands import cards_of
from cardsim.games.thirty_one.play.match import SharedMatch

HANDS = 0  # for each position
KNOWN = MAX_PLAYERS  # for each position: the cards that it was seen to take, and holds
TABLE = 2 * MAX_PLAYERS  # the cards on offer
GONE = TABLE + 1  # the cards that are out of play
COUNT = GONE + 1  # a number that the game keeps: Trettien's passes, or the size of Scat's stock
COLUMNS = COUNT + 1


def start_states(match: SharedMatch, players: Players) -> tuple[SharedHidden, SharedSeen]:
    hidden = first_lane_in_all(match.hidden_class, match.hidden)
    seen = first_lane_in_all(match.seen_class, match.seen)
    for position, seat in enumerate(match.rounds[-1].seats):
        hidden.entrant[position] = players.seating[seat]
    # The hidden records tell of the real hands of this round.
    hidden.track_record[:] = seen.track_record
    seen.keeps_notes = not players.policies.are_all_vectorised
    seen.keeps_track_records &= players.policies.may_read_track_records
    return hidden, seen


def new_endings(match: SharedMatch, rollouts: int) -> Records:
    return new_parked_games(match.seen, rollouts)


@inline
def read_hands(hidden: SharedHidden, seen: SharedSeen, lane: int, world: Longs, unknown: int) -> None:
    """Writes one lane's hands to a world. `unknown` is the game's number for a card that is face down."""
    for position in range(seen.players):
        world[HANDS + position] = as_set(cards_in(hidden.hands[index(position)], lane))
        world[KNOWN + position] = as_set(cards_in(seen.known[index(position)], lane)) & ~(1 << unknown)


@inline
def lay_hands(hidden: SharedHidden, seen: SharedSeen, lane: int, world: Longs, key: Key, unknown: int) -> int:
    """Undoes `read_hands`, and returns the set of all cards in the hands."""
    hidden.round_key[lane] = key
    held = 0
    for position in range(seen.players):
        lay_hand(hidden, seen, lane, index(position), world[HANDS + position])
        _lay_known(seen.known[index(position)], lane, world[KNOWN + position], unknown)
        held |= world[HANDS + position]
    return held


@inline
def lay_hand(hidden: SharedHidden, seen: SharedSeen, lane: int, position: int, hand: int) -> None:
    low, mid, high = cards_of(hand)
    put_cards(hidden.hands[position], lane, (low, mid, high))
    hidden.values[position, lane] = hand_value(low, mid, high, seen.house_rules)


@inline
def _lay_known(rows: Bytes, lane: int, known: int, unknown: int) -> None:
    for slot in range(3):
        rows[slot, lane] = pick(known == 0, unknown, lowest_bit(known))
        known = without_lowest_bit(known)


@inline
def leave_lanes(hidden: SharedHidden, seen: SharedSeen, batch: Batch, endings: Records) -> None:
    close_rounds(hidden, seen)
    for lane in range(LANES):
        park(hidden, seen, batch, endings, index(lane))
