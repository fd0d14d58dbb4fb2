"""The belief about the other hands, set against counting."""

from collections import Counter
from functools import partial
from itertools import combinations
from random import Random

import numpy as np
import pytest
from hidden_cards import belief_in, believed_hands
from hypothesis import given, settings
from plain_scat import threshold_move
from referee import referee_after, referee_before
from referee.cards import DECK, suit_of
from strategies import unfinished_games

import cardsim
from cardsim.core.records import read_position
from cardsim.games.scat import starter
from cardsim.games.scat.view import UNKNOWN
from cardsim.games.thirty_one.advice.worlds import COUNT


def record_of(cards, moves, **rules):
    rounds = [{"cards": cards, "moves": moves}]
    return {"format": "cardsim-record/1", "game": "scat", "players": 2, "rules": rules, "rounds": rounds}


@given(record=unfinished_games("scat", "random", lives=1))
@settings(max_examples=12)
def test_every_world_agrees_with_what_was_seen(record):
    real = referee_after(record)
    for hands in believed_hands(record, "threshold", count=64, work=0):
        assert len(set().union(*hands) - {real.drawn}) == 3 * len(hands), "a card is in two places"
        for seat, hand in zip(real.turn_order, hands, strict=True):
            assert not real.ends_round(real.value(hand))
            if seat == real.mover:
                assert hand == set(real.hands[seat])
            else:
                assert hand & real.shown == real.known[seat]


# Seat 1 has drawn twice, and seat 2 is to move. Seat 1's hand and its two draws lie at these places.
TWO_DRAWS = record_of(
    "3C 9H KH  4S 5S QD  2H  8C 2D JH", ["draw", "discard 3C", "draw", "discard 2D", "draw", "discard 8C"]
)
HIDDEN_PLACES = [0, 1, 2, 7, 9]


def plays_as_threshold(referee):
    """Tells whether seat 1 makes the record's moves by that policy, and the round goes on."""
    for move in referee.follow_record():
        if referee.mover is None or (referee.mover == 0 and move != threshold_move(referee, 25, 4)):
            return False
    return referee.mover is not None


def hands_by_rejection(count):
    """Gives seat 1 random cards, and returns its hands from the deals where a threshold plays as the record does."""
    random = Random(1)
    cards = TWO_DRAWS["rounds"][0]["cards"].split()
    unseen = [card for card in DECK if card not in ["3C", "8C", "4S", "5S", "QD", "2H", "2D"]]
    hands = []
    while len(hands) < count:
        hidden = random.sample(["3C", "8C", *random.sample(unseen, 3)], 5)
        for place, card in zip(HIDDEN_PLACES, hidden, strict=True):
            cards[place] = card
        referee = referee_before(record_of(" ".join(cards), TWO_DRAWS["rounds"][0]["moves"]))
        if plays_as_threshold(referee):
            hands.append(referee.hands[0])
    return hands


def shares_of_kinds(hands):
    """Sorts hands by their number of suits, and by whether they hold a club like the two discards."""
    counts = Counter((len(set(map(suit_of, hand))), "C" in map(suit_of, hand)) for hand in hands)
    return {kind: count / len(hands) for kind, count in counts.items()}


def test_hands_are_as_frequent_as_rejection_sampling_makes_them():
    guessed_hands = [hands[0] for hands in believed_hands(TWO_DRAWS, "threshold", count=10_240)]
    true_hands = hands_by_rejection(2500)

    guessed_shares = shares_of_kinds(guessed_hands)
    for kind, true_share in shares_of_kinds(true_hands).items():
        assert guessed_shares.get(kind, 0) == pytest.approx(true_share, abs=0.03), kind
    value = referee_after(TWO_DRAWS).value
    assert np.mean([*map(value, guessed_hands)]) == pytest.approx(np.mean([*map(value, true_hands)]), abs=0.3)


