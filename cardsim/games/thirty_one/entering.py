"""Enters a real game of 31 by taps: the cards that come into view, the turns, and how each round ends."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np

from cardsim.core.cards import NAMES, UNSEEN, cards_in_set, set_of_cards, show
from cardsim.core.entering import DONE, MISSED, Keys, Label, Taps, joined_parts, seat_tap
from cardsim.core.game import Rules
from cardsim.core.match import MAX_LATER_PARTS, BaseMatch
from cardsim.core.scenes import spelled, staging_of
from cardsim.core.view import NOBODY
from cardsim.games.thirty_one.entering_position import card_keys, entered_positions
from cardsim.games.thirty_one.following import after_round
from cardsim.games.thirty_one.hands import hands_among, would_end_round
from cardsim.games.thirty_one.match import SharedMatch
from cardsim.games.thirty_one.sight import Sight
from cardsim.text.sayings import Saying

MatchT = TypeVar("MatchT", bound=SharedMatch)

_THIRTY_ONE = Label("31!")
_ROUND_OVER = Label("Round over")
_NOT_SHOWN = Label("Not shown")
_NOBODY = Label("Nobody")


@dataclass(frozen=True)
class SharedSheet(ABC, Generic[MatchT]):
    match_class: ClassVar[type[SharedMatch]]
    table_flag: ClassVar[str]  # the flag of `advise` for the open cards
    table_prompt: ClassVar[Saying]

    seat: int  # the writer's
    earlier_rounds: tuple[object, ...]
    parts: tuple[Mapping[str, Any], ...]  # of the latest round. There are several if some play was missed.
    start: MatchT  # before that round
    match: MatchT

    @classmethod
    def blank(cls, match: MatchT, seat: int) -> Self:
        return cls(seat, (), (), match, match)._with_part()

    @classmethod
    def positions(cls, rules: Rules, players: int, taps: Taps) -> Iterator[BaseMatch]:
        return entered_positions(cls.match_class(rules, players), cls.table_flag, cls.table_prompt, taps)

    @property
    def recorded(self) -> Mapping[str, object]:
        return {"rounds": [*self.earlier_rounds, joined_parts(self.parts)]}

    # What each game supplies

    @abstractmethod
    def opponents_prompt(self, who: int) -> Saying: ...

    @abstractmethod
    def opponents_turns(self, may_give: Sequence[int]) -> Iterable[Sequence[int]]:
        """Yields the moves of each turn that the opponent could make, if they can give any of these cards."""

    def lays_hand_down(self, move: int) -> bool:
        return False

    @property
    def cards_to_turn_up(self) -> Iterable[int]:
        return self.sight.unseen_cards

    # Writing

    def _with_parts(self, parts: Sequence[Mapping[str, Any]]) -> Self:
        return replace(self, parts=tuple(parts), match=after_round(self.start, joined_parts(parts)))

    def _with_part(self, **keys: object) -> Self:
        return self._with_parts([*self.parts, {"cards": "", **keys}])

    def _with(self, **keys: object) -> Self:
        *earlier, latest = self.parts
        return self._with_parts([*earlier, {**latest, **keys}])

    def _with_new_round(self) -> Self:
        finished = (*self.earlier_rounds, joined_parts(self.parts))
        return replace(self, earlier_rounds=finished, parts=(), start=self.match)._with_part()

    # What is known

    @cached_property
    def sight(self) -> Sight:
        return self.match.sight_of(None)

    @property
    def _seats(self) -> list[int]:
        return self.match.rounds[-1].seats

    def _hidden_cards(
        self, offset: int, placed: Sequence[str] = (), *, ends_round: Sequence[bool], picked: Sequence[str] = ()
    ) -> list[str]:
        """Returns the cards that may be among a hand's unknown ones, beside those picked for it and those placed."""
        held = set_of_cards([*self.sight.known_cards(offset), *map(NAMES.index, picked)])
        free = set_of_cards(self.sight.unseen_cards) & ~set_of_cards(map(NAMES.index, placed)) & ~held
        hands = hands_among(free, held)
        fitting = hands[np.isin(would_end_round(hands, self.match.seen.house_rules), ends_round)]
        return spelled(cards_in_set(int(np.bitwise_or.reduce(fitting)) & free))

    def _rest_of_hand(
        self,
        taps: Taps,
        offset: int,
        placed: Sequence[str] = (),
        *,
        ends_round: Sequence[bool],
        buttons: Sequence[str] = (),
    ) -> list[str]:
        """Asks for the cards of a hand that have not been seen yet."""
        count = 3 - len(self.sight.known_cards(offset))
        prompt = Saying("{who}: tap the hidden cards, {count} in all.", who=self._seats[offset] + 1, count=count)

        def possible(picked: list[str]) -> list[str]:
            return self._hidden_cards(offset, placed, ends_round=ends_round, picked=picked)

        return taps.several(prompt, count, possible, card_keys(self.match, buttons))

    @cached_property
    def _maker_of_31(self) -> int | None:
        """The seat that has just moved, if its hidden cards could make 31."""
        if not self.sight.moves:
            return None
        latest = self.sight.moves[-1]
        has_yet_to_discard = len(latest.drawn) == 1
        if has_yet_to_discard or not self._hidden_cards(latest.offset, ends_round=[True]):
            return None
        return self._seats[latest.offset]

    @cached_property
    def _possible_holders_of_31(self) -> list[int]:
        """The seat that has just moved, an opponent whose move is not entered yet, and any that was dealt it."""
        match = self.match
        holders = {self._maker_of_31}
        if match.is_round_open:
            have_moved = {move.offset for move in self.sight.moves}
            waiting = [offset for offset in range(len(self._seats)) if offset not in have_moved]
            holders |= {self._seats[each] for each in waiting if self._hidden_cards(each, ends_round=[True])}
            if match.to_move != self.seat:
                holders.add(match.to_move)
            if self._knocker != self._maker_of_31:
                holders.discard(self._knocker)
        return sorted(seat for seat in holders if seat is not None)

    # Asking

    def after(self, taps: Taps) -> Self:
        match = self.match
        is_undecided = bool(match.missing_for_result())
        if match.to_move is None and not is_undecided:
            taps.stop_at_game_over()
        is_between_rounds = not (match.is_round_open or is_undecided)
        sheet = self._with_new_round() if is_between_rounds else self

        can_miss = not is_undecided and len(sheet.parts) < MAX_LATER_PARTS
        can_be_31 = not is_between_rounds and bool(self._possible_holders_of_31)
        asides = {_THIRTY_ONE: can_be_31} if match.rules.get("instant_31", True) else {}
        aside = taps.aside(asides | {_ROUND_OVER: not is_undecided, MISSED: can_miss})
        if aside == _THIRTY_ONE:
            return sheet._after_31(taps)
        if aside == _ROUND_OVER:
            return sheet._after_missed_end(taps)
        if aside == MISSED:
            return sheet._after_missed_turns(taps)
        if is_undecided:
            taps.are_about("end")
            return sheet._after_showdown(taps)
        if lacking := sheet.match.places_lacking(self.seat):
            return sheet._after_cards(taps, lacking)
        return sheet._after_turn(taps)

    def _after_cards(self, taps: Taps, lacking: list[int]) -> Self:
        """The writer's own cards come before those on the table."""
        own = [place for place in lacking if place not in self.match.face_up_places()]
        taps.are_about("hand" if own else "table")
        prompt = self.table_prompt
        if own:
            prompt = Saying("Tap the card that you drew.") if len(own) == 1 else Saying("Tap your three cards.")
        free = spelled(self.sight.unseen_cards if own else self.cards_to_turn_up)
        places = own or lacking
        new = taps.several(prompt, len(places), lambda picked: set(free) - set(picked), card_keys(self.match))
        return self._with(cards=_with_cards_at(self.parts[-1]["cards"], places, new))

    def _after_turn(self, taps: Taps) -> Self:
        taps.are_about("turn")
        match = self.match
        staging = staging_of(match.game)
        offset = int(match.seen.offset)
        known = self.sight.known_cards(offset)
        if match.to_move == self.seat:
            prompt = staging.prompt(match)
            turns: Iterable[Sequence[int]] = [[move] for move in match.legal_moves()]
            keys = Keys(buttons=staging.buttons(match))
        else:
            prompt = self.opponents_prompt(match.view.seat)
            turns = self.opponents_turns([*known, *map(NAMES.index, self._hidden_cards(offset, ends_round=[False]))])
            keys = card_keys(match, staging.buttons(match), among=[*known, *self.sight.unseen_cards])

        choices = {frozenset(tap for move in turn for tap in staging.taps(match, move)): turn for turn in turns}
        moves = taps.choice(prompt, choices, keys)
        texts = [match.spell_move(move) for move in moves]
        if self.lays_hand_down(moves[0]) and len(known) < 3:
            texts[0] = " ".join([texts[0], *spelled(known), *self._rest_of_hand(taps, offset, ends_round=[False])])
        return self._with(moves=[*self.parts[-1].get("moves", []), *texts])

    # The end of a round

    def _after_showdown(self, taps: Taps, is_ended_by_31: bool = False) -> Self:
        shown: dict[str, str] = {}
        placed: list[str] = []
        for offset, seat in enumerate(self._seats):
            known = self.sight.known_cards(offset)
            if len(known) == 3:
                continue
            may_have_31 = seat == self._maker_of_31 or not self.sight.moves
            ends_round = [True] if may_have_31 and is_ended_by_31 else [False, may_have_31]
            rest = self._rest_of_hand(taps, offset, placed, ends_round=ends_round, buttons=[_NOT_SHOWN])
            if _NOT_SHOWN in rest:
                return self._after_hands_not_shown(taps, shown, is_ended_by_31)
            placed += rest
            shown[str(seat + 1)] = " ".join([*spelled(known), *rest])
        return self._with(shown=shown)

    def _after_hands_not_shown(self, taps: Taps, shown: Mapping[str, str], is_ended_by_31: bool) -> Self:
        losers = self._losers(taps)
        ending: dict[str, object] = {"shown": shown} if shown else {}
        could_be_31 = self._maker_of_31 not in (None, *losers)
        if is_ended_by_31 or (could_be_31 and self._was_it_31(taps, losers, self._knocker)):
            ending["ended_by"] = "31"
        return self._with(**ending, losers=[seat + 1 for seat in losers])

    def _losers(self, taps: Taps) -> list[int]:
        seats = {seat_tap(seat): seat for seat in sorted(self._seats)}
        prompt = Saying("Who lost a life? Tap them, and then Done.")
        picked: list[str] = []
        while True:
            possible = [tap for tap in seats if tap not in picked]
            if picked or any(map(self._are_all_at_risk, self._seats)):
                possible.append(DONE)
            tap = taps.one(prompt, possible, Keys(buttons=[*seats, DONE]), picked)
            if tap == DONE:
                is_void = len(picked) == len(seats) and self._are_all_at_risk(self._knocker)
                return [] if is_void else sorted(seats[each] for each in picked)
            picked.append(tap)

    def _was_it_31(self, taps: Taps, losers: Sequence[int], knocker: int | None) -> bool:
        """It asks only where the answer decides whether a knocker loses two lives."""
        rules = self.match.rules
        could_be = rules.get("instant_31", True) and rules["thirty_one_costs"] == "all_others"
        matters = rules["knocker_penalty"] != 1 and knocker in losers and len(losers) == len(self._seats) - 1
        return bool(could_be and matters) and taps.yes(Saying("Did a 31 end the round?"))

    @property
    def _knocker(self) -> int | None:
        offset = self.match.seen.knocker[0]
        return None if offset == NOBODY else self._seats[offset]

    def _are_all_at_risk(self, knocker: int | None) -> bool:
        """A round that would put everybody out costs nobody a life."""
        penalty = int(self.match.rules["knocker_penalty"])
        losses_left = zip(self._seats, self.start.between_rounds.losses_left, strict=False)
        return all(left <= (penalty if seat == knocker else 1) for seat, left in losses_left)

    def _after_31(self, taps: Taps) -> Self:
        maker = self._maker_of_31
        holder = taps.seat(Saying("Who has 31?"), self._possible_holders_of_31) if self.match.is_round_open else maker
        if self.match.rules["thirty_one_costs"] == "lowest":
            return self._after_showdown(taps, is_ended_by_31=True) if holder == maker else self._after_missed_end(taps)
        ending = {"losers": [seat + 1 for seat in sorted(self._seats) if seat != holder], "ended_by": "31"}
        return self._with(**ending) if holder == maker else self._with_part(**ending)

    # Missed play

    def _after_missed_end(self, taps: Taps) -> Self:
        losers = self._losers(taps)
        ending: dict[str, object] = {"losers": [seat + 1 for seat in losers]}
        knocker = self._knocker
        rules = self.match.rules
        # A knocker who is safe in a tie can be one of several losers only by a 31, which costs one life.
        is_tie_safe = len(losers) > 1 and rules["knocker_tie"] == "safe"
        if knocker is None and losers and rules["knocker_penalty"] != 1 and not is_tie_safe:
            knocker = taps.seat_or_none(Saying("Did a loser knock?"), losers, _NOBODY)
        if knocker is not None:
            ending["knocked_by"] = knocker + 1
        if not is_tie_safe and self._was_it_31(taps, losers, knocker):
            ending["ended_by"] = "31"
        return self._with_part(**ending)

    def _after_missed_turns(self, taps: Taps) -> Self:
        match = self.match
        seats = self._seats
        part: dict[str, object] = {}
        if self._knocker is None:
            knocker = taps.seat_or_none(Saying("Who has knocked?"), sorted(seats), _NOBODY)
            if knocker is not None:
                part["knocked_by"] = knocker + 1
            movers = [seat for seat in seats if seat != knocker]
        else:
            movers = [seats[(match.seen.offset + step) % len(seats)] for step in range(match.view.knocker)]
        mover = taps.seat(Saying("Whose turn is it now?"), sorted(movers))
        part["to_move"] = mover + 1

        # Whether knocking has opened may hang on this.
        earliest = self._with_part(**part).match.view
        could_be_later = earliest.turn <= len(seats) and not earliest.knocked and match.rules["max_circuits"] != 1
        if could_be_later and taps.yes(Saying("Has everybody had a turn in this round?")):
            part["turn"] = earliest.turn + len(seats)

        hand = match.known_hand(seats.index(self.seat)) if self.seat in seats else [UNSEEN]
        if UNSEEN not in hand and taps.yes(Saying("Do you still hold {cards}?", cards=show(hand))):
            first = 3 * seats.index(self.seat)
            part["cards"] = _with_cards_at("", range(first, first + 3), spelled(hand))
        return self._with_part(**part)


def _with_cards_at(cards: str, places: Sequence[int], new: Sequence[str]) -> str:
    by_place = dict(enumerate(cards.split())) | dict(zip(places, new, strict=True))
    return " ".join(by_place.get(place, "?") for place in range(max(by_place) + 1))
