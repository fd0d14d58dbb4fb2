"""`cardsim.trace` gives the records of the games that a simulation plays."""

from collections import Counter

from support import knock_at

import cardsim

TABLE = {"policy": knock_at(28), "field": "random", "players": 3}


def count_who_follows_random(**options):
    """Counts how often each policy sits right after `random`, in 150 games of three policies."""
    records = cardsim.trace(
        "hopp-i-havet", ["random", "memory", "greedy"], games=150, rules={"books_to_win": 1}, **options
    )
    followers = Counter()
    for record in records:
        seats = record["seats"]
        next_seat = (seats.index("random") + 1) % len(seats)
        followers[seats[next_seat]] += 1
    return followers


def test_three_policies_meet_all_neighbours():
    followers = count_who_follows_random()
    assert followers["memory"] > 50
    assert followers["greedy"] > 50


def test_the_order_of_the_policies_can_be_kept():
    assert count_who_follows_random(keep_order=True) == {"memory": 150}


def test_a_game_traced_alone_is_the_same_as_in_its_run():
    whole_run = list(cardsim.trace("trettien", games=9, **TABLE))
    [eighth_game] = cardsim.trace("trettien", number=8, **TABLE)
    assert eighth_game == whole_run[7]


def test_one_game_of_a_huge_run_is_traced_without_those_before_it():
    [record] = cardsim.trace("trettien", number=10**11, **TABLE)
    assert cardsim.replay(record)["finished"]
