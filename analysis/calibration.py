"""Sets what advice predicts beside what the real cards give. docs/methods.md sums up what `make calibration` prints.

python -m analysis.calibration [POSITIONS_PER_ROW]

Each position comes from a game of its own, in which one policy has every seat. It is picked before the game is played.
"""

import sys
from collections.abc import Iterable, Sequence
from itertools import islice
from random import Random
from typing import Any, NamedTuple

import numpy as np

from analysis.shared.games import HOPP_I_HAVET, SCAT, TITLES, TRETTIEN
from cardsim.api.single_games import traced_matches
from cardsim.bots.reader import PolicyReader
from cardsim.coaching.advice import advised_ratings
from cardsim.compiled.datatypes import Longs
from cardsim.compiled.threads import map_on_threads
from cardsim.core.belief import belief_of
from cardsim.core.cards import spell
from cardsim.core.game import find_game
from cardsim.core.match import BaseMatch
from cardsim.core.records import read_position
from cardsim.games.hopp_i_havet.engine.hands import all_of_rank
from cardsim.games.hopp_i_havet.view import LOWEST_RANK, Move
from cardsim.games.thirty_one.advice.worlds import HANDS
from cardsim.games.thirty_one.hands import values_of
from cardsim.runs.workers import read_threads
from cardsim.search.table import Table
from cardsim.stats.estimate import Estimate
from cardsim.stats.intervals import mean_points

POSITIONS_PER_ROW = 1200
FLAGS, RECORD = "flags", "record"
EARLY, LATE = "early", "late"
# The moves that have been made, for each player at the table.
MOVES_MADE = {
    TRETTIEN: {EARLY: (0, 1), LATE: (1, 3)},
    SCAT: {EARLY: (0, 2), LATE: (2, 8)},
    HOPP_I_HAVET: {EARLY: (0, 3), LATE: (3, 10)},
}
# A round of 31 then decides more of the game.
RULES = {TRETTIEN: {"lives": 1}, SCAT: {"lives": 1}, HOPP_I_HAVET: {}}
SAMPLES = 512


class Kind(NamedTuple):
    game: str
    source: str
    stage: str


# In Hopp i havet, flags give only the first ask. That is read as a record.
KINDS = [
    Kind(game, source, stage)
    for game in (TRETTIEN, SCAT, HOPP_I_HAVET)
    for source in ((RECORD,) if game == HOPP_I_HAVET else (RECORD, FLAGS))
    for stage in (EARLY, LATE)
]


class Forecast(NamedTuple):
    chance: float
    outcome: float


class Position(NamedTuple):
    kind: Kind
    players: int
    cards: list[Forecast]  # that each opponent's hand beats the mover's, or that each ask hits
    win: Forecast  # after the move that was made
    is_doubted: bool  # whether the advice said that the opponents would hardly have left it


