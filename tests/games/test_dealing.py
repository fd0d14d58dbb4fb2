"""Every game's deal is fair: any card is as likely as any other in each place, whatever lies before it."""

import numpy as np
import pytest
from scipy import stats

from cardsim.core.batch import give_keys, new_batch
from cardsim.core.card_reading import read_cards
from cardsim.core.cards import CARD_COUNT
from cardsim.core.game import find_game
from cardsim.games.hopp_i_havet.engine import dealing as hopp_i_havet_dealing
from cardsim.games.hopp_i_havet.engine import state as hopp_i_havet_state
from cardsim.games.scat.engine import dealing as scat_dealing
from cardsim.games.scat.engine import state as scat_state
from cardsim.games.thirty_one.engine.state import LANES
from cardsim.games.trettien.engine import dealing as trettien_dealing
from cardsim.games.trettien.engine import state as trettien_state

DEALS = 64_000
SIGNIFICANCE = 0.001


def deal_keys():
    batch = new_batch(DEALS, players=2, counters=0)
    give_keys(batch, 1)
    return batch.deal_keys


def trettien_deals(keys, rounds_played=0):
    """Yields the 30 cards of a deal to nine players, for each key. The deck's lowest card is numbered 0."""
    hidden, seen = trettien_state.empty_lanes(find_game("trettien").read_rules(), 9)
    seen.rounds_played[:] = rounds_played
    for key_of_each_lane in keys.reshape(-1, LANES):
        hidden.deal_key[:] = key_of_each_lane
        trettien_dealing.deal(hidden, seen)
        cards_by_lane = hidden.dealt.reshape(30, LANES).T
        yield from cards_by_lane - read_cards("7C")[0]


def hopp_i_havet_deals(keys):
    """Yields the whole shuffled deck, for each key."""
    hidden, _ = hopp_i_havet_state.empty_lanes(find_game("hopp-i-havet").read_rules(), 2)
    for key_of_each_lane in keys.reshape(-1, hopp_i_havet_state.LANES):
        hidden.deal_key[:] = key_of_each_lane
        hopp_i_havet_dealing.shuffle(hidden)
        yield from hopp_i_havet_dealing.decks_from_top(hidden).copy()


def scat_deals(keys):
    """Yields the cards of a deal to two players and then the whole stock from the top, for each key."""
    hidden, seen = scat_state.empty_lanes(find_game("scat").read_rules(), 2)
    hidden.is_occupied[:] = True
    for key_of_each_lane in keys.reshape(-1, LANES):
        hidden.deal_key[:] = key_of_each_lane
        scat_dealing.deal(hidden, seen)
        for lane in range(LANES):
            scat_dealing.draw_down_to(hidden, lane, CARD_COUNT - 7, 0)
        dealt = hidden.dealt.reshape(-1, LANES).T[:, :7]
        yield from np.hstack([dealt, hidden.stock_cards[:, : CARD_COUNT - 7][:, ::-1]])


def count_cards(dealt, place, deck_size):
    """Returns how often each card lies in a place."""
    return np.bincount(dealt[:, place], minlength=deck_size)


def count_pairs(dealt, place, deck_size):
    """Returns how often each pair of different cards lies in a place and the next."""
    counts = np.zeros((deck_size, deck_size), int)
    np.add.at(counts, (dealt[:, place], dealt[:, place + 1]), 1)
    return counts[~np.eye(deck_size, dtype=bool)]


def check_evenness(counts_by_place):
    """No place's counts are too uneven, and the places together are as uneven as chance makes them."""
    p_values = [stats.chisquare(counts).pvalue for counts in counts_by_place]
    assert min(p_values) > SIGNIFICANCE / len(p_values)
    assert stats.kstest(p_values, "uniform").pvalue > SIGNIFICANCE


@pytest.mark.parametrize(("deals", "deck_size"), [(trettien_deals, 32), (hopp_i_havet_deals, 52), (scat_deals, 52)])
def test_the_deal_is_uniform(deals, deck_size):
    dealt = np.array(list(deals(deal_keys()))).astype(int)
    places = dealt.shape[1]

    assert (np.diff(np.sort(dealt), axis=1) > 0).all(), "a card is dealt twice"
    check_evenness(count_cards(dealt, place, deck_size) for place in range(places))
    check_evenness(count_pairs(dealt, place, deck_size) for place in range(places - 1))


def test_a_trettien_round_tells_nothing_of_the_next():
    first, second = (np.array(list(trettien_deals(deal_keys(), rounds))).astype(int) for rounds in (0, 1))
    check_evenness(np.bincount(32 * first[:, place] + second[:, place]) for place in range(30))
