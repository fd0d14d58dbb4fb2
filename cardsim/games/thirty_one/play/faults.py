"""Says why one move is worse than another, from what each leaves. Values are in half points.

The rollouts decide which move is better. This module only picks the plainest difference that speaks for that move.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Bytes, Doubles, Longs
from cardsim.games.thirty_one.engine.house_rules import THIRTY_ONE
from cardsim.games.thirty_one.play.match import SharedMatch
from cardsim.games.thirty_one.play.narration import describe_value
from cardsim.games.thirty_one.play.reading import values_of_hands
from cardsim.games.thirty_one.view import rank, suit
from cardsim.text.cards import cards_in_set, show
from cardsim.text.wording import counted

# A difference is given as the reason only if it is at least this large.
_RISK_OF_31 = 0.08
_LARGE_GAP = 2 * 3
_HELP_TO_NEXT_PLAYER = 2 * 1
_MADE_HAND = 2 * 24

_NEARLY_SURE = 0.95
_TARGETS = (31, 28, 25, 20)  # points to count a hand's outs to


class Sequel(NamedTuple):
    """What a move leaves."""

    hand: Sequence[int]
    offered: Sequence[int]  # the cards that the next player may take
    knocks: bool


class Comparison:
    """A move, set against a better one."""

    def __init__(self, match: SharedMatch, worse: Sequel, better: Sequel, guesses: Bytes) -> None:
        self._match = match
        self._view = match.view
        self._worse = worse
        self._better = better
        self._value = int(self._values(np.array([worse.hand]))[0])
        self._better_value = int(self._values(np.array([better.hand]))[0])
        self._next_hands = guesses[:, self._position_of(1)].astype(np.int64)

    def fault(self) -> str:
        """Returns words that can follow "It"."""
        is_large_gap = self._view.knocked or self._better_value - self._value >= _LARGE_GAP
        return (
            self._passes_up_31()
            or self._risks_31()
            or self._knocks_too_soon()
            or self._waits_too_long()
            or (self._makes_too_little() if is_large_gap else None)
            or self._leaves_a_made_hand()
            or self._helps_next_player()
            or self._keeps_fewer_outs()
            or self._spoils_own_next_turn()
            or self._makes_too_little()
            or self._feeds_known_cards()
            or self._forgoes_a_pair()
            or f"keeps {show(sorted(self._worse.hand))}, where {show(sorted(self._better.hand))} does better in play"
        )

    # Each of these returns None where it does not apply.

    def _passes_up_31(self) -> str | None:
        is_missed = self._value < THIRTY_ONE <= self._better_value
        return f"passes up {describe_value(self._better_value)}" if is_missed else None

    def _risks_31(self) -> str | None:
        if not self._next_player_matters:
            return None
        makes_31 = self._with_each_card(self._next_hands, self._worse.offered) >= THIRTY_ONE
        risk = makes_31.any(axis=0).mean()
        better_risk = (self._with_each_card(self._next_hands, self._better.offered) >= THIRTY_ONE).any(axis=0).mean()
        if risk - better_risk < _RISK_OF_31:
            return None
        card = show([self._best_card_only_offered_here(makes_31.mean(axis=1))])
        return f"leaves the next player {card}, {'their' if risk >= _NEARLY_SURE else 'which may be their'} card for 31"

    def _knocks_too_soon(self) -> str | None:
        if not self._worse.knocks or self._better.knocks:
            return None
        knocks = f"knocks on {describe_value(self._value)}"
        if self._better_value > self._value:
            return f"{knocks}, while {describe_value(self._better_value)} lies open"
        view = self._view
        least_shown = min(view._half_points_of_known(*view.known(each)) for each in range(1, view.players))
        if least_shown >= self._value:
            return f"{knocks}, though every opponent is known to hold {describe_value(least_shown)} or more"
        return f"{knocks}, which is too often beaten when {counted(view.players - 1, 'opponent')} can still move"

    def _waits_too_long(self) -> str | None:
        if not self._better.knocks or self._worse.knocks:
            return None
        return f"plays on with {describe_value(self._better_value)} to knock on, and gives the others time to catch up"

    def _makes_too_little(self) -> str | None:
        if self._better_value <= self._value:
            return None
        ends = "ends the round on" if self._view.knocked else "leaves the hand at"
        return f"{ends} {describe_value(self._value)}, when {describe_value(self._better_value)} is there to be had"

    def _leaves_a_made_hand(self) -> str | None:
        if not self._next_player_matters or len(self._worse.offered) == 1:
            return None
        value, better_value = self._values(np.array([self._worse.offered, self._better.offered])).tolist()
        if value < _MADE_HAND or value - better_value < _LARGE_GAP:
            return None
        middle = show(sorted(self._worse.offered))
        return f"leaves {middle} in the middle, worth {describe_value(value)} to whoever takes all three"

    def _helps_next_player(self) -> str | None:
        if not self._next_player_matters:
            return None
        values = self._with_each_card(self._next_hands, self._worse.offered)
        better_values = self._with_each_card(self._next_hands, self._better.offered)
        if values.max(axis=0).mean() - better_values.max(axis=0).mean() < _HELP_TO_NEXT_PLAYER:
            return None
        card = self._best_card_only_offered_here(values.mean(axis=1))
        partners = self._partners_of(card, opponent=1)
        why = f"goes with their {show(partners)}" if partners else "is likely to help them"
        return f"leaves the next player {show([card])}, which {why}"

    def _keeps_fewer_outs(self) -> str | None:
        if not self._has_another_turn:
            return None
        unseen = cards_in_set(self._view._unseen)
        values = self._with_each_card(np.array([self._worse.hand, self._better.hand]), unseen)
        for target in _TARGETS:
            outs, better_outs = (values >= 2 * target).sum(axis=0).tolist()
            if better_outs > outs:
                cards = counted(outs, "unseen card")
                goal = target if 2 * target == THIRTY_ONE else f"{target} or more"
                return f"keeps a hand with less room to grow: {cards} would bring it to {goal}, against {better_outs}"
        return None

    def _spoils_own_next_turn(self) -> str | None:
        # A single discard is covered or taken before the turn comes round.
        if not self._has_another_turn or len(self._better.offered) == 1:
            return None
        next_value = self._with_each_card(np.array([self._worse.hand]), self._worse.offered).max()
        better_values = self._with_each_card(np.array([self._better.hand]), self._better.offered)[:, 0]
        if int(better_values.max()) - int(next_value) < _LARGE_GAP:
            return None
        card = show([self._better.offered[int(better_values.argmax())]])
        return f"misses the chance to leave {card} lying for {describe_value(int(better_values.max()))} next turn"

    def _feeds_known_cards(self) -> str | None:
        for opponent in self._opponents_who_may_take:
            who = "the next player" if opponent == 1 else f"seat {self._match.seat_at(self._position_of(opponent)) + 1}"
            for card in sorted(set(self._worse.offered) - set(self._better.offered), reverse=True):
                if partners := self._partners_of(card, opponent):
                    return f"leaves {show([card])} for {who}, who holds {show(partners)}"
        return None

    def _forgoes_a_pair(self) -> str | None:
        ranks, better_ranks = ({rank(card) for card in each.hand} for each in (self._worse, self._better))
        if self._has_another_turn and self._match.seen.house_rules.triple_value > 0 and len(better_ranks) < len(ranks):
            return "keeps no pair, and so no chance of three of a kind"
        return None

    @property
    def _has_another_turn(self) -> bool:
        return not (self._view.knocked or self._worse.knocks or self._better.knocks)

    @property
    def _opponents_who_may_take(self) -> range:
        if not self._next_player_matters:
            return range(0)
        if len(self._worse.offered) == 1:  # a single discard is only for the next player
            return range(1, 2)
        return range(1, self._view.knocker or self._view.players)

    @property
    def _next_player_matters(self) -> bool:
        is_last_turn = self._view.knocker == 1
        return not is_last_turn and self._value < THIRTY_ONE

    def _position_of(self, opponent: int) -> int:
        return (self._match.seen.position + opponent) % self._view.players

    def _partners_of(self, card: int, opponent: int) -> list[int]:
        """Returns an opponent's known cards of a card's suit or rank."""
        known = [each for each in self._view.known(opponent) if each != self._match.unknown]
        return [each for each in known if suit(each) == suit(card) or rank(each) == rank(card)]

    def _best_card_only_offered_here(self, worths: Doubles) -> int:
        """Returns a card that the worse move offers and the better one does not. `worths` has one per card offered."""
        worth_of = dict(zip(self._worse.offered, worths.tolist(), strict=True))
        return max((card for card in worth_of if card not in self._better.offered), key=worth_of.__getitem__)

    def _with_each_card(self, hands: Longs, cards: Sequence[int]) -> Bytes:
        """Returns the most that each hand is worth if it may take one card. There is a row per card."""
        best = np.tile(self._values(hands), (len(cards), 1))
        for row, card in enumerate(cards):
            for slot in range(3):
                swapped = hands.copy()
                swapped[:, slot] = card
                best[row] = np.maximum(best[row], self._values(swapped))
        return best

    def _values(self, hands: Longs) -> Bytes:
        return values_of_hands(hands, self._match.seen.house_rules)
