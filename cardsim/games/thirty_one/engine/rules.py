"""The rules that Trettien and Scat share, in the order that they come up. `scoring` has what a hand is worth.

Each rule is a function of one game. `turns` and `rounds` apply it to all lanes at once, so it must not branch.
It uses `pick_byte` for `if`, `&` for `and`, and `|` for `or`.

Positions and circuits count from 0, and position 0 opens the round. Values are in half points.
"""

from typing import NamedTuple

from cardsim.compiled.datatypes import Byte, Short
from cardsim.compiled.jit import inline
from cardsim.compiled.views import NOBODY
from cardsim.compiled.words import byte, pick_byte, wide
from cardsim.games.thirty_one.engine.house_rules import FIRE, SharedRules
from cardsim.games.thirty_one.engine.scoring import is_triple, rank_of
from cardsim.games.thirty_one.engine.three_cards import Cards

# Why a move is illegal. A game numbers its own reasons from FIRST_OWN_REASON on.
LEGAL = 0
TOO_EARLY = 1
SECOND_KNOCK = 2
FIRST_OWN_REASON = 3

# In place of the rank of a three of a kind. It is higher than any rank.
UNRANKED = 255


# Knocking


@inline
def judge_knock(position: Byte, circuit: Short, knocker: Byte, rules: SharedRules) -> Byte:
    """A round has one knock, which may not come before the turn that knock_from names.

    Returns LEGAL, or why the mover may not knock. If there are several reasons, the last one below is named.
    The view's `can_knock` follows it.
    """
    is_too_early = (circuit == 0) & (position < rules.first_knocker)
    verdict = pick_byte(is_too_early, TOO_EARLY, LEGAL)
    return pick_byte(knocker != NOBODY, SECOND_KNOCK, verdict)


# The end of a round


@inline
def ends_round(value: Byte, rules: SharedRules) -> bool:
    """A hand of 31 or more ends the round at once, and so does one that is dealt. Under instant_31=false none does."""
    return value >= rules.instant_value


@inline
def knock_has_gone_round(knocker: Byte, next_position: Byte) -> bool:
    """After a knock each of the others moves once more, and then the hands are shown."""
    return knocker == next_position


@inline
def has_stalled(circuits_played: Short, knocker: Byte, rules: SharedRules) -> bool:
    """After max_circuits with no knock, the hands are shown."""
    return (circuits_played >= rules.max_circuits) & (knocker == NOBODY)


# The showdown


class ShownHand(NamedTuple):
    value: Byte
    triple_rank: Byte


class Showdown(NamedTuple):
    """The extremes among the hands."""

    lowest: Byte
    highest: Byte
    lowest_triple_rank: Byte


@inline
def triple_rank(hand: Cards, rules: SharedRules) -> Byte:
    """Under ranked_triples a three of a kind counts by its rank too. Any other hand is UNRANKED."""
    return pick_byte(rules.ranks_triples & is_triple(*hand), rank_of(hand[0]), UNRANKED)


@inline
def is_lowest(hand: ShownHand, showdown: Showdown, rules: SharedRules) -> bool:
    """The hands of the lowest value are lowest, but not one that ended the round, or one that outranks a triple."""
    outranks_a_triple = (hand.triple_rank != UNRANKED) & (hand.triple_rank > showdown.lowest_triple_rank)
    return (hand.value == showdown.lowest) & (not ends_round(hand.value, rules)) & (not outranks_a_triple)


@inline
def all_others_pay(showdown: Showdown, rules: SharedRules) -> bool:
    """Fire that ends a round costs all the others a life. So does 31, unless thirty_one_costs=lowest."""
    is_costly = (showdown.highest == FIRE) | (not rules.only_lowest_pays_for_31)
    return ends_round(showdown.highest, rules) & is_costly


@inline
def stake_of(is_knocker: bool, lowest_hands: Byte, rules: SharedRules) -> Byte:
    """A lowest hand costs a life, and costs the knocker knocker_penalty. Under knocker_tie=safe a tie spares them."""
    is_spared = (lowest_hands > 1) & rules.tied_knocker_is_safe
    return pick_byte(is_knocker, pick_byte(is_spared, 0, rules.knocker_penalty), 1)


@inline
def lives_lost(hand: ShownHand, stake: Byte, showdown: Showdown, rules: SharedRules) -> Byte:
    """The lowest hands lose their stake. Where all the others pay, each hand below the highest loses a life instead."""
    loss_as_lowest = pick_byte(is_lowest(hand, showdown, rules), stake, 0)
    loss_to_highest = pick_byte(hand.value < showdown.highest, 1, 0)
    return pick_byte(all_others_pay(showdown, rules), loss_to_highest, loss_as_lowest)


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
