"""A Hopp i havet bot. Try it against the usual policy:

cardsim compare hopp-i-havet POLICY memory
"""

from cardsim.games.hopp_i_havet.view import RANKS, View, ask


def decide(view: View, secrecy: float = 1) -> int:
    """Returns one ask. Every argument after the view is a parameter that `sweep` and `tune` can vary."""
    best_ask = 0
    best_score = -100.0
    for rank in RANKS:
        if view.count(rank) == 0:
            continue
        for opponent in range(1, view.players):
            score = view.count(rank) + 3 * view.random()
            if view.known(opponent, rank):  # a sure hit
                score += 20
            elif view.draws_since_none(opponent, rank) == 0 or view.cards(opponent) == 0:  # a sure miss
                score -= 20
            if not view.known(0, rank):  # asking would tell the table that we hold it
                score -= min(max(secrecy, -9), 9)
            if score > best_score:
                best_ask = ask(opponent, rank)
                best_score = score
    return best_ask
