"""Deals Scat's unseen cards anew. Nobody saw whether an opponent's discard was dealt to them or drawn."""

from collections.abc import Iterator
from random import Random

from cardsim.core.game import Rules
from cardsim.core.match import GameKeys
from cardsim.games.scat.engine.moves import KIND_DRAW, KIND_TAKE, NO_CARD, decode
from cardsim.games.scat.play.match import ScatMatch
from cardsim.games.scat.view import View
from cardsim.games.thirty_one.play import redealing as shared
from cardsim.text.cards import CARD_COUNT


def redealt(match: ScatMatch, keys: GameKeys) -> ScatMatch:
    return shared.redealt(match, keys, _round_cards)


def _round_cards(match: ScatMatch, unseen: Iterator[int], shuffler: Random) -> list[int]:
    """Follows the round, and gives each card that came to light one of the places that it could have come from."""
    real_cards = match.rounds[-1].cards
    players = match.view.players
    mover = match.seen.position
    # For each position: the places among the round's cards that it holds, and that nobody else has seen.
    secret_places = [list(range(3 * position, 3 * position + 3)) for position in range(players)]
    taken_openly: list[set[int]] = [set() for _ in range(players)]
    latest_place = 3 * players
    top = real_cards[latest_place]
    cards_by_place = {latest_place: top}

    for position, move in match.rounds[-1].moves:
        kind, give = decode(move)
        places = secret_places[position]
        if kind == KIND_DRAW:
            latest_place += 1
            places.append(latest_place)
        elif give in taken_openly[position]:
            taken_openly[position].remove(give)
        elif give != NO_CARD and position != mover:
            cards_by_place[places.pop(shuffler.randrange(len(places)))] = give
        if kind == KIND_TAKE:
            taken_openly[position].add(top)
        if give != NO_CARD:
            top = give

    cards_by_place |= {place: real_cards[place] for place in secret_places[mover]}
    return [cards_by_place[place] if place in cards_by_place else next(unseen) for place in range(CARD_COUNT)]


def match_from_view(rules: Rules, view: View, keys: GameKeys) -> ScatMatch:
    drawn = [view.drawn] if view.must_discard else []
    match = shared.open_as_seen(ScatMatch, rules, view, keys, lambda unseen: [view.top, *drawn, *unseen])
    match.rounds[-1].cards_needed += len(drawn)
    match.deal_on()
    return match
