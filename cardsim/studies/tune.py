"""A search of a policy's parameters, one at a time and all on the same deals, confirmed on fresh ones."""

from collections.abc import Mapping, Sequence
from typing import Any

from cardsim.core.findings import Findings, Lines, Panel, Row, Section, tidy
from cardsim.core.policy import Policy
from cardsim.errors import InputError
from cardsim.runs.job_result import Played
from cardsim.runs.runner import Runner
from cardsim.runs.setup import Setup, varied
from cardsim.runs.store import Statistics
from cardsim.studies.common import contenders, leader
from cardsim.studies.compare import differences, verdict
from cardsim.studies.sweep import share_curve
from cardsim.text.options import Option

MAX_PASSES = 3
_CONFIRMING = 4  # times the games of a step
# A value gives way only to one that leads by a standard error, so that noise alone seldom moves it.
_LEAD = 1.0


def _tries(option: Option) -> Sequence[Any]:
    """What to try where the user names no range: the option's own list, or values round its default."""
    default = option.default
    if option.tries or isinstance(default, str):
        return option.tries
    if isinstance(default, bool):
        return (False, True)
    if isinstance(default, int):
        return [default + step * max(abs(default) // 10, 1) for step in range(-4, 5)]
    return [round(default * (1 + step / 5) if default else step / 4, 6) for step in range(-4, 5)]


def search(setup: Setup, runner: Runner, start: Policy, ranges: Mapping[str, Sequence[Any]], baseline: Policy) -> None:
    """Tries each parameter's values in turn, until a pass changes nothing."""
    for name, values in ranges.items():
        varied(start, name, values, setup.rules)  # a bad value is refused before any game is played
    runner.check_size(setup.games * (MAX_PASSES * sum(len(values) + 1 for values in ranges.values()) + 2 * _CONFIRMING))
    current, unchanged, names = start, 0, list(ranges)
    for step in range(MAX_PASSES * len(names)):
        name = names[step % len(names)]
        present = current.settings[current.option(name).name]
        candidates = varied(current, name, [*ranges[name], present], setup.rules)
        (job,) = runner.run(
            [setup.contest("search", candidates, setup.players, {"parameter": current.option(name).name})]
        )
        held, best = (
            next(place for place, each in enumerate(candidates) if present in each.values),
            leader(job),
        )
        moves = job.candidates.difference(best, held, _LEAD).low > 0
        current, unchanged = (candidates[best].policies[-1], 1) if moves else (current, unchanged + 1)
        if unchanged == len(names):
            break
    blocks = -(-_CONFIRMING * setup.games // setup.players)
    runner.run(
        [
            setup.against(
                "confirm",
                [current, baseline],
                setup.players,
                stream="fresh",
                stop=blocks,
                labels={"settings": current.settings},
            )
        ]
    )


def play(setup: Setup, runner: Runner) -> None:
    start = setup.one_policy(setup.game.usual_sweep.policy)
    ranges = dict(setup.experiment.vary) or {
        option.name: tuple(_tries(option)) for option in start.family.options if _tries(option)
    }
    if not ranges:
        raise InputError(f"{start.spelling} has no parameters to tune. `cardsim policies` lists those that have.")
    search(setup, runner, start, ranges, start)


def last_steps(statistics: Statistics) -> dict[str, Played]:
    return {job.plan.labels["parameter"]: job for job in statistics.stage("search")}


def confirmation(job: Played) -> tuple[list[Row], dict[str, Any]]:
    """The winner and what it is measured against, on the fresh deals: as rows, and as JSON."""
    gain = differences(job)[0, 1]
    rows = [
        {
            "policy": cell.policies[0],
            "field": cell.policies[1],
            "games": job.games,
            "win_share": job.share(place),
        }
        for place, cell in enumerate(job.plan.cells)
    ]
    summary = tidy(rows[0] | {"gain": gain}) | {
        "players": job.players,
        "settings": job.plan.labels["settings"],
    }
    return rows, summary | {"baseline": rows[1]["policy"], "improved": verdict(gain) == "a"}


def findings(statistics: Statistics) -> Findings:
    steps, confirmed = last_steps(statistics), statistics.stage("confirm")
    settings = confirmed[0].plan.labels["settings"] if confirmed else {}
    parameters = [
        {"parameter": name, "chosen": settings.get(name), "could_be_best": contenders(job)}
        for name, job in steps.items()
    ]
    chart = Lines(
        "value",
        "win share",
        [Panel(name, [share_curve(job)]) for name, job in steps.items()],
        marked_label="could be best",
    )
    text = (
        "Each parameter's last trial, with the others held still. A search of this kind can stop at a local best. "
        "Its own figures flatter the winner; those from fresh deals do not."
    )
    sections = [Section("search", "The search", text, chart, parameters, brief=True)]
    if not confirmed:
        return Findings(
            "Tuning",
            "The search has not reached a winner yet.",
            sections,
            {"results": [], "parameters": parameters},
        )
    job = confirmed[0]
    (rows, summary), gain = confirmation(job), differences(job)[0, 1]
    headline = f"Against {rows[0]['field']} with {job.players} players, the search found "
    if gain.is_exact:
        headline += f"nothing better than {rows[1]['policy']}, which wins {job.share()} on fresh deals."
    else:
        told = "" if summary["improved"] else ", which is no clear gain"
        headline += (
            f"{rows[0]['policy']}. On fresh deals it wins {job.share()}: {gain} points against where it started{told}."
        )
    sections.insert(0, Section("fresh", "On fresh deals", "The winner, and the starting point.", rows=rows))
    return Findings(
        "Tuning",
        headline,
        sections,
        {"results": rows, "parameters": parameters},
        summary | {"parameters": parameters},
    )
