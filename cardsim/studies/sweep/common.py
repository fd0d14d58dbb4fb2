"""What the reports of both kinds of sweep share."""

from collections.abc import Mapping, Sequence

from cardsim.core.findings import FAIR_SHARE, Curve, LineChart, Panel, Row, Section
from cardsim.stats.estimate import Estimate, exactly
from cardsim.studies.shared.headings import ABOVE_FAIR_SHARE, GAMES_WON
from cardsim.text.wording import join_sentences

_BEST_HEADINGS = {"pick": "won most", "fresh_win_share": "its wins on new deals", "over_par": ABOVE_FAIR_SHARE}


def best_section(title: str, rows: Sequence[Row]) -> Section:
    """Returns the table of the values that could be best, from the rows of the tidy table "best"."""
    return Section(
        name="best",
        title=title,
        text=(
            "Of the values tried, the truly best one is among those that “could be best”, 95 times in 100. "
            "The value that won most may have been lucky, so it was played again on new deals."
        ),
        rows=[{_BEST_HEADINGS.get(column, column): cell for column, cell in row.items()} for row in rows],
        in_terminal=True,
        needs_its_text=True,
    )


def by_players_sections(shares: Mapping[str, Mapping[int, Estimate]], remark: str) -> list[Section]:
    """Charts win shares, which are given by the curve's label and then by the number of players."""
    absolute = []
    relative = []
    for label, by_size in shares.items():
        absolute.append(Curve(label, list(by_size), list(by_size.values())))
        relative.append(Curve(label, list(by_size), [share.times(players) for players, share in by_size.items()]))
    sizes = list(next(iter(shares.values())))
    par = Curve(FAIR_SHARE, sizes, [exactly(1 / players) for players in sizes], style="par")
    return [
        Section(
            name="by_players",
            title="Games won, by the number of players",
            text=join_sentences(remark, "Every curve falls as the table grows, since more players split the wins."),
            chart=LineChart("players", GAMES_WON, [Panel("", [*absolute, par])]),
        ),
        Section(
            name="by_players_relative",
            title="Games won, as a multiple of a fair share",
            text="These are the same figures, divided by a fair share. So 1.10 means a tenth more wins than is fair.",
            chart=LineChart("players", f"{GAMES_WON} ÷ {FAIR_SHARE}", [Panel("", relative, par=1)]),
        ),
    ]


def spread_evenly(count: int, most: int) -> list[int]:
    """Returns at most so many of the places below `count`, with the first and the last among them."""
    if count <= most:
        return list(range(count))
    return [round(step * (count - 1) / (most - 1)) for step in range(most)]
