"""What everyone sees happen in a game. Advice works the hidden cards out from these, and narration tells of them."""

from typing import NamedTuple


class Asked(NamedTuple):
    asker: int  # a seat
    asked: int
    rank: int
    cards_got: int


class Drew(NamedTuple):
    """A seat took a card from the deck. Each dealt card counts as a draw too."""

    seat: int
    place: int  # in the deck
    follows_ask: bool = False  # or else the card is part of a new hand
    asked_rank: int | None = None  # if the others can tell whether the card was of this rank
    was_lucky: bool = False


class LaidBook(NamedTuple):
    seat: int
    rank: int


class Skipped(NamedTuple):
    """A seat had no cards, and the sea had none either."""

    seat: int
    next_seat: int


Event = Asked | Drew | LaidBook | Skipped


def starts_next_turn(event: Event) -> bool:
    return isinstance(event, Skipped) or (isinstance(event, Drew) and not event.follows_ask)
