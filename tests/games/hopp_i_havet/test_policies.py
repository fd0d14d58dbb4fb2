"""`random` and `memory` play as their plain descriptions here do, and the policies make use of open hands."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from referee import referee_before
from referee.cards import RANKS
from referee.hopp_i_havet import spell_ask
from strategies import finished_games

import cardsim


def opponents_clockwise(referee):
    return [(referee.mover + step) % referee.players for step in range(1, referee.players)]


def random_moves(referee):
    """Returns the asks that `random` chooses among. It asks a player who has cards, if there is one."""
    seats_with_cards = [seat for seat in opponents_clockwise(referee) if referee.hands[seat]]
    if not seats_with_cards:
        return referee.legal_moves()
    return {spell_ask(seat, rank) for seat in seats_with_cards for rank in referee.hands[referee.mover]}


def memory_moves(referee):
    """Returns the sure hit of the lowest rank, from the nearest player. With no sure hit it plays as `random`."""
    known = referee.hands if referee.rules["open_hands"] else referee.known
    for rank in RANKS:
        for seat in opponents_clockwise(referee):
            if rank in referee.hands[referee.mover] and rank in known[seat]:
                return {spell_ask(seat, rank)}
    return random_moves(referee)


DESCRIPTIONS = {"memory": memory_moves, "random": random_moves}


@given(data=st.data(), policy=st.sampled_from(list(DESCRIPTIONS)))
def test_memory_and_random_play_as_described(data, policy):
    record = data.draw(finished_games("hopp-i-havet", policy))
    referee = referee_before(record)
    for move in referee.follow_record():
        assert move in DESCRIPTIONS[policy](referee)


def hit_rate(policy, open_hands):
    """Returns the interval for the share of asks that hit."""
    run = cardsim.simulate("hopp-i-havet", policy, rules={"open_hands": open_hands}, games=2000)
    return run.as_json()["details"]["hit_rate"]


@pytest.mark.parametrize("policy", ["memory:recall=0", "greedy", "most_drawn", "just_drawn", "expert"])
def test_policies_hit_more_often_with_open_hands(policy):
    assert hit_rate(policy, open_hands=True)["low"] > hit_rate(policy, open_hands=False)["high"] + 0.05
