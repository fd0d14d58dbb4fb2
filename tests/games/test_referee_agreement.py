"""Every engine agrees with its referee, under any house rules: move by move, and in the totals of many games."""

from collections import Counter

import pytest
from hidden_cards import before_each_move
from hypothesis import given, settings
from hypothesis import strategies as st
from referee import referee_after, referee_before
from strategies import varied_tables
from support import GAMES

import cardsim
from cardsim.core.game import find_game

# Listing the legal moves is slow, so it is done only for a game's first moves.
MOVES_WITH_LEGAL_MOVES_COMPARED = 60
# More games than an engine has lanes, so that lanes are used again.
GAMES_TO_ADD_UP = 140


@pytest.mark.parametrize("game", GAMES)
def test_the_referee_knows_every_house_rule_and_its_default(game):
    [record] = cardsim.trace(game)
    assert record["rules"] == {}
    assert referee_before(record).rules == find_game(game).read_rules()


@pytest.mark.parametrize("game", GAMES)
@given(data=st.data())
@settings(max_examples=80)
def test_the_referee_agrees_move_by_move(game, data):
    seats, arguments = data.draw(varied_tables(game))
    [record] = cardsim.trace(game, seats, number=1, **arguments)

    for number, (match, referee) in enumerate(before_each_move(record)):
        assert match.to_move == referee.mover
        if number < MOVES_WITH_LEGAL_MOVES_COMPARED:
            assert {match.spell_move(move) for move in match.legal_moves()} == referee.legal_moves()

    result = referee_after(record).result()
    assert cardsim.replay(record) == result
    assert result["finished"]


class RefereesTotals:
    """What the referee makes of many games. Players who share a win get an equal part of it."""

    def __init__(self, records):
        self.games = 0
        self.counts = Counter()
        self.wins_by_seat = Counter()
        self.wins_by_policy = Counter()
        self.places_by_policy = Counter()
        for record in records:
            self.add_game(record)

    def add_game(self, record):
        referee = referee_after(record)
        winners = referee.result()["winners"]
        self.games += 1
        self.counts.update(referee.counts)
        for seat, policy in enumerate(record["seats"]):
            win = 1 / len(winners) if seat + 1 in winners else 0
            self.wins_by_seat[seat] += win
            self.wins_by_policy[policy] += win
            self.places_by_policy[policy] += referee.places[seat]


@pytest.mark.parametrize("game", GAMES)
@given(data=st.data())
@settings(max_examples=6)
def test_a_simulation_adds_up_to_the_referees_totals(game, data):
    seats, arguments = data.draw(varied_tables(game))
    if "lives" in arguments["rules"]:
        # So many games must each be short.
        rules = arguments["rules"]
        rules["lives"] = min(rules["lives"], 2 if len(seats) <= 4 else 1)
        rules["max_circuits"] = min(rules["max_circuits"], 3)

    totals = RefereesTotals(cardsim.trace(game, seats, games=GAMES_TO_ADD_UP, **arguments))
    run = cardsim.simulate(game, seats, games=GAMES_TO_ADD_UP, **arguments).as_json()

    assert run["games"] == totals.games
    assert run["counts"] == {name: totals.counts[name] for name in run["counts"]}
    seat_win_shares = [totals.wins_by_seat[seat] / totals.games for seat in range(len(seats))]
    assert run["seat_win_share"] == pytest.approx(seat_win_shares)
    for entrant in run["entrants"]:
        policy = entrant["policy"]
        times_seated = totals.games * seats.count(policy)
        assert entrant["win_share"] == pytest.approx(totals.wins_by_policy[policy] / times_seated)
        assert entrant["mean_place"] == pytest.approx(totals.places_by_policy[policy] / times_seated)
