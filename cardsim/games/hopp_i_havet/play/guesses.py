"""Hopp i havet's part in advice: a position from flags, and guesses at the deck. `laying` says what a guess is."""

from collections.abc import Mapping, Sequence

import numpy as np

from cardsim.compiled.datatypes import Bytes, Key
from cardsim.compiled.rng import child
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import Rules
from cardsim.core.guessing import GUESSING_STREAM, Guesser
from cardsim.errors import InputError
from cardsim.games.hopp_i_havet.engine.house_rules import hand_size
from cardsim.games.hopp_i_havet.engine.state import Hidden, Seen
from cardsim.games.hopp_i_havet.play import laying
from cardsim.games.hopp_i_havet.play.ask_reading import likelihood_of_asks
from cardsim.games.hopp_i_havet.play.laying import Rollouts, lay_guesses, leave_lanes
from cardsim.games.hopp_i_havet.play.match import HoppIHavetMatch
from cardsim.games.hopp_i_havet.play.reading import DeckReading
from cardsim.games.hopp_i_havet.play.sampling import sample_decks
from cardsim.text import cards
from cardsim.text.cards import CARD_COUNT, RANK_COUNT

__all__ = ["lay_guesses", "leave_lanes", "new_guesser", "position_from_flags"]

# Where the opponents' choices of ask are read too, each guess is drawn by its likelihood from among so many decks.
_CANDIDATES_PER_GUESS = 2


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


class _DeckGuesser(Guesser[Hidden, Seen, Rollouts]):
    def __init__(self, match: HoppIHavetMatch, policies: CompiledPolicies, seating: Sequence[int], key: Key) -> None:
        self._match = match
        self._policies = policies
        self._seating = seating
        # Halved, so that it fits a signed integer. A seed's advice depends on this very key.
        self._key = child(key, GUESSING_STREAM) // 2
        self._reading = DeckReading(match)
        self.assumptions = [
            "The hidden cards agree with every ask, answer, draw and book so far. All such deals are equally likely."
        ]

    def guess(self, chains: int, guesses_per_chain: int, trusts_fields: bool = False) -> Bytes:
        if not trusts_fields:
            return sample_decks(self._reading.bounds, self._key, chains, guesses_per_chain)
        decks = sample_decks(self._reading.bounds, self._key, chains, _CANDIDATES_PER_GUESS * guesses_per_chain)
        likelihood = likelihood_of_asks(self._match, self._policies, self._seating, decks, self._key)
        random = self._new_random()
        chosen = [
            random.choice(chain, guesses_per_chain, p=likelihood[chain] / likelihood[chain].sum())
            for chain in np.arange(len(decks)).reshape(chains, -1)
        ]
        return decks[np.concatenate(chosen)]

    def real_hands(self, count: int) -> Bytes:
        """Each guess has the sea in an order of its own."""
        decks = np.tile(np.array([cards.rank_of(card) for card in self._match.deck], np.uint8), (count, 1))
        sea = decks[:, CARD_COUNT - self._match.view.sea :]
        sea[:] = np.take_along_axis(sea, self._new_random().random_sample(sea.shape).argsort(axis=1), axis=1)
        return decks

    def _new_random(self) -> np.random.RandomState:
        # RandomState, unlike Generator, promises the same numbers in every numpy release.
        return np.random.RandomState(self._key % 2**32)

    def start_states(self) -> tuple[Hidden, Seen]:
        return laying.start_states(self._match, self._policies, self._seating)

    def new_rollouts(self, guesses: Bytes) -> Rollouts:
        return laying.new_rollouts(self._match, self._reading, guesses)


def new_guesser(
    match: HoppIHavetMatch, policies: CompiledPolicies, seating: Sequence[int], key: Key
) -> Guesser[Hidden, Seen, Rollouts]:
    return _DeckGuesser(match, policies, seating, key)
