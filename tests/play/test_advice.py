"""What advice says about a position that flags describe. Each game's `test_guesses.py` checks what it rests on."""

import pytest
from support import cli_json

import cardsim


def test_advice_lists_every_legal_move_best_first_and_states_its_assumptions():
    position = ["--hand", "AH KH 7C", "--middle", "10H 9S QD", "--players", 4]
    advice = cli_json("advise", "trettien", *position, "--samples", 5000)
    moves = advice["moves"]
    values = [move["value"] for move in moves]

    assert len(moves) == 12
    assert moves[0]["move"] == "swap 7C 10H"  # it makes 31
    assert values == sorted(values, reverse=True)
    for move in moves:
        assert move["low"] < move["value"] < move["high"]
    assert [move["move"] for move in moves if move["could_be_best"]] == ["swap 7C 10H"]
    assert "turn 2" in advice["assumptions"][0]


def advise_on_a_weak_hand(**flags):
    """Returns advice on a hand of 17 among three players, with the best move in row 0."""
    return cardsim.advise("trettien", hand="9H 8H 7C", middle="7S 8D QD", players=3, samples=5000, **flags)


def test_a_knock_by_another_seat_rules_out_knocking_and_lowers_the_chances():
    before_a_knock = advise_on_a_weak_hand()
    after_a_knock = advise_on_a_weak_hand(knocked_by=3)
    assert "knock" in set(before_a_knock.move)
    assert "knock" not in set(after_a_knock.move)
    assert after_a_knock.high[0] < before_a_knock.low[0]


def test_the_first_turn_rules_out_knocking():
    assert "knock" not in set(advise_on_a_weak_hand(turn=1).move)


def test_a_lead_in_lives_raises_the_chances():
    assert advise_on_a_weak_hand(lives="3,0,0").low[0] > 0.8


def test_moves_that_are_alike_are_not_told_apart():
    advice = cardsim.advise("hopp-i-havet", hand="2C 3C 4C 5C 6C 7C 8C", players=2, field="random", samples=5000)
    assert advice.could_be_best.sum() >= 6


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"hand": "AH KH"}, "three cards"),
        ({"hand": "AH KH QH"}, "ended the round"),
        ({"middle": "AH 9S QD"}, "twice"),
        ({"lives": "3,2"}, "there are 4 players"),
        ({"knocked_by": 2, "turn": 2}, "from 5"),
    ],
)
def test_an_impossible_position_is_refused(flags, message):
    possible_position = {"hand": "AH KH 7C", "middle": "8H 9S QD"}
    with pytest.raises(cardsim.InputError, match=message):
        cardsim.advise("trettien", **(possible_position | flags))


def test_a_flag_of_another_game_is_refused():
    with pytest.raises(cardsim.InputError, match="Hopp i havet has no --middle"):
        cardsim.advise("hopp-i-havet", hand="2C 2D 5H 9S KD", middle="8H 9H QD")


def test_a_misspelt_flag_is_refused_and_the_right_one_is_named():
    with pytest.raises(cardsim.InputError, match=r"knoked_by.*knocked_by"):
        cardsim.advise("trettien", hand="AH KH 7C", middle="8H 9S QD", knoked_by=2)
