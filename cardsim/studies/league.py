"""Ranks any number of policies at mixed tables."""

from typing import NamedTuple

from cardsim.core.findings import Findings, Ranking, Row, Section, tidy_all
from cardsim.errors import InputError
from cardsim.runs.games_job import GamesJob
from cardsim.runs.job_result import JobResult
from cardsim.runs.plan import league_seating
from cardsim.runs.runner import Runner
from cardsim.runs.setup import Matchup, Setup
from cardsim.runs.store import StoredRun
from cardsim.stats.estimate import Estimate
from cardsim.studies.shared.phrasing import GAMES_WON, describe_best, labels_of, player_table, verdict_on, with_caveats
from cardsim.studies.shared.sections import identify
from cardsim.text.wording import PERCENTAGE_POINTS, describe_fair_share, join_sentences

_DIFFERENCE = f"difference ({PERCENTAGE_POINTS})"

_Differences = dict[tuple[int, int], Estimate]  # by the pair of entrants


class _Standing(NamedTuple):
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
    players = job.entrants
    names = [player.label for player in players]
    shares = job.paired_shares([(0, entrant) for entrant in range(len(names))])
    differences = shares.all_differences()
    best_first = sorted(range(len(players)), key=lambda entrant: -shares.means[entrant])
    standings = {entrant: _standing(job, entrant, differences) for entrant in best_first}
    who = identify(players)
    rows: list[Row] = [{**who[entrant], **standing._asdict()} for entrant, standing in standings.items()]
    pairs = [
        {"a": names[a], "b": names[b], "difference": difference, "verdict": verdict_on(difference)}
        for (a, b), difference in differences.items()
    ]
    found = Findings(
        title="Who is best in a league?",
        headline=_headline(job, standings),
        sections=[
            _ranking_section(job, standings, rows),
            _pairs_section(job, differences),
        ],
        tables={"results": rows, "differences": pairs},
        json={"players": job.players, "games": job.games, "entrants": tidy_all(rows), "differences": tidy_all(pairs)},
    )
    return with_caveats(found, run, players)


def _standing(job: JobResult, entrant: int, differences: _Differences) -> _Standing:
    """A rank is a range, which only clear differences narrow."""
    leads = [gap if a == entrant else -gap for (a, b), gap in differences.items() if entrant in (a, b)]
    return _Standing(
        win_share=job.win_share(0, entrant),
        best_rank=1 + sum(lead.high < 0 for lead in leads),
        worst_rank=1 + sum(lead.low <= 0 for lead in leads),
        mean_place=job.mean_place(0, entrant),
    )


def _headline(job: JobResult, standings: dict[int, _Standing]) -> str:
    leader = next(iter(standings))
    contenders = [job.entrants[entrant] for entrant, standing in standings.items() if standing.best_rank == 1]
    return join_sentences(
        describe_best(job, job.entrants, contenders, job.win_share(0, leader)),
        "They played each other at mixed tables.",
        describe_fair_share(job.players),
    )


def _ranking_section(job: JobResult, standings: dict[int, _Standing], rows: list[Row]) -> Section:
    labels = labels_of(job.game, job.entrants)
    return Section(
        name="ranking",
        title="The ranking",
        text=(
            f"“Games won” is for one seat. {describe_fair_share(job.players)} "
            "Everyone gets every seat equally often, and the neighbours are shuffled for each deal. "
            "All the true ranks lie between “at best” and “at worst”, 95 times in 100. "
            "Among other players the order may differ."
        ),
        chart=Ranking(GAMES_WON, [(labels[entrant], each.win_share) for entrant, each in standings.items()], job.par),
        rows=player_table(job.game, rows, best_rank="rank at best", worst_rank="rank at worst"),
        in_terminal=True,
    )


def _pairs_section(job: JobResult, differences: _Differences) -> Section:
    names = labels_of(job.game, job.entrants)
    rows: list[Row] = []
    for (a, b), difference in differences.items():
        verdicts = {"a": names[a], "b": names[b], "undecided": "too close to call"}
        better = verdicts[verdict_on(difference)]
        rows.append({"first": names[a], "second": names[b], _DIFFERENCE: difference, "better": better})
    text = "The difference is the first player's share of games won, minus the second's."
    return Section(name="pairs", title="Each pair", text=text, rows=rows, is_folded=True)
