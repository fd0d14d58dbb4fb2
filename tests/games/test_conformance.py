"""What every game and every built-in policy must satisfy, under any house rules."""

from random import Random

import pytest
from hidden_cards import with_other_hidden_cards
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from referee import referee_after
from strategies import builtin_names, game_arguments, seeds, unfinished_games, values_to_try
from support import GAMES

import cardsim
from cardsim.bots.reader import PolicyReader
from cardsim.core import cards
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import all_games, find_game
from cardsim.core.records import replay_record

# These settings run code that the policies' defaults do not.
POLICIES_WITH_SETTINGS = {
    "trettien": [
        "expert:mistakes=0.3",
        "threshold:swaps=patient",
        "threshold:swaps=careful",
        "threshold:swaps=expert",
        "habits:feed=4,reserve=6,hope=4,polish=true",
    ],
    "hopp-i-havet": ["expert:mistakes=0.3", "memory:recall=0.5", "greedy:recall=1"],
    "scat": ["expert:mistakes=0.3", "habits:wait=28,hope=3,feed=2,wary=2,polish=1"],
}
POLICIES = {game: builtin_names(game) + POLICIES_WITH_SETTINGS[game] for game in GAMES}
EVERY_POLICY = [(game, policy) for game in GAMES for policy in POLICIES[game]]
SKILLED_POLICIES = [
    ("trettien", "threshold"),
    ("trettien", "chart"),
    ("trettien", "thumb"),
    ("trettien", "expert"),
    ("hopp-i-havet", "memory"),
    ("hopp-i-havet", "expert"),
    ("scat", "threshold"),
    ("scat", "expert"),
]


def test_the_suite_knows_every_game():
    assert [game.name for game in all_games()] == list(GAMES)


# Whole games


def check_hands(match, referee):
    """The engine ends with the hands that the referee has."""
    referees_hands = {frozenset(hand) for hand in referee.hands.values()}
    engines_hands = {frozenset(cards.spell(match.hand_at(offset)).split()) for offset in range(len(referee.hands))}
    assert engines_hands == referees_hands


def check_hopp_i_havet_cards(match, referee):
    """Every card ends in a hand, in the sea or in a book."""
    in_hands = int(match.seen.card_count[:, 0].sum())
    in_books = referee.rules["book_size"] * sum(referee.books)
    assert in_hands == sum(len(hand) for hand in referee.hands)
    assert in_hands + len(referee.sea) + in_books == cards.CARD_COUNT


CHECK_CARDS = {"trettien": check_hands, "hopp-i-havet": check_hopp_i_havet_cards, "scat": check_hands}


@pytest.mark.parametrize(("game", "policy"), EVERY_POLICY)
@given(data=st.data())
@settings(max_examples=10)
def test_moves_are_legal_cards_are_conserved_and_wins_add_up(game, policy, data):
    arguments = data.draw(game_arguments(game))

    [record] = cardsim.trace(game, policy, **arguments)
    referee = referee_after(record)  # it refuses an illegal move
    match = replay_record(record)
    assert match.result() == referee.result()
    CHECK_CARDS[game](match, referee)

    run = cardsim.simulate(game, policy, field=find_game(game).usual_policy, games=150, **arguments).as_json()
    assert sum(run["seat_win_share"]) == pytest.approx(1)
    assert sum(entrant["win_share"] * entrant["seats"] for entrant in run["entrants"]) == pytest.approx(1)
    if game == "hopp-i-havet":
        # A round of the other games may well stall. Here it takes a policy that repeats a hopeless ask.
        assert run["counts"]["stalls"] == 0


# Hidden cards


@pytest.mark.parametrize("game", GAMES)
@given(data=st.data(), seed=seeds)
@settings(max_examples=20)
def test_no_move_depends_on_a_card_that_the_seat_has_not_seen(game, data, seed):
    real = data.draw(unfinished_games(game, find_game(game).usual_policy, within_moves=30))
    redealt = with_other_hidden_cards(real, Random(seed))
    assume(redealt != real)

    match, other = map(cardsim.Match.from_record, (real, redealt))
    for policy in POLICIES[game]:
        assert match.suggest(policy) == other.suggest(policy), policy


@pytest.mark.parametrize("game", GAMES)
@given(data=st.data(), seed=seeds)
@settings(max_examples=4)
@pytest.mark.usefixtures("rough_advice")
def test_no_advice_depends_on_a_card_that_the_seat_has_not_seen(game, data, seed):
    real = data.draw(unfinished_games(game, "random", within_moves=40))
    redealt = with_other_hidden_cards(real, Random(seed))

    advice = cardsim.advise(record=real, samples=256)
    assert advice.equals(cardsim.advise(record=redealt, samples=256))
    assert set(advice.move) == referee_after(real).legal_moves()


# Every house rule


def one_rule_at_a_time(game, players):
    """Returns the default rules, and then sets of rules that each change one. A span is tried to both its ends."""
    rule_sets = [{}]
    for rule in find_game(game).house_rules:
        rule_sets += [{rule.name: value} for value in values_to_try(game, rule, players) if value != rule.default]
    return rule_sets


@pytest.mark.parametrize("game", GAMES)
def test_every_house_rule_is_tried(game):
    tried = {name for rules in one_rule_at_a_time(game, players=4) for name in rules}
    assert tried == {rule.name for rule in find_game(game).house_rules}


@pytest.mark.parametrize(("game", "policy"), SKILLED_POLICIES)
def test_policies_beat_random_play_under_every_house_rule(game, policy):
    players = 4
    for rules in one_rule_at_a_time(game, players):
        run = cardsim.simulate(game, policy, field="random", players=players, rules=rules, games=600)
        assert run.table.low[0] > 1 / players, rules


# What an engine skips


@pytest.mark.parametrize("game", GAMES)
def test_no_vectorised_policy_reads_the_log_that_an_engine_skips_for_it(game, monkeypatch):
    described = find_game(game)
    policies = [PolicyReader(described).read(policy) for policy in POLICIES[game]]
    vectorised = [
        policy.spelling
        for policy in policies
        if CompiledPolicies(described, described.read_rules(), [policy]).are_all_vectorised
    ]
    assert len(vectorised) >= 2

    def counts_of(policy):
        return cardsim.simulate(game, policy, games=600).as_json()["counts"]

    without_log = [counts_of(policy) for policy in vectorised]
    monkeypatch.setattr(CompiledPolicies, "are_all_vectorised", False)
    assert [counts_of(policy) for policy in vectorised] == without_log
