"""The rules of Trettien, in the order that they come up. `scoring` has what a hand is worth.

Each rule is a function of one game. `turns` and `rounds` apply it to all lanes at once, so it must not branch.
It uses `pick_byte` for `if`, `&` for `and`, and `|` for `or`.

Positions and circuits count from 0, and position 0 opens the round. Values are in half points.
"""

from typing import NamedTuple

from cardsim.compiled.datatypes import Byte, Short
from cardsim.compiled.jit import inline
from cardsim.compiled.views import NOBODY
from cardsim.compiled.words import byte, pick, pick_byte, wide
from cardsim.games.trettien.engine.house_rules import FIRE, THIRTY_ONE, HouseRules
from cardsim.games.trettien.engine.moves import (
    KIND_BLIND,
    KIND_KEEP,
    KIND_PASS,
    KIND_SWAP,
    KIND_SWAP_ALL,
    NO_CARD,
    Action,
)
from cardsim.games.trettien.engine.three_cards import UNKNOWN, Cards, holds, pick_cards, replaced

# Why a move is illegal. play/narration.py puts each reason into words.
LEGAL = 0
NOT_A_TURN = 1
NOT_A_CHOICE = 2
NOT_HELD = 3
NOT_IN_MIDDLE = 4
TOO_EARLY = 5
SECOND_KNOCK = 6
SWAP_AND_KNOCK = 7
NO_PASSING = 8


# The start of a round


@inline
def first_position(players: int, rules: HouseRules) -> int:
    """Position 0 opens the round. Under dealer_choice the dealer, who has the last position, chooses before that."""
    return pick(rules.dealer_choice, players - 1, 0)


@inline
def judge_choice(action: Action) -> Byte:
    """The dealer keeps their cards, or takes the unseen middle."""
    is_choice = (action.kind == KIND_KEEP) | (action.kind == KIND_BLIND)
    return pick_byte(is_choice & (not action.knocks), LEGAL, NOT_A_CHOICE)


@inline
def after_choice(action: Action, hand: Cards, middle: Cards) -> tuple[Cards, Cards]:
    """Returns the hand and the middle. A dealer who takes the unseen middle lays their own cards out in its place."""
    goes_blind = action.kind == KIND_BLIND
    return pick_cards(goes_blind, middle, hand), pick_cards(goes_blind, hand, middle)


# Which moves are legal on a turn


@inline
def judge_knock(position: Byte, circuit: Short, knocker: Byte, rules: HouseRules) -> Byte:
    """A round has one knock, which may not come before the turn that knock_from names.

    Returns LEGAL, or why the mover may not knock. If there are several reasons, the last one below is named.
    The view's `can_knock` follows it.
    """
    is_too_early = (circuit == 0) & (position < rules.first_knocker)
    verdict = pick_byte(is_too_early, TOO_EARLY, LEGAL)
    return pick_byte(knocker != NOBODY, SECOND_KNOCK, verdict)


@inline
def may_pass(knocker: Byte, rules: HouseRules) -> bool:
    """Under passing=false nobody may pass until someone has knocked. The view's `can_pass` follows it."""
    return rules.passing | (knocker != NOBODY)


@inline
def judge_turn(
    action: Action, hand: Cards, middle: Cards, knocker: Byte, knock_verdict: Byte, rules: HouseRules
) -> Byte:
    """A turn is to swap one card, swap all three, pass or knock.

    Returns LEGAL, or the rule that the move breaks. If it breaks several, the last one below is named.
    """
    swaps_one = action.kind == KIND_SWAP
    swaps = swaps_one | (action.kind == KIND_SWAP_ALL)
    is_turn = swaps | (action.kind == KIND_PASS)

    verdict = pick_byte(action.knocks, knock_verdict, LEGAL)
    verdict = pick_byte(is_pass(action) & (not may_pass(knocker, rules)), NO_PASSING, verdict)
    verdict = pick_byte(swaps & action.knocks & (not rules.knock_after_swap), SWAP_AND_KNOCK, verdict)
    verdict = pick_byte(swaps_one & (not holds(middle, action.take)), NOT_IN_MIDDLE, verdict)
    verdict = pick_byte(swaps_one & (not holds(hand, action.give)), NOT_HELD, verdict)
    return pick_byte(is_turn, verdict, NOT_A_TURN)


