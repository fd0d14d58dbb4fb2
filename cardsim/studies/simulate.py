"""Plays one table: who wins, and how the games go."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from cardsim.core.findings import Findings, Ranking, Row, Section, tidy, tidy_all
from cardsim.runs.job_result import JobResult
from cardsim.runs.setup import Matchup, Setup
from cardsim.runs.store import StoredRun
from cardsim.runs.study import JobRunner, Study, TableSizes
from cardsim.studies.shared.caveats import with_caveats
from cardsim.studies.shared.players import (
    SITTING_AFTER_HEADING,
    Seated,
    describe_order,
    identify,
    seated_at,
    sitting_after_sections,
)
from cardsim.studies.shared.sections import seat_rows, seats_section, settling_sections

if TYPE_CHECKING:
    from cardsim.runs.jobs.games import GamesJob


def table_job(setup: Setup) -> GamesJob:
    policies, seating = setup.whole_table()
    return setup.job("table", [Matchup(setup.rules, policies)], seating, keeps_history=True)


def play(setup: Setup, runner: JobRunner) -> None:
    runner.run([table_job(setup)])


def findings(run: StoredRun) -> Findings:
    [job] = run.stage("table")
    table = seated_at(job, 0)
    entrants = _entrant_rows(job, table)
    places = _place_rows(job)
    rates = job.rates()

    sections = [_seats_section(job), _rates_section(job), _places_section(places)]
    if len(entrants) > 1:
        sections = [*_entrants_sections(job, table, entrants), *sections, *_settling_sections(job)]
    found = Findings(
        title=f"One table of {job.players}",
        headline=_headline(job),
        sections=sections,
        tables={
            "results": entrants,
            "seats": seat_rows([job]),
            "places": places,
            "details": [{"figure": name, "value": rate} for name, rate in rates.items()],
        },
        json={
            "players": job.players,
            "games": job.games,
            "entrants": tidy_all(entrants),
            "seat_win_share": [share.value for share in job.seat_shares()],
            "seats": tidy_all(seat_rows([job])),
            "decisions_per_game": job.mean_length().value,
            "counts": {counter: job.total(0, counter) for counter in job.game.counters},
            "details": {name: tidy({"value": rate}) for name, rate in rates.items()},
        },
    )
    return with_caveats(found, run, [table[0].player])


def _labels(job: JobResult) -> list[str]:
    return [player.label for player in job.plan.cells[0].entrants]


def _headline(job: JobResult) -> str:
    first_policy, *others = _labels(job)
    if not others:
        seats = job.seat_shares()
        return (
            f"With {first_policy} in all {job.players} seats, "
            f"seat 1 wins {seats[0]} of games and seat {job.players} wins {seats[-1]}."
        )
    share = job.win_share()
    if share.is_exact:
        standing = "exactly"
    elif share.low > job.par:
        standing = "above"
    elif share.high < job.par:
        standing = "below"
    else:
        standing = "not clearly off"
    return (
        f"At this table of {job.players}, {first_policy} wins {share} of games per seat held, "
        f"which is {standing} the par of {job.par:.1%}."
    )


def _entrant_rows(job: JobResult, table: list[Seated]) -> list[Row]:
    return [
        {
            **who,
            "win_share": seated.win_share,
            "seats": seated.seats,
            "mean_place": job.mean_place(0, entrant),
            **seated.sitting_after_column,
        }
        for entrant, (who, seated) in enumerate(zip(identify(job.plan.cells[0].entrants), table, strict=True))
    ]


def _place_rows(job: JobResult) -> list[Row]:
    return [
        {**who, "place": place, "share": share}
        for entrant, who in enumerate(identify(job.plan.cells[0].entrants))
        for place, share in enumerate(job.place_shares(0, entrant), 1)
    ]


def _entrants_sections(job: JobResult, table: list[Seated], rows: list[Row]) -> list[Section]:
    headings = {"sitting_after": SITTING_AFTER_HEADING}
    section = Section(
        name="entrants",
        title="Who wins",
        text=describe_order(job),
        chart=Ranking("win share per seat held", [(each.player.label, each.win_share) for each in table], job.par),
        rows=[{headings.get(column, column): cell for column, cell in row.items()} for row in rows],
        in_terminal=True,
        needs_its_text=job.plan.neighbours,
    )
    return [section, *sitting_after_sections([(each.player.label, each) for each in table])]


def _seats_section(job: JobResult) -> Section:
    rows = [{"seat": seat, "win_share": share} for seat, share in enumerate(job.seat_shares(), 1)]
    return replace(seats_section([job], "over all games at this table"), rows=rows, in_terminal=True, is_folded=False)


def _rates_section(job: JobResult) -> Section:
    rows = [{"figure": name.replace("_", " "), "value": rate} for name, rate in job.rates().items()]
    return Section(name="rates", title="How the games went", rows=rows, in_terminal=True)


def _places_section(rows: list[Row]) -> Section:
    text = "Players who finish together share the better place."
    return Section(name="places", title="Finishing places", text=text, rows=rows, is_folded=True)


def _settling_sections(job: JobResult) -> list[Section]:
    shares = {label: partial(job.win_share, 0, entrant) for entrant, label in enumerate(_labels(job))}
    return settling_sections(job, shares, "win share", job.par)


STUDY = Study(
    play=play,
    findings=findings,
    keys=("policies", "field", "keep_order"),
    default_games=100_000,
    tables=("seats", "places", "details"),
    charts=("seats",),
    table_sizes=TableSizes.ONE_PER_POLICY,
    exported_job=table_job,
)
