"""Two held-out opponents for Hopp i havet, under the default rules."""

from cardsim.games.hopp_i_havet.view import RANKS, View, ask


def _room(view: View, opponent: int, rank: int) -> int:
    """Count an opponent's hidden cards that could be of this rank."""
    hidden = view.cards(opponent)
    for other in RANKS:
        hidden -= view.known(opponent, other)
    since = view.draws_since_none(opponent, rank)
    return max(0, hidden if since < 0 else min(hidden, since))


def _hit_chance(view: View, opponent: int, rank: int) -> float:
    """Estimate the chance that an opponent holds the rank."""
    if view.known(opponent, rank) > 0:
        return 1.0
    loose = view.book_size - view.count(rank) - view.laid(rank)
    places = view.sea
    for other in range(1, view.players):
        loose -= view.known(other, rank)
        places += _room(view, other, rank)
    return 1.0 - (1.0 - _room(view, opponent, rank) / max(1, places)) ** max(0, loose)


def gunnar(view: View) -> int:
    """Work out the chance of each ask, and weigh it by the cards at stake.

    A known card is a sure hit, and those come first. Otherwise each unplaced card of the rank is as likely to be in
    any place that could hold it: the sea, or an opponent's hidden cards, but no more of those than they have drawn
    since they last showed that they had none. It makes the ask with the highest chance times the number of cards
    that it holds of the rank. Ties go to the lowest rank, and then to the nearest opponent.
    """
    choice, best = ask(1, 2), -1.0
    for rank in RANKS:
        if view.count(rank) == 0:
            continue
        for opponent in range(1, view.players):
            score = _hit_chance(view, opponent, rank) * view.count(rank)
            if view.known(opponent, rank) > 0:
                score += 10
            if score > best:
                choice, best = ask(opponent, rank), score
    return choice


def _tickets(view: View, opponent: int, rank: int) -> float:
    """Return an ask's share of the lottery."""
    if view.count(rank) == 0:
        return 0.0
    if view.known(opponent, rank) > 0:
        completes = view.count(rank) + view.known(opponent, rank) >= view.book_size
        return 100_000.0 if completes else 300.0
    if view.cards(opponent) == 0 or view.draws_since_none(opponent, rank) == 0:
        return 0.01
    return view.cards(opponent) * (6.0 if view.known(0, rank) > 0 else 1.0)


def hedda(view: View) -> int:
    """Draw lots among the asks, while trying to keep its own hand a secret.

    Each legal ask gets as many tickets as the opponent has cards, or six times as many if the table already knows
    that this bot holds the rank. A sure hit gets 300 tickets instead, or 100,000 if it is sure to complete a book.
    An ask of someone who has no cards, or has not drawn since showing that they had none of the rank, gets a
    hundredth of a ticket.
    """
    choice, total = ask(1, 2), 0.0
    for rank in RANKS:
        for opponent in range(1, view.players):
            tickets = _tickets(view, opponent, rank)
            total += tickets
            # Replacing the choice at this rate draws each ask in proportion to its tickets.
            if tickets > 0 and view.random() * total <= tickets:
                choice = ask(opponent, rank)
    return choice
