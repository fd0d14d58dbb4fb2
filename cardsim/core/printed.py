"""The contracts of what `cardsim chart` prints. A game's `printed.py` has CARD, PAGE, and GRIDS for all its grids."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cardsim.core.game import Game, Rules
from cardsim.text.options import Settings
from cardsim.text.sayings import Saying

# In a cell, in place of a number that no hand reaches.
NEVER = "never"


class Face(NamedTuple):
    """A card in a picture."""

    rank: str
    suit: str  # its symbol
    label: str = ""  # stands below it, such as "give" or "take"


class Picture(NamedTuple):
    piles: Mapping[str, Sequence[Face]]  # by their headings, such as "your hand"
    caption: str


@dataclass(frozen=True)
class Step:
    """One rule of a page. A player follows the first that fits."""

    title: str
    words: str
    example: Picture | None
    numbers: Mapping[str, str] = field(default_factory=dict)  # shown large, by when each holds
    habit: str = ""  # the parameter that turns it on, if there is one


@dataclass(frozen=True, kw_only=True)
class PrintedPage:
    """A way to play that fits one sheet of paper."""

    heading: str
    result: str  # what playing by it wins, roughly
    card_values: Picture
    steps: Sequence[Step]
    small_print: str  # what to do in the rare cases
    evidence: str  # whom and which rules it is for, and how sure its figures are
    doubts: Sequence[Saying]  # the part of that which tells how sure its numbers are


class GridLayout(ABC):
    """Lays a policy's parameters out as a grid, with a row for each number of players."""

    POLICY: str  # the built-in policy whose parameters are the cells
    ROW_NAME: str  # which players the rows count
    COLUMN_NAME: str  # what the columns count
    COLUMNS: Sequence[str]
    VALUE_NAME: str  # what a cell holds
    ABOUT_SIMPLE_RULE: str  # why its numbers differ from those of the simplest good way to play

    @abstractmethod
    def cell_parameters(self, rules: Rules, players: int) -> Mapping[int, Sequence[str | None]]:
        """Returns each row's parameters. Cells may share one. A cell that cannot come up under these rules has None."""

    @abstractmethod
    def spell_cell(self, value: float, rules: Rules) -> str:
        """Returns a parameter's value as people read it."""


class ChartLayout(GridLayout):
    """The card of `cardsim chart`."""

    HEADING: str

    @abstractmethod
    def how_to_read(self, swaps: str | None) -> str:
        """Returns how to play by the card, given the command's --swaps."""


class PageLayout(GridLayout):
    """The page of `cardsim chart --page`. Its words and pictures must say exactly how its policy plays."""

    HABITS: Sequence[str]  # the policy's switches
    NUMBERS: Mapping[str, str]  # its other parameters, each with words to follow "the best"
    STEP_PARAMETERS: Sequence[str]  # those of them that are in no cell
    USUAL_PLAY: str  # the game's usual policy in a player's words, such as "always knocking at 25"

    def habits_to_try(self, swaps: str | None) -> Sequence[str]:
        """Returns the habits that the page may have, given the command's --swaps. It may raise InputError."""
        return self.HABITS

    @abstractmethod
    def card_values(self, rules: Rules) -> Picture:
        """Returns what each card and a hand are worth."""

    @abstractmethod
    def steps(self, settings: Settings, rules: Rules) -> Sequence[Step]:
        """Returns what to do on a turn. `settings` lacks the parameters of cells that cannot come up."""

    @abstractmethod
    def small_print(self, settings: Settings, rules: Rules) -> str:
        """Returns what to do in the rare cases."""


def card_of(game: Game) -> ChartLayout:
    return game.part("printed:CARD", "chart")


def page_of(game: Game) -> PageLayout:
    return game.part("printed:PAGE", "page to print")


def grid_of(game: Game, policy: str) -> GridLayout:
    """Returns the grid of a built-in policy."""
    grids: Sequence[GridLayout] = game.part("printed:GRIDS")
    return next(grid for grid in grids if policy == grid.POLICY)
