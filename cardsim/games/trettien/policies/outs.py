"""Counts the unseen cards that would make 31, for a group of positions. `thumb` minds them.

Only tens, court cards and aces can make 31. A set of just those fits a word, so it is worked out in all lanes at once.
"""

from typing import Annotated

from cardsim.compiled.datatypes import Byte, Bytes, Word, Words
from cardsim.compiled.jit import inline
from cardsim.compiled.lanes import each_lane
from cardsim.compiled.state import State
from cardsim.compiled.words import byte, count_word_bits, index, pick_byte, pick_word, word, word_shift_left
from cardsim.core.cards import TEN
from cardsim.games.thirty_one.engine.rules import same_suit
from cardsim.games.thirty_one.engine.state import LANES
from cardsim.games.thirty_one.engine.three_cards import Cards
from cardsim.games.thirty_one.policies.card_sets import ACES, TEN_POINTERS, cards_of_suit
from cardsim.games.trettien.engine.state import Seen
from cardsim.games.trettien.policies.exchanges import GROUP, Exchanges, engine_lane, group_size
from cardsim.games.trettien.policies.prospects import ACE_POINTS, TEN_POINTS, lacks_for_31

_SUITS = 4
_LOWEST_HIGH_CARD = 4 * TEN


class UnseenCards(State):
    # For each of the engine's lanes: the set of the high cards that the mover has seen.
    shown: Annotated[Words, LANES]

    # For each lane of the group.
    unseen: Annotated[Words, GROUP]
    tens: Annotated[Bytes, _SUITS, GROUP]  # how many cards worth ten are unseen
    aces: Annotated[Bytes, _SUITS, GROUP]


@inline
def note_shown_cards(seen: Seen, cards: UnseenCards) -> None:
    """Starts a turn. The cards that count as shown are those that `View.is_unseen` leaves out."""
    for lane in each_lane(LANES):
        cards.shown[lane] = _high_cards_among(seen.set_aside[lane] | seen.reshuffled[lane])
    _add_shown(cards.shown, seen.hand)
    _add_shown(cards.shown, seen.middle)
    for position in range(seen.players):
        _add_shown(cards.shown, seen.known[index(position)])


@inline
def count_unseen_cards(exchanges: Exchanges, cards: UnseenCards) -> None:
    """Starts a group."""
    for lane in range(group_size(exchanges)):
        cards.unseen[index(lane)] = ~cards.shown[engine_lane(exchanges, lane)]
    for suit in range(_SUITS):
        tens = _high_cards_among(cards_of_suit(suit) & TEN_POINTERS)
        ace = _high_cards_among(cards_of_suit(suit) & ACES)
        for lane in each_lane(GROUP):
            cards.tens[suit, lane] = count_word_bits(cards.unseen[lane] & tens)
            cards.aces[suit, lane] = word(cards.unseen[lane] & ace) != 0


@inline
def count_outs(hand: Cards, cards: UnseenCards, lane: int) -> Byte:
    """Returns how many unseen cards would make 31 of a hand, in one lane of the group."""
    a, b, c = hand
    suit_of_pair = byte(pick_byte(same_suit(b, c), b, a) & 3)
    tens = byte(0)
    aces = byte(0)
    for suit in range(_SUITS):
        tens = pick_byte(suit_of_pair == suit, cards.tens[suit, lane], tens)
        aces = pick_byte(suit_of_pair == suit, cards.aces[suit, lane], aces)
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
