"""Scores each exchange by rules that a person can follow, for `thumb`, `swaps=careful` and `habits`.

A rule counts one fact about the hand or the middle that an exchange leaves, and gives points for it. `habits` counts
four of the facts more roughly, so that each rule fits in a sentence or two. docs/trettien.md spells the rules out.

Values are in half points.
"""

from typing import Annotated, NamedTuple

from cardsim.compiled.datatypes import Byte, Bytes, Flags, Word, Words
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import each_lane
from cardsim.compiled.state import State, layout_of, local_copy, scratch_state
from cardsim.compiled.words import (
    byte,
    count_word_bits,
    index,
    not_unrolled,
    pick_byte,
    pick_word,
    word,
    word_shift_left,
)
from cardsim.core.cards import TEN
from cardsim.games.thirty_one.engine.rules import THIRTY_ONE, hand_value, same_suit
from cardsim.games.thirty_one.engine.state import LANES, offset_of
from cardsim.games.thirty_one.engine.three_cards import Cards, cards_in, holds, in_order
from cardsim.games.thirty_one.tactics import (
    ACE_POINTS,
    ACES,
    TEN_POINTERS,
    TEN_POINTS,
    are_both_high,
    cards_of_suit,
    count_aces,
    has_twins,
    is_one_card_from_31,
    lacks_for_31,
    shows_suit,
)
from cardsim.games.trettien.engine.rules import HouseRules
from cardsim.games.trettien.engine.state import Seen
from cardsim.games.trettien.policies.exchanges import (
    GROUP,
    Exchanges,
    choose_highest,
    engine_lane,
    gather_cards,
    group_size,
    list_next_group,
    start_choosing,
)
from cardsim.games.trettien.tactics import (
    ALL_THREE_FIRST,
    EXCHANGE_COUNT,
    KEPT_SLOTS,
    LEFT_SLOTS,
    PLAIN_ORDER,
    SLOTS,
    THE_PASS,
    in_slots,
)
from cardsim.games.trettien.view import UNKNOWN

_MADE = 2 * 24  # the least that three cards of one suit are worth
_WATCHED_OPPONENTS = 3
QUARTERS = 4  # feeding is counted in these, so that it fits a byte
_SUITS = 4
_LOWEST_HIGH_CARD = 4 * TEN


class Worths(NamedTuple):
    """What one unit of each fact adds to a score. All have one type, and the score is summed in that type."""

    feeding: float
    reserve: float
    reserve_factor: float
    bait: float  # is added to the reserved gain, if that would make 31
    made: float
    out: float
    ace: float
    twins: float


class _Facts(State):
    # For each of the engine's lanes: the set of the high cards that the mover has seen.
    shown: Annotated[Words, LANES]

    # The rest is for each lane of a group.
    unseen: Annotated[Words, GROUP]
    unseen_tens: Annotated[Bytes, _SUITS, GROUP]  # how many cards worth ten are unseen
    unseen_aces: Annotated[Bytes, _SUITS, GROUP]
    card_feeding: Annotated[Bytes, SLOTS, GROUP]  # how much each card would help the others, if it lay in the middle

    # Of the opponent in hand.
    known: Annotated[Bytes, 3, GROUP]
    passed_over: Annotated[Bytes, 3, GROUP]  # the middle that they left. It means nothing unless a card is known.

    # Of the exchange in hand.
    feeding: Annotated[Bytes, GROUP]
    reserved_gain: Annotated[Bytes, GROUP]
    reserves_31: Annotated[Flags, GROUP]
    is_made: Annotated[Flags, GROUP]
    outs: Annotated[Bytes, GROUP]
    aces: Annotated[Bytes, GROUP]
    has_twins: Annotated[Flags, GROUP]


_FACTS = layout_of(_Facts)


@inline
def choose_by_habits(seen: Seen, entrant: int, worths: Worths, exchanges: Exchanges) -> None:
    """Chooses an exchange in each of an entrant's lanes, by the rough count of the facts."""
    facts: _Facts = scratch_state(_FACTS)
    start_choosing(seen, entrant, exchanges)
    while list_next_group(seen, exchanges):
        _mark_wanted_suits(seen, exchanges, facts)
        _score_exchanges(exchanges, facts, worths, True)
        choose_highest(seen, exchanges, PLAIN_ORDER)


