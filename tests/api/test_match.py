"""`cardsim.Match` plays the engine's games step by step, and agrees with the referee."""

import copy
import json
import pickle
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hidden_cards import count_moves
from hypothesis import given, settings
from hypothesis import strategies as st
from referee import referee_after, referee_before
from strategies import finished_games, game_arguments, seeds, unfinished_games
from support import DATA, GAMES, play_randomly, without_seats

import cardsim
from cardsim.core.game import find_game
from cardsim.games.trettien.view import KNOCK

CASES = [json.loads(line) for line in (DATA / "replays.jsonl").read_text().splitlines()]
TYPED_RECORD = {
    "format": "cardsim-record/1",
    "game": "trettien",
    "players": 2,
    "rules": {},
    "note": "from the kitchen table",
    "rounds": [{"cards": "7C 8D 9H AH KH 7D 10H JC 7S", "moves": ["pass"]}],
}


@pytest.mark.parametrize("game", GAMES)
@given(data=st.data(), seed=seeds)
@settings(max_examples=10)
def test_the_referee_has_the_same_movers_and_legal_moves(game, data, seed):
    match = cardsim.Match(game, **data.draw(game_arguments(game)))
    random = Random(seed)
    turns = []
    while match.to_move is not None:
        turns.append((match.to_move - 1, set(match.legal_moves())))
        match.play(random.choice(match.legal_moves()))

    referee = referee_before(match.record())
    assert [(referee.mover, referee.legal_moves()) for _move in referee.follow_record()] == turns
    assert match.result() == referee.result() == cardsim.replay(match.record())
    assert match.legal_moves() == []


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("policy", ["random", "expert"])
def test_following_a_policy_gives_the_game_that_trace_gives(game, policy):
    match = cardsim.Match(game, players=3, seed=7)
    while match.to_move is not None:
        assert match.suggest(policy) == match.suggest(policy)
        match.play(match.suggest(policy))
    [record] = cardsim.trace(game, policy, players=3, seed=7)
    assert match.record() == without_seats(record)


@pytest.mark.parametrize(
    ("game", "move", "reason"),
    [
        ("trettien", "knock", "cannot knock"),
        ("trettien", "swap 7C 7C", "cannot give"),
        ("trettien", "fold", "is not a move"),
        ("trettien", None, "is no move"),
        ("trettien", True, "is no move"),
        ("trettien", 2**40, "is no move"),
        ("trettien", 3, "no move of this game"),
        ("scat", "discard 2C", "cannot discard"),
        ("hopp-i-havet", "ask 1 Q", "(?i)themsel|yourself|own"),
        ("hopp-i-havet", "ask 9 Q", "9"),
    ],
)
def test_an_illegal_move_changes_nothing(game, move, reason):
    match = cardsim.Match(game)
    untouched = match.copy()
    with pytest.raises(cardsim.InputError, match=reason):
        match.play(move)
    assert match.view().as_dict() == untouched.view().as_dict()
    assert play_randomly(match).record() == play_randomly(untouched).record()


def test_a_finished_match_says_so():
    match = play_randomly(cardsim.Match("trettien"))
    for use in (match.view, match.guess, lambda: match.play(KNOCK), lambda: match.suggest("expert")):
        with pytest.raises(cardsim.InputError, match="The game is over"):
            use()
    assert str(match) == f"Seat {match.result()['winners'][0]} wins."
    assert repr(match) == "<cardsim.Match: Trettien, 4 players, finished>"


def through_pickle(match):
    return pickle.loads(pickle.dumps(match))


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("duplicate", [cardsim.Match.copy, copy.copy, copy.deepcopy, through_pickle])
def test_a_copy_has_the_same_cards_to_come_and_plays_by_itself(game, duplicate):
    match = play_randomly(cardsim.Match(game), moves=5)
    match.suggest("expert")
    before = match.record()
    finished_copy = play_randomly(duplicate(match))
    assert match.record() == before
    assert play_randomly(match).record() == finished_copy.record()


# Records and typed positions


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_a_typed_record_has_its_outcome_and_can_be_played_on(case):
    if case["expect"] == "refused":
        with pytest.raises(cardsim.InputError):
            cardsim.Match.from_record(case["record"])
        return
    match = cardsim.Match.from_record(case["record"])
    assert match.result() == case["expect"]
    play_randomly(match)
    assert referee_after(match.record()).result() == match.result()


