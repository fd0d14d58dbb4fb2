"""Reads the opponents: how likely each hand is that they could be hiding.

A reading rests only on what the mover has seen, and on how the field plays.
"""

from abc import ABC, abstractmethod
from itertools import combinations, permutations
from typing import ClassVar, Generic, TypeVar

import numpy as np

from cardsim.compiled.datatypes import Bools, Bytes, Doubles, Key, Longs
from cardsim.compiled.jit import kernel
from cardsim.compiled.words import byte
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.policy import Policy
from cardsim.games.thirty_one.engine.house_rules import ABOVE_ANY_VALUE, SharedRules
from cardsim.games.thirty_one.engine.rules import ends_round
from cardsim.games.thirty_one.engine.scoring import hand_value
from cardsim.games.thirty_one.play.match import SharedMatch
from cardsim.games.thirty_one.play.usual_hands import UsualHands

# How likely a player is to make a move that the field would not. People stray, so no hand is ruled out for it.
STRAYING = 0.03
# A policy does not stray. But it may draw lots, and a few questions can miss a move that it sometimes makes.
_STRAYING_OF_A_POLICY = 0.002

MatchT = TypeVar("MatchT", bound=SharedMatch)


class HandReader(ABC, Generic[MatchT]):
    """Weighs the hands that an opponent could hold. The opponent's policy is called the field here."""

    turns_told_apart: ClassVar[int]  # see `UsualHands`

    def __init__(self, match: MatchT, field: Policy, unseen: list[int], key: Key, trusts_field: bool) -> None:
        """For `trusts_field`, see `Guesser.guess`."""
        self._match = match
        self._trusts_field = trusts_field
        self._straying = _STRAYING_OF_A_POLICY if trusts_field else STRAYING
        # The reader's own states have entrant 0 in every seat, so the field is the only entrant.
        self._field = CompiledPolicies(match.game, match.rules, [field])
        self._unseen = unseen
        self._key = key
        self._usual_hands = UsualHands(match, self._field, self.turns_told_apart, key)

    @abstractmethod
    def _likelihood_of_moves(self, position: int, secrets: Longs, known: list[int]) -> Doubles:
        """Returns how well each guess at a player's secret cards explains their moves in this round."""

    def weights(self, position: int) -> Doubles:
        """Returns a weight for every way to fill a player's secret slots from the unseen cards.

        It is indexed by three places among the unseen cards, in any order. With fewer secret slots, the last are 0.
        """
        known = [card for card in self._match.seen.known[position, :, 0].tolist() if card != self._match.unknown]
        secret_slots = 3 - len(known)
        shape = (len(self._unseen),) * 3
        if secret_slots == 0:
            return np.ones(shape)

        places = np.array(list(combinations(range(len(self._unseen)), secret_slots)))
        secrets = np.array(self._unseen)[places]
        hands = with_cards(secrets, known)
        likelihood = self._ends_no_round(hands).astype(float)
        if self._match.has_history:
            likelihood *= self._likelihood_of_moves(position, secrets, known)
        else:
            values = self._values(hands)
            hands_per_value = np.bincount(values)
            likelihood *= self._usual_hands.frequency_of_values(position)[values] / hands_per_value[values]

        weights = np.zeros(shape)
        unused_slots = [0] * len(known)
        for order in permutations(range(secret_slots)):
            weights[(*places.T[list(order)], *unused_slots)] = likelihood
        return weights

    def _values(self, hands: Longs) -> Bytes:
        return values_of_hands(hands, self._match.seen.house_rules)

    def _ends_no_round(self, hands: Longs) -> Bools:
        """Tells for each hand whether the round would have gone on with it."""
        house_rules = self._match.seen.house_rules
        by_value = np.array([not ends_round(value, house_rules) for value in range(ABOVE_ANY_VALUE)])
        return by_value[self._values(hands)]


def with_cards(secrets: Longs, shown: list[int]) -> Longs:
    """Returns each row of secret cards with the same shown cards after it."""
    return np.hstack([secrets, np.tile(np.array(shown, secrets.dtype), (len(secrets), 1))])


def values_of_hands(hands: Longs, rules: SharedRules) -> Bytes:
    """Returns what each row of three cards is worth, in half points."""
    values = np.zeros(len(hands), np.uint8)
    _value_each(np.ascontiguousarray(hands), rules, values)
    return values


@kernel
def _value_each(hands: Longs, rules: SharedRules, values: Bytes) -> None:
    for row in range(len(hands)):
        values[row] = hand_value(byte(hands[row, 0]), byte(hands[row, 1]), byte(hands[row, 2]), rules)
