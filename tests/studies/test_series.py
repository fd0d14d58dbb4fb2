"""The study of a points series."""

from collections import Counter
from fractions import Fraction

import pytest
from support import knock_at

import cardsim

PLAYERS = 3
LENGTH = 4
BLOCKS = 10
# A block holds one series for each rotation of the seats that a series can start in.
SERIES_COUNT = BLOCKS * PLAYERS
GAME_COUNT = SERIES_COUNT * LENGTH


def leaders_of_series(winning_seats, block, first_rotation):
    """Returns the players with the most points after one series. Player 0 is the policy under test.

    `winning_seats` lists the winners of each game, in the order of `cardsim.trace`: every deal in every rotation.
    """
    points = Counter()
    for game_in_series in range(LENGTH):
        deal = block * LENGTH + game_in_series
        rotation = (first_rotation + game_in_series) % PLAYERS
        winners = winning_seats[deal * PLAYERS + rotation]
        for seat in winners:
            player = (seat - 1 + rotation) % PLAYERS
            points[player] += Fraction(1, len(winners))
    return [player for player in points if points[player] == max(points.values())]


@pytest.mark.parametrize(
    ("game", "policy", "field"), [("trettien", knock_at(25), knock_at(20)), ("hopp-i-havet", "memory", "random")]
)
def test_a_series_is_scored_as_its_games_would_be_by_hand(game, policy, field):
    records = cardsim.trace(game, policy, field=field, players=PLAYERS, games=GAME_COUNT)
    winning_seats = [cardsim.replay(record)["winners"] for record in records]
    series_taken = 0
    for block in range(BLOCKS):
        for first_rotation in range(PLAYERS):
            leaders = leaders_of_series(winning_seats, block, first_rotation)
            if 0 in leaders:
                series_taken += 1 / len(leaders)

    table = cardsim.series(game, policy, field=field, players=PLAYERS, length=LENGTH, games=GAME_COUNT).table
    chance = table[table.length == LENGTH].chance.iloc[0]
    assert chance == pytest.approx(series_taken / SERIES_COUNT)


def test_a_series_longer_than_a_batch_is_carried_over():
    run = cardsim.series("trettien", knock_at(25), field=knock_at(21), players=2, length=20_000, games=80_000).as_json()
    assert run["series"] == 4
    assert run["entrants"][0]["chance"] == 1
