"""Works out the facts that the expert's features are drawn from, for a strip. Values are in whole points."""

from typing import Annotated

from cardsim.compiled.datatypes import Bool, Byte, Bytes, Shorts
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import each_lane
from cardsim.compiled.state import LANE, State, layout_of
from cardsim.compiled.words import byte, count_bits, index, not_unrolled, pick, pick_byte, wide
from cardsim.games.scat.engine.rules import card_on_offer
from cardsim.games.scat.engine.state import TURNS_KEPT, Seen
from cardsim.games.scat.view import UNKNOWN, View, pips, suit
from cardsim.games.thirty_one.engine.rules import same_suit
from cardsim.games.thirty_one.engine.state import MAX_PLAYERS
from cardsim.games.thirty_one.engine.three_cards import Cards, cards_in
from cardsim.games.thirty_one.survey import (
    ACE_PIPS,
    SUITS,
    SharedSurvey,
    count_known,
    gather_shared_facts,
    survey_shared_facts,
)
from cardsim.learning.scoring import STRIP, Workspace

# What an opponent did on their last turn.
NO_TURN, TOOK, DREW, KNOCKED = range(4)
# Hands that the expert minds how near it is to.
GOALS = (31, 25, 20)

_LOWEST_PIPS = 2


class Survey(SharedSurvey):
    must_discard: Bool
    offer: Annotated[Bytes, LANE]  # the card drawn, or else the top discard
    stock: Annotated[Bytes, LANE]
    unseen_count: Annotated[Bytes, LANE]

    # For each opponent.
    collected_suit: Annotated[Bytes, MAX_PLAYERS, LANE]  # that of their highest known card, or SUITS
    last_turn: Annotated[Bytes, MAX_PLAYERS, LANE]
    last_discard: Annotated[Bytes, MAX_PLAYERS, LANE]  # its pips, or 0
    draws: Annotated[Bytes, MAX_PLAYERS, LANE]
    high_discards: Annotated[Bytes, MAX_PLAYERS, LANE]  # how many were worth ten or more
    # By suit: the highest pips that they discarded or left lying, or 0.
    refused: Annotated[Bytes, MAX_PLAYERS, SUITS, LANE]


SURVEY = layout_of(Survey)


@kernel
def survey_strip(seen: Seen, workspace: Workspace, survey: Survey) -> None:
    survey.must_discard = seen.is_discarding
    for lane in range(workspace.strip_size):
        _gather(View(seen, index(workspace.engine_lanes[index(lane)])), survey, index(lane))
    survey_shared_facts(survey, seen.players, seen.house_rules, UNKNOWN)
    for opponent in range(1, seen.players):
        for lane in each_lane(STRIP):
            low, mid, high = cards_in(survey.known[index(opponent)], lane)  # UNKNOWN sorts last
            highest = pick_byte(high != UNKNOWN, high, pick_byte(mid != UNKNOWN, mid, low))
            survey.collected_suit[index(opponent), lane] = pick_byte(highest == UNKNOWN, SUITS, suit(highest))


@inline
def _gather(view: View, survey: Survey, lane: int) -> None:
    gather_shared_facts(view, survey, lane)
    survey.offer[lane] = card_on_offer(view.top, view.drawn)
    survey.stock[lane] = view.stock
    survey.unseen_count[lane] = count_bits(survey.unseen[lane])
    for opponent in range(1, view.players):
        _gather_turns(view, survey, index(opponent), lane)


@inline
def _gather_turns(view: View, survey: Survey, opponent: int, lane: int) -> None:
    refused = survey.refused[opponent]
    for each_suit in range(SUITS):
        refused[each_suit, lane] = 0
    last_turn = NO_TURN
    last_discard = 0
    draws = 0
    high_discards = 0
    latest = view.players - wide(opponent)
    back = latest
    while back <= min(view.turn - 1, TURNS_KEPT):
        turn = view.past_turn(back)
        discarded = pick(turn.discarded == UNKNOWN, 0, pips(turn.discarded))
        _add_refusal(refused, turn.top, pick(turn.drew, pips(turn.top), 0), lane)
        _add_refusal(refused, turn.discarded, discarded, lane)
        draws += turn.drew
        high_discards += discarded >= 10
        last_turn = pick(back == latest, TOOK * turn.took + DREW * turn.drew + KNOCKED * turn.knocked, last_turn)
        last_discard = pick(back == latest, discarded, last_discard)
        back += view.players
    survey.last_turn[opponent, lane] = last_turn
    survey.last_discard[opponent, lane] = last_discard
    survey.draws[opponent, lane] = draws
    survey.high_discards[opponent, lane] = high_discards


