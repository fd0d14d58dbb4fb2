"""The guesses at the other hands, which advice rests on."""

from itertools import combinations

import numpy as np
import pytest
from hidden_cards import guess_hidden_cards
from hypothesis import given, settings
from referee import referee_after
from referee.cards import DECK
from strategies import unfinished_games

import cardsim
from cardsim.games.thirty_one.engine.rules import TOO_EARLY
from cardsim.games.trettien.play import reading


@given(record=unfinished_games("trettien", "random", lives=1))
@settings(max_examples=15)
def test_every_guess_agrees_with_what_was_seen(record):
    real = referee_after(record)
    for guess in guess_hidden_cards(record, "threshold", chains=8, guesses_per_chain=4):
        hands = [{DECK[card] for card in hand} for hand in guess]
        assert len(set().union(*hands)) == 3 * len(hands), "a card is in two places"
        for seat, hand in zip(real.turn_order, hands, strict=False):
            assert real.value(hand) < 31
            if seat == real.mover:
                assert hand == set(real.hands[seat])
            else:
                assert hand & real.shown == real.known[seat]


def test_the_last_move_of_a_game_has_the_odds_that_counting_gives():
    # Seat 1 has knocked. Seat 2 holds 19, and the round decides the game.
    record = {
        "format": "cardsim-record/1",
        "game": "trettien",
        "players": 2,
        "rules": {"lives": 1, "swimming": False, "knock_from": "first_turn"},
        "rounds": [{"cards": "7C 8C 9C 10H 9H 7D 7S 8S QD", "moves": ["knock"]}],
    }
    referee = referee_after(record)
    unseen = referee.deck - referee.shown - set(referee.hands[referee.mover])
    # A random player knocks on any hand, but a 31 would have ended the round.
    all_values = np.array([referee.value(hand) for hand in combinations(unseen, 3)])
    knockers_values = all_values[all_values < 31]
    win_chance = np.mean(knockers_values < 19)
    tie_chance = np.mean(knockers_values == 19)

    against_random = cardsim.advise(record=record, field="random", samples=50_000).set_index("move")
    value_of_passing = against_random.value["pass"]
    assert value_of_passing == pytest.approx(win_chance + tie_chance / 2, abs=0.01)

    # A threshold player who knocks holds 25 or more, which no move here can match.
    against_threshold = cardsim.advise(record=record, samples=5000)
    assert against_threshold.value[0] < value_of_passing - 0.2


def test_the_stand_ins_for_hidden_hands_never_end_the_round():
    """Without these six cards, the others in order would give one player Q♦ K♦ A♦."""
    advice = cardsim.advise("trettien", hand="QH QS KC", middle="KH KS AC", players=9, lives=1, samples=256)
    assert "The lives are 1, 1, 1, 1, 1, 1, 1, 1, 1," in advice.attrs["assumptions"][0]


def test_no_hand_is_guessed_with_which_a_move_was_illegal(monkeypatch):
    """No house rule makes a knock depend on the hand, so this test adds one: a knock takes 25 or more."""
    real_open_turn = reading.open_turn

    def open_turn_with_a_minimum(hidden, seen):
        real_open_turn(hidden, seen)
        seen.knock_verdict[seen.value < 2 * 25] = TOO_EARLY

    monkeypatch.setattr(reading, "open_turn", open_turn_with_a_minimum)
    knocked = {"cards": "7C 8D 9H AH KH 7H 10S JC 7S", "moves": ["pass", "knock"]}
    record = {"format": "cardsim-record/1", "game": "trettien", "players": 2, "rounds": [knocked]}
    referee = referee_after(record)
    for _own_hand, knockers_hand in guess_hidden_cards(record, "random", chains=8, guesses_per_chain=4):
        assert referee.value({DECK[card] for card in knockers_hand}) >= 25
