"""The contracts of a game's smaller parts. A module fulfils one by having its functions and constants.

The larger parts have files of their own: `match`, `belief`, `worlds`, `training`, `view_data` and `encoding`.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol, TypeVar

from cardsim.compiled.datatypes import Address, Longs
from cardsim.compiled.state import State
from cardsim.compiled.views import BaseSeen
from cardsim.core.batch import Batch
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import Rules
from cardsim.text.options import Settings, Value

HiddenT_contra = TypeVar("HiddenT_contra", bound=State, contravariant=True)
SeenT_contra = TypeVar("SeenT_contra", bound=BaseSeen, contravariant=True)


class Driver(Protocol):
    """Plays whole batches."""

    def play_games(self, rules: Rules, batch: Batch, policies: CompiledPolicies, memory: Address) -> int:
        """Plays every game, and fills in the batch's places and counts. `memory` is the room for the bots' memory.

        Returns NO_FAULT, or else stops and returns the number of a game that had an illegal move.
        """


class Turns(Protocol[HiddenT_contra, SeenT_contra]):
    """Plays one turn in every lane. Compiled code calls these functions.

    An episode is the play from one deal until its cards are done with: a round, or else the whole game.
    """

    def any_playing(self, hidden: HiddenT_contra) -> bool:
        """Tells whether any lane's episode goes on."""

    def open_turn(self, hidden: HiddenT_contra, seen: SeenT_contra) -> None:
        """Shows each mover their position, and names their policy in `seen.entrant`."""

    def play_moves(self, hidden: HiddenT_contra, seen: SeenT_contra) -> bool:
        """Makes the moves in `seen.move`. If any is illegal, it makes none and returns False."""


AnyTurns = Turns[Any, Any]


class Odds(Protocol):
    """Sorts dealt hands into kinds, which are small whole numbers."""

    MEASURE: str  # what tells the kinds apart, such as "hand value"

    def measure_of(self, kind: int) -> int | float:
        """Returns the figure that users know a kind by."""

    def count_hands(self, rules: Rules, players: int) -> dict[int, int]:
        """Returns how many of all possible hands are of each kind, lowest kind first."""

    def dealt_kinds(self, rules: Rules, players: int, deal_keys: Longs) -> Longs:
        """Returns the kind of the last player's first hand in each game, as the engine deals it."""


class GridLayout(Protocol):
    """Lays a policy's parameters out as a grid to print, with a row for each number of players."""

    POLICY: str  # the built-in policy whose parameters are the cells
    TITLE: str
    HEADING: str
    ROW_NAME: str  # which players the rows count
    COLUMN_NAME: str  # what the columns count
    COLUMNS: Sequence[str]
    VALUE_NAME: str  # what a cell holds

    def cell_parameters(self, rules: Rules, players: int) -> Mapping[int, Sequence[str | None]]:
        """Returns each row's parameters. A cell that cannot come up under these rules has None."""

    def spell_cell(self, value: float) -> str:
        """Returns a parameter's value as the grid shows it."""


class ChartLayout(GridLayout, Protocol):
    """The card of `cardsim chart`."""

    def how_to_read(self, swaps: str | None) -> str:
        """Returns how to play by the card, given the command's --swaps."""


class PageLayout(GridLayout, Protocol):
    """The page of `cardsim chart --page`. Its words must say exactly how its policy plays.

    A habit is a parameter of that policy. It is off by default, and the option lists the values to try.
    """

    HOW_TO_READ: str  # the grid
    # The parameters that every page tunes and that its steps quote, each with a phrase for what it is.
    STEP_PARAMETERS: Mapping[str, str]
    USUAL_PLAY: str  # the game's usual policy in a player's words, such as "always knocking at 25"

    def habits_to_try(self, swaps: str | None) -> Sequence[str]:
        """Returns the habits that the page may have, given the command's --swaps. It may raise InputError."""

    def about_no_habits(self) -> str:
        """Returns what a page assumes if it had no habits to try, and how to try them."""

    def describe_habit(self, habit: str, value: Value) -> tuple[str, str]:
        """Returns a title, and the habit in a player's words."""

    def steps(self, settings: Settings, rules: Rules) -> Sequence[str]:
        """Returns what to do on a turn. `settings` has the page's habits and its STEP_PARAMETERS."""

    def small_print(self, settings: Settings, rules: Rules) -> Sequence[str]:
        """Returns what to do in the rare cases."""
