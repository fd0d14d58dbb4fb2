"""A review finds errors and says why, passes good play, and judges only on what the player could see."""

import json
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hidden_cards import cut_before_move, with_other_hidden_cards
from support import DATA, GAMES, cli_in_process

import cardsim
from cardsim.coaching.review import Step
from cardsim.coaching.verdicts import Verdict, grade_of
from cardsim.coaching.wording import describe_verdict
from cardsim.core.game import find_game
from cardsim.core.records import replay_record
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
        (
            one_round("scat", "AH KH 2C  8D 9S JC  10H 3S", ["draw"]) | {"seats": ["Me", "threshold"]},
            "take 2C",
            "It passes up 31.",
        ),
    ],
)
def test_a_planted_blunder_is_found(record, best, reason):
    verdict = last_verdict(record)
    assert verdict.grade == "blunder"
    assert 0 < verdict.low < verdict.cost < verdict.high
    assert verdict.reason == reason
    assert verdict.best == (best or verdict.best) != verdict.move


@pytest.mark.parametrize("lives", [1, 9])
def test_handing_the_next_player_a_sure_31_is_an_error_however_many_lives_are_left(lives, rough_advice):
    moves = ["swap 7D AH", "pass", "swap 8S 10H", "swap KH JC"]
    record = one_round("trettien", "7D 8S 9C  KH 7C 8C  AH 10H JC", moves, lives=lives) | {"seats": ["Anna", "Bo"]}
    verdict = last_verdict(record, seat=2)
    assert verdict.grade != "fine"
    assert verdict.reason == "It hands Anna a sure 31, by leaving K♥."
    assert verdict.fact == {"kind": "gives_31", "seat": 1, "cards": "KH"}


def test_breaking_up_a_good_hand_is_named():
    verdict = last_verdict(one_round("trettien", "AH KH 7H  8D 9S JC  9D 10S 8C", ["swap AH 8C"]))
    assert verdict.reason == "It breaks up a hand of 28 and leaves 17, where 28 can be had."


@pytest.mark.parametrize(("high", "words"), [(0.015, "too little to count"), (0.08, "leave it in doubt")])
def test_a_cost_is_called_little_only_if_its_whole_interval_is(high, words):
    match = replay_record(one_round("trettien", "AH KH 7H  8D 9S JC  7D 7S 8C", []))
    move, best, *_ = match.legal_moves()
    assert words in describe_verdict(Step(1, match, move, Verdict(best, Estimate(0.012, 0.01, high, "points"))))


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
    assert verdict.reason == "It passes up a sure book: seat 2 is known to hold the sevens."


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seats", [["expert", "human"], ["Anna", "Bo=random"]], ids=str)
def test_advice_hints_and_reviews_are_of_one_opinion(game, seats, rough_advice):
    """Each seat makes now the move that advice puts first, and now the one that it puts last."""
    # Under the usual rules of Hopp i havet, no early ask costs enough to be an error.
    rules = {"open_hands": True, "books_to_win": 2} if game == "hopp-i-havet" else {}
    match = cardsim.Match(game, players=2, rules=rules, seed=3)
    advised = []
    for place in [0, -1, -1, 0] * 2:
        advised.append(cardsim.advise(record=match.record() | {"seats": seats}))
        match.play(advised[-1].move.iloc[place])

    reviews = [cardsim.review(match.record() | {"seats": seats}, seat=seat) for seat in (1, 2)]
    verdicts = [verdict for review in reviews for verdict in review.itertuples()]
    errors = [verdict for verdict in verdicts if verdict.grade != "fine"]
    assert len(verdicts) == len(advised)
    assert errors
    for error in errors:
        advice = advised[error.number - 1]
        values = advice.set_index("move").value
        assert error.best == advice.attrs["move"] != error.move
        assert error.cost == pytest.approx(values[error.best] - values[error.move])


