"""Works out the facts that the master's features need beyond those of `survey`, for a strip of positions."""

from typing import Annotated

from cardsim.compiled.datatypes import Byte, Bytes, Long, Shorts
from cardsim.compiled.features import bucket
from cardsim.compiled.jit import inline
from cardsim.compiled.lanes import each_lane
from cardsim.compiled.state import LANE, State, layout_of
from cardsim.compiled.words import byte, index, not_unrolled, pick_byte, wide
from cardsim.core.cards import ACE, SIX
from cardsim.games.thirty_one.engine.rules import FIRE, card_value, rank_of, same_suit
from cardsim.games.thirty_one.engine.state import MAX_PLAYERS, TRACK_ENTRIES, TURNS_SHOWN, UNUSUAL_TURNS
from cardsim.games.thirty_one.engine.three_cards import Cards, cards_in
from cardsim.games.thirty_one.survey import SUITS, count_known
from cardsim.games.thirty_one.tactics import TEN_POINTS, count_aces, count_tens
from cardsim.games.trettien.engine import moves
from cardsim.games.trettien.engine.rules import HouseRules
from cardsim.games.trettien.engine.state import Seen
from cardsim.games.trettien.networks.survey import Survey, collects, survey_strip, unseen_ace_and_tens
from cardsim.games.trettien.tactics import SLOTS
from cardsim.games.trettien.view import UNKNOWN, View
from cardsim.learning.network import as_bits
from cardsim.learning.scoring import STRIP, Workspace

# Waiting costs nothing, so it could wait for ever. The policy's description quotes this number.
PATIENCE = 12

# The master weighs each card that it leaves for so many of the next players.
CLOSELY_WATCHED = 2

# How a player has played, by their track record. A plain player has always made the most of their hand.
STYLES = 4
UNTRIED, LIKELY_PLAIN, PLAIN, NOT_PLAIN = range(STYLES)
_TURNS_TO_BE_SURE = 5

# What a player's known cards have of a card's suit.
STANDINGS = 6
NONE_KNOWN, OTHER_SUITS, ONE_LOW, ONE_HIGH, SEVERAL_LOW, SEVERAL_HIGH = range(STANDINGS)

# What a player's last move says of a card's suit.
REFUSALS = 5
HAS_NOT_MOVED, NOT_OFFERED, LEFT_LOWER_CARD, LEFT_AS_GOOD_CARD, GAVE_SUIT_AWAY = range(REFUSALS)

# How likely a card is to give a player 31. Within each kind, the risk rises with the cards that would do.
NEEDS_TWO_SECRET_CARDS = 1  # up to 3
NEEDS_ONE_SECRET_CARD = 4  # up to 9
SURE_31 = 10
RISKS = SURE_31 + 1

# The ways in which the rules may differ from the default ones. `unusual_rules` lists them.
RULE_KINDS = 16
_LAST_CIRCUITS = 3  # before a stall. Each has one of the last kinds.


class MasterSurvey(State):
    lanes = STRIP

    basic: Survey
    unusual_rules: Annotated[Shorts, LANE]  # a set of rule kinds
    all_unusual_rules: Long  # those that any lane could have
    turns_to_stall: Annotated[Shorts, LANE]
    least_value: Annotated[Bytes, LANE]  # of a hand that is worth scoring
    table_style: Annotated[Bytes, LANE]  # the style that all opponents share, or else the least plain one
    collectors: Annotated[Bytes, SUITS, LANE]  # the opponents who seem to collect each suit

    # For each opponent.
    track_record: Annotated[Bytes, MAX_PLAYERS, TRACK_ENTRIES, LANE]
    style: Annotated[Bytes, MAX_PLAYERS, LANE]

    # For each closely watched opponent, and the card in each slot.
    standing: Annotated[Bytes, CLOSELY_WATCHED + 1, SLOTS, LANE]
    refusal: Annotated[Bytes, CLOSELY_WATCHED + 1, SLOTS, LANE]
    twins: Annotated[Bytes, CLOSELY_WATCHED + 1, SLOTS, LANE]  # their known cards of its rank
    risk: Annotated[Bytes, CLOSELY_WATCHED + 1, SLOTS, LANE]


MASTER_SURVEY = layout_of(MasterSurvey)


