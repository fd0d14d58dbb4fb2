"""Single rounds on chosen cards, where two rules meet."""

import pytest
from referee.cards import DECK

import cardsim

LOW_HANDS = ["2C 3D 4H", "2D 3H 5S"]


def record_of(hands, other_cards, moves, **rules):
    rounds = [{"cards": " ".join([*hands, other_cards]), "moves": moves}]
    return {"format": "cardsim-record/1", "game": "scat", "players": len(hands), "rules": rules, "rounds": rounds}


def play_round(hands, other_cards, moves, **rules):
    """Returns how a game stands after these moves of its first round."""
    return cardsim.replay(record_of(hands, other_cards, moves, **rules))


def endings(result):
    return [each["ended_by"] for each in result["rounds"]]


def test_a_31_counts_only_after_the_discard():
    hands = ["AS KS 2C", "2D 3H 5S"]
    assert endings(play_round(hands, "7H QS", ["draw"])) == []
    assert endings(play_round(hands, "7H QS", ["draw", "discard 2C"])) == ["31"]
    assert endings(play_round(hands, "7H QS", ["draw", "discard QS"])) == []


def test_a_dealt_31_needs_no_discard_pile():
    assert play_round(["AS KS QS", "2D 3H 5S"], "", [])["lives"] == [3, 2]


@pytest.mark.parametrize(
    ("rules", "lives"),
    [({}, [3, 2]), ({"knocker_tie": "loses"}, [1, 2]), ({"knocker_tie": "loses", "knocker_penalty": 1}, [2, 2])],
)
def test_what_a_tie_costs_the_knocker(rules, lives):
    assert play_round(["2C 3D 5H", "2D 3H 5S"], "7H 2S", ["knock", "draw", "discard 2S"], **rules)["lives"] == lives


@pytest.mark.parametrize(
    ("hands", "rules", "lives"),
    [
        (["AS KS QS", "2D 3H 5S", "2C 3C 9C"], {}, [3, 2, 3]),
        (["AC AD AH", "AS KS QS", "KC KD KH"], {"three_aces": "fire", "three_of_a_kind": 30.5}, [3, 3, 2]),
        (["AS KS QS", "AC KC QC", "AD KD QD"], {}, [3, 2, 2]),
    ],
)
def test_without_instant_31_it_is_a_hand_like_any_other(hands, rules, lives):
    moves = ["knock", "draw", "discard 4H", "draw", "discard 6H"]
    result = play_round(hands, "7H 4H 6H", moves, instant_31=False, **rules)
    assert endings(result) == ["knock"]
    assert result["lives"] == lives


def until_one_card_is_left(hands, last_card):
    """Returns the pile's card and the stock, and the moves that draw and discard all of it but the last card."""
    held = " ".join(hands).split()
    others = [card for card in DECK if card not in [*held, last_card]]
    moves = [move for card in others[1:] for move in ("draw", f"discard {card}")]
    return " ".join([*others, last_card]), moves


@pytest.mark.parametrize(
    ("last_moves", "ending"),
    [
        (["draw", "discard QS"], "stall"),
        (["knock", "draw", "discard QS"], "knock"),
        (["knock", "draw", "discard 2C"], "31"),
    ],
)
def test_the_turn_that_draws_the_last_card_ends_the_round(last_moves, ending):
    # The stock has 42 cards, so seat 3 finds one left. After its knock, seat 2 never gets its last turn.
    hands = ["AS KS 2C", "2D 3H 5S", "9H 10H JH"]
    cards, moves = until_one_card_is_left(hands, "QS")
    assert endings(play_round(hands, cards, moves + last_moves[:-1])) == []
    assert endings(play_round(hands, cards, moves + last_moves)) == [ending]


@pytest.mark.parametrize(
    ("cards", "moves", "words"),
    [
        ("7H", ["take 7H"], "itself cannot go back"),
        ("7H", ["take AS"], "not in the hand, which is 2♣ 3♦ 4♥"),
        ("7H", ["discard 2C"], "only after a draw"),
        ("7H AS", ["draw", "knock"], "the only move is to discard one of 2♣ 3♦ 4♥ A♠"),
        ("7H AS", ["draw", "discard 7H"], "not in the hand"),
        ("7H", ["draw", "discard 7H"], "the record has it elsewhere"),
        ("7H", ["knock", "knock"], "one knock per round"),
        ("7H", ["take"], "is not a move"),
        ("7H", ["take 7H draw"], "is not a move"),
        ("7H", ["draw 2C 5S"], "is not a move"),
        ("7H", ["swap 2C 7H"], "is not a move"),
        ("", ["knock"], "lack card 7"),
        ("7H AS 7H", [], "dealt twice"),
    ],
)
def test_what_is_refused_and_why(cards, moves, words):
    with pytest.raises(cardsim.InputError, match=words):
        play_round(LOW_HANDS, cards, moves)
