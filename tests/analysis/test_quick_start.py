"""The README, `make run` and a plain sweep all recommend one way to play, and the games bear it out."""

import re
from pathlib import Path

import pandas as pd
import pytest
from support import ROOT

from analysis import quick_start
from analysis.shared import recommended
from analysis.shared.figures import Figure, UnsupportedClaimError
from analysis.shared.games import KNOCK_25
from cardsim.core.game import find_game

FIGURE = re.compile(r"\d+\.\d% ± \d\.\d")


def words_in(path):
    return " ".join(path.read_text("utf-8").replace("*", "").split())


def test_make_run_prints_the_readmes_answer_and_draws_both_charts(capsys):
    quick_start.main()
    printed = " ".join(capsys.readouterr().out.split())
    answer = printed[printed.index(recommended.RULE) : printed.index(" What the rule wins")]
    assert answer in words_in(ROOT / "README.md")
    assert answer in words_in(ROOT / "docs" / "getting-started.md")
    assert Path("out/knock/index.html").read_text("utf-8").count("<img") == 2


def test_a_rule_that_the_games_do_not_bear_out_is_not_recommended(monkeypatch):
    monkeypatch.setattr(recommended, "TABLE_SIZES", [2, 4])
    monkeypatch.setattr(recommended, "KNOCK", 28)
    with pytest.raises(UnsupportedClaimError):
        recommended.Recommendation().answer()


def test_a_hasty_answer_names_the_same_rule():
    [hasty] = find_game("trettien").caveats
    assert f"knock at {recommended.KNOCK}, or at {recommended.KNOCK_WITH_TWO} with two" in hasty.for_advice


def test_every_figure_in_the_readme_is_in_the_published_findings():
    rows = pd.concat(map(pd.read_csv, (ROOT / "reports").glob("*/figures.csv"))).query(
        "players == 4 and unit == 'percent'"
    )
    usual_table = rows[rows.field == KNOCK_25].dropna(subset="low")
    published = {Figure(row.value, row.low, row.high, row.unit).to_one_decimal() for row in usual_table.itertuples()}
    typed = FIGURE.findall(words_in(ROOT / "README.md"))
    assert typed
    assert [figure for figure in typed if figure not in published] == []
