"""The facts that the networks of Trettien and Scat both draw their features from, for a strip of positions.

The numbers of the table sizes and the roles are part of the weights format.
"""

from typing import Annotated

from cardsim.compiled.datatypes import Byte, Bytes, Flags, Long, Longs, Shorts
from cardsim.compiled.features import bucket
from cardsim.compiled.jit import inline
from cardsim.compiled.lanes import each_lane, each_wide_lane
from cardsim.compiled.state import LANE, State, local_copy
from cardsim.compiled.words import byte, index, not_unrolled, pick_byte
from cardsim.core.cards import RANK_COUNT
from cardsim.games.thirty_one.engine.rules import SharedRules, value_of_known
from cardsim.games.thirty_one.engine.state import MAX_PLAYERS, offset_of
from cardsim.games.thirty_one.engine.three_cards import Cards, cards_in, in_order, put_cards
from cardsim.games.thirty_one.view import SharedView, pips
from cardsim.learning.scoring import STRIP

SUITS = 4
ACE_PIPS = 11
TABLE_SIZES = 4  # 2, 3, 4, and more

# The role that an opponent has for the mover. A network learns about each role apart.
MOVES_NEXT = 0  # and 1 for the player after that
MOVES_LATER = 2
HAS_HAD_LAST_TURN = 3
HAS_KNOCKED = 4
ROLES = 5


class SharedSurvey(State):
    lanes = STRIP

    # The same in all lanes.
    players: Long
    table_size: Long

    # The mover.
    hand: Annotated[Bytes, 3, LANE]
    circuit: Annotated[Shorts, LANE]
    turn: Annotated[Shorts, LANE]
    knocker: Annotated[Bytes, LANE]  # an opponent, or 0
    can_knock: Annotated[Flags, LANE]

    # The cards that the mover has not seen.
    unseen: Annotated[Longs, LANE]  # as a set
    unseen_suits: Annotated[Bytes, RANK_COUNT, LANE]  # as a set, for each rank
    unseen_from: Annotated[Bytes, ACE_PIPS + 1, SUITS, LANE]  # how many of a suit count so much or more, from 2 on

    # Each player, counted from the mover.
    losses_left: Annotated[Bytes, MAX_PLAYERS, LANE]
    known: Annotated[Bytes, MAX_PLAYERS, 3, LANE]  # lowest first
    known_count: Annotated[Bytes, MAX_PLAYERS, LANE]
    known_value: Annotated[Bytes, MAX_PLAYERS, LANE]  # in half points
    role: Annotated[Bytes, MAX_PLAYERS, LANE]


@inline
def gather_shared_facts(view: SharedView, survey: SharedSurvey, lane: int) -> None:
    """Copies one position to a lane of the survey."""
    seen = view._seen
    put_cards(survey.hand, lane, cards_in(seen.hand, view._lane))
    survey.circuit[lane] = view.circuit
    survey.turn[lane] = view.turn
    survey.knocker[lane] = view.knocker
    survey.can_knock[lane] = view.can_knock
    survey.unseen[lane] = view._unseen
    for player in range(view.players):
        offset = offset_of(seen, player)
        survey.losses_left[index(player), lane] = seen.losses_left[offset, view._lane]
        put_cards(survey.known[index(player)], lane, cards_in(seen.known[offset], view._lane))


@inline
def survey_shared_facts(survey: SharedSurvey, players: int, rules: SharedRules, unknown: int) -> None:
    """Works out the rest, once all lanes are gathered. `unknown` is the game's number for a card that is face down."""
    survey.players = players
    survey.table_size = bucket(players, 2, 5)
    _count_unseen_cards(survey)
    house_rules = local_copy(rules)
    for each in range(1, players):
        opponent = index(each)
        for lane in each_lane(STRIP):
            known = in_order(cards_in(survey.known[opponent], lane))
            put_cards(survey.known[opponent], lane, known)
            survey.known_count[opponent, lane] = count_known(known, unknown)
            survey.known_value[opponent, lane] = value_of_known(known, unknown, house_rules)
            survey.role[opponent, lane] = _role(byte(opponent), survey.knocker[lane])


@inline
def _count_unseen_cards(survey: SharedSurvey) -> None:
    """Goes from the aces down, and counts each rank on top of those above it."""
    for rank in range(not_unrolled(RANK_COUNT)):
        for lane in each_wide_lane(STRIP):
            survey.unseen_suits[index(rank), lane] = byte(survey.unseen[lane] >> (SUITS * rank)) & 0b1111

    for step in range(not_unrolled(RANK_COUNT)):
        rank = RANK_COUNT - 1 - step
        own = survey.unseen_from[index(pips(SUITS * rank))]
        above = survey.unseen_from[index(pips(SUITS * (rank + 1)))]
        for lane in each_lane(STRIP):
            suits = survey.unseen_suits[index(rank), lane]
            for suit in range(SUITS):
                own[suit, lane] = pick_byte(step == 0, 0, above[suit, lane]) + byte(byte(suits & (1 << suit)) != 0)


@inline
def _role(opponent: Byte, knocker: Byte) -> Byte:
    to_move = min(byte(MOVES_NEXT + opponent - 1), byte(MOVES_LATER))
    done = pick_byte(opponent == knocker, HAS_KNOCKED, HAS_HAD_LAST_TURN)
    return pick_byte((knocker != 0) & (opponent >= knocker), done, to_move)


@inline
def count_known(cards: Cards, unknown: int) -> Byte:
    a, b, c = cards
    return byte(byte(a != byte(unknown)) + byte(b != byte(unknown)) + byte(c != byte(unknown)))


@inline
def is_to_move(survey: SharedSurvey, opponent: int, lane: int) -> bool:
    """Tells whether an opponent has a turn left in this round."""
    return survey.role[opponent, lane] < HAS_HAD_LAST_TURN


@inline
def for_suit_of(card: Byte, by_suit: Bytes, lane: int) -> Byte:
    """Looks a card's suit up, or a suit. An index would make a vector loop read lane by lane."""
    is_odd = byte(card & 1) != 0
    clubs_or_diamonds = pick_byte(is_odd, by_suit[1, lane], by_suit[0, lane])
    hearts_or_spades = pick_byte(is_odd, by_suit[3, lane], by_suit[2, lane])
    return pick_byte(byte(card & 2) != 0, hearts_or_spades, clubs_or_diamonds)


@inline
def unseen_aces_and_tens(survey: SharedSurvey, lane: int) -> tuple[Byte, Byte]:
    """Returns how many aces are unseen, and how many cards that count ten."""
    aces = byte(0)
    high_cards = byte(0)
    for suit in range(SUITS):
        aces = byte(aces + survey.unseen_from[ACE_PIPS, suit, lane])
        high_cards = byte(high_cards + survey.unseen_from[10, suit, lane])
    return aces, byte(high_cards - aces)
