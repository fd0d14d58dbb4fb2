"""A bot for a game of your own. Measure it with:

cardsim compare GAME.py POLICY random
"""

from cardsim.game_file import View


def decide(view: View, eagerness: float = 0.5) -> int:
    """Returns one move. Every argument after the view is a parameter that `sweep` and `tune` can vary.

    The view has each field of the game's state that the player may see.
    """
    moves = view.legal_moves()
    if view.random() < eagerness:
        return moves[0]
    return moves[int(view.random() * len(moves))]
