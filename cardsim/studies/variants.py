"""Sets house rules side by side: what each does to length, seats, skill, ties, stalls and the best simple play.

Each table size has three stages. In "field" the field plays itself, in "skill" a better policy meets the field,
and "best" is the game's usual sweep.
"""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple, TypedDict

from cardsim.core.findings import Curve, Findings, LineChart, Panel, Ranking, Row, Section, tidy_all
from cardsim.core.game import Game, Rules
from cardsim.errors import InputError
from cardsim.runs.job_result import JobResult
from cardsim.runs.setup import Setup
from cardsim.runs.store import StoredRun
from cardsim.runs.study import JobRunner, Study, TableSizes
from cardsim.runs.tally import longest_length_beside
from cardsim.stats.estimate import Estimate
from cardsim.stats.intervals import independent_difference, proportion_among, quantile
from cardsim.stats.selection import bonferroni_z
from cardsim.studies.shared.candidates import contenders, contest_job, describe_all, usual_sweep, win_share_curve
from cardsim.studies.shared.caveats import with_caveats
from cardsim.studies.shared.players import Lineups, candidates_of, describe_field_alone, describe_opponents
from cardsim.studies.shared.sections import result_row
from cardsim.studies.shared.table_sizes import by_players
from cardsim.studies.shared.varied import read_varied
from cardsim.text.wording import listed, spell_value

if TYPE_CHECKING:
    from cardsim.runs.jobs.games import GamesJob

MAX_RULE_SETS = 13

_LENGTH_QUANTILES = {"median": 0.5, "90th_percentile": 0.9, "99th_percentile": 0.99}
_SKILL_FIGURE = "better_policy_wins"
# The curve of lengths ends where fewer games than this are left.
_FEWEST_LONG_GAMES = 20


class _FieldLabels(TypedDict):
    rules: str


class _SkillLabels(TypedDict):
    rules: list[str]  # one per cell


class _BestLabels(TypedDict):
    rules: str
    parameter: str


class _Figure(NamedTuple):
    """One figure under one rule set, and its change from the first rule set."""

    players: int
    rules: str
    figure: str
    value: Estimate
    change: Estimate | None


# Playing


def play(setup: Setup, runner: JobRunner) -> None:
    rule_sets = _rule_sets(setup)
    runner.run([job for players in setup.experiment.players for job in _jobs(setup, rule_sets, players)])


def _rule_sets(setup: Setup) -> dict[str, Rules]:
    """Returns the rule sets by their labels."""
    experiment = setup.experiment
    game = setup.game
    if len(experiment.vary) == 1 and not experiment.against:
        [(name, _)] = experiment.vary
        rule, values = read_varied(setup, setup.one_policy(default="expert"), name, "house rule")
        rule_sets: dict[str, Rules] = {
            f"{rule.name}={spell_value(value)}": {**setup.rules, rule.name: value} for value in values
        }
    elif experiment.against and not experiment.vary:
        rule_sets = {_label(game, rules): rules for rules in (setup.rules, dict(experiment.against))}
    else:
        raise InputError(
            "Give one rule to vary, as in --vary RULE=A,B, "
            "or the other rules, as in --against RULE=B or --against PRESET."
        )
    if not 2 <= len(rule_sets) <= MAX_RULE_SETS:
        raise InputError(f"Set from 2 to {MAX_RULE_SETS} different rule sets side by side, not {len(rule_sets)}.")
    return rule_sets


def _label(game: Game, rules: Rules) -> str:
    """Returns the name of the preset that these rules are, or else their changes."""
    presets = (name for name in game.presets if game.read_rules(preset=name) == rules)
    return next(presets, game.describe_rules(rules))


def _jobs(setup: Setup, rule_sets: dict[str, Rules], players: int) -> list[GamesJob]:
    jobs = []
    for number, (label, rules) in enumerate(rule_sets.items()):
        # Each rule set has its own deals, so that the differences in these figures are between independent samples.
        jobs.append(
            setup.field_alone("field", players, rules, stream=f"set {number}", labels=_FieldLabels(rules=label))
        )

    better = setup.one_policy(default="expert")
    skill_labels = _SkillLabels(rules=list(rule_sets))
    all_rules = list(rule_sets.values())
    jobs.append(setup.against_field("skill", [better] * len(all_rules), players, rules=all_rules, labels=skill_labels))

    simple_policy = setup.reader.read(setup.game.usual_sweep.policy)
    for label, rules in rule_sets.items():
        parameter, candidates = usual_sweep(setup, simple_policy, rules)
        labels = _BestLabels(rules=label, parameter=parameter)
        jobs.append(contest_job(setup, "best", candidates, players, labels, rules=rules))
    return jobs


