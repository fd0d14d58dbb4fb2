"""A Trettien bot. Try it against the usual policy:

cardsim compare trettien POLICY threshold
"""

from cardsim.games.trettien.view import BLIND, KEEP, KNOCK, PASS, View


def decide(view: View, knock: float = 25) -> int:
    """Returns one move. Every argument after the view is a parameter that `sweep` and `tune` can vary."""
    if view.must_choose:  # only under the house rule dealer_choice
        return KEEP if view.value >= 16 else BLIND
    if view.best_value >= 31:
        return view.best_swap
    if view.can_knock and view.value >= knock:
        return KNOCK
    if view.best_value > view.value or not view.can_pass:
        return view.best_swap
    return PASS
