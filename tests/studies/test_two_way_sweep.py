"""The sweep of two things at once."""

from pathlib import Path

import pytest
from support import timeless

import cardsim
from cardsim.api.result import findings_of

KNOCKS = [21, 23, 24, 28]
WAYS = ["hasty", "patient"]
GAMES = 100_000


@pytest.fixture(scope="module")
def sweep():
    return cardsim.sweep("trettien", vary={"knock": KNOCKS, "swaps": WAYS}, players=4, games=GAMES)


def test_it_has_a_row_for_every_combination(sweep):
    rows = sweep.as_json()["rows"]
    assert [row["settings"] for row in rows] == [{"knock": knock, "swaps": way} for way in WAYS for knock in KNOCKS]
    assert rows[-1]["policy"] == "threshold:knock=28,swaps=patient"
    assert list(sweep.table.swaps) == [row["settings"]["swaps"] for row in rows]


def test_each_row_is_what_a_sweep_of_one_parameter_gives(sweep):
    one_way = cardsim.sweep("trettien", "threshold:swaps=patient", vary={"knock": KNOCKS}, players=4, games=GAMES)
    assert list(sweep.table.query("swaps == 'patient'").win_share) == list(one_way.table.win_share)
    assert sweep.as_json()["best"][1]["fresh_win_share"] == one_way.as_json()["best"][0]["fresh_win_share"]


def test_combinations_that_play_alike_are_played_once(sweep):
    distinct_knocks = 3
    assert sweep.as_json()["total_games"] == len(WAYS) * (distinct_knocks + 1) * GAMES


def test_it_names_the_best_of_the_first_for_each_value_of_the_second(sweep):
    hasty, patient = sweep.as_json()["best"]
    assert hasty["given"] == {"swaps": "hasty"}
    assert hasty["could_be_best"] == ["threshold:knock=28,swaps=hasty"]
    assert patient["could_be_best"] == ["threshold:knock=23,swaps=patient", "threshold:knock=24,swaps=patient"]


def test_the_headline_says_that_the_best_value_depends_on_the_other(sweep):
    assert "The best hand to knock at depends on the way of swapping." in sweep.headline
    assert "With hasty swaps, it is 28. With patient swaps, it is 23–24." in sweep.headline


def which_matters_more(result):
    return next(section.text for section in findings_of(result).sections if section.name == "effects")


@pytest.mark.parametrize(("knocks", "setting"), [("24,25", "way of swapping"), ("17,24", "hand to knock at")])
def test_it_says_which_matters_more(knocks, setting):
    result = cardsim.sweep("trettien", vary=[f"knock={knocks}", "swaps=hasty,patient"], players=4, games=20_000)
    assert f"the {setting} matters more" in which_matters_more(result)
    assert "knock at does not clearly depend on the way of swapping" in result.headline


def test_the_second_may_be_a_house_rule():
    arguments = {"players": 3, "games": 3000}
    summary = cardsim.sweep("trettien", vary=["knock=22,24", "deck=32,36"], **arguments).as_json()
    assert [best["given"] for best in summary["best"]] == [{"deck": 32}, {"deck": 36}]
    shares = [row["win_share"] for row in summary["rows"]]
    # Only with the sixes is a hand ever worth 22 or 23.
    assert shares[0] == shares[1]
    assert shares[2:] == list(
        cardsim.sweep("trettien", vary="knock=22,24", rules={"deck": 36}, **arguments).table.win_share
    )


def test_its_report_has_its_charts_and_is_drawn_again_from_the_folder():
    result = cardsim.sweep(
        "trettien", "thumb", vary=["polish=true,false", "calm=true,false"], players="2,3", games=100, out="out"
    )
    assert "calm=false" in Path("out/win_share.svg").read_text("utf-8")
    assert Path("out/by_players.png").exists()
    assert timeless(cardsim.load("out")) == timeless(result)


def test_a_varied_house_rule_overrules_the_set_one_and_the_report_says_so(caplog, without_charts):
    cardsim.sweep("trettien", vary=["knock=24", "lives=1,3"], rules={"lives": 2}, players=2, games=10, out="out")
    assert "lives is varied, so lives=2 is not used" in caplog.text
    assert "Rules: default rules, except as labelled." in Path("out/README.md").read_text("utf-8")


def test_it_copes_with_a_single_game_and_a_single_value():
    result = cardsim.sweep("trettien", vary=["knock=24", "swaps=patient"], players=2, games=1)
    assert "neither the hand to knock at nor the way of swapping clearly matters more" in which_matters_more(result)
