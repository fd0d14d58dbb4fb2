"""Works a function of a few cards out beforehand, so that compiled code only looks its answers up."""

import inspect
from collections.abc import Callable
from itertools import product, starmap
from typing import TypeVar

import numpy as np

from cardsim.compiled.jit import inline
from cardsim.compiled.words import count_bits, has_bit, index
from cardsim.core.cards import CARD_COUNT, cards_in_set
from cardsim.game_file.state import Card, Cards

_MOST_CARDS = 3

T = TypeVar("T")


def precomputed(deck: Cards) -> Callable[[Callable[..., T]], Callable[..., T]]:
    """Has a function of one to three cards worked out for all of a deck's, in plain Python, and then looked up."""
    deck_size = deck.bit_count()

    @inline
    def place_of(card: Card) -> int:
        if not (0 <= card < CARD_COUNT and has_bit(deck, card)):
            raise IndexError("that is no card of the deck")
        return count_bits(deck & ((1 << card) - 1))

    def look_up(function: Callable[..., T]) -> Callable[..., T]:
        card_count = len(inspect.signature(function).parameters)
        if not 1 <= card_count <= _MOST_CARDS:
            raise TypeError(f"`precomputed` takes a function of 1 to {_MOST_CARDS} cards")
        all_answers = np.array(list(starmap(function, product(cards_in_set(deck), repeat=card_count))))
        if all_answers.ndim != 1 or all_answers.dtype.kind not in "bif":
            raise TypeError(f"{function.__name__} must always return a number")
        # The table has only each answer's place among the different ones. So it fits the processor's nearest cache.
        answers, numbers = np.unique(all_answers, return_inverse=True)
        table = numbers.astype(np.min_scalar_type(len(answers)))

        @inline
        def answer_for(*cards: Card) -> T:
            if len(cards) != card_count:
                raise TypeError("that is the wrong number of cards")
            slot = 0
            for card in cards:
                slot = slot * deck_size + place_of(card)
            return answers[table[index(slot)]]

        return answer_for

    return look_up
