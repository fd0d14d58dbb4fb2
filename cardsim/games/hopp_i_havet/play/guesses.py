"""Hopp i havet's part in advice: a position from flags, guesses at the deck, and laying them out in the lanes.

A guess has the rank at each place of the deck.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from cardsim.compiled.bits import lowest_bit, without_lowest_bit
from cardsim.compiled.datatypes import Bytes, Key, Longs
from cardsim.compiled.jit import inline
from cardsim.compiled.rng import child
from cardsim.compiled.state import first_lane_in_all
from cardsim.compiled.words import index, wide
from cardsim.core.batch import Batch
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import Rules
from cardsim.core.guessing import GUESSING_STREAM, Guesser
from cardsim.errors import InputError
from cardsim.games.hopp_i_havet.engine.driver import leave_lane
from cardsim.games.hopp_i_havet.engine.hands import NO_RANK, cards_of
from cardsim.games.hopp_i_havet.engine.house_rules import hand_size
from cardsim.games.hopp_i_havet.engine.state import LANES, Hidden, Seen
from cardsim.games.hopp_i_havet.play.match import HoppIHavetMatch
from cardsim.games.hopp_i_havet.play.reading import DeckReading
from cardsim.games.hopp_i_havet.play.sampling import sample_decks
from cardsim.text import cards
from cardsim.text.cards import CARD_COUNT, RANK_COUNT


def position_from_flags(rules: Rules, players: int, hand: list[int], flags: Mapping[str, object]) -> HoppIHavetMatch:
    """Returns a game at its first ask. Later asks depend on all that has been asked, and that takes a record."""
    size = hand_size(rules, players)
    if len(hand) != size or rules["open_hands"]:
        raise InputError(
            f"In Hopp i havet, --hand takes the {size} cards of a game's first, hidden hand. "
            "Use --record for any other position."
        )
    cards.refuse_repeats(hand)
    # Stand-ins for the hidden cards. The advice assumes any books that they make, and in this order that is rare.
    suit_by_suit = [4 * rank + suit for suit in range(4) for rank in range(RANK_COUNT)]
    match = HoppIHavetMatch(rules, players)
    match.start(hand + [card for card in suit_by_suit if card not in hand])
    return match


class Rollouts(NamedTuple):
    decks: Bytes
    # For each position: its hand is the cards at the places that it has taken, plus its gains.
    places_taken: Longs
    gains: Longs  # as a hand whose counts may be negative


class _DeckGuesser(Guesser[Hidden, Seen, Rollouts]):
    def __init__(self, match: HoppIHavetMatch, policies: CompiledPolicies, seating: Sequence[int], key: Key) -> None:
        self._seats = [(match.view.seat - 1 + position) % match.players for position in range(match.players)]
        self._entrants = [seating[seat] for seat in self._seats]  # by position
        self._match = match
        self._policies = policies
        self._key = key
        self._reading = DeckReading(match)
        self.assumptions = [
            "The hidden cards agree with every ask, answer, draw and book so far, "
            "and all such deals are equally likely."
        ]

    def guess(self, chains: int, guesses_per_chain: int) -> Bytes:
        # Halved, so that it fits a signed integer. A seed's advice depends on this very key.
        key = child(self._key, GUESSING_STREAM) // 2
        return sample_decks(self._reading.bounds, key, chains, guesses_per_chain)

    def start_states(self) -> tuple[Hidden, Seen]:
        hidden = first_lane_in_all(Hidden, self._match.hidden)
        seen = first_lane_in_all(Seen, self._match.seen)
        for position, entrant in enumerate(self._entrants):
            hidden.entrant[position] = entrant
        seen.keeps_notes = not self._policies.are_all_vectorised
        return hidden, seen

    def new_rollouts(self, guesses: Bytes) -> Rollouts:
        seats = self._seats
        single_cards = np.array([cards_of(rank, 1) for rank in range(RANK_COUNT)])
        return Rollouts(guesses, np.array(self._reading.places_taken)[seats], self._reading.gains[seats] @ single_cards)


def new_guesser(
    match: HoppIHavetMatch, policies: CompiledPolicies, seating: Sequence[int], key: Key
) -> Guesser[Hidden, Seen, Rollouts]:
    return _DeckGuesser(match, policies, seating, key)


@inline
def lay_guesses(hidden: Hidden, seen: Seen, batch: Batch, rollouts: Rollouts) -> None:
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
