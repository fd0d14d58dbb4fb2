"""The study that computes a knock chart, or a whole page."""

import re
from pathlib import Path

import pytest
from support import cli_in_process, knock_at

import cardsim
from cardsim.core.game import find_game
from cardsim.core.printed import page_of
from cardsim.runs.store import load_run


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


def test_a_cell_that_the_games_cannot_decide_is_not_printed_as_advice(without_charts):
    cells = cardsim.chart("trettien", players=2, field=knock_at(20), games=10_000, out="out").as_json()["cells"]
    # Against a player who knocks at 20, hardly a round gets to turn 15.
    assert not cells[-1]["decided"]
    assert any(cell["decided"] for cell in cells)

    [row] = [line for line in cli_in_process("report", "out").stdout.splitlines() if line.startswith("  2 ")]
    assert row.count("undecided") == sum(not cell["decided"] for cell in cells)
    assert "25 (" not in row


# The page


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    summary = cardsim.chart("trettien", players=2, page=True, games=5000, out=folder).as_json()
    return summary, (folder / "page.html").read_text("utf-8")


def test_the_page_wins_what_it_says(page):
    summary, html = page
    on_other_deals = cardsim.simulate(
        "trettien", summary["policy"], field="threshold", players=2, games=100_000, seed=9
    )
    assert on_other_deals.table.win_share[0] == pytest.approx(summary["win_share"], abs=0.008)
    assert f"you win {summary['win_share']:.1%}" in html
    assert summary["gain_low"] > 0.08


def test_the_page_has_exactly_the_habits_that_its_policy_plays_and_each_earns_something(page):
    summary, html = page
    played = {name for name, value in summary["settings"].items() if value and not re.fullmatch(r"p\dc\d", name)}
    assert {habit["habit"] for habit in summary["habits"]} == played
    assert {"feed", "reserve", "polish"} <= played
    assert len(played) <= 4
    for habit in summary["habits"]:
        assert habit["low"] > 0
        assert habit["words"] in html


def test_each_square_of_the_page_shows_what_its_policy_plays_on_that_own_turn(page):
    summary, html = page
    shown = re.findall(r"<td[^>]*><strong>(?:undecided, use )?([^<]+)</strong>", html)
    played = [summary["settings"][f"p2c{turn}"] for turn in (1, 2, 3)]
    assert [31 if text == "never" else int(text) for text in shown] == played
    assert [cell["your_turn"] for cell in summary["cells"]] == ["1", "2", "3+"]


@pytest.mark.parametrize(
    ("habits", "rules", "words"),
    [
        ({"polish": True}, {}, "do not knock if that move adds more than one point"),
        ({"ace": 2}, {}, "From your turn 9"),
        ({"ace": 2}, {"max_circuits": 3}, "From your turn 3"),
        ({}, {"knock_after_swap": True}, "make it and knock"),
        ({}, {"dealer_choice": True}, "keep a hand worth 16"),
        ({}, {"three_aces": "fire"}, "three aces"),
        ({}, {"passing": False}, "Think of each swap. "),
    ],
)
def test_the_pages_words_follow_its_habits_and_the_rules(habits, rules, words):
    game = find_game("trettien")
    layout = page_of(game)

    def text(habits, rules):
        all_rules = game.read_rules(rules)
        return " ".join([*layout.steps(habits, all_rules), *layout.small_print(habits, all_rules)])

    assert words in text(habits, rules)
    assert words not in text({}, {})


@pytest.mark.parametrize(
    ("keep_order", "words"), [(False, "A (in 2 seats) and B."), (True, "A, B and A, sitting in that order after you")]
)
def test_the_page_accounts_for_every_seat(keep_order, words):
    table = {"field": ["A=early", "B=random"], "players": 4, "keep_order": keep_order}
    assert words in cardsim.chart("trettien", page=True, swaps="hasty", games=4, **table).headline


def test_a_hasty_page_says_what_it_assumes():
    printed = cli_in_process("chart", "trettien", "--page", "--swaps", "hasty", "--players", 2, "--games", 4).stdout
    assert "knocks even when a better card lies open" in " ".join(printed.split())


def test_a_habit_that_earns_nothing_under_the_rules_is_left_off():
    # Where a player may swap and knock at once, there is no need to swap first.
    rules = {"knock_after_swap": True}
    summary = cardsim.chart("trettien", players=2, page=True, swaps="patient", rules=rules, games=2000).as_json()
    assert summary["habits"] == []
    assert not summary["settings"]["polish"]


def test_a_habit_that_was_picked_by_luck_is_dropped(without_charts):
    # With so few games, some habit leads by chance.
    summary = cardsim.chart("trettien", players=5, page=True, games=100, out="out").as_json()
    checked = {habit for job in load_run(Path("out")).stage("check") for habit in job.plan.labels["habits"]}
    dropped = checked - {habit["habit"] for habit in summary["habits"]}
    assert dropped
    assert not any(summary["settings"][habit] for habit in dropped)
    assert all(habit["low"] > 0 for habit in summary["habits"])
