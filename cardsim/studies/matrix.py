"""Sets every candidate against every other as the field: best replies, regret, and what is stable.

There is a job for each field at each table size. Its label "field" is the cell whose candidate the field plays.
"""

from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from cardsim.bots.reader import MAX_POLICIES
from cardsim.core.findings import Curve, Findings, HeatMap, LineChart, Panel, Row, Section, tidy_all
from cardsim.errors import InputError
from cardsim.runs.job_result import JobResult
from cardsim.runs.runner import Runner
from cardsim.runs.setup import Setup
from cardsim.runs.store import StoredRun
from cardsim.stats.equilibria import best_reply_cycle, symmetric_mixture
from cardsim.stats.estimate import Estimate
from cardsim.stats.selection import largest_gain
from cardsim.studies.shared.candidates import Contest, Sweep, describe_briefly, requested_sweep
from cardsim.studies.shared.phrasing import GAMES_WON, describe_by_players, labels_of, with_caveats, with_headings
from cardsim.studies.shared.sections import result_rows
from cardsim.text.wording import PERCENTAGE_POINTS, listed

# Stands for the parameter where the candidates are different policies.
_WHOLE_POLICY = "policy"

_MEANING_OF_STABLE = "A choice is stable if, when everyone makes it, no single player gains by switching."
_REGRET = f"gain from switching ({PERCENTAGE_POINTS})"


class _Stability(NamedTuple):
    """What is stable at one table size. Candidates go by their labels."""

    players: int
    stable: list[str]
    could_be_stable: list[str]  # with the stable ones
    # These two are filled in only where no field measures as stable.
    cycle: list[str]
    mixture: dict[str, float]

    @property
    def unsure(self) -> list[str]:
        return [label for label in self.could_be_stable if label not in self.stable]


def play(setup: Setup, runner: Runner) -> None:
    sweep = _requested_candidates(setup)
    candidates = sweep.candidates
    runner.check_size(setup.games * len(setup.experiment.players) * len(candidates) ** 2)
    if not 2 <= len(candidates) <= MAX_POLICIES:
        raise InputError(
            f"A matrix needs from 2 to {MAX_POLICIES} policies that play differently, not {len(candidates)}."
        )
    jobs = [
        sweep.job(setup, "matrix", players, labels={"field": cell}, field=field)
        for players in setup.experiment.players
        for cell, field in enumerate(sweep.policies)
    ]
    runner.run(jobs)


def _requested_candidates(setup: Setup) -> Sweep:
    """The candidates are several policies, or else one policy's values."""
    if len(setup.policies) > 1 and not setup.experiment.vary:
        labels = [policy.player.label for policy in setup.policies]
        return Sweep.of(_WHOLE_POLICY, labels, setup.policies, setup.rules)
    return requested_sweep(setup)


def findings(run: StoredRun) -> Findings:
    jobs = run.stage("matrix")
    results = [row for job in jobs for row in result_rows(job, field=job.entrants[1].in_full)]
    contests = list(map(Contest.of, jobs))
    regrets = list(map(_regret_row, contests))
    stabilities = _stabilities(contests)
    stability_rows = list(map(_stability_row, stabilities))
    is_of_values = contests[0].parameter != _WHOLE_POLICY
    shown = contests if is_of_values else list(map(_with_labels_in_words, contests))
    shown_stabilities = _stabilities(shown)
    found = Findings(
        title="Which choice could a whole table settle on?",
        headline=_headline(shown_stabilities, shown[0]),
        terms=shown[0].terms if is_of_values else {},
        sections=[
            _stability_section(list(map(_stability_row, shown_stabilities))),
            _matrix_section(shown),
            _regret_section(shown),
        ],
        tables={"results": results, "regret": regrets, "stable": stability_rows},
        json={
            "rows": tidy_all(results),
            "regret": tidy_all(regrets),
            "stability": [stability._asdict() for stability in stabilities],
        },
    )
    return with_caveats(found, run, jobs[0].candidate_players, is_advice=is_of_values)


def _with_labels_in_words(contest: Contest) -> Contest:
    """For candidates that are different policies."""
    labels = labels_of(contest.job.game, contest.job.candidate_players)
    candidates = {cell: each | {"label": labels[cell]} for cell, each in contest.candidates.items()}
    return replace(contest, candidates=candidates)


def _by_players(contests: list[Contest]) -> dict[int, list[Contest]]:
    return {players: list(group) for players, group in groupby(contests, key=lambda contest: contest.job.players)}


def _field_label(contest: Contest) -> str:
    return contest.labels[contest.job.plan.labels["field"]]


def _regret(job: JobResult) -> Estimate:
    """Returns the most that one seat gains by leaving the field's way. Each end is a 95% bound."""
    return largest_gain(job.candidates.gains_over(job.plan.labels["field"]).values())


def _regret_row(contest: Contest) -> Row:
    return {
        "players": contest.job.players,
        "field": _field_label(contest),
        "best_reply": contest.labels[contest.leader],
        "could_be_best": contest.could_be_best,
        "regret": _regret(contest.job),
    }


def _stabilities(contests: list[Contest]) -> list[_Stability]:
    return list(map(_stability, _by_players(contests).values()))


