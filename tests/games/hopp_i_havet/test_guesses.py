"""The guesses at the order of the deck, which advice rests on."""

from collections import Counter
from random import Random

import pytest
from hidden_cards import guess_hidden_cards
from hypothesis import given, settings
from referee import referee_after
from referee.cards import DECK, RANKS, SUITS
from referee.errors import RuleBroken
from strategies import unfinished_games


def ranks_of(guess):
    """Returns a guessed deck as the referee's ranks."""
    return [RANKS[number] for number in guess]


def with_deck(record, ranks):
    """Returns the record with a deck of these ranks. Any suits will do."""
    unused_suits = {rank: list(SUITS) for rank in RANKS}
    cards = [rank + unused_suits[rank].pop() for rank in ranks]
    return record | {"cards": " ".join(cards)}


def check_guesses(record):
    real = referee_after(record)
    for guess in guess_hidden_cards(record, "random", chains=4, guesses_per_chain=3):
        guessed = referee_after(with_deck(record, ranks_of(guess)))
        assert guessed.public_events == real.public_events
        assert guessed.mover == real.mover
        assert sorted(guessed.hands[real.mover]) == sorted(real.hands[real.mover])


@given(record=unfinished_games("hopp-i-havet", "random"))
@settings(max_examples=40)
def test_every_guess_agrees_with_what_was_seen(record):
    check_guesses(record)


@given(record=unfinished_games("hopp-i-havet", "memory", hand_size=1, refill=5, ending="all_books"))
@settings(max_examples=20)
def test_guesses_allow_for_the_books_in_a_refill(record):
    check_guesses(record)


# Each seat has missed once and drawn a card. Seat 1 is to move.
TWO_MISSES = {
    "format": "cardsim-record/1",
    "game": "hopp-i-havet",
    "players": 2,
    "rules": {"hand_size": 4},
    "cards": "7C 2C 2D 3C 9D KH 5S 5D 8S JC",
    "moves": ["ask 2 7", "ask 1 5"],
}
# Where seat 2's cards lie in that deck: its hand, and its draw.
HIDDEN_PLACES = [4, 5, 6, 7, 9]


def kind_of_hand(ranks):
    """Sorts seat 2's hands by their fives, which it asked for, and by whether they hold a two, which seat 1 does."""
    return ranks.count("5"), "2" in ranks


def shares_of_kinds(hands):
    counts = Counter(kind_of_hand(hand) for hand in hands)
    return {kind: count / len(hands) for kind, count in counts.items()}


def hands_by_rejection(count):
    """Deals seat 2 random cards, and returns its hands from the deals where the game looks as it did."""
    random = Random(1)
    real_events = referee_after(TWO_MISSES).public_events
    cards = TWO_MISSES["cards"].split()
    own_cards = [card for place, card in enumerate(cards) if place not in HIDDEN_PLACES]
    unseen = [card for card in DECK if card not in own_cards]
    hands = []
    while len(hands) < count:
        for place, card in zip(HIDDEN_PLACES, random.sample(unseen, len(HIDDEN_PLACES)), strict=True):
            cards[place] = card
        try:
            referee = referee_after(TWO_MISSES | {"cards": " ".join(cards)})
        except RuleBroken:
            continue
        if referee.public_events == real_events:
            hands.append(referee.hands[1])
    return hands


def test_guesses_are_as_frequent_as_rejection_sampling_makes_them():
    guesses = guess_hidden_cards(TWO_MISSES, "random", chains=256, guesses_per_chain=40)
    guessed_shares = shares_of_kinds([ranks_of(guess[HIDDEN_PLACES]) for guess in guesses])

    for kind, true_share in shares_of_kinds(hands_by_rejection(3000)).items():
        assert guessed_shares.get(kind, 0) == pytest.approx(true_share, abs=0.025), kind
