"""Trettien's own rules, in the order that they come up. Seats count from 0 here, and from 1 in results."""

from referee.cards import DECK
from referee.thirty_one import ThirtyOne

DEFAULTS = {
    "knock_from": "second_turn",
    "lives": 3,
    "swimming": True,
    "deck": 32,
    "three_of_a_kind": 30.5,
    "three_aces": "triple",
    "thirty_one_costs": "all_others",
    "knock_after_swap": False,
    "knocker_penalty": 1,
    "passing": True,
    "dealer_choice": False,
    "short_stock": "reshuffle",
    "max_circuits": 50,
    "ranked_triples": False,
    "knocker_tie": "loses",
}


def deck_of(rules):
    """The deck runs from the sevens up. deck=36 adds the sixes."""
    return set(DECK[-rules["deck"] :])


class Trettien(ThirtyOne):
    defaults = DEFAULTS

    def start_round(self, cards):
        """After the hands, three more cards go in the middle."""
        if not self.deal_hands(cards, deck_of(self.rules)):
            return
        self.set_aside = set()  # the old middles
        self.passes_in_a_row = 0
        self.is_dealers_choice = self.rules["dealer_choice"]
        self.middle = self.deal(3)
        if self.is_dealers_choice:
            self.mover = self.turn_order[-1]
        else:
            self.shown |= set(self.middle)

    # Which moves are legal

    def legal_moves(self):
        """A turn is to swap one card, swap all three, pass or knock. The dealer's choice is to keep or go blind."""
        if self.mover is None:
            return set()
        if self.is_dealers_choice:
            return {"keep", "blind"}

        swaps = {f"swap {give} {take}" for give in self.hands[self.mover] for take in self.middle}
        swaps.add("swap-all")
        moves = set(swaps)
        if self.may_pass():
            moves.add("pass")
        if self.may_knock():
            moves.add("knock")
        if self.may_knock() and self.rules["knock_after_swap"]:
            moves |= {f"{swap} knock" for swap in swaps}
        return moves

    def may_pass(self):
        """Under passing=false nobody may pass until someone has knocked."""
        return self.rules["passing"] or self.knocker is not None

    # What a move does

    def play(self, move):
        seat = self.mover
        self.move_cards(seat, move)
        self.shown |= set(self.middle)

        if self.is_dealers_choice:
            self.is_dealers_choice = False  # it does not count as a turn
        else:
            self.turns_played += 1
        self.passes_in_a_row = self.passes_in_a_row + 1 if move == "pass" else 0
        if move.endswith("knock"):
            self.knocker = seat
        self.mover = self.seat_after(seat)

        if self.ends_round(self.value(self.hands[seat])):
            self.end_round("31")
        elif self.mover == self.knocker:
            self.end_round("knock")
        elif self.has_stalled():
            self.end_round("stall")
        elif self.passes_in_a_row == len(self.turn_order):
            self.renew_middle()

    def move_cards(self, seat, move):
        """A swap trades one card with the middle, or all three. Everyone sees what is taken, unless it is blind."""
        hand = self.hands[seat]
        match move.split():
            case ["swap", give, take, *_]:
                hand[hand.index(give)] = take
                self.middle[self.middle.index(take)] = give
                self.known[seat].discard(give)
                self.known[seat].add(take)
            case ["swap-all", *_]:
                self.hands[seat] = self.middle
                self.middle = hand
                self.known[seat] = set(self.hands[seat])
            case ["blind"]:
                self.hands[seat] = self.middle
                self.middle = hand

    def renew_middle(self):
        """When everyone has passed, the middle is set aside and a new one is dealt.

        If the stock is too short for that, the old middles are shuffled into it, or else the hands are shown.
        """
        self.passes_in_a_row = 0
        self.set_aside |= set(self.middle)
        if len(self.stock) < 3:
            if self.rules["short_stock"] == "showdown":
                self.end_round("stall")
                return
            self.stock |= self.set_aside
            self.set_aside = set()
        self.middle = self.deal(3)
        self.shown |= set(self.middle)
