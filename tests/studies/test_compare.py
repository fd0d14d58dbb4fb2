"""The study of whether one policy is better than another."""

import numpy as np
import pytest
from support import knock_at

import cardsim


def half_width(pair):
    """Returns how far the interval of a difference goes on its longer side."""
    return max(pair["high"] - pair["difference"], pair["difference"] - pair["low"])


def claimed_standard_error(rows):
    """Returns the standard error that the rows' 95% intervals stand for, on average."""
    return np.mean([row["high"] - row["low"] for row in rows]) / (2 * 1.96)


def test_policies_that_play_alike_differ_by_exactly_nothing():
    # No hand is worth 22 or 23, so these two knock on the same hands.
    run = cardsim.compare("trettien", [knock_at(22), knock_at(24)], precision=0.0001).as_json()
    [pair] = run["differences"]
    assert pair["low"] == pair["high"] == 0
    assert pair["verdict"] == "undecided"


def test_it_plays_until_the_precision_is_reached():
    run = cardsim.compare("trettien", [knock_at(21), knock_at(25), knock_at(28)], precision=0.003).as_json()
    assert run["precision_reached"]
    assert 0.0027 < max(half_width(pair) for pair in run["differences"]) <= 0.003

    against_25, against_28, _ = run["differences"]
    assert against_25["verdict"] == against_28["verdict"] == "b"


def test_it_stops_at_the_cap_and_says_how_many_games_would_settle_it():
    run = cardsim.compare("trettien", [knock_at(28), knock_at(29)], precision=0.0001, max_games=4000).as_json()
    assert run["games"] == 4000
    assert run["precision_reached"] is False
    assert "cap" in run["headline"]
    assert run["differences"][0]["games_to_settle"] > 4000


def test_the_intervals_match_the_spread_between_seeds():
    policies = [knock_at(27), knock_at(28)]
    runs = [cardsim.compare("trettien", policies, games=2000, seed=seed).as_json() for seed in range(1000, 1150)]

    pairs = [run["differences"][0] for run in runs]
    spread_of_differences = np.std([pair["difference"] for pair in pairs])
    assert claimed_standard_error(pairs) == pytest.approx(spread_of_differences, rel=0.2)

    entrants = [run["entrants"][0] for run in runs]
    spread_of_win_shares = np.std([entrant["win_share"] for entrant in entrants])
    assert claimed_standard_error(entrants) == pytest.approx(spread_of_win_shares, rel=0.2)
