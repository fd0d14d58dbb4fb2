"""Puts Trettien's moves, hands and rules into words."""

from collections.abc import Sequence

from cardsim.core.game import Rules
from cardsim.games.trettien.engine import rules
from cardsim.games.trettien.engine.house_rules import first_knocking_turn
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
from cardsim.games.trettien.engine.state import BY_KNOCK, BY_STALL
from cardsim.games.trettien.view import View
from cardsim.text import cards


def describe_broken_rule(verdict: int, view: View, house_rules: Rules) -> str:
    """Returns the sentence for one of the reasons why a move is illegal."""
    waits_a_circuit = first_knocking_turn(house_rules, view.players) > view.players
    too_early = "until everyone has had a turn" if waits_a_circuit else "on a round's first turn"
    sentences = {
        rules.NOT_A_TURN: "Only the dealer chooses keep or blind, before the first turn and under dealer_choice.",
        rules.NOT_A_CHOICE: "Under dealer_choice a round starts with the dealer's keep or blind.",
        rules.NOT_HELD: f"Seat {view.seat} does not hold the card to give, but {cards.spell(view.hand)}.",
        rules.NOT_IN_MIDDLE: f"The card to take is not in the middle, which is {cards.spell(view.middle)}.",
        rules.TOO_EARLY: f"Nobody may knock {too_early} (knock_from={house_rules['knock_from']}).",
        rules.SECOND_KNOCK: "There is one knock per round, and it has been made.",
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


def describe_value(half_points: int) -> str:
    points, half = divmod(half_points, 2)
    return f"{points}½" if half else str(points)


def describe_lives(lives: Sequence[int | None]) -> str:
    """Returns the lives of the seats that are still in."""
    parts = []
    for seat, count in enumerate(lives, 1):
        if count is not None:
            parts.append(f"seat {seat} has {count}" if count > 0 else f"seat {seat} swims")
    return ", ".join(parts)


def describe_ending(ending: int, highest_value: int) -> str:
    if ending == BY_KNOCK:
        return "The hands are shown"
    if ending == BY_STALL:
        return "The round has stalled"
    return f"{describe_value(highest_value)} ends the round"


def describe_loss(loss: int, lives_left: int | None) -> str:
    """Returns what a loser suffers, as in "loses a life and swims"."""
    amount = {1: "a life", 2: "two lives"}.get(loss, f"{loss} lives")
    fate = {None: " and is out", 0: " and swims"}.get(lives_left, "")
    return f"loses {amount}{fate}"
