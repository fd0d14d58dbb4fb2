"""What someone has seen of a round: its moves, and some of its cards.

A card's *place* is where it comes among the round's cards, as a record lists them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from cardsim.core.cards import UNSEEN, show
from cardsim.errors import InputError


class PublicMove(NamedTuple):
    """What everybody saw of a move."""

    offset: int
    move: int
    given: Sequence[int] = ()  # the cards that left the hand, face up
    taken: Sequence[int] = ()  # those that came to it face up
    drawn: Sequence[int] = ()  # the places of those that came to it face down


class Deck(NamedTuple):
    """How a game deals a round."""

    cards: range
    table_cards: int  # dealt after the hands, at a time
    fewest_places: int  # that must have a card before the round can start

    def first_pass(self, cards: Sequence[int]) -> Sequence[int]:
        """Returns those of a round's cards that come before any reshuffle. After that, a card can come again."""
        return cards[: len(self.cards) // self.table_cards * self.table_cards]


@dataclass
class _Hand:
    known: list[int] = field(default_factory=list)
    secrets: int = 0  # how many more cards it holds
    secret_places: list[int] = field(default_factory=list)  # where those may have come from


class Sight:
    """It takes in one move after another, and fills in each card that the moves give away."""

    def __init__(self, cards: Sequence[int], players: int, deck: Deck) -> None:
        self.cards = [*cards, *[UNSEEN] * (deck.fewest_places - len(cards))]
        self.players = players
        self.moves: list[PublicMove] = []
        self._deck = deck
        self._accounted_for = set(deck.first_pass(self.cards))
        # Each card that has come to light but could have had several places, with those places.
        self._unplaced: dict[int, list[int]] = {}
        self._hands = [_Hand() for _ in range(players)]
        for offset, hand in enumerate(self._hands):
            self._pick_up(hand, range(3 * offset, 3 * offset + 3))

    # Taking things in. Each of these raises InputError for what cannot have happened.

    def add(self, public: PublicMove) -> None:
        hand = self._hands[public.offset]
        for card in public.given:
            self._find(card, hand)
            hand.known.remove(card)
        hand.known += public.taken
        self._pick_up(hand, public.drawn)
        self.moves.append(public)

    def see_hand(self, offset: int, cards: Sequence[int]) -> None:
        for card in cards:
            self._find(card, self._hands[offset])

    def see_card(self, place: int, card: int) -> None:
        if self.cards[place] not in (card, UNSEEN):
            raise InputError(f'The round\'s "cards" have {show([self.cards[place]])} there.')
        if self.cards[place] == UNSEEN:
            self._account_for(card)
            self.cards[place] = card

    def _pick_up(self, hand: _Hand, places: Sequence[int]) -> None:
        for place in places:
            if self.cards[place] == UNSEEN:
                hand.secrets += 1
                hand.secret_places.append(place)
            else:
                hand.known.append(self.cards[place])

    def _find(self, card: int, hand: _Hand) -> None:
        """Makes a card one of a hand's known cards."""
        if card in hand.known:
            return
        if hand.secrets == 0:
            raise InputError(f"{show([card])} is not in that hand, which is {show(sorted(hand.known))}.")
        self._account_for(card)
        hand.known.append(card)
        hand.secrets -= 1
        # The order of cards that were dealt together means nothing.
        were_dealt_together = max(hand.secret_places) < 3 * self.players + self._deck.table_cards
        if were_dealt_together or len(hand.secret_places) == 1:
            self.cards[hand.secret_places.pop(0)] = card
        else:
            self._unplaced[card] = list(hand.secret_places)
        if hand.secrets == 0:
            hand.secret_places.clear()

    def _account_for(self, card: int) -> None:
        if card not in self._deck.cards:
            raise InputError(f"{show([card])} is not in the deck.")
        if card in self._accounted_for:
            raise InputError(f"{show([card])} cannot be in that hand, since the record has it elsewhere.")
        self._accounted_for.add(card)

    # What is known

    def known_cards(self, offset: int) -> list[int]:
        """Returns the cards that a player is known to hold now."""
        return self._hands[offset].known

    @property
    def unknown_places(self) -> frozenset[int]:
        return frozenset(place for place, card in enumerate(self.cards) if card == UNSEEN)

    @property
    def unseen_cards(self) -> list[int]:
        return [card for card in self._deck.cards if card not in self._accounted_for and card not in self.cards]

    def deal(self, shuffler: Random) -> list[int]:
        """Returns the round's cards with every place filled. Each way to fill them is as likely as the next."""
        cards = list(self.cards)
        for card, places in self._unplaced.items():
            cards[shuffler.choice([place for place in places if cards[place] == UNSEEN])] = card
        unseen = self.unseen_cards
        shuffler.shuffle(unseen)
        # Where the moves stop short of a reshuffle, the cards that come up after it may be needed too.
        spares = iter([*unseen, *sorted(set(self.cards) - self._accounted_for - {UNSEEN})])
        return [next(spares) if card == UNSEEN else card for card in cards]
