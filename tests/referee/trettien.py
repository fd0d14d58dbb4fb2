"""The rules of Trettien, in the order that they come up. Seats count from 0 here, and from 1 in results."""

from collections import Counter

from referee.cards import SUITS, rank_of, suit_of
from referee.errors import RuleBroken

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
}
POINTS = {"6": 6, "7": 7, "8": 8, "9": 9, "10": 10, "J": 10, "Q": 10, "K": 10, "A": 11}
FIRE = 32
COUNTER_OF_ENDING = {"knock": "ended_by_knock", "31": "ended_by_31", "stall": "stalls"}


def deck_of(rules):
    """The deck runs from the sevens up. deck=36 adds the sixes."""
    ranks = [rank for rank in POINTS if rank != "6" or rules["deck"] == 36]
    return {rank + suit for rank in ranks for suit in SUITS}


def hand_value(hand, rules):
    """A hand is worth the points of its best suit. Three of a kind has a value of its own."""
    ranks = {rank_of(card) for card in hand}
    if ranks == {"A"} and rules["three_aces"] == "fire":
        return FIRE
    if len(ranks) == 1 and rules["three_of_a_kind"] != "none":
        return rules["three_of_a_kind"]
    return max(sum(POINTS[rank_of(card)] for card in hand if suit_of(card) == suit) for suit in SUITS)


class Trettien:
    """Follows the record of one game."""

    def __init__(self, record):
        self.record = record
        self.rules = DEFAULTS | record.get("rules", {})
        self.players = record["players"]
        self.lives = [self.rules["lives"]] * self.players  # None for a seat that is out
        self.places = [1] * self.players
        self.opener = 0  # this seat opens the next round, or else the first after it that is still in
        self.mover = None  # None between rounds
        self.round_results = []
        self.counts = Counter()  # named as the engine's counters are

    def follow_record(self):
        """Yields each move of the record just before playing it."""
        for recorded_round in self.record["rounds"]:
            if self.mover is not None or len(self.seats_still_in()) == 1:
                raise RuleBroken("No round can start now.")
            self.start_round(recorded_round["cards"].split())
            for move in recorded_round["moves"]:
                yield move
                if move not in self.legal_moves():
                    raise RuleBroken(f"The move {move} is illegal.")
                self.play(move)

    def value(self, hand):
        return hand_value(hand, self.rules)

    def seats_still_in(self):
        """Returns them clockwise, from the one that opens."""
        seats = [(self.opener + step) % self.players for step in range(self.players)]
        return [seat for seat in seats if self.lives[seat] is not None]

    # The start of a round

    def start_round(self, cards):
        """Everyone is dealt three cards, and three more go in the middle. A dealt 31 ends the round at once."""
        self.cards_to_come = cards
        self.deck = deck_of(self.rules)
        self.stock = set(self.deck)
        self.set_aside = set()  # the old middles
        self.turn_order = self.seats_still_in()  # the dealer is last
        self.turns_played = 0
        self.passes_in_a_row = 0
        self.knocker = None
        self.is_dealers_choice = self.rules["dealer_choice"]
        self.shown = set()  # every card that has lain open in this round
        self.known = {seat: set() for seat in self.turn_order}  # the cards that a seat was seen to take, and holds

        self.hands = {seat: self.deal_three() for seat in self.turn_order}
        if any(self.value(hand) >= 31 for hand in self.hands.values()):
            self.end_round("31")
            return

        self.middle = self.deal_three()
        if self.is_dealers_choice:
            self.mover = self.turn_order[-1]
        else:
            self.shown |= set(self.middle)
            self.mover = self.turn_order[0]

    def deal_three(self):
        """Returns the record's next three cards, which must come from the stock."""
        three = self.cards_to_come[:3]
        if len(set(three) & self.stock) != 3:
            raise RuleBroken(f"The stock cannot give {three}.")
        self.cards_to_come = self.cards_to_come[3:]
        self.stock -= set(three)
        return three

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

    def may_knock(self):
        """A round has one knock, which may not come before the turn that knock_from names."""
        turns_to_wait = {"first_turn": 0, "second_turn": 1, "second_circuit": len(self.turn_order)}
        return self.knocker is None and self.turns_played >= turns_to_wait[self.rules["knock_from"]]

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

        if self.value(self.hands[seat]) >= 31:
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

    def seat_after(self, seat):
        return self.turn_order[(self.turn_order.index(seat) + 1) % len(self.turn_order)]

    def has_stalled(self):
        """After max_circuits with no knock, the hands are shown."""
        return self.knocker is None and self.turns_played == self.rules["max_circuits"] * len(self.turn_order)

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
        self.middle = self.deal_three()
        self.shown |= set(self.middle)

    # The end of a round

    def end_round(self, ending):
        """The hands are shown, the losers pay, and the next seat opens."""
        values = {seat: self.value(hand) for seat, hand in self.hands.items()}
        losses = self.lives_lost(values)
        going_out = [seat for seat, loss in losses.items() if self.goes_out(seat, loss)]
        survivors = len(values) - len(going_out)
        if survivors == 0:
            # A round that would put everyone out costs nobody a life.
            losses = {}

        for seat, loss in losses.items():
            if seat in going_out:
                self.lives[seat] = None
                self.places[seat] = survivors + 1  # those who go out together share the better place
            else:
                self.lives[seat] -= loss

        self.note_round(ending, values, losses)
        self.opener = self.turn_order[0] + 1
        self.mover = None

    def lives_lost(self, values):
        """Returns the loss of each seat that has one.

        Fire costs all the others a life. So does 31, unless thirty_one_costs=lowest. Otherwise the lowest hands lose
        a life, and a knocker among them loses knocker_penalty. A 31 is never among them.
        """
        highest = max(values.values())
        if highest == FIRE or (highest == 31 and self.rules["thirty_one_costs"] == "all_others"):
            return {seat: 1 for seat, value in values.items() if value < highest}

        lowest = min(values.values())
        losers = [seat for seat, value in values.items() if value == lowest and value < 31]
        return {seat: self.rules["knocker_penalty"] if seat == self.knocker else 1 for seat in losers}

    def goes_out(self, seat, loss):
        """A player with no lives left is out, or swims on until the next loss."""
        fewest_lives = 0 if self.rules["swimming"] else 1
        return self.lives[seat] - loss < fewest_lives

    # Results

    def note_round(self, ending, values, losses):
        self.round_results.append(
            {
                "ended_by": ending,
                "values": [values.get(seat) for seat in range(self.players)],
                "losers": sorted(seat + 1 for seat in losses),
            }
        )
        self.counts["rounds"] += 1
        self.counts["turns"] += self.turns_played
        self.counts[COUNTER_OF_ENDING[ending]] += 1
        if self.knocker is not None:
            self.counts["knocks"] += 1
        if self.knocker in losses:
            self.counts["knocker_losses"] += 1

    def result(self):
        """The last player in wins. Returns how the game stands, as `cardsim.replay` does."""
        still_in = self.seats_still_in()
        is_over = len(still_in) == 1
        next_to_move = still_in[0] if self.mover is None else self.mover
        return {
            "finished": is_over,
            "to_move": None if is_over else next_to_move + 1,
            "winners": [still_in[0] + 1] if is_over else [],
            "lives": self.lives,
            "rounds": self.round_results,
        }
