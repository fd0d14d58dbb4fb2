from itertools import combinations, permutations

import numpy as np
import pytest
from referee import trettien as referee
from scipy import stats

import cardsim
from cardsim.bots.reader import PolicyReader
from cardsim.compiled.jit import kernel
from cardsim.core.registry import find_game
from cardsim.games.hopp_i_havet.engine import dealing as hopp_rules
from cardsim.games.hopp_i_havet.engine import state as hopp_table
from cardsim.games.trettien import GAME
from cardsim.games.trettien.engine import dealing, scoring
from cardsim.games.trettien.engine import state as table
from cardsim.games.trettien.engine.house_rules import encode_house_rules
from cardsim.games.trettien.policies.threshold import _attainable_values
from cardsim.text import cards


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"deck": 36, "three_of_a_kind": 30},
        {"three_of_a_kind": "none"},
        {"three_of_a_kind": "none", "three_aces": "fire"},
    ],
)
def test_every_hand_in_every_order(changes):
    rules = GAME.read_rules(changes)
    compiled = kernel(scoring.hand_value)
    house_rules = encode_house_rules(rules)
    found = set()
    for hand in combinations(range(house_rules.lowest_card, 52), 3):
        expected = 2 * referee.value(cards.spell(hand).split(), rules)
        assert scoring.hand_value(*hand, house_rules) == expected
        assert {compiled(*map(np.uint8, order), house_rules) for order in permutations(hand)} == {expected}
        found.add(expected)
    assert _attainable_values(tuple(rules.items())) == sorted(found)


def test_the_published_odds():
    odds = cardsim.odds("trettien").as_json()
    hands = {row["value"]: row["hands"] for row in odds["rows"]}
    assert (odds["hands"], hands[31], hands[30.5], round(odds["mean"], 3)) == (4960, 24, 32, 15.804)
    assert list(hands) == [*range(8, 12), *range(15, 22), *range(24, 31), 30.5, 31]
    assert odds["agrees"]


def test_the_odds_of_hopp_i_havet_are_those_of_poker():
    odds = cardsim.odds("hopp-i-havet", players=4, games=1e5).as_json()
    full_house_or_four, two_pair_or_three, pair = 3744 + 624, 123552 + 54912, 1098240
    assert [row["hands"] for row in odds["rows"]][:3] == [full_house_or_four, two_pair_or_three, pair]
    assert odds["agrees"]


def test_thresholds_are_one_policy_only_where_no_hand_lies_between():
    def identities(rules, *knocks):
        return {
            PolicyReader(GAME).read(f"threshold:knock={knock}").identity(GAME.read_rules(rules)) for knock in knocks
        }

    assert len(identities({}, 22, 23, 24)) == 1
    assert len(identities({}, 21, 22, 25)) == 3
    assert len(identities({"deck": 36}, 21, 22, 23, 24)) == 4


def _trettien_decks(keys):
    hidden, seen = table.empty_lanes(GAME.read_rules(), 9)
    for lanes in keys.reshape(-1, table.LANES):
        hidden.deal_key[:] = lanes
        dealing.deal(hidden, seen)
        yield from hidden.dealt.reshape(30, -1).T - 20


def _hopp_decks(keys):
    hidden, _ = hopp_table.empty_lanes(find_game("hopp-i-havet").read_rules(), 2)
    for key in keys:
        hopp_rules.shuffle(hidden, np.uint64(0), key)
        yield hidden.deck[0, :52].copy()


@pytest.mark.parametrize(("decks", "size"), [(_trettien_decks, 32), (_hopp_decks, 52)])
def test_the_deal_is_uniform(decks, size):
    dealt = np.array(list(decks(np.arange(128 * 500)))).astype(int)
    assert (np.diff(np.sort(dealt), axis=1) > 0).all()
    places = dealt.shape[1]
    alone = [stats.chisquare(np.bincount(dealt[:, place], minlength=size)).pvalue for place in range(places)]
    distinct = ~np.eye(size, dtype=bool).ravel()
    pairs = [
        np.bincount(dealt[:, place] * size + dealt[:, place + 1], minlength=size**2)[distinct]
        for place in range(places - 1)
    ]
    for chances in (alone, [stats.chisquare(counts).pvalue for counts in pairs]):
        assert min(chances) > 0.001 / len(chances)
        assert stats.kstest(chances, "uniform").pvalue > 0.001


def test_seeds_share_no_deals():
    first, second = (
        {record["rounds"][0]["cards"] for record in cardsim.trace("trettien", games=100, seed=seed)} for seed in (1, 2)
    )
    assert len(first) == len(second) == 100
    assert not first & second
