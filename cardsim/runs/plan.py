"""What a job plays, as plain data. The fields are stored by these names."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from cardsim.core.game import MAIN_STREAM, Rules
from cardsim.core.policy import Player
from cardsim.stats.estimate import divide_rounding_up

# For measuring a candidate that was picked on the main stream.
FRESH_STREAM = "fresh"


@dataclass(frozen=True)
class Seating:
    """A block plays each lineup through its rotations, all on the same deals."""

    lineups: list[list[int]]  # each lists the entrants round the table
    rotations: int
    mixed: bool = False  # whether each block shuffles the order round the table
    redrawn: bool = False  # whether each block also shuffles which entrant is which in the lineups

    @property
    def players(self) -> int:
        return len(self.lineups[0])

    @property
    def entrants(self) -> int:
        return 1 + max(entrant for lineup in self.lineups for entrant in lineup)

    @property
    def games(self) -> int:
        """The games in one block."""
        return len(self.lineups) * self.rotations

    def seats_held(self, entrant: int) -> int:
        """Returns how many seats an entrant holds, over all games of one block."""
        return sum(lineup.count(entrant) for lineup in self.lineups) * self.rotations


def one_lineup(lineup: list[int], keep_order: bool = False) -> Seating:
    """Moves one lineup through all seats. It also mixes the neighbours, unless all but the first are one entrant."""
    rotations = len(lineup) if len(set(lineup)) > 1 else 1
    return Seating([lineup], rotations, mixed=len(set(lineup[1:])) > 1 and not keep_order)


def all_alike(players: int) -> Seating:
    return one_lineup([0] * players)


def league_seating(entrants: int, players: int) -> Seating:
    """Gives each entrant every seat equally often in every block."""
    first_entrants = range(1 if entrants == players else entrants)
    lineups = [[(first + seat) % entrants for seat in range(players)] for first in first_entrants]
    return Seating(lineups, rotations=players, mixed=True, redrawn=True)


class Pace(NamedTuple):
    """The seconds that people take."""

    turn: float
    deal: float


@dataclass(frozen=True)
class Cell:
    """Some policies under one set of rules. Each list has an item per entrant."""

    policies: list[str]  # as they were spelled
    identities: list[str]  # equal for those that play alike
    rules: Rules
    names: list[str] = field(default_factory=list)  # of the players. It is empty if none has one.

    @property
    def entrants(self) -> list[Player]:
        names = self.names or [""] * len(self.policies)
        return [Player(name, policy) for name, policy in zip(names, self.policies, strict=True)]

    @property
    def all_play_alike(self) -> bool:
        """Whether each entrant wins exactly par, since all play alike."""
        return len(set(self.identities)) == 1


@dataclass(frozen=True)
class Plan:
    """Cells that meet the same deals: the blocks from `start` up to `stop` of one of the seed's streams."""

    stage: str  # the part that the job has in its study
    cells: list[Cell]
    seating: Seating
    seed: int
    stop: int
    start: int = 0
    stream: str = MAIN_STREAM
    kind: str = "games"  # as the job's class names it
    lengths: list[int] = field(default_factory=list)  # at which a series is scored
    history: bool = False  # whether to keep the sums as they stood after 8, 16, 32, ... blocks
    labels: Mapping[str, Any] = field(default_factory=dict)  # what the study needs to read the job, as JSON data
    neighbours: bool = False  # whether to sum what it is worth to sit after each entrant
    pace: Pace | None = None  # at which to sum how long the games take

    @property
    def players(self) -> int:
        return self.seating.players

    @property
    def blocks(self) -> int:
        return self.stop - self.start

    @property
    def series_length(self) -> int:
        """The deals in one block: more than one only in a series."""
        return max(self.lengths, default=1)

    @property
    def games_per_block(self) -> int:
        """In one cell."""
        return self.seating.games * self.series_length

    @property
    def total_games(self) -> int:
        """In all cells."""
        return self.games_in(self.blocks)

    def games_in(self, blocks: int) -> int:
        """Returns the games of so many blocks, in all cells."""
        return blocks * self.games_per_block * len(self.cells)

    @property
    def resume_key(self) -> "Plan":
        """What decides the games played, without `stop` and without the bots' code.

        Identities and labels are left out. They spell out defaults, so a new parameter would change them.
        """
        cells = [replace(cell, identities=[]) for cell in self.cells]
        return replace(self, cells=cells, stop=0, labels={})

    def blocks_for(self, games: int) -> int:
        """Returns the fewest blocks that give each cell so many games."""
        return divide_rounding_up(games, self.games_per_block)
