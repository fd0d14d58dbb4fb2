"""A person plays as its chances say, and as the policies that are settings of it."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import GAMES, assert_same_games

import cardsim
from cardsim.core.belief import belief_of
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import find_game
from cardsim.core.person import person_of, person_with
from cardsim.core.playing import ask
from cardsim.core.records import replay_record
from cardsim.search.evidence import clues_of, log_chances

TRETTIEN_RULES = [
    {},
    {"passing": False, "knock_after_swap": True, "dealer_choice": True},
    {"three_of_a_kind": "none", "deck": 36, "max_circuits": 3},
]
TABLES = [
    *(("trettien", rules) for rules in TRETTIEN_RULES),
    ("scat", {}),
    ("scat", {"instant_31": False, "three_of_a_kind": 30.5}),
    ("hopp-i-havet", {}),
    ("hopp-i-havet", {"book_size": 2, "ending": "all_books", "open_hands": True}),
]


@pytest.mark.parametrize("rules", TRETTIEN_RULES)
@pytest.mark.parametrize(
    ("named", "traits"),
    [
        ("threshold:knock=27", "knock=27"),
        ("early", "knock=20,late=-2"),
        ("holdout", "knock=31,chase=31"),
        ("collector", "knock=29,twins=31"),
        ("child", "knock=24,overlook=0.3"),
        ("threshold:knock=24,swaps=patient", "knock=24,patience=1"),
        ("expert", "skill=1"),
    ],
)
def test_a_named_player_is_a_setting_of_person(named, traits, rules):
    assert_same_games(named, f"person:{traits}", games=40, rules=rules)


def test_a_plain_person_plays_scat_as_threshold():
    assert_same_games("threshold:knock=22,gain=3", "person:knock=22,gain=3", "scat", games=20)


def positions_with_holdings(game, rules, seed):
    """Yields some positions of a game, each with the mover's real holding."""
    record = next(cardsim.trace(game, "person:slips=0.2", players=3, rules=rules, seed=seed))
    match = replay_record(record)
    for _, dealt in match.past_deals():
        for stretch in belief_of(match.game).stretches(match, dealt, None, 64, key=0):
            states = stretch.last_states
            for place in reversed(range(len(stretch.played))):
                holdings, states, _ = stretch.step_back(place, states, 0)
                yield stretch.played[place][0], holdings


def chances_by_move(before, holdings, values):
    clues = [clues_of(before, move, holdings) for move in before.legal_moves()]
    return np.exp([log_chances(before.game, each, np.array([values]))[0, 0] for each in clues])


@pytest.mark.parametrize(("game", "rules"), TABLES)
@settings(max_examples=6, deadline=None, derandomize=True)
@given(seed=st.integers(0, 1000), quantiles=st.lists(st.floats(0, 1), min_size=13, max_size=13))
def test_the_chances_of_the_legal_moves_add_up_to_one(game, rules, seed, quantiles):
    values = [trait.at(quantile) for trait, quantile in zip(person_of(find_game(game)).traits, quantiles, strict=False)]
    for before, holdings in list(positions_with_holdings(game, rules, seed))[::4]:
        assert chances_by_move(before, holdings, values).sum() == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize(("game", "rules"), TABLES)
def test_a_person_makes_each_move_as_often_as_its_chance_says(game, rules):
    found = find_game(game)
    values = [trait.at(0.85 if place else 0.3) for place, trait in enumerate(person_of(found).traits)]
    values[-2] = 0.1  # so that the habits show, and not only the skill
    policies = CompiledPolicies(found, found.read_rules(rules), [person_with(found, values)])
    tries = 1500
    for before, holdings in list(positions_with_holdings(game, rules, seed=2))[:36:3]:
        made = Counter()
        for key in range(tries):
            before.seen.policy_key[0] = key
            made[ask(before, policies, policies.new_memory(1, 3))] += 1
        chances = chances_by_move(before, holdings, values)
        shares = np.array([made[move] for move in before.legal_moves()]) / tries
        assert sum(made[move] for move in before.legal_moves()) == tries
        assert (abs(shares - chances) < 4.5 * np.sqrt(chances / tries) + 1 / tries).all()


@pytest.mark.parametrize("game", GAMES)
def test_the_traits_are_declared_in_the_order_that_compiled_code_has(game):
    person = person_of(find_game(game))
    assert tuple(trait.option.name for trait in person.traits) == person.values_class._fields
