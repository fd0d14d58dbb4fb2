"""The table with a row per decision, as a DataFrame and as a CSV file."""

import re

import pandas as pd
import pytest
from support import GAMES

import cardsim
from cardsim.runs import export

CARD = re.compile(r"\b(?:\d+|[JQKA])[CDHS]\b")
TABLE = {"policy": "Anna=random", "field": "expert", "players": 3, "games": 6, "seed": 4}


def moves_of(record):
    return [move for part in record.get("rounds", [record]) for move in part["moves"]]


@pytest.mark.parametrize("game", GAMES)
def test_the_rows_are_the_views_and_moves_of_the_traced_games(game, monkeypatch):
    monkeypatch.setattr(export, "_GAMES_PER_BATCH", 3)
    rows = cardsim.decisions(game, **TABLE)
    records = list(cardsim.trace(game, **TABLE))
    assert list(rows.game.unique()) == [1, 2, 3, 4, 5, 6]

    for (_, of_game), record in zip(rows.groupby("game"), records, strict=True):
        assert list(of_game.move) == moves_of(record)
        assert list(of_game.policy) == [record["seats"][seat - 1] for seat in of_game.seat]
        result = cardsim.replay(record)
        assert list(of_game.win_share) == [
            (seat in result["winners"]) / len(result["winners"]) for seat in of_game.seat
        ]
        for row in of_game.itertuples():
            if game == "hopp-i-havet":
                assert row.final_books == result["books"][row.seat - 1]
            else:
                ending = result["rounds"][row.round - 1]
                assert (row.round_ended_by, row.round_value) == (ending["ended_by"], ending["values"][row.seat - 1])
                assert (row.lives_lost > 0) == (row.seat in ending["losers"])


@pytest.mark.parametrize("game", GAMES)
def test_a_row_holds_what_the_mover_saw_and_no_other_card(game):
    match = cardsim.Match(game, players=3)
    for row in cardsim.decisions(game, "random", players=3, games=1).itertuples():
        view = match.view().as_dict()
        assert (row.seat, row.hand) == (view["seat"], " ".join(view["hand"]))
        assert row.known_1 == " ".join(card or "?" for card in view["known"][1])
        cards_seen = set(CARD.findall(str(view)))
        assert set(CARD.findall(str(row))) <= cards_seen
        match.play(row.move)
    assert match.to_move is None


@pytest.mark.parametrize("game", GAMES)
def test_the_file_has_the_same_rows_in_either_form(game):
    cardsim.simulate(game, **TABLE, export="games.csv", export_decisions="plain.csv")
    cardsim.simulate(game, **TABLE, export_decisions="nordic.csv", decimal_comma=True)
    plain = pd.read_csv("plain.csv")
    pd.testing.assert_frame_equal(pd.read_csv("nordic.csv", sep=";", decimal=","), plain)

    frame = cardsim.decisions(game, **TABLE)
    assert list(plain.columns) == list(frame.columns)
    numbers = frame.select_dtypes(["number", "bool"])
    pd.testing.assert_frame_equal(plain[numbers.columns], numbers)
    assert list(plain.move) == list(frame.move)

    places = pd.read_csv("games.csv").set_index("game")
    assert all(places.at[row.game, f"place_{row.seat}"] == row.place for row in plain.itertuples())


def test_too_many_games_for_a_frame_are_refused_at_once():
    with pytest.raises(cardsim.InputError, match=r"at most 10,000 games.*export_decisions"):
        cardsim.decisions("trettien", games="1M")
    with pytest.raises(cardsim.InputError, match="at most 2,000 games"):
        cardsim.decisions("trettien", players=5, games=2001)


def test_the_two_exports_need_a_file_each():
    with pytest.raises(cardsim.InputError, match="a file of its own"):
        cardsim.simulate("trettien", export="rows.csv", export_decisions="./rows.csv")
