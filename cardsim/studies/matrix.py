"""Every candidate against every field: best replies, regret, and what is stable."""

import numpy as np

from cardsim.core.findings import Curve, Findings, Heat, Lines, Panel, Row, Section, tidy
from cardsim.errors import InputError
from cardsim.runs.experiment import MAX_POLICIES
from cardsim.runs.job_result import Played
from cardsim.runs.runner import Runner
from cardsim.runs.setup import Setup, distinct
from cardsim.runs.store import Statistics
from cardsim.stats.equilibria import best_reply_cycle, symmetric_mixture
from cardsim.stats.estimate import Estimate
from cardsim.studies.common import by_table_size, contenders, in_brief, labels_of, leader
from cardsim.text.wording import listed


def play(setup: Setup, runner: Runner) -> None:
    if len(setup.policies) > 1 and not setup.experiment.vary:
        name, candidates = "policy", distinct(setup.policies, setup.experiment.policies, setup.rules)
    else:
        name, candidates = setup.swept()
    runner.check_size(setup.games * len(setup.experiment.players) * len(candidates) ** 2)
    if not 2 <= len(candidates) <= MAX_POLICIES:
        raise InputError(
            f"A matrix needs from 2 to {MAX_POLICIES} policies that play differently, not {len(candidates)}."
        )
    runner.run(
        [
            setup.contest("matrix", candidates, players, {"parameter": name, "field": place}, field=field.policies[0])
            for players in setup.experiment.players
            for place, field in enumerate(candidates)
        ]
    )


def _regret(job: Played) -> Estimate:
    """The most that one seat gains by leaving the field's way. Each end is a 95% bound."""
    gains = job.candidates.gains_over(job.plan.labels["field"]).values()
    value, low, high = (max(0.0, *(getattr(gain, end) for gain in gains)) for end in ("value", "low", "high"))
    return Estimate(value, low, high, "points")


def _stability(jobs: list[Played]) -> Row:
    labels, regrets = labels_of(jobs[0]), [_regret(job) for job in jobs]
    row: Row = {"players": jobs[0].players}
    row["stable"] = [label for label, regret in zip(labels, regrets, strict=False) if regret.high == 0]
    row["could_be_stable"] = [label for label, regret in zip(labels, regrets, strict=False) if regret.low == 0]
    row |= {"cycle": [], "mixture": {}}
    if len(jobs) == len(labels) and min(regret.value for regret in regrets) > 0:
        payoff = np.array([job.candidates.means for job in jobs]).T
        row["cycle"] = [
            labels[each] for each in best_reply_cycle(payoff, int(np.argmin([each.value for each in regrets])))
        ]
        if (mixture := symmetric_mixture(payoff)) is not None:
            row["mixture"] = {labels[each]: float(mixture[each]) for each in np.flatnonzero(mixture)}
    return row


def _in_words(row: Row, briefly_for: Played | None = None) -> str:
    unsure = [label for label in row["could_be_stable"] if label not in row["stable"]]
    if row["stable"]:
        return listed(row["stable"]) + (f" (and perhaps {listed(unsure, 'or')})" if unsure else "")
    if briefly_for and len(unsure) > 2:
        return in_brief(briefly_for, [labels_of(briefly_for).index(label) for label in unsure]) + ", if any,"
    return f"perhaps {listed(unsure, 'or')}" if unsure else "none"


def findings(statistics: Statistics) -> Findings:
    jobs = statistics.stage("matrix")
    name, labels = jobs[0].plan.labels["parameter"], labels_of(jobs[0])
    by_size = {
        players: [job for job in jobs if job.players == players]
        for players in dict.fromkeys(job.players for job in jobs)
    }
    results: list[Row] = [
        {
            "players": job.players,
            "policy": cell.policies[0],
            "field": cell.policies[1],
            "games": job.games,
            "win_share": job.share(place),
        }
        for job in jobs
        for place, cell in enumerate(job.plan.cells)
    ]
    regrets = [
        {
            "players": job.players,
            "field": labels[job.plan.labels["field"]],
            "best_reply": labels[leader(job)],
            "could_be_best": contenders(job),
            "regret": _regret(job),
        }
        for job in jobs
    ]
    stability = [_stability(group) for group in by_size.values()]
    settled = [
        {
            "players": row["players"],
            "stable": _in_words(row),
            "best_replies_circle": " → ".join(row["cycle"] + row["cycle"][:1]) or None,
        }
        | {"mixture": ", ".join(f"{label}: about {weight:.0%}" for label, weight in row["mixture"].items()) or None}
        for row in stability
    ]
    squares = {
        f"{players} players": [(job.candidates.means - job.par).tolist() for job in group]
        for players, group in by_size.items()
    }
    widest = max(row["win_share"].half_width for row in results)
    panels = [
        Panel(
            f"{players} players",
            [Curve("", labels[: len(group)], [_regret(job) for job in group], "dots")],
            0,
        )
        for players, group in by_size.items()
    ]
    return Findings(
        "What is stable?",
        f"The stable choice of {name}, from which no one seat gains by changing to another of those tried, is "
        f"{by_table_size({row['players']: _in_words(row, jobs[0]) for row in stability})}.",
        [
            Section(
                "stable",
                "What is stable",
                "“Perhaps” marks one that the games can neither confirm nor rule out. "
                "Where none measures as stable, the "
                "best replies go round in a circle. That circle and the mixture are read off the measured shares and "
                "have no interval. With three or more players the mixture is of whole fields, not of single seats.",
                rows=settled,
                brief=True,
            ),
            Section(
                "matrix",
                "Every candidate against every field",
                "What one seat wins over par, in points; no interval is wider "
                f"than ±{100 * widest:.2f}. A frame marks each "
                "field's best reply. A field is stable where its frame lies on the diagonal.",
                Heat(labels, squares),
            ),
            Section(
                "regret",
                "Regret",
                "The most that one seat gains by leaving the field's way. Each end of a bar is a 95% bound.",
                Lines(f"the field's {name}", "regret (points)", panels, par_label="stable"),
                regrets,
                brief=len(by_size) == 1,
                folded=True,
            ),
        ],
        {"results": results, "regret": regrets, "stable": settled},
        {
            "rows": [tidy(row) for row in results],
            "regret": [tidy(row) for row in regrets],
            "stability": stability,
        },
    )
