"""Reads the opponents: how likely each hand is that they could be hiding.

A reading rests only on what the mover has seen, and on how the field plays.
"""

from functools import cache, cached_property
from itertools import combinations, permutations

import numpy as np

from cardsim.compiled.datatypes import Bytes, Doubles, Key, Longs
from cardsim.compiled.python_calls import raise_waiting_error
from cardsim.compiled.rng import child
from cardsim.compiled.state import first_lane_in_all, new_state
from cardsim.compiled.views import NOBODY
from cardsim.core.compiled_policies import CompiledPolicies, ask_for_moves
from cardsim.games.trettien.engine.dealing import deal
from cardsim.games.trettien.engine.house_rules import FIRE, THIRTY_ONE, encode_house_rules
from cardsim.games.trettien.engine.rounds import open_rounds
from cardsim.games.trettien.engine.rules import LEGAL, losses_left_with
from cardsim.games.trettien.engine.scoring import hand_value
from cardsim.games.trettien.engine.state import LANES, MAX_PLAYERS, Hidden, Seen, empty_lanes
from cardsim.games.trettien.engine.three_cards import UNKNOWN
from cardsim.games.trettien.engine.turns import check_moves, decode_moves, open_turn, play_moves
from cardsim.games.trettien.play.match import TrettienMatch
from cardsim.text.cards import CARD_COUNT
from cardsim.text.options import Value

# How likely a player is to make a move that the field would not. People stray, so no hand is ruled out for it.
_STRAYING = 0.03
_LATEST_MOVES_READ = 4

# Where no moves are known, the field plays trial rounds, and its hands are counted after each of its first turns.
_TURNS_TOLD_APART = 4
_TRIAL_FILLS = 200  # of the lanes, for a policy of cost 1
_FEWEST_TRIAL_FILLS = 4
_FEWEST_HANDS_TO_TRUST = 30
_SHARE_FOR_UNSEEN_VALUES = 0.002


