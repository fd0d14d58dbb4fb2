"""One game of Scat, move by move and in words."""

from collections.abc import Sequence

from cardsim.compiled.state import layout_of
from cardsim.core import cards
from cardsim.core.match import Line
from cardsim.core.view import NOBODY
from cardsim.errors import InputError
from cardsim.games.scat import GAME
from cardsim.games.scat.engine import moves, rules
from cardsim.games.scat.engine.dealing import draw_down_to
from cardsim.games.scat.engine.driver import ENGINE
from cardsim.games.scat.engine.moves import DRAW, KIND_KNOCK, KIND_NONE, KIND_TAKE, KNOCK, decode
from cardsim.games.scat.engine.rules import stock_after_deal
from cardsim.games.scat.engine.state import Hidden, Seen, empty_lanes, log_entry, row_of
from cardsim.games.scat.view import UNKNOWN, View
from cardsim.games.thirty_one.match import SharedMatch, describe_hand, describe_illegal_knocks
from cardsim.games.thirty_one.sight import Deck, PublicMove, Sight
from cardsim.games.thirty_one.single_game import Resumption
from cardsim.text.sayings import Saying
from cardsim.text.wording import counted


class ScatMatch(SharedMatch):
    game = GAME
    engine = ENGINE
    view_class = View
    hidden_layout = layout_of(Hidden)
    empty_lanes = staticmethod(empty_lanes)
    move_help = "draw and then discard CARD; or take CARD give CARD (as in take 5H give 7C); or knock"
    unknown = UNKNOWN
    cards_taken_per_turn = 1
    hidden: Hidden
    seen: Seen
    view: View

    is_stock_told = True  # False for a typed position that does not give the stock's size

    @property
    def knows_stock(self) -> bool:
        return self.is_stock_told and not self.rounds[-1].resumed

    # Dealing

    @property
    def deck(self) -> Deck:
        return Deck(range(cards.CARD_COUNT), table_cards=1, fewest_places=cards.CARD_COUNT)

    def _dealt_cards(self) -> list[int]:
        """Returns the whole deck, by drawing the rest of it. From then on `_take_new_cards` supplies the draws."""
        size = stock_after_deal(int(self.seen.players))
        draw_down_to(self.hidden, 0, size, 0)
        dealt = self.hidden.dealt[:, :, 0].ravel()[: cards.CARD_COUNT - size]
        return [*dealt.tolist(), *self.hidden.stock_cards[0, :size][::-1].tolist()]

    def skip_to(self, resumed: Resumption) -> None:
        super().skip_to(resumed)
        seen = self.seen
        seen.is_discarding = False
        seen.drawn[0] = UNKNOWN
        seen.stock[0] -= resumed.draws
        seen.turn_log[:, 0] = log_entry(KIND_NONE, UNKNOWN)
        if resumed.knocker != NOBODY:
            turns_since_knock = (resumed.turns - resumed.knocker) % int(seen.players)
            seen.turn_log[row_of(seen, turns_since_knock), 0] = log_entry(KIND_KNOCK, UNKNOWN)

    def face_up_places(self) -> range:
        first_discard = 3 * len(self.rounds[-1].seats)
        return range(first_discard, first_discard + 1)

    def _take_new_cards(self, move: int) -> None:
        if move == DRAW:
            this_round = self.rounds[-1]
            self.seen.drawn[0] = this_round.cards[this_round.cards_needed]
            this_round.cards_needed += 1
            self.open_turn()

    @property
    def known_top(self) -> int:
        """The top discard, or UNSEEN if it is a stand-in."""
        return cards.UNSEEN if self.lacks_cards else self.view.top

    @property
    def known_draw(self) -> int:
        """The card that has just been drawn, or UNSEEN if it is a stand-in."""
        this_round = self.rounds[-1]
        return cards.UNSEEN if this_round.cards_needed - 1 in this_round.gaps.places else self.view.drawn

    # Moving

    def add_moves(
        self, sight: Sight, told_moves: Sequence[tuple[int, Sequence[int]]], resumed: Resumption | None
    ) -> None:
        place = 3 * sight.players
        top = sight.cards[place]
        offset = resumed.turns % sight.players if resumed else 0
        for move, named_cards in told_moves:
            kind, give = moves.decode(move)
            if move == DRAW:
                place = min(place + 1, cards.CARD_COUNT - 1)
                for card in named_cards:
                    sight.see_card(place, card)
                sight.add(PublicMove(offset, move, drawn=[place]))
                continue
            if any(card != top for card in named_cards):
                raise InputError(f"The top discard is {cards.show([top])}.")
            given = [] if give == moves.NO_CARD else [give]
            sight.add(PublicMove(offset, move, given, taken=[top] if kind == moves.KIND_TAKE else []))
            top = give if given else top
            offset = (offset + 1) % sight.players

    # Words

    def move_saying(self, move: int) -> Saying:
        return moves.move_saying(move, self.view.top)

    def _describe_broken_rule(self, verdict: int) -> str:
        hand = self.known_hand(self.seen.offset)
        held = cards.show(sorted([*hand, self.known_draw]) if self.view.must_discard else hand)
        sentences = {
            **describe_illegal_knocks(self.rules, self.view.players),
            rules.NOT_A_TURN: "A discard comes only after a draw. A turn starts with draw, take GIVE or knock.",
            rules.NOT_HELD: f"The card to give is not in the hand, which is {held}.",
            rules.GIVES_TOP_BACK: (
                f"After take, name the card to give for the top discard: one of {held}. "
                "The discard itself cannot go back."
            ),
            rules.MUST_DISCARD: f"After a draw the only move is to discard one of {held}.",
        }
        return sentences[verdict]

    def describe_table(self) -> str:
        view = self.view
        bound = ""
        if not self.knows_stock:
            bound = "at most " if self.is_stock_told else "at least "
        stock = f"The stock has {bound}{counted(view.stock, 'card')}."
        if view.must_discard:
            return f"The draw is {cards.show([self.known_draw])}, so discard one of the four. {stock}"
        return f"The top discard is {cards.show([self.known_top])}. {stock}"

    def narrate_table(self) -> list[Line]:
        if self.rounds[-1].resumed:
            return [Line(f"  {self.describe_table()}")]
        return [Line(f"  The discard pile starts with {cards.show([self.known_top])}.")]

    def play_and_narrate(self, move: int) -> list[Line]:
        offset = self.seen.offset
        seat = self.seat_at(offset)
        deed = f"  {self.name_of(seat)} {_describe_move(move, self.view.top)}"
        self.play(move)
        if move != DRAW:
            return [Line(f"{deed}, holding {describe_hand(self, offset)}.", owner=seat, masked=f"{deed}.")]
        card = "" if self.known_draw == cards.UNSEEN else f" {cards.show([self.known_draw])}"
        remark = " That was the last card of the stock." if self.view.stock == 0 else ""
        return [Line(f"{deed}{card}.{remark}", owner=seat, masked=f"{deed}.{remark}")]


def _describe_move(move: int, top: int) -> str:
    """Returns what a player does, as in "takes A♥ and discards 7♣". `top` is the discard before the move."""
    if move == DRAW:
        return "draws"
    if move == KNOCK:
        return "knocks"
    kind, give = decode(move)
    discards = f"discards {cards.show([give])}"
    return f"takes {cards.show([top])} and {discards}" if kind == KIND_TAKE else discards


MATCH = ScatMatch
