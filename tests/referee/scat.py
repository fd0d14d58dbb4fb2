"""Scat's own rules, in the order that they come up. Seats count from 0 here, and from 1 in results."""

from typing import NamedTuple

from referee.cards import DECK
from referee.thirty_one import ThirtyOne

DEFAULTS = {
    "knock_from": "first_turn",
    "lives": 3,
    "swimming": True,
    "three_of_a_kind": "none",
    "three_aces": "triple",
    "thirty_one_costs": "all_others",
    "knocker_penalty": 2,
    "ranked_triples": False,
    "knocker_tie": "safe",
    "max_circuits": 50,
    "instant_31": True,
}


class Turn(NamedTuple):
    """What everyone sees of a turn."""

    seat: int
    deed: str  # take, draw or knock
    top: str
    discarded: str | None


class Scat(ThirtyOne):
    defaults = DEFAULTS

    def start_round(self, cards):
        """After the hands, one card starts the discard pile."""
        if not self.deal_hands(cards, set(DECK)):
            return
        self.pile = self.deal(1)  # its top comes last
        self.shown |= set(self.pile)
        self.drawn = None
        self.public_turns = []

    def legal_moves(self):
        """A turn is to take the top discard and give up another card, to draw and then discard, or to knock."""
        if self.mover is None:
            return set()
        hand = self.hands[self.mover]
        if self.drawn:
            return {f"discard {card}" for card in [*hand, self.drawn]}
        moves = {"draw", *(f"take {card}" for card in hand)}
        return moves | {"knock"} if self.may_knock() else moves

    def play(self, move):
        seat = self.mover
        top = self.pile[-1]
        match move.split():
            case ["draw"]:
                [self.drawn] = self.deal(1)
            case ["discard", card]:
                self.hands[seat].append(self.drawn)
                self.drawn = None
                self.give_up(card)
                self.end_turn(Turn(seat, "draw", top, card))
            case ["take", card]:
                self.hands[seat].append(self.pile.pop())
                self.known[seat].add(top)
                self.give_up(card)
                self.end_turn(Turn(seat, "take", top, card))
            case ["knock"]:
                self.knocker = seat
                self.end_turn(Turn(seat, "knock", top, None))

    def give_up(self, card):
        self.hands[self.mover].remove(card)
        self.known[self.mover].discard(card)
        self.pile.append(card)
        self.shown.add(card)

    def end_turn(self, turn):
        """A 31 counts after the discard. The turn that empties the stock is the round's last."""
        self.public_turns.append(turn)
        self.turns_played += 1
        self.mover = self.seat_after(turn.seat)
        if self.ends_round(self.value(self.hands[turn.seat])):
            self.end_round("31")
        elif self.mover == self.knocker or (not self.stock and self.knocker is not None):
            self.end_round("knock")
        elif self.has_stalled() or not self.stock:
            self.end_round("stall")