# What a turn does


@inline
def after_turn(action: Action, hand: Cards, middle: Cards) -> tuple[Cards, Cards]:
    """Returns the hand and the middle. A swap trades one card of each, or all three."""
    swaps_all = action.kind == KIND_SWAP_ALL
    new_hand = pick_cards(swaps_all, middle, replaced(hand, action.give, action.take))
    new_middle = pick_cards(swaps_all, hand, replaced(middle, action.take, action.give))
    return new_hand, new_middle


@inline
def known_after_turn(action: Action, known: Cards, middle: Cards) -> Cards:
    """Everyone sees the cards that a player takes. Returns those that are still held, and UNKNOWN for the rest."""
    gives_secret_card = (action.give != NO_CARD) & (not holds(known, action.give))
    after_swap = replaced(known, pick_byte(gives_secret_card, UNKNOWN, action.give), action.take)
    return pick_cards(action.kind == KIND_SWAP_ALL, middle, after_swap)


@inline
def is_pass(action: Action) -> bool:
    return (action.kind == KIND_PASS) & (not action.knocks)


@inline
def passes_after_turn(action: Action, passes: Byte) -> Byte:
    """Passes are counted in a row. A swap or a knock starts the count again."""
    return pick_byte(is_pass(action), passes + 1, 0)


@inline
def needs_new_middle(passes: Byte, players: Byte) -> bool:
    """When everyone has passed, the middle is set aside and a new one is dealt."""
    return passes == players


@inline
def is_stock_short(cards_in_stock: int) -> bool:
    """A middle takes three cards. With fewer in the stock, the old middles are shuffled back into it."""
    return cards_in_stock < 3


@inline
def stock_ends_round(cards_in_stock: int, rules: HouseRules) -> bool:
    """Under short_stock=showdown nothing is shuffled back. The hands are shown, and the round counts as stalled."""
    return is_stock_short(cards_in_stock) & (not rules.reshuffles_short_stock)


# The end of a round


@inline
def ends_round(value: Byte) -> bool:
    """A hand of 31 or more ends the round at once. So does one that is dealt."""
    return value >= THIRTY_ONE


@inline
def knock_has_gone_round(knocker: Byte, next_position: Byte) -> bool:
    """After a knock each of the others moves once more, and then the hands are shown."""
    return knocker == next_position


@inline
def has_stalled(circuits_played: Short, knocker: Byte, rules: HouseRules) -> bool:
    """After max_circuits with no knock, the hands are shown."""
    return (circuits_played >= rules.max_circuits) & (knocker == NOBODY)


# The showdown


class Showdown(NamedTuple):
    """The lowest and the highest value among the hands."""

    lowest: Byte
    highest: Byte


@inline
def all_others_pay(showdown: Showdown, rules: HouseRules) -> bool:
    """Fire costs all the others a life. So does 31, unless thirty_one_costs=lowest."""
    is_costly_31 = (showdown.highest == THIRTY_ONE) & (not rules.only_lowest_pays_for_31)
    return (showdown.highest == FIRE) | is_costly_31


@inline
def lives_lost(value: Byte, is_knocker: bool, showdown: Showdown, rules: HouseRules) -> Byte:
    """The lowest hands lose a life, and a knocker among them loses knocker_penalty. A 31 is never among them.

    Where all the others pay, every hand below the highest loses one life instead.
    """
    is_lowest = (value == showdown.lowest) & (value < THIRTY_ONE)
    stake = pick_byte(is_knocker, rules.knocker_penalty, 1)
    loss_as_lowest = pick_byte(is_lowest, stake, 0)
    loss_to_highest = pick_byte(value < showdown.highest, 1, 0)
    return pick_byte(all_others_pay(showdown, rules), loss_to_highest, loss_as_lowest)


@inline
def losses_left_with(lives: int, rules: HouseRules) -> int:
    """A player can bear one loss for each life. Under swimming they stay in with no lives, until one more loss."""
    return wide(lives) + wide(rules.swimming)


@inline
def lives_with(losses_left: int, rules: HouseRules) -> int:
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
