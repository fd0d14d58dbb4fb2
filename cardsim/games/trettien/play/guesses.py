"""Trettien's part in advice. While the middle is face down, a guess has a row for that too."""

from collections.abc import Sequence

import numpy as np

from cardsim.compiled.datatypes import Bytes, Key
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.policy import Policy
from cardsim.games.thirty_one.play.guesses import HandGuesser, leave_lanes
from cardsim.games.thirty_one.play.guesses import lay_hands as lay_guesses
from cardsim.games.trettien.engine.state import UNKNOWN, Hidden, Seen
from cardsim.games.trettien.play.match import TrettienMatch
from cardsim.games.trettien.play.positions import position_from_flags
from cardsim.games.trettien.play.reading import TrettienReader

__all__ = ["lay_guesses", "leave_lanes", "new_guesser", "position_from_flags"]


class _Guesser(HandGuesser[TrettienMatch, Hidden, Seen]):
    hidden_class = Hidden
    seen_class = Seen
    burn_in_steps = 3000

    def _new_reader(self, field: Policy, unseen: list[int], trusts_field: bool) -> TrettienReader:
        return TrettienReader(self._match, field, unseen, self._key, trusts_field)

    def _visible_cards(self) -> Bytes:
        hands = super()._visible_cards()
        if self._match.seen.is_dealers_choice:
            return np.vstack([hands, np.full(3, UNKNOWN, np.uint8)])
        return hands


def new_guesser(match: TrettienMatch, policies: CompiledPolicies, seating: Sequence[int], key: Key) -> _Guesser:
    return _Guesser(match, policies, seating, key)