@pytest.mark.parametrize("game", GAMES)
@given(data=st.data())
@settings(max_examples=12)
def test_a_record_reads_back_as_it_came(game, data):
    record = data.draw(finished_games(game, "random"))
    assert cardsim.Match.from_record(record).record() == record


@pytest.mark.parametrize("game", GAMES)
@given(data=st.data(), seed=seeds)
@settings(max_examples=15)
def test_a_game_goes_on_from_any_point_of_a_record(game, data, seed):
    record = data.draw(unfinished_games(game, "random"))
    match = play_randomly(cardsim.Match.from_record(record, seed=seed))
    assert count_moves(match.record()) > count_moves(record)
    assert referee_after(match.record()).result() == match.result()


def test_the_seed_deals_what_a_record_has_left_off_and_its_note_is_kept():
    first, again, other = (play_randomly(cardsim.Match.from_record(TYPED_RECORD, seed=seed)) for seed in (1, 1, 2))
    assert first.record() == again.record() != other.record()
    assert first.record()["note"] == TYPED_RECORD["note"]


def test_a_typed_position_gives_its_view():
    position = {"hand": "AH KH 7C", "middle": "10H 9S QD", "players": 3, "lives": "1,3,0", "knocked_by": 3}
    match = cardsim.Match.from_position("trettien", **position)
    view = match.view()
    assert (view.value, view.best_value, view.knocker, view.lives) == (21, 31, 2, 1)
    assert match.suggest("threshold") == str(view.best_swap) == "swap 7C 10H"
    assert play_randomly(match).result()["finished"]
    with pytest.raises(cardsim.InputError, match="has no record"):
        match.record()


@pytest.mark.parametrize(
    ("game", "position", "move"),
    [
        ("scat", {"hand": "AH KH 7C", "top": "2S", "drawn": "QH"}, "discard 7C"),
        ("hopp-i-havet", {"hand": "QC QD QH 2C 5S 7D 9H", "players": 2}, "ask 2 Q"),
    ],
)
def test_the_other_games_take_typed_positions_too(game, position, move):
    match = cardsim.Match.from_position(game, **position)
    assert match.suggest("greedy" if game == "hopp-i-havet" else find_game(game).usual_policy) == move
    assert play_randomly(match).result()["finished"]


# Bots


def test_a_bot_keeps_its_memory_from_one_suggestion_to_the_next():
    turns_counted = []

    def counts_its_turns(view):
        view.memory[0] += 1
        turns_counted.append(view.memory[0])
        return "pass"

    match = cardsim.Match("trettien", players=2)
    for _ in range(4):
        match.play(match.suggest(counts_its_turns))
    match.copy().suggest(counts_its_turns)
    match.suggest(counts_its_turns)
    match.guess().suggest(counts_its_turns)
    assert turns_counted == [1, 1, 2, 2, 3, 3, 1]


def test_a_bots_illegal_suggestion_comes_with_the_record():
    match = cardsim.Match("trettien")
    with pytest.raises(cardsim.BotError, match="cannot knock") as caught:
        match.suggest(lambda view: KNOCK)
    assert caught.value.record == match.record()


def test_a_bot_that_cannot_be_hashed_can_be_asked():
    @dataclass(frozen=True)
    class Trained:
        weights: np.ndarray

        def __call__(self, view):
            return "pass"

    assert cardsim.Match("trettien").suggest(Trained(np.zeros(3))) == "pass"


def test_a_record_as_text_is_refused_with_the_way_out():
    with pytest.raises(cardsim.InputError, match=r"json\.loads"):
        cardsim.Match.from_record(json.dumps(TYPED_RECORD))


def test_a_pickle_keeps_what_bots_have_noted():
    Path("bot.py").write_text(
        "def decide(view):\n    view.memory[0] += 1\n    return view.legal_moves()[int(view.memory[0])]\n"
    )
    match = cardsim.Match("trettien")
    match.suggest("bot.py:decide")
    match.suggest(lambda view: view.best_swap)  # pickle cannot take this one, and need not
    assert pickle.loads(pickle.dumps(match)).suggest("bot.py:decide") == match.legal_moves()[2]
