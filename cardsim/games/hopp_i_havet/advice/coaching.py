"""Hopp i havet's part in reviews."""

from typing import NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Longs
from cardsim.core import cards
from cardsim.core.belief import Reason, shares_over_worlds
from cardsim.games.hopp_i_havet.engine.hands import all_of_rank
from cardsim.games.hopp_i_havet.engine.moves import asked_opponent, asked_rank
from cardsim.games.hopp_i_havet.match import HoppIHavetMatch
from cardsim.games.hopp_i_havet.view import LOWEST_RANK, RANKS

# One ask counts as likelier to hit than another if the chances are at least this far apart.
_CLEARLY_LIKELIER = 0.1


class _AskFacts(NamedTuple):
    """What the asker knows about an ask."""

    opponent: int
    rank: int  # from 0
    known_cards: int  # that the opponent is known to hold
    makes_book: bool  # with those
    must_miss: bool
    is_secret: bool  # whether nobody knows that the asker holds the rank


def _facts_of(match: HoppIHavetMatch, move: int) -> _AskFacts:
    view = match.view
    opponent = int(asked_opponent(move))
    rank = int(asked_rank(move)) + LOWEST_RANK
    known = view.known(opponent, rank)
    placed = view.count(rank) + view.laid(rank) + sum(view.known(each, rank) for each in range(1, view.players))
    has_secrets = view.cards(opponent) > sum(view.known(opponent, each) for each in RANKS)
    return _AskFacts(
        opponent=opponent,
        rank=rank - LOWEST_RANK,
        known_cards=known,
        makes_book=view.count(rank) + known >= view.book_size,
        must_miss=known == 0 and (placed == 4 or not has_secrets or view.draws_since_none(opponent, rank) == 0),
        is_secret=view.known(0, rank) == 0,
    )


def face_value(match: HoppIHavetMatch, move: int) -> float:
    return _facts_of(match, move).known_cards


def fact_against(match: HoppIHavetMatch, move: int, better: int, worlds: Longs) -> Reason | None:
    ask = _facts_of(match, move)
    better_ask = _facts_of(match, better)

    def about(each: _AskFacts) -> dict[str, object]:
        return {"seat": match.seats_by_offset[each.opponent] + 1, "rank": cards.RANKS[each.rank]}

    if better_ask.known_cards > 0 and ask.known_cards == 0:
        return Reason("misses_book" if better_ask.makes_book else "misses_sure_hit", about(better_ask))
    hits = [worlds[:, each.opponent] & all_of_rank(each.rank) != 0 for each in (ask, better_ask)]
    if ask.must_miss and hits[1].any():
        return Reason("sure_miss", about(ask))
    shares = shares_over_worlds(np.array(hits, float))
    if shares.difference(1, 0).low >= _CLEARLY_LIKELIER:
        return Reason("hits_less", {"chance": shares.interval(0), "better_chance": shares.interval(1)})
    if ask.is_secret and not better_ask.is_secret:
        return Reason("shows_rank", {"rank": cards.RANKS[ask.rank]})
    return None


def kind_of_position(match: HoppIHavetMatch) -> str:
    has_sure_hit = any(_facts_of(match, move).known_cards > 0 for move in match.legal_moves())
    return "with a sure hit" if has_sure_hit else "with no sure hit"


def kind_of_move(match: HoppIHavetMatch, move: int) -> str:
    ask = _facts_of(match, move)
    if ask.known_cards > 0:
        return "takes a sure hit"
    return "asks for a secret rank" if ask.is_secret else "asks for a shown rank"
