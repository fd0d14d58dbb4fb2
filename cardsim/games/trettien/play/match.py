"""One game of Trettien, played move by move in lane 0 of the engine."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from cardsim.compiled.jit import kernel
from cardsim.compiled.state import fast_fields
from cardsim.core.match import Match, count_listed_moves
from cardsim.errors import InputError
from cardsim.games.trettien import GAME
from cardsim.games.trettien.engine import moves, parking
from cardsim.games.trettien.engine.dealing import deal, stock_of
from cardsim.games.trettien.engine.rounds import close_rounds, open_rounds
from cardsim.games.trettien.engine.rules import lives_with
from cardsim.games.trettien.engine.scoring import in_points
from cardsim.games.trettien.engine.state import BY_31, BY_KNOCK, BY_STALL, Seen, empty_lanes
from cardsim.games.trettien.engine.turns import check_moves, decode_moves, make_moves, open_turn
from cardsim.games.trettien.play import narration
from cardsim.games.trettien.play.typed_cards import check_new_middle, check_round_cards
from cardsim.games.trettien.view import BLIND, KEEP, KNOCK, PASS, SWAP_ALL, UNKNOWN, View, and_knock, swap
from cardsim.text import cards
from cardsim.text.card_reading import read_cards
from cardsim.text.parsing import read_keys

_unpark = kernel(parking.unpark)
_park = kernel(parking.park)
_ENDING_NAMES = {BY_KNOCK: "knock", BY_31: "31", BY_STALL: "stall"}


class Turn(NamedTuple):
    position: int
    hand: list[int]  # before the move
    move: int


@dataclass
class Round:
    cards: list[int]  # the hands and then each middle, as far as they are known
    cards_needed: int  # for the hands and the middles so far
    turns: list[Turn] = field(default_factory=list)


class TrettienMatch(Match):
    game = GAME
    record_keys = ("rounds",)
    move_help = "swap GIVE TAKE (as in swap 7C AH), swap-all, pass or knock"
    seen: Seen

    def _set_up(self) -> None:
        self.hidden, self.seen = empty_lanes(self.rules, self.players)
        self.rounds: list[Round] = []
        self.has_history = True  # False for a position that flags describe, with no moves behind it
        self._view = View(fast_fields(self.seen), 0)
        self._parked_games = parking.new_parked_games(self.seen, 1)
        self._round_results: list[dict[str, object]] = []

    # How things stand

    @property
    def between_rounds(self) -> parking.ParkedGame:
        """Who is in, as of the last finished round."""
        return self._parked_games[0]

    @property
    def is_round_open(self) -> bool:
        return bool(self.hidden.is_playing[0])

    @property
    def lacks_cards(self) -> bool:
        """Whether a record has left off the cards of the middle in play."""
        return len(self.rounds[-1].cards) < self.rounds[-1].cards_needed

    @property
    def to_move(self) -> int | None:
        if self.is_round_open:
            return self._seat_at(self.seen.position)
        return int(self.between_rounds.seat[0]) if self.between_rounds.players > 1 else None

    @property
    def view(self) -> View:
        return self._view

    @property
    def lives(self) -> list[int | None]:
        """Each seat's lives, or None for a seat that is out."""
        lives: list[int | None] = [None] * self.players
        standing = self.between_rounds
        for position in range(standing.players):
            lives[standing.seat[position]] = lives_with(standing.losses_left[position], self.seen.house_rules)
        return lives

    def hand_at(self, position: int) -> list[int]:
        return sorted(self.hidden.hands[position, :, 0].tolist())

    def _seat_at(self, position: int) -> int:
        return int(self.seen.seat[position, 0])

    def _middle(self) -> list[int]:
        return sorted(self.seen.middle[:, 0].tolist())

    # Dealing

    def _deal_from_key(self) -> None:
        # A dealt 31 ends a round at once, so it can take several deals to get someone to move.
        while not self.is_round_open and self.to_move is not None:
            self.open_round()

    def open_round(self, given_cards: list[int] | None = None) -> None:
        """Starts a round on the given cards, or else on those of the game's key."""
        players = int(self.between_rounds.players)
        self.seen.players = players
        _unpark(self.hidden, self.seen, self.batch, self._parked_games, 0, 0)
        deal(self.hidden, self.seen)
        dealt = self.hidden.dealt[: players + 1, :, 0]
        if given_cards is not None:
            check_round_cards(given_cards, players, self.seen.house_rules)
            # A round that ends on the deal needs no middle.
            dealt.flat[:] = [*given_cards, UNKNOWN, UNKNOWN, UNKNOWN][: dealt.size]
        self.rounds.append(Round(given_cards or dealt.ravel().tolist(), cards_needed=dealt.size))

        open_rounds(self.hidden, self.seen)
        if self.is_round_open and self.lacks_cards:
            given = len(self.rounds[-1].cards)
            raise InputError(f"The deal needs {dealt.size} cards, three each and three for the middle, not {given}.")
        self._narrate_deal()
        self._go_on()

    def _take_new_middle(self) -> None:
        """Notes the middle that the engine has just dealt, or puts a record's own in its place."""
        this_round = self.rounds[-1]
        this_round.cards_needed += 3
        if self.deals_for_itself:
            this_round.cards += self.seen.middle[:, 0].tolist()
        if self.lacks_cards:
            return
        middle = this_round.cards[this_round.cards_needed - 3 : this_round.cards_needed]
        check_new_middle(middle, stock_of(self.hidden, self.seen, 0))
        self.seen.middle[:, 0] = middle
        source = "" if self.seen.set_aside[0] else ", from a reshuffled stock,"
        self.narrate(f"  Everyone has passed. The new middle{source} is {cards.show(self._middle())}.")

    # Moving

    def read_move(self, text: str) -> int:
        return moves.read_move(text)

    def spell_move(self, move: int) -> str:
        return moves.spell_move(move)

    def candidate_moves(self) -> list[int]:
        exchanges = [*(swap(give, take) for give in self.view.hand for take in self.view.middle), SWAP_ALL]
        return [*exchanges, PASS, KNOCK, *map(and_knock, exchanges), KEEP, BLIND]

    def objection(self, move: int) -> str | None:
        if not self.is_round_open:
            return "The round has ended, and nobody moves after that."
        if self.lacks_cards:
            return "Everyone has passed, and the round's cards lack the three of the new middle."
        self.seen.move[0] = move
        decode_moves(self.hidden, self.seen)
        if check_moves(self.hidden, self.seen):
            return None
        if not moves.is_move(move):
            return "That is no move of this game."
        reason = narration.describe_broken_rule(self.hidden.verdict[0], self.view, self.rules)
        return f"Seat {self.view.seat} cannot play {moves.spell_move(move)}. {reason}"

    def _make_move(self, move: int) -> None:
        position = int(self.seen.position)
        old_middle = self._middle()
        middles_before = self.hidden.new_middles[0]
        self.rounds[-1].turns.append(Turn(position, self.hand_at(position), move))
        make_moves(self.hidden, self.seen)
        self._narrate_move(position, move, old_middle)
        if self.hidden.new_middles[0] != middles_before:
            self._take_new_middle()
        self._go_on()
        if self.deals_for_itself:
            self._deal_from_key()

    def _go_on(self) -> None:
        if self.is_round_open:
            open_turn(self.hidden, self.seen)
        else:
            self._close_round()

    def _close_round(self) -> None:
        # Closing a round moves the seats on to their next positions, so they are noted first.
        position_of = {self._seat_at(position): position for position in range(self.seen.players)}
        seats = sorted(position_of)
        values = {seat: int(self.hidden.values[position_of[seat], 0]) for seat in seats}
        ending = int(self.hidden.ending[0])
        self.narrate(f"  {narration.describe_ending(ending, max(values.values()))}:")
        for seat in seats:
            self.narrate(f"    Seat {seat + 1}: {self._describe_hand(position_of[seat])}")

        close_rounds(self.hidden, self.seen)
        _park(self.hidden, self.seen, self.batch, self._parked_games, 0)
        losses = {seat: int(self.hidden.loss[position_of[seat], 0]) for seat in seats}
        losers = [seat for seat in seats if losses[seat] > 0]
        for seat in losers:
            self.narrate(f"  Seat {seat + 1} {narration.describe_loss(losses[seat], self.lives[seat])}.")
        if not losers:
            self.narrate("  Nobody loses a life.")

        self._round_results.append(
            {
                "ended_by": _ENDING_NAMES[ending],
                "values": [in_points(values[seat]) if seat in values else None for seat in range(self.players)],
                "losers": [seat + 1 for seat in losers],
            }
        )
        if self.to_move is None:
            self.narrate_winners()

    # Records

    @staticmethod
    def count_record_moves(record: Mapping[str, object]) -> int:
        rounds = record.get("rounds")
        return sum(1 + count_listed_moves(each) for each in rounds) if isinstance(rounds, list) else 0

    def follow(self, record: Mapping[str, object]) -> None:
        rounds = record.get("rounds")
        if not isinstance(rounds, list):
            raise InputError('A Trettien record needs "rounds": a list of objects with "cards" and "moves".')
        for number, typed_round in enumerate(rounds, 1):
            try:
                self._follow_round(typed_round)
            except InputError as error:
                raise InputError(f"Round {number}: {error}") from None

    def _follow_round(self, typed_round: object) -> None:
        if self.is_round_open:
            raise InputError(f"Round {len(self.rounds)} is not over: seat {self.view.seat} is still to move.")
        if self.to_move is None:
            raise InputError("The game is over already.")
        parts = read_keys(typed_round, ("cards", "moves"), "round")
        self.open_round(read_cards(parts.get("cards")))
        self.play_typed(parts.get("moves", []))

    def seen_before(self, turn_number: int) -> Seen:
        """Returns what was seen before one of this round's turns, which count from 0."""
        earlier = TrettienMatch(self.rules, self.players)
        for each in self.rounds:
            earlier.open_round(each.cards)
            for turn in each.turns[:turn_number] if each is self.rounds[-1] else each.turns:
                earlier.play(turn.move)
        return earlier.seen

    def _cards_and_moves(self) -> dict[str, object]:
        rounds = [
            {"cards": cards.spell(each.cards), "moves": [moves.spell_move(turn.move) for turn in each.turns]}
            for each in self.rounds
        ]
        return {"rounds": rounds}

    def _standing(self) -> dict[str, object]:
        return {"lives": self.lives, "rounds": self._round_results}

    # Words

    def describe_position(self) -> str:
        view = self.view
        lines = [f"Round {view.round}, turn {view.turn}. Lives: {narration.describe_lives(self.lives)}."]
        for opponent in range(1, view.players):
            seat = self._seat_at((self.seen.position + opponent) % view.players) + 1
            if known := [card for card in view.known(opponent) if card != UNKNOWN]:
                lines.append(f"Seat {seat} is known to hold {cards.show(known)}.")
            if view.knocker == opponent:
                lines.append(f"Seat {seat} has knocked, so this is the last turn.")
        middle = "face down: keep, or blind" if view.must_choose else cards.show(self._middle())
        lines.append(f"Seat {view.seat} holds {self._describe_hand(self.seen.position)}. The middle is {middle}.")
        return "\n".join(lines)

    def _describe_hand(self, position: int) -> str:
        value = narration.describe_value(int(self.hidden.values[position, 0]))
        return f"{cards.show(self.hand_at(position))} ({value})"

    def _narrate_deal(self) -> None:
        self.narrate(f"\nRound {len(self.rounds)}. Lives: {narration.describe_lives(self.lives)}.")
        for position in range(self.seen.players):
            seat = self._seat_at(position)
            self.narrate(f"  Seat {seat + 1} is dealt {self._describe_hand(position)}.", owner=seat)
        if self.is_round_open and not self.seen.is_dealers_choice:
            self.narrate(f"  The middle is {cards.show(self._middle())}.")

    def _narrate_move(self, position: int, move: int, old_middle: list[int]) -> None:
        seat = self._seat_at(position)
        deed = f"  Seat {seat + 1} {narration.describe_move(move, old_middle)}"
        middle = "" if move in (PASS, KNOCK) else f" The middle is {cards.show(self._middle())}."
        self.narrate(f"{deed}, holding {self._describe_hand(position)}.{middle}", owner=seat, masked=f"{deed}.{middle}")
