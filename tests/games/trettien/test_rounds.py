"""Single rounds on chosen cards, where two rules meet."""

import pytest

import cardsim
from cardsim.core.records import replay_record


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


@pytest.mark.parametrize(("circuits_of_passes", "endings"), [(2, []), (3, ["stall"])])
def test_a_stock_of_exactly_three_cards_makes_one_more_middle(circuits_of_passes, endings):
    """Nine players leave six of 36 cards in the stock."""
    ranks = ["6", "7", "8", "9", "10", "J", "Q", "K", "A"]
    hands = [f"{rank}C {rank}D {rank}H" for rank in ranks]
    middles = " ".join(f"{rank}S" for rank in ranks)
    result = play_round(hands, middles, ["pass"] * 9 * circuits_of_passes, deck=36, short_stock="showdown")
    assert [each["ended_by"] for each in result["rounds"]] == endings


SEVENS = "7C 7D 7H"
KINGS = "KC KD KH"
SUITED_30 = "10S JS QS"


@pytest.mark.parametrize(
    ("hands", "rules", "lives"),
    [
        ([SEVENS, KINGS, "AC AD AH"], {}, [2, 3, 3]),
        ([SEVENS, KINGS, SUITED_30], {}, [3, 3, 2]),
        ([SEVENS, KINGS, SUITED_30], {"three_of_a_kind": 30}, [2, 3, 2]),
        (["10C 10D 10H", KINGS, SUITED_30], {"three_of_a_kind": "none"}, [2, 2, 3]),
        # Seat 2 knocks. Once the kings are ranked above its sevens, it ties with nobody.
        ([KINGS, SEVENS, "AC AD AH"], {"knocker_tie": "safe", "knocker_penalty": 2}, [3, 1, 3]),
        ([KINGS, SEVENS, SUITED_30], {"knocker_tie": "safe", "three_of_a_kind": 30}, [3, 3, 2]),
    ],
)
def test_ranked_triples_decide_only_among_themselves(hands, rules, lives):
    result = play_round(hands, "8S 9D 8C", ["pass", "knock", "pass", "pass"], ranked_triples=True, **rules)
    assert result["lives"] == lives


@pytest.mark.parametrize(("knocker_tie", "winners"), [("loses", []), ("safe", [2])])
def test_of_two_last_players_who_tie_a_safe_knocker_wins(knocker_tie, winners):
    rules = {"lives": 1, "swimming": False, "knocker_tie": knocker_tie}
    result = play_round(["KC QC 7D", "KH QH 7S"], "8S 9D 10C", ["pass", "knock", "pass"], **rules)
    assert result["winners"] == winners


def test_the_narration_says_why_a_tied_hand_is_spared():
    rules = {"ranked_triples": True, "knocker_tie": "safe", "three_of_a_kind": 30}
    rounds = [{"cards": f"{KINGS} {SEVENS} {SUITED_30} 8S 9D 8C", "moves": ["pass", "knock", "pass", "pass"]}]
    record = {"format": "cardsim-record/1", "game": "trettien", "players": 3, "rules": rules, "rounds": rounds}
    assert [line.text.strip() for line in replay_record(record).narrate()[-3:]] == [
        "Seat 3 loses a life.",
        "Seat 1 ties, but has the higher three of a kind.",
        "Seat 2 ties, but is safe as the knocker.",
    ]
