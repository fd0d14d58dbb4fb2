"""A points series: who has the highest total after N games, with the opening seat moving on each game."""

from dataclasses import replace

from cardsim.core.findings import Curve, Findings, Lines, Panel, Section, tidy
from cardsim.runs.plan import one_table
from cardsim.runs.runner import Runner
from cardsim.runs.setup import Setup
from cardsim.runs.store import Statistics
from cardsim.stats.estimate import Estimate, exactly

_SURE = 0.95


def checkpoints(longest: int) -> list[int]:
    """Every short length, and round numbers from there on."""
    round_numbers = (step * 10**power // 10 for power in range(1, 6) for step in (10, 15, 20, 30, 40, 50, 70))
    return sorted({length for length in (*range(1, 11), *round_numbers, longest) if length <= longest})


def play(setup: Setup, runner: Runner) -> None:
    (policies, lineup), longest = setup.table(), setup.experiment.length or 1
    seating = replace(one_table(lineup), rotations=setup.players)
    blocks = -(-setup.games // (longest * seating.games))
    runner.run(
        [
            setup.job(
                "series",
                [(setup.rules, policies)],
                seating,
                kind="series",
                lengths=checkpoints(longest),
                stop=blocks,
            )
        ]
    )


def findings(statistics: Statistics) -> Findings:
    (job,) = statistics.stage("series")
    names, lengths = job.plan.cells[0].policies, job.plan.lengths

    def chance(place: int, entrant: int) -> Estimate:
        return (
            exactly(job.par) if job.plan.cells[0].is_level else job.shares([place * len(names) + entrant]).interval(0)
        )

    curves = [
        Curve(name, lengths, [chance(place, entrant) for place in range(len(lengths))])
        for entrant, name in enumerate(names)
    ]
    rows = [
        {"length": length, "policy": curve.label, "chance": curve.y[place]}
        for place, length in enumerate(lengths)
        for curve in curves
    ]
    first = curves[0].y
    sure = next(
        (length for place, length in enumerate(lengths) if all(later.low >= _SURE for later in first[place:])),
        None,
    )
    short = max((length for length, each in zip(lengths, first, strict=True) if each.high < _SURE), default=0)
    headline = (
        f"At this table of {job.players}, a player of {names[0]} takes a "
        f"series of {lengths[-1]:,} games {first[-1]} of the time"
    )
    headline += f", and a single game {first[0]}." if len(lengths) > 1 else "."
    if sure:
        headline += f" To take it 95% of the time, {sure:,} games are enough" + (
            f" and {short:,} are too few." if short else "."
        )
    grid = [
        {"games": length} | {curve.label: curve.y[place] for curve in curves} for place, length in enumerate(lengths)
    ]
    count = job.tally.blocks * job.plan.seating.games
    text = (
        f"The chance per player, from {count:,} series. The shorter series "
        "are the first games of the longest, and a tie is shared."
    )
    chart = Lines(
        "games in the series",
        "chance to take the series",
        [Panel("", curves, job.par)],
        log_x=lengths[-1] > 30,
    )
    return Findings(
        "Points series",
        headline,
        [Section("series", "The chance to take the series", text, chart, grid, brief=True)],
        {"results": rows},
        {
            "players": job.players,
            "games": job.games,
            "series": count,
            "length": lengths[-1],
            "enough_games": sure,
            "too_few_games": short,
        }
        | {
            "entrants": [tidy({"policy": curve.label, "chance": curve.y[-1]}) for curve in curves],
            "rows": [tidy(row) for row in rows],
        },
    )
