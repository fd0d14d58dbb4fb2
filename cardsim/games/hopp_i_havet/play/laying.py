"""Lays guesses at the deck out in the lanes. A guess has the rank at each place of the deck."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cardsim.compiled.bits import lowest_bit, without_lowest_bit
from cardsim.compiled.datatypes import Bytes, Longs
from cardsim.compiled.jit import inline
from cardsim.compiled.state import first_lane_in_all
from cardsim.compiled.words import index, wide
from cardsim.core.batch import Batch
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.games.hopp_i_havet.engine.driver import leave_lane
from cardsim.games.hopp_i_havet.engine.hands import NO_RANK, cards_of
from cardsim.games.hopp_i_havet.engine.state import LANES, Hidden, Seen
from cardsim.games.hopp_i_havet.play.match import HoppIHavetMatch
from cardsim.games.hopp_i_havet.play.reading import DeckReading
from cardsim.text.cards import CARD_COUNT, RANK_COUNT


class Rollouts(NamedTuple):
    decks: Bytes
    # For each position: its hand is the cards at the places that it has taken, plus its gains.
    places_taken: Longs
    gains: Longs  # as a hand whose counts may be negative


def _seats_by_position(match: HoppIHavetMatch) -> list[int]:
    return [(match.view.seat - 1 + position) % match.players for position in range(match.players)]


def start_states(match: HoppIHavetMatch, policies: CompiledPolicies, seating: Sequence[int]) -> tuple[Hidden, Seen]:
    """Returns states with the position in every lane, and with each seat's entrant."""
    hidden = first_lane_in_all(Hidden, match.hidden)
    seen = first_lane_in_all(Seen, match.seen)
    for position, seat in enumerate(_seats_by_position(match)):
        hidden.entrant[position] = seating[seat]
    seen.keeps_notes = not policies.are_all_vectorised
    return hidden, seen


def new_rollouts(match: HoppIHavetMatch, reading: DeckReading, decks: Bytes) -> Rollouts:
    seats = _seats_by_position(match)
    single_cards = np.array([cards_of(rank, 1) for rank in range(RANK_COUNT)])
    return Rollouts(decks, np.array(reading.places_taken)[seats], reading.gains[seats] @ single_cards)


@inline
def lay_guesses(hidden: Hidden, seen: Seen, batch: Batch, rollouts: Rollouts) -> None:
    lay_decks(hidden, seen, rollouts)


@inline
def lay_decks(hidden: Hidden, seen: Seen, rollouts: Rollouts) -> None:
    """Gives each lane the deck of its guess, and the hands that follow from it."""
    for lane in range(LANES):
        deck = rollouts.decks[seen.game[lane]]
        for place in range(CARD_COUNT):
            hidden.deck[lane, place] = 4 * deck[place]
        for position in range(seen.seats):
            hand = rollouts.gains[position]
            places = rollouts.places_taken[position]
            latest_rank = NO_RANK
            while places:
                latest_rank = wide(deck[lowest_bit(places)])
                places = without_lowest_bit(places)
                hand += wide(cards_of(latest_rank, 1))
            hidden.hands[position, lane] = hand
            if hidden.just_drawn[position, lane] != NO_RANK:
                hidden.just_drawn[position, lane] = latest_rank


@inline
def leave_lanes(hidden: Hidden, seen: Seen, batch: Batch, rollouts: Rollouts) -> None:
    for lane in range(LANES):
        leave_lane(hidden, seen, batch, index(lane))
