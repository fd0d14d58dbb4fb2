"""What the expert notices about an ask."""

from cardsim.compiled.jit import inline
from cardsim.compiled.words import Array, pick, wide, word_bits
from cardsim.games.hopp_i_havet.engine.scoring import EVERY_RANK, ranks_in
from cardsim.games.hopp_i_havet.view import View
from cardsim.learning.network import START, Cursor, mark, within

_SHARED_ROWS = 500
ROWS = 1 + _SHARED_ROWS + 1500


@inline
def _total(hand: int) -> int:
    return wide(word_bits(hand & EVERY_RANK)) + 2 * wide(word_bits(hand & 2 * EVERY_RANK))


@inline
def _best_rival(view: View) -> int:
    most = 0
    for opponent in range(1, view.players):
        most = max(most, view.books(opponent))
    return most


@inline
def sure_ranks(view: View) -> int:
    """Your ranks that an opponent is known to hold."""
    shown = 0
    for opponent in range(1, view.players):
        shown |= wide(ranks_in(view._known(opponent)))
    return shown & wide(ranks_in(view._hand))


@inline
def survey(view: View, features: Array) -> Cursor:
    """Lists the features that every ask shares."""
    crowd, hand = within(view.players, 2, 5), view._hand
    lead = within(view.books(0) - _best_rival(view), -4, 4)
    fewest, rivals_hold = 52, 0
    for opponent in range(1, view.players):
        fewest = min(fewest, view.cards(opponent))
        rivals_hold = max(rivals_hold, view.cards(opponent))
    stage = within(view.sea // 6, 0, 5)
    at = mark(features, START, (view.players - 2) * 14 + within(view.sea // 3, 0, 13), 70)
    at = mark(features, at, (crowd * 6 + stage) * 9 + lead, 216)
    at = mark(features, at, within(view.cards(0), 1, 16), 16)
    at = mark(
        features,
        at,
        within(word_bits(ranks_in(hand)), 1, 8) * 5 + within(word_bits(hand & 2 * EVERY_RANK), 0, 4),
        40,
    )
    at = mark(
        features,
        at,
        within(word_bits(sure_ranks(view)), 0, 3) * 4 + within(word_bits(hand & hand >> 1 & EVERY_RANK), 0, 3),
        16,
    )
    at = mark(features, at, within(view.cards(0) - _total(view._known(0)), 0, 7), 8)
    at = mark(features, at, within(fewest, 0, 7) * 9 + lead, 72)
    return mark(features, at, within(view.cards(0) - rivals_hold, -8, 8), 17)


@inline
def _room(view: View, opponent: int, rank: int) -> int:
    """How many of an opponent's hidden cards could be of a rank: those drawn since they last had none."""
    hidden, since = (
        view.cards(opponent) - _total(view._known(opponent)),
        view.draws_since_none(opponent, rank),
    )
    return hidden if since < 0 else min(hidden, since)


@inline
def whereabouts(view: View, rank: int) -> tuple[int, int, int]:
    """Of a rank: the cards known to be with opponents, those not placed, and the places that these could be in."""
    placed, places = 0, view.sea
    for opponent in range(1, view.players):
        placed, places = placed + view.known(opponent, rank), places + _room(view, opponent, rank)
    return placed, 4 - view.laid(rank) - view.count(rank) - placed, places


@inline
def hit_chance(view: View, opponent: int, rank: int, loose: int, places: int) -> float:
    if view.known(opponent, rank):
        return 1.0
    miss, room = 1.0, _room(view, opponent, rank)
    for card in range(loose):
        miss *= max(places - room - card, 0) / max(places - card, 1)
    return 1 - miss


@inline
def of_ask(
    view: View,
    features: Array,
    listed: int,
    opponent: int,
    rank: int,
    spread: tuple[int, int, int],
    chance: float,
) -> int:
    """Lists the features of one ask. Returns how many are listed in all."""
    placed, loose, places = spread
    # Counted down from a book, so that one card of a pair looks like three of a four.
    own = 3 - (view.book_size - view.count(rank))
    known, crowd, stage = view.known(opponent, rank), within(view.players, 2, 5), within(view.sea // 6, 0, 5)
    odds = pick(known, 12, pick(chance > 0, 1 + int(10.9 * chance**0.5), 0))
    secret = pick(view.known(0, rank) == 0, 2, view.known(0, rank) < view.count(rank))
    kind = own * 3 + secret
    at = (listed, 1 + _SHARED_ROWS)
    at = mark(features, at, (crowd * 9 + kind) * 13 + odds, 468)
    at = mark(features, at, (kind * 4 + known) * 4 + placed - known, 144)
    at = mark(features, at, (kind * 6 + stage) * 2 + (known != 0), 108)
    at = mark(features, at, kind * 8 + within(int(24 * loose / max(places, 1)), 0, 7), 72)
    at = mark(features, at, ((view.players - 2) * 5 + opponent - 1) * 3 + pick(known, 2, chance > 0), 75)
    at = mark(features, at, within(view.cards(opponent), 0, 9) * 4 + known, 40)
    standing = within(view.books(opponent) - view.books(0), -3, 3)
    at = mark(features, at, (standing * 2 + (view.books(opponent) == _best_rival(view))) * 2 + (known != 0), 28)
    rest = within(view.cards(0) - view.count(rank), 0, 3)
    lead = within(view.books(0) - _best_rival(view), -3, 2)
    at = mark(features, at, (rest * 6 + lead) * 3 + within(own + known, 1, 3), 72)
    at = mark(features, at, kind * 7 + within(_room(view, opponent, rank), 0, 6), 63)
    return mark(features, at, kind * 8 + within(places - view.sea, 0, 15) // 2, 72)[0]