# Reading


def findings(run: StoredRun) -> Findings:
    field_jobs = by_players(run.stage("field"))
    skill_jobs = {job.players: job for job in run.stage("skill")}
    best_jobs = run.stage("best")
    field_alone = describe_field_alone(run.stage("field")[0])
    better = candidates_of(run.stage("skill")[0])[0].label if skill_jobs else "the better policy"
    length_unit = run.game.length_counter

    figures = {players: _figures(jobs, skill_jobs.get(players)) for players, jobs in field_jobs.items()}
    figure_rows = [figure._asdict() for of_size in figures.values() for figure in of_size]
    results = [
        {**result_row(job, cell, run.field_text), "rules": label}
        for job in skill_jobs.values()
        for cell, label in enumerate(job.labels(_SkillLabels)["rules"])
    ]
    best: list[Row] = [
        {"players": job.players, "rules": _rules_label(job), "could_be_best": describe_all(contenders(job))}
        for job in best_jobs
    ]

    sections = [_figures_section(of_size, field_alone, better) for of_size in figures.values()]
    sections += [_length_section(field_jobs, length_unit), _seats_section(field_jobs)]
    if skill_jobs:
        sections.append(_skill_section(list(skill_jobs.values()), better))
    if best_jobs:
        sections.append(_best_section(best_jobs, best))
    lineups = Lineups([(job, 0) for job in skill_jobs.values()])
    sections += lineups.sections(f"{better} has a seat under {_rules_label(run.stage('field')[0])}")
    smallest_and_largest = sorted({min(figures), max(figures)})
    found = Findings(
        title="What the house rules do",
        headline=" ".join(_describe_change(figures[players], length_unit, better) for players in smallest_and_largest),
        sections=sections,
        tables={"results": results, "figures": figure_rows, "best": best, **lineups.tables},
        json={"rows": tidy_all(results), "figures": tidy_all(figure_rows), "best": best, **lineups.json},
    )
    return with_caveats(found, run, [player for job in best_jobs for player in candidates_of(job)])


def _rules_label(job: JobResult) -> str:
    return job.labels(_FieldLabels)["rules"]


def _figures(field_jobs: list[JobResult], skill_job: JobResult | None) -> list[_Figure]:
    """Returns one table size's figures under each rule set."""
    under_first_rules = _field_figures(field_jobs[0])
    figures = []
    for number, job in enumerate(field_jobs):
        is_first = number == 0
        for name, value in _field_figures(job).items():
            change = None if is_first else independent_difference(value, under_first_rules[name])
            figures.append(_Figure(job.players, _rules_label(job), name, value, change))
        if skill_job:
            change = None if is_first else skill_job.candidates.difference(number, 0)
            figures.append(_Figure(job.players, _rules_label(job), _SKILL_FIGURE, skill_job.win_share(number), change))
    return figures


def _field_figures(job: JobResult) -> dict[str, Estimate]:
    unit = job.game.length_counter
    lengths = job.histogram()
    # At a mixed table a block has several games, and only the blocks are independent.
    samples = job.tally.blocks
    return {
        f"{unit}_per_game": job.mean_length(),
        **{f"{unit}_{name}": _length_quantile(lengths, level, samples) for name, level in _LENGTH_QUANTILES.items()},
        **job.rates(),
        "best_seat_over_worst": _best_seat_over_worst(job),
    }


def _length_quantile(lengths: dict[int, int], level: float, samples: int) -> Estimate:
    """Long games are counted in bins, by the shortest length in each. The interval ends with the longest."""
    found = quantile(lengths, level, samples)
    return found if found.high == math.inf else replace(found, high=longest_length_beside(int(found.high)))


def _best_seat_over_worst(job: JobResult) -> Estimate:
    """Returns the best seat's share less the worst's, from intervals that hold for all seats together."""
    shares = job.seat_shares(z=bonferroni_z(job.players))
    values = [share.value for share in shares]
    lows = [share.low for share in shares]
    highs = [share.high for share in shares]
    return Estimate(max(values) - min(values), max(max(lows) - min(highs), 0), max(highs) - min(lows), "points")


