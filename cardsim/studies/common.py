"""Sections and rows that several studies share."""

from collections.abc import Sequence

from cardsim.core.findings import Curve, Lines, Panel, Row, Section
from cardsim.runs.job_result import Played
from cardsim.text.wording import listed


def labels_of(job: Played) -> list[str]:
    return [candidate["label"] for candidate in job.plan.labels["candidates"]]


def contenders(job: Played) -> str:
    """The candidates that could be best, in words."""
    labels = labels_of(job)
    return listed([labels[each] for each in job.candidates.could_be_best()], "or")


def in_brief(job: Played, cells: Sequence[int]) -> str:
    """Some candidates, for a headline: more than two numbers are told as the stretch that holds them all."""
    candidates = [job.plan.labels["candidates"][cell] for cell in cells]
    values = [value for candidate in candidates for value in candidate["values"]]
    if len(cells) > 2 and all(type(value) in (int, float) for value in values):
        return f"somewhere from {min(values)} to {max(values)}"
    return listed([candidate["label"] for candidate in candidates], "or")


def leader(job: Played) -> int:
    return int(job.candidates.means.argmax())


def by_table_size(answers: dict[int, str]) -> str:
    """`24 with 2 players; 28 with 3 to 5`: neighbouring sizes with one answer are told together."""
    runs: list[tuple[list[int], str]] = []
    for players, answer in answers.items():
        if runs and runs[-1][1] == answer and runs[-1][0][-1] == players - 1:
            runs[-1][0].append(players)
        else:
            runs.append(([players], answer))
    spans = [f"{sizes[0]} to {sizes[-1]}" if len(sizes) > 2 else listed(sizes, "or") for sizes, _ in runs]
    spans[0] += " players"
    return "; ".join(f"{answer} with {span}" for (_, answer), span in zip(runs, spans, strict=True))


def detail_rows(jobs: Sequence[Played]) -> list[Row]:
    """What explains each cell's wins, one figure to a row."""
    rows = []
    for job in jobs:
        for place, cell in enumerate(job.plan.cells):
            figures = job.rates(place) | {"mean_place": job.mean_place(place, 0)}
            figures |= {f"place_{rank}": share for rank, share in enumerate(job.place_shares(place, 0), 1)}
            where = {"players": job.players, "policy": cell.policies[0], "field": cell.policies[-1]}
            rows += [where | {"figure": name, "value": figure} for name, figure in figures.items()]
    return rows


def seat_rows(jobs: Sequence[Played]) -> list[Row]:
    return [
        {"players": job.players, "seat": seat, "win_share": share}
        for job in jobs
        for seat, share in enumerate(job.seat_shares(), 1)
    ]


def seats_section(jobs: Sequence[Played], who: str) -> Section:
    panels = [
        Panel(
            f"{job.players} players",
            [
                Curve(
                    "",
                    range(1, job.players + 1),
                    [each.over(job.par) for each in job.seat_shares()],
                    "bars",
                )
            ],
            0,
        )
        for job in jobs
    ]
    chart = Lines("seat", "win share over par (points)", panels, same_y=True)
    text = f"What each seat wins beyond an equal share, {who}. Seat 1 moves first."
    return Section("seats", "The advantage of each seat", text, chart, seat_rows(jobs), folded=True)


def rates_section(job: Played) -> Section:
    rows = [{"figure": name.replace("_", " "), "value": rate} for name, rate in job.rates().items()]
    return Section("rates", "How the games went", "", rows=rows, brief=True)


def settling_section(curves: Sequence[Curve], y_label: str, par: float, par_label: str = "par") -> list[Section]:
    if len(curves[0].x) < 2:
        return []
    text = (
        "The figure and its interval as the games added up. Four times the games halve the interval. Each interval "
        "holds for its own moment: among so many, a few will miss."
    )
    chart = Lines("games", y_label, [Panel("", curves, par)], log_x=True, par_label=par_label)
    return [Section("settling", "How the estimate settled", text, chart)]


def looks(job: Played) -> tuple[list[int], list[int | None]]:
    """The numbers of games at which a job's sums were kept, and the marks that give them."""
    marks = [mark for mark in job.tally.history if 32 <= mark < job.tally.blocks]
    return [mark * job.plan.games_per_block for mark in marks] + [job.games], [*marks, None]
