"""One game of Trettien, move by move and in words."""

from collections.abc import Sequence

from cardsim.compiled.jit import kernel
from cardsim.compiled.state import layout_of
from cardsim.compiled.words import has_bit
from cardsim.core import cards
from cardsim.core.match import Line
from cardsim.core.view import NOBODY
from cardsim.errors import InputError
from cardsim.games.thirty_one.match import SharedMatch, describe_hand, describe_illegal_knocks
from cardsim.games.thirty_one.sight import Deck, PublicMove, Sight
from cardsim.games.thirty_one.single_game import Resumption
from cardsim.games.trettien import GAME
from cardsim.games.trettien.engine import moves, rules
from cardsim.games.trettien.engine.dealing import new_middle, stock_of
from cardsim.games.trettien.engine.driver import ENGINE
from cardsim.games.trettien.engine.moves import KNOCK, PASS
from cardsim.games.trettien.engine.state import Hidden, Seen, empty_lanes
from cardsim.games.trettien.view import BLIND, KEEP, UNKNOWN, View
from cardsim.text.sayings import Saying

_DEEDS: dict[int, str] = {
    PASS: "passes",
    KNOCK: "knocks",
    KEEP: "keeps the dealt cards",
    BLIND: "takes the unseen middle",
}

_stock_of = kernel(stock_of)
_new_middle = kernel(new_middle)


