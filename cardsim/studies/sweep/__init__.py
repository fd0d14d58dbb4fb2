"""Tries values at each table size: what each wins, which could be best, and the pick on fresh deals.

The sweep of one parameter is here. `grid` plays a sweep of two, and `two_way` reports on it.
"""

from dataclasses import replace

from cardsim.core.findings import Findings, LineChart, Panel, Section, tidy_all
from cardsim.errors import InputError
from cardsim.runs.job_result import JobResult
from cardsim.runs.plan import FRESH_STREAM
from cardsim.runs.runner import Runner
from cardsim.runs.setup import Setup
from cardsim.runs.store import StoredRun
from cardsim.studies.shared.candidates import Contest, describe_briefly, requested_sweep
from cardsim.studies.shared.phrasing import (
    GAMES_WON,
    GAMES_WON_ABOVE_FAIR_SHARE,
    describe_by_players,
    describe_field_alone,
    describe_opponents,
    rates_in_words,
    with_caveats,
)
from cardsim.studies.shared.sections import detail_rows, result_rows, seat_rows, seats_section, with_lineups
from cardsim.studies.sweep.common import Best, best_section, by_players_sections, describe_trying, spread_evenly
from cardsim.studies.sweep.grid import play_grid
from cardsim.studies.sweep.two_way import two_way_findings
from cardsim.text.wording import join_sentences

_MOST_CURVES = 5
# The close-up shows the values that are within this part of par from the best, if each panel then has enough.
_CLOSE_CALL = 0.08
_FEWEST_CLOSE_CALLS = 3


def play(setup: Setup, runner: Runner) -> None:
    varied = len(setup.experiment.vary)
    if varied > 2:
        raise InputError(f"sweep varies one or two things at a time, not {varied}. `cardsim tune` searches more.")
    if varied == 2:
        play_grid(setup, runner)
        return

    sweep = requested_sweep(setup)
    sizes = setup.experiment.players
    cells_per_size = len(sweep.candidates) + 2  # with the pick on fresh deals, and the field alone
    runner.check_size(setup.games * len(sizes) * cells_per_size)

    picks = []
    for job in runner.run([sweep.job(setup, "sweep", players) for players in sizes]):
        pick = sweep.policies[job.candidates.leader]
        picks.append(setup.against_field("confirm", [pick], job.players, stream=FRESH_STREAM))
    runner.run([*picks, *(setup.field_alone(players, setup.rules) for players in sizes)])


def findings(run: StoredRun) -> Findings:
    if len(run.experiment.vary) == 2:
        return two_way_findings(run)
    jobs = run.stage("sweep")
    field_jobs = run.stage("field")
    contests = [Contest.of(job) for job in jobs]
    fresh = {job.players: (job, 0) for job in run.stage("confirm")}
    best = [Best(contest, fresh.get(contest.job.players), given={}) for contest in contests]
    option = contests[0].option
    results = [
        {**row, "policy": policy}
        for contest in contests
        for row, candidate in zip(result_rows(contest.job, run.field_text), contest.candidates.values(), strict=True)
        for policy in candidate["policies"]
    ]
    found = Findings(
        title=f"What is the best {option.noun}?",
        headline=_headline(best),
        terms=contests[0].terms,
        sections=[
            _win_share_section(contests),
            best_section(f"The best {option.noun}", best),
            *_close_up_sections(contests),
            *_by_players_sections(contests[0], jobs),
        ],
        tables={
            "results": results,
            "best": [each.as_row() for each in best],
            "seats": seat_rows(field_jobs),
            "details": detail_rows(jobs, run.field_text),
        },
        json={"rows": tidy_all(results), "best": [each.as_json() for each in best]},
    )
    found = with_lineups(found, list(fresh.values()), "you make the choice that won most", _field_sections(field_jobs))
    return with_caveats(found, run, jobs[0].candidate_players, is_advice=True)


def _headline(best: list[Best]) -> str:
    contests = [each.contest for each in best]
    answers = {contest.job.players: describe_briefly(contest.contenders) for contest in contests}
    has_close_call = any(len(contest.contenders) > 1 for contest in contests)
    return join_sentences(
        describe_by_players(f"the best {contests[0].option.noun}", answers),
        f"That is among the choices tried, against {describe_opponents(contests[0].job)}.",
        best[0].describe_wins() if len(best) == 1 else "",
        "More games may tell the close ones apart." if has_close_call else "",
    )


def _win_share_section(contests: list[Contest]) -> Section:
    first = contests[0]
    option = first.option
    by_title = {f"{contest.job.players} players": contest for contest in contests}
    panels = [Panel(title, [contest.curve()], contest.job.par) for title, contest in by_title.items()]
    rows = [
        {option.heading: label, **{title: contest.job.win_share(cell) for title, contest in by_title.items()}}
        for cell, label in enumerate(first.labels)
    ]
    return Section(
        name="win_share",
        title=f"Games won, by the {option.noun}",
        text=describe_trying(first.job, len(panels)),
        chart=LineChart(option.heading, GAMES_WON, panels, marked_label="could be best"),
        rows=rows,
        in_terminal=len(contests) <= 2,
        is_folded=True,
    )


def _close_up_sections(contests: list[Contest]) -> list[Section]:
    """Returns a section on the top of each curve, if poor values have flattened it."""
    panels = []
    leaves_any_out = False
    for contest in contests:
        job = contest.job
        curve = contest.curve()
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
        title="A closer look at the best choices",
        text="These are the same figures, for the choices near the top. They are counted from a fair share.",
        chart=LineChart(contests[0].option.heading, GAMES_WON_ABOVE_FAIR_SHARE, panels, marked_label="could be best"),
    )
    return [section]


def _by_players_sections(first: Contest, jobs: list[JobResult]) -> list[Section]:
    candidates = first.candidates
    shown_cells = spread_evenly(len(candidates), _MOST_CURVES)
    shares = {
        first.option.in_words(candidates[cell]["values"][-1]): {job.players: job.win_share(cell) for job in jobs}
        for cell in shown_cells
    }
    remark = "The chart shows only some of the choices tried." if len(shown_cells) < len(candidates) else ""
    return by_players_sections(shares, remark)


def _field_sections(field_jobs: list[JobResult]) -> list[Section]:
    if not field_jobs:
        return []
    circumstances = describe_field_alone(field_jobs[0])
    rows = [{"players": job.players, **rates_in_words(job)} for job in field_jobs]
    return [
        seats_section(field_jobs, f"when {circumstances}"),
        Section(name="rates", title="How the games go", text=f"In these games {circumstances}.", rows=rows),
    ]
