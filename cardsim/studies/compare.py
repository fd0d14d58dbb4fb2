"""Tells whether one policy is better than another. Each meets the field on the same deals."""

from cardsim.core.builtin import mention, what_players_do
from cardsim.core.findings import Findings, Ranking, Section, tidy_all
from cardsim.errors import InputError
from cardsim.runs.job_result import JobResult, joined
from cardsim.runs.runner import Runner
from cardsim.runs.setup import Setup
from cardsim.runs.store import StoredRun
from cardsim.stats.estimate import Estimate, in_one_form
from cardsim.stats.intervals import FIRST_LOOK, games_to_settle, next_look
from cardsim.studies.shared.phrasing import (
    describe_best,
    describe_table,
    labels_of,
    player_table,
    verdict_on,
    with_caveats,
)
from cardsim.studies.shared.sections import detail_rows, identify, settling_sections, with_lineups
from cardsim.text.wording import PERCENTAGE_POINTS, join_sentences

_MOST_PAIRS_CHARTED = 28  # those of eight policies
_DIFFERENCE = f"difference in games won ({PERCENTAGE_POINTS})"


def play(setup: Setup, runner: Runner) -> None:
    policies = setup.policies
    if len(policies) < 2:
        raise InputError("compare needs two or more policies, as in: cardsim compare GAME A B.")
    job = setup.against_field("compare", policies, setup.players, history=True)
    precision = setup.experiment.precision
    max_games = setup.experiment.max_games
    if precision is None or max_games is None:
        runner.run([job])
        return

    runner.check_size(max_games * len(policies))
    most_blocks = job.plan.blocks_for(max_games)
    parts: list[JobResult] = []
    start = 0
    stop: int | None = min(FIRST_LOOK, most_blocks)
    while stop is not None:
        parts += runner.run([job.between(start, stop)])
        start = stop
        stop = next_look(start, _widest_half_width(joined(parts)), precision, most_blocks)


def _widest_half_width(job: JobResult) -> float:
    return max(difference.half_width for difference in job.differences().values())


def findings(run: StoredRun) -> Findings:
    job = joined(run.stage("compare"))
    players = job.candidate_players
    names = [player.label for player in players]
    pair_rows = [
        {
            "a": names[a],
            "b": names[b],
            "difference": difference,
            "verdict": verdict_on(difference),
            "games_to_settle": _games_to_settle(job, difference),
        }
        for (a, b), difference in job.differences().items()
    ]
    entrants = [{**who, "win_share": job.win_share(cell)} for cell, who in enumerate(identify(players))]
    best_cells = job.candidates.could_be_best()
    precision = run.experiment.precision
    precision_reached = None if precision is None else _widest_half_width(job) <= precision

    if len(players) == 2:
        [answer] = _verdicts(job)
    else:
        answer = describe_best(job, players, [players[cell] for cell in best_cells], job.win_share(best_cells[0]))
    headline = join_sentences(answer, describe_table(job))
    if run.finished and precision_reached is False:
        headline += (
            f" The run stopped at its cap of {job.games:,} games, before it reached the precision of ±{precision:g}. "
            "Raise the cap with `--max-games`."
        )
    entrants_section = Section(
        name="entrants",
        title="What each wins",
        text=f"Each way of playing had {job.games:,} games, as one player at the table. {describe_table(job)}",
        rows=player_table(job.game, entrants),
        in_terminal=True,
    )
    found = Findings(
        title="Which is better?",
        headline=headline,
        sections=[entrants_section, _differences_section(job)],
        tables={"results": pair_rows, "entrants": entrants, "details": detail_rows([job], run.field_text)},
        json={
            "players": job.players,
            "field": run.field_text,
            "games": job.games,
            "precision_reached": precision_reached,
            "differences": tidy_all(pair_rows),
            "entrants": tidy_all(entrants),
            "could_be_best": [names[cell] for cell in best_cells],
        },
    )
    leader = job.candidates.leader
    best = players[leader]
    circumstances = f"you play as {best.name}" if best.name else f"you {what_players_do(job.game, best.policy)}"
    found = with_lineups(found, [(job, leader)], circumstances, then=_settling_sections(job))
    return with_caveats(found, run, players)


def _games_to_settle(job: JobResult, difference: Estimate) -> int | None:
    is_undecided = verdict_on(difference) == "undecided"
    return games_to_settle(job.games, difference, job.candidates.pairwise_z) if is_undecided else None


def _verdicts(job: JobResult) -> list[str]:
    """Returns the sentences on each pair. They name the clearly better one first."""
    pairs = {}
    for (a, b), difference in job.differences().items():
        if verdict_on(difference) == "b":
            pairs[b, a] = -difference
        else:
            pairs[a, b] = difference
    gaps = in_one_form(list(pairs.values()), with_plus=False)
    players = job.candidate_players
    openings = [mention(job.game, each, players, opens_sentence=True) for each in players]
    labels = labels_of(job.game, players)
    return [_verdict(job, openings[a], labels[b], pairs[a, b], gap) for (a, b), gap in zip(pairs, gaps, strict=True)]


def _verdict(job: JobResult, first: str, second: str, difference: Estimate, gap: str) -> str:
    if difference.low > 0:
        return f"{first} wins more often than {second}, by {gap} percentage points."
    if difference.is_exact:
        return f"{first} and {second} play exactly alike, so no number of games can tell them apart."
    if needed := _games_to_settle(job, difference):
        outlook = f"If that is the true gap, about {needed:,} games each would settle it."
    else:
        outlook = "They won exactly as much, so there is no telling how many games would settle it."
    return (
        f"{first} and {second} cannot be told apart yet. "
        f"The gap, first minus second, is {gap} percentage points. {outlook}"
    )


def _differences_section(job: JobResult) -> Section:
    labels = labels_of(job.game, job.candidate_players)
    pairs = [(f"{labels[a]}\nminus {labels[b]}", difference) for (a, b), difference in job.differences().items()]
    return Section(
        name="differences",
        title="How far apart are they?",
        text=(
            "All played the same deals, so a difference is known more exactly than either one's wins. "
            "The intervals are wide enough that all of them hold at once, 95 times in 100."
        ),
        chart=Ranking(_DIFFERENCE, pairs[:_MOST_PAIRS_CHARTED], par=0, par_label="no difference"),
        rows=[{"verdict": verdict} for verdict in _verdicts(job)],
        in_terminal=len(pairs) > 1,
    )


def _settling_sections(job: JobResult) -> list[Section]:
    def difference(after_blocks: int | None) -> Estimate:
        return job.paired_shares([(0, 0), (1, 0)], after_blocks).difference(0, 1)

    first, second, *_ = labels_of(job.game, job.candidate_players)
    figures = {f"{first} minus {second}": difference}
    return settling_sections(job, figures, _DIFFERENCE, par=0, par_label="no difference")
