"""Any number of policies at mixed tables, ranked."""

from cardsim.core.findings import Findings, Ranking, Row, Section, tidy
from cardsim.errors import InputError
from cardsim.runs.plan import league_seating
from cardsim.runs.runner import Runner
from cardsim.runs.setup import Setup
from cardsim.runs.store import Statistics
from cardsim.studies.compare import verdict
from cardsim.text.wording import listed


def play(setup: Setup, runner: Runner) -> None:
    policies = setup.policies
    if len(policies) < 2 or len(set(setup.experiment.policies)) < len(policies):
        raise InputError("A league needs two or more policies, each named once, as in: cardsim league GAME A B C.")
    runner.run([setup.job("league", [(setup.rules, policies)], league_seating(len(policies), setup.players))])


def findings(statistics: Statistics) -> Findings:
    (job,) = statistics.stage("league")
    names = job.plan.cells[0].policies
    shares = job.shares(list(range(len(names))))
    gaps, order = (
        shares.all_differences(),
        sorted(range(len(names)), key=lambda entrant: -shares.means[entrant]),
    )
    beats = {(a, b) if gap.low > 0 else (b, a) for (a, b), gap in gaps.items() if verdict(gap) != "undecided"}
    rows: list[Row] = [
        {
            "policy": names[entrant],
            "win_share": job.share(0, entrant),
            "best_rank": 1 + sum(loser == entrant for _, loser in beats),
            "worst_rank": len(names) - sum(winner == entrant for winner, _ in beats),
            "mean_place": job.mean_place(0, entrant),
        }
        for entrant in order
    ]
    pairs = [{"a": names[a], "b": names[b], "difference": gap, "verdict": verdict(gap)} for (a, b), gap in gaps.items()]
    tops = [row["policy"] for row in rows if row["best_rank"] == 1]
    headline = (
        f"At mixed tables of {job.players}, {tops[0]} is the best of "
        f"these {len(names)}, and wins {rows[0]['win_share']}."
    )
    if len(tops) > 1:
        headline = (
            f"At mixed tables of {job.players}, the best of these {len(names)} "
            f"is {listed(tops, 'or')}; the games cannot tell which."
        )
    text = (
        f"Win share per seat held; par is {job.par:.1%}. Every policy holds every seat equally often, among neighbours "
        "drawn afresh for each deal. All the ranges of rank hold together 95 times in 100, for this company only."
    )
    chart = Ranking("win share per seat held", [(row["policy"], row["win_share"]) for row in rows], job.par)
    return Findings(
        "League",
        headline,
        [
            Section("ranking", "The ranking", text, chart, rows, brief=True),
            Section("pairs", "Each pair", "In points of win share.", rows=pairs, folded=True),
        ],
        {"results": rows, "differences": pairs},
        {
            "players": job.players,
            "games": job.games,
            "entrants": [tidy(row) for row in rows],
            "differences": [tidy(row) for row in pairs],
        },
    )
