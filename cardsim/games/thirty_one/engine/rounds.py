"""Starts and closes rounds in every lane, by applying `rules`. Every driver plays through these functions.

The loops over all lanes have no branches, so that LLVM turns them into vector instructions.
"""

from typing import Annotated

import numpy as np

from cardsim.compiled.datatypes import Byte, Bytes, Records
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import each_lane, swap_rows
from cardsim.compiled.state import State, layout_of, local_copy
from cardsim.compiled.words import byte, index, pick_byte, pick_short
from cardsim.core.batch import Batch
from cardsim.core.view import NOBODY
from cardsim.games.thirty_one.engine import rules
from cardsim.games.thirty_one.engine.rules import ABOVE_ANY_VALUE
from cardsim.games.thirty_one.engine.state import (
    BY_31,
    BY_KNOCK,
    COUNTERS,
    ENDED_BY_31,
    ENDED_BY_KNOCK,
    KNOCKER_LOSSES,
    KNOCKS,
    LANES,
    MAX_PLAYERS,
    ROUNDS,
    STALLS,
    TRACK_ENTRIES,
    TURNS,
    SharedHidden,
    SharedSeen,
)
from cardsim.games.thirty_one.engine.three_cards import cards_in, face_down, pick_cards, put_cards
from cardsim.games.thirty_one.engine.track_records import show_track_records
from cardsim.games.thirty_one.engine.turns import value_hands


@inline
def start_rounds(hidden: SharedHidden, seen: SharedSeen, unknown: int) -> None:
    """Starts a circuit. Each lane that is not in the middle of a round starts one, on the hands in `hidden.dealt`.

    Those lanes are left marked in `hidden.is_just_dealt`. `unknown` is the game's number for a card that is face down.
    """
    hidden.is_circuit_over = False
    seen.position = 0
    for lane in each_lane(LANES):
        is_new = hidden.is_playing[lane] == 0
        hidden.is_just_dealt[lane] = is_new
        hidden.is_playing[lane] = hidden.is_occupied[lane]
        # A knock and a stall set the ending when they happen. So a round that ends without either ends by 31.
        hidden.ending[lane] = pick_byte(is_new, BY_31, hidden.ending[lane])
        seen.knocker[lane] = pick_byte(is_new, NOBODY, seen.knocker[lane])
    for lane in each_lane(LANES):
        seen.circuit[lane] = pick_short(hidden.is_just_dealt[lane], 0, seen.circuit[lane])
    for position in range(seen.players):
        _pick_up_hands(hidden, index(position))
        value_hands(hidden, seen, index(position))
        if seen.keeps_notes:
            _forget_known_cards(hidden, seen, index(position), unknown)


@inline
def _pick_up_hands(hidden: SharedHidden, position: int) -> None:
    dealt = hidden.dealt[position]
    hand = hidden.hands[position]
    for lane in each_lane(LANES):
        put_cards(hand, lane, pick_cards(hidden.is_just_dealt[lane], cards_in(dealt, lane), cards_in(hand, lane)))


@inline
def _forget_known_cards(hidden: SharedHidden, seen: SharedSeen, position: int, unknown: int) -> None:
    known = seen.known[position]
    for lane in each_lane(LANES):
        put_cards(known, lane, pick_cards(hidden.is_just_dealt[lane], face_down(unknown), cards_in(known, lane)))


@kernel
def close_rounds(hidden: SharedHidden, seen: SharedSeen) -> None:
    """Takes the lives that each finished round costs, counts the round, and moves the opening on."""
    show_down(hidden, seen)
    if seen.keeps_track_records:
        show_track_records(hidden, seen)
    _count_rounds(hidden, seen)
    _move_opening_on(hidden, seen)


@kernel
def show_down(hidden: SharedHidden, seen: SharedSeen) -> None:
    """Takes the lives that each finished round costs. It leaves `hidden.loss` and `hidden.survivors` filled in."""
    players = seen.players
    for lane in each_lane(LANES):
        hidden.lowest[lane] = ABOVE_ANY_VALUE
        hidden.highest[lane] = 0
        hidden.lowest_triple_rank[lane] = rules.UNRANKED
        hidden.lowest_hands[lane] = 0
        hidden.survivors[lane] = 0
        hidden.knocker_lost[lane] = False
    for position in range(players):
        _show_hands(hidden, index(position))
    # The next two steps change nothing under the other rules, so their time is saved there.
    if seen.house_rules.ranks_triples:
        for position in range(players):
            _rank_triples(hidden, seen, index(position))
    if seen.house_rules.tied_knocker_is_safe:
        for position in range(players):
            _count_lowest_hands(hidden, seen, index(position))
    for position in range(players):
        _work_out_losses(hidden, seen, index(position))
    for position in range(players):
        _take_losses(hidden, seen, index(position))
    for lane in each_lane(LANES):
        survivors = hidden.survivors[lane]
        hidden.survivors[lane] = pick_byte(rules.is_round_void(survivors), players, survivors)


