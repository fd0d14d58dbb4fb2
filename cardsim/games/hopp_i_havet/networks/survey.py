"""Works out the facts that the expert's features are drawn from, for a strip of positions.

Each rank that the asker holds has a *slot*, with the lowest rank first. Players are counted from the asker.
"""

from typing import Annotated

import numpy as np

from cardsim.compiled.datatypes import Bool, Byte, Bytes, Floats, Long, SignedShorts, Words
from cardsim.compiled.features import bucket, quotient
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import each_lane
from cardsim.compiled.state import LANE, State, layout_of
from cardsim.compiled.words import (
    byte,
    count_word_bits,
    index,
    lowest_bit,
    nth_bit,
    pick_byte,
    pick_word,
    wide,
    without_lowest_bit,
    word,
)
from cardsim.core.cards import CARD_COUNT, RANK_COUNT
from cardsim.games.hopp_i_havet.engine.hands import count_of, ranks_held_thrice, ranks_held_twice, ranks_in, size_of
from cardsim.games.hopp_i_havet.engine.state import MAX_PLAYERS, Seen, seat_at
from cardsim.games.hopp_i_havet.view import LOWEST_RANK, View
from cardsim.learning.scoring import STRIP, Workspace

_MOST_LOOSE_CARDS = 3


class Survey(State):
    lanes = STRIP

    # The same in all lanes.
    players: Long
    table_size: Long
    book_size: Byte
    open_hands: Bool
    slots: Long  # the most that any lane fills

    sea: Annotated[Bytes, LANE]
    sea_in_sixes: Annotated[Bytes, LANE]
    laid_books: Annotated[Words, LANE]

    # The asker's hand, and how many ranks it has of each kind.
    hand: Annotated[Words, LANE]
    ranks: Annotated[Bytes, LANE]
    pairs: Annotated[Bytes, LANE]
    triples: Annotated[Bytes, LANE]
    sure_ranks: Annotated[Bytes, LANE]  # that an opponent is known to hold

    # The opponents.
    most_rival_books: Annotated[Bytes, LANE]
    lead: Annotated[SignedShorts, LANE]  # in books over them all
    smallest_hand: Annotated[Bytes, LANE]
    largest_hand: Annotated[Bytes, LANE]

    # Each player.
    known_hand: Annotated[Words, MAX_PLAYERS, LANE]
    cards: Annotated[Bytes, MAX_PLAYERS, LANE]
    secret_cards: Annotated[Bytes, MAX_PLAYERS, LANE]  # that the others do not know
    books: Annotated[Bytes, MAX_PLAYERS, LANE]
    draws: Annotated[Bytes, MAX_PLAYERS, LANE]

    # Each slot.
    rank: Annotated[Bytes, RANK_COUNT, LANE]  # as the engine counts it
    last_had_none: Annotated[Bytes, RANK_COUNT, MAX_PLAYERS, LANE]  # as the log has it


SURVEY = layout_of(Survey)


@kernel
def survey_strip(seen: Seen, workspace: Workspace, survey: Survey) -> None:
    survey.players = seen.seats
    survey.table_size = bucket(seen.seats, 2, 5)
    survey.book_size = seen.house_rules.book_size
    survey.open_hands = seen.house_rules.open_hands
    survey.slots = 0
    for lane in range(workspace.strip_size):
        view = View(seen, index(workspace.engine_lanes[index(lane)]))
        _gather_players(view, survey, index(lane))
        _gather_slots(view, survey, index(lane))

    for lane in each_lane(STRIP):
        survey.sea_in_sixes[lane] = quotient(survey.sea[lane], 6)
        survey.most_rival_books[lane] = 0
        survey.smallest_hand[lane] = CARD_COUNT
        survey.largest_hand[lane] = 0
    for each in range(1, seen.seats):
        opponent = index(each)
        for lane in each_lane(STRIP):
            survey.most_rival_books[lane] = max(survey.most_rival_books[lane], survey.books[opponent, lane])
            survey.lead[lane] = wide(survey.books[0, lane]) - survey.most_rival_books[lane]
            survey.smallest_hand[lane] = min(survey.smallest_hand[lane], survey.cards[opponent, lane])
            survey.largest_hand[lane] = max(survey.largest_hand[lane], survey.cards[opponent, lane])


@inline
def _gather_players(view: View, survey: Survey, lane: int) -> None:
    seen = view._seen
    shown_ranks = word(0)
    for each in range(view.players):
        player = index(each)
        known = view._known_hand(player)
        survey.known_hand[player, lane] = known
        survey.cards[player, lane] = seen.card_count[player, view._lane]
        survey.secret_cards[player, lane] = seen.card_count[player, view._lane] - size_of(known)
        survey.books[player, lane] = seen.books[player, view._lane]
        survey.draws[player, lane] = seen.draws[player, view._lane]
        shown_ranks = word(shown_ranks | pick_word(each > 0, ranks_in(known), 0))

    hand = view._hand
    survey.sea[lane] = view.sea
    survey.laid_books[lane] = seen.laid_books[view._lane]
    survey.hand[lane] = hand
    survey.ranks[lane] = count_word_bits(ranks_in(hand))
    survey.pairs[lane] = count_word_bits(ranks_held_twice(hand))
    survey.triples[lane] = count_word_bits(ranks_held_thrice(hand))
    survey.sure_ranks[lane] = count_word_bits(shown_ranks & ranks_in(hand))


