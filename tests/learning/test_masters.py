"""The shipped masters play well under any house rule, and their training can be stopped and resumed."""

from pathlib import Path

import numpy as np
import pytest

import cardsim
from cardsim.core.game import find_game
from cardsim.core.training import training_of
from cardsim.learning import checkpoints

GAMES_WITH_A_MASTER = ("trettien", "hopp-i-havet")


def least_win_share(game, field, **arguments):
    """Returns the low end of the interval for one master's win share."""
    return cardsim.simulate(game, "master", field=field, seed=2026, **arguments).table.low[0]


@pytest.mark.parametrize(
    ("game", "field", "players", "games", "floor"),
    [
        ("trettien", "expert", 2, 6000, 0.53),
        ("trettien", "expert", 4, 16_000, 0.265),
        ("trettien", "threshold", 2, 8000, 0.77),
        ("trettien", "threshold", 4, 16_000, 0.42),
        ("hopp-i-havet", "memory", 2, 20_000, 0.58),
        ("hopp-i-havet", "memory", 4, 10_000, 0.507),
    ],
)
def test_the_master_is_strong(game, field, players, games, floor):
    assert least_win_share(game, field, players=players, games=games) > floor


@pytest.mark.parametrize("rules", ["knock_after_swap=true", "passing=false", "deck=36", "max_circuits=3"])
def test_it_beats_the_expert_under_house_rules(rules):
    assert least_win_share("trettien", "expert", players=2, games=3000, rules=rules) > 0.5


def test_it_beats_the_expert_at_schwimmen():
    assert least_win_share("trettien", "expert", players=2, games=3000, preset="schwimmen") > 0.5


def test_it_is_ahead_of_memory_with_open_hands():
    assert least_win_share("hopp-i-havet", "memory", players=2, games=60_000, rules="open_hands=true") > 0.5


@pytest.mark.parametrize("game", GAMES_WITH_A_MASTER)
def test_the_weights_are_small(game):
    assert training_of(find_game(game), "master").RECIPE.shipped_weights.stat().st_size < 2_000_000


@pytest.mark.parametrize("game", GAMES_WITH_A_MASTER)
def test_a_high_temperature_makes_it_weaker(game):
    cold, hot = cardsim.sweep(game, "master", vary={"temperature": [0, 10]}, players=3, games=3000).table.itertuples()
    assert cold.low > hot.high


def test_a_game_without_a_master_says_what_it_can_train():
    with pytest.raises(cardsim.InputError, match="Choose from: expert"):
        cardsim.train("scat", "weights.npz", policy="master")


def test_a_masters_weights_are_not_called_damaged_when_given_to_an_expert():
    weights = training_of(find_game("trettien"), "master").RECIPE.shipped_weights
    with pytest.raises(cardsim.InputError, match="another game or policy"):
        cardsim.simulate("trettien", f"expert:weights={weights}")


# Stopping and resuming

EPISODES = 14_000  # three batches


def train(game, out, **arguments):
    cardsim.train(game, out, policy="master", episodes=EPISODES, **arguments)


@pytest.fixture
def stop_training(monkeypatch):
    """Gives a function that trains towards `stopped.npz`, and presses Ctrl-C after the first batch.

    It returns the checkpoint.
    """
    monkeypatch.setattr(checkpoints, "_SECONDS_BETWEEN_COPIES", 0)

    def interrupt(done, total):
        raise KeyboardInterrupt

    def stop(game):
        with pytest.raises(KeyboardInterrupt):
            train(game, "stopped.npz", progress=interrupt)
        [checkpoint] = Path().glob("stopped.npz.*.checkpoint")
        return checkpoint

    return stop


@pytest.mark.parametrize("game", GAMES_WITH_A_MASTER)
def test_a_resumed_training_gives_the_same_weights(game, stop_training):
    train(game, "whole.npz")
    checkpoint = stop_training(game)
    episodes_done = []
    train(game, "stopped.npz", progress=lambda done, total: episodes_done.append(done))

    assert episodes_done == [12_800, EPISODES]
    assert not checkpoint.exists()
    with np.load("whole.npz") as whole, np.load("stopped.npz") as resumed:
        assert whole["steps"].any()
        assert np.array_equal(whole["steps"], resumed["steps"])


def test_another_training_leaves_a_checkpoint_alone(stop_training, caplog):
    checkpoint = stop_training("hopp-i-havet")
    saved = checkpoint.read_bytes()
    episodes_done = []
    train("hopp-i-havet", "stopped.npz", seed=2, progress=lambda done, total: episodes_done.append(done))
    assert episodes_done == [6400, 12_800, EPISODES]
    assert checkpoint.read_bytes() == saved
    assert "saved with other settings" in caplog.text


def test_a_damaged_checkpoint_is_refused_in_words(stop_training):
    checkpoint = stop_training("hopp-i-havet")
    whole = checkpoint.read_bytes()
    middle = len(whole) // 2
    checkpoint.write_bytes(whole[:middle] + b"damage" + whole[middle + 6 :])
    with pytest.raises(cardsim.InputError, match="is damaged"):
        train("hopp-i-havet", "stopped.npz")
