"""Tries a parameter's values at each table size: what each wins, which could be best, and the pick on fresh deals."""

from dataclasses import replace

from cardsim.core.findings import Curve, Findings, LineChart, Panel, Row, Section, tidy, tidy_all
from cardsim.runs.job_result import JobResult
from cardsim.runs.plan import FRESH_STREAM
from cardsim.runs.setup import Setup
from cardsim.runs.store import StoredRun
from cardsim.runs.study import JobRunner, Study, TableSizes
from cardsim.stats.estimate import Estimate, exactly
from cardsim.studies.shared.candidates import (
    ParameterLabels,
    candidate_labels,
    contenders,
    contest_job,
    describe_all,
    describe_briefly,
    requested_sweep,
    stored_candidates,
    win_share_curve,
)
from cardsim.studies.shared.sections import detail_rows, result_row, seat_rows, seats_section
from cardsim.studies.shared.table_sizes import describe_by_players
from cardsim.text.wording import listed, spell_value

_MOST_CURVES = 5
# The close-up shows the values that are within this part of par from the best, if each panel then has enough.
_CLOSE_CALL = 0.08
_FEWEST_CLOSE_CALLS = 3


def play(setup: Setup, runner: JobRunner) -> None:
    parameter, candidates = requested_sweep(setup)
    sizes = setup.experiment.players
    cells_per_size = len(candidates) + 2  # with the pick on fresh deals, and the field alone
    runner.check_size(setup.games * len(sizes) * cells_per_size)

    labels = ParameterLabels(parameter=parameter)
    swept = runner.run([contest_job(setup, "sweep", candidates, players, labels) for players in sizes])
    picks = [
        contest_job(setup, "confirm", [candidates[job.candidates.leader]], job.players, {}, stream=FRESH_STREAM)
        for job in swept
    ]
    runner.run([*picks, *(setup.field_alone("field", players) for players in sizes)])


def findings(run: StoredRun) -> Findings:
    jobs = run.stage("sweep")
    field_jobs = run.stage("field")
    fresh_shares = {job.players: job.win_share() for job in run.stage("confirm")}
    parameter = jobs[0].labels(ParameterLabels)["parameter"]
    field = jobs[0].plan.cells[0].policies[1]

    results = [
        result_row(job, cell, policy)
        for job in jobs
        for cell, candidate in enumerate(stored_candidates(job))
        for policy in candidate["policies"]
    ]
    best = [_best_row(job, fresh_shares.get(job.players)) for job in jobs]
    answers = describe_by_players({job.players: describe_briefly(contenders(job)) for job in jobs})
    return Findings(
        title=f"Which value of {parameter} wins most?",
        headline=f"Against opponents who play {field}, the best {parameter} value of those tried is {answers}.",
        sections=[
            _best_section(best, parameter),
            _win_share_section(jobs, parameter, field),
            *_close_up_sections(jobs, parameter),
            *_by_players_sections(jobs, parameter),
            *_field_sections(field_jobs, field),
        ],
        tables={"results": results, "best": best, "seats": seat_rows(field_jobs), "details": detail_rows(jobs)},
        json={"rows": tidy_all(results), "best": [_best_json(job, fresh_shares.get(job.players)) for job in jobs]},
    )


def _best_row(job: JobResult, fresh_share: Estimate | None) -> Row:
    return {
        "players": job.players,
        "could_be_best": describe_all(contenders(job)),
        "pick": candidate_labels(job)[job.candidates.leader],
        "fresh_win_share": fresh_share,
        "over_par": fresh_share.over(job.par) if fresh_share else None,
    }


def _best_json(job: JobResult, fresh_share: Estimate | None) -> Row:
    row = {
        "players": job.players,
        "could_be_best": [policy for candidate in contenders(job) for policy in candidate["policies"]],
        "pick": job.plan.cells[job.candidates.leader].policies[0],
        "fresh_win_share": fresh_share,
    }
    return tidy(row)


def _best_section(rows: list[Row], parameter: str) -> Section:
    return Section(
        name="best",
        title=f"The best {parameter} value",
        text=(
            "“Could be best” holds the truly best value tried, 95 times in 100. "
            "Picking the top of many flatters it, so the pick's figures come from fresh deals. "
            "“Over par” is in percentage points."
        ),
        rows=rows,
        in_terminal=True,
    )