def _describe_change(figures: list[_Figure], length_unit: str, better: str) -> str:
    """Returns a sentence on the step from the first rule set to the last, at one table size."""
    first = figures[0]
    last = figures[-1]
    changes = {each.figure: each.change for each in figures if each.rules == last.rules and each.change}
    if not changes:
        return f"So far only {first.rules} has been played."
    clauses = [_change_clause("a game's length", changes[f"{length_unit}_per_game"], length_unit)]
    if _SKILL_FIGURE in changes:
        clauses.append(_change_clause(f"the win share of {better}", changes[_SKILL_FIGURE], "points"))
    return f"From {first.rules} to {last.rules}, with {first.players} players, {listed(clauses)}."


def _change_clause(subject: str, change: Estimate, unit: str) -> str:
    # Points show their own sign.
    sign = "+" if change.unit == "number" and change.value > 0 else ""
    amount = f"{sign}{change} {unit}"
    is_clear = change.low > 0 or change.high < 0
    return f"{subject} changes by {amount}" if is_clear else f"{subject} shows no clear change ({amount})"


def _figures_section(figures: list[_Figure], field_alone: str, better: str) -> Section:
    players = figures[0].players
    has_two_rule_sets = len({each.rules for each in figures}) == 2
    rows: dict[str, dict[str, object]] = {}
    for each in figures:
        row = rows.setdefault(each.figure, {"figure": each.figure.replace("_", " ")})
        row[each.rules] = each.value
        if has_two_rule_sets and each.change:
            row["change"] = each.change
    return Section(
        name=f"figures_{players}",
        title=f"Side by side, with {players} players",
        text=f"In the last row one seat plays {better}. In the others, {field_alone}.",
        rows=list(rows.values()),
        in_terminal=True,
    )


def _length_section(field_jobs: dict[int, list[JobResult]], length_unit: str) -> Section:
    panels = [
        Panel(f"{players} players", [_survival_curve(job) for job in jobs]) for players, jobs in field_jobs.items()
    ]
    return Section(
        name="length",
        title="How long a game lasts",
        text="Each step down the scale is a tenth as many games, which shows the rare long ones.",
        chart=LineChart(length_unit, "games at least this long", panels, log_y=True),
    )


def _survival_curve(job: JobResult) -> Curve:
    """Returns the share of the games that are at least so long, for each length."""
    lengths = []
    shares = []
    games_left = job.games
    for length, games in sorted(job.histogram().items()):
        if games_left >= min(_FEWEST_LONG_GAMES, job.games):
            lengths.append(length)
            shares.append(proportion_among(games_left / job.games, job.tally.blocks))
        games_left -= games
    return Curve(_rules_label(job), lengths, shares)


def _seats_section(field_jobs: dict[int, list[JobResult]]) -> Section:
    panels = []
    for players, jobs in field_jobs.items():
        curves = [Curve(_rules_label(job), range(1, players + 1), job.seat_shares()) for job in jobs]
        panels.append(Panel(f"{players} players", curves, par=1 / players))
    return Section(
        name="seats",
        title="Seat fairness",
        text="A fair game lies along the par line.",
        chart=LineChart("seat", "win share", panels),
    )


def _skill_section(skill_jobs: list[JobResult], better: str) -> Section:
    edges = [
        (f"{label}, {job.players} players", job.win_share(cell).over(job.par))
        for job in skill_jobs
        for cell, label in enumerate(job.labels(_SkillLabels)["rules"])
    ]
    return Section(
        name="skill",
        title="What skill is worth",
        text=f"What {better} wins beyond an equal share, against {describe_opponents(skill_jobs[0])}.",
        chart=Ranking("win share over par (points)", edges, par=0),
    )


def _best_section(best_jobs: list[JobResult], rows: list[Row]) -> Section:
    parameter = best_jobs[0].labels(_BestLabels)["parameter"]
    panels = [
        Panel(f"{players} players", [win_share_curve(job, _rules_label(job)) for job in jobs], par=1 / players)
        for players, jobs in by_players(best_jobs).items()
    ]
    return Section(
        name="best",
        title=f"The best {parameter}",
        text=f"For one seat against {describe_opponents(best_jobs[0])}.",
        chart=LineChart(parameter, "win share", panels, marked_label="could be best"),
        rows=rows,
        in_terminal=True,
    )


STUDY = Study(
    play=play,
    findings=findings,
    keys=("policies", "field", "keep_order", "vary", "against"),
    default_games=50_000,
    tables=("figures", "best"),
    charts=("length", "seats", "skill", "best"),
    table_sizes=TableSizes.SEVERAL,
    always_has_field=True,
    varies_house_rules=True,
)
