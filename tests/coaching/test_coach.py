"""The coach finds out whom it faces, sees no hidden card, and keeps to its network where it has no ground."""

from random import Random

import numpy as np
import pytest
from hidden_cards import count_moves, cut_before_move, with_other_hidden_cards
from support import GAMES, cli_in_process, timeless

import cardsim
from analysis.questions.coach.gains import Pairing, play_deal
from cardsim.core.builtin import builtin_policy
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import find_game
from cardsim.core.playing import ask
from cardsim.core.records import replay_record
from cardsim.search.opinions import LOTS, blend_of
from cardsim.search.table import Table

QUICK = "coach:effort=0.1"
SHORT = {"rules": {"lives": 1, "swimming": False}, "players": 2}


def last_turn_of_seat_1(game, opponent, **table):
    record = next(cardsim.trace(game, find_game(game).strongest_policy, field=opponent, players=2, **table))
    return [before for before, _ in replay_record(record).past_moves() if before.to_move == 0][-1]


def share_of_moves_foreseen(position, opponent):
    """Asks the opinion of seat 2, and the real opponent, for their moves in other games."""
    game, rules = position.game, position.rules
    table = Table(game, rules, [None, None]).at(position)
    opinion = table.models(0)[1].alone
    record = next(cardsim.trace(game.name, opponent, players=2, seed=5, rules=rules))
    agrees = []
    for key, (before, move) in enumerate(replay_record(record).past_moves()):
        before.seen.policy_key[0] = key
        agrees.append(ask(before, opinion, opinion.new_memory(1, 2)) == move)
    return np.mean(agrees)


@pytest.mark.parametrize(
    ("game", "opponent", "least"),
    [
        ("trettien", "master", 0.85),
        ("trettien", "holdout", 0.75),
        ("scat", "expert", 0.88),
        ("scat", "threshold", 0.85),
    ],
)
def test_a_game_tells_it_whom_it_faces(game, opponent, least):
    position = last_turn_of_seat_1(game, opponent, rules={"lives": 9})
    first_turn, _ = next(position.past_moves())
    assert share_of_moves_foreseen(position, opponent) > least > share_of_moves_foreseen(first_turn, opponent)


def masters_moves(record):
    """It draws lots among moves that are nearly best."""
    return {cardsim.Match.from_record(record, seed=seed).suggest("master") for seed in range(60)}


def test_it_plays_as_the_master_against_a_player_whom_nothing_explains(rough_advice):
    record = next(cardsim.trace("trettien", "coach", field="random", players=2, rules={"lives": 9}))
    own_turns = [(before, move) for before, move in replay_record(record).past_moves() if before.to_move == 0]
    table = Table(own_turns[0][0].game, own_turns[0][0].rules, [None, None])
    assert table.at(own_turns[0][0]).trust > 0.9
    for before, _ in own_turns[-8:]:
        assert table.at(before).unexplained == [1]
        match = cardsim.Match.from_record(before.record())
        assert match.suggest("coach") == match.suggest("master")
        assert cardsim.advise(record=before.record(), samples=256).attrs["move"] in masters_moves(before.record())
    assumed = cardsim.advise(record=own_turns[-1][0].record(), samples=256).attrs["assumptions"]
    assert any("No way of playing that the coach knows explains the moves of seat 2" in each for each in assumed)
    assert cardsim.review(record | {"seats": None}, seat=1).attrs["assumptions"][0] == assumed[0]


def test_it_beats_the_master():
    played = [play_deal(Pairing("trettien", 2, "master", QUICK), deal) for deal in range(30)]
    gains = [each.gain for each in played]
    assert np.mean(gains) > 3 * np.std(gains) / np.sqrt(len(gains))


@pytest.mark.parametrize("game", GAMES)
def test_its_move_and_its_advice_do_not_depend_on_the_hidden_cards(game):
    record = next(cardsim.trace(game, "expert:level=3", players=3))
    del record["seats"]
    for part in (0.4, 0.6, 0.8):
        position = cut_before_move(record, int(part * count_moves(record)))
        twins = (position, with_other_hidden_cards(position, Random(1)))
        assert twins[0] != twins[1]
        advice, other_advice = (cardsim.advise(record=each, samples=256) for each in twins)
        assert advice.equals(other_advice)
        assert len({cardsim.Match.from_record(each).suggest(QUICK) for each in twins}) == 1


def test_it_does_not_know_what_others_drew_in_earlier_rounds():
    def advice(cards):
        earlier = {"cards": cards, "moves": ["draw", "discard 2C", "knock", "draw", "discard 3D"]}
        rounds = [earlier | {"shown": {"1": "9H 10H KH"}}, {"cards": "AS KS 2D ? ? ? 5C"}]
        return cardsim.advise(
            record={"format": "cardsim-record/1", "game": "scat", "players": 2, "rounds": rounds}, samples=256
        )

    assert advice("9H 10H KH 4S 5S QD 7H 2C 3D").equals(advice("2C 3D KH 4S 5S QD 7H 9H 10H"))


def test_what_it_has_worked_out_earlier_changes_no_move():
    record = next(cardsim.trace("trettien", QUICK, field="child", players=2))
    for before, move in replay_record(record).past_moves():
        if before.to_move == 0:
            assert cardsim.Match.from_record(before.record()).suggest(QUICK) == before.spell_move(move)


def test_a_study_plays_the_games_that_trace_shows_on_any_number_of_threads():
    table = {"field": "early", "games": 6, **SHORT}
    result = cardsim.simulate("trettien", QUICK, threads=2, **table)
    assert timeless(result) == timeless(cardsim.simulate("trettien", QUICK, threads=1, **table))
    records = list(cardsim.trace("trettien", QUICK, **table))
    wins = [cardsim.replay(each)["winners"] == [each["seats"].index(QUICK) + 1] for each in records]
    assert result.table.win_share[0] == pytest.approx(np.mean(wins))
    moves = [move for record in records for each in record["rounds"] for move in each["moves"]]
    assert cardsim.decisions("trettien", QUICK, **table).move.tolist() == moves


def test_it_moves_in_a_typed_position():
    match = cardsim.Match.from_position("trettien", hand="AH KH 7C", middle="QH 9S 8D", turn=3)
    assert match.suggest(QUICK) == "swap 7C QH"


def test_you_can_play_against_it_and_get_a_hint():
    printed = cli_in_process("play", "trettien", "--field", QUICK, "--players", 2, input="pass\nhint\nquit\n").stdout
    assert "Seat 2 is taken to play as the coach expects" in printed


def test_nothing_can_be_trained_or_searched_against_it():
    with pytest.raises(cardsim.InputError, match="far too slow"):
        cardsim.exploit("trettien", "coach")
    with pytest.raises(cardsim.InputError, match="far too slow"):
        cardsim.train("trettien", "weights.npz", against="coach", episodes=100)


def test_a_blend_plays_each_member_by_its_share_of_the_lots():
    game = find_game("trettien")
    rules = game.read_rules()
    knocks, waits = (builtin_policy(game, f"person:knock={hand}") for hand in (8, 31))
    blend = CompiledPolicies(game, rules, [blend_of(game, rules, [knocks] * 4 + [waits] * (LOTS - 4), seat=0)])
    match = cardsim.Match.from_position("trettien", hand="AH KH 7C", middle="8D 9S 7D", turn=5)._match
    moves = []
    for key in range(2000):
        match.seen.policy_key[0] = key
        moves.append(match.spell_move(ask(match, blend, blend.new_memory(1, 4))))
    assert moves.count("knock") / len(moves) == pytest.approx(4 / LOTS, abs=0.03)
