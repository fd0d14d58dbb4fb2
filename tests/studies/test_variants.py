"""The study of what house rules do to the game."""

import json
import shutil
from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np
import pytest
from referee import referee_after
from support import DATA, knock_at, timeless

import cardsim
from cardsim.api.result import Result
from cardsim.api.running import new_setup
from cardsim.runs.job_result import JobResult
from cardsim.runs.plan import Pace
from cardsim.runs.store import load_run
from cardsim.stats.estimate import Estimate
from cardsim.studies.variants.figures import Limit, Question, RuleSet, rank
from cardsim.text.parsing import Bounds


def test_sweeping_a_house_rule_shows_what_it_does():
    # A sweep of a house rule runs as `variants`.
    result = cardsim.sweep("trettien", knock_at(28), vary="lives=1,4", field=knock_at(20), players=3, games=10_000)
    assert list(result.table.rules) == ["lives=1", "lives=4"]
    assert list(result.tables["best"].rules) == ["lives=1", "lives=4"]

    with_four_lives = result.tables["figures"].query("rules == 'lives=4'").set_index("figure")
    for figure in ("turns_per_game", "turns_99th_percentile", "better_policy_wins"):
        assert with_four_lives.change_low[figure] > 0, figure


QUICK = {"policy": knock_at(28), "field": knock_at(20), "games": 4000}
TWO_RULES = {"lives": "1,3,5", "swimming": "true,false"}


@pytest.fixture(scope="module")
def designed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("designed")
    limits = {"minutes": (5.5, 11)}
    with pytest.MonkeyPatch.context() as patch:
        # Only one test needs the report, and it would take most of the time.
        patch.setattr("cardsim.api.running._report_files", lambda *arguments: {})
        result = cardsim.variants("trettien", vary=TWO_RULES, players="3,4", limits=limits, out=folder, **QUICK)
    return result, folder


def by_rules_and_players(result, table, figure):
    return result.tables[table].query("figure == @figure").set_index(["rules", "players"]).value


def test_every_combination_is_played_as_its_own_rules(designed):
    result, _ = designed
    rows = result.as_json()["rows"]
    settings = [{"lives": lives, "swimming": swimming} for lives in (1, 3, 5) for swimming in (True, False)]
    assert [row["settings"] for row in rows] == settings * 2
    for row in rows[1::5]:
        table = {"players": row["players"], "rules": row["settings"]}
        assert row["win_share"] == cardsim.simulate("trettien", **table, **QUICK).table.win_share[0]


def test_those_that_keep_the_limits_at_every_size_come_first_and_then_skill_decides(designed):
    result, _ = designed
    minutes = by_rules_and_players(result, "times", "minutes")
    wins = by_rules_and_players(result, "figures", "better_policy_wins")
    sizes_kept = minutes.between(5.5, 11).groupby("rules").sum()
    skill = wins.groupby("rules").mean() - (1 / 3 + 1 / 4) / 2
    assert set(sizes_kept) == {0, 1, 2}

    ranking = result.tables["ranking"].set_index("rules")
    assert list(ranking.index) == sorted(skill.index, key=lambda rules: (-sizes_kept[rules], -skill[rules]))
    assert list(ranking.value) == pytest.approx(list(skill[ranking.index]))
    assert list(ranking.fits) == list(sizes_kept[ranking.index] == 2)
    assert ranking.index[0] == "lives=3, swimming=true"
    assert "“3 lives, swimming” ranks first" in result.headline
    # Picking the best of several would flatter it, so the ranking's intervals are wider.
    assert (ranking.high > ranking.skill_high).all()


def test_the_report_opens_with_one_chart_and_one_short_table(designed, without_charts):
    result, folder = designed
    assert list(result.figures()) == ["ranking", "length", "seats", "skill", "best"]
    shutil.copytree(folder, "drawn")
    cardsim.load("drawn", redraw_report=True)
    first_section = Path("drawn/index.html").read_text("utf-8").split("<section>")[1]
    assert first_section.index("<img") < first_section.index("<table") < first_section.index("Minutes assume 6 seconds")
    assert first_section.count("<tr>") == 1 + 6


