"""The study of every candidate against every field."""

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
