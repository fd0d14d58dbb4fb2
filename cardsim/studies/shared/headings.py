"""What people read in place of the tidy tables' column names, in headings and on the axes of charts."""

from collections.abc import Sequence

from cardsim.core.findings import Row
from cardsim.text.wording import PERCENTAGE_POINTS

GAMES_WON = "games won"
ABOVE_FAIR_SHARE = f"above a fair share ({PERCENTAGE_POINTS})"
GAMES_WON_ABOVE_FAIR_SHARE = f"{GAMES_WON} {ABOVE_FAIR_SHARE}"
SITTING_AFTER = f"gain for the next player ({PERCENTAGE_POINTS})"

_HEADINGS = {
    "win_share": GAMES_WON,
    "field": "opponents",
    "mean_place": "average place",
    "sitting_after": SITTING_AFTER,
}


def with_headings(rows: Sequence[Row], **own_headings: str) -> list[Row]:
    """Returns tidy rows under headings for people. Each keyword gives the heading of one more column."""
    headings = _HEADINGS | own_headings
    return [{headings.get(column, column): cell for column, cell in row.items()} for row in rows]
