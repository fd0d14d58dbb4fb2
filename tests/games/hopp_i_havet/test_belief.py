"""The belief about the other hands, set against counting."""

from collections import Counter
from random import Random

import pytest
from hidden_cards import belief_in
from hypothesis import given, settings
from referee import referee_after
from referee.cards import DECK, RANKS
from referee.errors import RuleBroken
from strategies import unfinished_games

import cardsim


def ranks_in(holding):
    """Returns the hand of one of a world's holdings, as the referee's ranks."""
    return [rank for number, rank in enumerate(RANKS) for _ in range((holding >> (2 * number)) % 4)]


def check_guesses(record):
    real = referee_after(record)
    for seed in range(3):
        guessed = referee_after(cardsim.Match.from_record(record).guess(seed).record())
        assert guessed.public_events == real.public_events
        assert guessed.mover == real.mover
        assert sorted(guessed.hands[real.mover]) == sorted(real.hands[real.mover])

    seats = [(real.mover + offset) % real.players for offset in range(real.players)]
    for world in belief_in(record, "memory", count=64, work=0).worlds.tolist():
        hands = dict(zip(seats, map(ranks_in, world), strict=True))
        assert sorted(hands[real.mover]) == sorted(real.hands[real.mover])
        for seat, hand in hands.items():
            assert len(hand) == len(real.hands[seat])
            assert real.known[seat] <= set(hand)


@given(record=unfinished_games("hopp-i-havet", "random"))
@settings(max_examples=20)
def test_every_guess_agrees_with_what_was_seen(record):
    check_guesses(record)


@given(record=unfinished_games("hopp-i-havet", "memory", hand_size=1, refill=5, ending="all_books"))
@settings(max_examples=12)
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
    """Deals seat 2 random cards, and returns its hands from the deals where it asks at random as it did."""
    random = Random(1)
    real_events = referee_after(TWO_MISSES).public_events
    cards = TWO_MISSES["cards"].split()
    own_cards = [card for place, card in enumerate(cards) if place not in HIDDEN_PLACES]
    unseen = [card for card in DECK if card not in own_cards]
    hands = []
    while len(hands) < count:
        for place, card in zip(HIDDEN_PLACES, random.sample(unseen, len(HIDDEN_PLACES)), strict=True):
            cards[place] = card
        if random.choice(sorted({card[:-1] for card in cards[4:8]})) != "5":
            continue
        try:
            referee = referee_after(TWO_MISSES | {"cards": " ".join(cards)})
        except RuleBroken:
            continue
        if referee.public_events == real_events:
            hands.append(referee.hands[1])
    return hands


def test_hands_are_as_frequent_as_rejection_sampling_makes_them():
    worlds = belief_in(TWO_MISSES, "random", count=8192).worlds
    believed_shares = shares_of_kinds([ranks_in(holding) for holding in worlds[:, 1].tolist()])

    for kind, true_share in shares_of_kinds(hands_by_rejection(3000)).items():
        assert believed_shares.get(kind, 0) == pytest.approx(true_share, abs=0.025), kind


def test_an_ask_tells_what_the_asker_lacks():
    """Seat 2 has heard that seat 1 holds a seven, and asks for a nine. As `memory`, it would not if it had a seven."""
    record = TWO_MISSES | {"players": 3, "rules": {}, "cards": "7 2 3 4 5 6 8"}
    record["moves"] = ["ask 3 7 fish Q", "ask 3 9 fish", "ask 1 J fish"]

    def chance_of_a_dealt_seven(policy):
        return sum("7" in ranks_in(holding) for holding in belief_in(record, policy, 4096).worlds[:, 1].tolist()) / 4096

    assert chance_of_a_dealt_seven("random") > 0.4
    # It has drawn one card since.
    assert chance_of_a_dealt_seven("memory") == pytest.approx(3 / 30, abs=0.025)


def test_a_named_policy_that_cannot_have_asked_so_is_pointed_out():
    """Seat 2 takes the sevens that it knows of, though it held a two, which it also knew of. `memory` goes up."""
    moves = ["ask 3 7 got 1", "ask 3 2 fish K", "ask 1 7 got 2", "ask 1 2 got 1", "ask 3 9 fish", "ask 1 J fish"]
    record = TWO_MISSES | {"players": 3, "cards": "7 2 3 4", "moves": moves}
    assert belief_in(record, "random", 64).misfits == []
    assert belief_in(record, "memory", 64).misfits == [1]
