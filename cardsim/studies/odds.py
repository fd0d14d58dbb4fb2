"""The opening hand: its exact distribution beside that of the engine's deals."""

from cardsim.core.findings import Curve, Findings, Lines, Panel, Row, Section, tidy
from cardsim.runs.runner import Runner
from cardsim.runs.setup import Setup
from cardsim.runs.store import Statistics
from cardsim.stats.estimate import exactly
from cardsim.stats.intervals import proportion, unbounded_mean
from cardsim.stats.selection import bonferroni_z


def play(setup: Setup, runner: Runner) -> None:
    runner.run([setup.field_alone("hands", setup.players, kind="hands")])


def findings(statistics: Statistics) -> Findings:
    (job,) = statistics.stage("hands")
    odds, dealt = statistics.game.load_odds(), job.lengths()
    ways = odds.count_hands(job.plan.cells[0].rules, job.players)
    hands, values = sum(ways.values()), [odds.measure_of(kind) for kind in ways]
    rows: list[Row] = [
        {
            "value": value,
            "hands": count,
            "exact": count / hands,
            "simulated": proportion(dealt.get(kind, 0), job.games),
        }
        for value, (kind, count) in zip(values, ways.items(), strict=True)
    ]
    together = {kind: proportion(dealt.get(kind, 0), job.games, bonferroni_z(len(ways))) for kind in ways}
    agrees = set(dealt) <= set(ways) and all(
        together[kind].low <= count / hands <= together[kind].high for kind, count in ways.items()
    )
    mean = sum(row["value"] * row["exact"] for row in rows)
    moments = [
        sum(odds.measure_of(kind) ** power * count for kind, count in dealt.items()) / job.games for power in (1, 2)
    ]
    measured = unbounded_mean(job.games, moments[0], max(moments[1] - moments[0] ** 2, 0))
    fit = (
        "Every value turns up as often as it should, within chance."
        if agrees
        else "Some value is further off than chance explains 19 times in 20."
    )
    curves = [
        Curve("exact", values, [exactly(row["exact"]) for row in rows], "bars"),
        Curve("simulated", values, [row["simulated"] for row in rows], "dots"),
    ]
    table = [row | {"exact": f"{row['exact']:.3%}"} for row in rows]
    return Findings(
        "The odds of a dealt hand",
        f"Over all {hands:,} hands, the mean {odds.MEASURE} is {mean:.3f}; the engine dealt {measured}. {fit}",
        [
            Section(
                "odds",
                "Exact and simulated",
                f"The simulated hands are the last player's, in {job.games:,} deals.",
                Lines(odds.MEASURE, "share of hands", [Panel("", curves)]),
                table,
                brief=True,
            )
        ],
        {"results": rows},
        {
            "players": job.players,
            "games": job.games,
            "hands": hands,
            "mean": mean,
            "agrees": agrees,
            "rows": [tidy(row) for row in rows],
        },
    )