@inline
def _add_refusal(refused: Bytes, card: int, card_pips: int, lane: int) -> None:
    refused[index(suit(card)), lane] = max(refused[index(suit(card)), lane], card_pips)


# What one more card could make of a hand. Only suits count here.


class Prospects(State):
    lanes = STRIP

    hand: Annotated[Bytes, 3, LANE]
    value: Annotated[Bytes, LANE]
    card_left: Annotated[Bytes, LANE]  # on top of the discard pile

    # For each suit.
    cards: Annotated[Bytes, SUITS, LANE]  # their number
    total: Annotated[Bytes, SUITS, LANE]
    top_two: Annotated[Bytes, SUITS, LANE]  # the total that is kept when one more card of the suit is put in

    # Over all unseen cards.
    gains: Annotated[Shorts, LANE]  # the sum of what each would add to the value
    cards_reaching: Annotated[Bytes, len(GOALS), LANE]  # how many would make their suit worth a goal or more


PROSPECTS = layout_of(Prospects)


@inline
def survey_prospects(survey: Survey, prospects: Prospects) -> None:
    """The hand and its value must be filled in."""
    for lane in each_lane(STRIP):
        prospects.gains[lane] = 0
        for goal in range(len(GOALS)):
            prospects.cards_reaching[goal, lane] = 0
    for each_suit in range(not_unrolled(SUITS)):
        for lane in each_lane(STRIP):
            _add_suit(survey, prospects, index(each_suit), lane)


@inline
def _add_suit(survey: Survey, prospects: Prospects, each_suit: int, lane: int) -> None:
    a, b, c = _pips_in_suit(cards_in(prospects.hand, lane), byte(each_suit))
    total = byte(a + b + c)
    top_two = byte(total - min(a, min(b, c)))
    prospects.cards[each_suit, lane] = count_known((a, b, c), 0)
    prospects.total[each_suit, lane] = total
    prospects.top_two[each_suit, lane] = top_two

    # A card adds a point for each of its pips beyond those that the suit lacks to equal the value.
    lacking = byte(max(prospects.value[lane], top_two) - top_two)
    gains = pick_byte(lacking == 0, survey.unseen_from[_LOWEST_PIPS, each_suit, lane], 0)
    for each in range(_LOWEST_PIPS, ACE_PIPS + 1):
        gains = byte(gains + pick_byte(byte(each) > lacking, survey.unseen_from[each, each_suit, lane], 0))
    prospects.gains[lane] += gains

    for goal in range(len(GOALS)):
        least_pips = byte(max(byte(GOALS[goal]), top_two) - top_two)
        prospects.cards_reaching[goal, lane] += _unseen_in_suit(survey, each_suit, least_pips, lane)


@inline
def _pips_in_suit(hand: Cards, wanted_suit: Byte) -> Cards:
    a, b, c = hand
    return (
        pick_byte(same_suit(a, wanted_suit), pips(a), 0),
        pick_byte(same_suit(b, wanted_suit), pips(b), 0),
        pick_byte(same_suit(c, wanted_suit), pips(c), 0),
    )


@inline
def _unseen_in_suit(survey: Survey, each_suit: int, least_pips: Byte, lane: int) -> Byte:
    cards = byte(0)
    for each in range(_LOWEST_PIPS, ACE_PIPS + 1):
        cards = max(cards, pick_byte(byte(each) >= least_pips, survey.unseen_from[each, each_suit, lane], 0))
    return cards
