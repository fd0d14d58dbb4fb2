"""A track record holds what the finished rounds have shown of a player, and nothing of the round in hand."""

from cardsim.core.records import replay_record
from cardsim.games.thirty_one.engine.state import HIGHEST_WAIT, LOWEST_KNOCK, TURNS_SHOWN, UNUSUAL_TURNS

# Seat 1 takes the best card, and knocks on 27. Seat 2 passes on 17 with 18 lying open, and then has a last turn.
FIRST_ROUND = {"cards": "9H 8H 7C  7S 10S 8D  QH KD 9C", "moves": ["swap 7C QH", "pass", "knock", "pass"]}
SECOND_ROUND = {"cards": "7C 8D 9H  7D 8S 10C  AH KS QD", "moves": ["pass", "pass"]}


def records_after(*rounds):
    """Returns the track records of seat 1 and seat 2, as the player to move sees them."""
    view = replay_record({"format": "cardsim-record/1", "game": "trettien", "players": 2, "rounds": list(rounds)}).view
    entries = (TURNS_SHOWN, UNUSUAL_TURNS, LOWEST_KNOCK, HIGHEST_WAIT)
    opponents = (0, 1) if view.seat == 1 else (1, 0)
    return [tuple(view._track_record(opponent, entry) for entry in entries) for opponent in opponents]


def test_nothing_shows_before_the_showdown():
    assert records_after(FIRST_ROUND | {"moves": FIRST_ROUND["moves"][:3]}) == [(0, 0, 0, 0)] * 2


def test_a_finished_round_shows_and_the_next_does_not_yet():
    assert records_after(FIRST_ROUND, SECOND_ROUND) == [(2, 0, 2 * 27, 0), (1, 1, 0, 2 * 17)]
