"""What every game and every built-in policy must satisfy, under any house rules."""

from random import Random

import pytest
from hidden_cards import count_moves, cut, refereed, twin
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support import GAMES, builtin_names, seeds, tables

import cardsim
from cardsim.bots.reader import PolicyReader
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.registry import all_games, find_game
from cardsim.play.records import replay_record
from cardsim.text import cards

EXTRA = {
    "trettien": ["expert:mistakes=0.3"],
    "hopp-i-havet": ["expert:mistakes=0.3", "memory:recall=0.5", "greedy:recall=1"],
}
EVERY_POLICY = [(game, policy) for game in GAMES for policy in builtin_names(game) + EXTRA[game]]


def test_the_suite_knows_every_game():
    assert [game.name for game in all_games()] == list(GAMES)


@pytest.mark.parametrize(("game", "policy"), EVERY_POLICY)
@given(st.data(), seeds)
@settings(max_examples=20)
def test_moves_are_legal_cards_are_conserved_and_wins_add_up(game, policy, data, seed):
    players, rules = data.draw(tables(game))
    table = {"players": players, "rules": rules, "seed": seed}
    (record,) = cardsim.trace(game, policy, **table)
    referee, match = refereed(record), replay_record(record)
    assert referee.result() == match.result()
    if game == "trettien":
        hands = {frozenset(hand) for hand in referee.hands.values()}
        assert {frozenset(cards.spell(match.hand_at(place)).split()) for place in range(len(hands))} == hands
    else:
        held = int(match.seen.card_count[:, 0].sum())
        assert held == sum(map(len, referee.hands)) == 52 - len(referee.sea) - rules["book_size"] * sum(referee.books)

    run = cardsim.simulate(game, policy, field=find_game(game).usual_policy, games=150, **table).as_json()
    assert sum(run["seat_win_share"]) == pytest.approx(1)
    assert sum(entrant["win_share"] * entrant["seats"] for entrant in run["entrants"]) == pytest.approx(1)
    assert game == "trettien" or run["counts"]["stalls"] == 0


def decision(record, policy):
    match = replay_record(record)
    match.policies = CompiledPolicies(match.game, match.rules, [PolicyReader(match.game).read(policy)])
    return match.ask_policy()


@pytest.mark.parametrize(("game", "policy"), EVERY_POLICY)
@given(st.data(), seeds)
@settings(max_examples=15)
def test_no_move_depends_on_a_card_that_the_seat_has_not_seen(game, policy, data, seed):
    players, rules = data.draw(tables(game))
    (record,) = cardsim.trace(game, find_game(game).usual_policy, players=players, rules=rules, seed=seed)
    assume(count_moves(record))
    position = cut(record, data.draw(st.integers(0, min(count_moves(record), 30) - 1)))
    other = twin(position, Random(seed))
    assume(other != position)
    assert decision(position, policy) == decision(other, policy)


@pytest.mark.parametrize("game", GAMES)
@given(st.data(), seeds)
@settings(max_examples=12)
def test_no_advice_depends_on_a_card_that_the_seat_has_not_seen(game, data, seed):
    players, rules = data.draw(tables(game))
    (record,) = cardsim.trace(game, "random", players=players, rules=rules, seed=seed)
    assume(count_moves(record))
    position = cut(record, data.draw(st.integers(0, min(count_moves(record), 40) - 1)))
    first, second = (cardsim.advise(record=each, samples=256) for each in (position, twin(position, Random(seed))))
    assert first.equals(second)
    assert set(first.move) == refereed(position).legal()


def one_rule_at_a_time(game):
    rules = find_game(game).house_rules
    return [{rule.name: value} for rule in rules for value in (rule.choices or (True, False)) if not rule.span]


@pytest.mark.parametrize(
    ("game", "policy"),
    [
        *(("trettien", policy) for policy in ("threshold", "chart", "thumb", "expert")),
        ("hopp-i-havet", "memory"),
        ("hopp-i-havet", "expert"),
    ],
)
def test_policies_beat_random_play_under_every_house_rule(game, policy):
    for rules in one_rule_at_a_time(game):
        assert cardsim.simulate(game, policy, field="random", rules=rules, games=1000).table.low[0] > 1 / 4, rules


@pytest.mark.parametrize("policy", ["memory:recall=0", "greedy", "most_drawn", "just_drawn", "expert"])
def test_hopp_i_havet_policies_use_open_hands(policy):
    closed, seen = (
        cardsim.simulate("hopp-i-havet", policy, rules={"open_hands": rule}, games=2000).as_json()
        for rule in (False, True)
    )
    assert seen["details"]["hit_rate"]["low"] > closed["details"]["hit_rate"]["high"] + 0.05