@inline
def _show_hands(hidden: SharedHidden, position: int) -> None:
    for lane in each_lane(LANES):
        value = hidden.values[position, lane]
        hidden.lowest[lane] = min(hidden.lowest[lane], value)
        hidden.highest[lane] = max(hidden.highest[lane], value)
        hidden.triple_rank[position, lane] = rules.UNRANKED


@inline
def _rank_triples(hidden: SharedHidden, seen: SharedSeen, position: int) -> None:
    house_rules = local_copy(seen.house_rules)
    for lane in each_lane(LANES):
        rank = rules.triple_rank(cards_in(hidden.hands[position], lane), house_rules)
        hidden.triple_rank[position, lane] = rank
        hidden.lowest_triple_rank[lane] = min(hidden.lowest_triple_rank[lane], rank)


@inline
def _shown_hand(hidden: SharedHidden, position: int, lane: int) -> rules.ShownHand:
    return rules.ShownHand(hidden.values[position, lane], hidden.triple_rank[position, lane])


@inline
def _showdown(hidden: SharedHidden, lane: int) -> rules.Showdown:
    return rules.Showdown(hidden.lowest[lane], hidden.highest[lane], hidden.lowest_triple_rank[lane])


@inline
def _count_lowest_hands(hidden: SharedHidden, seen: SharedSeen, position: int) -> None:
    house_rules = local_copy(seen.house_rules)
    for lane in each_lane(LANES):
        is_lowest = rules.is_lowest(_shown_hand(hidden, position, lane), _showdown(hidden, lane), house_rules)
        hidden.lowest_hands[lane] = byte(hidden.lowest_hands[lane] + is_lowest)


@inline
def _work_out_losses(hidden: SharedHidden, seen: SharedSeen, position: int) -> None:
    house_rules = local_copy(seen.house_rules)
    for lane in each_lane(LANES):
        is_knocker = seen.knocker[lane] == byte(position)
        stake = rules.stake_of(is_knocker, hidden.lowest_hands[lane], house_rules)
        loss = rules.lives_lost(_shown_hand(hidden, position, lane), stake, _showdown(hidden, lane), house_rules)
        loss = pick_byte(hidden.is_playing[lane], 0, loss)
        hidden.loss[position, lane] = loss
        survives = rules.losses_left_after(seen.losses_left[position, lane], loss) > 0
        hidden.survivors[lane] = byte(hidden.survivors[lane] + survives)


@inline
def _take_losses(hidden: SharedHidden, seen: SharedSeen, position: int) -> None:
    for lane in each_lane(LANES):
        loss = pick_byte(rules.is_round_void(hidden.survivors[lane]), 0, hidden.loss[position, lane])
        hidden.loss[position, lane] = loss
        seen.losses_left[position, lane] = rules.losses_left_after(seen.losses_left[position, lane], loss)
        is_knocker = seen.knocker[lane] == byte(position)
        hidden.knocker_lost[lane] |= byte(is_knocker & (loss > 0))


@inline
def _count_rounds(hidden: SharedHidden, seen: SharedSeen) -> None:
    counts = hidden.counts
    for lane in each_lane(LANES):
        is_over = hidden.is_playing[lane] == 0
        ending = hidden.ending[lane]
        counts[TURNS, lane] += hidden.uncounted_turns[lane]
        counts[ENDED_BY_KNOCK, lane] += is_over & (ending == BY_KNOCK)
        counts[ENDED_BY_31, lane] += is_over & (ending == BY_31)
        counts[KNOCKER_LOSSES, lane] += hidden.knocker_lost[lane]
        hidden.uncounted_turns[lane] = 0
    for lane in each_lane(LANES):
        is_over = hidden.is_playing[lane] == 0
        counts[KNOCKS, lane] += is_over & (seen.knocker[lane] != NOBODY)
        seen.rounds_played[lane] += is_over


