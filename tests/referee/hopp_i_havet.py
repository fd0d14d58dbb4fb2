"""The rules of Hopp i havet, in the order that they come up.

Suits never matter, so hands and the sea hold ranks. Seats count from 0 here, and from 1 in moves and results.
"""

from collections import Counter
from typing import NamedTuple

from referee.cards import DECK, RANKS, rank_of
from referee.errors import RuleBroken

DEFAULTS = {
    "books_to_win": "none",
    "hand_size": "auto",
    "open_hands": False,
    "ending": "sea_or_booked_out",
    "lucky_draw": True,
    "turn_passes_to": "left",
    "book_size": 4,
    "refill": 1,
}
MAX_IDLE_ASKS = 1000


class Ask(NamedTuple):
    """What everyone sees of an ask."""

    asker: int
    asked: int
    rank: str
    cards_got: int
    was_lucky: bool


class Book(NamedTuple):
    """What everyone sees of a book."""

    seat: int
    rank: str


def spell_ask(seat, rank):
    """Returns the move that asks a seat for a rank, as records hold it."""
    return f"ask {seat + 1} {rank}"


class HoppIHavet:
    """Follows the record of one game."""

    def __init__(self, record):
        self.record = record
        self.rules = DEFAULTS | record.get("rules", {})
        self.players = record["players"]
        self.books = [0] * self.players
        self.known = [set() for _ in range(self.players)]  # the ranks that a seat has shown that it holds
        self.public_events = []  # every Ask and Book so far
        self.mover = 0
        self.is_over = False
        self.idle_asks = 0  # the asks in a row that moved no card
        self.counts = Counter()  # named as the engine's counters are
        self.deal(record["cards"].split())
        self.start_turn()

    def follow_record(self):
        """Yields each move of the record just before playing it."""
        for move in self.record["moves"]:
            yield move
            if move not in self.legal_moves():
                raise RuleBroken(f"The move {move} is illegal.")
            self.play(move)

    # The deal

    def hand_size(self):
        """Up to three players are dealt seven cards each, and more are dealt five, unless hand_size says otherwise."""
        if self.rules["hand_size"] != "auto":
            return self.rules["hand_size"]
        return 7 if self.players <= 3 else 5

    def deal(self, cards):
        """Each seat gets a hand, and the rest is the sea. The cards that a record leaves off lie at its bottom."""
        given = set(cards)
        if len(given) != len(cards):
            raise RuleBroken("A card is dealt twice.")
        left_off = [card for card in DECK if card not in given]
        ranks = [rank_of(card) for card in cards + left_off]
        size = self.hand_size()
        self.hands = [ranks[seat * size : (seat + 1) * size] for seat in range(self.players)]
        self.sea = ranks[self.players * size :]

        for seat in range(self.players):
            self.lay_down_books(seat)
        self.end_if_over(has_booked_out=not all(self.hands))

    # A turn

    def start_turn(self):
        """A player who is to ask with an empty hand first draws `refill` cards. With no sea, they are skipped."""
        while not self.is_over and not self.hands[self.mover]:
            if self.sea:
                for _ in range(min(self.rules["refill"], len(self.sea))):
                    self.draw(self.mover)
                self.lay_down_books(self.mover)
                self.end_if_over(has_booked_out=not self.hands[self.mover])
            else:
                self.mover = self.left_of(self.mover)

    def legal_moves(self):
        """You ask another player for a rank that you hold."""
        if self.is_over:
            return set()
        others = [seat for seat in range(self.players) if seat != self.mover]
        return {spell_ask(seat, rank) for seat in others for rank in self.hands[self.mover]}

    def play(self, move):
        """If the asked player has none of the rank, you draw from the sea. You go on after a hit or a lucky draw."""
        _, seat_number, rank = move.split()
        asker = self.mover
        asked = int(seat_number) - 1

        cards_got = self.hand_over(asked, asker, rank)
        is_hit = cards_got > 0
        drawn_rank = self.draw(asker) if self.sea and not is_hit else None
        was_lucky = drawn_rank == rank and self.rules["lucky_draw"]
        self.idle_asks = 0 if is_hit or drawn_rank else self.idle_asks + 1
        self.note_ask(Ask(asker, asked, rank, cards_got, was_lucky))

        self.lay_down_books(asker)
        self.end_if_over(has_booked_out=not self.hands[asker], gave_last_card=is_hit and not self.hands[asked])
        if not is_hit and not was_lucky:
            self.mover = asked if self.rules["turn_passes_to"] == "asked" else self.left_of(asker)
        self.start_turn()

    def hand_over(self, asked, asker, rank):
        """The asked player gives up all their cards of the rank. Returns how many."""
        count = self.hands[asked].count(rank)
        for _ in range(count):
            self.hands[asked].remove(rank)
            self.hands[asker].append(rank)
        return count

    def draw(self, seat):
        """Gives a seat the top card of the sea, and returns its rank."""
        rank = self.sea.pop(0)
        self.hands[seat].append(rank)
        return rank

    def note_ask(self, ask):
        """An ask shows that the asker holds its rank, and leaves the asked player with none."""
        self.known[ask.asker].add(ask.rank)
        self.known[ask.asked].discard(ask.rank)
        self.public_events.append(ask)
        self.counts["asks"] += 1
        if ask.cards_got > 0:
            self.counts["hits"] += 1

    def lay_down_books(self, seat):
        """A whole book is laid down at once."""
        hand = self.hands[seat]
        book_size = self.rules["book_size"]
        for rank in RANKS:
            while hand.count(rank) >= book_size:
                for _ in range(book_size):
                    hand.remove(rank)
                self.books[seat] += 1
                self.known[seat].discard(rank)
                self.public_events.append(Book(seat, rank))
                self.counts["books"] += 1

    def left_of(self, seat):
        return (seat + 1) % self.players

    # The end of the game

    def end_if_over(self, has_booked_out=False, gave_last_card=False):
        ending = self.ending(has_booked_out, gave_last_card)
        if ending is not None:
            self.is_over = True
            self.counts[ending] += 1

    def ending(self, has_booked_out, gave_last_card):
        """The game ends when the sea is empty, or when a book leaves its owner with no cards.

        Returns the counter of that ending, or of one that a house rule adds, or None. The first that holds is named.
        """
        books_to_win = self.rules["books_to_win"]
        plays_all_books = self.rules["ending"] == "all_books"
        if books_to_win != "none" and max(self.books) >= books_to_win:
            return "enough_books"
        if plays_all_books and not self.sea and not any(self.hands):
            return "all_books"
        if has_booked_out and not plays_all_books:
            return "booked_out"
        if gave_last_card and self.rules["ending"] == "any_empty_hand":
            return "hand_given"
        if not self.sea and not plays_all_books:
            return "sea_empty"
        if self.idle_asks == MAX_IDLE_ASKS:
            return "stalls"
        return None

    @property
    def places(self):
        """Most books wins. Players with equally many share the better place."""
        return [1 + sum(other > own for other in self.books) for own in self.books]

    def result(self):
        """Returns how the game stands, as `cardsim.replay` does."""
        leaders = [seat + 1 for seat in range(self.players) if self.places[seat] == 1]
        return {
            "finished": self.is_over,
            "to_move": None if self.is_over else self.mover + 1,
            "winners": leaders if self.is_over else [],
            "books": self.books,
        }
