"""What a job plays, as plain data that can be stored."""

import hashlib
import json
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from cardsim.core.game import Rules


@dataclass(frozen=True)
class Seating:
    """Who sits where in a block: each lineup of entrants, through every rotation, on the same deals."""

    lineups: list[list[int]]
    rotations: int
    mixed: bool = False  # each block shuffles the order round the table
    redrawn: bool = False  # each block also shuffles which entrant is which in the lineups

    @property
    def players(self) -> int:
        return len(self.lineups[0])

    @property
    def entrants(self) -> int:
        return max(map(max, self.lineups)) + 1

    @property
    def games(self) -> int:
        return len(self.lineups) * self.rotations

    def held(self, entrant: int) -> int:
        """The seats that an entrant holds in one block."""
        return sum(lineup.count(entrant) for lineup in self.lineups) * self.rotations

    def blocks_for(self, games: int) -> int:
        return -(-games // self.games)


def one_table(lineup: list[int], keep_order: bool = False) -> Seating:
    distinct = len(set(lineup))
    return Seating([lineup], len(lineup) if distinct > 1 else 1, mixed=distinct > 2 and not keep_order)


def one_against_field(players: int) -> Seating:
    return one_table([0] + [1] * (players - 1))


def league_seating(entrants: int, players: int) -> Seating:
    """In every block each entrant holds every seat equally often."""
    starts = range(1 if entrants == players else entrants)
    lineups = [[(start + seat) % entrants for seat in range(players)] for start in starts]
    return Seating(lineups, players, mixed=True, redrawn=True)


@dataclass(frozen=True)
class Cell:
    """One table of a job: its entrants as they were spelled, what they really are, and its rules."""

    policies: list[str]
    identities: list[str]
    rules: Rules

    @property
    def is_level(self) -> bool:
        """Whether all entrants play alike, so that each wins exactly par."""
        return len(set(self.identities)) == 1


@dataclass(frozen=True)
class Plan:
    """Cells that meet the same deals: blocks `start` to `stop` of one of the seed's streams."""

    stage: str  # the part that the job has in its study
    cells: list[Cell]
    seating: Seating
    seed: int
    stop: int
    start: int = 0
    stream: str = "main"
    # "games"; "series", whose block is a whole series, scored at each of `lengths`; or "hands", only dealt.
    kind: str = "games"
    lengths: list[int] = field(default_factory=list)
    history: bool = False  # also keep the sums as they stood after 8, 16, 32, ... blocks
    labels: dict[str, Any] = field(default_factory=dict)  # what the study needs to read the results

    @property
    def players(self) -> int:
        return self.seating.players

    @property
    def games_per_block(self) -> int:
        """In one cell."""
        return self.seating.games * max(self.lengths, default=1)

    @property
    def signature(self) -> str:
        """Returns a hash of all but `stop`. It covers every default, so it differs between releases."""
        return hashlib.sha256(json.dumps(asdict(self) | {"stop": 0}, sort_keys=True).encode()).hexdigest()

    @property
    def resume_key(self) -> "Plan":
        """Returns what decides the games played, without `stop` and without the bots' code.

        Identities and labels are left out. They spell out defaults, and a later release may add to those.
        """
        cells = [replace(cell, identities=[]) for cell in self.cells]
        return replace(self, cells=cells, stop=0, labels={})

    @classmethod
    def from_stored(cls, stored: dict[str, Any], default_rules: Rules) -> "Plan":
        """Reads a stored plan. A house rule that is newer than the file takes its default."""
        cells = [
            Cell(cell["policies"], cell["identities"], {**default_rules, **cell["rules"]}) for cell in stored["cells"]
        ]
        return replace(cls(**stored), cells=cells, seating=Seating(**stored["seating"]))
