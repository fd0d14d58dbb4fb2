"""Single rounds on chosen cards, where two rules meet."""

import pytest

import cardsim


def play_round(hands, middle, moves, **rules):
    """Returns how a game stands after these moves of its first round."""
    record = {
        "format": "cardsim-record/1",
        "game": "trettien",
        "players": len(hands),
        "rules": rules,
        "rounds": [{"cards": " ".join([*hands, middle]), "moves": moves}],
    }
    return cardsim.replay(record)


def test_fire_beats_a_31_dealt_beside_it():
    hands = ["AC AD AH", "AS KS QS", "7C 8D 9H"]
    result = play_round(hands, middle="", moves=[], three_aces="fire", thirty_one_costs="lowest")
    assert result["lives"] == [3, 2, 2]


@pytest.mark.parametrize(("thirty_one_costs", "lives"), [("all_others", [3, 2]), ("lowest", [3, 1])])
def test_the_knockers_penalty_is_for_losing_by_the_lowest_hand(thirty_one_costs, lives):
    hands = ["AS KS 7C", "7D 8H 9C"]
    moves = ["pass", "knock", "swap 7C QS"]  # seat 2 knocks, and seat 1 makes 31
    result = play_round(hands, "QS 8D 9H", moves, knocker_penalty=2, thirty_one_costs=thirty_one_costs)
    assert result["lives"] == lives


@pytest.mark.parametrize(
    ("moves", "endings"),
    [
        (["pass", "pass"], ["stall"]),
        (["pass", "knock"], []),
        (["pass", "knock", "pass"], ["knock"]),
    ],
)
def test_a_knock_on_the_last_turn_gets_its_circuit(moves, endings):
    result = play_round(["7C 8C 9C", "7D 8D KD"], "KH QS JH", moves, max_circuits=1)
    assert [each["ended_by"] for each in result["rounds"]] == endings
