"""Who sits where in a block of games."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Seating:
    """A block plays each lineup through its rotations, all on the same deals. The fields are stored by these names."""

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
