"""The belief about the other hands, set against counting."""

import json
from collections import Counter
from itertools import combinations
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hidden_cards import belief_in, believed_hands, cut_before_move
from hypothesis import given, settings
from plain_trettien import replaced, threshold_move
from referee import referee_after, referee_before
from referee.thirty_one import hand_value
from referee.trettien import DEFAULTS, deck_of
from strategies import unfinished_games
from support import DATA, cli_in_process

import cardsim
from cardsim.core.records import read_position

CASES = [json.loads(line) for line in (DATA / "positions.jsonl").read_text().splitlines()]


def value(hand):
    return hand_value(hand, DEFAULTS)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_a_knock_wins_as_often_as_counting_says(case):
    """The cases count a tie as half a win. Here a tie is played again, and whoever opens then has an edge."""
    Path("record.json").write_text(json.dumps(case.get("record")))
    position = ["trettien", *case["flags"]] if "flags" in case else ["--record", "record.json"]
    printed = cli_in_process("advise", *position, "--field", "threshold", "--policy", "threshold", "--json").stdout
    advice = json.loads(printed)
    [knock] = [move for move in advice["moves"] if move["move"] == "knock"]
    assert knock["value"] == pytest.approx(case["knock_wins"], abs=0.025)
    assert advice["fits_opponents"]


@given(record=unfinished_games("trettien", "random", lives=1))
@settings(max_examples=15)
def test_every_world_agrees_with_what_was_seen(record):
    real = referee_after(record)
    for hands in believed_hands(record, "threshold", count=64, work=0):
        assert len(set().union(*hands)) == 3 * len(hands), "a card is in two places"
        for seat, hand in zip(real.turn_order, hands, strict=True):
            assert real.value(hand) < 31
            if seat == real.mover:
                assert hand == set(real.hands[seat])
            else:
                assert hand & real.shown == real.known[seat]


def ways_to_leave(hand, middle, known):
    """Counts the deals on which a threshold's first move takes the known cards, and leaves these."""
    if not set(known) <= set(hand):
        return 0
    deals = {"pass": (hand, middle, ()), "swap-all": (middle, hand, hand)}
    for give in middle:
        for take in hand:
            deals[f"swap {give} {take}"] = (replaced(hand, take, give), replaced(middle, give, take), (take,))
    return sum(
        threshold_move(dealt, first_middle, False, value) == move
        for move, (dealt, first_middle, taken) in deals.items()
        if set(known) <= set(taken) and max(value(dealt), value(hand)) < 31
    )


@pytest.mark.parametrize("known", [(), ("QH",)])
def test_a_missed_turn_is_read_as_counting_says(known):
    own, middle = ("AC", "KC", "7H"), ("7D", "8S", "9D")
    counts = Counter()
    for hand in combinations(sorted(deck_of(DEFAULTS) - {*own, *middle}), 3):
        counts[value(hand)] += ways_to_leave(hand, middle, known)

    match = read_position("trettien", None, hand=own, middle=middle, players=2, known={2: known})
    believed = Counter(value(other) for other, _ in believed_hands(match, "threshold", count=8192))
    for worth in counts.keys() | believed.keys():
        assert believed[worth] / believed.total() == pytest.approx(counts[worth] / counts.total(), abs=0.025), worth


def hands_that_explain(record):
    """Returns each opponent's hands with which a threshold makes their one move. The last seat is to move."""
    final = referee_after(record)
    unseen = sorted(final.deck - final.shown - set(final.hands[final.mover]))
    referee = referee_before(record)
    options = []
    for move in referee.follow_record():
        shown = [card for card in referee.hands[referee.mover] if card not in unseen]
        known = final.known[referee.mover]
        options.append(
            [
                frozenset([*secret, *known])
                for secret in combinations(unseen, 3 - len(shown))
                if max(value([*secret, *shown]), value([*secret, *known])) < 31
                and threshold_move((*secret, *shown), referee.middle, referee.may_knock(), value) == move
            ]
        )
    return options


