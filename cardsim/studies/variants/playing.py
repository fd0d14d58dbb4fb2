"""Builds the rule sets and their jobs.

Each table size has three stages. In "field" the field plays itself, in "skill" a better policy meets the field,
and "best" is the game's usual sweep.
"""

from __future__ import annotations

from itertools import product
from math import prod
from typing import TYPE_CHECKING, TypedDict

from cardsim.core.game import Game, Rules
from cardsim.errors import InputError
from cardsim.runs.plan import Pace
from cardsim.runs.setup import Setup
from cardsim.runs.study import JobRunner
from cardsim.studies.shared.candidates import contest_job, usual_sweep
from cardsim.studies.shared.varied import read_varied
from cardsim.studies.variants.question import read_question
from cardsim.text.wording import spell_value

if TYPE_CHECKING:
    from cardsim.runs.jobs.games import GamesJob

MAX_RULE_SETS = 64
USUAL_PACE = Pace(turn=6, deal=30)


class FieldLabels(TypedDict):
    rules: str


class SkillLabels(TypedDict):
    rules: list[str]  # one per cell


class BestLabels(TypedDict):
    rules: str
    parameter: str


def play(setup: Setup, runner: JobRunner) -> None:
    read_question(setup.experiment, setup.game)  # so that a bad one is refused before any game is played
    rule_sets = _rule_sets(setup)
    runner.run([job for players in setup.experiment.players for job in _jobs(setup, rule_sets, players)])


def _rule_sets(setup: Setup) -> dict[str, Rules]:
    """Returns the rule sets by their labels."""
    experiment = setup.experiment
    if experiment.vary and experiment.against:
        raise InputError("Give --vary or --against, not both. To fix a rule in all the rule sets, use --rule.")
    if not experiment.vary and not experiment.against:
        raise InputError(
            "Give at least one rule to vary, as in --vary RULE=A,B, "
            "or else the other rules, as in --against RULE=B or --against PRESET."
        )
    if experiment.vary:
        return _combinations(setup)
    rule_sets: dict[str, Rules] = {
        _label(setup.game, rules): rules for rules in (setup.rules, dict(experiment.against))
    }
    _check_count(len(rule_sets))
    return rule_sets


def _combinations(setup: Setup) -> dict[str, Rules]:
    better = setup.one_policy(default=setup.game.skilled_policy)
    varied = [read_varied(setup, better, name, "house rule") for name, _ in setup.experiment.vary]
    names = [rule.name for rule, _ in varied]
    if len(set(names)) < len(names):
        raise InputError("A house rule is varied twice. Give all its values in one --vary.")
    _check_count(prod(len(values) for _, values in varied))

    rule_sets: dict[str, Rules] = {}
    for values in product(*(values for _, values in varied)):
        changes = dict(zip(names, values, strict=True))
        label = ", ".join(f"{name}={spell_value(value)}" for name, value in changes.items())
        rule_sets[label] = {**setup.rules, **changes}
    return rule_sets


def _check_count(rule_sets: int) -> None:
    if not 2 <= rule_sets <= MAX_RULE_SETS:
        way_out = " Vary fewer rules or values, and fix the others with --rule." if rule_sets > 1 else ""
        raise InputError(f"Set from 2 to {MAX_RULE_SETS} different rule sets side by side, not {rule_sets:,}.{way_out}")


def _label(game: Game, rules: Rules) -> str:
    """Returns the name of the preset that these rules are, or else their changes."""
    presets = (name for name in game.presets if game.read_rules(preset=name) == rules)
    return next(presets, game.describe_rules(rules))


def _pace(setup: Setup) -> Pace:
    turn = setup.experiment.seconds_per_turn
    deal = setup.experiment.seconds_per_deal
    return Pace(USUAL_PACE.turn if turn is None else turn, USUAL_PACE.deal if deal is None else deal)


def _jobs(setup: Setup, rule_sets: dict[str, Rules], players: int) -> list[GamesJob]:
    jobs = []
    for number, (label, rules) in enumerate(rule_sets.items()):
        # Each rule set has its own deals, so that the differences in these figures are between independent samples.
        stream = f"set {number}"
        field_labels = FieldLabels(rules=label)
        jobs.append(setup.field_alone("field", players, rules, stream=stream, labels=field_labels, pace=_pace(setup)))

    better = setup.one_policy(default=setup.game.skilled_policy)
    skill_labels = SkillLabels(rules=list(rule_sets))
    all_rules = list(rule_sets.values())
    jobs.append(setup.against_field("skill", [better] * len(all_rules), players, rules=all_rules, labels=skill_labels))

    simple_policy = setup.reader.read(setup.game.usual_sweep.policy)
    for label, rules in rule_sets.items():
        parameter, candidates = usual_sweep(setup, simple_policy, rules)
        labels = BestLabels(rules=label, parameter=parameter)
        jobs.append(contest_job(setup, "best", candidates, players, labels, rules=rules))
    return jobs
