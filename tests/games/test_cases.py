"""Records of the situations that an engine easily gets wrong, each with the outcome that the rules give."""

import json

import pytest
from support import DATA

import cardsim

CASES = [json.loads(line) for line in (DATA / "replays.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_a_record_has_its_expected_outcome(case):
    if case["expect"] == "refused":
        with pytest.raises(cardsim.InputError):
            cardsim.replay(case["record"])
    else:
        assert cardsim.replay(case["record"]) == case["expect"]
