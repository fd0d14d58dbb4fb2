"""The shared part in reviews: the kinds of position, and the facts that tell moves apart."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Bools, Longs
from cardsim.core.belief import Reason, shares_over_worlds
from cardsim.core.cards import cards_in_set, set_of_cards, spell
from cardsim.games.thirty_one.advice.worlds import HANDS
from cardsim.games.thirty_one.engine.rules import THIRTY_ONE, in_points
from cardsim.games.thirty_one.hands import pairs_in, values_of
from cardsim.games.thirty_one.match import SharedMatch
from cardsim.games.thirty_one.single_game import NO_GAPS

# The highest value of each kind of hand.
_KINDS_OF_HAND = {20: "20 or less", 24: "21 to 24", 27: "25 to 27"}


def kind_of_hand(match: SharedMatch) -> str:
    if match.view.knocked:
        return "after a knock"
    hands = (words for highest, words in _KINDS_OF_HAND.items() if match.view.value <= highest)
    return f"holding {next(hands, '28 or more')}"


# A plain fact that tells a move from a better one holds for one of the two, and not for the other.
# `cardsim.coaching.reasons` has the words. Values are in half points here, and in points in a reason.


# A difference is given as the reason only if it is at least this large.
_LARGE_GAP = 2 * 3
_RISK_OF_31 = 0.1
_MORE_OUTS = 2

_GOOD_HAND = 2 * 24


class Sequel(NamedTuple):
    """What a move leaves. A part is None where that depends on cards that are yet to turn up."""

    hand: Sequence[int] | None
    offered: Sequence[int] | None  # the cards that the next player may take. There are none if the round is over.
    knocks: bool = False


def sequel_of(match: SharedMatch, move: int, hand: Sequence[int], offer: Sequence[int]) -> Sequel:
    """Returns the sequel of a move that leaves this hand and these cards, and that draws none."""
    after = match.copy()
    after.deals_for_itself = False
    # The cards to come are those of the moves that were really made.
    this_round = after.rounds[-1]
    del this_round.cards[this_round.cards_needed :]
    this_round.gaps = NO_GAPS
    after.play(move)
    knocks = not match.view.knocked and after.view.knocked
    if not after.is_round_open:
        return Sequel(hand, (), knocks)
    has_new_cards = after.rounds[-1].cards_needed > match.rounds[-1].cards_needed
    return Sequel(hand, None if has_new_cards else offer, knocks)


class Comparison:
    """A move, set against a better one."""

    def __init__(self, match: SharedMatch, worse: Sequel, better: Sequel, worlds: Longs) -> None:
        self._view = match.view
        self._rules = match.seen.house_rules
        self._worse = worse
        self._better = better
        self._value_before = int(match.view._half_points)
        next_offset = (match.seen.offset + 1) % match.view.players
        self._next_seat = match.seat_at(next_offset) + 1
        self._next_known = [card for card in match.view.known(1) if card != match.unknown]
        self._next_hands = worlds[:, HANDS + next_offset]
        self._unknown = match.unknown

    def plainest_fact(self) -> Reason | None:
        return (
            self._misses_31()
            or self._gives_31()
            or self._makes_less()
            or self._risks_31()
            or self._leaves_good_hand()
            or self._feeds_next_player()
            or self._keeps_fewer_outs()
        )

    # Each of these returns None where it does not apply.

    def _misses_31(self) -> Reason | None:
        better_value = self._value(self._better.hand or ())
        if better_value >= THIRTY_ONE > self._value(self._worse.hand or self._view.hand):
            return Reason("misses_31", {"better_value": in_points(better_value)})
        return None

    def _gives_31(self) -> Reason | None:
        value, cards = self._sure_gain(self._worse)
        if value >= THIRTY_ONE > self._sure_gain(self._better)[0] and cards:
            return Reason("gives_31", {"seat": self._next_seat, "cards": spell(cards)})
        return None

    def _makes_less(self) -> Reason | None:
        if self._better.hand is None:
            return None
        value = self._value(self._worse.hand or self._view.hand)
        better_value = self._value(self._better.hand)
        is_last_turn = self._view.knocked and self._worse.hand is not None
        if better_value - value < (1 if is_last_turn else _LARGE_GAP):
            return None
        before = {"value_before": in_points(self._value_before)}
        values = {"value": in_points(value), "better_value": in_points(better_value)}
        if self._worse.hand is None:
            taken = spell(card for card in self._better.hand if card not in self._view.hand)
            return Reason("lets_card_go", {"cards": taken, **before, "better_value": values["better_value"]})
        if value < self._value_before <= better_value:
            return Reason("breaks_up_hand", before | values)
        return Reason("knocks_on_less" if self._worse.knocks else "makes_less", values)

    def _risks_31(self) -> Reason | None:
        if not self._worse.offered or self._better.offered is None:
            return None
        risks = [self._next_can_make_31(offer) for offer in (self._worse.offered, self._better.offered)]
        shares = shares_over_worlds(np.array(risks, float))
        if shares.difference(0, 1).low < _RISK_OF_31:
            return None
        only_here = sorted(set(self._worse.offered) - set(self._better.offered))
        cards = [card for card in only_here if self._next_can_make_31([card]).any()] or only_here
        chances = {"chance": shares.interval(0), "better_chance": shares.interval(1)}
        return Reason("risks_31", {"seat": self._next_seat, "cards": spell(cards), **chances})

    def _leaves_good_hand(self) -> Reason | None:
        if not self._worse.offered or self._better.offered is None:
            return None
        value = self._value(self._worse.offered)
        if self._value(self._better.offered) < _GOOD_HAND <= value:
            return Reason("leaves_good_hand", {"cards": spell(sorted(self._worse.offered)), "value": in_points(value)})
        return None

    def _feeds_next_player(self) -> Reason | None:
        value, cards = self._sure_gain(self._worse)
        if self._better.offered is None or len(cards) != 1 or value - self._sure_gain(self._better)[0] < _LARGE_GAP:
            return None
        # A hand that stays below the mover's own is no threat.
        if value < self._value(self._worse.hand or ()) or value == self._value(cards):
            return None
        held = spell(self._next_known)
        return Reason(
            "feeds_next_player",
            {"seat": self._next_seat, "cards": spell(cards), "held": held, "value": in_points(value)},
        )

    def _keeps_fewer_outs(self) -> Reason | None:
        sequels = (self._worse, self._better)
        if self._view.knocked or any(each.knocks or each.hand is None or each.offered == () for each in sequels):
            return None
        count, better_count = (self._count_outs(each.hand or ()) for each in sequels)
        if better_count - count < _MORE_OUTS:
            return None
        return Reason("fewer_outs", {"count": count, "better_count": better_count})

    # Counting

    def _value(self, cards: Sequence[int]) -> int:
        """Returns what up to three cards are worth."""
        return self._view._half_points_of_known(*cards, *[self._unknown] * (3 - len(cards)))

    def _sure_gain(self, sequel: Sequel) -> tuple[int, list[int]]:
        """Returns the most that the next player is sure to be able to make, and the cards that it takes."""
        known = self._next_known
        offered = sorted(sequel.offered or ())
        options: list[tuple[int, list[int]]] = [(self._value(known), [])]
        for kept in combinations(known, min(len(known), 2)):
            options += [(self._value([*kept, card]), [card]) for card in offered]
        if len(offered) == 3:
            options.append((self._value(offered), offered))
        return max(options, key=lambda option: option[0])

    def _next_can_make_31(self, offer: Sequence[int]) -> Bools:
        """Tells it for each world."""
        can = np.full(len(self._next_hands), self._value(offer) >= THIRTY_ONE)
        for pairs in pairs_in(self._next_hands):
            for card in offer:
                can |= values_of(pairs | (1 << card), self._rules) >= THIRTY_ONE
        return can

    def _count_outs(self, hand: Sequence[int]) -> int:
        """Returns how many unseen cards would each, in one swap, bring a hand to 31."""
        unseen = 1 << np.array(cards_in_set(self._view._unseen), np.int64)
        values = [values_of(set_of_cards(pair) | unseen, self._rules) for pair in combinations(hand, 2)]
        return int(np.sum(np.max(values, axis=0) >= THIRTY_ONE))
