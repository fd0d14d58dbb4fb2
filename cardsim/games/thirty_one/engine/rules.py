"""The rules that Trettien and Scat share, in the order that they come up.

Each rule is a function of one game. `rounds` applies it to all lanes at once, so it must not branch.
It uses `pick_byte` for `if`, `&` for `and`, and `|` for `or`.

Offsets and circuits count from 0, and offset 0 opens the round. Values are in half points.
"""

from typing import NamedTuple

from cardsim.compiled.datatypes import Bool, Byte, Short
from cardsim.compiled.jit import inline
from cardsim.compiled.state import State
from cardsim.compiled.words import byte, pick_byte, wide
from cardsim.core.cards import ACE, CARD_COUNT, TEN
from cardsim.core.game import Rules
from cardsim.core.view import NOBODY
from cardsim.games.thirty_one import PLAYERS
from cardsim.games.thirty_one.engine.three_cards import Cards, holds

# The house rules as numbers. Users' words for them are read here and nowhere else.


# The engine counts a hand's value in half points, so that 30½ is a whole number.
THIRTY_ONE = 2 * 31
FIRE = 2 * 32
ABOVE_ANY_VALUE = FIRE + 1


class SharedRules(State):
    """A game's own house rules are declared in a subclass."""

    first_knocker: Byte  # offsets before this one may not knock in the first circuit
    lives: Byte
    swimming: Bool
    triple_value: Byte  # 0 where three of a kind counts as its best suit
    three_aces_value: Byte
    ranks_triples: Bool
    only_lowest_pays_for_31: Bool
    knocker_penalty: Byte
    tied_knocker_is_safe: Bool
    max_circuits: Short

    # Each game fills these two in itself.
    lowest_card: Byte  # of the deck
    instant_value: Byte  # a hand worth this or more ends the round at once


def encode_shared_rules(rules: Rules) -> dict[str, object]:
    """Returns the values of the fields that all games fill in alike."""
    triple_value = 0 if rules["three_of_a_kind"] == "none" else int(2 * float(rules["three_of_a_kind"]))
    return {
        "first_knocker": first_knocking_turn(rules, PLAYERS[-1]) - 1,
        "lives": rules["lives"],
        "swimming": rules["swimming"],
        "triple_value": triple_value,
        "three_aces_value": FIRE if rules["three_aces"] == "fire" else triple_value,
        "ranks_triples": rules["ranked_triples"] and triple_value > 0,
        "only_lowest_pays_for_31": rules["thirty_one_costs"] == "lowest",
        "knocker_penalty": rules["knocker_penalty"],
        "tied_knocker_is_safe": rules["knocker_tie"] == "safe",
        "max_circuits": rules["max_circuits"],
    }


def first_knocking_turn(rules: Rules, players: int) -> int:
    """Returns the first turn of a round on which a knock is allowed. Turns count from 1, and count everyone's."""
    turns = {"first_turn": 1, "second_turn": 2, "second_circuit": players + 1}
    return turns[str(rules["knock_from"])]


@inline
def whole_deck(rules: SharedRules) -> int:
    """Returns the set of all cards in play."""
    return (1 << CARD_COUNT) - (1 << wide(rules.lowest_card))


# What a hand is worth


def in_points(half_points: int) -> int | float:
    """Returns a value as users know it. It is an integer unless it has a half."""
    return int(half_points) / 2 if half_points % 2 else int(half_points) // 2


@inline
def rank_of(card: Byte) -> Byte:
    """Returns 0 for a two, and so on up to 12 for an ace."""
    return byte(card >> 2)


@inline
def _suit_of(card: Byte) -> Byte:
    return byte(card & 3)


@inline
def same_suit(a: Byte, b: Byte) -> bool:
    return _suit_of(a) == _suit_of(b)


@inline
def is_triple(a: Byte, b: Byte, c: Byte) -> bool:
    return (rank_of(a) == rank_of(b)) & (rank_of(b) == rank_of(c))


@inline
def card_value(card: Byte) -> Byte:
    """An ace counts 11, a court card counts 10, and any other card counts its number."""
    rank = rank_of(card)
    up_to_ten = byte(min(rank, byte(TEN)) + 2)
    return byte(2 * byte(up_to_ten + (rank == ACE)))


@inline
def best_suit(cards: Cards, values: tuple[Byte, Byte, Byte]) -> Byte:
    """Returns the highest sum in one suit, of cards with these values."""
    a, b, c = cards
    a_value, b_value, c_value = values
    suit_of_a = byte(a_value + pick_byte(same_suit(a, b), b_value, 0) + pick_byte(same_suit(a, c), c_value, 0))
    suit_of_b = byte(b_value + pick_byte(same_suit(b, c), c_value, 0))
    return max(suit_of_a, max(suit_of_b, c_value))


@inline
def hand_value(a: Byte, b: Byte, c: Byte, rules: SharedRules) -> Byte:
    """A hand counts its best suit, unless it is worth more as three of a kind."""
    as_suit = best_suit((a, b, c), (card_value(a), card_value(b), card_value(c)))
    return max(as_suit, _value_as_triple(a, b, c, rules))


@inline
def _value_as_triple(a: Byte, b: Byte, c: Byte, rules: SharedRules) -> Byte:
    triple_value = pick_byte(rank_of(b) == ACE, rules.three_aces_value, rules.triple_value)
    return pick_byte(is_triple(a, b, c), triple_value, 0)


