"""What the reports of both kinds of sweep share."""

from collections.abc import Mapping

from cardsim.core.findings import Curve, LineChart, Panel, Section
from cardsim.stats.estimate import Estimate, exactly

ABOUT_THE_BEST = (
    "“Could be best” holds the truly best value tried, 95 times in 100. "
    "Picking the top of many flatters it, so the pick's figures come from fresh deals. "
    "“Over par” is in percentage points."
)


def by_players_sections(shares: Mapping[str, Mapping[int, Estimate]], remark: str) -> list[Section]:
    """Charts win shares, which are given by the curve's label and then by the number of players."""
    absolute = []
    relative = []
    for label, by_size in shares.items():
        absolute.append(Curve(label, list(by_size), list(by_size.values())))
        relative.append(Curve(label, list(by_size), [share.times(players) for players, share in by_size.items()]))
    sizes = list(next(iter(shares.values())))
    par = Curve("par", sizes, [exactly(1 / players) for players in sizes], style="par")
    return [
        Section(
            name="by_players",
            title="Win rate by number of players",
            text=f"{remark}Every share falls as the table grows, since more players split the wins.",
            chart=LineChart("players", "win share", [Panel("", [*absolute, par])]),
        ),
        Section(
            name="by_players_relative",
            title="Win rate relative to par",
            text="The same figures divided by par: 1.10 is a tenth more than an equal share.",
            chart=LineChart("players", "win share ÷ par", [Panel("", relative, par=1)]),
        ),
    ]


def spread_evenly(count: int, most: int) -> list[int]:
    """Returns at most so many of the places below `count`, with the first and the last among them."""
    if count <= most:
        return list(range(count))
    return [round(step * (count - 1) / (most - 1)) for step in range(most)]
