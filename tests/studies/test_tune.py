"""The study that searches for a policy's best parameters."""

from support import knock_at

import cardsim


def test_tune_finds_a_better_threshold_and_confirms_it():
    run = cardsim.tune("trettien", knock_at(19), players=2, games=40_000).as_json()
    assert run["settings"] == {"knock": 24}
    assert run["improved"]
    assert run["gain_low"] > 0.2
