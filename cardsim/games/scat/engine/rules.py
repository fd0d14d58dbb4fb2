"""Scat's own rules, in the order that they come up. `thirty_one.engine.rules` has knocking and the showdown.

Each rule is a function of one game. `turns` applies it to all lanes at once, so it must not branch.
It uses `pick_byte` for `if`, `&` for `and`, and `|` for `or`.
"""

from typing import NamedTuple

from cardsim.compiled.datatypes import Byte
from cardsim.compiled.jit import inline
from cardsim.compiled.state import filled_state
from cardsim.compiled.words import pick_byte
from cardsim.core.cards import CARD_COUNT
from cardsim.core.game import Rules
from cardsim.core.view import NOBODY
from cardsim.games.scat.engine.moves import KIND_DISCARD, KIND_KNOCK, KIND_NONE, KIND_TAKE, NO_CARD, Action
from cardsim.games.thirty_one.engine.rules import (
    ABOVE_ANY_VALUE,
    FIRST_OWN_REASON,
    LEGAL,
    THIRTY_ONE,
    SharedRules,
    encode_shared_rules,
    hand_value,
)
from cardsim.games.thirty_one.engine.state import BY_KNOCK, BY_STALL
from cardsim.games.thirty_one.engine.three_cards import Cards, holds, replaced

# Stands for a card that is face down, or that is not there. It sorts after all cards.
UNKNOWN = CARD_COUNT


# The house rules as numbers. Users' words for them are read here and nowhere else.


def encode_house_rules(rules: Rules) -> SharedRules:
    return filled_state(
        SharedRules,
        **encode_shared_rules(rules),
        lowest_card=0,
        instant_value=THIRTY_ONE if rules["instant_31"] else ABOVE_ANY_VALUE,
    )


# Why a move is illegal. match.py puts each reason into words.
NOT_A_TURN = FIRST_OWN_REASON
NOT_HELD = FIRST_OWN_REASON + 1
GIVES_TOP_BACK = FIRST_OWN_REASON + 2
MUST_DISCARD = FIRST_OWN_REASON + 3


# The deal


@inline
def stock_after_deal(players: int) -> int:
    """Everyone gets three cards, and one starts the discard pile. The rest are the stock."""
    return CARD_COUNT - 3 * players - 1


# Which moves are legal


@inline
def judge_turn(action: Action, hand: Cards, top: Byte, knock_verdict: Byte) -> Byte:
    """A turn is to take the top discard and give up another card, or to draw, or to knock.

    Returns LEGAL, or the rule that the move breaks. If it breaks several, the last one below is named.
    """
    takes = action.kind == KIND_TAKE
    verdict = pick_byte(action.kind == KIND_KNOCK, knock_verdict, LEGAL)
    verdict = pick_byte(takes & (not holds(hand, action.give)), NOT_HELD, verdict)
    verdict = pick_byte(takes & (action.give == top), GIVES_TOP_BACK, verdict)
    return pick_byte((action.kind == KIND_DISCARD) | (action.kind == KIND_NONE), NOT_A_TURN, verdict)


@inline
def judge_discard(action: Action, hand: Cards, drawn: Byte) -> Byte:
    """A player who has drawn discards any of the four cards."""
    is_held = holds(hand, action.give) | (action.give == drawn)
    return pick_byte(action.kind == KIND_DISCARD, pick_byte(is_held, LEGAL, NOT_HELD), MUST_DISCARD)


# What a move does


@inline
def card_on_offer(top: Byte, drawn: Byte) -> Byte:
    """Before a draw a player may have the top discard. After it they may have only the card that they drew."""
    return pick_byte(drawn == UNKNOWN, top, drawn)


@inline
def after_move(action: Action, hand: Cards, top: Byte, drawn: Byte) -> tuple[Cards, Byte]:
    """Returns the hand and the top discard. The card given up goes on top, and the one on offer takes its place."""
    new_hand = replaced(hand, action.give, card_on_offer(top, drawn))
    return new_hand, pick_byte(action.give == NO_CARD, top, action.give)


@inline
def known_after_move(action: Action, known: Cards, top: Byte) -> Cards:
    """Everyone sees the discards that a player takes. Returns those that are still held, and UNKNOWN for the rest."""
    still_known = replaced(known, action.give, UNKNOWN)
    return replaced(still_known, UNKNOWN, pick_byte(action.kind == KIND_TAKE, top, UNKNOWN))


# The end of a round


@inline
def stock_ends_round(stock: Byte) -> bool:
    """When the turn that drew the last card is over, the hands are shown."""
    return stock == 0


@inline
def ending_by_empty_stock(knocker: Byte) -> Byte:
    """Unless that turn made 31, the round counts as ended by its knock. If there was none, it counts as stalled."""
    return pick_byte(knocker == NOBODY, BY_STALL, BY_KNOCK)


# The best exchange. Values are in half points.


class Swap(NamedTuple):
    value: Byte  # of the hand after it
    give: Byte


@inline
def best_keeping(card: Byte, hand: Cards, rules: SharedRules) -> Swap:
    """Returns the best way to put a card into a hand."""
    a, b, c = hand
    best = Swap(hand_value(card, b, c, rules), a)
    best = better_of(best, Swap(hand_value(a, card, c, rules), b))
    return better_of(best, Swap(hand_value(a, b, card, rules), c))


@inline
def better_of(first: Swap, second: Swap) -> Swap:
    """Returns the swap that leaves the higher value. Of two equal ones it returns that which gives the lower card."""
    is_second = (second.value > first.value) | ((second.value == first.value) & (second.give < first.give))
    return Swap(max(first.value, second.value), pick_byte(is_second, second.give, first.give))