def _stability(contests: list[Contest]) -> _Stability:
    """Reads the contests of one table size. An unfinished run may lack some of its fields."""
    jobs = [contest.job for contest in contests]
    labels = contests[0].labels
    regrets = {_field_label(contest): _regret(contest.job) for contest in contests}
    stable = [label for label, regret in regrets.items() if regret.high == 0]
    could_be_stable = [label for label, regret in regrets.items() if regret.low == 0]

    cycle = []
    mixture = {}
    measured_regrets = [regret.value for regret in regrets.values()]
    if len(jobs) == len(labels) and min(measured_regrets) > 0:
        payoff = np.array([job.candidates.means for job in jobs]).T
        cycle = [labels[cell] for cell in best_reply_cycle(payoff, start=int(np.argmin(measured_regrets)))]
        weights = symmetric_mixture(payoff)
        mixture = {labels[cell]: float(weights[cell]) for cell in np.flatnonzero(weights)}
    return _Stability(jobs[0].players, stable, could_be_stable, cycle, mixture)


def _describe(stability: _Stability) -> str:
    if not stability.unsure:
        return listed(stability.stable) if stability.stable else "none"
    perhaps = f"perhaps {listed(stability.unsure, 'or')}"
    return f"{listed(stability.stable)} (and {perhaps})" if stability.stable else perhaps


def _headline(stabilities: list[_Stability], any_contest: Contest) -> str:
    choice = _describe_choice(any_contest)
    answers = {each.players: _describe_briefly(each, any_contest) for each in stabilities}
    answer = describe_by_players(f"the stable {choice}", answers, if_none=f"no {choice} is stable")
    return f"{answer} {_MEANING_OF_STABLE} Only the choices that were tried count."


def _describe_choice(contest: Contest) -> str:
    return "way to play" if contest.parameter == _WHOLE_POLICY else contest.option.noun


def _describe_briefly(stability: _Stability, any_contest: Contest) -> str | None:
    """Returns None where nothing could be stable."""
    if not stability.could_be_stable:
        return None
    if stability.stable or len(stability.unsure) <= 2:
        return _describe(stability)
    unsure = [each for each in any_contest.candidates.values() if each["label"] in stability.unsure]
    return f"{describe_briefly(unsure)}, if there is one"


def _stability_row(stability: _Stability) -> Row:
    closed_cycle = stability.cycle + stability.cycle[:1]
    mixture = [f"{label}: about {weight:.0%}" for label, weight in stability.mixture.items()]
    return {
        "players": stability.players,
        "stable": _describe(stability),
        "best_replies_circle": " → ".join(closed_cycle) or None,
        "mixture": ", ".join(mixture) or None,
    }


def _stability_section(rows: list[Row]) -> Section:
    return Section(
        name="stable",
        title="The stable choices",
        text=(
            "“Perhaps” marks a choice that the games can neither confirm nor rule out. "
            "Where none looks stable, each choice is beaten by another, and they go round in a circle. "
            "A mix of choices can then be stable instead. "
            "The circle and the mix come straight from the measured wins, and have no interval. "
            "With three or more players, the mix assumes that all opponents make the same choice in any one game."
        ),
        rows=with_headings(rows, best_replies_circle="each is beaten by the next", mixture="stable mix"),
        in_terminal=True,
    )


def _matrix_section(contests: list[Contest]) -> Section:
    labels = contests[0].labels
    rows: list[Row] = [
        {
            "players": contest.job.players,
            "the others play": _field_label(contest),
            "one player plays": label,
            GAMES_WON: contest.job.win_share(cell),
        }
        for contest in contests
        for cell, label in enumerate(labels)
    ]
    widest = max(contest.job.win_share(cell).half_width for contest in contests for cell in contest.candidates)
    squares = {
        f"{players} players": [(contest.job.candidates.means - contest.job.par).tolist() for contest in group]
        for players, group in _by_players(contests).items()
    }
    return Section(
        name="matrix",
        title=f"Every {_describe_choice(contests[0])} against every other",
        text=(
            "Each square shows what one player wins above a fair share, in percentage points. Darker is more. "
            f"No interval is wider than ±{100 * widest:.2f}. "
            "In each column, a frame marks the best reply to those opponents. "
            "A choice is stable where its frame lies on the diagonal."
        ),
        chart=HeatMap(labels, squares),
        rows=rows,
        is_folded=True,
    )


def _regret_section(contests: list[Contest]) -> Section:
    panels = []
    for players, group in _by_players(contests).items():
        dots = Curve("", list(map(_field_label, group)), [_regret(contest.job) for contest in group], style="dots")
        panels.append(Panel(f"{players} players", [dots], par=0))
    return Section(
        name="regret",
        title="What one player gains by switching",
        text=(
            "Everyone makes the same choice, and then one player switches to the best reply. "
            "The gain is how much more that player wins. A stable choice has no gain. "
            "Each end of an interval is a 95% bound."
        ),
        chart=LineChart(f"the others' {_describe_choice(contests[0])}", _REGRET, panels, par_label="stable"),
        rows=with_headings(list(map(_regret_row, contests)), field="the others play", regret=_REGRET),
        in_terminal=len(panels) == 1,
        is_folded=True,
    )