@inline
def survey_for_master(seen: Seen, workspace: Workspace, survey: MasterSurvey) -> None:
    survey_strip(seen, workspace, survey.basic)
    house_rules = seen.house_rules
    survey.all_unusual_rules = _unusual_rules(house_rules, 1)
    if house_rules.max_circuits < PATIENCE + _LAST_CIRCUITS:
        survey.all_unusual_rules |= ((1 << _LAST_CIRCUITS) - 1) << (RULE_KINDS - _LAST_CIRCUITS)
    for lane in range(workspace.strip_size):
        _gather(View(seen, index(workspace.engine_lanes[index(lane)])), survey, index(lane))

    for lane in each_lane(STRIP):
        survey.table_style[lane] = PLAIN
        for suit in range(SUITS):
            survey.collectors[suit, lane] = 0
    for opponent in range(1, seen.players):
        _survey_opponent(survey, index(opponent))
        if opponent <= CLOSELY_WATCHED:
            _survey_cards_for(survey, index(opponent))


@inline
def _gather(view: View, survey: MasterSurvey, lane: int) -> None:
    survey.unusual_rules[lane] = _unusual_rules(view._seen.house_rules, view.circuit)
    survey.turns_to_stall[lane] = wide(view._seen.house_rules.max_circuits) * view.players - view._turn
    # On the very last turn of a round, only the highest hand is worth scoring.
    highest = max(view._best_half_points, pick_byte(survey.basic.can_pass[lane], view._half_points, 0))
    survey.least_value[lane] = pick_byte(survey.basic.knocker[lane] == 1, highest, 0)
    for opponent in range(1, view.players):
        for entry in range(TRACK_ENTRIES):
            survey.track_record[index(opponent), entry, lane] = view._track_record(opponent, entry)


@inline
def _unusual_rules(rules: HouseRules, circuit: int) -> int:
    """Returns a bit for each rule that bears on this turn and is not at its default. Their order is stored."""
    is_first_circuit = circuit == 1
    circuits_left = wide(rules.max_circuits) - circuit
    kinds = (
        is_first_circuit and rules.first_knocker == 0,
        is_first_circuit and rules.first_knocker > 1,
        rules.lowest_card == 4 * SIX,
        rules.triple_value == 2 * 30,
        rules.triple_value == 0,
        rules.three_aces_value == FIRE,
        rules.only_lowest_pays_for_31,
        rules.knock_after_swap,
        rules.knocker_penalty > 1,
        not rules.passing,
        rules.ranks_triples,
        rules.tied_knocker_is_safe,
        not rules.reshuffles_short_stock,
        circuits_left == 0,
        circuits_left == 1,
        circuits_left == 2,
    )
    return as_bits(kinds)


@inline
def _survey_opponent(survey: MasterSurvey, opponent: int) -> None:
    for lane in each_lane(STRIP):
        turns = survey.track_record[opponent, TURNS_SHOWN, lane]
        if_plain = pick_byte(turns == 0, UNTRIED, pick_byte(turns < _TURNS_TO_BE_SURE, LIKELY_PLAIN, PLAIN))
        style = pick_byte(survey.track_record[opponent, UNUSUAL_TURNS, lane] > 0, NOT_PLAIN, if_plain)
        survey.style[opponent, lane] = style
        so_far = survey.table_style[lane]
        survey.table_style[lane] = pick_byte(max(so_far, style) == NOT_PLAIN, NOT_PLAIN, min(so_far, style))
        for suit in range(SUITS):
            survey.collectors[suit, lane] += collects(survey.basic, opponent, byte(suit), lane)


@inline
def is_turn(move: int) -> bool:
    """A dealer's choice is no turn."""
    kind = moves.kind_of(move)
    return (kind != moves.KIND_NONE) & (kind != moves.KIND_KEEP) & (kind != moves.KIND_BLIND)


@inline
def has_kept_hand(survey: Survey, opponent: int, lane: int) -> bool:
    """Tells whether an opponent's last move was a pass or a plain knock."""
    return moves.kind_of(survey.last_move[opponent, lane]) == moves.KIND_PASS


# What each of the six cards could be to an opponent


