"""The contracts of what `cardsim chart` prints. A game's `printed.py` has one of each, named CARD and PAGE."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

from cardsim.core.game import Game, Rules
from cardsim.text.options import Settings, Value


class GridLayout(ABC):
    """Lays a policy's parameters out as a grid to print, with a row for each number of players."""

    POLICY: str  # the built-in policy whose parameters are the cells
    TITLE: str
    HEADING: str
    ROW_NAME: str  # which players the rows count
    COLUMN_NAME: str  # what the columns count
    COLUMNS: Sequence[str]
    VALUE_NAME: str  # what a cell holds

    @abstractmethod
    def cell_parameters(self, rules: Rules, players: int) -> Mapping[int, Sequence[str | None]]:
        """Returns each row's parameters. A cell that cannot come up under these rules has None."""

    @abstractmethod
    def spell_cell(self, value: float) -> str:
        """Returns a parameter's value as the grid shows it."""


class ChartLayout(GridLayout):
    """The card of `cardsim chart`."""

    @abstractmethod
    def how_to_read(self, swaps: str | None) -> str:
        """Returns how to play by the card, given the command's --swaps."""


class PageLayout(GridLayout):
    """The page of `cardsim chart --page`. Its words must say exactly how its policy plays.

    A habit is a parameter of that policy. It is off by default, and the option lists the values to try.
    """

    HOW_TO_READ: str  # the grid
    # The parameters that every page tunes and that its steps quote, each with a phrase for what it is.
    STEP_PARAMETERS: Mapping[str, str]
    USUAL_PLAY: str  # the game's usual policy in a player's words, such as "always knocking at 25"

    @abstractmethod
    def habits_to_try(self, swaps: str | None) -> Sequence[str]:
        """Returns the habits that the page may have, given the command's --swaps. It may raise InputError."""

    @abstractmethod
    def about_no_habits(self) -> str:
        """Returns what a page assumes if it had no habits to try, and how to try them."""

    @abstractmethod
    def describe_habit(self, habit: str, value: Value) -> tuple[str, str]:
        """Returns a title, and the habit in a player's words."""

    @abstractmethod
    def steps(self, settings: Settings, rules: Rules) -> Sequence[str]:
        """Returns what to do on a turn. `settings` has the page's habits and its STEP_PARAMETERS."""

    @abstractmethod
    def small_print(self, settings: Settings, rules: Rules) -> Sequence[str]:
        """Returns what to do in the rare cases."""


def card_of(game: Game) -> ChartLayout:
    return game.part("printed:CARD", "chart")


def page_of(game: Game) -> PageLayout:
    return game.part("printed:PAGE", "page to print")
