"""Ranks any number of policies at mixed tables."""

from typing import NamedTuple

from cardsim.core.findings import Findings, Ranking, Row, Section, tidy_all
from cardsim.core.policy import Player
from cardsim.errors import InputError
from cardsim.runs.job_result import JobResult
from cardsim.runs.jobs.games import GamesJob
from cardsim.runs.plan import league_seating
from cardsim.runs.runner import Runner
from cardsim.runs.setup import Matchup, Setup
from cardsim.runs.store import StoredRun
from cardsim.stats.estimate import Estimate
from cardsim.stats.selection import PairedShares
from cardsim.studies.shared.phrasing import GAMES_WON, describe_best, verdict_on, with_caveats, with_headings
from cardsim.studies.shared.sections import identify
from cardsim.text.wording import PERCENTAGE_POINTS, describe_fair_share, join_sentences

_DIFFERENCE = f"difference ({PERCENTAGE_POINTS})"


class _Standing(NamedTuple):
    player: Player
    win_share: Estimate
    best_rank: int
    worst_rank: int
    mean_place: Estimate


def play(setup: Setup, runner: Runner) -> None:
    policies = setup.policies
    has_repeats = len(set(setup.experiment.policies)) < len(policies)
    if len(policies) < 2 or has_repeats:
        raise InputError("A league needs two or more policies, each named once, as in: cardsim league GAME A B C.")
    seating = league_seating(len(policies), setup.players)
    runner.run([setup.job(GamesJob, "league", [Matchup(setup.rules, policies)], seating)])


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
    found = Findings(
        title="A league",
        headline=_headline(job, standings),
        sections=[_ranking_section(job, standings), _pairs_section(names, differences)],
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


def _headline(job: JobResult, standings: list[_Standing]) -> str:
    players = [standing.player for standing in standings]
    contenders = [standing.player for standing in standings if standing.best_rank == 1]
    return join_sentences(
        describe_best(job, players, contenders if len(contenders) > 1 else players[:1], standings[0].win_share),
        "They played each other at mixed tables.",
        describe_fair_share(job.players),
    )


def _ranking_section(job: JobResult, standings: list[_Standing]) -> Section:
    return Section(
        name="ranking",
        title="The ranking",
        text=(
            f"“Games won” is for one seat. {describe_fair_share(job.players)} "
            "Every policy gets every seat equally often, and the neighbours are shuffled for each deal. "
            "All the true ranks lie between “at best” and “at worst”, 95 times in 100. "
            "Among other policies the order may differ."
        ),
        chart=Ranking(GAMES_WON, [(each.player.label, each.win_share) for each in standings], job.par),
        rows=with_headings(_standing_rows(standings), best_rank="rank at best", worst_rank="rank at worst"),
        in_terminal=True,
    )


def _pairs_section(names: list[str], differences: dict[tuple[int, int], Estimate]) -> Section:
    rows: list[Row] = []
    for (a, b), difference in differences.items():
        verdicts = {"a": names[a], "b": names[b], "undecided": "too close to call"}
        better = verdicts[verdict_on(difference)]
        rows.append({"first": names[a], "second": names[b], _DIFFERENCE: difference, "better": better})
    text = "The difference is the first policy's share of games won, minus the second's."
    return Section(name="pairs", title="Each pair", text=text, rows=rows, is_folded=True)
