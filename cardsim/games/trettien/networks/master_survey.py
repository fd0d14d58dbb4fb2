"""Works out, once per turn, the facts that the master's features need beyond those of `survey`."""

from typing import Annotated

from cardsim.compiled.datatypes import Long, Longs
from cardsim.compiled.jit import inline
from cardsim.compiled.state import State, layout_of
from cardsim.compiled.words import count_bits, index, pick, wide
from cardsim.core.cards import SIX
from cardsim.games.thirty_one.engine.rules import FIRE
from cardsim.games.thirty_one.engine.state import MAX_PLAYERS, TURNS_SHOWN, UNUSUAL_TURNS
from cardsim.games.thirty_one.engine.three_cards import as_set
from cardsim.games.thirty_one.tactics import ACES, TEN_POINTERS, cards_of_same_rank, cards_of_suit, cards_worth_at_least
from cardsim.games.trettien.engine.moves import KIND_BLIND, KIND_KEEP, KIND_PASS, KIND_SWAP, card_given, kind_of
from cardsim.games.trettien.networks.expert import MoveFeatures, list_move_features
from cardsim.games.trettien.networks.survey import Survey, survey_position
from cardsim.games.trettien.tactics import SLOTS
from cardsim.games.trettien.view import NO_MOVE, UNKNOWN, View, pips, suit
from cardsim.learning.network import as_bits, bucket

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


class MasterSurvey(State):
    basic: Survey
    expert_features: MoveFeatures
    expert_features_with_knock: MoveFeatures
    unusual_rules: Long  # a set of rule kinds
    table_style: Long  # the style that all opponents share, or else the least plain one
    style: Annotated[Longs, MAX_PLAYERS]  # for each opponent
    collectors: Annotated[Longs, 4]  # the opponents who seem to collect each suit

    # For each closely watched opponent, and each slot.
    standing: Annotated[Longs, CLOSELY_WATCHED + 1, SLOTS]
    refusal: Annotated[Longs, CLOSELY_WATCHED + 1, SLOTS]
    twins: Annotated[Longs, CLOSELY_WATCHED + 1, SLOTS]  # their known cards of its rank
    risk: Annotated[Longs, CLOSELY_WATCHED + 1, SLOTS]


MASTER_SURVEY = layout_of(MasterSurvey)


@inline
def survey_for_master(view: View, survey: MasterSurvey) -> None:
    survey_position(view._seen, view._lane, survey.basic)
    list_move_features(view._seen, view._lane, survey.basic, False, survey.expert_features)
    if view.can_knock:
        list_move_features(view._seen, view._lane, survey.basic, True, survey.expert_features_with_knock)

    survey.unusual_rules = _unusual_rules(view)
    for each_suit in range(4):
        survey.collectors[each_suit] = 0

    least_known = PLAIN
    is_any_not_plain = False
    for opponent in range(1, view.players):
        row = index(opponent)
        style = _style_of(view, opponent)
        survey.style[row] = style
        least_known = min(least_known, style)
        is_any_not_plain |= style == NOT_PLAIN
        survey.collectors[index(survey.basic.collected_suit[row])] += survey.basic.known_count[row] > 0
        if opponent <= CLOSELY_WATCHED:
            _survey_cards_for(view, survey, opponent)
    survey.table_style = pick(is_any_not_plain, NOT_PLAIN, least_known)


@inline
def _unusual_rules(view: View) -> int:
    """Returns a bit for each rule that bears on this turn and is not at its default. Their order is stored."""
    rules = view._seen.house_rules
    is_first_circuit = view.circuit == 1
    circuits_left = wide(rules.max_circuits) - view.circuit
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
def _style_of(view: View, opponent: int) -> int:
    turns = view._track_record(opponent, TURNS_SHOWN)
    if view._track_record(opponent, UNUSUAL_TURNS) > 0:
        return NOT_PLAIN
    return pick(turns == 0, UNTRIED, pick(turns < _TURNS_TO_BE_SURE, LIKELY_PLAIN, PLAIN))


@inline
def cards_left_by(view: View, opponent: int) -> int:
    """Returns the set of the cards that an opponent's last turn left in the middle. A dealer's choice is no turn."""
    last_move = view.last_move(opponent)
    if last_move == NO_MOVE or kind_of(last_move) == KIND_KEEP or kind_of(last_move) == KIND_BLIND:
        return 0
    return as_set(view.left_behind(opponent))


@inline
def has_kept_hand(view: View, opponent: int) -> bool:
    """Tells whether an opponent's last move was a pass or a plain knock."""
    return kind_of(view.last_move(opponent)) == KIND_PASS


@inline
def _survey_cards_for(view: View, survey: MasterSurvey, opponent: int) -> None:
    row = index(opponent)
    known = as_set(view.known(opponent)) & ~(1 << UNKNOWN)
    left = cards_left_by(view, opponent)
    last_move = view.last_move(opponent)
    suit_given = pick(kind_of(last_move) == KIND_SWAP, suit(card_given(last_move)), -1)
    for slot in range(SLOTS):
        card = view.hand[slot] if slot < 3 else view.middle[slot - 3]
        survey.standing[row, slot] = _standing(card, known)
        survey.refusal[row, slot] = _refusal(card, left, suit_given)
        survey.twins[row, slot] = min(count_bits(known & cards_of_same_rank(card)), 2)
        survey.risk[row, slot] = _risk_of_31(card, known, survey.basic.unseen)


@inline
def _standing(card: int, known: int) -> int:
    suited = known & cards_of_suit(suit(card))
    high_cards = count_bits(suited & (ACES | TEN_POINTERS))
    if suited == 0:
        return pick(known == 0, NONE_KNOWN, OTHER_SUITS)
    if count_bits(suited) == 1:
        return pick(high_cards == 0, ONE_LOW, ONE_HIGH)
    return pick(high_cards < 2, SEVERAL_LOW, SEVERAL_HIGH)


@inline
def _refusal(card: int, left: int, suit_given: int) -> int:
    suited = left & cards_of_suit(suit(card))
    refusal = pick(suited != 0, LEFT_LOWER_CARD, pick(left != 0, NOT_OFFERED, HAS_NOT_MOVED))
    refusal = pick(suited & cards_worth_at_least(pips(card)) != 0, LEFT_AS_GOOD_CARD, refusal)
    return pick(suit(card) == suit_given, GAVE_SUIT_AWAY, refusal)


@inline
def _risk_of_31(card: int, known: int, unseen: int) -> int:
    """A suited 31 is the ace and two cards that count ten."""
    if pips(card) < 10:
        return 0
    in_suit = cards_of_suit(suit(card))
    secret_cards = 3 - count_bits(known)
    known_pairs = _pairs_to_31(card, known & in_suit)
    secret_pairs = _pairs_to_31(card, unseen & in_suit)
    mixed_pairs = _pairs_to_31(card, (known | unseen) & in_suit) - known_pairs - secret_pairs
    if known_pairs > 0:
        return SURE_31
    if mixed_pairs > 0 and secret_cards >= 1:
        return NEEDS_ONE_SECRET_CARD + bucket(mixed_pairs * secret_cards, 1, 6)
    if secret_pairs > 0 and secret_cards >= 2:
        return NEEDS_TWO_SECRET_CARDS + bucket(secret_pairs, 1, 3)
    return 0


@inline
def _pairs_to_31(card: int, suited: int) -> int:
    """Returns how many pairs among some cards of its suit make 31 with an ace, or with a card that counts ten."""
    tens = count_bits(suited & TEN_POINTERS)
    return pick(pips(card) == 11, tens * (tens - 1) // 2, tens * count_bits(suited & ACES))
