"""What everyone sees happen in a game. Advice works the hidden cards out from these, and narration tells of them."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass

from cardsim.core.cards import CARD_COUNT, RANK_ALONE, UNSEEN, rank_of


@dataclass
class Event:
    """A seat does something. It may take cards from the deck by that, and then lay books down."""

    seat: int
    _: KW_ONLY
    places: range = range(0)  # in the deck, of the cards that it takes
    shown: tuple[int, ...] = ()  # the ranks of the first of those, where everybody has seen them, as in a lucky draw
    books: tuple[int, ...] = ()  # their ranks


@dataclass
class Asked(Event):
    asked: int  # a seat
    rank: int
    cards_got: int = 0


@dataclass
class NewHand(Event):
    is_refill: bool = False  # or else it is dealt


@dataclass
class Skipped(Event):
    """The seat had no cards, and the sea had none either."""

    next_seat: int


# Following the events with whole cards. The engine knows only ranks, and people want to see suits too.


def with_suits(ranks: Sequence[int], known_deck: Sequence[int]) -> list[int]:
    """Returns a deck of these ranks. The cards that are known in full keep their suits."""
    spares = sorted(set(range(CARD_COUNT)) - set(known_deck))
    others = sorted((place for place, card in enumerate(known_deck) if card >= RANK_ALONE), key=ranks.__getitem__)
    deck = list(known_deck)
    for place, card in zip(others, spares, strict=True):
        deck[place] = card
    return deck


class Hands:
    """Every seat's cards."""

    def __init__(
        self, deck: Sequence[int], known_deck: Sequence[int], players: int, book_size: int, events: Iterable[Event] = ()
    ) -> None:
        self.shown: set[int] = set()  # the cards that everyone has seen
        self._deck = deck
        self._stand_ins = {card for card, known in zip(deck, known_deck, strict=True) if known == UNSEEN}
        self._hands: list[set[int]] = [set() for _ in range(players)]
        for event in events:
            self.take_cards(event)
            for rank in event.books:
                self.give_up(event.seat, rank, book_size)

    def of(self, seat: int) -> list[int]:
        return sorted(self._hands[seat])

    def take_cards(self, event: Event) -> list[int]:
        """Gives a seat the cards that it gets in an event, and returns them."""
        drawn = [self._deck[place] for place in event.places]
        self.shown.update(drawn[: len(event.shown)])
        if isinstance(event, Asked) and event.cards_got:
            taken = self.give_up(event.asked, event.rank, event.cards_got)
        else:
            taken = sorted(drawn)
        self._hands[event.seat].update(taken)
        return taken

    def give_up(self, seat: int, rank: int, count: int) -> list[int]:
        """Takes cards out of a hand for all to see, and returns them."""
        held = [card for card in self.of(seat) if rank_of(card) == rank]
        # Of three of a kind, the pair that is laid down is the one that the record knows.
        removed = sorted(held, key=lambda card: card in self._stand_ins)[:count]
        self._hands[seat].difference_update(removed)
        self.shown.update(removed)
        return removed
