"""A seed always gives the same games. If a fingerprint or a stored trace changes on purpose, raise ENGINE_VERSION."""

import hashlib
import json
from pathlib import Path

import pytest
from support import DATA

import cardsim

FINGERPRINTS = json.loads((DATA / "fingerprints.json").read_text())
TRACES = [json.loads(line) for line in (DATA / "traces.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("fingerprint", FINGERPRINTS, ids=lambda each: f"{each['game']}-{each['policy']}")
def test_fixed_seeds_give_the_same_games_in_the_same_order(fingerprint):
    arguments = dict(fingerprint)
    expected_counts = arguments.pop("counts")
    expected_digest = arguments.pop("games_digest")

    result = cardsim.simulate(**arguments, export="games.csv")

    assert result.as_json()["counts"] == expected_counts
    # The export has a row for each game, with every seat's policy and place.
    assert hashlib.sha256(Path("games.csv").read_bytes()).hexdigest()[:16] == expected_digest


@pytest.mark.parametrize("stored", TRACES, ids=lambda each: each["record"]["game"])
def test_a_fixed_seed_gives_the_same_cards_moves_and_result(stored):
    [record] = cardsim.trace(stored["record"]["game"], players=stored["record"]["players"])
    assert record == stored["record"]
    assert cardsim.replay(record) == stored["result"]
