"""A grid of the hands to knock at, by the number of players left and by stretches of turns."""

from itertools import pairwise

import numpy as np

from cardsim.compiled.datatypes import Address, Byte
from cardsim.compiled.jit import inline
from cardsim.compiled.memory import array_at
from cardsim.compiled.words import byte, index, pick_byte, short
from cardsim.core.game import Rules
from cardsim.games.thirty_one import PLAYERS
from cardsim.games.thirty_one.engine.rules import first_knocking_turn
from cardsim.games.thirty_one.policies.knock_values import knock_option
from cardsim.games.thirty_one.view import SharedView
from cardsim.text.options import Option

_FEWEST_PLAYERS = PLAYERS[0]
_ROWS = len(PLAYERS)


@inline
def knock_in_grid(view: SharedView, address: Address, first_turns: tuple[int, ...], turn: int) -> Byte:
    """Returns the hand to knock at, in half points. The grid has a column from each of `first_turns` on.

    It does not branch.
    """
    columns = len(first_turns)
    knocks = array_at(address, _ROWS * columns, np.uint8)
    first_cell = (view.players - _FEWEST_PLAYERS) * columns
    knock = byte(0)
    for column in range(columns):
        knock = pick_byte(short(turn) >= short(first_turns[column]), knocks[index(first_cell + column)], knock)
    return knock


def column_headings(first_turns: tuple[int, ...]) -> list[str]:
    """Returns headings such as "1", "2–3" and "4+"."""
    headings = []
    for first, following in pairwise(first_turns):
        headings.append(str(first) if following == first + 1 else f"{first}–{following - 1}")
    return [*headings, f"{first_turns[-1]}+"]


# A grid whose columns count the player's own turns


def _own_turn_name(players: int, own_turn: int) -> str:
    return f"p{players}c{own_turn}"


def own_turn_options(own_turns: tuple[int, ...], tries: tuple[float, ...]) -> list[Option]:
    """Returns a parameter for each cell, row by row."""
    return [
        knock_option(
            _own_turn_name(players, turn),
            f"The hand to knock at with {players} players left, on its own turn {turn}.",
            tries,
        )
        for players in PLAYERS
        for turn in own_turns
    ]


def own_turn_parameters(own_turns: tuple[int, ...], rules: Rules, players: int) -> dict[int, list[str | None]]:
    """Returns the parameters for each number of players left. A turn on which nobody may knock has None."""

    def parameter(left: int, own_turn: int) -> str | None:
        is_too_early = own_turn * left < first_knocking_turn(rules, left)
        is_past_stall = own_turn > int(rules["max_circuits"])
        return None if is_too_early or is_past_stall else _own_turn_name(left, own_turn)

    return {left: [parameter(left, turn) for turn in own_turns] for left in range(_FEWEST_PLAYERS, players + 1)}