class TrettienMatch(SharedMatch):
    game = GAME
    engine = ENGINE
    view_class = View
    hidden_layout = layout_of(Hidden)
    empty_lanes = staticmethod(empty_lanes)
    move_help = "give CARD take CARD (as in give 7C take AH, or swap 7C AH), swap all, pass or knock"
    unknown = UNKNOWN
    cards_taken_per_turn = 3
    hidden: Hidden
    seen: Seen
    view: View

    @property
    def known_middle(self) -> list[int]:
        """The middle, with UNSEEN for each stand-in."""
        this_round = self.rounds[-1]
        stand_ins = {this_round.cards[place] for place in this_round.gaps.places} if self.lacks_cards else set()
        return sorted(cards.UNSEEN if card in stand_ins else card for card in self.seen.middle[:, 0].tolist())

    # Dealing

    @property
    def deck(self) -> Deck:
        lowest_card = int(self.seen.house_rules.lowest_card)
        fewest_places = 3 * int(self.between_rounds.players) + 3
        return Deck(range(lowest_card, cards.CARD_COUNT), table_cards=3, fewest_places=fewest_places)

    def check_in_deck(self, given: list[int]) -> None:
        deck = self.deck.cards
        for card in given:
            if card not in deck:
                raise InputError(
                    f"{cards.spell([card])} is not in the {len(deck)}-card deck, which runs from "
                    f"{cards.RANKS[cards.rank_of(deck[0])]} to A. The 31 with 52 cards is the game scat."
                )

    def _dealt_cards(self) -> list[int]:
        return self.hidden.dealt[: self.seen.players + 1, :, 0].ravel().tolist()

    def skip_to(self, resumed: Resumption) -> None:
        super().skip_to(resumed)
        seen = self.seen
        seen.is_dealers_choice = False
        seen.middle[:, 0] = self.hidden.dealt[seen.players, :, 0]
        if resumed.knocker != NOBODY:
            seen.last_move[resumed.knocker, 0] = KNOCK
            seen.left_behind[resumed.knocker, :, 0] = seen.middle[:, 0]

    def face_up_places(self) -> range:
        this_round = self.rounds[-1]
        went_blind = bool(this_round.moves) and this_round.moves[0] == BLIND
        is_first_middle_face_down = went_blind or self.seen.is_dealers_choice
        return range(3 * len(this_round.seats) + (3 if is_first_middle_face_down else 0), this_round.cards_needed)

    def _take_new_cards(self, move: int) -> None:
        """Puts the round's next cards in place of a middle that the engine has just dealt.

        Where those have run out, the engine's cards stay. They are stand-ins, unless the match deals for itself.
        """
        # When everyone has passed, the engine deals a new middle and sets its count of passes back to 0.
        if move != PASS or self.seen.passes[0] > 0:
            return
        this_round = self.rounds[-1]
        start = this_round.cards_needed
        this_round.cards_needed += 3
        stock = _stock_of(self.hidden, self.seen, 0)
        listed = this_round.cards[start : start + 3]
        # A record's card may be in a hand by now, if the play has left the record's.
        given = [card for card in listed if has_bit(stock, card)]
        if not self.deals_for_itself:
            cards.refuse_repeats(listed)
            if lacking := [card for card in listed if card not in given]:
                raise InputError(f"The new middle cannot hold {cards.spell(lacking)}, which is not in the stock.")
            stand_ins = this_round.gaps.places.union(range(start + len(given), start + 3))
            this_round.gaps = this_round.gaps._replace(places=stand_ins)
        dealt = _new_middle(self.hidden, 0, stock)  # the view's is sorted by now, and a record's is not
        middle = list(dict.fromkeys([*given, *dealt]))[:3]
        this_round.cards[start : start + 3] = middle
        self.seen.middle[:, 0] = middle
        self.open_turn()

    # Moving

    def add_moves(
        self, sight: Sight, told_moves: Sequence[tuple[int, Sequence[int]]], resumed: Resumption | None
    ) -> None:
        middle_places = range(3 * sight.players, 3 * sight.players + 3)
        middle = sight.cards[middle_places.start : middle_places.stop]
        offset = resumed.turns % sight.players if resumed else rules.first_offset(sight.players, self.seen.house_rules)
        passes = 0
        for move, laid_down in told_moves:
            action = moves.decode(move)
            if action.kind == moves.KIND_SWAP:
                sight.add(PublicMove(offset, move, given=[action.give], taken=[action.take]))
                middle = [action.give if card == action.take else card for card in middle]
            elif action.kind in (moves.KIND_SWAP_ALL, moves.KIND_BLIND):
                hand = list(laid_down or sight.known_cards(offset))
                if len(hand) < 3:
                    raise InputError("Name the three cards that it lays down, as in swap-all 7C 8D 9C.")
                if move == BLIND:
                    sight.add(PublicMove(offset, move, given=hand, drawn=middle_places))
                else:
                    sight.add(PublicMove(offset, move, given=hand, taken=middle))
                middle = hand
            else:
                sight.add(PublicMove(offset, move))

            offset = (offset + 1) % sight.players
            passes = rules.passes_after_turn(action, passes)
            if rules.needs_new_middle(passes, sight.players):
                passes = 0
                middle_places = range(middle_places.stop, middle_places.stop + 3)
                middle = sight.cards[middle_places.start : middle_places.stop]

    # Words

    def move_saying(self, move: int) -> Saying:
        return moves.move_saying(move)

    def _describe_broken_rule(self, verdict: int) -> str:
        sentences = {
            **describe_illegal_knocks(self.rules, self.view.players),
            rules.NOT_A_TURN: "Only the dealer chooses keep or blind, before the first turn and under dealer_choice.",
            rules.NOT_A_CHOICE: "Under dealer_choice a round starts with the dealer's keep or blind.",
            rules.NOT_HELD: f"The card to give is not in the hand, which is {cards.show(self.view.hand)}.",
            rules.NOT_IN_MIDDLE: f"The card to take is not in the middle, which is {cards.show(self.view.middle)}.",
            rules.SWAP_AND_KNOCK: "A player may not swap and knock in one turn, unless knock_after_swap=true.",
            rules.NO_PASSING: "With passing=false, a player must swap or knock until someone has knocked.",
        }
        return sentences[verdict]

    def describe_table(self) -> str:
        middle = "face down: keep the cards, or go blind" if self.view.must_choose else cards.show(self.known_middle)
        return f"The middle is {middle}."

    def narrate_table(self) -> list[Line]:
        return [] if self.seen.is_dealers_choice else [Line(f"  {self.describe_table()}")]

    def play_and_narrate(self, move: int) -> list[Line]:
        offset = self.seen.offset
        seat = self.seat_at(offset)
        deed = f"  {self.name_of(seat)} {_describe_move(move, self.known_middle)}"
        cards_needed_before = self.rounds[-1].cards_needed
        self.play(move)

        middle = cards.show(self.known_middle)
        table = "" if move in (PASS, KNOCK) else f" The middle is {middle}."
        lines = [Line(f"{deed}, holding {describe_hand(self, offset)}.{table}", seat, masked=f"{deed}.{table}")]
        if self.rounds[-1].cards_needed > cards_needed_before:
            source = "" if self.seen.set_aside[0] else ", from a reshuffled stock,"
            lines.append(Line(f"  Everyone has passed. The new middle{source} is {middle}."))
        return lines


def _describe_move(move: int, middle: Sequence[int]) -> str:
    """Returns what a player does, as in "gives 7♣ for A♥". `middle` is the one before the move."""
    if move in _DEEDS:
        return _DEEDS[move]
    kind, knocks, give, take = moves.decode(move)
    if kind == moves.KIND_SWAP:
        deed = f"gives {cards.show([give])} for {cards.show([take])}"
    else:
        deed = f"swaps all three for {cards.show(middle)}"
    return f"{deed} and knocks" if knocks else deed


MATCH = TrettienMatch
