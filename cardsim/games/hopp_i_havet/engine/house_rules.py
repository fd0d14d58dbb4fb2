"""The house rules as numbers, for compiled code. Users' words for them are read here and nowhere else."""

from cardsim.compiled.datatypes import Bool, Byte
from cardsim.compiled.state import State, filled_state
from cardsim.core.game import Rules
from cardsim.errors import InputError
from cardsim.text.cards import CARD_COUNT

_NEVER = 255  # more books than there are


class HouseRules(State):
    books_to_win: Byte
    hand_size: Byte
    book_size: Byte
    refill: Byte
    open_hands: Bool
    giving_last_card_ends: Bool
    plays_all_books: Bool
    lucky_draw: Bool
    asked_moves_next: Bool


def encode_house_rules(rules: Rules, players: int) -> HouseRules:
    return filled_state(
        HouseRules,
        books_to_win=_NEVER if rules["books_to_win"] == "none" else rules["books_to_win"],
        hand_size=hand_size(rules, players),
        book_size=rules["book_size"],
        refill=rules["refill"],
        open_hands=rules["open_hands"],
        giving_last_card_ends=rules["ending"] == "any_empty_hand",
        plays_all_books=rules["ending"] == "all_books",
        lucky_draw=rules["lucky_draw"],
        asked_moves_next=rules["turn_passes_to"] == "asked",
    )


def hand_size(rules: Rules, players: int) -> int:
    """Up to three players are dealt seven cards each, and more are dealt five, unless hand_size says otherwise."""
    if rules["hand_size"] == "auto":
        return 7 if players <= 3 else 5
    return int(rules["hand_size"])


def largest_hand_size(players: int) -> int:
    """The deal must leave a card for the sea."""
    return (CARD_COUNT - 1) // players


def check_hand_size(rules: Rules, players: int) -> None:
    if hand_size(rules, players) > largest_hand_size(players):
        raise InputError(
            f"hand_size={rules['hand_size']} leaves no card for the sea with {players} players. "
            f"Use a hand_size of at most {largest_hand_size(players)}, or fewer players."
        )
