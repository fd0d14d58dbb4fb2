"""One table."""

from cardsim.core.findings import Curve, Findings, Ranking, Section, tidy
from cardsim.runs.job import Job
from cardsim.runs.plan import one_table
from cardsim.runs.runner import Runner
from cardsim.runs.setup import Setup
from cardsim.runs.store import Statistics
from cardsim.studies.common import looks, rates_section, seat_rows, seats_section, settling_section


def table_job(setup: Setup) -> Job:
    policies, lineup = setup.table()
    return setup.job("table", [(setup.rules, policies)], one_table(lineup, setup.experiment.keep_order), history=True)


def play(setup: Setup, runner: Runner) -> None:
    runner.run([table_job(setup)])


def findings(statistics: Statistics) -> Findings:
    (job,) = statistics.stage("table")
    names, seats, (games, marks) = job.plan.cells[0].policies, job.seat_shares(), looks(job)
    shares = [job.share(0, entrant) for entrant in range(len(names))]
    entrants = [
        {
            "policy": name,
            "win_share": share,
            "seats": job.plan.seating.lineups[0].count(entrant),
            "mean_place": job.mean_place(0, entrant),
        }
        for entrant, (name, share) in enumerate(zip(names, shares, strict=True))
    ]
    places = [
        {"policy": name, "place": place, "share": share}
        for entrant, name in enumerate(names)
        for place, share in enumerate(job.place_shares(0, entrant), 1)
    ]
    seat_section = seats_section([job], "over all games at this table")
    sections = [
        Section(
            "seats",
            seat_section.title,
            seat_section.text,
            seat_section.chart,
            [{"seat": seat, "win_share": share} for seat, share in enumerate(seats, 1)],
            brief=True,
        ),
        rates_section(job),
        Section(
            "places",
            "Finishing places",
            "Players who finish together share the better place.",
            rows=places,
            folded=True,
        ),
    ]
    if len(names) == 1:
        headline = (
            f"With {names[0]} in all {job.players} seats, seat 1 wins {seats[0]} "
            f"of games and seat {job.players} wins {seats[-1]}."
        )
    else:
        standing = "above" if shares[0].low > job.par else "below" if shares[0].high < job.par else "not clearly off"
        standing = "exactly" if job.plan.cells[0].is_level else standing
        headline = (
            f"At this table of {job.players}, {names[0]} wins {shares[0]} of games per seat held, "
            f"which is {standing} the par of {job.par:.1%}."
        )
        ranking = Ranking("win share per seat held", list(zip(names, shares, strict=True)), job.par)
        curves = [
            Curve(name, games, [job.share(0, entrant, mark) for mark in marks]) for entrant, name in enumerate(names)
        ]
        sections.insert(
            0,
            Section(
                "entrants",
                "Who wins",
                "Every policy moves through all seats on the same deals.",
                ranking,
                entrants,
                brief=True,
            ),
        )
        sections += settling_section(curves, "win share", job.par)
    rates = [{"figure": name, "value": rate} for name, rate in job.rates().items()]
    return Findings(
        f"One table of {job.players}",
        headline,
        sections,
        {"results": entrants, "seats": seat_rows([job]), "places": places, "details": rates},
        {
            "players": job.players,
            "games": job.games,
            "entrants": [tidy(row) for row in entrants],
            "seat_win_share": [seat.value for seat in seats],
            "seats": [tidy(row) for row in seat_rows([job])],
            "decisions_per_game": job.length().value,
            "counts": {counter: job.total(0, counter) for counter in job.game.counters},
            "details": {name: tidy({"value": rate}) for name, rate in job.rates().items()},
        },
    )
