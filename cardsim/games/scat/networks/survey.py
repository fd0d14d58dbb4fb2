"""Works out, once per move, the facts that the expert's features are drawn from. Values are in whole points."""

from typing import Annotated, NamedTuple

from cardsim.compiled.datatypes import Long, Longs
from cardsim.compiled.jit import inline
from cardsim.compiled.state import State, layout_of
from cardsim.compiled.words import count_bits, index, pick, wide
from cardsim.games.scat.engine.state import TURNS_KEPT
from cardsim.games.scat.view import UNKNOWN, Turn, View, pips, suit
from cardsim.games.thirty_one.engine.state import MAX_PLAYERS
from cardsim.games.thirty_one.engine.three_cards import Cards
from cardsim.games.thirty_one.tactics import cards_of_suit, cards_worth_at_least, role_of
from cardsim.learning.network import bucket

SUITS = 4
ACE_PIPS = 11

# What an opponent did on their last turn.
NO_TURN, TOOK, DREW, KNOCKED = range(4)


class Survey(State):
    unseen: Long  # the number of such cards
    # By suit and by a number of pips: the unseen cards with more, and the sum of their pips beyond that number.
    cards_above: Annotated[Longs, SUITS, ACE_PIPS + 1]
    pips_above: Annotated[Longs, SUITS, ACE_PIPS + 1]

    # For each opponent.
    role: Annotated[Longs, MAX_PLAYERS]
    known_count: Annotated[Longs, MAX_PLAYERS]
    known_value: Annotated[Longs, MAX_PLAYERS]
    collected_suit: Annotated[Longs, MAX_PLAYERS]  # that of their highest known card, or SUITS
    last_turn: Annotated[Longs, MAX_PLAYERS]
    last_discard: Annotated[Longs, MAX_PLAYERS]  # its pips, or 0
    draws: Annotated[Longs, MAX_PLAYERS]
    high_discards: Annotated[Longs, MAX_PLAYERS]  # how many were worth ten or more
    # By suit: the highest pips that they discarded or left lying, or 0.
    refused: Annotated[Longs, MAX_PLAYERS, SUITS]


SURVEY = layout_of(Survey)


@inline
def survey_position(view: View, survey: Survey) -> None:
    _survey_unseen(view._unseen, survey)
    for opponent in range(1, view.players):
        _survey_known_cards(view, survey, index(opponent))
        _survey_turns(view, survey, index(opponent))


@inline
def _survey_unseen(unseen: int, survey: Survey) -> None:
    survey.unseen = count_bits(unseen)
    for each_suit in range(SUITS):
        in_suit = unseen & cards_of_suit(each_suit)
        pips_above = 0
        for number in range(ACE_PIPS, -1, -1):
            cards_above = count_bits(in_suit & cards_worth_at_least(max(number + 1, 2)))
            pips_above += cards_above
            survey.cards_above[each_suit, index(number)] = cards_above
            survey.pips_above[each_suit, index(number)] = pips_above


@inline
def _survey_known_cards(view: View, survey: Survey, opponent: int) -> None:
    low, mid, high = view.known(wide(opponent))  # UNKNOWN sorts last
    highest = pick(high != UNKNOWN, high, pick(mid != UNKNOWN, mid, low))
    survey.role[opponent] = role_of(view, wide(opponent))
    survey.known_count[opponent] = wide(low != UNKNOWN) + wide(mid != UNKNOWN) + wide(high != UNKNOWN)
    survey.known_value[opponent] = view._half_points_of_known(low, mid, high) >> 1
    survey.collected_suit[opponent] = pick(highest == UNKNOWN, SUITS, suit(highest))


@inline
def _survey_turns(view: View, survey: Survey, opponent: int) -> None:
    survey.last_turn[opponent] = NO_TURN
    survey.last_discard[opponent] = 0
    survey.draws[opponent] = 0
    survey.high_discards[opponent] = 0
    for each_suit in range(SUITS):
        survey.refused[opponent, each_suit] = 0

    latest = view.players - wide(opponent)
    for back in range(latest, min(view.turn - 1, TURNS_KEPT) + 1, view.players):
        turn = view.past_turn(back)
        _survey_turn(turn, survey, opponent)
        if back == latest:
            survey.last_turn[opponent] = TOOK * turn.took + DREW * turn.drew + KNOCKED * turn.knocked
            survey.last_discard[opponent] = pick(turn.discarded == UNKNOWN, 0, pips(turn.discarded))


@inline
def _survey_turn(turn: Turn, survey: Survey, opponent: int) -> None:
    if turn.drew:
        survey.draws[opponent] += 1
        _survey_refusal(turn.top, survey, opponent)
    if turn.discarded != UNKNOWN:
        survey.high_discards[opponent] += pips(turn.discarded) >= 10
        _survey_refusal(turn.discarded, survey, opponent)


@inline
def _survey_refusal(card: int, survey: Survey, opponent: int) -> None:
    refused = survey.refused[opponent]
    refused[index(suit(card))] = max(refused[index(suit(card))], pips(card))


# What one more card could make of a hand. Only suits count here.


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
