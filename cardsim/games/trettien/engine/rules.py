"""Trettien's own rules, in the order that they come up. `thirty_one.engine.rules` has knocking and the showdown.

Each rule is a function of one game. `turns` applies it to all lanes at once, so it must not branch.
It uses `pick_byte` for `if`, `&` for `and`, and `|` for `or`.

Offset 0 opens the round.
"""

from typing import NamedTuple

from cardsim.compiled.datatypes import Bool, Byte
from cardsim.compiled.jit import inline
from cardsim.compiled.state import filled_state
from cardsim.compiled.words import pick, pick_byte
from cardsim.core.cards import SEVEN, SIX
from cardsim.core.game import Rules
from cardsim.core.view import NOBODY
from cardsim.games.thirty_one.engine.rules import (
    FIRST_OWN_REASON,
    LEGAL,
    THIRTY_ONE,
    SharedRules,
    encode_shared_rules,
    hand_value,
)
from cardsim.games.thirty_one.engine.three_cards import Cards, holds, pick_cards, replaced
from cardsim.games.trettien.engine.moves import (
    KIND_BLIND,
    KIND_KEEP,
    KIND_PASS,
    KIND_SWAP,
    KIND_SWAP_ALL,
    NO_CARD,
    Action,
)

# Stands for a card that is face down. It is the 2 of clubs, which no Trettien deck has.
UNKNOWN = 0


# The house rules as numbers. Users' words for them are read here and nowhere else.


class HouseRules(SharedRules):
    knock_after_swap: Bool
    passing: Bool
    dealer_choice: Bool
    reshuffles_short_stock: Bool


def encode_house_rules(rules: Rules) -> HouseRules:
    lowest_rank = SIX if rules["deck"] == 36 else SEVEN
    return filled_state(
        HouseRules,
        **encode_shared_rules(rules),
        lowest_card=4 * lowest_rank,
        instant_value=THIRTY_ONE,
        knock_after_swap=rules["knock_after_swap"],
        passing=rules["passing"],
        dealer_choice=rules["dealer_choice"],
        reshuffles_short_stock=rules["short_stock"] == "reshuffle",
    )


# Why a move is illegal. match.py puts each reason into words.
NOT_A_TURN = FIRST_OWN_REASON
NOT_A_CHOICE = FIRST_OWN_REASON + 1
NOT_HELD = FIRST_OWN_REASON + 2
NOT_IN_MIDDLE = FIRST_OWN_REASON + 3
SWAP_AND_KNOCK = FIRST_OWN_REASON + 4
NO_PASSING = FIRST_OWN_REASON + 5


# The start of a round


@inline
def first_offset(players: int, rules: HouseRules) -> int:
    """Offset 0 opens the round. Under dealer_choice the dealer, who has the last offset, chooses before that."""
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
    verdict = pick_byte(_is_pass(action) & (not may_pass(knocker, rules)), NO_PASSING, verdict)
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
def _is_pass(action: Action) -> bool:
    return (action.kind == KIND_PASS) & (not action.knocks)


@inline
def passes_after_turn(action: Action, passes: Byte) -> Byte:
    """Passes are counted in a row. A swap or a knock starts the count again."""
    return pick_byte(_is_pass(action), passes + 1, 0)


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


# The best exchange. Values are in half points.


class Swap(NamedTuple):
    """One card of the hand for one of the middle."""

    value: Byte  # of the hand after it
    give: Byte
    take: Byte


@inline
def best_single_swap(hand: Cards, middle: Cards, rules: HouseRules) -> Swap:
    """Returns the swap that leaves the highest value. Both sets of cards must be in order.

    Among equal swaps it gives the lowest card, and then takes the highest.
    """
    low, mid, high = hand
    best = best_giving(low, mid, high, middle, rules)
    best = better_of(best, best_giving(mid, high, low, middle, rules))
    return better_of(best, best_giving(high, mid, low, middle, rules))


@inline
def best_giving(give: Byte, kept: Byte, also_kept: Byte, middle: Cards, rules: HouseRules) -> Swap:
    """Returns the best of the three swaps that give one card."""
    low, mid, high = middle
    best = Swap(hand_value(high, kept, also_kept, rules), give, high)
    best = better_of(best, Swap(hand_value(mid, kept, also_kept, rules), give, mid))
    return better_of(best, Swap(hand_value(low, kept, also_kept, rules), give, low))


@inline
def better_of(first: Swap, second: Swap) -> Swap:
    """Of two equal swaps it returns the first."""
    value = max(first.value, second.value)
    is_first = first.value == value
    return Swap(value, pick_byte(is_first, first.give, second.give), pick_byte(is_first, first.take, second.take))
