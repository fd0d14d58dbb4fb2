"""The review of many games finds one player's recurring errors, and tells whether they get better."""

import json
from functools import cache
from pathlib import Path

import pytest
from support import cli_in_process

import cardsim
from cardsim.coaching import advice
from cardsim.coaching.habits import Error, Habits, Reviewed

RULES = {"lives": 1, "swimming": False}


@pytest.fixture(autouse=True)
def short_searches(monkeypatch):
    monkeypatch.setattr(advice, "WORK", advice.WORK // 16)


def game_of(cards, moves, seats=("Anna", "Bo")):
    rounds = [{"cards": cards, "moves": moves}]
    return {
        "format": "cardsim-record/1",
        "game": "trettien",
        "players": 2,
        "seats": list(seats),
        "rules": RULES,
        "rounds": rounds,
    }


@cache
def evening():
    return [
        game_of("AH KH 7C  8C 9D 7S  QH 8D 9S", ["pass"]),
        game_of("8C 9D 7S  AS KS 7C  QS 8D 9H", ["pass", "knock"], seats=("Bo", "anna")),
        game_of("AD KD 7C  8C 9H 7S  QD 8H 9S", ["swap 7C QD"]),
        game_of("AC KC 7D  8D 9H 7S  QC 8H 9S", ["pass"], seats=("Kim", "Bo")),
    ]


def test_it_sums_up_the_reviews_of_the_players_own_games(caplog):
    found = cardsim.review_games(evening(), "Anna")
    costs = [cardsim.review(record, seat="Anna").cost.sum() for record in evening()[:3]]
    [kind] = found["kinds"]
    assert (kind["kind"], kind["times"], kind["games"]) == ("passes up a 31", 2, 2)
    assert kind["cost"] == pytest.approx(sum(costs) / 3)
    assert kind["example"]["source"] == f"record {costs.index(max(costs)) + 1}"
    assert [game["errors"] for game in found["games"]] == [1, 1, 0]
    assert found["trend"]["verdict"] == "too few games"
    assert "1 of the 4 records have no move by Anna" in caplog.text


def test_the_command_takes_several_files_or_one_with_several_games():
    for number, record in enumerate(evening()):
        Path(f"{number}.json").write_text(json.dumps(record))
    Path("all.json").write_text("\n".join(map(json.dumps, evening())))
    printed = cli_in_process("review", "0.json", "1.json", "2.json", "--seat", "Anna").stdout
    assert "The costliest habit is that Anna passes up a 31." in " ".join(printed.split())
    together = json.loads(cli_in_process("review", "all.json", "--seat", "Anna", "--json").stdout)
    assert together["kinds"][0]["times"] == 2


def test_without_a_name_it_reviews_the_seat_that_play_gave():
    played = [each | {"seats": ["human", "expert"]} for each in evening()]
    assert [game["errors"] for game in cardsim.review_games(played)["games"]] == [1, 0, 0, 1]


@pytest.mark.parametrize(("seat", "message"), [(None, "Say whose games"), ("Ana", "No record has 'Ana' in it")])
def test_it_lists_the_names_if_it_cannot_tell_whom_to_review(seat, message):
    with pytest.raises(cardsim.InputError, match=f"{message}.* Anna, Bo"):
        cardsim.review_games(evening(), seat)


def with_costs(costs):
    games = [Reviewed(20, [Error("kind", cost, game, "", 1, "", "")]) for game, cost in enumerate(costs, 1)]
    return Habits("Anna", games, seed=1)


@pytest.mark.parametrize(
    ("costs", "trend"),
    [
        ([0.5, 0.6, 0.4, 0.5, 0.1, 0.2, 0.1, 0.1], "better"),
        ([0.1, 0.2, 0.1, 0.1, 0.5, 0.6, 0.4, 0.5], "worse"),
        ([0.9, 0.1, 0.4, 0.5, 0.1, 0.6, 0.1, 0.3], "unclear"),
        ([0.9, 0.9, 0.9, 0.1, 0.1, 0.1, 0.1], "too few games"),
    ],
)
def test_a_trend_needs_a_clear_change(costs, trend):
    assert with_costs(costs).trend == trend


def test_the_costliest_kind_comes_first_and_a_single_error_is_no_habit():
    costs = {"often": [0.01] * 5, "dear": [0.2, 0.1], "once": [0.9]}
    errors = [Error(kind, cost, 1, "", 1, "", "") for kind in costs for cost in costs[kind]]
    kinds = Habits("Anna", [Reviewed(20, errors), Reviewed(20, [])], seed=1).kinds
    assert [(kind.name, kind.example.cost) for kind in kinds] == [("dear", 0.2), ("often", 0.01)]
