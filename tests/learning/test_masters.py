"""The shipped masters play well under any house rule."""

import pytest

import cardsim
from cardsim.core.game import find_game
from cardsim.core.training import training_of

GAMES_WITH_A_MASTER = ("trettien", "hopp-i-havet")


def least_win_share(game, field, **arguments):
    """Returns the low end of the interval for one master's win share."""
    return cardsim.simulate(game, "master", field=field, seed=2026, **arguments).table.low[0]


@pytest.mark.parametrize(
    ("game", "field", "players", "games", "floor"),
    [
        ("trettien", "expert", 2, 2000, 0.53),
        ("trettien", "expert", 4, 4000, 0.265),
        ("trettien", "threshold", 2, 3000, 0.77),
        ("trettien", "threshold", 4, 6000, 0.42),
        ("hopp-i-havet", "memory", 2, 20_000, 0.58),
        ("hopp-i-havet", "memory", 4, 4000, 0.507),
    ],
)
def test_the_master_is_strong(game, field, players, games, floor):
    assert least_win_share(game, field, players=players, games=games) > floor


@pytest.mark.parametrize("rules", ["knock_after_swap=true", "passing=false", "deck=36", "max_circuits=3"])
def test_it_beats_the_expert_under_house_rules(rules):
    assert least_win_share("trettien", "expert", players=2, games=600, rules=rules) > 0.5


def test_it_beats_the_expert_at_schwimmen():
    assert least_win_share("trettien", "expert", players=2, games=600, preset="schwimmen") > 0.5


def test_it_is_ahead_of_memory_with_open_hands():
    assert least_win_share("hopp-i-havet", "memory", players=2, games=60_000, rules="open_hands=true") > 0.5


@pytest.mark.parametrize("game", GAMES_WITH_A_MASTER)
def test_the_weights_are_small(game):
    assert training_of(find_game(game), "master").recipe.shipped_weights.stat().st_size < 2_000_000


@pytest.mark.parametrize("game", GAMES_WITH_A_MASTER)
def test_a_high_temperature_makes_it_weaker(game):
    cold, hot = cardsim.sweep(game, "master", vary={"temperature": [0, 10]}, players=3, games=3000).table.itertuples()
    assert cold.low > hot.high


def test_a_game_without_a_master_says_what_it_can_train():
    with pytest.raises(cardsim.InputError, match="Choose from: expert"):
        cardsim.train("scat", "weights.npz", policy="master")


def test_a_masters_weights_are_not_called_damaged_when_given_to_an_expert():
    weights = training_of(find_game("trettien"), "master").recipe.shipped_weights
    with pytest.raises(cardsim.InputError, match="another game or policy"):
        cardsim.simulate("trettien", f"expert:weights={weights}")
