"""The hands to knock at, alone or in a grid: as parameters, and in their form for compiled code."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from itertools import combinations_with_replacement, product
from types import SimpleNamespace
from typing import NamedTuple, cast

import numpy as np

from cardsim.compiled.datatypes import Address, Byte
from cardsim.compiled.jit import inline
from cardsim.compiled.memory import array_at
from cardsim.compiled.words import byte, index, pick_byte, pick_short, short
from cardsim.core.cards import ACE
from cardsim.core.policy import ArrayArgument
from cardsim.games.thirty_one import PLAYERS
from cardsim.games.thirty_one.engine.rules import ABOVE_ANY_VALUE, SharedRules, hand_value, rank_of
from cardsim.games.thirty_one.view import SharedView
from cardsim.text.options import ANY, Option, Settings, Value
from cardsim.text.wording import join_sentences

USUAL_KNOCK = 25

_FEWEST_PLAYERS = PLAYERS[0]
_GRID_ROWS = len(PLAYERS)


def number_option(
    name: str, default: float, meaning: str, tries: tuple[float, ...], span: tuple[float, float] = (0, 32)
) -> Option:
    """Returns a parameter that need not be whole, such as a hand to knock at."""
    return Option(name, default, meaning, span=span, whole=False, tries=tries)


def habit_option(name: str, meaning: str, tries: tuple[int, ...]) -> Option:
    """Returns the whole points of a habit. It is off by default, and `tune` tries that too."""
    return Option(name, 0, meaning, span=(0, 32), tries=(0, *tries))


def threshold_option(tries: tuple[float, ...], remark: str = "") -> Option:
    """Returns the parameter of a policy that has one hand to knock at."""
    meaning = "The player knocks with a hand worth this much or more. Some totals cannot be made."
    option = number_option("knock", USUAL_KNOCK, join_sentences(meaning, remark), tries)
    return replace(option, title="hand to knock at", words={ANY: "knocking at {}"})


class KnockGrid(NamedTuple):
    """The shape of a grid of hands to knock at. It has a row for each number of players left."""

    first_turns: tuple[int, ...]  # each column holds from one of these turns up to the next
    counts_own_turns: bool  # or else everyone's

    def parameter(self, players: int, first_turn: int) -> str:
        """Returns the name of a cell."""
        letter = "c" if self.counts_own_turns else "t"
        return f"p{players}{letter}{first_turn}"

    def options(self, tries: tuple[float, ...]) -> list[Option]:
        """Returns a parameter for each cell, row by row."""
        when = "on its own turn" if self.counts_own_turns else "from turn"
        options = []
        for players, turn in product(PLAYERS, self.first_turns):
            meaning = f"The hand to knock at with {players} players left, {when} {turn}."
            options.append(number_option(self.parameter(players, turn), USUAL_KNOCK, meaning, tries))
        return options

    def encode(self, settings: Settings, house_rules: SharedRules) -> ArrayArgument:
        """Returns the cells as `knock_in_grid` reads them."""
        knocks = [settings[self.parameter(players, turn)] for players, turn in product(PLAYERS, self.first_turns)]
        return ArrayArgument(np.array(encode_knocks(knocks, house_rules), np.uint8))


@inline
def knock_in_grid(view: SharedView, grid: KnockGrid, cells: Address) -> Byte:
    """Returns the hand to knock at now, in half points. It does not branch."""
    columns = len(grid.first_turns)
    knocks = array_at(cells, _GRID_ROWS * columns, np.uint8)
    first_cell = (view.players - _FEWEST_PLAYERS) * columns
    turn = pick_short(grid.counts_own_turns, view.circuit, view.turn)
    knock = byte(0)
    for column in range(columns):
        knock = pick_byte(turn >= short(grid.first_turns[column]), knocks[index(first_cell + column)], knock)
    return knock


def encode_knocks(knocks: Iterable[Value], house_rules: SharedRules) -> list[int]:
    """Turns thresholds into half points. Each becomes the lowest value that reaches it, and that some hand has.

    So thresholds that play alike, such as 22 and 24 in Trettien, get equal arguments.
    """
    # Nobody is ever to move with a hand that ends the round at once.
    never = min(int(house_rules.instant_value), ABOVE_ANY_VALUE)
    thresholds = [*(value for value in attainable_values(house_rules) if value < never), never]
    return [thresholds[bisect_left(thresholds, min(2 * float(knock), never))] for knock in knocks]


def attainable_values(house_rules: SharedRules) -> list[int]:
    """Returns every value that some hand has, in order."""
    return sorted(_values_of_all_hands(house_rules.lowest_card, house_rules.triple_value, house_rules.three_aces_value))


@cache
def _values_of_all_hands(lowest_card: int, triple_value: int, three_aces_value: int) -> frozenset[int]:
    # `hand_value` asks for all the house rules, but reads only these. Most rule sets agree on them.
    scoring_rules = SimpleNamespace(triple_value=int(triple_value), three_aces_value=int(three_aces_value))
    ranks = range(rank_of(int(lowest_card)), ACE + 1)
    values = set()
    for first_rank, second_rank, third_rank in combinations_with_replacement(ranks, 3):
        # Only which cards share a suit matters, so each card needs just one suit more than those before it.
        for second_suit, third_suit in product(range(2), range(3)):
            hand = {4 * first_rank, 4 * second_rank + second_suit, 4 * third_rank + third_suit}
            if len(hand) == 3:
                a, b, c = hand
                values.add(hand_value(a, b, c, cast(SharedRules, scoring_rules)))
    return frozenset(values)
