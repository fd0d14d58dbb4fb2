"""Moves are read as people say them, in English and in Norwegian, and every move that is said can be typed."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import unfinished_games
from support import GAMES

import cardsim
from cardsim.core.records import replay_record

RECORD = {"format": "cardsim-record/1", "players": 3, "seats": ["Kim", "Anna", "Anna Lise=random"]}
POSITIONS = {
    "trettien": {"rounds": [{"cards": "7C 8D 9H ? ? ? ? ? ? 10H JC 7S"}]},
    "scat": {"rounds": [{"cards": "7C 8D 9H ? ? ? ? ? ? 5H"}]},
    "hopp-i-havet": {"cards": "7 7 Q K 2 3 4"},
}


def match_of(game):
    return replay_record(RECORD | {"game": game} | POSITIONS[game])


@pytest.mark.parametrize(
    ("game", "said", "move"),
    [
        ("trettien", "give 7♣, take 10♥", "swap 7C 10H"),
        ("trettien", "take the ten of hearts and give 7C", "swap 7C 10H"),
        ("trettien", "bytt kløver sju mot hjerter ti", "swap 7C 10H"),
        ("trettien", "gi 7C, ta 10H og bank", "swap 7C 10H knock"),
        ("trettien", "bytt alle", "swap-all"),
        ("trettien", "Bytt alle tre", "swap-all"),
        ("trettien", "swap-all 9H 8D 7C", "swap-all"),
        ("trettien", "står", "pass"),
        ("trettien", "banker", "knock"),
        ("trettien", "behold", "keep"),
        ("scat", "take 5♥, give 7♣", "take 7C"),
        ("scat", "ta 5H og kast 7C", "take 7C"),
        ("trettien", "Bank!", "knock"),
        ("trettien", "ta alle", "swap-all"),
        ("trettien", "swap 7C with 10H", "swap 7C 10H"),
        ("scat", "draw a card", "draw"),
        ("hopp-i-havet", "ask Anna for 7s", "ask 2 7"),
        ("hopp-i-havet", "spør Anna om 7-ere", "ask 2 7"),
        ("scat", "trekk", "draw"),
        ("scat", "kast 7C", "discard 7C"),
        ("hopp-i-havet", "ask anna for queens", "ask 2 Q"),
        ("hopp-i-havet", "spør Anna Lise om sjuere", "ask 3 7"),
        ("hopp-i-havet", "ask seat 3 for kings", "ask 3 K"),
    ],
)
def test_a_move_is_read_as_it_is_said(game, said, move):
    match = match_of(game)
    assert match.spell_move(match.read_move(said)) == move


@pytest.mark.parametrize(
    ("game", "said", "message"),
    [
        ("trettien", "give 7C", "not a move"),
        ("trettien", "give 7C give 8D take 10H", "not a move"),
        ("trettien", "swap ? 10H", "not a move"),
        ("trettien", "pass 7C", "not a move"),
        ("trettien", "swap-all AH KH QH", "cannot be made with"),
        ("scat", "take 6H give 7C", "cannot be made with 6H"),
        ("scat", "draw KS", "cannot be made with KS"),
        ("hopp-i-havet", "ask Bo for queens", "no seat 'Bo'.*Seat 2 is Anna"),
        ("hopp-i-havet", "ask 2 Q got 1", "not a move"),
    ],
)
def test_what_is_no_move_is_refused(game, said, message):
    with pytest.raises(cardsim.InputError, match=message):
        match_of(game).read_move(said)


@pytest.mark.parametrize("game", GAMES)
@given(data=st.data())
@settings(max_examples=30)
def test_every_move_that_is_said_can_be_typed(game, data):
    record = data.draw(unfinished_games(game, "random", within_moves=20))
    names = ["Åse", "Bo Erik", "Bo", "Ask", "Pass", "Go", "Queen", "To", "7"][: record["players"]]
    match = replay_record(record | {"seats": names})
    assert [match.read_move(match.say_move(move)) for move in match.legal_moves()] == match.legal_moves()


@pytest.mark.parametrize(
    ("seats", "names"),
    [
        (["Anna", "Bo=early", "threshold:knock=21"], ("Anna", "Bo", "")),
        (["human", "Me=human", "bot.py:decide"], ("", "Me", "")),
        (["Kim", "kim", "exec:node bot.js --x=1"], ("", "", "")),
        ([7, None, "A\x1b[2Jnna"], ("", "", "A[2Jnna")),
    ],
)
def test_a_seat_is_named_only_by_a_name_of_its_own(seats, names):
    assert replay_record(RECORD | {"game": "scat", "rounds": [], "seats": seats}).names == names
