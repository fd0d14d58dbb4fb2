"""The knock chart: a threshold for each number of players left and each stretch of turns."""

from typing import Any

import numpy as np

from cardsim.compiled.jit import inline
from cardsim.compiled.memory import array_at
from cardsim.compiled.words import Array, byte, index, pick_byte, short
from cardsim.core.game import Rules
from cardsim.core.policy import Builtin
from cardsim.games.trettien import GAME
from cardsim.games.trettien.policies.threshold import KNOCKS, as_values, threshold
from cardsim.games.trettien.view import View
from cardsim.text.options import Option

TITLE, HEADING, CORNER = "Knock chart", "Trettien: knock with this hand or better", "players\nleft"
HOW_TO_READ = (
    "Count everyone's turns in the round. Take 31 if you can; or else knock with the chart's hand or better; "
    "or else make your best swap if it gains; or else pass."
)
_FIRST_TURNS = (1, 3, 5, 7, 10, 15)
COLUMNS = ("1–2", "3–4", "5–6", "7–9", "10–14", "15+")
_STRETCHES = len(_FIRST_TURNS)
_CELLS = len(GAME.players) * _STRETCHES


def _name(players: int, turn: int) -> str:
    return f"p{players}t{turn}"


def spell(knock: float) -> str:
    return "never" if knock >= 31 else "any" if knock <= 8 else f"{knock:g}".replace(".5", "½")


def cells(rules: Rules, players: int) -> dict[int, list[str | None]]:
    """The parameter in each cell of the card, or None where the rules allow no knock."""

    def is_open(left: int, first: int, following: float) -> bool:
        too_early = rules["knock_from"] == "second_circuit" and following <= left + 1
        return not too_early and first <= left * int(rules["max_circuits"])

    stretches = list(zip(_FIRST_TURNS, (*_FIRST_TURNS[1:], np.inf), strict=True))
    return {
        left: [_name(left, first) if is_open(left, first, following) else None for first, following in stretches]
        for left in range(2, players + 1)
    }


@inline
def chart(view: View, address: int) -> int:
    """Plays as threshold, with the hand to knock at read from a chart. `cardsim chart` fills it in."""
    knocks, row = array_at(address, _CELLS, np.uint8), (view.players - 2) * _STRETCHES
    turn, knock = short(view.turn), byte(0)
    for stretch in range(_STRETCHES):
        knock = pick_byte(turn >= short(_FIRST_TURNS[stretch]), knocks[index(row + stretch)], knock)
    return threshold(view, knock)


def _as_table(settings: dict[str, Any], rules: Rules) -> tuple[Array]:
    return (np.array(as_values(settings, rules), np.uint8),)


_OPTIONS = tuple(
    Option(
        _name(players, turn),
        25,
        f"The hand to knock at with {players} players left, from turn {turn}.",
        span=(0, 32),
        whole=False,
        tries=(8, 11, 15, *KNOCKS),
    )
    for players in GAME.players
    for turn in _FIRST_TURNS
)
CHART = Builtin(chart, _OPTIONS, _as_table, lambda _: chart)
