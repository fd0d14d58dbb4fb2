"""Each game is a PettingZoo environment, and an agent from there plays in any study."""

import copy
import pickle
import subprocess
import sys
from random import Random

import numpy as np
import pytest
from hidden_cards import with_other_hidden_cards
from hypothesis import given, settings
from hypothesis import strategies as st
from pettingzoo.test import api_test, seed_test
from strategies import game_arguments, seeds, unfinished_games
from support import GAMES, ROOT, without_seats

import cardsim
from cardsim.core.registry import find_game
from cardsim.pettingzoo import as_bot, env
from cardsim.pettingzoo.agents import observe

# PettingZoo knows its own card games by name, and remarks on these in any other.
pytestmark = pytest.mark.filterwarnings(
    "ignore:Observation space for each agent probably should be",
    "ignore:Observation is not a NumPy array",
    "ignore:Observation numpy array is all zeros",
    "ignore:Action mask numpy array is all zeros",
)


def by_checksum(observation, offset=0):
    """An agent whose action depends on all that it observes."""
    legal = np.flatnonzero(observation["action_mask"])
    numbers = observation["observation"].astype(float)
    return legal[(int(1000 * numbers @ np.arange(len(numbers))) + int(offset)) % len(legal)]


def play_one_game(environment, seed=None):
    """Returns each agent's reward."""
    environment.reset(seed)
    rewards = {}
    for agent in environment.agent_iter():
        observation, rewards[agent], is_over, _, _ = environment.last()
        assert environment.observation_space(agent).contains(observation)
        environment.step(None if is_over else by_checksum(observation))
    return rewards


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("table", [{}, {"players": 2}, {"field": "expert", "seats": [2, 4]}], ids=str)
def test_pettingzoos_own_tests_pass(game, table):
    api_test(env(game, **table), num_cycles=300)
    seed_test(lambda: env(game, **table), num_cycles=100)


@pytest.mark.parametrize("game", GAMES)
@given(data=st.data())
@settings(max_examples=15)
def test_under_any_rules_the_rewards_are_the_shares_of_the_win(game, data):
    arguments = data.draw(game_arguments(game))
    environment = env(game, arguments["players"], rules=arguments["rules"])
    rewards = play_one_game(environment, arguments["seed"])
    winners = environment.match.result()["winners"]
    assert {agent: reward for agent, reward in rewards.items() if reward} == {
        f"seat_{seat}": 1 / len(winners) for seat in winners
    }


@pytest.mark.parametrize("game", GAMES)
@given(data=st.data(), seed=seeds)
@settings(max_examples=15)
def test_an_observation_has_an_action_for_each_legal_move_and_no_hidden_card(game, data, seed):
    record = data.draw(unfinished_games(game, "random", within_moves=30))
    match = cardsim.Match.from_record(record)
    observation = observe(match.view())
    actions = np.flatnonzero(observation["action_mask"])
    moves = [as_bot(lambda _, action=action: action)(match.view()) for action in actions]
    assert sorted(moves) == sorted(match.view().legal_moves())

    redealt = cardsim.Match.from_record(with_other_hidden_cards(record, Random(seed)))
    np.testing.assert_equal(observe(redealt.view()), observation)


@pytest.mark.parametrize("game", GAMES)
def test_an_agent_plays_the_same_games_as_a_bot(game):
    environment = env(game, players=3)
    records = []
    for seed in (5, None):
        play_one_game(environment, seed)
        records.append(environment.match.record())
    assert records == list(map(without_seats, cardsim.trace(game, as_bot(by_checksum), players=3, games=2, seed=5)))


def test_an_agent_enters_a_study_with_its_name_and_its_parameters():
    result = cardsim.sweep("scat", as_bot(by_checksum), vary="offset=0,1", players=2, games=10)
    assert list(result.table.policy) == ["by_checksum:offset=0", "by_checksum:offset=1"]


def test_a_stored_run_notices_that_an_agents_weights_have_changed(without_charts):
    weights = np.zeros(3)
    bot = as_bot(lambda observation: by_checksum(observation, weights[0]))
    cardsim.simulate("scat", bot, players=2, games=2, out="out")
    weights[0] = 1
    with pytest.raises(cardsim.InputError, match="changed"):
        cardsim.simulate("scat", bot, players=2, games=4, out="out")


def test_the_field_fills_the_other_seats_in_order():
    environment = env("trettien", field=["threshold:knock=21", "random"], seats=2)
    assert environment.possible_agents == ["seat_2"]
    play_one_game(environment, seed=3)
    seats = ["threshold:knock=21", as_bot(by_checksum), "random"]
    [record] = cardsim.trace("trettien", seats, number=1, seed=3, keep_order=True)
    assert environment.match.record() == without_seats(record)


@pytest.mark.parametrize("action", [11, 24, -1, None, "pass", 1.5])
def test_an_illegal_action_changes_nothing(action):
    environment = env("trettien")
    environment.reset()
    before = environment.match.record()
    with pytest.raises(cardsim.InputError, match="not legal here"):
        environment.step(action)
    assert environment.match.record() == before


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda original: pickle.loads(pickle.dumps(original))])
def test_a_copy_of_an_environment_has_its_game(duplicate):
    environment = env("scat", render_mode="ansi", field="expert")
    environment.reset(seed=3)
    twin = duplicate(environment)
    twin.step(3)
    assert "The draw is" in twin.render()
    assert "The draw is" not in environment.render()
    environment.step(3)
    assert environment.render() == twin.render()


def test_without_pettingzoo_an_agent_still_plays_and_an_environment_says_what_to_install():
    script = (
        "import sys, cardsim\n"
        "sys.modules['pettingzoo'] = None\n"
        "cardsim.pettingzoo.as_bot(lambda observation: 0)\n"
        "cardsim.pettingzoo.env('scat')\n"
    )
    assert (
        'pip install ".[pettingzoo]"'
        in subprocess.run([sys.executable, "-c", script], capture_output=True).stderr.decode()
    )


@pytest.mark.parametrize("game", GAMES)
def test_the_manual_gives_each_parts_place_in_the_observation(game):
    page = (ROOT / "docs" / "pettingzoo.md").read_text("utf-8")
    start = 0
    for part in find_game(game).load_encoding().parts:
        assert f"| `{part.name}` | {start} | {part.size} |" in page
        start += part.size
