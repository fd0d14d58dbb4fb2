"""One game of Trettien, played move by move in lane 0 of the engine."""

from functools import cached_property

from cardsim.compiled.state import fast_fields
from cardsim.games.thirty_one.play.match import SharedMatch
from cardsim.games.trettien import GAME
from cardsim.games.trettien.engine import moves
from cardsim.games.trettien.engine.dealing import stock_of
from cardsim.games.trettien.engine.driver import ENGINE
from cardsim.games.trettien.engine.state import Hidden, Seen
from cardsim.games.trettien.engine.turns import make_moves
from cardsim.games.trettien.play import narration
from cardsim.games.trettien.play.typed_cards import check_new_middle, check_round_cards
from cardsim.games.trettien.view import BLIND, KEEP, KNOCK, PASS, SWAP_ALL, UNKNOWN, View, and_knock, swap
from cardsim.text import cards


class TrettienMatch(SharedMatch):
    game = GAME
    engine = ENGINE
    move_help = "swap GIVE TAKE (as in swap 7C AH), swap-all, pass or knock"
    unknown = UNKNOWN
    table_cards = 3
    table_cards_in_words = "three for the middle"
    about_lacking_cards = "Everyone has passed, and the round's cards lack the three of the new middle."
    hidden: Hidden
    seen: Seen

    @cached_property
    def view(self) -> View:
        return View(fast_fields(self.seen), 0)

    def _middle(self) -> list[int]:
        return sorted(self.seen.middle[:, 0].tolist())

    # Dealing

    def _check_round_cards(self, given: list[int]) -> None:
        check_round_cards(given, self.seen.house_rules)

    def _dealt_cards(self) -> list[int]:
        return self.hidden.dealt[: self.seen.players + 1, :, 0].ravel().tolist()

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

    def _is_move(self, number: int) -> bool:
        return moves.is_move(number)

    def candidate_moves(self) -> list[int]:
        exchanges = [*(swap(give, take) for give in self.view.hand for take in self.view.middle), SWAP_ALL]
        return [*exchanges, PASS, KNOCK, *map(and_knock, exchanges), KEEP, BLIND]

    def _make_and_narrate(self, position: int, move: int) -> None:
        old_middle = self._middle()
        middles_before = self.hidden.new_middles[0]
        make_moves(self.hidden, self.seen)
        self._narrate_move(position, move, old_middle)
        if self.hidden.new_middles[0] != middles_before:
            self._take_new_middle()

    # Words

    def _describe_broken_rule(self, verdict: int) -> str:
        return narration.describe_broken_rule(verdict, self.view, self.rules)

    def _describe_table(self) -> str:
        middle = "face down: keep, or blind" if self.view.must_choose else cards.show(self._middle())
        return f"The middle is {middle}."

    def _narrate_table(self) -> None:
        if not self.seen.is_dealers_choice:
            self.narrate(f"  {self._describe_table()}")

    def _narrate_move(self, position: int, move: int, old_middle: list[int]) -> None:
        seat = self._seat_at(position)
        deed = f"  Seat {seat + 1} {narration.describe_move(move, old_middle)}"
        middle = "" if move in (PASS, KNOCK) else f" The middle is {cards.show(self._middle())}."
        self.narrate(f"{deed}, holding {self._describe_hand(position)}.{middle}", owner=seat, masked=f"{deed}.{middle}")
