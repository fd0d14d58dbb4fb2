"""Rows and sections that several reports have."""

from collections.abc import Callable, Mapping, Sequence

from cardsim.core.findings import FAIR_SHARE, Curve, LineChart, Panel, Row, Section
from cardsim.runs.job_result import JobResult
from cardsim.stats.estimate import Estimate
from cardsim.studies.shared.headings import GAMES_WON_ABOVE_FAIR_SHARE, with_headings
from cardsim.studies.shared.players import candidates_of, identify, identify_candidate

# Earlier marks of the history have intervals so wide that they would flatten the chart.
_FIRST_MARK_SHOWN = 32


def result_row(job: JobResult, cell: int, field: str, policy: str | None = None) -> Row:
    """Returns what a cell's policy wins against its field. `policy` names another one that plays alike."""
    played = identify_candidate(job, cell)
    return {
        "players": job.players,
        **played,
        "policy": policy or played["policy"],
        "field": field,
        "games": job.games,
        "win_share": job.win_share(cell),
    }


def detail_rows(jobs: Sequence[JobResult], field: str) -> list[Row]:
    """Returns what explains each cell's wins, with one figure to a row."""
    rows: list[Row] = []
    for job in jobs:
        for number, candidate in enumerate(identify(candidates_of(job))):
            figures = {
                **job.rates(number),
                "mean_place": job.mean_place(number, 0),
                **{f"place_{place}": share for place, share in enumerate(job.place_shares(number, 0), 1)},
            }
            where = {"players": job.players, **candidate, "field": field}
            rows += [{**where, "figure": name, "value": figure} for name, figure in figures.items()]
    return rows


def seat_rows(jobs: Sequence[JobResult]) -> list[Row]:
    return [
        {"players": job.players, "seat": seat, "win_share": share}
        for job in jobs
        for seat, share in enumerate(job.seat_shares(), 1)
    ]


def seats_chart(tables: Sequence[tuple[str, Sequence[Estimate]]]) -> LineChart:
    """Returns a panel of bars for each table, which is given as a title and its seats' win shares."""
    panels = []
    for title, shares in tables:
        advantages = [share.over(1 / len(shares)) for share in shares]
        bars = Curve("", range(1, len(shares) + 1), advantages, style="bars")
        panels.append(Panel(title, [bars], par=0))
    return LineChart("seat", GAMES_WON_ABOVE_FAIR_SHARE, panels, same_y=True)


def seats_section(jobs: Sequence[JobResult], circumstances: str) -> Section:
    return Section(
        name="seats",
        title="Does the seat matter?",
        text=f"Each bar shows what a seat wins above a fair share, {circumstances}. Seat 1 moves first.",
        chart=seats_chart([(f"{job.players} players", job.seat_shares()) for job in jobs]),
        rows=with_headings(seat_rows(jobs)),
        is_folded=True,
    )


def settling_sections(
    job: JobResult,
    figures: Mapping[str, Callable[[int | None], Estimate]],
    y_label: str,
    par: float,
    par_label: str = FAIR_SHARE,
) -> list[Section]:
    """Returns a section on how some figures settled, or none for a short job.

    Each figure is a function of a mark of the job's history, or of None for the end.
    """
    marks = [mark for mark in job.tally.history if _FIRST_MARK_SHOWN <= mark < job.tally.blocks]
    if not marks:
        return []
    games = [*(mark * job.plan.games_per_block for mark in marks), job.games]
    curves = [Curve(label, games, [figure(mark) for mark in (*marks, None)]) for label, figure in figures.items()]
    section = Section(
        name="settling",
        title="How the figures settled as more games were played",
        text=(
            "The band is the 95% interval after that many games. It takes four times the games to halve its width. "
            "Each interval holds by itself, so a few of them may miss the true value."
        ),
        chart=LineChart("games played", y_label, [Panel("", curves, par)], log_x=True, par_label=par_label),
    )
    return [section]
