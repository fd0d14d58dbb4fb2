"""Puts Scat's own moves and rules into words."""

from cardsim.core.game import Rules
from cardsim.games.scat.engine import rules
from cardsim.games.scat.engine.moves import DRAW, KIND_TAKE, KNOCK, decode
from cardsim.games.thirty_one.play.narration import describe_illegal_knocks
from cardsim.text import cards


def describe_broken_rule(verdict: int, cards_held: list[int], players: int, house_rules: Rules) -> str:
    """Returns the sentence for one of the reasons why a move is illegal."""
    held = cards.show(cards_held)
    sentences = {
        **describe_illegal_knocks(house_rules, players),
        rules.NOT_A_TURN: "A discard comes only after a draw. A turn starts with draw, take GIVE or knock.",
        rules.NOT_HELD: f"The card to give is not in the hand, which is {held}.",
        rules.GIVES_TOP_BACK: (
            f"After take, name the card to give for the top discard: one of {held}. The discard itself cannot go back."
        ),
        rules.MUST_DISCARD: f"After a draw the only move is to discard one of {held}.",
    }
    return sentences[verdict]


def describe_move(move: int, top: int) -> str:
    """Returns what a player does, as in "takes A♥ and discards 7♣". `top` is the discard before the move."""
    if move == DRAW:
        return "draws"
    if move == KNOCK:
        return "knocks"
    kind, give = decode(move)
    discards = f"discards {cards.show([give])}"
    return f"takes {cards.show([top])} and {discards}" if kind == KIND_TAKE else discards
