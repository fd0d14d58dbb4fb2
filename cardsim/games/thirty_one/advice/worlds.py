"""The shared part in laying worlds out in the lanes. A world's columns are these, and all but the last are sets."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple, cast

import numpy as np

from cardsim.compiled.datatypes import Bytes, Key, Longs, Records
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.rng import child
from cardsim.compiled.state import first_lane_in_all
from cardsim.compiled.words import index, lowest_bit, pick, wide, without_lowest_bit
from cardsim.core.batch import NO_FAULT, Batch, new_batch
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import Game
from cardsim.core.worlds import LaterRounds, Outcomes, Players, worlds_of
from cardsim.games.thirty_one.engine.driver import ParkedGame, new_parked_games, park
from cardsim.games.thirty_one.engine.rounds import close_rounds
from cardsim.games.thirty_one.engine.rules import hand_value
from cardsim.games.thirty_one.engine.state import COUNTERS, LANES, MAX_PLAYERS, ROUNDS, SharedHidden, SharedSeen
from cardsim.games.thirty_one.engine.three_cards import as_set, cards_in, put_cards
from cardsim.games.thirty_one.hands import cards_of
from cardsim.games.thirty_one.match import SharedMatch

HANDS = 0  # for each offset
KNOWN = MAX_PLAYERS  # for each offset: the cards that it was seen to take, and holds
TABLE = 2 * MAX_PLAYERS  # the cards on offer
GONE = TABLE + 1  # the cards that are out of play
COUNT = GONE + 1  # a number that the game keeps: Trettien's passes, or the size of Scat's stock
COLUMNS = COUNT + 1


class SharedWorlds(ABC):
    """A game adds what `cardsim.core.worlds.Worlds` still asks for, and the first two functions here."""

    @staticmethod
    @abstractmethod
    def copy_world(hidden: Any, seen: Any, lane: int, world: Longs) -> None:
        """Writes how one lane stands to a world."""

    @staticmethod
    @abstractmethod
    def deal_from_deck(hidden: Any, seen: Any, lane: int, deck: Bytes) -> None:
        """If a move has had the engine deal more cards, puts the deck's own in their place."""

    def start_states(self, match: SharedMatch, players: Players) -> tuple[SharedHidden, SharedSeen]:
        hidden = first_lane_in_all(match.hidden, match.hidden_layout)
        seen = first_lane_in_all(match.seen, match.view._layout)
        for offset, seat in enumerate(match.rounds[-1].seats):
            hidden.entrant[offset] = players.seating[seat]
        # The hidden records tell of the real hands of this round.
        hidden.track_record[:] = seen.track_record
        seen.keeps_log = not players.policies.are_all_vectorised
        seen.keeps_track_records &= players.policies.may_read_track_records
        return hidden, seen

    def new_endings(self, match: SharedMatch, rollouts: int) -> Records:
        return new_parked_games(match.seen, rollouts)

    def finish(self, match: SharedMatch, batch: Batch, endings: Records, later: LaterRounds) -> Outcomes:
        standings = np.zeros(len(endings), np.int64)
        _pack_standings(endings, standings)
        labels, group_of, sizes = np.unique(
            (later.pools << _STANDING_BITS) | standings, return_inverse=True, return_counts=True
        )
        game_counts = np.ceil(sizes * later.games_per_rollout).astype(np.int64)
        groups = _Groups(
            rollouts=np.argsort(group_of, kind="stable"),
            first_rollout=np.cumsum([0, *sizes]),
            first_game=np.cumsum([0, *game_counts]),
            pools=labels >> _STANDING_BITS,
        )

        games = new_batch(int(game_counts.sum()), match.players, COUNTERS)
        games.seating[:] = later.players.seating
        parked = new_parked_games(match.seen, len(games.places))
        _start_games(groups, later.key, batch, endings, games, parked)
        _play(match, games, parked, later.players.policies)
        # These games always have one winner.
        wins = np.add.reduceat(games.places == 1, groups.first_game[:-1], dtype=np.int64) / game_counts[:, None]

        losses_left = (standings >> (_BITS_PER_SEAT * (match.view.seat - 1))) % (1 << _BITS_PER_SEAT)
        return Outcomes(wins[group_of], is_life_lost=losses_left < match.view._losses_left(0))

    def play_on(self, match: SharedMatch, batch: Batch, usual: CompiledPolicies) -> None:
        batch.places[:] = match.batch.places
        _play(match, batch, np.repeat(match.parked_games, len(batch.places)), usual)

    @staticmethod
    @inline
    def leave_lanes(hidden: SharedHidden, seen: SharedSeen, batch: Batch, endings: Records) -> None:
        close_rounds(hidden, seen)
        for lane in range(LANES):
            park(hidden, seen, batch, endings, index(lane))


