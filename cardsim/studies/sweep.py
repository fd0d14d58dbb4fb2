"""A parameter across table sizes: what each value wins, which could be best, and the pick on fresh deals."""

from dataclasses import replace

from cardsim.core.findings import Curve, Findings, Lines, Panel, Row, Section, tidy
from cardsim.runs.job_result import Played
from cardsim.runs.runner import Runner
from cardsim.runs.setup import Setup
from cardsim.runs.store import Statistics
from cardsim.stats.estimate import exactly
from cardsim.studies.common import (
    by_table_size,
    contenders,
    detail_rows,
    in_brief,
    labels_of,
    leader,
    seat_rows,
    seats_section,
)
from cardsim.text.wording import listed, spell_value

_MAX_CURVES = 5
_CLOSE = 0.08  # of par


def play(setup: Setup, runner: Runner) -> None:
    name, candidates = setup.swept()
    sizes = setup.experiment.players
    runner.check_size(setup.games * len(sizes) * (len(candidates) + 2))
    swept = runner.run([setup.contest("sweep", candidates, players, {"parameter": name}) for players in sizes])
    picks = [setup.contest("confirm", [candidates[leader(job)]], job.players, {}, stream="fresh") for job in swept]
    runner.run(picks + [setup.field_alone("field", players) for players in sizes])


def result_rows(job: Played) -> list[Row]:
    """A row for every value asked for."""
    field = job.plan.cells[0].policies[1]
    return [
        {
            "players": job.players,
            "policy": policy,
            "field": field,
            "games": job.games,
            "win_share": job.share(cell),
        }
        for cell, candidate in enumerate(job.plan.labels["candidates"])
        for policy in candidate["policies"]
    ]


def share_curve(job: Played, label: str = "") -> Curve:
    best, candidates = job.candidates.could_be_best(), job.plan.labels["candidates"]
    points = [(value, cell) for cell, candidate in enumerate(candidates) for value in candidate["values"]]
    if all(type(value) in (int, float) for value, _ in points):
        points.sort()
    else:
        points = [(spell_value(value), cell) for value, cell in points]
    return Curve(
        label,
        [value for value, _ in points],
        [job.share(cell) for _, cell in points],
        marked=[value for value, cell in points if cell in best],
    )


def findings(statistics: Statistics) -> Findings:
    jobs, confirmed = statistics.stage("sweep"), {job.players: job for job in statistics.stage("confirm")}
    name, field, labels = (
        jobs[0].plan.labels["parameter"],
        jobs[0].plan.cells[0].policies[1],
        labels_of(jobs[0]),
    )
    best: list[Row] = []
    for job in jobs:
        fresh = confirmed[job.players].share() if job.players in confirmed else None
        best.append(
            {"players": job.players, "could_be_best": contenders(job), "pick": labels[leader(job)]}
            | {"fresh_win_share": fresh, "over_par": fresh and fresh.over(job.par)}
        )
    alike = [
        listed(list(map(spell_value, each["values"])))
        for each in jobs[0].plan.labels["candidates"]
        if len(each["values"]) > 1
    ]
    same = f" These play alike, and were played once: {'; '.join(alike)}." if alike else ""
    grid = [
        {name: label} | {f"{job.players} players": job.share(cell) for job in jobs} for cell, label in enumerate(labels)
    ]
    panels = [Panel(f"{job.players} players", [share_curve(job)], job.par) for job in jobs]
    sections = [
        Section(
            "best",
            f"The best {name} value",
            "“Could be best” holds the truly best value tried, 95 times in 100. Picking the top of many flatters "
            "it, so the pick's figures come from fresh deals. “Over par” is in percentage points.",
            rows=best,
            brief=True,
        ),
        Section(
            "win_share",
            f"Win share by {name}",
            f"One seat tries each value while the others play {field}. "
            f"Par is an equal share. Each panel has its own scale.{same}",
            Lines(name, "win share", panels, marked_label="could be best"),
            grid,
            brief=len(jobs) <= 2,
            folded=True,
        ),
        *_close_up(panels, name),
        *_by_players(jobs, name),
    ]
    if alone := statistics.stage("field"):
        rows = [{"players": job.players} | job.rates() for job in alone]
        sections.append(seats_section(alone, f"when everyone plays {field}"))
        sections.append(Section("rates", "How the games go", f"When everyone plays {field}.", rows=rows))
    results = [row for job in jobs for row in result_rows(job)]
    answers = by_table_size({job.players: in_brief(job, job.candidates.could_be_best()) for job in jobs})
    sets = [
        [
            policy
            for cell in job.candidates.could_be_best()
            for policy in job.plan.labels["candidates"][cell]["policies"]
        ]
        for job in jobs
    ]
    return Findings(
        f"Which value of {name} wins most?",
        f"Against opponents who play {field}, the best {name} value of those tried is {answers}.",
        sections,
        {"results": results, "best": best, "seats": seat_rows(alone), "details": detail_rows(jobs)},
        {
            "rows": [tidy(row) for row in results],
            "best": [
                tidy(
                    {
                        "players": job.players,
                        "could_be_best": policies,
                        "pick": job.plan.cells[leader(job)].policies[0],
                        "fresh_win_share": row["fresh_win_share"],
                    }
                )
                for job, policies, row in zip(jobs, sets, best, strict=True)
            ],
        },
    )


def _close_up(panels: list[Panel], name: str) -> list[Section]:
    """The top of each curve, where the poor values have flattened it."""
    zoomed, hidden = [], 0
    for panel in panels:
        (curve,), par = panel.curves, panel.par or 0
        floor = max(each.value for each in curve.y) - _CLOSE * par
        near = [(x, y.over(par)) for x, y in zip(curve.x, curve.y, strict=True) if y.value >= floor]
        zoomed.append(Panel(panel.title, [replace(curve, x=[x for x, _ in near], y=[y for _, y in near])], 0))
        hidden += len(curve.x) - len(near)
    if not hidden or min(len(panel.curves[0].x) for panel in zoomed) < 3:
        return []
    chart = Lines(name, "win share over par (points)", zoomed, marked_label="could be best")
    return [Section("close_up", "The close calls", "The same figures for the values near the top, against par.", chart)]


def _by_players(jobs: list[Played], name: str) -> list[Section]:
    labels, sizes = labels_of(jobs[0]), [job.players for job in jobs]
    steps = min(_MAX_CURVES, len(labels))
    shown = sorted({round(step * (len(labels) - 1) / max(steps - 1, 1)) for step in range(steps)})
    absolute = [Curve(f"{name} {labels[cell]}", sizes, [job.share(cell) for job in jobs]) for cell in shown]
    relative = [
        Curve(f"{name} {labels[cell]}", sizes, [job.share(cell).times(job.players) for job in jobs]) for cell in shown
    ]
    par = Curve("par", sizes, [exactly(job.par) for job in jobs])
    some = "A spread of the values tried. " if len(shown) < len(labels) else ""
    return [
        Section(
            "by_players",
            "Win rate by number of players",
            f"{some}Every share falls as the table grows, since more players split the wins.",
            Lines("players", "win share", [Panel("", [*absolute, par])]),
        ),
        Section(
            "by_players_relative",
            "Win rate relative to par",
            "The same figures divided by par: 1.10 is a tenth more than an equal share.",
            Lines("players", "win share ÷ par", [Panel("", relative, 1)]),
        ),
    ]
