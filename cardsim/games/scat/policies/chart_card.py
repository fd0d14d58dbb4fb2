"""Lays the policy `chart` out as the card that `cardsim chart` prints. See `ChartLayout`."""

from collections.abc import Sequence

from cardsim.core.game import Rules
from cardsim.games.scat.policies.chart import CHART, OWN_TURNS
from cardsim.games.scat.policies.threshold import GAIN
from cardsim.games.thirty_one.policies.knock_grid import column_headings, own_turn_parameters

POLICY = CHART.name
TITLE = "Knock chart"
HEADING = "Scat: knock with this hand or better"
ROW_NAME = "players left"
COLUMN_NAME = "your_turn"
COLUMNS: Sequence[str] = column_headings(OWN_TURNS)
VALUE_NAME = "knock"


def how_to_read(swaps: str | None) -> str:
    return (
        f"Count only your own turns in the round. Take the top discard if it gives you 31 or gains {GAIN.default} "
        "points or more. Or else knock with the chart's hand or better. Or else draw, and keep your best three cards."
    )


def cell_parameters(rules: Rules, players: int) -> dict[int, list[str | None]]:
    return own_turn_parameters(OWN_TURNS, rules, players)


def spell_cell(value: float) -> str:
    return f"{value:g}"
