"""The CSV file with a row per game."""

from pathlib import Path

import pandas as pd
import pytest

import cardsim


def test_the_export_has_a_row_per_game_and_adds_up_to_the_result(without_charts):
    result = cardsim.simulate(
        "trettien", "random", field="threshold", players=3, games=40_000, out="out", export="out/games.csv"
    )
    run = result.as_json()
    rows = pd.read_csv("out/games.csv")
    assert list(rows.game) == list(range(1, run["games"] + 1))
    assert {counter: rows[counter].sum() for counter in run["counts"]} == run["counts"]

    wins = 0
    for seat in (1, 2, 3):
        is_random = rows[f"policy_{seat}"] == "random"
        has_won = rows[f"place_{seat}"] == 1
        wins += (is_random & has_won).sum()
    assert wins / len(rows) == pytest.approx(run["entrants"][0]["win_share"])


def test_an_export_replaces_no_file_unasked():
    cardsim.simulate("trettien", games=10, export="games.csv")
    before = Path("games.csv").read_bytes()
    with pytest.raises(cardsim.InputError, match="exists already"):
        cardsim.simulate("trettien", export="games.csv")
    assert Path("games.csv").read_bytes() == before
