"""A training can be stopped and resumed, also by a later release."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import cardsim
from cardsim.core.game import find_game
from cardsim.core.training import training_of
from cardsim.learning import checkpoints, trainer
from cardsim.text.options import Option

EPISODES = 1500  # three batches, as `stop_training` makes them


def train(game, out, **arguments):
    """Trains a master, and returns the episodes that were done after each batch."""
    episodes_done = []
    arguments.setdefault("progress", lambda done, total: episodes_done.append(done))
    cardsim.train(game, out, policy="master", episodes=EPISODES, **arguments)
    return episodes_done


@pytest.fixture
def stop_training(monkeypatch):
    """Gives a function that trains towards `stopped.npz`, and presses Ctrl-C after the first batch.

    It returns the checkpoint. The batches are small.
    """
    monkeypatch.setattr(checkpoints, "_SECONDS_BETWEEN_COPIES", 0)
    monkeypatch.setattr(trainer, "_EPISODES_PER_BATCH", 640)

    def interrupt(done, total):
        raise KeyboardInterrupt

    def stop(game):
        with pytest.raises(KeyboardInterrupt):
            train(game, "stopped.npz", progress=interrupt)
        [checkpoint] = Path().glob("stopped.npz.*.checkpoint")
        return checkpoint

    return stop


@pytest.mark.parametrize("game", ["trettien", "hopp-i-havet"])
def test_a_resumed_training_gives_the_same_weights(game, stop_training):
    train(game, "whole.npz")
    checkpoint = stop_training(game)

    assert train(game, "stopped.npz") == [1280, EPISODES]
    assert not checkpoint.exists()
    with np.load("whole.npz") as whole, np.load("stopped.npz") as resumed:
        assert whole["steps"].any()
        assert np.array_equal(whole["steps"], resumed["steps"])


def test_another_training_leaves_a_checkpoint_alone(stop_training, caplog):
    checkpoint = stop_training("hopp-i-havet")
    saved = checkpoint.read_bytes()
    assert train("hopp-i-havet", "stopped.npz", seed=2) == [640, 1280, EPISODES]
    assert checkpoint.read_bytes() == saved
    assert "saved with other settings" in caplog.text


def test_a_damaged_checkpoint_is_refused_in_words(stop_training):
    checkpoint = stop_training("hopp-i-havet")
    whole = checkpoint.read_bytes()
    middle = len(whole) // 2
    checkpoint.write_bytes(whole[:middle] + b"damage" + whole[middle + 6 :])
    with pytest.raises(cardsim.InputError, match="is damaged"):
        train("hopp-i-havet", "stopped.npz")


# The `plan` that commit b00a139 wrote in the checkpoints of these calls, each with episodes=6500. They never change.
STORED_IDENTITIES = {
    "545099927a5de0d57b8d75fdd00af4538e55a8c6d77980035304abe9792e7928": {"game": "trettien"},
    "492563188db88724c116aba8706ba5a5f12af17fce3d74c8a6ccb3adb8fa4dc9": {"game": "trettien", "policy": "master"},
    "1e7ed124110de808b075f8242c06a418127eec176070288f23442df59dfbac82": {
        "game": "trettien",
        "rules": "knocker_tie=safe,lives=2",
        "against": ["threshold:swaps=expert", "expert:level=2", "habits:feed=4"],
        "start": "shipped",
    },
    "743455f1a5f0c4abcd31be7e2771e390738270914b78addac74d458d694ef426": {"game": "scat"},
    "638ebbbb55e5d8805cb32a942f6472f96a374eb34b83bc19c86f21a388d029a2": {
        "game": "scat",
        "rules": "ranked_triples=true",
        "against": ["chart", "habits:hope=2"],
    },
    "2281cfd9323257626354139ac725650053079fdf3b0c6ed27a63e20f62fcc095": {"game": "hopp-i-havet", "policy": "master"},
    "41d48c75a70b6b6013e957a6c0eb616f5695e3473ce9dbd1e36ee6ee6a32c567": {"game": "hopp-i-havet", "rules": "refill=3"},
}


@pytest.mark.parametrize("identity", STORED_IDENTITIES, ids=lambda identity: identity[:8])
def test_a_stored_checkpoint_resumes_in_a_game_with_one_more_house_rule(identity, monkeypatch):
    arguments = STORED_IDENTITIES[identity]
    game = find_game(arguments["game"])
    shape = training_of(game, arguments.get("policy", "expert")).recipe.shape
    ones = np.ones(shape, np.float32)
    learner = {"weights": ones, "critic": ones, "visits": np.ones((2, shape.rows)), "episodes_done": 6500}
    checkpoint = Path(f"out.npz.{identity[:8]}.checkpoint")
    with checkpoint.open("wb") as file:
        np.savez(file, format="cardsim-checkpoint/1", plan=identity, **learner)

    later_game = replace(game, house_rules=(*game.house_rules, Option("jokers", False, "A new house rule.")))
    monkeypatch.setattr("cardsim.api.training.open_game", lambda name: later_game)
    cardsim.train(out="out.npz", episodes=6500, **arguments)

    assert not checkpoint.exists()
    with np.load("out.npz") as written:
        assert (written["steps"] == 127).all()