def test_other_limits_and_another_ranking_play_no_game_again(designed, without_charts):
    _, folder = designed
    shutil.copytree(folder, "again")
    again = cardsim.variants("trettien", vary=TWO_RULES, players="3,4", rank_by="minutes:high", out="again", **QUICK)
    assert again.as_json()["games_per_second"] == 0
    assert again.tables["ranking"].rules[0] == "lives=5, swimming=true"


@pytest.mark.parametrize(
    ("rank_by", "first"), [("minutes", "lives=1"), ("Waiting:HIGH", "lives=4"), ("skill:low", "lives=1")]
)
def test_the_user_picks_the_figure_and_its_order(rank_by, first):
    result = cardsim.variants("trettien", vary="lives=1,4", rank_by=rank_by, **QUICK)
    assert result.tables["ranking"].rules[0] == first
    assert list(result.tables["ranking"].could_be_first) == [True, False]


def test_rule_sets_that_play_alike_could_both_be_first():
    result = cardsim.variants("trettien", vary="short_stock=reshuffle,showdown", rank_by="seat_gap", **QUICK)
    assert result.tables["ranking"].could_be_first.all()
    assert list(result.tables["ranking"].same_games_as.notna()) == [False, True]


@pytest.mark.parametrize(
    ("limit", "words"),
    [
        ("minutes=500..", "None of the 2 rule sets stays within"),
        ("knocker_loses=..100", "Of 2 rule sets, 2 keep to them"),
    ],
)
def test_the_headline_says_how_many_keep_the_limits(limit, words):
    assert words in cardsim.variants("trettien", vary="lives=1,2", limits=limit, **QUICK).headline


def seconds_of_game(record, turn, deal):
    """Returns a game's seconds, and those after the round that put the first player out."""
    referee = referee_after(record)
    seconds = [deal + turn * sum(not move.startswith("discard") for move in each["moves"]) for each in record["rounds"]]
    with_someone_out = [None in each["values"] for each in referee.round_results]
    return sum(seconds), sum(compress(seconds, with_someone_out))


@pytest.mark.parametrize("game", ["trettien", "scat"])
def test_the_minutes_are_those_of_the_games_played(game):
    setup = new_setup("simulate", game, {"players": 4, "games": 150, "rules": {"lives": 1}})
    job = setup.field_alone(4, setup.rules, pace=Pace(turn=2.5, deal=40))
    result = JobResult(job.game, job.plan, job.play_chunk(0, 150).tally)

    records = cardsim.trace(game, players=4, games=150, rules={"lives": 1})
    lengths, waits = np.array([seconds_of_game(record, turn=2.5, deal=40) for record in records]).T
    assert result.mean_seconds().value == pytest.approx(lengths.mean())
    assert result.mean_seconds().half_width == pytest.approx(1.976 * lengths.std(ddof=1) / 150**0.5, rel=0.001)
    assert result.mean_seconds(after_first_out=True).value == pytest.approx(waits.mean())
    assert sum(result.histogram(of="seconds").values()) == 150


def test_the_pace_is_the_users_and_survives_in_the_experiment_file(without_charts):
    result = cardsim.variants(
        "hopp-i-havet", "memory", against="refill=5", seconds_per_turn=3, seconds_per_deal=0, games=500, out="out"
    )
    minutes = by_rules_and_players(result, "times", "minutes")
    assert list(minutes) == pytest.approx(list(by_rules_and_players(result, "figures", "asks_per_game") * 3 / 60))
    assert "waiting" not in set(result.tables["times"].figure)
    assert timeless(cardsim.run("out/experiment.toml")) == timeless(result)