def test_the_move_that_advice_and_a_hint_give_is_no_blunder(rough_advice):
    record = one_round("trettien", "7D 10C 7C 8S KH KD QD AS 10S", ["swap-all"]) | {"seats": ["expert", "human"]}
    Path("game.json").write_text(json.dumps(record))
    advice = cli_in_process("advise", "--record", "game.json").stdout
    hint = cli_in_process("play", "--record", "game.json", input="hint\n").stdout
    rows = [line.split() for line in advice.splitlines() if "% ±" in line and line.startswith("  ")]
    assert rows[:5] == [line.split() for line in hint.splitlines() if "% ±" in line and line.startswith("  ")]
    assert last_verdict(with_move(record, cardsim.advise(record=record).move[0]), seat=2).grade == "fine"


@pytest.mark.parametrize(
    ("low", "players", "grade"),
    [(0.019, 2, "fine"), (0.02, 2, "inaccuracy"), (0.016, 4, "mistake"), (0.02, 4, "blunder"), (0.0, 9, "fine")],
)
def test_a_grade_goes_by_the_low_end_of_the_interval(low, players, grade):
    assert grade_of(Estimate(0.3, low, 0.6, "points"), players) == grade


def test_strong_play_has_far_fewer_errors_than_random_play(monkeypatch):
    monkeypatch.setattr("cardsim.coaching.advice.WORK", 20_000_000)
    [record] = cardsim.trace("trettien", ["master", "random", "master", "random"], number=1)
    rows = cardsim.review(cut_before_move(record, 24))
    is_error = rows.grade != "fine"
    policies = rows.seat.map(dict(enumerate(record["seats"], 1)))
    assert is_error[policies == "master"].mean() <= 0.25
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


@pytest.mark.parametrize("moves", [5, 1000])
def test_luck_errors_and_the_rest_add_up_to_the_result(moves, rough_advice):
    [whole] = cardsim.trace("trettien", "random", players=3, rules="lives=1", number=1)
    record = cut_before_move(whole, moves)
    players = cardsim.review(record, field="threshold").attrs["players"]
    for row in players:
        assert row["fair_share"] + row["luck"] - row["cost"] + row["rest"] == pytest.approx(row["result"])
    assert sum(row["result"] for row in players) == pytest.approx(1)
    assert [row["seat"] for row in players if row["result"] == 1] == cardsim.replay(record)["winners"]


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
    assert "Bo is taken to knock at 21, seat 3 is taken to play as the coach expects" in rows.attrs["assumptions"][1]
    assert not Path("ran").exists()


def test_a_named_field_goes_to_the_player_of_that_name(rough_advice):
    [whole] = cardsim.trace("trettien", "threshold", players=4, number=1)
    record = cut_before_move(whole, 0) | {"seats": ["Anna", "Bo=random", "Cilla", "Kim"]}
    rows = cardsim.review(record, seat=1, field=["kim=child", "threshold", "Bo=early"])
    assert "Bo is taken to knock early, Cilla is taken to knock at 25 and Kim is" in rows.attrs["assumptions"][1]
    advice = cardsim.advise(record=record, field=["kim=child", "threshold", "Bo=early"], samples=256)
    assert rows.attrs["assumptions"][1] in advice.attrs["assumptions"]
    assert rows.attrs["players"][0]["name"] == "Anna"
    assert "grade" in rows.columns


def test_a_mistyped_name_is_pointed_out(caplog, rough_advice):
    cardsim.review(one_round("trettien", "AH KH 7C", []) | {"seats": ["Anna", "Bo"]}, field="Ana=early")
    assert "no player named 'Ana'" in caplog.text


def test_a_mistyped_policy_in_a_record_is_pointed_out(caplog, rough_advice):
    cardsim.review(one_round("trettien", "AH KH 7C  8D 9S JC  10H 7S 8C", []) | {"seats": ["Anna", "expert:levle=2"]})
    assert "'expert:levle=2' is taken to be a stranger" in caplog.text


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
        cardsim.review(
            one_round("trettien", "AH KH 7C  8D 9S JC  10H 7S 8C", ["pass"]) | {"seats": ["Anna", "Bo"]}, **arguments
        )


def test_a_move_is_not_tried_on_the_cards_that_came_after_another(rough_advice):
    """Nine players leave no stock. So the middle that came later holds a card that a pass would have left in a hand."""
    record = json.loads((DATA / "reshuffled.json").read_text())
    assert len(cardsim.review(record, seat=9, field="threshold")) > 0
