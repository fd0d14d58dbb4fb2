from collections import Counter

from referee.cards import order, rank

DEFAULTS = {
    "knock_from": "second_turn", "lives": 3, "swimming": True, "deck": 32, "three_of_a_kind": 30.5,
    "three_aces": "triple", "thirty_one_costs": "all_others", "knock_after_swap": False, "knocker_penalty": 1,
    "passing": True, "dealer_choice": False, "short_stock": "reshuffle", "max_circuits": 50,
}  # fmt: skip
PIPS = {"6": 6, "7": 7, "8": 8, "9": 9, "10": 10, "J": 10, "Q": 10, "K": 10, "A": 11}


def value(hand, rules=DEFAULTS):
    ranks = {rank(card) for card in hand}
    if ranks == {"A"} and rules["three_aces"] == "fire":
        return 32
    if len(ranks) == 1 and rules["three_of_a_kind"] != "none":
        return rules["three_of_a_kind"]
    return max(sum(PIPS[rank(card)] for card in hand if card[-1] == suit) for suit in "CDHS")


class Trettien:
    def __init__(self, record):
        self.record, self.rules, self.players = record, DEFAULTS | record.get("rules", {}), record["players"]
        self.lives = [self.rules["lives"]] * self.players
        self.opener, self.rounds, self.counts = 0, [], Counter()
        self.places = [1] * self.players
        self.mover = None

    def still_in(self):
        seats = [(self.opener + step) % self.players for step in range(self.players)]
        return [seat for seat in seats if self.lives[seat] is not None]

    def moves(self):
        """Yields each move of the record just before playing it."""
        for each in self.record["rounds"]:
            assert self.mover is None and len(self.still_in()) > 1
            self.deal(each["cards"].split())
            for move in each["moves"]:
                yield move
                assert move in self.legal(), move
                self.play(move)

    def draw_three(self):
        three, self.cards = self.cards[:3], self.cards[3:]
        assert len(set(three)) == 3 and set(three) <= self.stock
        self.stock -= set(three)
        return three

    def deal(self, cards):
        self.deck = {r + suit for r in PIPS for suit in "CDHS" if r != "6" or self.rules["deck"] == 36}
        self.cards, self.stock, self.aside, self.order = cards, set(self.deck), set(), self.still_in()
        self.hands = {seat: self.draw_three() for seat in self.order}
        self.turns, self.passes, self.knocker, self.choosing = 0, 0, None, self.rules["dealer_choice"]
        self.known, self.shown = {seat: set() for seat in self.order}, set()
        if max(map(self.value, self.hands.values())) >= 31:
            return self.show("31")
        self.middle = self.draw_three()
        self.shown = set() if self.choosing else set(self.middle)
        self.mover = self.order[-1] if self.choosing else self.order[0]

    def value(self, hand):
        return value(hand, self.rules)

    def may_knock(self):
        wait = {"first_turn": 0, "second_turn": 1, "second_circuit": len(self.order)}[self.rules["knock_from"]]
        return self.knocker is None and self.turns >= wait

    def legal(self):
        if self.mover is None:
            return set()
        if self.choosing:
            return {"keep", "blind"}
        exchanges = {f"swap {give} {take}" for give in self.hands[self.mover] for take in self.middle} | {"swap-all"}
        moves = set(exchanges)
        if self.rules["passing"] or self.knocker is not None:
            moves.add("pass")
        if self.may_knock():
            moves.add("knock")
            if self.rules["knock_after_swap"]:
                moves |= {move + " knock" for move in exchanges}
        return moves

    def play(self, move):
        seat, words = self.mover, move.split()
        hand = self.hands[seat]
        if words[0] in ("swap-all", "blind"):
            self.hands[seat], self.middle = self.middle, hand
            self.known[seat] = set() if move == "blind" else set(self.hands[seat])
        elif words[0] == "swap":
            hand[hand.index(words[1])] = words[2]
            self.middle[self.middle.index(words[2])] = words[1]
            self.known[seat] = self.known[seat] - {words[1]} | {words[2]}
        self.shown |= set(self.middle)
        self.mover = self.order[(self.order.index(seat) + 1) % len(self.order)]
        self.turns += not self.choosing
        self.choosing = False
        self.passes = self.passes + 1 if move == "pass" else 0
        if words[-1] == "knock":
            self.knocker = seat
        if self.value(self.hands[seat]) >= 31:
            self.show("31")
        elif self.mover == self.knocker:
            self.show("knock")
        elif self.knocker is None and self.turns == self.rules["max_circuits"] * len(self.order):
            self.show("stall")
        elif self.passes == len(self.order):
            self.new_middle()

    def new_middle(self):
        self.passes = 0
        self.aside |= set(self.middle)
        if len(self.stock) < 3:
            if self.rules["short_stock"] == "showdown":
                return self.show("stall")
            self.stock, self.aside = self.deck - {card for hand in self.hands.values() for card in hand}, set()
        self.middle = self.draw_three()
        self.shown |= set(self.middle)

    def show(self, ending):
        values = {seat: self.value(hand) for seat, hand in self.hands.items()}
        top, bottom = max(values.values()), min(values.values())
        if top == 32 or (top == 31 and self.rules["thirty_one_costs"] == "all_others"):
            losses = {seat: 1 for seat in values if values[seat] < top}
        else:
            lowest = [seat for seat in values if values[seat] == bottom < 31]
            losses = {seat: self.rules["knocker_penalty"] if seat == self.knocker else 1 for seat in lowest}
        fewest = 0 if self.rules["swimming"] else 1
        out = [seat for seat, loss in losses.items() if self.lives[seat] - loss < fewest]
        if len(out) == len(values):
            losses, out = {}, []
        for seat, loss in losses.items():
            self.lives[seat] = None if seat in out else self.lives[seat] - loss
        for seat in out:
            self.places[seat] = len(values) - len(out) + 1
        shown = [values.get(seat) for seat in range(self.players)]
        self.rounds.append({"ended_by": ending, "values": shown, "losers": sorted(seat + 1 for seat in losses)})
        self.counts.update(
            turns=self.turns, rounds=1, knocks=self.knocker is not None, knocker_losses=self.knocker in losses
        )
        self.counts["stalls" if ending == "stall" else f"ended_by_{ending}"] += 1
        self.opener, self.mover = self.order[0] + 1, None

    def result(self):
        left = self.still_in()
        mover = None if len(left) == 1 else 1 + (left[0] if self.mover is None else self.mover)
        winners = [left[0] + 1] if mover is None else []
        return {
            "finished": mover is None,
            "to_move": mover,
            "winners": winners,
            "lives": self.lives,
            "rounds": self.rounds,
        }

    def threshold(self, knock):
        """The reference policy, under rules that add or remove no move."""
        hand = self.hands[self.mover]

        def after(give, take):
            return self.value([take if card == give else card for card in hand])

        swaps = [(give, take) for give in hand for take in self.middle]
        give, take = max(swaps, key=lambda swap: (after(*swap), -order(swap[0]), order(swap[1])))
        best, move = after(give, take), f"swap {give} {take}"
        if self.value(self.middle) > best:
            best, move = self.value(self.middle), "swap-all"
        if best >= 31:
            return move
        if self.value(hand) >= knock and self.may_knock():
            return "knock"
        return move if best > self.value(hand) else "pass"
