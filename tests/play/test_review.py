"""A review finds errors and says why, passes good play, and judges only on what the player could see."""

import re
from itertools import islice, permutations
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hidden_cards import cut_before_move, with_other_hidden_cards
from support import GAMES

import cardsim
from cardsim.bots.reader import PolicyReader
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.records import replay_record
from cardsim.core.registry import find_game
from cardsim.play.review.verdicts import grade_of
from cardsim.play.rollouts import POLICYS_MOVE, Lookahead, usual_table
from cardsim.stats.estimate import Estimate


def one_round(game, cards, moves, players=2, **rules):
    rounds = [{"cards": cards, "moves": moves}]
    return {"format": "cardsim-record/1", "game": game, "players": players, "rules": rules, "rounds": rounds}


def last_verdict(record, **arguments):
    return cardsim.review(record, **arguments).iloc[-1]


@pytest.mark.parametrize(
    ("record", "best", "reason"),
    [
        (one_round("trettien", "AH KH 7C  8D 9S JC  10H 7S 8C", ["pass"]), "swap 7C 10H", "It passes up 31."),
        (
            one_round("trettien", "9H 8H JS  7C 8D 9S  QH 10S KS", ["swap JS QH", "knock"]),
            None,
            "It knocks on 9, while 30 lies open.",
        ),
        (
            one_round("trettien", "9H 8H JS  7C 8D 9S  QH 10S KS", ["swap JS QH"]),
            None,
            "It leaves 10♠ J♠ K♠ in the middle, worth 30 to whoever takes all three.",
        ),
        (one_round("scat", "AH KH 2C  8D 9S JC  10H 3S", ["draw"]), "take 2C", "It passes up 31."),
    ],
)
def test_a_planted_blunder_is_found(record, best, reason):
    verdict = last_verdict(record)
    assert verdict.grade == "blunder"
    assert 0 < verdict.low < verdict.cost < verdict.high
    assert verdict.reason == reason
    assert verdict.best == (best or verdict.best) != verdict.move


def test_leaving_the_card_for_31_is_named():
    moves = ["swap 7D AH", "pass", "swap 8S 10H", "swap KH JC"]
    verdict = last_verdict(one_round("trettien", "7D 8S 9C  KH 7C 8C  AH 10H JC", moves))
    assert verdict.grade == "blunder"
    assert verdict.reason == "It leaves the next player K♥, their card for 31."


def test_feeding_a_later_player_is_named():
    [record] = cardsim.trace("trettien", "child", field="expert", players=4, number=1)
    verdict = last_verdict(cut_before_move(record, 28), seat=1)
    assert verdict.reason == "It leaves J♣ for seat 4, who holds 9♣ A♣."


def test_a_reason_blames_no_card_that_the_better_move_leaves_too():
    """Both moves leave the jack of clubs."""
    [record] = cardsim.trace("trettien", "expert:mistakes=0.5", players=2, number=1)
    verdict = last_verdict(cut_before_move(record, 23))
    assert (verdict.move, verdict.best) == ("swap QD 9C", "swap 9D 9C")
    assert verdict.reason == "It leaves the next player Q♦, which goes with their Q♣."


def test_passing_a_winning_book_over_is_found():
    record = {
        "format": "cardsim-record/1",
        "game": "hopp-i-havet",
        "players": 2,
        "rules": {"hand_size": 4, "books_to_win": 1, "open_hands": True},
        "cards": "7D 7H 7S 9C  7C 2C 3C 4C",
        "moves": ["ask 2 9"],
    }
    verdict = last_verdict(record)
    assert (verdict.best, verdict.grade) == ("ask 2 7", "blunder")
    assert verdict.reason == "It guesses, when seat 2 is known to hold 7s that make a book."


