"""Each game is a PettingZoo environment, and an agent from there plays in any study."""

import copy
import pickle
import subprocess
import sys
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hidden_cards import with_other_hidden_cards
from hypothesis import given, settings
from hypothesis import strategies as st
from pettingzoo.test import api_test, seed_test
from programs import write_program
from strategies import game_arguments, seeds, unfinished_games
from support import GAMES, ROOT, play_randomly, without_seats

import cardsim
from cardsim.core.data import encoding_of
from cardsim.core.game import find_game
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
@settings(max_examples=12)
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
@settings(max_examples=12)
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
    page = (ROOT / "docs" / "experts.md").read_text("utf-8")
    start = 0
    for part in encoding_of(find_game(game)).parts:
        assert f"| `{part.name}` | {start} | {part.size} |" in page
        start += part.size


def first_cards(environment, **arguments):
    environment.reset(**arguments)
    return environment.match.record()["rounds"][0]["cards"]


def test_environments_without_a_seed_deal_different_games_that_can_be_dealt_again():
    first = env("scat")
    others = [env("scat"), copy.deepcopy(first), pickle.loads(pickle.dumps(first))]
    cards = [first_cards(each) for each in (first, *others)]
    assert len(set(cards)) == 4
    assert first_cards(env("scat"), seed=first.np_random_seed) == cards[0]


def counts_in_memory(view):
    view.memory[0] += 1
    return view.legal_moves()[int(view.memory[0]) % len(view.legal_moves())]


class CountsInMemory:
    def __call__(self, view):
        return counts_in_memory(view)


COUNTING_CLASS = """
class Bot:
    moves = 0

    def decide(self, view):
        self.moves += 1
        return view.legal_moves()[self.moves % len(view.legal_moves())]
"""
COUNTING_PROGRAM = 'made[question["id"]] += 1; move = question["legal"][made[question["id"]] % len(question["legal"])]'


def opponent_with_notes(kind):
    Path("counting.py").write_text(COUNTING_CLASS)
    program = write_program(COUNTING_PROGRAM, start="import collections; made = collections.Counter()")
    return {"function": counts_in_memory, "object": CountsInMemory(), "class": "counting.py:Bot", "program": program}[
        kind
    ]


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each))])
@pytest.mark.parametrize("kind", ["function", "object", "class", "program"])
def test_a_copied_environment_keeps_what_its_opponents_have_noted(kind, copied):
    def play(environment, steps):
        for _ in environment.agent_iter(steps):
            observation, _, is_over, _, _ = environment.last()
            environment.step(None if is_over else by_checksum(observation))
        return environment.match.record()

    original = env("trettien", 3, field=opponent_with_notes(kind))
    original.reset(seed=2)
    play(original, 3)
    twin = copied(original)
    assert play(twin, 1000) == play(original, 1000)
    twin.close()
    original.close()


@pytest.mark.parametrize("game", GAMES)
def test_a_reset_starts_from_a_record(game):
    record = play_randomly(cardsim.Match(game, 3, seed=5), moves=4).record()
    environment = env(game, 3)
    environment.reset(seed=9, options={"record": record})
    expected = cardsim.Match.from_record(record, seed=9)
    assert environment.agent_selection == f"seat_{expected.to_move}"
    assert play_randomly(environment.match.copy()).record() == play_randomly(expected).record()


def test_each_reset_deals_a_records_unknown_cards_anew():
    seen = {"cards": "AH KH 7H  ? ? ?  9S 10S JS", "moves": []}
    record = {"format": "cardsim-record/1", "game": "trettien", "players": 2, "rounds": [seen]}
    environment = env("trettien", 2)
    cards = {first_cards(environment, seed=seed, options={"record": record}) for seed in (1, None, None)}
    assert len(cards) == 3
    assert all(each.startswith("AH KH 7H") for each in cards)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"recrod": {}}, "Did you mean 'record'"),
        ({"record": "game.json"}, "json.load"),
        ({"record": cardsim.Match("scat", 2).record()}, "record is of Scat"),
        ({"record": cardsim.Match("trettien", 3).record()}, "for 3 players"),
        ({"record": cardsim.Match("trettien", 2, rules={"lives": 1}).record()}, "lives=1"),
        ({"record": play_randomly(cardsim.Match("trettien", 2)).record()}, "is over"),
    ],
)
def test_options_that_cannot_be_followed_are_refused_and_change_nothing(options, message):
    environment = env("trettien", 2)
    environment.reset(seed=1)
    match = environment.match
    with pytest.raises(cardsim.InputError, match=message):
        environment.reset(seed=2, options=options)
    assert (environment.match, environment.np_random_seed) == (match, 1)


@pytest.mark.parametrize("flags", ["terminations", "truncations"])
@pytest.mark.parametrize("ended", [["seat_2"], ["seat_1", "seat_2", "seat_3"]])
def test_a_game_that_a_wrapper_has_ended_stops(flags, ended):
    environment = env("trettien", 3)
    environment.reset(seed=1)
    getattr(environment, flags).update(dict.fromkeys(ended, True))
    gone = []
    for agent in environment.agent_iter(10):
        observation, _, terminated, truncated, _ = environment.last()
        gone += [agent] * (terminated or truncated)
        environment.step(None if terminated or truncated else by_checksum(observation))
    assert sorted(gone) == environment.possible_agents
    assert not environment.agents


def test_a_reset_takes_a_record_that_leaves_its_asks_open():
    parts = {"cards": "7C 7D 8C 9C 10C JC QC", "moves": ["ask 2 7", "ask 1 K"]}
    record = {"format": "cardsim-record/1", "game": "hopp-i-havet", "players": 2, **parts}
    environment = env("hopp-i-havet", 2)
    environment.reset(seed=1, options={"record": record})
    assert environment.match.record() == cardsim.Match.from_record(record).record()
