"""Is A better than B? Each meets the field on the same deals."""

from cardsim.core.findings import Curve, Findings, Ranking, Row, Section, tidy
from cardsim.errors import InputError
from cardsim.runs.job_result import Played, joined
from cardsim.runs.runner import Runner
from cardsim.runs.setup import Setup
from cardsim.runs.store import Statistics
from cardsim.stats.estimate import Estimate, exactly
from cardsim.stats.stopping import FIRST_LOOK, games_to_settle, next_look
from cardsim.studies.common import detail_rows, looks, settling_section
from cardsim.text.wording import listed


def play(setup: Setup, runner: Runner) -> None:
    if len(setup.policies) < 2:
        raise InputError("compare needs two or more policies, as in: cardsim compare GAME A B.")
    job, precision = (
        setup.against("compare", setup.policies, setup.players, history=True),
        setup.experiment.precision,
    )
    if precision is None:
        runner.run([job])
        return
    runner.check_size((setup.experiment.max_games or 0) * len(setup.policies))
    cap = job.plan.seating.blocks_for(setup.experiment.max_games or 0)
    parts = runner.run([job.between(0, min(FIRST_LOOK, cap))])
    while (stop := next_look(parts[-1].plan.stop, _widest(joined(parts)), precision, cap)) is not None:
        parts += runner.run([job.between(parts[-1].plan.stop, stop)])


def differences(job: Played) -> dict[tuple[int, int], Estimate]:
    identities = [cell.identities[0] for cell in job.plan.cells]
    pairs = job.candidates.all_differences().items()
    return {(a, b): exactly(0.0, "points") if identities[a] == identities[b] else gap for (a, b), gap in pairs}


def _widest(job: Played) -> float:
    return max(gap.half_width for gap in differences(job).values())


def verdict(gap: Estimate) -> str:
    return "a" if gap.low > 0 else "b" if gap.high < 0 else "undecided"


def _in_words(row: Row) -> str:
    gap, a, b = row["difference"], row["a"], row["b"]
    if row["verdict"] != "undecided":
        better, worse = (a, b) if row["verdict"] == "a" else (b, a)
        lead = gap if row["verdict"] == "a" else Estimate(-gap.value, -gap.high, -gap.low, "points")
        return f"{better} is better than {worse}, by {str(lead).lstrip('+')} points of win share."
    if gap.is_exact:
        return f"{a} and {b} play exactly alike, so no number of games can tell them apart."
    settle = "They won exactly as much, so there is no telling how many games would settle it."
    if row["games_to_settle"]:
        settle = f"If that is the true gap, about {row['games_to_settle']:,} games each would settle it."
    return f"{a} and {b} cannot be told apart yet: the difference is {gap} points. {settle}"


def findings(statistics: Statistics) -> Findings:
    job, precision = joined(statistics.stage("compare")), statistics.experiment.precision
    names, field = [cell.policies[0] for cell in job.plan.cells], job.plan.cells[0].policies[1]
    rows: list[Row] = [
        {"a": names[a], "b": names[b], "difference": gap, "verdict": verdict(gap)}
        | {
            "games_to_settle": games_to_settle(job.games, gap, job.candidates.pairwise_z)
            if verdict(gap) == "undecided"
            else None
        }
        for (a, b), gap in differences(job).items()
    ]
    setting, best = f" against {field} with {job.players} players", job.candidates.could_be_best()
    if len(names) == 2:
        headline = f"With {job.players} players against {field}: {_in_words(rows[0])}"
    elif len(best) == 1:
        headline = f"{names[best[0]]} is the best of these {len(names)}{setting}, and wins {job.share(best[0])}."
    else:
        headline = (
            f"The best of these {len(names)}{setting} is {listed([names[each] for each in best], 'or')}; "
            "the games cannot tell which."
        )
    reached = None if precision is None else _widest(job) <= precision
    if reached is False and statistics.finished:
        headline += (
            f" The cap of {job.games:,} games came before the precision of ±{precision:g}; raise it with --max-games."
        )
    entrants = [{"policy": name, "win_share": job.share(cell)} for cell, name in enumerate(names)]
    games, marks = looks(job)
    first_pair = [job.shares([0, 2], mark).difference(0, 1) for mark in marks]
    return Findings(
        "Which is better?",
        headline,
        [
            Section(
                "entrants",
                "What each wins",
                f"In one seat{setting}, where par is {job.par:.1%}. Each played {job.games:,} games.",
                rows=entrants,
                brief=True,
            ),
            Section(
                "differences",
                "Differences",
                "The policies met the same deals, so a difference is known better than either share. "
                "All these intervals hold together 95 times in 100.",
                Ranking(
                    "difference in win share (points)",
                    [(f"{row['a']}\n− {row['b']}", row["difference"]) for row in rows[:28]],
                    0,
                    "no difference",
                ),
                [{"verdict": _in_words(row)} for row in rows],
                brief=len(names) > 2,
            ),
            *settling_section(
                [Curve(f"{names[0]} − {names[1]}", games, first_pair)],
                "difference (points)",
                0,
                "no difference",
            ),
        ],
        {"results": rows, "entrants": entrants, "details": detail_rows([job])},
        {"players": job.players, "field": field, "games": job.games, "precision_reached": reached}
        | {"differences": [tidy(row) for row in rows], "entrants": [tidy(row) for row in entrants]}
        | {"could_be_best": [names[each] for each in best]},
    )