@inline
def value_of_known(cards: Cards, unknown: int, rules: SharedRules) -> Byte:
    """Like `hand_value`, where some cards are face down. Those have the number `unknown`, and count nothing."""
    a, b, c = cards
    values = (_value_if_known(a, unknown), _value_if_known(b, unknown), _value_if_known(c, unknown))
    return max(best_suit(cards, values), pick_byte(holds(cards, byte(unknown)), 0, _value_as_triple(a, b, c, rules)))


@inline
def _value_if_known(card: Byte, unknown: int) -> Byte:
    return pick_byte(card == byte(unknown), 0, card_value(card))


# Knocking


# Why a move is illegal. A game numbers its own reasons from FIRST_OWN_REASON on.
LEGAL = 0
TOO_EARLY = 1
SECOND_KNOCK = 2
FIRST_OWN_REASON = 3


@inline
def judge_knock(offset: Byte, circuit: Short, knocker: Byte, rules: SharedRules) -> Byte:
    """A round has one knock, which may not come before the turn that knock_from names.

    Returns LEGAL, or why the mover may not knock. If there are several reasons, the last one below is named.
    The view's `can_knock` follows it.
    """
    is_too_early = (circuit == 0) & (offset < rules.first_knocker)
    verdict = pick_byte(is_too_early, TOO_EARLY, LEGAL)
    return pick_byte(knocker != NOBODY, SECOND_KNOCK, verdict)


# The end of a round


@inline
def ends_round(value: Byte, rules: SharedRules) -> bool:
    """A hand of 31 or more ends the round at once, and so does one that is dealt. Under instant_31=false none does."""
    return value >= rules.instant_value


@inline
def knock_has_gone_round(knocker: Byte, next_offset: Byte) -> bool:
    """After a knock each of the others moves once more, and then the hands are shown."""
    return knocker == next_offset


@inline
def has_stalled(circuits_played: Short, knocker: Byte, rules: SharedRules) -> bool:
    """After max_circuits with no knock, the hands are shown."""
    return (circuits_played >= rules.max_circuits) & (knocker == NOBODY)


# The showdown


# In place of the rank of a three of a kind. It is higher than any rank.
UNRANKED = 255


class ShownHand(NamedTuple):
    value: Byte
    triple_rank: Byte


class Extremes(NamedTuple):
    """Of the hands at a showdown."""

    lowest: Byte
    highest: Byte
    lowest_triple_rank: Byte


@inline
def triple_rank(hand: Cards, rules: SharedRules) -> Byte:
    """Under ranked_triples a three of a kind counts by its rank too. Any other hand is UNRANKED."""
    return pick_byte(rules.ranks_triples & is_triple(*hand), rank_of(hand[0]), UNRANKED)


@inline
def is_lowest(hand: ShownHand, extremes: Extremes, rules: SharedRules) -> bool:
    """The hands of the lowest value are lowest, but not one that ended the round, or one that outranks a triple."""
    outranks_a_triple = (hand.triple_rank != UNRANKED) & (hand.triple_rank > extremes.lowest_triple_rank)
    return (hand.value == extremes.lowest) & (not ends_round(hand.value, rules)) & (not outranks_a_triple)


@inline
def all_others_pay(extremes: Extremes, rules: SharedRules) -> bool:
    """Fire that ends a round costs all the others a life. So does 31, unless thirty_one_costs=lowest."""
    is_costly = (extremes.highest == FIRE) | (not rules.only_lowest_pays_for_31)
    return ends_round(extremes.highest, rules) & is_costly


@inline
def stake_of(is_knocker: bool, lowest_hands: Byte, rules: SharedRules) -> Byte:
    """A lowest hand costs a life, and costs the knocker knocker_penalty. Under knocker_tie=safe a tie spares them."""
    is_spared = (lowest_hands > 1) & rules.tied_knocker_is_safe
    return pick_byte(is_knocker, pick_byte(is_spared, 0, rules.knocker_penalty), 1)


@inline
def lives_lost(hand: ShownHand, stake: Byte, extremes: Extremes, rules: SharedRules) -> Byte:
    """The lowest hands lose their stake. Where all the others pay, each hand below the highest loses a life instead."""
    loss_as_lowest = pick_byte(is_lowest(hand, extremes, rules), stake, 0)
    loss_to_highest = pick_byte(hand.value < extremes.highest, 1, 0)
    return pick_byte(all_others_pay(extremes, rules), loss_to_highest, loss_as_lowest)


# The lives


@inline
def losses_left_with(lives: int, rules: SharedRules) -> int:
    """A player can bear one loss for each life. Under swimming they stay in with no lives, until one more loss."""
    return wide(lives) + wide(rules.swimming)


@inline
def lives_with(losses_left: int, rules: SharedRules) -> int:
    """Undoes `losses_left_with`."""
    return wide(losses_left) - wide(rules.swimming)


@inline
def losses_left_after(losses_left: Byte, loss: Byte) -> Byte:
    """A player is out when no losses are left."""
    return byte(losses_left - min(loss, losses_left))


@inline
def is_round_void(survivors: Byte) -> bool:
    """A round that would put everyone out costs nobody a life."""
    return survivors == 0


@inline
def place_of(losses_left: Byte, survivors: Byte) -> Byte:
    """The last player in wins. Players who go out together share the better place."""
    return pick_byte(losses_left > 0, 1, survivors + 1)
