"""Tells whether one policy is better than another. Each meets the field on the same deals."""

from typing import NamedTuple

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
    Verdict,
    describe_best,
    describe_table,
    differences,
    labels_of,
    verdict_on,
    with_caveats,
    with_headings,
    with_players_in_words,
)
from cardsim.studies.shared.sections import candidates_of, detail_rows, identify, settling_sections, with_lineups
from cardsim.text.wording import PERCENTAGE_POINTS, join_sentences

_MOST_PAIRS_CHARTED = 28  # those of eight policies
_DIFFERENCE = f"difference in games won ({PERCENTAGE_POINTS})"


class _Pair(NamedTuple):
    a: str
    b: str
    difference: Estimate
    verdict: Verdict
    games_to_settle: int | None

    @property
    def with_better_first(self) -> "_Pair":
        """The same pair, turned round if `b` is clearly better."""
        return _Pair(self.b, self.a, -self.difference, "a", None) if self.verdict == "b" else self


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
    return max(difference.half_width for difference in differences(job).values())


def findings(run: StoredRun) -> Findings:
    job = joined(run.stage("compare"))
    names = [player.label for player in candidates_of(job)]
    pair_rows = [pair._asdict() for pair in _pairs(job, names)]
    pairs = _pairs(job, labels_of(job.game, candidates_of(job)))
    entrants = [{**who, "win_share": job.win_share(cell)} for cell, who in enumerate(identify(candidates_of(job)))]
    contenders = [names[cell] for cell in job.candidates.could_be_best()]
    precision = run.experiment.precision
    precision_reached = None if precision is None else _widest_half_width(job) <= precision

    headline = join_sentences(_verdicts(job, pairs)[0] if len(pairs) == 1 else _describe_many(job), describe_table(job))
    if run.finished and precision_reached is False:
        headline += (
            f" The run stopped at its cap of {job.games:,} games, before it reached the precision of ±{precision:g}. "
            "Raise the cap with `--max-games`."
        )
    entrants_section = Section(
        name="entrants",
        title="What each wins",
        text=f"Each way of playing had {job.games:,} games, as one player at the table. {describe_table(job)}",
        rows=with_headings(with_players_in_words(job.game, entrants)),
        in_terminal=True,
    )
    found = Findings(
        title="Which is better?",
        headline=headline,
        sections=[entrants_section, _differences_section(job, pairs)],
        tables={"results": pair_rows, "entrants": entrants, "details": detail_rows([job], run.field_text)},
        json={
            "players": job.players,
            "field": run.field_text,
            "games": job.games,
            "precision_reached": precision_reached,
            "differences": tidy_all(pair_rows),
            "entrants": tidy_all(entrants),
            "could_be_best": contenders,
        },
    )
    leader = job.candidates.leader
    best = candidates_of(job)[leader]
    circumstances = f"you play as {best.name}" if best.name else f"you {what_players_do(job.game, best.policy)}"
    found = with_lineups(found, [(job, leader)], circumstances, then=_settling_sections(job, pairs[0]))
    return with_caveats(found, run, candidates_of(job))


def _pairs(job: JobResult, names: list[str]) -> list[_Pair]:
    pairs = []
    for (a, b), difference in differences(job).items():
        verdict = verdict_on(difference)
        needed = games_to_settle(job.games, difference, job.candidates.pairwise_z) if verdict == "undecided" else None
        pairs.append(_Pair(names[a], names[b], difference, verdict, needed))
    return pairs


def _describe_many(job: JobResult) -> str:
    players = candidates_of(job)
    best_cells = job.candidates.could_be_best()
    return describe_best(job, players, [players[cell] for cell in best_cells], job.win_share(best_cells[0]))


def _verdicts(job: JobResult, pairs: list[_Pair]) -> list[str]:
    """Returns the sentences on each pair."""
    players = candidates_of(job)
    openings = {
        mention(job.game, each, players): mention(job.game, each, players, opens_sentence=True) for each in players
    }
    turned = [pair.with_better_first for pair in pairs]
    gaps = in_one_form([pair.difference for pair in turned], with_plus=False)
    return [_verdict(pair._replace(a=openings[pair.a]), gap) for pair, gap in zip(turned, gaps, strict=True)]


def _verdict(pair: _Pair, gap: str) -> str:
    if pair.verdict == "a":
        return f"{pair.a} wins more often than {pair.b}, by {gap} percentage points."
    if pair.difference.is_exact:
        return f"{pair.a} and {pair.b} play exactly alike, so no number of games can tell them apart."
    if pair.games_to_settle:
        outlook = f"If that is the true gap, about {pair.games_to_settle:,} games each would settle it."
    else:
        outlook = "They won exactly as much, so there is no telling how many games would settle it."
    return (
        f"{pair.a} and {pair.b} cannot be told apart yet. "
        f"The gap, first minus second, is {gap} percentage points. {outlook}"
    )


def _differences_section(job: JobResult, pairs: list[_Pair]) -> Section:
    charted = [(f"{pair.a}\nminus {pair.b}", pair.difference) for pair in pairs[:_MOST_PAIRS_CHARTED]]
    return Section(
        name="differences",
        title="How far apart are they?",
        text=(
            "All played the same deals, so a difference is known more exactly than either one's wins. "
            "The intervals are wide enough that all of them hold at once, 95 times in 100."
        ),
        chart=Ranking(_DIFFERENCE, charted, par=0, par_label="no difference"),
        rows=[{"verdict": verdict} for verdict in _verdicts(job, pairs)],
        in_terminal=len(pairs) > 1,
    )


def _settling_sections(job: JobResult, first_pair: _Pair) -> list[Section]:
    def difference(after_blocks: int | None) -> Estimate:
        return job.paired_shares([(0, 0), (1, 0)], after_blocks).difference(0, 1)

    figures = {f"{first_pair.a} minus {first_pair.b}": difference}
    return settling_sections(job, figures, _DIFFERENCE, par=0, par_label="no difference")
