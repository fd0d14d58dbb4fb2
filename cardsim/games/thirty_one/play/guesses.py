"""The shared part in advice: guesses at the hidden hands, and laying them out in the lanes.

A guess has a row of three cards for each position. One more row may hold cards that lie face down on the table.
"""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Generic, NamedTuple, cast

import numpy as np

from cardsim.compiled.datatypes import Bytes, Doubles, Key, Records
from cardsim.compiled.jit import inline
from cardsim.compiled.rng import child, child_key
from cardsim.compiled.state import first_lane_in_all
from cardsim.compiled.words import index
from cardsim.core.batch import Batch
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.guessing import GUESSING_STREAM, Guesser
from cardsim.core.policy import Policy
from cardsim.errors import InputError
from cardsim.games.thirty_one.engine.driver import HiddenT, SeenT
from cardsim.games.thirty_one.engine.parking import new_parked_games, park
from cardsim.games.thirty_one.engine.rounds import close_rounds
from cardsim.games.thirty_one.engine.state import LANES, SharedHidden, SharedSeen
from cardsim.games.thirty_one.engine.turns import value_hands
from cardsim.games.thirty_one.play.later_rounds import play_on_repeatedly
from cardsim.games.thirty_one.play.match import SharedMatch
from cardsim.games.thirty_one.play.reading import HandReader, MatchT
from cardsim.games.thirty_one.play.sampling import sample_secret_cards
from cardsim.text.cards import cards_in_set


class Rollouts(NamedTuple):
    guesses: Bytes
    parked: Records  # the games once the round in hand is over


class HandGuesser(Guesser[HiddenT, SeenT, Rollouts], Generic[MatchT, HiddenT, SeenT]):
    hidden_class: type[HiddenT]
    seen_class: type[SeenT]
    burn_in_steps: int  # of each chain

    def __init__(self, match: MatchT, policies: CompiledPolicies, seating: Sequence[int], key: Key) -> None:
        if not match.is_round_open or match.lacks_cards:
            raise InputError("The record ends where new cards are to be dealt. Add them, and ask again.")
        self._entrants = [seating[seat] for seat in match.seen.seat[: match.seen.players, 0]]  # by position
        self._match = match
        self._policies = policies
        self._key = key
        self.assumptions = _assumptions(match)

    @abstractmethod
    def _new_reader(self, field: Policy, unseen: list[int], trusts_field: bool) -> HandReader[MatchT]:
        """Returns the reader of the opponents who play by this policy."""

    def guess(self, chains: int, guesses_per_chain: int, trusts_fields: bool = False) -> Bytes:
        view = self._match.view
        unseen = cards_in_set(view._unseen)
        visible = self._visible_cards()
        # Opponents who play alike share a reader, and so its trial rounds.
        fields = {entrant: self._policies.policies[entrant] for entrant in self._entrants}
        readers = {entrant: self._new_reader(field, unseen, trusts_fields) for entrant, field in fields.items()}
        opponents = set(range(view.players)) - {self._match.seen.position}
        any_cards = np.ones((len(unseen),) * 3)
        weights = [
            readers[self._entrants[row]].weights(row) if row in opponents else any_cards for row in range(len(visible))
        ]

        is_secret = visible == self._match.unknown
        secret_slots = is_secret.sum(axis=1).tolist()
        key = child_key(self._key, GUESSING_STREAM)
        samples = sample_secret_cards(weights, secret_slots, key, self.burn_in_steps, chains, guesses_per_chain)
        guesses = np.tile(visible, (len(samples), 1, 1))
        guesses[:, is_secret] = np.array(unseen, np.uint8)[samples]
        return guesses

    def real_hands(self, count: int) -> Bytes:
        players = self._match.view.players
        hidden = self._match.hidden
        hands_and_table = np.vstack([hidden.hands[:players, :, 0], hidden.dealt[players, :, 0]])
        return np.tile(hands_and_table[: len(self._visible_cards())], (count, 1, 1))

    def _visible_cards(self) -> Bytes:
        """Returns a guess in which each card that the mover has not seen is face down. So no real one can leak."""
        seen = self._match.seen
        cards = seen.known[: seen.players, :, 0].copy()
        cards[seen.position] = self._match.view.hand
        cards.sort(axis=1)
        return cards

    def start_states(self) -> tuple[HiddenT, SeenT]:
        hidden = first_lane_in_all(self.hidden_class, cast(HiddenT, self._match.hidden))
        seen = first_lane_in_all(self.seen_class, cast(SeenT, self._match.seen))
        for position, entrant in enumerate(self._entrants):
            hidden.entrant[position] = entrant
        # The hidden records tell of the real hands of this round.
        hidden.track_record[:] = seen.track_record
        return hidden, seen

    def new_rollouts(self, guesses: Bytes) -> Rollouts:
        return Rollouts(guesses, new_parked_games(self._match.seen, len(guesses)))

    def finish_games(self, hidden: HiddenT, seen: SeenT, batch: Batch, rollouts: Rollouts) -> int:
        return self._match.engine.play_parked_games(hidden, seen, batch, self._policies.calls, rollouts.parked)

    def chances_among_equals(self, batch: Batch, rollouts: Rollouts, usual: CompiledPolicies) -> Doubles:
        return play_on_repeatedly(self._match.engine, batch, rollouts.parked, usual)


def _assumptions(match: SharedMatch) -> list[str]:
    view = match.view
    knock = "someone has knocked" if view.knocked else "nobody has knocked"
    lives = ", ".join(str(view.lives_of(opponent)) for opponent in range(view.players))
    if match.has_history:
        hands = (
            "The hidden cards agree with all that you have seen. "
            "A hand counts as more likely if the opponent would have played it the same way."
        )
    else:
        hands = (
            "No earlier move is known. "
            "So each opponent's hand is about as good as such a player's usually is after this many turns."
        )
    return [f"It is turn {view.turn} of the round, and {knock}. The lives are {lives}, with yours first.", hands]


@inline
def lay_hands(hidden: SharedHidden, seen: SharedSeen, batch: Batch, rollouts: Rollouts) -> None:
    """Gives each lane the hands of its guess, and keys of its own for the rest of the round and of the game."""
    for lane in range(LANES):
        game = seen.game[lane]
        guess_key = seen.policy_key[lane]
        hidden.round_key[lane] = child(guess_key, 0)
        batch.deal_keys[game] = child(guess_key, 1)
        batch.policy_keys[game] = child(guess_key, 2)
        seen.policy_key[lane] = batch.policy_keys[game]

        guess = rollouts.guesses[game]
        for row in range(len(guess)):
            cards = hidden.hands[row] if row < seen.players else hidden.dealt[row]
            for slot in range(3):
                cards[slot, lane] = guess[row, slot]
    for position in range(seen.players):
        value_hands(hidden, seen, index(position))


@inline
def leave_lanes(hidden: SharedHidden, seen: SharedSeen, batch: Batch, rollouts: Rollouts) -> None:
    """Closes the round in every lane, and parks the games."""
    close_rounds(hidden, seen)
    for lane in range(LANES):
        park(hidden, seen, batch, rollouts.parked, index(lane))
