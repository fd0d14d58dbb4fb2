from collections import Counter
from itertools import combinations
from random import Random

import numpy as np
import pytest
from hidden_cards import count_moves, cut, refereed
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from referee.cards import DECK
from referee.trettien import value
from support import cli_json, seeds, tables

import cardsim
from cardsim.bots.reader import PolicyReader
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.play.records import replay_record


def guesses(record, field, chains, each):
    match = replay_record(record)
    crew = CompiledPolicies(match.game, match.rules, [PolicyReader(match.game).read(field)] * 2)
    return match.game.load_guessing().new_guesser(match, crew, 5).guess(chains, each)


def test_advice_lists_every_legal_move_best_first_and_states_its_assumptions():
    advice = cli_json(
        "advise", "trettien", "--hand", "AH KH 7C", "--middle", "10H 9S QD", "--players", 4, "--samples", 5000
    )
    values = [move["value"] for move in advice["moves"]]
    assert advice["moves"][0]["move"] == "swap 7C 10H" and len(values) == 12 and values == sorted(values, reverse=True)
    assert all(move["low"] < move["value"] < move["high"] for move in advice["moves"])
    assert [move["could_be_best"] for move in advice["moves"]] == [True] + [False] * 11
    assert "turn 2" in advice["assumptions"][0]


def test_the_last_move_of_a_game_has_the_odds_that_counting_gives():
    rules = {"lives": 1, "swimming": False, "knock_from": "first_turn"}
    deal = "7C 8C 9C 10H 9H 7D 7S 8S QD"
    record = {
        "format": "cardsim-record/1",
        "game": "trettien",
        "players": 2,
        "rules": rules,
        "rounds": [{"cards": deal, "moves": ["knock"]}],
    }
    theirs = [
        value(hand) for hand in combinations(sorted(set(DECK[20:]) - set(deal.split()[3:])), 3) if value(hand) < 31
    ]
    advice = cardsim.advise(record=record, field="random", samples=50_000).set_index("move")
    wins, ties = np.mean(np.array(theirs) < 19), np.mean(np.array(theirs) == 19)
    assert advice.value["pass"] == pytest.approx(wins + ties / 2, abs=0.01)
    # A threshold player who knocks holds 25 or more, which no move here can match.
    assert cardsim.advise(record=record, samples=5000).value[0] < advice.value["pass"] - 0.2


def test_flags_give_the_lives_the_turn_and_a_knock():
    position = {"hand": "9H 8H 7C", "middle": "7S 8D QD", "players": 3, "samples": 5000}
    calm, knocked = cardsim.advise("trettien", **position), cardsim.advise("trettien", knocked_by=3, **position)
    assert "knock" not in set(knocked.move) and knocked.high[0] < calm.low[0]
    assert "knock" not in set(cardsim.advise("trettien", turn=1, **position).move)
    assert cardsim.advise("trettien", lives="3,0,0", **position).low[0] > 0.8


def test_moves_that_are_alike_are_not_told_apart():
    advice = cardsim.advise("hopp-i-havet", hand="2C 3C 4C 5C 6C 7C 8C", players=2, field="random", samples=5000)
    assert advice.could_be_best.sum() >= 6


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"hand": "AH KH"}, "three cards"),
        ({"hand": "AH KH QH"}, "ended the round"),
        ({"middle": "AH 9S QD"}, "twice"),
        ({"lives": "3,2"}, "each of the 4"),
        ({"knocked_by": 2, "turn": 2}, "from 5"),
    ],
)
def test_an_impossible_position_is_refused(flags, message):
    with pytest.raises(cardsim.InputError, match=message):
        cardsim.advise("trettien", **{"hand": "AH KH 7C", "middle": "8H 9S QD"} | flags)


def dealt_as(record, ranks):
    suits = [list("CDHS") for _ in range(13)]
    return record | {"cards": " ".join(DECK[4 * rank][:-1] + suits[rank].pop() for rank in ranks.tolist())}


@given(tables("hopp-i-havet"), seeds, st.data())
@settings(max_examples=40)
def test_every_guess_at_the_deck_agrees_with_what_was_seen(table, seed, data):
    (record,) = cardsim.trace("hopp-i-havet", "random", players=table[0], rules=table[1], seed=seed)
    assume(count_moves(record))
    position = cut(record, data.draw(st.integers(0, count_moves(record) - 1)))
    real = refereed(position)
    for deck in guesses(position, "random", 4, 3):
        guessed = refereed(dealt_as(position, deck))
        assert (guessed.told, guessed.mover) == (real.told, real.mover)
        assert sorted(guessed.hands[real.mover]) == sorted(real.hands[real.mover])


def test_guesses_at_the_deck_are_as_frequent_as_rejection_makes_them():
    record = {"format": "cardsim-record/1", "game": "hopp-i-havet", "players": 2, "rules": {"hand_size": 4}}
    record |= {"cards": "7C 2C 2D 3C 9D KH 5S 5D 8S JC", "moves": ["ask 2 7", "ask 1 5"]}
    truth, cards, random, kept = refereed(record).told, record["cards"].split(), Random(1), Counter()
    rest = [card for card in DECK if card not in [*cards[:4], cards[8]]]
    while kept.total() < 3000:
        hidden = random.sample(rest, 5)
        try:
            other = refereed(record | {"cards": " ".join([*cards[:4], *hidden[:4], cards[8], hidden[4]])})
        except AssertionError:
            continue
        if other.told == truth:
            kept[other.hands[1].count("5"), "2" in other.hands[1]] += 1
    theirs = guesses(record, "random", 256, 40)[:, [4, 5, 6, 7, 9]]
    sampled = Counter(zip((theirs == 3).sum(axis=1).tolist(), (theirs == 0).any(axis=1).tolist(), strict=True))
    assert {key: sampled[key] / len(theirs) for key in kept} == pytest.approx(
        {key: count / 3000 for key, count in kept.items()}, abs=0.025
    )


@given(tables("trettien", lives=1), seeds, st.data())
@settings(max_examples=15)
def test_every_guess_at_the_hands_agrees_with_what_was_seen(table, seed, data):
    (record,) = cardsim.trace("trettien", "random", players=table[0], rules=table[1], seed=seed)
    assume(count_moves(record))
    position = cut(record, data.draw(st.integers(0, count_moves(record) - 1)))
    real = refereed(position)
    for guess in guesses(position, "threshold", 8, 4):
        hands = [{DECK[card] for card in hand} for hand in guess]
        assert len(set().union(*hands)) == 3 * len(hands)
        for seat, hand in zip(real.order, hands, strict=False):
            assert real.value(hand) < 31
            assert hand == set(real.hands[seat]) if seat == real.mover else hand & real.shown == real.known[seat]
