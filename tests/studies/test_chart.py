"""The study that computes a knock chart, or a whole page."""

import html
import json
import re
import shutil
from pathlib import Path

import pytest
from support import DATA, cli_in_process, knock_at, stored_statistics

import cardsim
from cardsim.studies.shared.search import Search


def test_the_default_chart_plays_as_the_default_threshold():
    table = cardsim.compare("trettien", ["chart", "threshold"], games=4000).table
    assert table.difference[0] == 0


def test_the_knock_chart_is_a_policy_that_wins_what_it_says():
    chart = cardsim.chart("trettien", players=2, field=knock_at(30), games=5000).as_json()
    assert [cell["players"] for cell in chart["cells"]] == [2] * 6

    on_other_deals = cardsim.simulate("trettien", chart["policy"], field=knock_at(30), players=2, games=100_000, seed=9)
    assert on_other_deals.table.win_share[0] == pytest.approx(chart["win_share"], abs=0.01)


def test_the_chart_is_tuned_for_the_way_of_swapping():
    chart = cardsim.chart("trettien", players=2, swaps="Patient", games=4000).as_json()
    assert chart["policy"].startswith("chart:swaps=patient")
    assert chart["gain_low"] > 0.03


def test_the_card_has_the_number_played_in_every_cell_and_marks_the_guesses():
    summary = cardsim.chart("trettien", players=2, field=knock_at(20), games=10_000, out="out").as_json()
    cells = summary["cells"]
    # Against a player who knocks at 20, hardly a round gets to turn 15.
    assert (cells[-1]["knock"], cells[-1]["decided"]) == (25, False)
    assert any(cell["decided"] for cell in cells)

    printed = cli_in_process("report", "out").stdout
    for cell in cells:
        mark = "" if cell["decided"] else r"\*"
        number = {31: "never", 30.5: "30½", 8: "any"}.get(cell["knock"], cell["knock"])
        assert re.search(rf"^  {re.escape(cell['turn'])} +{number}{mark}$", printed, re.MULTILINE)
    assert "undecided" not in printed
    assert "The simple rule" in printed


# The page