@pytest.mark.parametrize(
    ("game", "arguments", "words"),
    [
        (
            "trettien",
            {"vary": {"lives": "1..9", "max_circuits": "1..8"}},
            "to 64 different rule sets side by side, not 72",
        ),
        ("trettien", {"vary": ["lives=1,2", "rule.lives=3,4"]}, "varied twice"),
        ("trettien", {"rank_by": "fun"}, "Unknown figure 'fun'"),
        ("trettien", {"rank_by": "skill:up"}, "skill:high or skill:low"),
        ("trettien", {"limits": "minuts=1..2"}, "Did you mean 'minutes'"),
        ("trettien", {"limits": "minutes=20"}, r"like \.\.20 for at most"),
        ("trettien", {"limits": "minutes=20..10"}, "upwards"),
        ("trettien", {"seconds_per_turn": -1}, "from 0 to 3600"),
        ("hopp-i-havet", {"vary": "refill=1,2", "rank_by": "waiting"}, "Nobody is put out"),
    ],
)
def test_a_bad_question_is_refused_before_any_game(game, arguments, words):
    with pytest.raises(cardsim.InputError, match=words):
        cardsim.variants(game, **{"vary": "lives=1,2", "games": "1e9", **arguments})


def test_a_run_that_was_stopped_after_any_job_has_a_report(designed):
    _, folder = designed
    whole = load_run(folder)
    for jobs in range(1, len(whole.jobs)):
        stopped = Result(replace(whole, jobs=whole.jobs[:jobs], finished=False))
        assert "unfinished" in stopped.headline
        assert json.dumps(stopped.as_json(), allow_nan=False)


def test_a_run_from_before_the_minutes_gains_them_when_it_is_run_again(without_charts):
    shutil.copytree(DATA / "stored" / "1-variants", "old")
    stored = cardsim.load("old")
    assert stored.tables["times"].empty

    again = cardsim.run("old/experiment.toml", out="old")
    # Only the field's games against itself are played again, on this engine's deals.
    assert again.table.equals(stored.table)
    assert not again.tables["times"].empty


def test_an_edge_that_is_not_clear_of_zero_is_shown_so():
    rule_set = RuleSet("lives=1", "1 life", {}, {4: {"skill": Estimate(0.02, 0.001, 0.039, "points")}})
    ranking = rank([rule_set] * 16, Question("skill", is_highest_first=True, limits=[]))
    assert ranking.rows[0].score.low == pytest.approx(0.02 - 0.019 * 2.955 / 1.96, abs=1e-4)


@pytest.mark.parametrize(("minutes", "is_close"), [(7, False), (15, True)])
def test_it_is_no_close_call_where_another_limit_is_clearly_broken(minutes, is_close):
    limits = [Limit("minutes", Bounds(10, 20)), Limit("seat_gap", Bounds(0, 5))]
    figures = {
        "minutes": Estimate(minutes, minutes - 1, minutes + 1, "number"),
        "seat_gap": Estimate(0.04, 0.01, 0.07, "points"),
    }
    assert Question("skill", True, limits).is_close_call(figures) == is_close


def test_a_figure_that_no_game_gave_ranks_nothing():
    nobody_knocks = {"policy": "threshold", "field": knock_at(31), "games": 40}
    assert (
        "cannot be ranked"
        in cardsim.variants("trettien", vary="lives=1,2", rank_by="knocker_loses", **nobody_knocks).headline
    )


def test_nothing_is_ranked_until_the_field_has_played_every_rule_set(designed):
    _, folder = designed
    whole = load_run(folder)
    jobs = [job for job in whole.jobs if job.plan.stage != "field" or job.plan.stream == "set 0"]
    assert Result(replace(whole, jobs=jobs, finished=False)).tables["ranking"].empty


def test_where_no_rule_set_suits_every_table_each_table_gets_its_own():
    result = cardsim.variants("scat", vary="lives=1,3", players="2,9", limits="minutes=5..25", **QUICK)
    assert (
        "With 2 players, the best within your limits is “3 lives”. With 9 players, it is “1 life”." in result.headline
    )


def test_a_rule_that_is_set_twice_in_against_gets_a_note(caplog):
    cardsim.variants("trettien", against=["lives=1", "lives=2"], **QUICK)
    assert "only lives=2 is used. For both, write --vary lives=1,2." in caplog.text