@kernel
def choose_by_thumb(seen: Seen, entrant: int, worths: Worths, exchanges: Exchanges) -> None:
    """Does the same by their full count."""
    facts: _Facts = scratch_state(_FACTS)
    start_choosing(seen, entrant, exchanges)
    _find_shown_cards(seen, facts)
    while list_next_group(seen, exchanges):
        _weigh_feeding(seen, exchanges, facts)
        _count_unseen_cards(exchanges, facts)
        _score_exchanges(exchanges, facts, worths, False)
        choose_highest(seen, exchanges, ALL_THREE_FIRST)
        for lane in range(group_size(exchanges)):
            feeding = max(in_slots(facts.card_feeding, LEFT_SLOTS[THE_PASS], index(lane)))
            exchanges.middle_feeds[engine_lane(exchanges, lane)] = feeding > 0


@inline
def _score_exchanges(exchanges: Exchanges, facts: _Facts, worths: Worths, is_rough: bool) -> None:
    for exchange in range(not_unrolled(EXCHANGE_COUNT)):
        _count_facts(exchanges, exchange, facts, is_rough)
        _score(exchanges, exchange, facts, worths)


@inline
def _count_facts(exchanges: Exchanges, exchange: int, facts: _Facts, is_rough: bool) -> None:
    """The rough count has 1 or 0 for the outs, and for a reserve that would make the hand. It counts any twins."""
    for lane in each_lane(GROUP):
        hand = in_slots(exchanges.cards, KEPT_SLOTS[exchange], lane)
        value = exchanges.value[exchange, lane]
        next_value = exchanges.next_value[exchange, lane]
        is_made = value >= _MADE
        has_reserve = (next_value > value) & (next_value >= _MADE)
        reserved_gain = pick_byte(is_rough, not is_made, next_value - value)

        facts.feeding[lane] = max(in_slots(facts.card_feeding, LEFT_SLOTS[exchange], lane))
        facts.reserved_gain[lane] = pick_byte(has_reserve, reserved_gain, 0)
        facts.reserves_31[lane] = has_reserve & (next_value >= THIRTY_ONE)
        facts.is_made[lane] = is_made
        facts.outs[lane] = pick_byte(is_rough, is_one_card_from_31(hand), _count_outs(hand, facts, lane))
        facts.aces[lane] = count_aces(hand)
        facts.has_twins[lane] = has_twins(hand) & (is_rough | (not is_made))


@inline
def _score(exchanges: Exchanges, exchange: int, facts: _Facts, worths: Worths) -> None:
    narrow = type(worths.ace)
    # Ties depend on how these sums are rounded, so their order must stay.
    for lane in each_lane(GROUP):
        reserved_gain = facts.reserved_gain[lane] + worths.bait * facts.reserves_31[lane]
        score = exchanges.value[exchange, lane] + worths.twins * facts.has_twins[lane]
        score += worths.out * facts.outs[lane]
        score += worths.ace * facts.aces[lane] + worths.made * facts.is_made[lane]
        score += worths.reserve * reserved_gain * worths.reserve_factor
        exchanges.score[exchange, lane] = narrow(score + worths.feeding * facts.feeding[lane])


# Feeding


@inline
def _gather_opponent(seen: Seen, exchanges: Exchanges, opponent: int, facts: _Facts) -> None:
    offset = offset_of(seen, opponent)
    gather_cards(exchanges, seen.known[offset], facts.known)
    gather_cards(exchanges, seen.left_behind[offset], facts.passed_over)


@inline
def _mark_wanted_suits(seen: Seen, exchanges: Exchanges, facts: _Facts) -> None:
    """The rough count: a card counts 1 if the next player is known to hold its suit, and has not left it lying."""
    _gather_opponent(seen, exchanges, 1, facts)
    for slot in range(not_unrolled(SLOTS)):
        for lane in each_lane(GROUP):
            card = exchanges.cards[slot, lane]
            is_their_suit = shows_suit(cards_in(facts.known, lane), UNKNOWN, card)
            is_new = not holds(cards_in(facts.passed_over, lane), card)
            facts.card_feeding[slot, lane] = is_their_suit & is_new


