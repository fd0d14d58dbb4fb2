"""Ranks any number of policies at mixed tables."""

from typing import NamedTuple

from cardsim.core.findings import Findings, Ranking, Row, Section, tidy_all
from cardsim.core.policy import Player
from cardsim.errors import InputError
from cardsim.runs.job_result import JobResult
from cardsim.runs.seating import league_seating
from cardsim.runs.setup import Matchup, Setup
from cardsim.runs.store import StoredRun
from cardsim.runs.study import JobRunner, Study
from cardsim.stats.estimate import Estimate
from cardsim.stats.selection import PairedShares
from cardsim.studies.shared.caveats import with_caveats
from cardsim.studies.shared.differences import verdict_on
from cardsim.studies.shared.players import identify
from cardsim.text.wording import listed


class _Standing(NamedTuple):
    player: Player
    win_share: Estimate
    best_rank: int
    worst_rank: int
    mean_place: Estimate


def play(setup: Setup, runner: JobRunner) -> None:
    policies = setup.policies
    has_repeats = len(set(setup.experiment.policies)) < len(policies)
    if len(policies) < 2 or has_repeats:
        raise InputError("A league needs two or more policies, each named once, as in: cardsim league GAME A B C.")
    seating = league_seating(len(policies), setup.players)
    runner.run([setup.job("league", [Matchup(setup.rules, policies)], seating)])


def findings(run: StoredRun) -> Findings:
    [job] = run.stage("league")
    players = job.plan.cells[0].entrants
    names = [player.label for player in players]
    shares = job.paired_shares([(0, entrant) for entrant in range(len(names))])
    differences = shares.all_differences()
    standings = _standings(job, shares, differences)
    rows = _standing_rows(standings)
    pairs = [
        {"a": names[a], "b": names[b], "difference": difference, "verdict": verdict_on(difference)}
        for (a, b), difference in differences.items()
    ]
    ranking = Section(
        name="ranking",
        title="The ranking",
        text=(
            f"Win share per seat held; par is {job.par:.1%}. "
            "Every policy holds every seat equally often, among neighbours drawn afresh for each deal. "
            "All the ranges of rank hold together 95 times in 100, for this company only."
        ),
        chart=Ranking("win share per seat held", [(each.player.label, each.win_share) for each in standings], job.par),
        rows=rows,
        in_terminal=True,
    )
    each_pair = Section(name="pairs", title="Each pair", text="In points of win share.", rows=pairs, is_folded=True)
    found = Findings(
        title="League",
        headline=_headline(job.players, standings),
        sections=[ranking, each_pair],
        tables={"results": rows, "differences": pairs},
        json={"players": job.players, "games": job.games, "entrants": tidy_all(rows), "differences": tidy_all(pairs)},
    )
    return with_caveats(found, run, players)


def _standing_rows(standings: list[_Standing]) -> list[Row]:
    rows: list[Row] = []
    for standing, who in zip(standings, identify([standing.player for standing in standings]), strict=True):
        figures = standing._asdict()
        del figures["player"]
        rows.append({**who, **figures})
    return rows


def _standings(job: JobResult, shares: PairedShares, differences: dict[tuple[int, int], Estimate]) -> list[_Standing]:
    """Returns the entrants, best first. Each rank is a range, which only clear differences narrow."""
    players = job.plan.cells[0].entrants
    clear_wins = [0] * len(players)
    clear_losses = [0] * len(players)
    for (a, b), difference in differences.items():
        verdict = verdict_on(difference)
        if verdict != "undecided":
            winner, loser = (a, b) if verdict == "a" else (b, a)
            clear_wins[winner] += 1
            clear_losses[loser] += 1
    return [
        _Standing(
            player=players[entrant],
            win_share=job.win_share(0, entrant),
            best_rank=1 + clear_losses[entrant],
            worst_rank=len(players) - clear_wins[entrant],
            mean_place=job.mean_place(0, entrant),
        )
        for entrant in sorted(range(len(players)), key=lambda entrant: -shares.means[entrant])
    ]


def _headline(players: int, standings: list[_Standing]) -> str:
    contenders = [standing.player.label for standing in standings if standing.best_rank == 1]
    where = f"At mixed tables of {players}"
    these = f"these {len(standings)}"
    if len(contenders) > 1:
        return f"{where}, the best of {these} is {listed(contenders, 'or')}; the games cannot tell which."
    return f"{where}, {standings[0].player.label} is the best of {these}, and wins {standings[0].win_share}."


STUDY = Study(
    play=play,
    findings=findings,
    keys=("policies",),
    default_games=200_000,
    tables=("differences",),
    charts=("ranking",),
    has_positional_policies=True,
)
