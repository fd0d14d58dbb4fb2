"""What the cards and the pages of Trettien and Scat share. Each prints a grid of the hands to knock at."""

import math
from collections.abc import Mapping
from itertools import pairwise

from cardsim.core.game import Rules
from cardsim.core.printed import ChartLayout, GridLayout, PageLayout
from cardsim.games.thirty_one import PLAYERS
from cardsim.games.thirty_one.engine.rules import first_knocking_turn
from cardsim.games.thirty_one.policies import KnockGrid
from cardsim.text.options import Value
from cardsim.text.wording import counted


class KnockLayout(GridLayout):
    ROW_NAME = "players left"
    VALUE_NAME = "knock"

    def __init__(self, policy: str, grid: KnockGrid) -> None:
        self._grid = grid
        self._stretches = [(first, following - 1) for first, following in pairwise((*grid.first_turns, math.inf))]
        self.POLICY = policy
        self.COLUMN_NAME = "your_turn" if grid.counts_own_turns else "turn"
        self.COLUMNS = [_heading(first, last) for first, last in self._stretches]

    def cell_parameters(self, rules: Rules, players: int) -> dict[int, list[str | None]]:
        return {left: self._row(rules, left) for left in range(PLAYERS[0], players + 1)}

    def _row(self, rules: Rules, players: int) -> list[str | None]:
        """A stretch of turns in which nobody may knock has None."""
        turns_per_step = players if self._grid.counts_own_turns else 1
        row = []
        for first, last in self._stretches:
            is_too_early = last * turns_per_step < first_knocking_turn(rules, players)
            is_past_stall = first * turns_per_step > players * int(rules["max_circuits"])
            row.append(None if is_too_early or is_past_stall else self._grid.parameter(players, int(first)))
        return row

    def spell_cell(self, value: float) -> str:
        return f"{value:g}"


def _heading(first: float, last: float) -> str:
    if last == math.inf:
        return f"{first}+"
    return str(first) if first == last else f"{first}–{last}"


class KnockCard(KnockLayout, ChartLayout):
    TITLE = "Knock chart"


class KnockPage(KnockLayout, PageLayout):
    TITLE = "A page to play by"
    HEADING = "Knock with this hand or better"
    HOW_TO_READ = "Count only your own turns, and start again in each round."
    # Each habit's title and words. The words may hold its {value}, or that as {points}.
    WORDS: Mapping[str, tuple[str, str]]

    def describe_habit(self, habit: str, value: Value) -> tuple[str, str]:
        title, words = self.WORDS[habit]
        return title, words.format(value=value, points=counted(int(value), "point"))


def winning_hand(rules: Rules) -> str:
    return "three aces, or else 31" if rules["three_aces"] == "fire" else "31"