@inline
def _gather_slots(view: View, survey: Survey, lane: int) -> None:
    slots = wide(survey.ranks[lane])
    survey.slots = max(survey.slots, slots)
    ranks = wide(ranks_in(view._hand))
    for slot in range(slots):
        survey.rank[index(slot), lane] = lowest_bit(ranks) >> 1
        ranks = without_lowest_bit(ranks)
    for opponent in range(1, view.players):
        by_rank = view._seen.last_had_none[view._lane, seat_at(view._seen, view._lane, opponent)]
        for slot in range(slots):
            survey.last_had_none[index(slot), index(opponent), lane] = by_rank[survey.rank[index(slot), lane]]


@inline
def rank_in_slot(view: View, slot: int) -> int:
    """Returns it as a view counts ranks."""
    return (nth_bit(ranks_in(view._hand), slot) >> 1) + LOWEST_RANK


# Where the cards of a rank can be


class Whereabouts(State):
    """The cards of the rank in one slot. A loose one is not yours, not laid down, and not known to be with anyone."""

    lanes = STRIP

    own: Annotated[Bytes, LANE]
    holding: Annotated[Bytes, LANE]  # see `holding_of`
    located: Annotated[Bytes, LANE]  # known to be with opponents
    loose: Annotated[Bytes, LANE]
    all_places: Annotated[Bytes, LANE]  # that the loose cards could be in: the sea, and opponents' secret cards

    # Each opponent.
    known: Annotated[Bytes, MAX_PLAYERS, LANE]
    places: Annotated[Bytes, MAX_PLAYERS, LANE]  # their secret cards that they have drawn since they last had none
    chance: Annotated[Floats, MAX_PLAYERS, LANE]  # that they hold the rank


WHEREABOUTS = layout_of(Whereabouts)


@kernel
def survey_slot(survey: Survey, slot: int, whereabouts: Whereabouts) -> None:
    ranks = survey.rank[index(slot)]
    book_size = survey.book_size
    for lane in each_lane(STRIP):
        own = byte(count_of(survey.hand[lane], ranks[lane]))
        laid = byte(book_size * count_of(survey.laid_books[lane], ranks[lane]))
        whereabouts.own[lane] = own
        whereabouts.holding[lane] = holding_of(own, byte(count_of(survey.known_hand[0, lane], ranks[lane])), book_size)
        whereabouts.located[lane] = 0
        whereabouts.loose[lane] = 4 - laid - own
        whereabouts.all_places[lane] = survey.sea[lane]

    for each in range(1, survey.players):
        opponent = index(each)
        for lane in each_lane(STRIP):
            known = byte(count_of(survey.known_hand[opponent, lane], ranks[lane]))
            had_none = survey.last_had_none[index(slot), opponent, lane]
            draws_since = pick_byte(had_none == 0, CARD_COUNT, survey.draws[opponent, lane] + 1 - had_none)
            places = min(survey.secret_cards[opponent, lane], draws_since)
            whereabouts.known[opponent, lane] = known
            whereabouts.places[opponent, lane] = places
            whereabouts.located[lane] += known
            whereabouts.loose[lane] -= known
            whereabouts.all_places[lane] += places
    work_out_chances(survey.players, whereabouts)


@kernel
def work_out_chances(players: int, whereabouts: Whereabouts) -> None:
    """Takes each loose card to be equally likely in every free place."""
    for each in range(1, players):
        opponent = index(each)
        for lane in each_lane(STRIP):
            all_places = whereabouts.all_places[lane]
            places_elsewhere = byte(all_places - whereabouts.places[opponent, lane])
            all_ways = np.float32(1)
            ways_to_miss = np.float32(whereabouts.known[opponent, lane] == 0)
            for placed in range(_MOST_LOOSE_CARDS):
                is_loose = byte(placed) < whereabouts.loose[lane]
                all_ways *= np.float32(pick_byte(is_loose, 1 + bucket(all_places - placed, 1, CARD_COUNT), 1))
                ways_to_miss *= np.float32(pick_byte(is_loose, bucket(places_elsewhere - placed, 0, CARD_COUNT), 1))
            whereabouts.chance[opponent, lane] = (all_ways - ways_to_miss) / all_ways


@inline
def holding_of(own: Byte, known: Byte, book_size: Byte) -> Byte:
    """Numbers how near a book you are, and how much of that is secret. The others know of `known` of your cards."""
    secrecy = pick_byte(known == 0, 2, known < own)
    return byte(nearness_of(own, book_size) * 3 + secrecy)


@inline
def nearness_of(own: Byte, book_size: Byte) -> Byte:
    """It is counted back from a whole book, so that one card of a pair looks like three of a four."""
    return byte(3 - (book_size - own))