class HandReader:
    """Weighs the hands that an opponent could hold. The opponent plays as `entrant`, which is called the field here."""

    def __init__(
        self, match: TrettienMatch, policies: CompiledPolicies, entrant: int, unseen: list[int], key: Key
    ) -> None:
        self._match = match
        # The reader's own states have entrant 0 in every seat, so the field is the only entrant.
        self._policies = CompiledPolicies(policies.game, policies.rules, [policies.policies[entrant]])
        self._field = policies.policies[entrant].family
        self._unseen = unseen
        self._key = key

    def weights(self, position: int) -> Doubles:
        """Returns a weight for every way to fill a player's secret slots from the unseen cards.

        It is indexed by three places among the unseen cards, in any order. With fewer secret slots, the last are 0.
        """
        known = [card for card in self._match.seen.known[position, :, 0].tolist() if card != UNKNOWN]
        secret_slots = 3 - len(known)
        shape = (len(self._unseen),) * 3
        if secret_slots == 0:
            return np.ones(shape)

        places = np.array(list(combinations(range(len(self._unseen)), secret_slots)))
        secrets = np.array(self._unseen)[places]
        values = self._values(_with_cards(secrets, known))
        likelihood = (values < THIRTY_ONE).astype(float)  # or the round would be over
        if self._match.has_history:
            real_secret = set(self._match.hand_at(position)) - set(known)
            likelihood *= self._likelihood_of_moves(position, secrets, real_secret)
        else:
            hands_per_value = np.bincount(values)
            likelihood *= self._usual_values(position)[values] / hands_per_value[values]

        weights = np.zeros(shape)
        unused_slots = [0] * len(known)
        for order in permutations(range(secret_slots)):
            weights[(*places.T[list(order)], *unused_slots)] = likelihood
        return weights

    def _values(self, hands: Longs) -> Bytes:
        return _value_table(tuple(self._match.rules.items()))[tuple(hands.T)]

    def _ask_field(self, seen: Seen) -> None:
        ask_for_moves(seen, self._policies.calls)
        raise_waiting_error()

    # Where the round's moves are known

    def _likelihood_of_moves(self, position: int, secrets: Longs, real_secret: set[int]) -> Doubles:
        """Returns how well each guess at a player's secret cards explains their moves.

        The cards that are still secret were held all along. The rest of each earlier hand has been shown since, so
        `real_secret` serves only to find that rest.
        """
        past_turns = [
            (number, turn.move, sorted(set(turn.hand) - real_secret))
            for number, turn in enumerate(self._match.rounds[-1].turns)
            if turn.position == position and real_secret <= set(turn.hand)
        ]
        likelihood = np.ones(len(secrets))
        for _, _, shown in past_turns:
            likelihood *= self._values(_with_cards(secrets, shown)) < THIRTY_ONE
        for number, move, shown in past_turns[-_LATEST_MOVES_READ:]:
            likelihood *= self._likelihood_of_move(number, position, move, _with_cards(secrets, shown))
        return likelihood

    def _likelihood_of_move(self, turn_number: int, position: int, move: int, hands: Longs) -> Doubles:
        """Returns how likely an earlier move was with each of these hands. It is 0 where the rules forbid the move."""
        seen = first_lane_in_all(Seen, self._match.seen_before(turn_number))
        seen.game[:] = range(LANES)
        hidden = new_state(Hidden)
        hidden.is_playing[:] = True
        hidden.is_just_dealt[:] = True
        likelihood = []
        for start in range(0, len(hands), LANES):
            some_hands = hands[start : start + LANES]
            hidden.hands[position] = np.resize(some_hands, (LANES, 3)).T
            hidden.values[position] = np.resize(self._values(some_hands), LANES)
            # The key is halved, so that adding to it cannot overflow.
            seen.policy_key[:] = self._key // 2 + start + np.arange(LANES)
            open_turn(hidden, seen)
            as_field_plays = self._agreement_with_field(seen, move)

            seen.move[:] = move
            decode_moves(hidden, seen)
            check_moves(hidden, seen)
            likelihood.append(np.where(hidden.verdict == LEGAL, as_field_plays, 0)[: len(some_hands)])
        return np.concatenate(likelihood)

    def _agreement_with_field(self, seen: Seen, move: int) -> Doubles:
        """Returns 1 in each lane where the field would make this move, and less in the others."""
        if not self._field.reveals_hand:
            return np.ones(LANES)
        memory = self._policies.new_memory(LANES, self._match.players)
        seen.memory = memory.ctypes.data
        self._ask_field(seen)
        return np.where(seen.move == move, 1, _STRAYING)

    # Where they are not

    def _usual_values(self, position: int) -> Doubles:
        """Returns how often a player of the field holds each value, after as many turns as this one has had."""
        seen = self._match.seen
        turns_had = min(int(seen.circuit[0]) + int(position < seen.position), _TURNS_TOLD_APART)
        has_knocked = int(position == seen.knocker[0])
        counts_by_turns = self._trial_counts[has_knocked]
        counts = counts_by_turns[turns_had]
        if counts.sum() < _FEWEST_HANDS_TO_TRUST:
            # A knock that the field never makes so early is read as any of its knocks.
            counts = counts_by_turns[1:].sum(axis=0)
        if not counts.any():
            return np.ones(len(counts))
        return counts + _SHARE_FOR_UNSEEN_VALUES * counts.sum() / len(counts)

    @cached_property
    def _trial_counts(self) -> Doubles:
        """Counts of the field's hands in trial rounds: by whether it has just knocked, by turns had, and by value."""
        hidden, seen = empty_lanes(self._match.rules, self._match.players)
        hidden.is_occupied[:] = True
        seen.players = self._match.seen.players
        seen.game[:] = range(LANES)
        seen.seat[:] = np.arange(MAX_PLAYERS)[:, None]
        seen.losses_left[:] = losses_left_with(seen.house_rules.lives, seen.house_rules)

        counts = np.zeros((2, _TURNS_TOLD_APART + 1, FIRE + 1))
        for fill in range(max(_TRIAL_FILLS // self._policies.costs[0], _FEWEST_TRIAL_FILLS)):
            memory = self._policies.new_memory(LANES, self._match.players)
            seen.memory = memory.ctypes.data
            # The key is quartered, so that adding to it cannot overflow.
            keys = child(self._key, fill) // 4 + np.arange(LANES)
            hidden.deal_key[:] = keys
            seen.policy_key[:] = keys
            self._play_trial_rounds(hidden, seen, counts)
        return counts

    def _play_trial_rounds(self, hidden: Hidden, seen: Seen, counts: Doubles) -> None:
        hidden.is_playing[:] = False
        deal(hidden, seen)
        open_rounds(hidden, seen)
        if seen.is_dealers_choice:
            self._play_trial_turn(hidden, seen)
        for turns_had in range(1, _TURNS_TOLD_APART + 1):
            for position in range(seen.players):
                before_any_knock = (hidden.is_playing == 1) & (seen.knocker == NOBODY)
                self._play_trial_turn(hidden, seen)
                knocked = hidden.knocks[before_any_knock]
                values = hidden.values[position][before_any_knock]
                np.add.at(counts[:, turns_had], (knocked, values), 1)

    def _play_trial_turn(self, hidden: Hidden, seen: Seen) -> None:
        open_turn(hidden, seen)
        self._ask_field(seen)
        if not play_moves(hidden, seen):
            raise self._policies.look_into_fault(seen)


def _with_cards(secrets: Longs, shown: list[int]) -> Longs:
    """Returns each row of secret cards with the same shown cards after it."""
    return np.hstack([secrets, np.tile(np.array(shown, secrets.dtype), (len(secrets), 1))])


@cache
def _value_table(rules: tuple[tuple[str, Value], ...]) -> Bytes:
    """Returns the value of every hand, indexed by its three cards in any order."""
    house_rules = encode_house_rules(dict(rules))
    table = np.zeros((CARD_COUNT,) * 3, np.uint8)
    for a, b, c in combinations(range(house_rules.lowest_card, CARD_COUNT), 3):
        value = hand_value(a, b, c, house_rules)
        for order in permutations((a, b, c)):
            table[order] = value
    return table
