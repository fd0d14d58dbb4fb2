"""The names with which a game's file declares its state and its options. docs/your-own-game.md tells how."""

from cardsim.game_file.cards import precomputed
from cardsim.game_file.state import BaseState, Card, Cards, EachSeat, Hidden, KnownCards, Own, Suit, View
from cardsim.text.options import Option

__all__ = [
    "BaseState",
    "Card",
    "Cards",
    "EachSeat",
    "Hidden",
    "KnownCards",
    "Option",
    "Own",
    "Suit",
    "View",
    "precomputed",
]
