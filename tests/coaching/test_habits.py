"""The review of many games finds one player's recurring errors, and tells whether they get better."""

import json
from functools import cache
from pathlib import Path

import numpy as np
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
    assert "1 of the 4 records, with no move by Anna" in caplog.text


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


def with_errors(counts):
    games = [Reviewed(20, [Error("kind", 0.1, game, "", 1, "", "")] * count) for game, count in enumerate(counts, 1)]
    return Habits("Anna", games, seed=1)


@pytest.mark.parametrize(
    ("errors", "trend"),
    [
        ([7, 6, 8, 5, 1, 2, 1, 1], "better"),
        ([1, 2, 1, 1, 7, 6, 8, 5], "worse"),
        ([9, 1, 4, 5, 1, 6, 1, 3], "unclear"),
        ([9, 9, 9, 1, 1, 1, 1], "too few games"),
    ],
)
def test_a_trend_needs_a_clear_change(errors, trend):
    assert with_errors(errors).trend == trend


def test_a_player_who_does_not_change_is_seldom_told_of_a_trend():
    random = np.random.RandomState(1)
    trends = [with_errors(random.binomial(20, 0.08, size=10).tolist()).trend for _ in range(400)]
    assert trends.count("unclear") >= 0.94 * len(trends)


def test_a_few_clean_moves_are_no_trend():
    earlier = with_errors([1] * 4).games
    assert Habits("Anna", [*earlier, *[Reviewed(3, [])] * 4], seed=1).trend == "unclear"


def test_people_of_another_game_do_not_stop_it(caplog):
    Path("people.toml").write_text('format = "cardsim-people/1"\n[scat.Bo]')
    assert cardsim.review_games(evening(), "Anna", people="people.toml") == cardsim.review_games(evening(), "Anna")
    assert "people.toml has no player of Trettien" in caplog.text


def test_the_costliest_kind_comes_first_and_a_single_error_is_no_habit():
    costs = {"often": [0.01] * 5, "dear": [0.2, 0.1], "once": [0.9]}
    errors = [Error(kind, cost, 1, "", 1, "", "") for kind in costs for cost in costs[kind]]
    kinds = Habits("Anna", [Reviewed(20, errors), Reviewed(20, [])], seed=1).kinds
    assert [(kind.name, kind.example.cost) for kind in kinds] == [("dear", 0.2), ("often", 0.01)]
