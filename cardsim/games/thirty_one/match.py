"""A game in rounds as people meet it: in words, and as a record."""

from abc import abstractmethod
from collections.abc import Mapping

from cardsim.core import cards
from cardsim.core.cards import UNSEEN, show
from cardsim.core.game import Rules
from cardsim.core.match import Line
from cardsim.core.view import NOBODY
from cardsim.errors import InputError
from cardsim.games.thirty_one.engine.rules import (
    SECOND_KNOCK,
    TOO_EARLY,
    UNRANKED,
    first_knocking_turn,
    in_points,
)
from cardsim.games.thirty_one.engine.state import BY_31, BY_KNOCK, BY_STALL
from cardsim.games.thirty_one.following import after_round
from cardsim.games.thirty_one.single_game import SharedRound, Showdown, SingleGame
from cardsim.text.wording import with_halves

_ENDING_NAMES = {BY_KNOCK: "knock", BY_31: "31", BY_STALL: "stall"}


class SharedMatch(SingleGame):
    record_keys = ("rounds",)

    # Words. Each game supplies the first three.

    @abstractmethod
    def describe_table(self) -> str:
        """Returns what lies on the table, in whole sentences."""

    @abstractmethod
    def narrate_table(self) -> list[Line]:
        """Tells what has just been dealt to the table."""

    @abstractmethod
    def play_and_narrate(self, move: int) -> list[Line]:
        """Makes a move, and tells of it."""

    def describe_position(self) -> str:
        view = self.view
        lines = [f"Round {view.round}, turn {view.turn}. Lives: {_describe_lives(self)}."]
        for opponent in range(1, view.players):
            name = self.name_of(self.seat_at((self.seen.offset + opponent) % view.players))
            if known := [card for card in view.known(opponent) if card != self.unknown]:
                lines.append(f"{name} is known to hold {show(known)}.")
            if view.knocker == opponent:
                lines.append(f"{name} has knocked, so this is the last turn.")
        hand = describe_hand(self, self.seen.offset)
        lines.append(f"{self.name_of(view.seat - 1)} holds {hand}. {self.describe_table()}")
        return "\n".join(lines)

    def narrate(self) -> list[Line]:
        """The story is told by playing the game again. So a match that nobody reads spends no time on words."""
        again = self.restarted()
        lines = []
        for played_round in self.rounds:
            heading = f"\nRound {again.round_number + 1}. Lives: {_describe_lives(again)}."
            self.deal_again(again, played_round)
            lines += _narrate_resumption(again) if played_round.resumed else [Line(heading), *_narrate_deal(again)]
            for move in played_round.moves:
                lines += again.play_and_narrate(move)
            if played_round.showdown:
                lines += map(Line, _describe_showdown(again, played_round.showdown))
        if self.to_move is None and not self.missing_for_result():
            lines.append(Line(self.describe_winners()))
        return lines

    # Records

    def follow(self, record: Mapping[str, object], to_play_on: bool = False) -> None:
        rounds = record.get("rounds")
        if not isinstance(rounds, list):
            raise InputError(f'A {self.game.title} record needs "rounds": a list of objects with "cards" and "moves".')
        for number, typed_round in enumerate(rounds, 1):
            try:
                self._follow_round(typed_round)
            except InputError as error:
                raise InputError(f"Round {number}: {error}") from None

    def _follow_round(self, typed_round: object) -> None:
        if self.is_round_open:
            raise InputError(
                f"Round {self.round_number} is not over: {self.mention_mover()} is still to move. "
                'If someone had 31 there, give that round "shown" or "losers".'
            )
        if missing := self.missing_for_result():
            raise InputError(missing)
        if self.to_move is None:
            raise InputError("The game is over already.")
        self.become(after_round(self, typed_round))

    def _cards_and_moves(self) -> dict[str, object]:
        return {"rounds": [self._round_as_recorded(each) for each in self.rounds]}

    def _round_as_recorded(self, played_round: SharedRound) -> dict[str, object]:
        moves = self.view._spell_moves(played_round.moves)
        recorded: dict[str, object] = {"cards": cards.spell(played_round.known_cards), "moves": moves}
        if played_round.showdown and played_round.gaps.shown:
            hands = {played_round.seats[each]: played_round.showdown.hands[each] for each in played_round.gaps.shown}
            recorded["shown"] = {str(seat + 1): cards.spell(hands[seat]) for seat in sorted(hands)}
        if played_round.showdown and played_round.gaps.has_losers:
            recorded["losers"] = played_round.losers
            if played_round.showdown.ending == BY_31:
                recorded["ended_by"] = "31"
        return recorded

    def _standing(self) -> dict[str, object]:
        results = [self._round_result(each, each.showdown) for each in self.rounds if each.showdown]
        return {"lives": self.lives, "rounds": results}

    def _round_result(self, played_round: SharedRound, showdown: Showdown) -> dict[str, object]:
        known = filter(showdown.is_hand_known, range(len(played_round.seats)))
        values = {played_round.seats[offset]: in_points(showdown.values[offset]) for offset in known}
        resumed = played_round.resumed
        was_end_missed = resumed and resumed.is_over and resumed.knocker == NOBODY and showdown.ending != BY_31
        return {
            "ended_by": None if was_end_missed else _ENDING_NAMES[showdown.ending],
            "values": [values.get(seat) for seat in range(self.players)],
            "losers": played_round.losers,
        }

    def round_facts(self, number: int) -> dict[str, object]:
        played_round = self.rounds[number]
        showdown = played_round.showdown
        assert showdown is not None
        hands: list[list[str] | None] = [None] * self.players
        lives_lost = [0] * self.players
        for offset, seat in enumerate(played_round.seats):
            hands[seat] = cards.spell(showdown.hands[offset]).split() if showdown.is_hand_known(offset) else None
            lives_lost[seat] = showdown.losses[offset]
        shown = self._round_result(played_round, showdown)
        return {"round": number + 1, **shown, "hands": hands, "lives_lost": lives_lost}

    def outcome(self, number: int, seat: int) -> dict[str, object]:
        showdown = self.rounds[number].showdown
        assert showdown is not None
        offset = self.rounds[number].seats.index(seat)
        return {
            "round_ended_by": _ENDING_NAMES[showdown.ending],
            "round_value": showdown.values[offset] / 2,
            "lives_lost": showdown.losses[offset],
        }