def test_eight_opponents_compete_for_the_same_cards_as_counting_says():
    """The truth is from importance sampling: each hand is drawn in turn, and weighted by how many were left for it."""
    records = cardsim.trace("trettien", "threshold", players=9, games=20)
    record = cut_before_move(next(each for each in records if len(each["rounds"][0]["moves"]) > 8), 8)
    options = hands_that_explain(record)
    random = Random(1)
    weights, values = [], []
    for _ in range(20_000):
        weight, taken, hands = 1, set(), {}
        for seat in sorted(range(8), key=lambda each: len(options[each])):
            free = [hand for hand in options[seat] if taken.isdisjoint(hand)]
            weight *= len(free)
            hands[seat] = random.choice(free or options[seat])
            taken |= hands[seat]
        weights.append(weight)
        values.append([value(hands[seat]) for seat in range(8)])

    believed = np.array([[*map(value, hands[:8])] for hands in believed_hands(record, "threshold", count=16_384)])
    for worth in (20, 24):
        true_chances = np.average(np.array(values) > worth, axis=0, weights=weights)
        assert (believed > worth).mean(axis=0) == pytest.approx(true_chances, abs=0.03)


def test_a_named_policy_that_cannot_have_played_so_is_pointed_out():
    moves = ["pass", "knock"]
    record = {"format": "cardsim-record/1", "game": "trettien", "players": 2, "seats": ["Me", "Bo"]}
    record["rounds"] = [{"cards": "AC KC 7H ? ? ? 7D 8S 9D", "moves": moves}]
    assert belief_in(record, "threshold", 64).misfits == []
    advice = cardsim.advise(record=record, field="Bo=threshold:knock=31", samples=256)
    assert advice.attrs["assumptions"][0].startswith("Bo could never or hardly ever have made these moves")


@pytest.mark.parametrize("position", [{"knocked_by": 2, "field": "threshold:knock=31"}, {"turn": 99, "field": "early"}])
def test_a_typed_position_that_they_cannot_have_left_gets_an_answer_that_says_so(position, rough_advice):
    advice = cardsim.advise("trettien", hand="AC KC 7H", middle="7D 8S 9D", players=2, **position)
    assert "could never or hardly ever have left this position" in advice.attrs["assumptions"][0]
    assert 0 < advice.value[0] < 1


def test_the_last_move_of_a_game_has_the_odds_that_counting_gives():
    # Seat 1 has knocked. Seat 2 holds 19, and the round decides the game.
    record = {
        "format": "cardsim-record/1",
        "game": "trettien",
        "players": 2,
        "rules": {"lives": 1, "swimming": False, "knock_from": "first_turn"},
        "rounds": [{"cards": "7C 8C 9C 10H 9H 7D 7S 8S QD", "moves": ["knock"]}],
    }
    referee = referee_after(record)
    unseen = referee.deck - referee.shown - set(referee.hands[referee.mover])
    # A random player knocks on any hand, but a 31 would have ended the round.
    all_values = np.array([referee.value(hand) for hand in combinations(unseen, 3)])
    knockers_values = all_values[all_values < 31]
    win_chance = np.mean(knockers_values < 19)
    tie_chance = np.mean(knockers_values == 19)

    against_random = cardsim.advise(record=record, field="random", policy="random", samples=50_000).set_index("move")
    value_of_passing = against_random.value["pass"]
    assert value_of_passing == pytest.approx(win_chance + tie_chance / 2, abs=0.01)

    # A threshold player who knocks holds 25 or more, which no move here can match.
    against_threshold = cardsim.advise(record=record, field="threshold", samples=5000)
    assert against_threshold.value[0] < value_of_passing - 0.2


def test_the_stand_ins_for_hidden_hands_never_end_the_round():
    """Without these six cards, the others in order would give one player Q♦ K♦ A♦."""
    advice = cardsim.advise("trettien", hand="QH QS KC", middle="KH KS AC", players=9, lives=1, samples=256)
    assert len(advice) == 12


def test_a_slow_bot_plays_only_a_few_missed_turns_itself(rough_advice):
    def bot(view, mode="python"):
        return view.best_swap

    for turn, is_stood_in_for in ((2, False), (8, True)):
        advice = cardsim.advise("trettien", hand="AC KC 7H", middle="7D 8S 9D", players=2, turn=turn, field=bot)
        assert ("too slow" in " ".join(advice.attrs["assumptions"])) == is_stood_in_for


def test_a_hand_is_known_once_every_other_card_has_been_seen():
    deck = sorted(deck_of({"deck": 36}))
    Random(2).shuffle(deck)
    rounds = [{"cards": " ".join(deck), "moves": ["pass", "swap-all", *["pass"] * 18]}]
    record = {"format": "cardsim-record/1", "game": "trettien", "players": 2, "rules": {"deck": 36}, "rounds": rounds}
    assert {other for _, other in believed_hands(record, "threshold", count=64)} == {frozenset(deck[6:9])}
