"""The policy `threshold` plays as its plain description here does."""

from hypothesis import given, settings
from hypothesis import strategies as st
from referee import referee_before
from referee.cards import DECK
from strategies import finished_games

from cardsim.bots.reader import PolicyReader
from cardsim.games.trettien import GAME

# The description below holds under the rules that add or remove no move.
USUAL_MOVES = {"knock_after_swap": False, "passing": True, "dealer_choice": False}


def best_exchange(referee):
    """Returns the best value that the mover can reach, and the move that reaches it.

    Among equal swaps it gives the lowest card, and then takes the highest. It swaps all three only if that is better.
    """
    hand = referee.hands[referee.mover]
    best_value = 0
    best_move = None
    for give in sorted(hand, key=DECK.index):
        for take in sorted(referee.middle, key=DECK.index, reverse=True):
            value = referee.value([take if card == give else card for card in hand])
            if value > best_value:
                best_value = value
                best_move = f"swap {give} {take}"
    if referee.value(referee.middle) > best_value:
        return referee.value(referee.middle), "swap-all"
    return best_value, best_move


def threshold_move(referee, knock_at):
    """Takes a 31 if there is one. Otherwise it knocks on a good hand, or improves the hand, or passes."""
    value = referee.value(referee.hands[referee.mover])
    best_value, exchange = best_exchange(referee)
    if best_value >= 31:
        return exchange
    if value >= knock_at and referee.may_knock():
        return "knock"
    return exchange if best_value > value else "pass"


@given(data=st.data(), knock_at=st.sampled_from([17, 21, 22, 25, 30.5]))
@settings(max_examples=40)
def test_threshold_plays_as_described(data, knock_at):
    record = data.draw(finished_games("trettien", f"threshold:knock={knock_at}", **USUAL_MOVES))
    referee = referee_before(record)
    for move in referee.follow_record():
        assert move == threshold_move(referee, knock_at)


def count_different_thresholds(knock_values, changes):
    """Returns how many different policies these thresholds are, under these changes to the rules."""
    rules = GAME.read_rules(changes)
    policies = [PolicyReader(GAME).read(f"threshold:knock={value}") for value in knock_values]
    return len({policy.identity(rules) for policy in policies})


def test_thresholds_are_one_policy_only_where_no_hand_lies_between():
    # No hand is worth 22 or 23, unless the deck has sixes.
    assert count_different_thresholds([22, 23, 24], {}) == 1
    assert count_different_thresholds([21, 22, 25], {}) == 3
    assert count_different_thresholds([21, 22, 23, 24], {"deck": 36}) == 4