@inline
def _move_opening_on(hidden: SharedHidden, seen: SharedSeen) -> None:
    """The next player opens the next round. So every player moves down one position, and the opener goes last."""
    for lane in each_lane(LANES):
        hidden.marked[lane] = hidden.is_playing[lane] == 0
    for position in range(seen.players - 1):
        this = index(position)
        following = index(position + 1)
        swap_rows(seen.seat[this], seen.seat[following], hidden.marked)
        swap_rows(seen.losses_left[this], seen.losses_left[following], hidden.marked)
        swap_rows(hidden.entrant[this], hidden.entrant[following], hidden.marked)


# All lanes have the same number of players. So a game leaves its lane when someone goes out, and is parked until
# the lanes play games of its new size.


class ParkedGame(State):
    """A game between two rounds. The players who are still in are listed from the next opener on."""

    players: Byte
    seat: Annotated[Bytes, MAX_PLAYERS]
    losses_left: Annotated[Bytes, MAX_PLAYERS]
    track_record: Annotated[Bytes, MAX_PLAYERS, TRACK_ENTRIES]  # by seat


def new_parked_games(seen: SharedSeen, games: int) -> Records:
    """Returns so many games before their first round."""
    one = np.zeros(1, layout_of(ParkedGame))
    first_game: ParkedGame = one[0]
    first_game.players = seen.seats
    first_game.seat[:] = range(MAX_PLAYERS)
    first_game.losses_left[:] = rules.losses_left_with(seen.house_rules.lives, seen.house_rules)
    # numpy copies bytes much faster than records.
    return np.tile(one.view(np.uint8), games).view(one.dtype)


@inline
def unpark(hidden: SharedHidden, seen: SharedSeen, batch: Batch, parked: Records, game: int, lane: int) -> None:
    """Puts a parked game into a free lane."""
    parked_game: ParkedGame = parked[game]
    hidden.is_occupied[lane] = True
    hidden.deal_key[lane] = batch.deal_keys[game]
    seen.game[lane] = game
    seen.policy_key[lane] = batch.policy_keys[game]
    seen.rounds_played[lane] = batch.counts[game, ROUNDS]
    for counter in range(COUNTERS):
        hidden.counts[counter, lane] = batch.counts[game, counter]
    for each in range(seen.players):
        position = index(each)
        seat = parked_game.seat[position]
        seen.seat[position, lane] = seat
        seen.losses_left[position, lane] = parked_game.losses_left[position]
        hidden.entrant[position, lane] = batch.seating[game, seat]
    if seen.keeps_track_records:
        _unpark_track_records(hidden, seen, parked_game, lane)


@kernel
def _unpark_track_records(hidden: SharedHidden, seen: SharedSeen, parked_game: ParkedGame, lane: int) -> None:
    for seat in range(seen.seats):
        for entry in range(TRACK_ENTRIES):
            seen.track_record[seat, entry, lane] = parked_game.track_record[seat, entry]
            hidden.track_record[seat, entry, lane] = parked_game.track_record[seat, entry]


@inline
def park(hidden: SharedHidden, seen: SharedSeen, batch: Batch, parked: Records, lane: int) -> None:
    """Takes a game out of its lane after `close_rounds`, and writes its counts and places so far to the batch."""
    game = index(seen.game[lane])
    parked_game: ParkedGame = parked[game]
    survivors = hidden.survivors[lane]
    hidden.is_occupied[lane] = False
    parked_game.players = survivors

    for counter in range(COUNTERS):
        batch.counts[game, counter] = hidden.counts[counter, lane]
    rounds = seen.rounds_played[lane]
    batch.counts[game, ROUNDS] = rounds
    batch.counts[game, STALLS] = rounds - hidden.counts[ENDED_BY_KNOCK, lane] - hidden.counts[ENDED_BY_31, lane]

    listed = 0
    for position in range(seen.players):
        seat = seen.seat[index(position), lane]
        losses_left = seen.losses_left[index(position), lane]
        batch.places[game, seat] = rules.place_of(losses_left, survivors)
        # A player who is out is listed too, and then overwritten by the next. That spares a branch.
        parked_game.seat[index(listed)] = seat
        parked_game.losses_left[index(listed)] = losses_left
        listed += losses_left > 0
    if seen.keeps_track_records:
        _park_track_records(seen, parked_game, lane)


@kernel
def _park_track_records(seen: SharedSeen, parked_game: ParkedGame, lane: int) -> None:
    for seat in range(seen.seats):
        for entry in range(TRACK_ENTRIES):
            parked_game.track_record[seat, entry] = seen.track_record[seat, entry, lane]
