"""Lays Hopp i havet's worlds out in the lanes.

A world has a holding for each offset: its hand, and above that the rank that it has just drawn. The other cards
make up the sea.
"""

import numpy as np

from cardsim.compiled.datatypes import Bytes, Key, Longs, Records
from cardsim.compiled.jit import inline
from cardsim.compiled.rng import below, child
from cardsim.compiled.state import first_lane_in_all, layout_of
from cardsim.compiled.words import index, wide, word
from cardsim.core.batch import Batch, win_shares
from cardsim.core.cards import RANK_COUNT, cards_in_set
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.worlds import LaterRounds, Outcomes, Players
from cardsim.games.hopp_i_havet.decks import HandSources
from cardsim.games.hopp_i_havet.engine import driver
from cardsim.games.hopp_i_havet.engine.hands import NO_RANK, all_of_rank, as_cards, cards_of, count_of
from cardsim.games.hopp_i_havet.engine.state import LANES, Hidden, Seen, put_cards
from cardsim.games.hopp_i_havet.match import HoppIHavetMatch

MOVES_IN_ROUND = 24  # it is about 12, but an ask takes twice as long as a turn of 31
MOVES_LATER = 0

_JUST_DRAWN_SHIFT = 32
_SINGLE_CARDS = np.array([cards_of(rank, 1) for rank in range(RANK_COUNT)])


def holdings_in(decks: Bytes, sources: HandSources, match: HoppIHavetMatch, offset: int) -> Longs:
    """Returns what the player at an offset holds, on each of these decks."""
    ranks = decks[:, cards_in_set(sources.places)]
    hands = _SINGLE_CARDS[ranks].sum(axis=1) + sources.gains @ _SINGLE_CARDS
    # Everybody has seen whether a card was drawn face down.
    has_just_drawn = match.hidden.just_drawn[offset, 0] != NO_RANK
    just_drawn = ranks[:, -1].astype(np.int64) if has_just_drawn else NO_RANK
    return hands | (just_drawn << _JUST_DRAWN_SHIFT)


def counts_in(holdings: Longs) -> Longs:
    """Returns a row for each rank, with its number of cards in each holding."""
    return np.array([(holdings & all_of_rank(rank)) // cards_of(rank, 1) for rank in range(RANK_COUNT)])


def start_states(match: HoppIHavetMatch, players: Players) -> tuple[Hidden, Seen]:
    hidden = first_lane_in_all(match.hidden, layout_of(Hidden))
    seen = first_lane_in_all(match.seen, layout_of(Seen))
    for offset, seat in enumerate(match.seats_by_offset):
        hidden.entrant[offset] = players.seating[seat]
    seen.keeps_log = not players.policies.are_all_vectorised
    return hidden, seen


def new_endings(match: HoppIHavetMatch, rollouts: int) -> Records:
    """A game has one round, so the batch's places tell all."""
    return np.zeros(0, np.uint8)


def finish(match: HoppIHavetMatch, batch: Batch, endings: Records, later: LaterRounds) -> Outcomes:
    return Outcomes(win_shares(batch), is_life_lost=np.zeros(len(batch.places), bool))


def play_on(match: HoppIHavetMatch, batch: Batch, usual: CompiledPolicies) -> None:
    if match.deck:
        batch.places[:] = match.batch.places
    else:
        driver.play_games(match.rules, batch, usual, usual.new_memory(0, 0).address)


@inline
def suppose(hidden: Hidden, seen: Seen, lane: int, holding: int) -> None:
    _lay_holding(hidden, lane, 0, holding)


@inline
def _lay_holding(hidden: Hidden, lane: int, offset: int, holding: int) -> None:
    put_cards(hidden, lane, offset, as_cards(word(holding)))
    hidden.just_drawn[offset, lane] = holding >> _JUST_DRAWN_SHIFT


@inline
def lay_world(hidden: Hidden, seen: Seen, lane: int, world: Longs, key: Key) -> None:
    """The sea is shuffled as it is filled, by the inside-out form of the Fisher-Yates shuffle."""
    for offset in range(seen.seats):
        _lay_holding(hidden, lane, index(offset), world[offset])
    sea = hidden.deck[1:, lane]
    size = 0
    for rank in range(RANK_COUNT):
        cards_left = 4 - wide(seen.house_rules.book_size) * wide(count_of(seen.laid_books[lane], rank))
        for offset in range(seen.seats):
            cards_left -= wide(count_of(word(world[offset]), rank))
        for _ in range(cards_left):
            place = index(below(child(key, size), size + 1))
            sea[index(size)] = sea[place]
            sea[place] = 4 * rank
            size += 1


@inline
def leave_lanes(hidden: Hidden, seen: Seen, batch: Batch, endings: Records) -> None:
    driver.leave_lanes(hidden, seen, batch, LANES)
