"""Works out, for the expert, what one more card could make of a hand. It counts suits only, and in whole points."""

from typing import NamedTuple

from cardsim.compiled.jit import inline
from cardsim.compiled.words import index, pick, wide
from cardsim.games.scat.policies.expert_survey import ACE_PIPS, SUITS, Survey
from cardsim.games.scat.view import pips, suit
from cardsim.games.thirty_one.engine.three_cards import Cards
from cardsim.learning.features import bucket


class SuitCards(NamedTuple):
    """The cards of one suit in a hand."""

    cards: int  # their number
    total: int
    top_two: int  # the total that is kept when one more card of the suit is put in


Suits = tuple[SuitCards, SuitCards, SuitCards, SuitCards]


@inline
def suits_of(hand: Cards) -> Suits:
    return _in_suit(hand, 0), _in_suit(hand, 1), _in_suit(hand, 2), _in_suit(hand, 3)


@inline
def _in_suit(hand: Cards, wanted_suit: int) -> SuitCards:
    a = pick(suit(hand[0]) == wanted_suit, pips(hand[0]), 0)
    b = pick(suit(hand[1]) == wanted_suit, pips(hand[1]), 0)
    c = pick(suit(hand[2]) == wanted_suit, pips(hand[2]), 0)
    total = a + b + c
    return SuitCards(wide(a > 0) + wide(b > 0) + wide(c > 0), total, total - min(a, b, c))


@inline
def mean_gain(suits: Suits, value: int, survey: Survey) -> float:
    """Returns what an unseen card adds to a hand of this value, on average."""
    gains = 0
    for each_suit in range(SUITS):
        gains += survey.pips_above[each_suit, index(bucket(value - suits[each_suit].top_two, 0, ACE_PIPS))]
    return gains / max(survey.unseen, 1)


@inline
def cards_reaching(value: int, suits: Suits, survey: Survey) -> int:
    """Returns how many unseen cards would each make their suit worth this value or more."""
    cards = 0
    for each_suit in range(SUITS):
        cards += survey.cards_above[each_suit, index(bucket(value - 1 - suits[each_suit].top_two, 0, ACE_PIPS))]
    return cards