def try_position(kind: Kind, number: int, policies: Sequence[str]) -> Position:
    """The table sizes and the policies take turns."""
    sizes = find_game(kind.game).players
    players = sizes[number % len(sizes)]
    policy = policies[number // len(sizes) % len(policies)]
    real, move, winners = _real_position(kind, players, policy, Random(f"{kind}/{number}"))
    shown = real if kind.source == RECORD else _as_typed(real)

    player = PolicyReader(real.game).read(policy)
    table = Table(real.game, real.rules, [player] * players, own=player, to_the_end=True)
    ratings = advised_ratings(shown, table, seed=number, samples=SAMPLES)
    [real_world] = belief_of(real.game).real_worlds(real, 64, key=0)[:1]
    worlds = np.vstack([ratings.belief.worlds, real_world])
    facts = _hits(real, worlds) if kind.game == HOPP_I_HAVET else _better_hands(real, worlds)
    return Position(
        kind=kind,
        players=players,
        cards=[Forecast(float(fact[:-1].mean()), float(fact[-1])) for fact in facts],
        win=Forecast(ratings.wins.means[ratings.moves.index(move)], (real.view.seat in winners) / len(winners)),
        is_doubted=bool(ratings.belief.misfits),
    )


def _real_position(kind: Kind, players: int, policy: str, random: Random) -> tuple[BaseMatch, int, list[int]]:
    """Returns a position of a first round, the move that was made there, and the game's winners."""
    fewest, most = MOVES_MADE[kind.game][kind.stage]
    while True:
        moves_made = random.randrange(fewest * players, most * players)
        seed = random.randrange(2**31)
        table = {"policies": policy, "players": players, "rules": RULES[kind.game], "seed": seed}
        [(_, game)] = traced_matches(kind.game, games=None, number=1, **table)
        if moves_made < len(game.rounds[0].moves):
            before, move = next(islice(game.past_moves(), moves_made, None))
            return before, move, game.winners


def _as_typed(real: Any) -> BaseMatch:
    """Returns the position from the flags that a player would type."""
    view = real.view
    flags = {"hand": spell(view.hand), "players": view.players, "rules": real.rules, "turn": view.turn}
    flags["knocked_by"] = view.knocker + 1 if view.knocked else None
    if real.game.name == TRETTIEN:
        flags["middle"] = spell(view.middle)
    else:
        flags |= {"top": spell([view.top]), "drawn": spell([view.drawn]) if view.must_discard else None}
    return read_position(real.game.name, None, **flags)


def _better_hands(real: Any, worlds: Longs) -> list[Any]:
    values = [values_of(worlds[:, HANDS + each], real.seen.house_rules) for each in range(real.view.players)]
    own = values.pop(real.seen.offset)
    return [other > own for other in values]


def _hits(real: Any, worlds: Longs) -> list[Any]:
    """Asks that are known to hit are left out."""
    asks = [ask for ask in map(Move, real.legal_moves()) if real.view.known(ask.opponent, ask.rank) == 0]
    return [worlds[:, ask.opponent] & all_of_rank(ask.rank - LOWEST_RANK) != 0 for ask in asks]


def try_positions(kind: Kind, count: int, policies: Sequence[str], threads: int = 1) -> list[Position]:
    return map_on_threads(lambda number: try_position(kind, number, policies), range(count), threads)


class Score(NamedTuple):
    predicted: float
    gap: Estimate  # what came true, less what was predicted

    def __str__(self) -> str:
        return f"{self.predicted:.0%}, {self.gap}"


def score(forecasts_by_position: Iterable[list[Forecast]]) -> Score:
    """The forecasts of one position are not independent, so they count as one."""
    means = np.array([np.mean(forecasts, axis=0) for forecasts in forecasts_by_position if forecasts])
    gaps = means[:, 1] - means[:, 0]
    return Score(float(means[:, 0].mean()), mean_points(len(gaps), float(gaps.mean()), float(gaps.var())))


def scores(positions: Sequence[Position]) -> dict[str, Score]:
    """Low and high chances are scored apart, so that errors in the two cannot cancel."""
    divide = np.mean([forecast.chance for position in positions for forecast in position.cards])
    return {
        "low chances": score([each for each in position.cards if each.chance <= divide] for position in positions),
        "high chances": score([each for each in position.cards if each.chance > divide] for position in positions),
        "the win": score([position.win] for position in positions),
    }


def main(count: int) -> None:
    rows = {}
    for kind in KINDS:
        game = find_game(kind.game)
        positions = try_positions(kind, count, [game.usual_policy, "expert:level=2"], read_threads(None))
        rows[f"{TITLES[kind.game]}, {kind.source}, {kind.stage}"] = positions
    everything = [position for positions in rows.values() for position in positions]
    for players in sorted({position.players for position in everything}):
        rows[f"all with {players} players"] = [position for position in everything if position.players == players]

    print("| positions | count | low chances | high chances | the win |\n|---|---|---|---|---|")
    for name, positions in rows.items():
        print(f"| {name} | {len(positions):,} | {' | '.join(map(str, scores(positions).values()))} |")
    for source in (RECORD, FLAGS):
        doubted = [position.is_doubted for position in everything if position.kind.source == source]
        print(f"\nFrom {source}, {sum(doubted)} of {len(doubted):,} real positions were doubted.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else POSITIONS_PER_ROW)
