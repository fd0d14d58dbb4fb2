"""The study of every candidate against every field."""

from dataclasses import replace

import cardsim


def test_the_matrix_finds_the_stable_threshold_and_the_regret_of_each_field():
    run = cardsim.matrix("trettien", vary={"knock": [21, 24, 28]}, players=[2, 4], games=80_000).as_json()
    assert len(run["rows"]) == 2 * 3 * 3  # table sizes, candidates and fields

    with_two, with_four = run["stability"]
    assert with_two["stable"] == ["24"]
    assert with_four["stable"] == ["28"]

    regret_with_two = {row["field"]: row for row in run["regret"] if row["players"] == 2}
    assert regret_with_two["24"]["high"] == 0
    unstable = regret_with_two["28"]
    assert 0 < unstable["low"] < unstable["regret"] < unstable["high"]


def test_a_stopped_run_that_lacks_a_field_names_the_right_one_as_stable():
    """A resumed run can have the games of a later field before those of an earlier one."""
    whole = cardsim.matrix("trettien", vary={"knock": [21, 30, 24]}, players=2, games=20_000)._run
    at_21, _, at_24 = whole.jobs
    [stability] = cardsim.Result(replace(whole, jobs=[at_21, at_24], finished=False)).as_json()["stability"]
    assert "24" in stability["could_be_stable"]
    assert "30" not in stability["could_be_stable"]