@kernel
def _weigh_feeding(seen: Seen, exchanges: Exchanges, facts: _Facts) -> None:
    """The full count: each of the next three players whom a card helps counts 1, or 3 if it could give them 31.

    Those after the next count three quarters of that, and a lone opponent counts three times.
    """
    house_rules = local_copy(seen.house_rules)
    for slot in range(SLOTS):
        for lane in each_lane(GROUP):
            facts.card_feeding[slot, lane] = 0
    for opponent in range(1, min(seen.players, _WATCHED_OPPONENTS + 1)):
        _gather_opponent(seen, exchanges, opponent, facts)
        weight = pick_byte(seen.players == 2, 3 * QUARTERS, pick_byte(opponent == 1, QUARTERS, 3))
        for slot in range(not_unrolled(SLOTS)):
            for lane in each_lane(GROUP):
                card = exchanges.cards[slot, lane]
                is_new = not holds(cards_in(facts.passed_over, lane), card)
                amount = _feeding(in_order(cards_in(facts.known, lane)), card, weight, house_rules)
                facts.card_feeding[slot, lane] = byte(facts.card_feeding[slot, lane] + pick_byte(is_new, amount, 0))


@inline
def _feeding(known: Cards, card: Byte, weight: Byte, rules: HouseRules) -> Byte:
    """Returns how much a card helps a player. Their known cards must be in order."""
    low, mid, high = known
    knows_two = mid != UNKNOWN
    knows_three = low != UNKNOWN

    # Two cards are never worth as much as a made hand, so they can count as nothing.
    their_value = pick_byte(knows_three, hand_value(low, mid, high, rules), 0)
    keeping_low = max(hand_value(low, mid, card, rules), hand_value(low, high, card, rules))
    with_card = max(hand_value(mid, high, card, rules), pick_byte(knows_three, keeping_low, 0))
    lifts_them = (with_card >= _MADE) & (with_card > their_value)

    helps = pick_byte(knows_two, lifts_them, shows_suit(known, UNKNOWN, card))
    could_give_31 = pick_byte(knows_two, with_card >= THIRTY_ONE, are_both_high(card, high))
    return pick_byte(helps, pick_byte(could_give_31, 3 * weight, weight), 0)


# The unseen cards that would make 31. Only tens, court cards and aces can, and a set of just those fits a word.


@inline
def _find_shown_cards(seen: Seen, facts: _Facts) -> None:
    """Starts a turn. The cards that count as shown are those that `View.is_unseen` leaves out."""
    for lane in each_lane(LANES):
        facts.shown[lane] = _high_cards_among(seen.set_aside[lane] | seen.reshuffled[lane])
    _add_shown(facts.shown, seen.hand)
    _add_shown(facts.shown, seen.middle)
    for offset in range(seen.players):
        _add_shown(facts.shown, seen.known[index(offset)])


@inline
def _count_unseen_cards(exchanges: Exchanges, facts: _Facts) -> None:
    """Starts a group."""
    for lane in range(group_size(exchanges)):
        facts.unseen[index(lane)] = ~facts.shown[engine_lane(exchanges, lane)]
    for suit in range(_SUITS):
        tens = _high_cards_among(cards_of_suit(suit) & TEN_POINTERS)
        ace = _high_cards_among(cards_of_suit(suit) & ACES)
        for lane in each_lane(GROUP):
            facts.unseen_tens[suit, lane] = count_word_bits(facts.unseen[lane] & tens)
            facts.unseen_aces[suit, lane] = word(facts.unseen[lane] & ace) != 0


@inline
def _count_outs(hand: Cards, facts: _Facts, lane: int) -> Byte:
    """Returns how many unseen cards would make 31 of a hand, in one lane of the group."""
    a, b, c = hand
    suit_of_pair = byte(pick_byte(same_suit(b, c), b, a) & 3)
    tens = byte(0)
    aces = byte(0)
    for suit in range(_SUITS):
        tens = pick_byte(suit_of_pair == suit, facts.unseen_tens[suit, lane], tens)
        aces = pick_byte(suit_of_pair == suit, facts.unseen_aces[suit, lane], aces)
    ten_outs = pick_byte(lacks_for_31(hand, TEN_POINTS), tens, 0)
    ace_outs = pick_byte(lacks_for_31(hand, ACE_POINTS), aces, 0)
    return byte(ten_outs + ace_outs)


@inline
def _high_cards_among(cards: int) -> Word:
    return word(cards >> _LOWEST_HIGH_CARD)


@inline
def _add_shown(shown: Words, rows: Bytes) -> None:
    for lane in each_lane(LANES):
        three_cards = _as_high_card(rows[0, lane]) | _as_high_card(rows[1, lane]) | _as_high_card(rows[2, lane])
        shown[lane] = word(shown[lane] | three_cards)


@inline
def _as_high_card(card: Byte) -> Word:
    return pick_word(card >= _LOWEST_HIGH_CARD, word_shift_left(1, card - _LOWEST_HIGH_CARD), 0)
