"""What advice says about a position that flags describe. Each game's `test_belief.py` checks what it rests on."""

import json

import pytest
from support import cli_in_process

import cardsim

pytestmark = pytest.mark.usefixtures("rough_advice")


def test_advice_lists_every_legal_move_best_first_and_states_its_assumptions():
    position = ["--hand", "AH KH 7C", "--middle", "10H 9S QD", "--players", 4]
    advice = json.loads(cli_in_process("advise", "trettien", *position, "--samples", 2048, "--json").stdout)
    moves = advice["moves"]
    values = [move["value"] for move in moves]

    assert len(moves) == 12
    assert moves[0]["move"] == "swap 7C 10H"  # it makes 31
    assert values == sorted(values, reverse=True)
    for move in moves:
        assert move["low"] < move["value"] < move["high"]
    assert [move["move"] for move in moves if move["could_be_best"]] == ["swap 7C 10H"]
    assert "The other players play as the coach expects" in advice["assumptions"][1]
    assert advice["reason"].endswith("It passes up 31.")


def advise_on_a_weak_hand(**flags):
    """Returns advice on a hand of 17 among three players, with the best move in row 0."""
    return cardsim.advise("trettien", hand="9H 8H 7C", middle="7S 8D QD", players=3, samples=1024, **flags)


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
        ({"hand": "AH KH ?"}, "must name every card"),
        ({"known": "2=AH"}, "twice"),
        ({"known": "2=AS KS QS"}, "ended the round"),
        ({"known": ["2=AS KS", "2=7S 8S"]}, "more than three"),
        ({"known": "1=AS"}, "from 2 to 4"),
        ({"known": "AS KS"}, "number of a seat"),
        ({"known": "2=AS", "turn": 3}, "takes until turn 4"),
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


@pytest.mark.parametrize(
    ("game", "flags", "cards"),
    [
        ("trettien", {"hand": "AH KH 7C", "middle": "8H 9S QD", "turn": 1}, "AH KH 7C ? ? ? ? ? ? 8H 9S QD"),
        ("scat", {"hand": "AH KH 3C", "top": "2S"}, "AH KH 3C ? ? ? ? ? ? 2S"),
        ("hopp-i-havet", {"hand": "2 2 5 9 K K A"}, "2C 2D 5H 9S KD KH AS"),
    ],
)
def test_flags_and_a_record_that_say_the_same_get_the_same_answer(game, flags, cards):
    deal = {"cards": cards} if game == "hopp-i-havet" else {"rounds": [{"cards": cards}]}
    record = {"format": "cardsim-record/1", "game": game, "players": 3} | deal
    assert cardsim.advise(game, players=3, samples=512, **flags).equals(cardsim.advise(record=record, samples=512))


def test_a_typed_knock_is_read_as_a_recorded_one():
    table = {"field": "threshold:knock=20", "policy": "threshold", "samples": 20_000}
    rules = {"lives": 1, "swimming": False}
    typed = cardsim.advise("scat", hand="AH KH 3C", top="2S", players=2, knocked_by=2, rules=rules, **table)
    record = {"format": "cardsim-record/1", "game": "scat", "players": 2, "rules": rules}
    recorded = cardsim.advise(record=record | {"rounds": [{"cards": "? ? ? AH KH 3C 2S", "moves": ["knock"]}]}, **table)
    assert dict(zip(typed.move, typed.value, strict=True)) == pytest.approx(
        dict(zip(recorded.move, recorded.value, strict=True)), abs=0.02
    )


def test_known_cards_are_taken_in_any_form_and_change_the_advice():
    position = ["advise", "trettien", "--hand", "AH 9H 7C", "--middle", "8H 9S QD", "--players", 3, "--samples", 512]
    repeated = json.loads(cli_in_process(*position, "--known", "2=AD KD", "--known", "3=7S", "--json").stdout)
    together = json.loads(cli_in_process(*position, "--known", "2: A♦, K♦; seat 3 = 7s", "--json").stdout)
    assert repeated == together
    # Any other move leaves seat 2 its 31.
    assert repeated["moves"][0]["move"].endswith("QD")


def test_your_own_policy_plays_to_the_end_of_the_game():
    """Advice on a game's first move tells what the policies win from that seat."""
    chances = {}
    for policy in ("threshold", "expert"):
        position = {"hand": "10H 8H 7C", "middle": "7S 8D 9C", "players": 2, "turn": 1}
        chances[policy] = cardsim.advise("trettien", field="threshold", policy=policy, samples=2048, **position).value[
            0
        ]
    assert chances["threshold"] == pytest.approx(0.52, abs=0.06)
    assert chances["expert"] == pytest.approx(0.8, abs=0.06)


def test_of_moves_that_do_alike_the_one_with_the_better_hand_is_named():
    """Seat 2 has knocked on a known 24, so every hand above that wins the game."""
    rounds = [{"cards": "8C JS KC ? ? ? 7H 8H 9H", "moves": ["pass", "swap-all 7C QS AC", "pass", "knock"]}]
    record = {"format": "cardsim-record/1", "game": "trettien", "players": 2, "rounds": rounds}
    advice = cardsim.advise(record=record | {"rules": {"lives": 1, "swimming": False}}, samples=256)
    assert list(advice.move[:2]) == ["swap JS AC", "swap JS 7C"]
    assert advice.value[0] == advice.value[1] == 1
