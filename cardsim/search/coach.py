"""The coach's choice of move. It is the strongest network's, unless the search gives good reason for another."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from cardsim.compiled.rng import child_key
from cardsim.core.belief import BLOCKS
from cardsim.core.builtin import builtin_policy
from cardsim.core.coach import BETWEEN_PEOPLE
from cardsim.core.game import Game
from cardsim.core.match import BaseMatch
from cardsim.core.people import described_seats
from cardsim.search.ratings import RIVALS, Ratings, rate_rivals, rollout_cost_at, rounded_samples
from cardsim.search.table import Table
from cardsim.text.options import Value

# Of the rollouts for one move at effort 1. See `cardsim.search.ratings`.
_WORK = 5_000_000
_PART_FOR_PICKING = 0.4
# A move must beat the network's by so many standard errors, and then by this part of a fair share.
_STANDARD_ERRORS = 1
_LEAST_GAIN = 0.008
_FIRST_STREAM = -(1 << 41)  # of the policies' key. No other policy draws from those.


def coach_move(match: BaseMatch, effort: float, people: str) -> int:
    """Plays as the policy `coach`. `people` has those whom it knows, each as NAME=POLICY."""
    moves = match.legal_moves()
    if len(moves) == 1:
        return moves[0]
    names = tuple(player.name for player in match.seated_players) or match.names
    table = _table_for(match.game, tuple(match.rules.items()), names, people).at(match)
    usual = table.usual_move(match)
    if table.unexplained:
        return usual

    rollouts = effort * _WORK / rollout_cost_at(match, table)
    to_pick = rounded_samples(_PART_FOR_PICKING * rollouts / len(moves), BLOCKS)
    to_measure = rounded_samples((1 - _PART_FOR_PICKING) * rollouts / (1 + RIVALS), BLOCKS)
    key = child_key(int(match.seen.policy_key[0]), _FIRST_STREAM - match.view._decision_number)
    ratings = rate_rivals(match, table, usual, to_pick, to_measure, key)
    return _choose(ratings, usual, table, match.view.players) if ratings else usual


def _choose(ratings: Ratings, usual: int, table: Table, players: int) -> int:
    """Returns the coach's move among those that were rated. `usual` is the network's."""
    shares = ratings.wins
    place = ratings.moves.index(usual)
    gains = shares.means - shares.means[place]
    errors = shares.difference_deviations[place] / np.sqrt(shares.blocks)
    supported = table.trust * gains - _STANDARD_ERRORS * errors
    return ratings.moves[int(supported.argmax())] if supported.max() > _LEAST_GAIN / players else usual


@lru_cache(maxsize=16)
def _table_for(game: Game, rules: tuple[tuple[str, Value], ...], names: tuple[str, ...], people: str) -> Table:
    typed = [each.partition("=") for each in people.split(BETWEEN_PEOPLE) if each]
    persons = [replace(builtin_policy(game, spelling), name=name) for name, _, spelling in typed]
    return Table(game, dict(rules), [None] * len(names), described=described_seats(persons, names))
