"""The functions in `engine/rules.py`, called as plain Python. To test a new house rule, add rows or copy a test."""

import pytest

from cardsim.core.cards import RANKS
from cardsim.games.hopp_i_havet import GAME
from cardsim.games.hopp_i_havet.engine import rules
from cardsim.games.hopp_i_havet.engine.hands import as_cards, cards_of, ranks_among, set_of
from cardsim.games.hopp_i_havet.engine.rules import encode_house_rules

PLAYERS = 4
MID_GAME = rules.Standing(cards=5, books=2, took_last_card=False, sea=10, books_to_lay=9)


def house_rules(changes):
    """Returns the default rules with these changes, in the form that the engine reads."""
    return encode_house_rules(GAME.read_rules(changes), PLAYERS)


def hand_of(ranks):
    """Returns the engine's cards for ranks such as "7 7 K"."""
    return as_cards(sum(cards_of(RANKS.index(rank), 1) for rank in ranks.split()))


@pytest.mark.parametrize(
    ("opponent", "rank", "verdict"),
    [
        (1, "7", rules.LEGAL),
        (3, "K", rules.LEGAL),
        (1, "8", rules.NOT_HELD),
        (0, "7", rules.NO_SUCH_OPPONENT),
        (4, "7", rules.NO_SUCH_OPPONENT),
    ],
)
def test_which_asks_are_legal(opponent, rank, verdict):
    held_ranks = ranks_among(hand_of("7 7 K"))
    assert rules.judge_ask(opponent, set_of(RANKS.index(rank)), held_ranks, PLAYERS) == verdict


@pytest.mark.parametrize(
    ("changes", "drawn", "asked", "is_lucky"),
    [
        ({}, "7", "7", True),
        ({}, "8", "7", False),
        ({"lucky_draw": False}, "7", "7", False),
    ],
)
def test_which_draws_are_lucky(changes, drawn, asked, is_lucky):
    assert rules.is_lucky(RANKS.index(drawn), RANKS.index(asked), house_rules(changes)) == is_lucky


@pytest.mark.parametrize(
    ("changes", "before", "sevens_got", "after", "is_book"),
    [
        ({}, "7 K", 1, "7 7 K", False),
        ({}, "7 K", 2, "7 7 7 K", False),
        ({}, "7 K", 3, "K", True),
        ({}, "7 7 K", 1, "7 7 7 K", False),
        ({}, "7 7 K", 2, "K", True),
        ({}, "7 7 7 K K", 1, "K K", True),
        ({"book_size": 2}, "K", 1, "7 K", False),
        ({"book_size": 2}, "7 K", 1, "K", True),
    ],
)
def test_a_book_is_laid_down_at_once(changes, before, sevens_got, after, is_book):
    hand, booked = rules.receive(hand_of(before), hand_of("7 " * sevens_got), house_rules(changes))
    assert hand == hand_of(after)
    assert booked == (set_of(RANKS.index("7")) if is_book else 0)


@pytest.mark.parametrize(
    ("changes", "cards_got", "was_lucky", "steps"),
    [
        ({}, 1, False, 0),
        ({}, 0, True, 0),
        ({}, 0, False, 1),
        ({"turn_passes_to": "asked"}, 1, False, 0),
        ({"turn_passes_to": "asked"}, 0, False, 3),
    ],
)
def test_who_moves_after_an_ask_of_the_third_opponent(changes, cards_got, was_lucky, steps):
    opponent = 3
    assert rules.steps_to_next_asker(cards_got, was_lucky, opponent, house_rules(changes)) == steps


@pytest.mark.parametrize(
    ("changes", "standing", "ending"),
    [
        ({}, MID_GAME, rules.PLAYING),
        ({}, MID_GAME._replace(sea=0), rules.SEA_EMPTY),
        ({}, MID_GAME._replace(cards=0), rules.BOOKED_OUT),
        ({}, MID_GAME._replace(cards=0, sea=0), rules.BOOKED_OUT),
        ({}, MID_GAME._replace(took_last_card=True), rules.PLAYING),
        ({"ending": "any_empty_hand"}, MID_GAME._replace(took_last_card=True), rules.HAND_GIVEN),
        ({"ending": "all_books"}, MID_GAME._replace(cards=0, sea=0), rules.PLAYING),
        ({"ending": "all_books"}, MID_GAME._replace(cards=0, sea=0, books_to_lay=0), rules.ALL_BOOKS),
        ({"books_to_win": 3}, MID_GAME, rules.PLAYING),
        ({"books_to_win": 2}, MID_GAME, rules.ENOUGH_BOOKS),
        ({"books_to_win": 2}, MID_GAME._replace(cards=0), rules.ENOUGH_BOOKS),
    ],
)
def test_how_the_game_ends(changes, standing, ending):
    assert rules.ending_of(standing, house_rules(changes)) == ending
