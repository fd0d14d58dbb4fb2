"""A seed gives the same games as it did in the first release that had the game.

If a fingerprint or transcript changes on purpose, raise ENGINE_VERSION.
"""

import hashlib
import json
from pathlib import Path

import pytest
from support import DATA, GAMES, cli

import cardsim

FINGERPRINTS = json.loads((DATA / "fingerprints.json").read_text())


@pytest.mark.parametrize("fingerprint", FINGERPRINTS, ids=lambda each: f"{each['game']}-{each['policy']}")
def test_fixed_seeds_give_the_same_games_in_the_same_order(fingerprint):
    arguments = dict(fingerprint)
    expected_counts = arguments.pop("counts")
    expected_digest = arguments.pop("games_digest")

    result = cardsim.simulate(**arguments, export="games.csv")

    assert result.as_json()["counts"] == expected_counts
    # The export has a row for each game, with every seat's policy and place.
    assert hashlib.sha256(Path("games.csv").read_bytes()).hexdigest()[:16] == expected_digest


@pytest.mark.parametrize("game", GAMES)
def test_fixed_seeds_give_the_same_transcripts(game):
    assert cli("trace", game, "--players", 3).stdout == (DATA / f"{game}.txt").read_text("utf-8")