def shared_worlds(game: Game) -> SharedWorlds:
    return cast(SharedWorlds, worlds_of(game))


@inline
def copy_hands(hidden: SharedHidden, seen: SharedSeen, lane: int, world: Longs, unknown: int) -> None:
    """Writes one lane's hands to a world. `unknown` is the game's number for a card that is face down."""
    for offset in range(seen.players):
        world[HANDS + offset] = as_set(cards_in(hidden.hands[index(offset)], lane))
        world[KNOWN + offset] = as_set(cards_in(seen.known[index(offset)], lane)) & ~(1 << unknown)


@inline
def lay_hands(hidden: SharedHidden, seen: SharedSeen, lane: int, world: Longs, key: Key, unknown: int) -> int:
    """Undoes `copy_hands`, and returns the set of all cards in the hands."""
    hidden.round_key[lane] = key
    held = 0
    for offset in range(seen.players):
        lay_hand(hidden, seen, lane, index(offset), world[HANDS + offset])
        _lay_known(seen.known[index(offset)], lane, world[KNOWN + offset], unknown)
        held |= world[HANDS + offset]
    return held


@inline
def lay_hand(hidden: SharedHidden, seen: SharedSeen, lane: int, offset: int, hand: int) -> None:
    low, mid, high = cards_of(hand)
    put_cards(hidden.hands[offset], lane, (low, mid, high))
    hidden.values[offset, lane] = hand_value(low, mid, high, seen.house_rules)


@inline
def _lay_known(rows: Bytes, lane: int, known: int, unknown: int) -> None:
    for slot in range(3):
        rows[slot, lane] = pick(known == 0, unknown, lowest_bit(known))
        known = without_lowest_bit(known)


# The later rounds. Thousands of rollouts end in only a few different standings, so those that stand alike share
# their later games.


# A standing is one number, which has these bits for each seat's losses left.
_BITS_PER_SEAT = 4
_STANDING_BITS = _BITS_PER_SEAT * MAX_PLAYERS


class _Groups(NamedTuple):
    """A group is the rollouts of one pool that stand alike."""

    rollouts: Longs  # in the order of their groups
    first_rollout: Longs  # for each group, with one more at the end
    first_game: Longs  # the same, among the later games
    pools: Longs


def _play(match: SharedMatch, games: Batch, parked: Records, policies: CompiledPolicies) -> None:
    memory = policies.new_memory(len(parked), match.players)
    hidden, seen = match.engine.lanes_for(policies, match.players, memory.address)
    if match.engine.play_parked_games(hidden, seen, games, policies.calls, parked) != NO_FAULT:
        raise policies.look_into_fault(seen)


@kernel
def _pack_standings(endings: Records, standings: Longs) -> None:
    for row in range(len(endings)):
        ending: ParkedGame = endings[row]
        for offset in range(ending.players):
            standings[row] |= wide(ending.losses_left[offset]) << (_BITS_PER_SEAT * wide(ending.seat[offset]))


@kernel
def _start_games(groups: _Groups, key: Key, batch: Batch, endings: Records, games: Batch, parked: Records) -> None:
    """The groups of a pool meet the same deals. The places come along, since a finished game is not played again."""
    for group in range(len(groups.pools)):
        size = groups.first_rollout[group + 1] - groups.first_rollout[group]
        pool_key = child(key, groups.pools[group])
        for number in range(groups.first_game[group + 1] - groups.first_game[group]):
            game = groups.first_game[group] + number
            rollout = groups.rollouts[groups.first_rollout[group] + number % size]
            parked[game] = endings[rollout]
            games.deal_keys[game] = child(pool_key, 2 * number)
            games.policy_keys[game] = child(pool_key, 2 * number + 1)
            games.counts[game, ROUNDS] = batch.counts[rollout, ROUNDS]
            for seat in range(games.places.shape[1]):
                games.places[game, seat] = batch.places[rollout, seat]