# Words that the games use too


def describe_illegal_knocks(house_rules: Rules, players: int) -> dict[int, str]:
    """Returns the sentence for each reason why a knock is illegal."""
    waits_a_circuit = first_knocking_turn(house_rules, players) > players
    too_early = "until everyone has had a turn" if waits_a_circuit else "on a round's first turn"
    return {
        TOO_EARLY: f"Nobody may knock {too_early} (knock_from={house_rules['knock_from']}).",
        SECOND_KNOCK: "There is one knock per round, and it has been made.",
    }


def describe_value(half_points: int) -> str:
    return with_halves(in_points(half_points))


def describe_hand(match: SharedMatch, offset: int) -> str:
    return _with_value(match.known_hand(offset), int(match.hidden.values[offset, 0]))


def _with_value(hand: list[int], value: int) -> str:
    return show(hand) if UNSEEN in hand else f"{show(hand)} ({describe_value(value)})"


# The words for a round


def _describe_lives(match: SharedMatch) -> str:
    """Returns the lives of the players who are still in."""
    still_in = {match.mention(seat): lives for seat, lives in enumerate(match.lives) if lives is not None}
    return ", ".join(f"{name} has {lives}" if lives > 0 else f"{name} swims" for name, lives in still_in.items())


def _narrate_deal(match: SharedMatch) -> list[Line]:
    lines = [
        Line(f"  {match.name_of(seat)} is dealt {describe_hand(match, offset)}.", owner=seat)
        for offset, seat in enumerate(match.rounds[-1].seats)
    ]
    return lines + match.narrate_table() if match.is_round_open else lines


def _narrate_resumption(match: SharedMatch) -> list[Line]:
    knocker = match.seen.knocker[0]
    knock = "" if knocker == NOBODY else f" {match.name_of(match.seat_at(knocker))} has knocked."
    return [Line(f"  Some play was missed.{knock}"), *(match.narrate_table() if match.is_round_open else [])]


def _describe_showdown(match: SharedMatch, showdown: Showdown) -> list[str]:
    """Call it when the round has just been closed."""
    seats = match.rounds[-1].seats
    offsets = sorted(range(len(seats)), key=seats.__getitem__)
    names = [match.name_of(seat) for seat in seats]
    lines = [f"  {_describe_ending(showdown.ending, showdown.ending_value)}:"]
    lines += [f"    {names[each]}: {_with_value(showdown.hands[each], showdown.values[each])}" for each in offsets]
    if not showdown.is_decided:
        return lines
    if not any(showdown.losses):
        return [*lines, "  Nobody loses a life."]

    for offset in offsets:
        if loss := showdown.losses[offset]:
            lines.append(f"  {names[offset]} {_describe_loss(loss, match.lives[seats[offset]])}.")
    are_all_known = all(map(showdown.is_hand_known, offsets))
    for offset in offsets:
        if are_all_known and showdown.losses[offset] == 0 and showdown.values[offset] == min(showdown.values):
            lines.append(f"  {names[offset]} ties, but {_why_spared(match, offset)}.")
    return lines


def _why_spared(match: SharedMatch, offset: int) -> str:
    """Tells why a hand of the lowest value has lost nothing, where another has."""
    if match.hidden.lowest_triple_rank[0] < match.hidden.triple_rank[offset, 0] < UNRANKED:
        return "has the higher three of a kind"
    return "is safe as the knocker"


def _describe_ending(ending: int, highest_value: int) -> str:
    """Returns the start of a sentence."""
    if ending == BY_KNOCK:
        return "The hands are shown"
    if ending == BY_STALL:
        return "The round has stalled"
    return f"{describe_value(highest_value)} ends the round"


def _describe_loss(loss: int, lives_left: int | None) -> str:
    """Returns what a loser suffers, as in "loses a life and swims"."""
    amount = {1: "a life", 2: "two lives"}.get(loss, f"{loss} lives")
    fate = {None: " and is out", 0: " and swims"}.get(lives_left, "")
    return f"loses {amount}{fate}"
