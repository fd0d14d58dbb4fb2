from pathlib import Path

import numpy as np
import pytest
from support import GAMES

import cardsim
from cardsim.core.registry import find_game


@pytest.mark.parametrize(
    ("game", "players", "floor"),
    [
        ("trettien", 2, 0.75),
        ("trettien", 4, 0.41),
        ("trettien", 9, 0.16),
        ("hopp-i-havet", 2, 0.575),
        ("hopp-i-havet", 4, 0.375),
    ],
)
def test_the_expert_is_strong(game, players, floor):
    games = 50_000 if floor == 0.575 else 15_000
    run = cardsim.simulate(game, "expert", field=find_game(game).usual_policy, players=players, games=games, seed=2026)
    assert run.table.low[0] > floor


@pytest.mark.parametrize("game", GAMES)
def test_mistakes_grade_the_difficulty(game):
    table = cardsim.sweep(game, "expert", vary="mistakes=0,0.25,1", players=3, games=3000).table
    assert table.low[0] > table.high[1] and table.low[1] > table.high[2]


@pytest.mark.parametrize(("game", "episodes"), [("trettien", 200_000), ("hopp-i-havet", 6400)])
def test_training_learns_under_house_rules_and_repeats_exactly(game, episodes):
    rules = {"knock_after_swap": True, "lives": 2} if game == "trettien" else {"turn_passes_to": "asked"}
    for file, count in (("long.npz", episodes), ("a.npz", 1000), ("b.npz", 1000)):
        cardsim.train(game, file, episodes=count, rules=rules)
    with np.load("a.npz") as first, np.load("b.npz") as second:
        assert (first["steps"] == second["steps"]).all() and first["steps"].any()
    run = cardsim.simulate(
        game, "expert:weights=long.npz", field=find_game(game).usual_policy, players=3, rules=rules, games=6000
    )
    assert run.table.low[0] > 1 / 3


def test_weights_are_never_unpickled():
    class Trap:
        def __reduce__(self):
            return Path.touch, (Path("sprung"),)

    np.savez("trap.npz", steps=np.array([Trap()], dtype=object))
    with pytest.raises(cardsim.InputError, match="holds no"):
        cardsim.simulate("trettien", "expert:weights=trap.npz")
    assert not Path("sprung").exists()
