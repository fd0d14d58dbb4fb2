"""The rules that Trettien and Scat share, in the order that they come up.

Seats count from 0 here, and from 1 in results.
"""

from collections import Counter
from functools import cache

from referee.cards import RANKS, SUITS, rank_of, suit_of
from referee.errors import RuleBroken

POINTS = {str(number): number for number in range(2, 11)} | {"J": 10, "Q": 10, "K": 10, "A": 11}
FIRE = 32
COUNTER_OF_ENDING = {"knock": "ended_by_knock", "31": "ended_by_31", "stall": "stalls"}


def hand_value(hand, rules):
    return _value_of(tuple(sorted(hand)), rules["three_aces"], rules["three_of_a_kind"])


@cache
def _value_of(hand, three_aces, three_of_a_kind):
    """A hand is worth the points of its best suit. Three of a kind has a value of its own."""
    ranks = {rank_of(card) for card in hand}
    if ranks == {"A"} and three_aces == "fire":
        return FIRE
    if len(ranks) == 1 and three_of_a_kind != "none":
        return three_of_a_kind
    return max(sum(POINTS[rank_of(card)] for card in hand if suit_of(card) == suit) for suit in SUITS)


class ThirtyOne:
    """Follows the record of one game. A subclass has `defaults`, `start_round`, `legal_moves` and `play`."""

    def __init__(self, record):
        self.record = record
        self.rules = self.defaults | record.get("rules", {})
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

    def seat_after(self, seat):
        return self.turn_order[(self.turn_order.index(seat) + 1) % len(self.turn_order)]

    # The start of a round

    def deal_hands(self, cards, deck):
        """Everyone is dealt three cards. A dealt 31 ends the round at once. Tells whether the round goes on."""
        self.cards_to_come = cards
        self.deck = deck
        self.stock = set(deck)
        self.turn_order = self.seats_still_in()  # the dealer is last
        self.turns_played = 0
        self.knocker = None
        self.shown = set()  # every card that has lain open in this round
        self.known = {seat: set() for seat in self.turn_order}  # the cards that a seat was seen to take, and holds

        self.hands = {seat: self.deal(3) for seat in self.turn_order}
        if any(self.ends_round(self.value(hand)) for hand in self.hands.values()):
            self.end_round("31")
            return False
        self.mover = self.turn_order[0]
        return True

    def deal(self, count):
        """Returns the record's next cards, which must come from the stock."""
        cards = self.cards_to_come[:count]
        if len(set(cards) & self.stock) != count:
            raise RuleBroken(f"The stock cannot give {cards}.")
        self.cards_to_come = self.cards_to_come[count:]
        self.stock -= set(cards)
        return cards

    # Knocking

    def may_knock(self):
        """A round has one knock, which may not come before the turn that knock_from names."""
        turns_to_wait = {"first_turn": 0, "second_turn": 1, "second_circuit": len(self.turn_order)}
        return self.knocker is None and self.turns_played >= turns_to_wait[self.rules["knock_from"]]

    # The end of a round

    def ends_round(self, value):
        """A 31 or fire ends the round at once, unless instant_31=false."""
        return value >= 31 and self.rules.get("instant_31", True)

    def has_stalled(self):
        """After max_circuits with no knock, the hands are shown."""
        return self.knocker is None and self.turns_played == self.rules["max_circuits"] * len(self.turn_order)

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

        Fire that ends the round costs all the others a life. So does 31, unless thirty_one_costs=lowest.
        Otherwise the lowest hands lose a life, and a knocker among them loses knocker_penalty.
        """
        highest = max(values.values())
        if self.ends_round(highest) and (highest == FIRE or self.rules["thirty_one_costs"] == "all_others"):
            return {seat: 1 for seat, value in values.items() if value < highest}

        losers = self.lowest_seats(values)
        if self.knocker in losers and len(losers) > 1 and self.rules["knocker_tie"] == "safe":
            losers.remove(self.knocker)
        return {seat: self.rules["knocker_penalty"] if seat == self.knocker else 1 for seat in losers}

    def lowest_seats(self, values):
        """A hand that ended the round is never lowest. Under ranked_triples only the lowest three of a kind is."""
        lowest = min(values.values())
        seats = [seat for seat, value in values.items() if value == lowest and not self.ends_round(value)]
        if not self.rules["ranked_triples"] or self.rules["three_of_a_kind"] == "none":
            return seats
        triples = [seat for seat in seats if len({rank_of(card) for card in self.hands[seat]}) == 1]
        triples.sort(key=lambda seat: RANKS.index(rank_of(self.hands[seat][0])))
        return [seat for seat in seats if seat not in triples[1:]]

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
