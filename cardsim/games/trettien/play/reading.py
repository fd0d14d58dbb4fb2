"""Reads an opponent's moves in Trettien, where the cards that are still secret were held all along."""

import numpy as np

from cardsim.compiled.datatypes import Doubles, Longs
from cardsim.compiled.python_calls import raise_waiting_error
from cardsim.compiled.state import first_lane_in_all, new_state
from cardsim.core.compiled_policies import ask_for_moves
from cardsim.games.thirty_one.engine.rules import LEGAL
from cardsim.games.thirty_one.engine.state import LANES
from cardsim.games.thirty_one.play.reading import HandReader, with_cards
from cardsim.games.trettien.engine.state import Hidden, Seen
from cardsim.games.trettien.engine.turns import check_moves, decode_moves, open_turn
from cardsim.games.trettien.play.match import TrettienMatch

_LATEST_MOVES_READ = 4
# A policy may draw lots. So where few hands are possible, a trusted one is asked about each several times.
_FEWEST_QUESTIONS = 512


class TrettienReader(HandReader[TrettienMatch]):
    turns_told_apart = 4

    def _likelihood_of_moves(self, position: int, secrets: Longs, known: list[int]) -> Doubles:
        # The rest of each earlier hand has been shown since. The real secret cards serve only to find that rest.
        real_secret = set(self._match.hand_at(position)) - set(known)
        hands_by_move = {
            number: set(earlier.hand_at(position))
            for number, (earlier, played) in enumerate(self._match.before_each_move())
            if played.position == position
        }
        shown_by_move = {
            number: sorted(hand - real_secret) for number, hand in hands_by_move.items() if real_secret <= hand
        }
        likelihood = np.ones(len(secrets))
        for shown in shown_by_move.values():
            likelihood *= self._ends_no_round(with_cards(secrets, shown))

        moves_to_read = list(shown_by_move)[-_LATEST_MOVES_READ:]
        tries = max(_FEWEST_QUESTIONS // len(secrets), 1) if self._trusts_field else 1
        for number, (earlier, played) in enumerate(self._match.before_each_move()):
            if number in moves_to_read:
                hands = np.tile(with_cards(secrets, shown_by_move[number]), (tries, 1))
                likelihood *= self._likelihood_of_move(earlier.seen, played.move, hands).reshape(tries, -1).mean(axis=0)
        return likelihood

    def _likelihood_of_move(self, seen_then: Seen, move: int, hands: Longs) -> Doubles:
        """Returns how likely an earlier move was with each of these hands. It is 0 where the rules forbid the move."""
        seen = first_lane_in_all(Seen, seen_then)
        seen.game[:] = range(LANES)
        hidden = new_state(Hidden)
        hidden.is_playing[:] = True
        hidden.is_just_dealt[:] = True
        likelihood = []
        for start in range(0, len(hands), LANES):
            some_hands = hands[start : start + LANES]
            hidden.hands[seen.position] = np.resize(some_hands, (LANES, 3)).T
            hidden.values[seen.position] = np.resize(self._values(some_hands), LANES)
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
        if not self._field.policies[0].family.reveals_hand:
            return np.ones(LANES)
        memory = self._field.new_memory(LANES, self._match.players)
        seen.memory = memory.address
        ask_for_moves(seen, self._field.calls)
        raise_waiting_error()
        return np.where(seen.move == move, 1, self._straying)