@pytest.fixture(scope="module", params=["trettien", "scat"])
def page(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    summary = cardsim.chart(request.param, players=2, page=True, games=5000, out=folder).as_json()
    return summary, html.unescape((folder / "page.html").read_text("utf-8"))


def test_the_page_wins_what_it_says(page):
    summary, text = page
    table = {"field": "threshold", "players": 2, "games": 100_000, "seed": 9}
    on_other_deals = cardsim.simulate(summary["game"], summary["policy"], **table)
    assert on_other_deals.table.win_share[0] == pytest.approx(summary["win_share"], abs=0.01)
    assert f"you win {summary['win_share']:.1%}" in text
    assert summary["gain_low"] > 0.06


def test_the_page_has_exactly_the_habits_that_its_policy_plays(page):
    summary, text = page
    played = {name for name, value in summary["settings"].items() if value is True}
    assert {habit["habit"] for habit in summary["habits"]} == played
    assert {"feed", "polish"} <= played
    for habit in summary["habits"]:
        assert habit["words"] in text


def test_the_page_shows_the_numbers_that_its_policy_knocks_at(page):
    summary, text = page
    names = ["knock_two"] if summary["game"] == "trettien" else ["knock_first", "knock"]
    played = [summary["settings"][name] for name in names]
    assert re.findall(r"<b>(\d+)</b> <span>", text) == list(map(str, played))
    assert summary["cells"][0]["your_turn"] == "1"
    assert summary["cells"][-1]["knock"] == played[-1]


@pytest.mark.parametrize(("game", "least"), [("trettien", 0.299), ("scat", 0.291)])
def test_the_usual_page_is_strong(game, least):
    assert cardsim.simulate(game, "page", field="threshold", games=400_000).table.low[0] > least


def test_the_page_adapts_to_the_table():
    settings = cardsim.chart("scat", players=2, field=knock_at(19), page=True, games=3000).as_json()["settings"]
    assert settings["knock"] >= 26


@pytest.mark.parametrize("game", ["trettien", "scat"])
def test_with_few_games_the_page_keeps_its_usual_numbers_and_says_so(game):
    result = cardsim.chart(game, page=True, games=20, out="out")
    text = Path("out/page.html").read_text("utf-8")
    assert result.as_json()["policy"] == "page"
    assert "keeps its usual number" in text
    assert "win between" in text
    assert "undecided" not in text


def test_a_number_that_the_rules_leave_no_use_for_is_not_printed():
    cardsim.chart("scat", players=2, page=True, rules={"knock_from": "second_circuit"}, games=4, out="out")
    text = Path("out/page.html").read_text("utf-8")
    assert "all through the game" in text
    assert "first turn" not in text


@pytest.mark.parametrize(("swaps", "habits"), [("hasty", []), ("patient", ["polish"])])
def test_the_way_of_swapping_limits_the_habits(swaps, habits):
    summary = cardsim.chart("trettien", players=2, page=True, swaps=swaps, games=4).as_json()
    assert [habit["habit"] for habit in summary["habits"]] == habits
    assert [name for name, value in summary["settings"].items() if value is True] == habits


@pytest.mark.parametrize(
    ("keep_order", "words"), [(False, "A (in 2 seats) and B."), (True, "A, B and A, sitting in that order after you")]
)
def test_the_page_accounts_for_every_seat(keep_order, words):
    table = {"field": ["A=early", "B=random"], "players": 4, "keep_order": keep_order}
    assert words in cardsim.chart("trettien", page=True, swaps="hasty", games=4, **table).headline


def test_a_page_that_does_worse_than_simple_play_says_so_at_its_top(monkeypatch):
    climb = Search._climb

    def top_of_page(folder, settings):
        monkeypatch.setattr(Search, "_climb", lambda search, start: climb(search, start).with_settings(settings))
        cardsim.chart("trettien", players=2, page=True, swaps="hasty", games=2000, out=folder)
        return Path(folder, "page.html").read_text("utf-8").partition("</header>")[0]

    assert "you win more by simply" in top_of_page("bad", {"knock_two": 21})
    assert "you win more by simply" not in top_of_page("good", {"polish": True, "reserve": True})


def test_a_stored_card_of_an_earlier_engine_gives_its_answer_again(without_charts):
    shutil.copytree(DATA / "stored" / "1-chart", "out")
    stored = cardsim.load("out").as_json()
    again = cardsim.run("out/experiment.toml", out="out").as_json()
    for key in ("policy", "win_share", "cells", "total_games"):
        assert again[key] == stored[key]


# A stored search over the policy habits


@pytest.fixture
def stored_habits():
    """Returns the folder of such a run, and the JSON that it was written with."""
    folder = Path(shutil.copytree(DATA / "stored" / "1-page", "out"))
    return folder, json.loads((folder / "expected.json").read_text("utf-8"))


def test_a_stored_search_over_habits_keeps_its_figures_and_gets_no_words_of_the_page(stored_habits):
    folder, expected = stored_habits
    summary = json.loads(cli_in_process("report", folder, "--json").stdout)
    for key in ("policy", "settings", "win_share", "gain", "cells"):
        assert summary[key] == expected[key]
    for key in ("habit", "value", "worth", "low", "high"):
        assert [habit[key] for habit in summary["habits"]] == [habit[key] for habit in expected["habits"]] != []
    assert not (folder / "page.html").exists()
    assert "first rule that fits" not in (folder / "index.html").read_text("utf-8")


def test_a_stored_search_over_habits_is_not_gone_on_from(stored_habits):
    folder, expected = stored_habits
    before = stored_statistics(folder)
    with pytest.raises(cardsim.InputError, match="--overwrite"):
        cardsim.chart(expected["game"], players=2, page=True, games=300, rules={"lives": 1}, out=folder)
    assert stored_statistics(folder) == before
