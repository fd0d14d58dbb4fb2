"""One game of Trettien, played move by move in lane 0 of the engine."""

from cardsim.compiled.bits import has_bit
from cardsim.compiled.jit import kernel
from cardsim.core.match import Line
from cardsim.games.thirty_one.play.match import SharedMatch
from cardsim.games.trettien import GAME
from cardsim.games.trettien.engine import moves
from cardsim.games.trettien.engine.dealing import new_middle, stock_of
from cardsim.games.trettien.engine.driver import ENGINE
from cardsim.games.trettien.engine.state import Hidden, Seen
from cardsim.games.trettien.play import narration
from cardsim.games.trettien.play.typed_cards import check_new_middle, check_round_cards
from cardsim.games.trettien.view import KNOCK, PASS, UNKNOWN, View
from cardsim.text import cards

_stock_of = kernel(stock_of)
_new_middle = kernel(new_middle)


class TrettienMatch(SharedMatch):
    game = GAME
    engine = ENGINE
    view_class = View
    seen_class = Seen
    move_help = "swap GIVE TAKE (as in swap 7C AH), swap-all, pass or knock"
    unknown = UNKNOWN
    table_cards = 3
    table_cards_in_words = "three for the middle"
    about_lacking_cards = "Everyone has passed, and the round's cards lack the three of the new middle."
    hidden: Hidden
    seen: Seen
    view: View

    def _middle(self) -> list[int]:
        return sorted(self.seen.middle[:, 0].tolist())

    # Dealing

    def _check_round_cards(self, given: list[int]) -> None:
        check_round_cards(given, self.seen.house_rules)

    def _dealt_cards(self) -> list[int]:
        return self.hidden.dealt[: self.seen.players + 1, :, 0].ravel().tolist()

    def _deal_left_off_cards(self) -> None:
        if self.lacks_cards:
            self._take_new_middle()

    def _take_new_cards(self, move: int) -> None:
        # When everyone has passed, the engine deals a new middle and sets its count of passes back to 0.
        if move == PASS and self.seen.passes[0] == 0:
            self.rounds[-1].cards_needed += 3
            self._take_new_middle()

    def _take_new_middle(self) -> None:
        """Puts the round's next cards in place of the middle that the engine has just dealt.

        A match that deals for itself first adds the engine's cards to the round's, where those have run out.
        """
        this_round = self.rounds[-1]
        places = slice(this_round.cards_needed - 3, this_round.cards_needed)
        stock = _stock_of(self.hidden, self.seen, 0)
        if self.deals_for_itself:
            # A record's card may be in a hand by now, if the play has left the record's.
            given = [card for card in this_round.cards[places] if has_bit(stock, card)]
            dealt = _new_middle(self.hidden, 0, stock)  # the view's is sorted by now, and a record's is not
            this_round.cards[places] = list(dict.fromkeys([*given, *dealt]))[:3]
        if not self.lacks_cards:
            check_new_middle(this_round.cards[places], stock)
            self.seen.middle[:, 0] = this_round.cards[places]
            self.open_turn()

    # Moving

    def _is_move(self, number: int) -> bool:
        return moves.is_move(number)

    # Words

    def _describe_broken_rule(self, verdict: int) -> str:
        return narration.describe_broken_rule(verdict, self.view, self.rules)

    def _describe_table(self) -> str:
        middle = "face down: keep, or blind" if self.view.must_choose else cards.show(self._middle())
        return f"The middle is {middle}."

    def narrate_table(self) -> list[Line]:
        return [] if self.seen.is_dealers_choice else [Line(f"  {self._describe_table()}")]

    def play_and_narrate(self, move: int) -> list[Line]:
        position = self.seen.position
        seat = self.seat_at(position)
        deed = f"  Seat {seat + 1} {narration.describe_move(move, self._middle())}"
        cards_needed_before = self.rounds[-1].cards_needed
        self.play(move)

        middle = cards.show(self._middle())
        table = "" if move in (PASS, KNOCK) else f" The middle is {middle}."
        lines = [Line(f"{deed}, holding {self.describe_hand(position)}.{table}", seat, masked=f"{deed}.{table}")]
        if self.rounds[-1].cards_needed > cards_needed_before and not self.lacks_cards:
            source = "" if self.seen.set_aside[0] else ", from a reshuffled stock,"
            lines.append(Line(f"  Everyone has passed. The new middle{source} is {middle}."))
        return lines
