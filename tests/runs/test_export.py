"""The CSV file with a row per game."""

import codecs
import os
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


def test_a_file_that_turns_up_during_an_export_is_left_alone():
    def make_the_file(done, planned):
        Path("games.csv").write_text("mine")

    with pytest.raises(cardsim.InputError, match=r"The new file is .*games-2\.csv"):
        cardsim.simulate("trettien", games=10, export="games.csv", progress=make_the_file)
    assert Path("games.csv").read_text() == "mine"
    assert len(pd.read_csv("games-2.csv")) == 10


def test_an_export_appears_only_when_it_is_whole_and_clears_what_a_killed_one_left():
    def stop_once_it_writes(done, planned):
        if Path(f".games.csv.{os.getpid()}.partial").exists():
            assert not Path("games.csv").exists()
            raise KeyboardInterrupt

    Path(".games.csv.0.partial").touch()
    with pytest.raises(KeyboardInterrupt):
        cardsim.simulate("trettien", games=500, export="games.csv", progress=stop_once_it_writes)
    assert not list(Path().iterdir())


def test_decimal_commas_give_the_same_tables_as_a_norwegian_excel_reads_them(without_charts):
    study = {"policy": "Åse=threshold:knock=30.5,swaps=patient", "field": "threshold", "games": 40}
    cardsim.simulate("trettien", out="plain", export="plain/games.csv", **study)
    cardsim.simulate("trettien", out="nordic", export="nordic/games.csv", decimal_comma=True, **study)
    names = [path.name for path in Path("plain").glob("*.csv")]
    assert {"games.csv", "results.csv"} < set(names)
    for name in names:
        assert Path("nordic", name).read_bytes().startswith(codecs.BOM_UTF8)
        nordic = pd.read_csv(Path("nordic", name), sep=";", decimal=",")
        pd.testing.assert_frame_equal(nordic, pd.read_csv(Path("plain", name)))

    cardsim.load("plain", redraw_report=True, decimal_comma=True)
    assert Path("plain/results.csv").read_bytes() == Path("nordic/results.csv").read_bytes()


@pytest.mark.parametrize(("name", "start"), [("Åse", b"\xef\xbb\xbf"), ("Anna", b"")])
def test_a_csv_file_has_a_byte_order_mark_where_excel_needs_one(name, start, without_charts):
    exports = {"export": "games.csv", "export_decisions": "decisions.csv"}
    cardsim.simulate("trettien", f"{name}=random", field="threshold", games=4, out="out", **exports)
    for file, first_column in {"games.csv": b"game", "decisions.csv": b"game", "out/results.csv": b"name"}.items():
        assert Path(file).read_bytes().startswith(start + first_column)
        assert name in Path(file).read_text("utf-8-sig")