@pytest.mark.parametrize("game", GAMES)
def test_any_move_can_be_faulted_against_any_other(game):
    random = Random(1)
    coaching = find_game(game).load_coaching()
    [record] = cardsim.trace(game, "expert:level=1", players=3, number=1)
    match = replay_record(record)
    policies = CompiledPolicies(match.game, match.rules, [PolicyReader(match.game).read(match.game.usual_policy)])
    for before, _ in islice(match.past_moves(), 0, None, 5):
        guesses = Lookahead(before, policies, [0] * 3, 1).guesser.guess(2, 16)
        pairs = list(permutations(before.legal_moves(), 2))
        for move, better in random.sample(pairs, min(len(pairs), 18)):
            assert re.match(r"[a-z]+s\b", coaching.fault_of(before, move, better, guesses))  # it can follow "It"


def test_rollouts_refuse_guesses_that_do_not_fill_their_lanes():
    match = replay_record(one_round("trettien", "AH KH 7C  8D 9S JC  10H 7S 8C", []))
    lookahead = Lookahead(match, usual_table(match), [0, 0], 1)
    with pytest.raises(ValueError, match="no multiple"):
        lookahead.win_shares(lookahead.guesser.guess(1, 3), POLICYS_MOVE, 1)


def test_a_cost_agrees_with_advice_where_all_play_the_usual_policy():
    """This is the last turn of the round, so how the mover plays on in it does not matter."""
    record = one_round("trettien", "JD 8D 7D  9H 8H 7C  QH 10S 7S", ["pass", "swap 7C QH", "knock", "swap 9H 7C"])
    before = cut_before_move(record, 3)
    verdict = last_verdict(record, field="threshold")
    advice = cardsim.advise(record=before, field="threshold", samples=100_000).set_index("move")
    assert verdict.cost > 0.05
    assert verdict.cost == pytest.approx(advice.value[verdict.best] - advice.value[verdict.move], abs=0.012)


@pytest.mark.parametrize(
    ("low", "players", "grade"),
    [(0.019, 2, "fine"), (0.02, 2, "inaccuracy"), (0.016, 4, "mistake"), (0.02, 4, "blunder"), (0.0, 9, "fine")],
)
def test_a_grade_goes_by_the_low_end_of_the_interval(low, players, grade):
    assert grade_of(Estimate(0.3, low, 0.6, "points"), players) == grade


def test_a_gain_against_one_exact_opponent_is_no_error():
    """Only against `early` does it pay to break up a hand of 28, instead of knocking on it."""
    record = one_round(
        "trettien", "AH KH 7H  8D 9S JC  7D 7S 8C", ["pass", "swap 8D 7D", "knock"], lives=1, swimming=False
    )
    verdict = last_verdict(record, seat=1, field="early")
    assert verdict.low > 0.03
    assert (verdict.grade, verdict.reason) == ("fine", None)


def test_a_gain_from_reading_one_exact_opponent_is_no_error():
    """A master moves like this with few hands. Those of another good player are less plain to read."""
    moves = ["pass", "pass", "swap KC AC", "swap 8D 9H", "swap AC 8D", "knock"]
    verdict = last_verdict(one_round("trettien", "QD KC AD  8D JH 10H  9C 8C AS  7H AC 9H", moves), seat=2)
    assert verdict.low > 0.1
    assert (verdict.grade, verdict.reason) == ("fine", None)


def test_strong_play_has_far_fewer_errors_than_random_play():
    [record] = cardsim.trace("trettien", ["master", "random", "master", "threshold"], number=1)
    rows = cardsim.review(cut_before_move(record, 16))
    is_error = rows.grade != "fine"
    policies = rows.seat.map(dict(enumerate(record["seats"], 1)))
    assert is_error[policies == "master"].sum() <= 1
    assert is_error[policies == "random"].mean() >= 0.5


def with_move(record, move):
    if "rounds" not in record:
        return record | {"moves": [*record["moves"], move]}
    *earlier, last = record["rounds"]
    return record | {"rounds": [*earlier, last | {"moves": [*last["moves"], move]}]}


@pytest.mark.parametrize("game", GAMES)
def test_a_verdict_owes_nothing_to_the_hidden_cards(game, rough_advice):
    usual = find_game(game).usual_policy
    [whole] = cardsim.trace(game, usual, players=3, number=2)
    before = cut_before_move(whole, 4)
    match = cardsim.Match.from_record(before)
    move = next(move for move in match.legal_moves() if move != match.suggest("expert"))
    other = with_other_hidden_cards(before, Random(1))
    assert other != before

    verdicts = [last_verdict(with_move(each, move), seat=match.to_move, field=usual) for each in (before, other)]
    assert verdicts[0].equals(verdicts[1])
    assert verdicts[0].high > 0


