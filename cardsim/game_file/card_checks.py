"""Follows the cards of one game from a file, and finds any that is lost, doubled or shown too soon."""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

from cardsim.core.cards import CARD_COUNT, NAMES, cards_in_set, set_of_cards, show
from cardsim.game_file.state import HIDDEN, OWN, Card, Cards, Field, KnownCards

_ON_MOVING = "To move a card, take `just(card)` from the one set that has it, and add that to another."


class _Holder(NamedTuple):
    """A field that has cards, or one seat's part of it."""

    field: Field
    seat: int | None
    cards: int

    def is_seen_by(self, seat: int) -> bool:
        return self.seat == seat if self.field.sight == OWN else self.field.sight != HIDDEN

    def __str__(self) -> str:
        return f"state.{self.field.name}" + ("" if self.seat is None else f"[{self.seat}]")


def _cards_in(holders: Sequence[_Holder]) -> int:
    return reduce(or_, (holder.cards for holder in holders), 0)


def _first_with(cards: int, holders: Sequence[_Holder]) -> _Holder:
    return next(holder for holder in holders if holder.cards & cards)


def _named(cards: int) -> str:
    return show(cards_in_set(cards))


class CardWatcher:
    def __init__(self, fields: Sequence[Field], deck: int, players: int) -> None:
        self._fields = [field for field in fields if field.content in (Cards, KnownCards, Card)]
        self._deck = deck
        self._seen = [0] * players  # the cards that each seat has had sight of in this game

    def fault_in(self, values: Mapping[str, Any], move: str = "") -> str | None:
        """Looks at the state after the deal, or after a move with this spelling."""
        holders = list(self._holders_in(values))
        if strange := [holder for holder in holders if holder.cards & ~self._deck]:
            return f"{strange[0]} holds something that is not in DECK. {_ON_MOVING}"
        laid_open = reduce(or_, values["_shown"]) | set_of_cards(NAMES.index(w) for w in move.split() if w in NAMES)
        self._seen = [seen | laid_open for seen in self._seen]

        places = [holder for holder in holders if holder.field.content == Cards]
        # A `Card` field is where its card lies, unless it only points to a card in some place.
        in_places = _cards_in(places)
        lone_cards = [holder for holder in holders if holder.field.content == Card and not holder.cards & in_places]
        everywhere = places + lone_cards
        misplaced = _doubled_card(places) or self._lost_card(everywhere)
        return misplaced or (None if values["is_over"] else self._leak(holders, everywhere))

    def _holders_in(self, values: Mapping[str, Any]) -> Iterator[_Holder]:
        for field in self._fields:
            by_seat = enumerate(values[field.name]) if field.is_by_seat else [(None, values[field.name])]
            for seat, value in by_seat:
                if field.content != Card:
                    yield _Holder(field, seat, value)
                elif value >= 0:
                    yield _Holder(field, seat, 1 << min(value, CARD_COUNT))

    def _leak(self, holders: Sequence[_Holder], places: Sequence[_Holder]) -> str | None:
        for seat, seen in enumerate(self._seen):
            in_view = [holder for holder in holders if holder.is_seen_by(seat)]
            secret = [holder for holder in places if not holder.is_seen_by(seat)]
            peeks = [holder for holder in in_view if (holder.field.content, holder.field.sight) == (KnownCards, OWN)]
            leaked = _cards_in(in_view) & _cards_in(secret) & ~seen & ~_cards_in(peeks)
            if leaked:
                card = leaked & -leaked
                return (
                    f"{_named(card)} lies hidden in {_first_with(card, secret)}, and seat {seat + 1} sees it in "
                    f"{_first_with(card, in_view)}. If that is meant, call `show` for it first."
                )
            self._seen[seat] |= _cards_in(in_view)
        return None

    def _lost_card(self, places: Sequence[_Holder]) -> str | None:
        lost = self._deck & ~_cards_in(places)
        if not lost:
            return None
        return f"it loses {_named(lost)}. Keep used cards in a Cards field too. {_ON_MOVING}"


def _doubled_card(places: Sequence[_Holder]) -> str | None:
    met = 0
    for place in places:
        if doubled := place.cards & met:
            first = _first_with(doubled, places)
            return (
                f"it doubles {_named(doubled & first.cards)}, which lies in both {first} and {place}. "
                f"A field that only keeps a note of cards is KnownCards. {_ON_MOVING}"
            )
        met |= place.cards
    return None
