"""Tells whether one policy is better than another. Each meets the field on the same deals."""

from typing import NamedTuple

from cardsim.core.findings import Findings, Ranking, Section, tidy_all
from cardsim.errors import InputError
from cardsim.runs.job_result import JobResult, joined
from cardsim.runs.setup import Setup
from cardsim.runs.store import StoredRun
from cardsim.runs.study import JobRunner, Study
from cardsim.stats.estimate import Estimate
from cardsim.stats.stopping import FIRST_LOOK, games_to_settle, next_look
from cardsim.studies.shared.caveats import with_caveats
from cardsim.studies.shared.differences import Verdict, differences, verdict_on
from cardsim.studies.shared.players import Lineups, candidates_of, describe_opponents, identify
from cardsim.studies.shared.sections import detail_rows, settling_sections
from cardsim.text.wording import listed

_MOST_PAIRS_CHARTED = 28  # those of eight policies


class _Pair(NamedTuple):
    a: str
    b: str
    difference: Estimate
    verdict: Verdict
    games_to_settle: int | None


def play(setup: Setup, runner: JobRunner) -> None:
    policies = setup.policies
    if len(policies) < 2:
        raise InputError("compare needs two or more policies, as in: cardsim compare GAME A B.")
    job = setup.against_field("compare", policies, setup.players, keeps_history=True)
    precision = setup.experiment.precision
    max_games = setup.experiment.max_games
    if precision is None or max_games is None:
        runner.run([job])
        return

    runner.check_size(max_games * len(policies))
    most_blocks = job.plan.seating.blocks_for(max_games)
    parts: list[JobResult] = []
    start = 0
    stop: int | None = min(FIRST_LOOK, most_blocks)
    while stop is not None:
        parts += runner.run([job.between(start, stop)])
        start = stop
        stop = next_look(start, _widest_half_width(joined(parts)), precision, most_blocks)


def _widest_half_width(job: JobResult) -> float:
    return max(difference.half_width for difference in differences(job).values())


def findings(run: StoredRun) -> Findings:
    job = joined(run.stage("compare"))
    names = _names(job)
    field = describe_opponents(job)
    lineups = Lineups([(job, job.candidates.leader)])
    pairs = _pairs(job)
    pair_rows = [pair._asdict() for pair in pairs]
    entrants = [{**who, "win_share": job.win_share(cell)} for cell, who in enumerate(identify(candidates_of(job)))]
    contenders = [names[cell] for cell in job.candidates.could_be_best()]
    precision = run.experiment.precision
    precision_reached = None if precision is None else _widest_half_width(job) <= precision

    headline = _headline(job, field, pairs)
    if run.finished and precision_reached is False:
        headline += (
            f" The cap of {job.games:,} games came before the precision of ±{precision:g}; raise it with --max-games."
        )
    entrants_section = Section(
        name="entrants",
        title="What each wins",
        text=(
            f"In one seat against {field} with {job.players} players, where par is {job.par:.1%}. "
            f"Each played {job.games:,} games."
        ),
        rows=entrants,
        in_terminal=True,
    )
    found = Findings(
        title="Which is better?",
        headline=headline,
        sections=[
            entrants_section,
            _differences_section(pairs),
            *lineups.sections(f"{names[job.candidates.leader]} has the seat"),
            *_settling_sections(job),
        ],
        tables={
            "results": pair_rows,
            "entrants": entrants,
            "details": detail_rows([job], run.field_text),
            **lineups.tables,
        },
        json={
            "players": job.players,
            "field": run.field_text,
            "games": job.games,
            "precision_reached": precision_reached,
            "differences": tidy_all(pair_rows),
            "entrants": tidy_all(entrants),
            "could_be_best": contenders,
            **lineups.json,
        },
    )
    return with_caveats(found, run, candidates_of(job))


def _names(job: JobResult) -> list[str]:
    return [player.label for player in candidates_of(job)]


def _pairs(job: JobResult) -> list[_Pair]:
    names = _names(job)
    pairs = []
    for (a, b), difference in differences(job).items():
        verdict = verdict_on(difference)
        needed = games_to_settle(job.games, difference, job.candidates.pairwise_z) if verdict == "undecided" else None
        pairs.append(_Pair(names[a], names[b], difference, verdict, needed))
    return pairs


def _headline(job: JobResult, field: str, pairs: list[_Pair]) -> str:
    if len(pairs) == 1:
        return f"With {job.players} players against {field}: {_describe(pairs[0])}"
    names = _names(job)
    best_cells = job.candidates.could_be_best()
    best = listed([names[cell] for cell in best_cells], "or")
    these = f"these {len(names)} against {field} with {job.players} players"
    if len(best_cells) == 1:
        return f"{best} is the best of {these}, and wins {job.win_share(best_cells[0])}."
    return f"The best of {these} is {best}; the games cannot tell which."


def _describe(pair: _Pair) -> str:
    if pair.verdict == "a":
        return _describe_lead(pair.a, pair.b, pair.difference)
    if pair.verdict == "b":
        return _describe_lead(pair.b, pair.a, -pair.difference)
    if pair.difference.is_exact:
        return f"{pair.a} and {pair.b} play exactly alike, so no number of games can tell them apart."
    if pair.games_to_settle:
        outlook = f"If that is the true gap, about {pair.games_to_settle:,} games each would settle it."
    else:
        outlook = "They won exactly as much, so there is no telling how many games would settle it."
    return f"{pair.a} and {pair.b} cannot be told apart yet: the difference is {pair.difference} points. {outlook}"


def _describe_lead(better: str, worse: str, lead: Estimate) -> str:
    return f"{better} is better than {worse}, by {lead.unsigned()} points of win share."


def _differences_section(pairs: list[_Pair]) -> Section:
    charted = [(f"{pair.a}\n− {pair.b}", pair.difference) for pair in pairs[:_MOST_PAIRS_CHARTED]]
    return Section(
        name="differences",
        title="Differences",
        text=(
            "The policies met the same deals, so a difference is known better than either share. "
            "All these intervals hold together 95 times in 100."
        ),
        chart=Ranking("difference in win share (points)", charted, par=0, par_label="no difference"),
        rows=[{"verdict": _describe(pair)} for pair in pairs],
        in_terminal=len(pairs) > 1,
    )


def _settling_sections(job: JobResult) -> list[Section]:
    """Shows how the first pair's difference settled."""

    def difference(after_blocks: int | None) -> Estimate:
        return job.paired_shares([(0, 0), (1, 0)], after_blocks).difference(0, 1)

    first, second, *_ = _names(job)
    figures = {f"{first} − {second}": difference}
    return settling_sections(job, figures, "difference (points)", par=0, par_label="no difference")


STUDY = Study(
    play=play,
    findings=findings,
    keys=("policies", "field", "keep_order", "precision", "max_games"),
    default_games=200_000,
    tables=("entrants", "details"),
    charts=("differences",),
    has_positional_policies=True,
    always_has_field=True,
)
