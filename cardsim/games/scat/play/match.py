"""One game of Scat, played move by move in lane 0 of the engine."""

from random import Random

from cardsim.core.match import Line
from cardsim.games.scat import GAME
from cardsim.games.scat.engine import moves
from cardsim.games.scat.engine.driver import ENGINE
from cardsim.games.scat.engine.rules import stock_after_deal
from cardsim.games.scat.engine.state import Hidden, Seen
from cardsim.games.scat.engine.stock import draw_down_to
from cardsim.games.scat.play import narration
from cardsim.games.scat.view import DRAW, UNKNOWN, View
from cardsim.games.thirty_one.play.match import SharedMatch
from cardsim.text import cards
from cardsim.text.wording import counted


class ScatMatch(SharedMatch):
    game = GAME
    engine = ENGINE
    view_class = View
    seen_class = Seen
    move_help = "draw and then discard CARD; or take GIVE (take 7C gives your 7C for the top discard); or knock"
    unknown = UNKNOWN
    table_cards = 1
    table_cards_in_words = "one for the discard pile"
    about_lacking_cards = "The round's cards lack the one that was just drawn from the stock."
    hidden: Hidden
    seen: Seen
    view: View

    # Dealing

    def _check_round_cards(self, given: list[int]) -> None:
        cards.refuse_repeats(given)

    def _dealt_cards(self) -> list[int]:
        """Returns the whole deck, by drawing the rest of it. From then on `_put_in_drawn_card` supplies the draws."""
        size = stock_after_deal(int(self.seen.players))
        draw_down_to(self.hidden, 0, size, 0)
        dealt = self.hidden.dealt[:, :, 0].ravel()[: cards.CARD_COUNT - size]
        return [*dealt.tolist(), *self.hidden.stock_cards[0, :size][::-1].tolist()]

    def _deal_left_off_cards(self) -> None:
        given = self.rounds[-1].cards
        left_off = sorted(set(range(cards.CARD_COUNT)) - set(given))
        Random(int(self.hidden.round_key[0])).shuffle(left_off)
        given += left_off
        if self.view.must_discard:
            self._put_in_drawn_card()

    def _take_new_cards(self, move: int) -> None:
        if move == DRAW:
            self.rounds[-1].cards_needed += 1
            self._put_in_drawn_card()

    def _put_in_drawn_card(self) -> None:
        """Puts the round's next card in place of the one that the engine has just drawn."""
        this_round = self.rounds[-1]
        if not self.lacks_cards:
            self.seen.drawn[0] = this_round.cards[this_round.cards_needed - 1]
            self.open_turn()

    # Moving

    def _is_move(self, number: int) -> bool:
        return moves.is_move(number)

    # Words

    def _describe_broken_rule(self, verdict: int) -> str:
        return narration.describe_broken_rule(verdict, self.view, self.rules)

    def _describe_table(self) -> str:
        view = self.view
        stock = f"The stock has {counted(view.stock, 'card')}."
        if view.must_discard:
            return f"The draw is {cards.show([view.drawn])}, so discard one of the four. {stock}"
        lowest = [view.hand[0]]
        how_to_take = f'"take {cards.spell(lowest)}" would give {cards.show(lowest)} for it'
        return f"The top discard is {cards.show([view.top])}, and {how_to_take}. {stock}"

    def narrate_table(self) -> list[Line]:
        return [Line(f"  The discard pile starts with {cards.show([self.view.top])}.")]

    def play_and_narrate(self, move: int) -> list[Line]:
        position = self.seen.position
        seat = self.seat_at(position)
        deed = f"  Seat {seat + 1} {narration.describe_move(move, self.view.top)}"
        self.play(move)
        if move != DRAW:
            return [Line(f"{deed}, holding {self.describe_hand(position)}.", owner=seat, masked=f"{deed}.")]
        card = "a card that the record leaves off" if self.lacks_cards else cards.show([self.view.drawn])
        remark = " That was the last card of the stock." if self.view.stock == 0 else ""
        return [Line(f"{deed} {card}.{remark}", owner=seat, masked=f"{deed}.{remark}")]