def test_a_verdict_is_the_same_for_any_seats_threads_and_later_moves(rough_advice):
    [whole] = cardsim.trace("trettien", "threshold", players=3, number=1)
    everyone = cardsim.review(cut_before_move(whole, 9), threads=2)
    alone = cardsim.review(cut_before_move(whole, 5), seat=2, threads=1)
    assert list(everyone.number) == list(range(1, 10))
    assert list(alone.cost) == list(everyone[(everyone.seat == 2) & (everyone.number <= 5)].cost)


def test_luck_follows_the_deal_and_not_the_play():
    cards = "AH KH 9H  7C 8D 9S  7D 8S JC"
    lucks = [
        [player["luck"] for player in cardsim.review(one_round("trettien", cards, moves)).attrs["players"]]
        for moves in ([], ["swap AH 7D"])
    ]
    assert lucks[0] == lucks[1]
    assert lucks[0][0] > 0.05
    assert sum(lucks[0]) == pytest.approx(0)


@pytest.mark.parametrize("game", GAMES)
def test_luck_is_zero_on_average(game, rough_advice):
    records = cardsim.trace(game, find_game(game).usual_policy, players=2, games=20)
    reviews = [cardsim.review(cut_before_move(record, 0), seat=1, seed=seed) for seed, record in enumerate(records)]
    lucks = [review.attrs["players"][0]["luck"] for review in reviews]
    assert abs(np.mean(lucks)) < 3 * np.std(lucks) / np.sqrt(len(lucks))


def test_a_round_that_ends_on_the_deal_is_all_luck():
    rows = cardsim.review(one_round("trettien", "AH KH QH  7C 8D 9S", [], lives=1, swimming=False))
    assert rows.empty
    seats = cardsim.simulate("trettien", "threshold", players=2, rules="lives=1,swimming=false").tables["seats"]
    assert rows.attrs["players"][0]["luck"] == pytest.approx(1 - seats.win_share[0], abs=0.02)


def test_a_record_names_the_opponents_but_starts_no_bot(rough_advice):
    Path("bot.py").write_text("open('ran', 'w')\ndef decide(view): ...")
    seats = ["human", "Bo=threshold:knock=21", "bot.py:decide", "exec:touch ran", "expert:weights=gone.npz"]
    [whole] = cardsim.trace("trettien", "threshold", players=5, number=1)
    rows = cardsim.review(cut_before_move(whole, 1) | {"seats": seats}, seat=1)
    assert "seat 2 plays as threshold:knock=21" in rows.attrs["assumptions"][1].replace("Bo=", "")
    assert not Path("ran").exists()


def test_a_named_field_goes_to_the_player_of_that_name():
    [whole] = cardsim.trace("trettien", "threshold", players=4, number=1)
    record = cut_before_move(whole, 0) | {"seats": ["Anna", "Bo=random", "Cilla", "Kim"]}
    rows = cardsim.review(record, seat=1, field=["kim=child", "threshold", "Bo=early"])
    assert "seat 2 plays as early, seat 3 plays as threshold and seat 4 plays as child" in rows.attrs["assumptions"][1]
    assert rows.attrs["players"][0]["name"] == "Anna"
    assert "grade" in rows.columns


def test_a_mistyped_policy_in_a_record_is_pointed_out(caplog):
    cardsim.review(one_round("trettien", "AH KH 7C  8D 9S JC  10H 7S 8C", []) | {"seats": ["Anna", "expert:levle=2"]})
    assert "'expert:levle=2' is taken to play as master" in caplog.text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"seat": 3}, "from 1 to 2"),
        ({"field": ["random"] * 3}, "too few for 3 fields"),
        ({"field": "nobody"}, "Unknown"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    with pytest.raises(cardsim.InputError, match=message):
        cardsim.review(one_round("trettien", "AH KH 7C  8D 9S JC  10H 7S 8C", ["pass"]), **arguments)
