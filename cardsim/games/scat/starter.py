"""A Scat bot. Try it against the usual policy:

cardsim compare scat POLICY threshold
"""

from cardsim.games.scat.view import DRAW, KNOCK, View


def decide(view: View, knock: float = 25, gain: float = 4) -> int:
    """Returns one move. Every argument after the view is a parameter that `sweep` and `tune` can vary."""
    if view.must_discard:  # you have drawn view.drawn
        return view.best_swap
    makes_31 = view.best_value >= 31 and view.best_value > view.value
    if makes_31 or view.best_value >= view.value + gain:
        return view.best_swap  # takes view.top
    if view.can_knock and view.value >= knock:
        return KNOCK
    return DRAW
