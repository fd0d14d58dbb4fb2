"""Trettien's part in advice: guesses at the hidden cards, and laying them out in the lanes.

A guess has three cards for each position. While the middle is face down, it has three more for that.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Bytes, Key, Records
from cardsim.compiled.jit import inline
from cardsim.compiled.rng import child, child_key
from cardsim.compiled.state import first_lane_in_all
from cardsim.compiled.words import index
from cardsim.core.batch import Batch
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.guessing import GUESSING_STREAM, Guesser
from cardsim.errors import InputError
from cardsim.games.trettien.engine.driver import play_parked_games
from cardsim.games.trettien.engine.parking import new_parked_games, park
from cardsim.games.trettien.engine.rounds import close_rounds
from cardsim.games.trettien.engine.state import LANES, Hidden, Seen
from cardsim.games.trettien.engine.three_cards import UNKNOWN
from cardsim.games.trettien.engine.turns import value_hands
from cardsim.games.trettien.play.match import TrettienMatch
from cardsim.games.trettien.play.positions import position_from_flags
from cardsim.games.trettien.play.reading import HandReader
from cardsim.games.trettien.play.sampling import sample_secret_cards
from cardsim.text.cards import CARD_COUNT

__all__ = ["Rollouts", "lay_guesses", "leave_lanes", "new_guesser", "position_from_flags"]


class Rollouts(NamedTuple):
    guesses: Bytes
    parked: Records  # the games once the round in hand is over


class _HandGuesser(Guesser[Hidden, Seen, Rollouts]):
    def __init__(self, match: TrettienMatch, policies: CompiledPolicies, seating: Sequence[int], key: Key) -> None:
        self._entrants = [seating[seat] for seat in match.seen.seat[: match.seen.players, 0]]  # by position
        self._match = match
        self._policies = policies
        self._key = key
        self.assumptions = _assumptions(match)

    def guess(self, chains: int, guesses_per_chain: int) -> Bytes:
        view = self._match.view
        unseen = [card for card in range(CARD_COUNT) if view.is_unseen(card)]
        visible = self._visible_cards()
        # Opponents who play alike share a reader, and so its trial rounds.
        readers = {
            entrant: HandReader(self._match, self._policies, entrant, unseen, self._key) for entrant in self._entrants
        }
        opponents = set(range(view.players)) - {self._match.seen.position}
        any_cards = np.ones((len(unseen),) * 3)
        weights = [
            readers[self._entrants[row]].weights(row) if row in opponents else any_cards for row in range(len(visible))
        ]

        is_secret = visible == UNKNOWN
        secret_slots = is_secret.sum(axis=1).tolist()
        key = child_key(self._key, GUESSING_STREAM)
        samples = sample_secret_cards(weights, secret_slots, key, chains, guesses_per_chain)
        guesses = np.tile(visible, (len(samples), 1, 1))
        guesses[:, is_secret] = np.array(unseen, np.uint8)[samples]
        return guesses

    def _visible_cards(self) -> Bytes:
        """Returns a guess with UNKNOWN for each card that the mover has not seen. So no real one can leak into it."""
        seen = self._match.seen
        cards = seen.known[: seen.players, :, 0].copy()
        cards[seen.position] = self._match.view.hand
        cards.sort(axis=1)
        if seen.is_dealers_choice:
            return np.vstack([cards, np.full(3, UNKNOWN, np.uint8)])
        return cards

    def start_states(self) -> tuple[Hidden, Seen]:
        hidden = first_lane_in_all(Hidden, self._match.hidden)
        seen = first_lane_in_all(Seen, self._match.seen)
        for position, entrant in enumerate(self._entrants):
            hidden.entrant[position] = entrant
        return hidden, seen

    def new_rollouts(self, guesses: Bytes) -> Rollouts:
        return Rollouts(guesses, new_parked_games(self._match.seen, len(guesses)))

    def finish_games(self, hidden: Hidden, seen: Seen, batch: Batch, rollouts: Rollouts) -> int:
        return play_parked_games(hidden, seen, batch, self._policies.calls, rollouts.parked)


def new_guesser(
    match: TrettienMatch, policies: CompiledPolicies, seating: Sequence[int], key: Key
) -> Guesser[Hidden, Seen, Rollouts]:
    if not match.is_round_open or match.lacks_cards:
        raise InputError("The record ends where new cards are to be dealt. Add them, and ask again.")
    return _HandGuesser(match, policies, seating, key)


def _assumptions(match: TrettienMatch) -> list[str]:
    view = match.view
    knock = "there has been a knock" if view.knocked else "nobody has knocked"
    lives = ", ".join(str(view.lives_of(opponent)) for opponent in range(view.players))
    if match.has_history:
        hands = (
            "The hidden cards agree with all that you have seen, "
            "and favour hands that the field would have played the same way."
        )
    else:
        hands = (
            "No earlier move is known: each opponent's hand is as good as the field's tend to be after as many turns."
        )
    return [f"It is turn {view.turn} of the round, {knock}, and the lives are {lives}, yours first.", hands]


@inline
def lay_guesses(hidden: Hidden, seen: Seen, batch: Batch, rollouts: Rollouts) -> None:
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
def leave_lanes(hidden: Hidden, seen: Seen, batch: Batch, rollouts: Rollouts) -> None:
    """Closes the round in every lane, and parks the games."""
    close_rounds(hidden, seen)
    for lane in range(LANES):
        park(hidden, seen, batch, rollouts.parked, index(lane))