@inline
def _survey_cards_for(survey: MasterSurvey, opponent: int) -> None:
    basic = survey.basic
    for each in range(not_unrolled(SLOTS)):
        slot = index(each)
        for lane in each_lane(STRIP):
            card = basic.cards[slot, lane]
            known = cards_in(basic.known[opponent], lane)
            known_count = basic.known_count[opponent, lane]
            suited = _in_suit_of(card, known)
            survey.standing[opponent, slot, lane] = pick_byte(known_count == 0, NONE_KNOWN, _standing(suited))
            survey.refusal[opponent, slot, lane] = _refusal(basic, opponent, card, lane)
            survey.twins[opponent, slot, lane] = min(_count_twins(card, known), byte(2))
            survey.risk[opponent, slot, lane] = _risk_of_31(basic, card, suited, byte(3 - known_count), lane)


@inline
def _in_suit_of(card: Byte, cards: Cards) -> Cards:
    """Returns the cards, with UNKNOWN in place of those of other suits."""
    a, b, c = cards
    return (
        pick_byte(same_suit(card, a), a, UNKNOWN),
        pick_byte(same_suit(card, b), b, UNKNOWN),
        pick_byte(same_suit(card, c), c, UNKNOWN),
    )


@inline
def _count_twins(card: Byte, cards: Cards) -> Byte:
    a, b, c = cards
    rank = rank_of(card)
    return byte(byte(rank_of(a) == rank) + byte(rank_of(b) == rank) + byte(rank_of(c) == rank))


@inline
def _standing(suited: Cards) -> Byte:
    cards = count_known(suited, UNKNOWN)
    high_cards = byte(count_tens(suited) + count_aces(suited))
    with_one = pick_byte(high_cards == 0, ONE_LOW, ONE_HIGH)
    with_several = pick_byte(high_cards < 2, SEVERAL_LOW, SEVERAL_HIGH)
    return pick_byte(cards == 0, OTHER_SUITS, pick_byte(cards == 1, with_one, with_several))


@inline
def _refusal(survey: Survey, opponent: int, card: Byte, lane: int) -> Byte:
    last_move = survey.last_move[opponent, lane]
    a, b, c = _in_suit_of(card, cards_in(survey.left_behind[opponent], lane))
    highest_left = max(a, max(b, c))
    # Each line overrules those above it.
    refusal = pick_byte(card_value(highest_left) >= card_value(card), LEFT_AS_GOOD_CARD, LEFT_LOWER_CARD)
    refusal = pick_byte(highest_left == UNKNOWN, NOT_OFFERED, refusal)
    refusal = pick_byte(is_turn(last_move), refusal, HAS_NOT_MOVED)
    gave_suit_away = (moves.kind_of(last_move) == moves.KIND_SWAP) & same_suit(card, moves.card_given(last_move))
    return pick_byte(gave_suit_away, GAVE_SUIT_AWAY, refusal)


@inline
def _risk_of_31(survey: Survey, card: Byte, suited: Cards, secret_cards: Byte, lane: int) -> Byte:
    """A suited 31 is the ace and two cards that count ten. `suited` has the player's known cards of the suit."""
    known_tens = count_tens(suited)
    known_aces = count_aces(suited)
    unseen_aces, unseen_tens = unseen_ace_and_tens(survey, card, lane)
    known_pairs = _pairs_to_31(card, known_tens, known_aces)
    secret_pairs = _pairs_to_31(card, unseen_tens, unseen_aces)
    all_pairs = _pairs_to_31(card, byte(known_tens + unseen_tens), byte(known_aces + unseen_aces))
    ways_with_one = byte(byte(all_pairs - known_pairs - secret_pairs) * secret_cards)

    # Each line overrules those above it.
    may_hold_pair = (secret_pairs > 0) & (secret_cards >= 2)
    risk = pick_byte(may_hold_pair, NEEDS_TWO_SECRET_CARDS + bucket(secret_pairs, 1, 3), 0)
    risk = pick_byte(ways_with_one > 0, NEEDS_ONE_SECRET_CARD + bucket(ways_with_one, 1, 6), risk)
    risk = pick_byte(known_pairs > 0, SURE_31, risk)
    return pick_byte(card_value(card) >= TEN_POINTS, risk, 0)


@inline
def _pairs_to_31(card: Byte, tens: Byte, aces: Byte) -> Byte:
    """Returns how many pairs among some cards of its suit make 31 with an ace, or with a card that counts ten."""
    return pick_byte(rank_of(card) == ACE, byte(tens * (tens - 1)) >> 1, tens * aces)