def _win_share_section(jobs: list[JobResult], parameter: str, field: str) -> Section:
    text = (
        f"One seat tries each value while the others play {field}. Par is an equal share. Each panel has its own scale."
    )
    value_groups = [candidate["values"] for candidate in stored_candidates(jobs[0])]
    alike = [listed([spell_value(value) for value in values]) for values in value_groups if len(values) > 1]
    if alike:
        text += f" These play alike, and were played once: {'; '.join(alike)}."

    panels = [Panel(f"{job.players} players", [win_share_curve(job)], job.par) for job in jobs]
    rows = [
        {parameter: label, **{f"{job.players} players": job.win_share(cell) for job in jobs}}
        for cell, label in enumerate(candidate_labels(jobs[0]))
    ]
    return Section(
        name="win_share",
        title=f"Win share by {parameter}",
        text=text,
        chart=LineChart(parameter, "win share", panels, marked_label="could be best"),
        rows=rows,
        in_terminal=len(jobs) <= 2,
        is_folded=True,
    )


def _close_up_sections(jobs: list[JobResult], parameter: str) -> list[Section]:
    """Returns a section on the top of each curve, if poor values have flattened it."""
    panels = []
    leaves_any_out = False
    for job in jobs:
        curve = win_share_curve(job)
        floor = max(share.value for share in curve.y) - _CLOSE_CALL * job.par
        close = [place for place, share in enumerate(curve.y) if share.value >= floor]
        if len(close) < _FEWEST_CLOSE_CALLS:
            return []
        leaves_any_out |= len(close) < len(curve.x)
        top = replace(curve, x=[curve.x[place] for place in close], y=[curve.y[place].over(job.par) for place in close])
        panels.append(Panel(f"{job.players} players", [top], par=0))
    if not leaves_any_out:
        return []

    section = Section(
        name="close_up",
        title="The close calls",
        text="The same figures for the values near the top, against par.",
        chart=LineChart(parameter, "win share over par (points)", panels, marked_label="could be best"),
    )
    return [section]


def _by_players_sections(jobs: list[JobResult], parameter: str) -> list[Section]:
    labels = candidate_labels(jobs[0])
    sizes = [job.players for job in jobs]
    shown_cells = _spread_evenly(len(labels), _MOST_CURVES)
    absolute = []
    relative = []
    for cell in shown_cells:
        label = f"{parameter} {labels[cell]}"
        absolute.append(Curve(label, sizes, [job.win_share(cell) for job in jobs]))
        relative.append(Curve(label, sizes, [job.win_share(cell).times(job.players) for job in jobs]))
    par = Curve("par", sizes, [exactly(job.par) for job in jobs], style="par")

    selection = "A spread of the values tried. " if len(shown_cells) < len(labels) else ""
    return [
        Section(
            name="by_players",
            title="Win rate by number of players",
            text=f"{selection}Every share falls as the table grows, since more players split the wins.",
            chart=LineChart("players", "win share", [Panel("", [*absolute, par])]),
        ),
        Section(
            name="by_players_relative",
            title="Win rate relative to par",
            text="The same figures divided by par: 1.10 is a tenth more than an equal share.",
            chart=LineChart("players", "win share ÷ par", [Panel("", relative, par=1)]),
        ),
    ]


def _spread_evenly(count: int, most: int) -> list[int]:
    """Returns at most so many of the places below `count`, with the first and the last among them."""
    if count <= most:
        return list(range(count))
    return [round(step * (count - 1) / (most - 1)) for step in range(most)]


def _field_sections(field_jobs: list[JobResult], field: str) -> list[Section]:
    if not field_jobs:
        return []
    rows = [{"players": job.players, **job.rates()} for job in field_jobs]
    return [
        seats_section(field_jobs, f"when everyone plays {field}"),
        Section(name="rates", title="How the games go", text=f"When everyone plays {field}.", rows=rows),
    ]


STUDY = Study(
    play=play,
    findings=findings,
    keys=("policies", "field", "vary"),
    default_games=100_000,
    table_sizes=TableSizes.ALL,
    always_has_field=True,
    study_for_house_rule="variants",
)
