"""Puts Trettien's own moves and rules into words."""

from collections.abc import Sequence

from cardsim.core.game import Rules
from cardsim.games.thirty_one.play.narration import describe_illegal_knocks
from cardsim.games.trettien.engine import rules
from cardsim.games.trettien.engine.moves import (
    KIND_BLIND,
    KIND_KEEP,
    KIND_SWAP,
    KIND_SWAP_ALL,
    KNOCK,
    PASS,
    card_given,
    card_taken,
    kind_of,
    knocks,
)
from cardsim.games.trettien.view import View
from cardsim.text import cards


def describe_broken_rule(verdict: int, view: View, house_rules: Rules) -> str:
    """Returns the sentence for one of the reasons why a move is illegal."""
    sentences = {
        **describe_illegal_knocks(house_rules, view.players),
        rules.NOT_A_TURN: "Only the dealer chooses keep or blind, before the first turn and under dealer_choice.",
        rules.NOT_A_CHOICE: "Under dealer_choice a round starts with the dealer's keep or blind.",
        rules.NOT_HELD: f"The card to give is not in the hand, which is {cards.show(view.hand)}.",
        rules.NOT_IN_MIDDLE: f"The card to take is not in the middle, which is {cards.show(view.middle)}.",
        rules.SWAP_AND_KNOCK: "A player may not swap and knock in one turn, unless knock_after_swap=true.",
        rules.NO_PASSING: "With passing=false, a player must swap or knock until someone has knocked.",
    }
    return sentences[verdict]


def describe_move(move: int, middle: Sequence[int]) -> str:
    """Returns what a player does, as in "gives 7♣ for A♥". `middle` is the one before the move."""
    if move == PASS:
        return "passes"
    if move == KNOCK:
        return "knocks"
    deeds = {
        KIND_SWAP: f"gives {cards.show([card_given(move)])} for {cards.show([card_taken(move)])}",
        KIND_SWAP_ALL: f"swaps all three for {cards.show(middle)}",
        KIND_KEEP: "keeps the dealt cards",
        KIND_BLIND: "takes the unseen middle",
    }
    deed = deeds[kind_of(move)]
    return f"{deed} and knocks" if knocks(move) else deed
