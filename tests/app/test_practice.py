"""Puzzles come in the promised order, and are judged as reviews are."""

import json

import pytest
from support import GAMES

import cardsim
from cardsim.api.saved_games import SavedGame
from cardsim.app.practice import STARTER_FILE, own_puzzles, puzzles_due
from cardsim.app.shelf import Listed, Summary

DAY = 24 * 3600


def answers(*given):
    """Each is a puzzle's letter, in capitals if it was solved."""
    return [{"puzzle": each.lower(), "right": each.isupper(), "time": 0} for each in given]


@pytest.mark.parametrize(
    ("given", "now", "due"),
    [
        ("", 0, "abcde"),
        ("A", DAY, "bcde"),
        ("a", 0, "bcdea"),
        ("aBC", 0, "dea"),
        ("aBCD", 0, "ae"),
        ("abCDE", 0, "ab"),
        ("aBCDA", 0, "e"),
        ("aBCDA", DAY, "ae"),
        ("aBCDAA", DAY, "e"),
        ("z", 0, "abcde"),
    ],
)
def test_a_missed_puzzle_returns_after_three_others_and_again_next_day(given, now, due):
    assert "".join(puzzles_due("abcde", answers(*given), now)) == due


def test_the_costliest_kind_comes_first():
    costs = [("rare", 0.05), ("usual", 0.02), ("usual", 0.04), ("small", 0.01)]
    errors = [{"number": n, "kind": {"words": kind, "facts": {}}, "cost": cost} for n, (kind, cost) in enumerate(costs)]
    summary = Summary("trettien", [], [], {}, 1, [1], False, None, None)
    assert own_puzzles([Listed("g", "", summary, 1, {"errors": errors}, False)]) == ["g/2", "g/1", "g/0", "g/3"]


def test_every_move_that_could_be_best_is_right_and_an_error_is_not(rough_advice):
    rounds = [{"cards": "AH KH 7C  7D 8D 9S  8H 9H QS", "moves": ["pass"]}]
    record = {"format": "cardsim-record/1", "game": "trettien", "players": 2, "seats": ["human", "expert"]}
    saved = SavedGame(record | {"rounds": rounds})
    advice = cardsim.advise(record=record | {"rounds": [rounds[0] | {"moves": []}]})
    for row in advice.itertuples():
        answer = saved.answer(1, row.move)
        assert answer.is_right or not row.could_be_best
        assert not answer.is_right or advice.value[0] - row.value < 0.05
    assert not saved.answer(1, advice.move.iloc[-1]).is_right


@pytest.mark.parametrize("game", GAMES)
def test_the_starter_puzzles_are_still_errors(game):
    """If this fails after a change to the advice, run `python -m analysis.starter_puzzles`."""
    records = [each for each in map(json.loads, STARTER_FILE.read_text().splitlines()) if each["game"] == game]
    assert len(records) == 12
    for record in records[::3]:
        saved = SavedGame(record)
        rounds = record.get("rounds", [record])
        last_move = [move for each in rounds for move in each["moves"]][-1]
        assert saved.answer(saved.moves, last_move).mark.grade != "fine"


def test_a_puzzle_that_is_skipped_comes_last(app):
    first = app.next_puzzle("scat")["key"]
    second = app.next_puzzle("scat", first)["key"]
    assert len({first, second, app.next_puzzle("scat", first, second)["key"]}) == 3
