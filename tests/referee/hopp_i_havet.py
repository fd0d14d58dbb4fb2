from collections import Counter

from referee.cards import DECK, RANKS, rank

DEFAULTS = {
    "books_to_win": "none", "hand_size": "auto", "open_hands": False, "ending": "sea_or_booked_out",
    "lucky_draw": True, "turn_passes_to": "left", "book_size": 4,
}  # fmt: skip


class HoppIHavet:
    def __init__(self, record):
        self.record, self.rules, self.players = record, DEFAULTS | record.get("rules", {}), record["players"]
        cards = record["cards"].split()
        assert len(set(cards)) == len(cards)
        ranks = [rank(card) for card in cards + [card for card in DECK if card not in cards]]
        size = self.rules["hand_size"]
        size = (7 if self.players <= 3 else 5) if size == "auto" else size
        self.hands = [ranks[seat * size : (seat + 1) * size] for seat in range(self.players)]
        self.sea, self.books = ranks[self.players * size :], [0] * self.players
        self.known, self.told = [set() for _ in self.hands], []  # `told` is all that the table has seen
        self.mover, self.over, self.idle, self.counts = 0, False, 0, Counter()
        for seat in range(self.players):
            self.lay_down(seat)
        self.check_end(booked_out=not all(self.hands))
        self.start_turn()

    def moves(self):
        """Yields each move of the record just before playing it."""
        for move in self.record["moves"]:
            yield move
            assert move in self.legal(), move
            self.play(move)

    def lay_down(self, seat):
        for each in RANKS:
            while self.hands[seat].count(each) >= self.rules["book_size"]:
                for _ in range(self.rules["book_size"]):
                    self.hands[seat].remove(each)
                self.books[seat] += 1
                self.counts["books"] += 1
                self.known[seat].discard(each)
                self.told.append((seat, "book", each))

    def check_end(self, booked_out=False, gave_last=False):
        goal, ending = self.rules["books_to_win"], self.rules["ending"]
        reasons = {
            "enough_books": goal != "none" and max(self.books) >= goal,
            "all_books": ending == "all_books" and not self.sea and not any(self.hands),
            "booked_out": ending != "all_books" and booked_out,
            "hand_given": ending == "any_empty_hand" and gave_last,
            "sea_empty": ending != "all_books" and not self.sea,
            "stalls": self.idle == 1000,
        }
        if reason := next((reason for reason, holds in reasons.items() if holds), None):
            self.over = True
            self.counts[reason] += 1

    def start_turn(self):
        while not self.over and not self.hands[self.mover]:
            if self.sea:
                self.hands[self.mover].append(self.sea.pop(0))
                self.check_end()
            else:
                self.mover = (self.mover + 1) % self.players

    def legal(self):
        others = [seat for seat in range(self.players) if seat != self.mover and not self.over]
        return {f"ask {seat + 1} {each}" for seat in others for each in self.hands[self.mover]}

    def play(self, move):
        _, seat, wanted = move.split()
        asked, asker = int(seat) - 1, self.mover
        got = [each for each in self.hands[asked] if each == wanted]
        self.hands[asked] = [each for each in self.hands[asked] if each != wanted]
        self.known[asker].add(wanted)
        self.known[asked].discard(wanted)
        drawn = [self.sea.pop(0)] if self.sea and not got else []
        goes_on = bool(got) or (drawn == [wanted] and self.rules["lucky_draw"])
        self.hands[asker] += got + drawn
        self.told.append((asker, move, len(got), goes_on))
        self.idle = 0 if got or drawn else self.idle + 1
        self.counts.update(asks=1, hits=bool(got))
        self.lay_down(asker)
        self.check_end(booked_out=not self.hands[asker], gave_last=bool(got) and not self.hands[asked])
        if not goes_on:
            self.mover = asked if self.rules["turn_passes_to"] == "asked" else (asker + 1) % self.players
        self.start_turn()

    @property
    def places(self):
        return [1 + sum(other > books for other in self.books) for books in self.books]

    def result(self):
        winners = [seat for seat, place in enumerate(self.places, 1) if place == 1 and self.over]
        return {
            "finished": self.over,
            "to_move": None if self.over else self.mover + 1,
            "winners": winners,
            "books": self.books,
        }

    def random(self):
        """The moves that the reference policy `random` chooses among."""
        return {move for move in self.legal() if self.hands[int(move.split()[1]) - 1]} or self.legal()

    def memory(self):
        known = self.hands if self.rules["open_hands"] else self.known
        for each in RANKS:
            for step in range(1, self.players):
                seat = (self.mover + step) % self.players
                if each in self.hands[self.mover] and each in known[seat]:
                    return {f"ask {seat + 1} {each}"}
        return self.random()
