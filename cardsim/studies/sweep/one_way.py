"""The sweep of one parameter."""

from dataclasses import replace

from cardsim.core.findings import Findings, LineChart, Panel, Row, Section, tidy, tidy_all
from cardsim.runs.job_result import JobResult
from cardsim.runs.plan import FRESH_STREAM
from cardsim.runs.setup import Setup
from cardsim.runs.store import StoredRun
from cardsim.runs.study import JobRunner
from cardsim.stats.estimate import Estimate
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
from cardsim.studies.shared.caveats import with_caveats
from cardsim.studies.shared.headings import GAMES_WON, GAMES_WON_ABOVE_FAIR_SHARE
from cardsim.studies.shared.players import Lineups, candidates_of, describe_field_alone, describe_opponents
from cardsim.studies.shared.sections import detail_rows, result_row, seat_rows, seats_section
from cardsim.studies.shared.table_sizes import describe_by_players
from cardsim.studies.sweep.common import best_section, by_players_sections, spread_evenly
from cardsim.text.wording import join_sentences, listed, spell_value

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
    opponents = describe_opponents(jobs[0])
    lineups = Lineups([(job, 0) for job in run.stage("confirm")])

    results = [
        result_row(job, cell, run.field_text, policy)
        for job in jobs
        for cell, candidate in enumerate(stored_candidates(job))
        for policy in candidate["policies"]
    ]
    best = [_best_row(job, fresh_shares.get(job.players)) for job in jobs]
    found = Findings(
        title=f"Which value of {parameter} wins most?",
        headline=_headline(jobs, parameter, opponents),
        sections=[
            best_section(f"The best value of {parameter}", best),
            _win_share_section(jobs, parameter, opponents),
            *_close_up_sections(jobs, parameter),
            *_by_players_sections(jobs, parameter),
            *lineups.sections("you play the value that won most"),
            *_field_sections(field_jobs),
        ],
        tables={
            "results": results,
            "best": best,
            "seats": seat_rows(field_jobs),
            "details": detail_rows(jobs, run.field_text),
            **lineups.tables,
        },
        json={
            "rows": tidy_all(results),
            "best": [_best_json(job, fresh_shares.get(job.players)) for job in jobs],
            **lineups.json,
        },
    )
    return with_caveats(found, run, candidates_of(jobs[0]), is_advice=True)


def _headline(jobs: list[JobResult], parameter: str, opponents: str) -> str:
    answers = {job.players: describe_briefly(contenders(job)) for job in jobs}
    has_close_call = any(len(contenders(job)) > 1 for job in jobs)
    return join_sentences(
        describe_by_players(f"the best value of {parameter}", answers),
        f"That is among the values tried, against {opponents}.",
        "More --games may tell the close values apart." if has_close_call else "",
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


def _win_share_section(jobs: list[JobResult], parameter: str, opponents: str) -> Section:
    value_groups = [candidate["values"] for candidate in stored_candidates(jobs[0])]
    alike = [listed([spell_value(value) for value in values]) for values in value_groups if len(values) > 1]
    text = join_sentences(
        f"One player tries each value against {opponents}.",
        "Each panel has its own scale.",
        *(f"The values {values} play alike, so they share their games." for values in alike),
    )

    panels = [Panel(f"{job.players} players", [win_share_curve(job)], job.par) for job in jobs]
    rows = [
        {parameter: label, **{f"{job.players} players": job.win_share(cell) for job in jobs}}
        for cell, label in enumerate(candidate_labels(jobs[0]))
    ]
    return Section(
        name="win_share",
        title=f"Games won with each value of {parameter}",
        text=text,
        chart=LineChart(parameter, GAMES_WON, panels, marked_label="could be best"),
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
        title="A closer look at the best values",
        text="These are the same figures, for the values near the top. They are counted from a fair share.",
        chart=LineChart(parameter, GAMES_WON_ABOVE_FAIR_SHARE, panels, marked_label="could be best"),
    )
    return [section]


def _by_players_sections(jobs: list[JobResult], parameter: str) -> list[Section]:
    labels = candidate_labels(jobs[0])
    shown_cells = spread_evenly(len(labels), _MOST_CURVES)
    shares = {f"{parameter} {labels[cell]}": {job.players: job.win_share(cell) for job in jobs} for cell in shown_cells}
    remark = "The chart shows only some of the values tried." if len(shown_cells) < len(labels) else ""
    return by_players_sections(shares, remark)


def _field_sections(field_jobs: list[JobResult]) -> list[Section]:
    if not field_jobs:
        return []
    circumstances = describe_field_alone(field_jobs[0])
    rows = [{"players": job.players, **job.rates()} for job in field_jobs]
    return [
        seats_section(field_jobs, f"when {circumstances}"),
        Section(name="rates", title="How the games go", text=f"In these games {circumstances}.", rows=rows),
    ]