def test_the_last_draw_of_a_game_has_the_odds_that_counting_gives():
    # Seat 1 has knocked on any hand, as a random player does. Seat 2 has drawn, and the round decides the game.
    record = record_of("2C 3C 4C  9H 5H 2D  7S  KS", ["knock", "draw"], lives=1, swimming=False)
    referee = referee_after(record)
    unseen = sorted(referee.deck - {"9H", "5H", "2D", "7S", "KS"})
    values = np.array([referee.value(hand) for hand in combinations(unseen, 3)])
    # The knocker is safe in a tie.
    win_chance = np.mean(values[values < 31] < 14)

    advice = cardsim.advise(record=record, field="random", samples=50_000).set_index("move")
    assert advice.value["discard 2D"] == pytest.approx(win_chance, abs=0.01)


def test_the_card_to_be_drawn_is_any_unseen_one():
    # Against a knocker who surely holds 30, only a 31 wins. Of the unseen cards, that takes 10, J or Q of spades.
    moves = ["take 2C", "draw", "discard JH", "take 3C", "draw", "discard QH", "take 4C", "take 2D", "knock"]
    record = record_of("2C 3C 4C  JH QH 2D  10H  AS KS", moves, lives=1, swimming=False)
    advice = cardsim.advise(record=record, field="threshold", policy="threshold", samples=100_000).set_index("move")
    assert advice.value["draw"] == pytest.approx(3 / 43, abs=0.004)


def test_a_typed_position_shows_a_bot_the_knock_and_no_made_up_past():
    position = {"hand": "AH 9H 7C", "top": "5H", "turn": 9, "knocked_by": 4, "stock": 30}
    with pytest.raises(cardsim.InputError, match=r"at least 32 cards\. Give a later --turn"):
        cardsim.advise("scat", **position)

    view = read_position("scat", None, **position | {"stock": 33}).view
    assert view.stock == 33
    assert [view.past_turn(back).knocked for back in (1, 2)] == [True, False]
    assert {view.past_turn(back).discarded for back in range(1, 9)} == {UNKNOWN}


def test_a_plain_python_field_is_read_as_itself(rough_advice):
    def never_draws(view):
        return view.best_swap

    for bot, fits in ((partial(starter.decide), True), (partial(never_draws), False)):
        advice = cardsim.advise(record=TWO_DRAWS, field=bot, samples=256)
        assert ("hardly ever" not in advice.attrs["assumptions"][0]) == fits


@pytest.mark.parametrize(
    ("flags", "stocks"), [({"stock": 44}, {44}), ({}, {43, 44, 45}), ({"known": "2=KS"}, {44, 45})]
)
def test_the_size_of_the_stock_tells_how_many_took_the_discard(flags, stocks):
    match = read_position("scat", None, hand="AH 9H 7C", top="5H", players=2, turn=3, **flags)
    assert set(belief_in(match, "threshold", 4096, work=2_000_000).worlds[:, COUNT]) == stocks


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ({"hand": "AH 9H 7C"}, "one for --top"),
        ({"hand": "AH 9H 7C 2D", "top": "5H"}, "add that one card with --drawn"),
        ({"hand": "AH 9H 7C", "top": "5H", "drawn": "5H"}, "dealt twice"),
        ({"hand": "AH KH QH", "top": "5H"}, "has ended the round"),
        ({"hand": "AH 9H 7C", "middle": "5H 6H 7H"}, "has no --middle"),
    ],
)
def test_a_position_that_cannot_be_is_refused(flags, words):
    with pytest.raises(cardsim.InputError, match=words):
        cardsim.advise("scat", **flags)


def test_the_card_just_drawn_is_nowhere_else_when_the_stock_runs_low():
    match = read_position("scat", None, hand="AH 5H 7C", top="2D", drawn="KS", players=6, turn=40)
    worlds = belief_in(match, "threshold:knock=31", 1024).worlds
    assert not (worlds[:, :COUNT] >> DECK.index("KS") & 1).any()
