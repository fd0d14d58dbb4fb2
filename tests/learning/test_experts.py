"""The shipped experts play well, and training makes new ones that do."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import DATA, GAMES, without_seats

import cardsim
from cardsim.core.game import find_game
from cardsim.core.training import training_of
from cardsim.learning.weights import load_weights


def least_win_share(game, policy, **arguments):
    """Returns the low end of the interval for a policy's win share, among players of the game's usual policy."""
    return cardsim.simulate(game, policy, field=find_game(game).usual_policy, **arguments).table.low[0]


@pytest.mark.parametrize(
    ("game", "players", "games", "floor"),
    [
        ("trettien", 2, 4000, 0.75),
        ("trettien", 4, 6000, 0.41),
        ("trettien", 9, 10_000, 0.16),
        ("hopp-i-havet", 2, 50_000, 0.575),
        ("hopp-i-havet", 4, 2000, 0.375),
        ("scat", 2, 5000, 0.68),
        ("scat", 4, 6000, 0.38),
    ],
)
def test_the_expert_is_strong(game, players, games, floor):
    assert least_win_share(game, "expert", players=players, games=games, seed=2026) > floor


@pytest.mark.parametrize("game", GAMES)
def test_more_mistakes_make_a_weaker_expert(game):
    table = cardsim.sweep(game, "expert", vary="mistakes=0,0.25,1", players=3, games=1200).table
    never, sometimes, always = table.itertuples()
    assert never.low > sometimes.high
    assert sometimes.low > always.high


@pytest.mark.parametrize("game", GAMES)
def test_the_levels_rise_in_even_steps(game):
    shares = cardsim.sweep(game, "expert", vary="level=1..5", players=4, games=4000).table.win_share
    steps = np.diff(shares)
    assert steps == pytest.approx([steps.mean()] * 4, rel=0.35)
    assert steps.mean() > 0.04


@pytest.mark.parametrize("game", GAMES)
def test_level_5_is_the_expert(game):
    records, level_5_records = (cardsim.trace(game, policy, games=5) for policy in ("expert", "expert:level=5"))
    assert list(map(without_seats, records)) == list(map(without_seats, level_5_records))


@pytest.mark.parametrize("game", ["trettien", "scat"])
def test_a_low_level_never_knocks_on_rubbish(game):
    rows = cardsim.decisions(game, "expert:level=1", games=50)
    knocks = rows[rows.move == "knock"]
    assert len(knocks) > 250
    assert knocks.value.min() > 16


TRAINING_RULES = {
    "trettien": {"knock_after_swap": True, "lives": 2},
    "hopp-i-havet": {"turn_passes_to": "asked"},
    "scat": {"knocker_penalty": 1, "lives": 2},
}


@pytest.mark.parametrize(("game", "episodes"), [("trettien", 100_000), ("hopp-i-havet", 6400), ("scat", 100_000)])
def test_training_learns_under_house_rules(game, episodes):
    rules = TRAINING_RULES[game]
    cardsim.train(game, "trained.npz", episodes=episodes, rules=rules)
    assert least_win_share(game, "expert:weights=trained.npz", players=3, rules=rules, games=3000) > 1 / 3


@pytest.mark.parametrize("game", GAMES)
def test_training_repeats_exactly(game):
    cardsim.train(game, "first.npz", episodes=1000, rules=TRAINING_RULES[game])
    cardsim.train(game, "second.npz", episodes=1000, rules=TRAINING_RULES[game])
    with np.load("first.npz") as first, np.load("second.npz") as second:
        assert first["steps"].any()
        assert np.array_equal(first["steps"], second["steps"])


def test_weights_are_never_unpickled():
    class CreatesFileWhenUnpickled:
        def __reduce__(self):
            return Path.touch, (Path("unpickled"),)

    np.savez("pickled.npz", steps=np.array([CreatesFileWhenUnpickled()], dtype=object))
    with pytest.raises(cardsim.InputError, match="holds no"):
        cardsim.simulate("trettien", "expert:weights=pickled.npz")
    assert not Path("unpickled").exists()


@given(place=st.integers(0, 10**6), damage=st.binary(max_size=3), length=st.integers(1, 200))
@settings(max_examples=300)
def test_damaged_weights_are_refused_in_words_or_read_as_they_were(place, damage, length):
    sample = DATA / "weights" / "1-hopp-i-havet.npz"
    shape = training_of(find_game("hopp-i-havet"), "expert").recipe.shape
    whole = sample.read_bytes()
    # The headers at both ends have the most ways to go wrong.
    start = [place % 700, len(whole) - 1 - place % 400, place % len(whole)][place % 3]
    stop = start + (len(damage) or length)
    path = Path(f"{place}-{damage.hex()}-{length}.npz")
    path.write_bytes(whole[:start] + damage + whole[stop:])
    try:
        assert load_weights(path, shape).digest == load_weights(sample, shape).digest
    except cardsim.InputError as error:
        assert "is damaged" in str(error)
