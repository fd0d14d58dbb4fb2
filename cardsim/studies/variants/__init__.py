"""Sets house rules side by side, and ranks them: by skill, seat fairness, length, or any other of their figures.

Each table size has three stages. In "field" the field plays itself, in "skill" a better policy meets the field,
and "best" is the game's usual sweep. A job's label "rules" names its rule set, or in "skill" that of each cell.
"""

from collections.abc import Callable
from itertools import product
from math import prod

from cardsim.core.builtin import mention
from cardsim.core.findings import Findings, Row, tidy_all
from cardsim.core.game import Game, Rules
from cardsim.core.policy import Policy
from cardsim.errors import InputError
from cardsim.runs.games_job import GamesJob
from cardsim.runs.job_result import JobResult
from cardsim.runs.plan import Pace
from cardsim.runs.runner import Runner
from cardsim.runs.setup import Setup
from cardsim.runs.store import StoredRun
from cardsim.runs.study import LIMITS, RANK_BY, SECONDS_PER_DEAL, SECONDS_PER_TURN
from cardsim.studies.shared.candidates import Contest, read_varied, usual_sweep
from cardsim.studies.shared.phrasing import with_caveats
from cardsim.studies.shared.sections import result_rows, with_lineups
from cardsim.studies.variants.figures import (
    MINUTES,
    SEAT_GAP,
    SKILL,
    TIMES,
    WAITING,
    RuleRanking,
    RuleSet,
    rank,
    read_question,
    read_rule_sets,
    varied_rules,
)
from cardsim.studies.variants.sections import all_sections, describe_change, describe_ranking
from cardsim.text.wording import spell_value

MAX_RULE_SETS = 64

_NAMES_IN_TABLES = {SEAT_GAP: "best_seat_over_worst"}


def play(setup: Setup, runner: Runner) -> None:
    read_question(setup.experiment, setup.game)  # so that a bad one is refused before any game is played
    better = setup.one_policy(default=setup.game.skilled_policy)
    rule_sets = _rule_sets(setup, better)
    runner.run([job for players in setup.experiment.players for job in _jobs(setup, better, rule_sets, players)])


def _rule_sets(setup: Setup, better: Policy) -> dict[str, Rules]:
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
        return _combinations(setup, better)
    rule_sets: dict[str, Rules] = {_label(setup.game, rules): rules for rules in (setup.rules, experiment.against)}
    _check_count(len(rule_sets))
    return rule_sets


def _combinations(setup: Setup, better: Policy) -> dict[str, Rules]:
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


def _jobs(setup: Setup, better: Policy, rule_sets: dict[str, Rules], players: int) -> list[GamesJob]:
    pace = Pace(setup.experiment.value_of(SECONDS_PER_TURN), setup.experiment.value_of(SECONDS_PER_DEAL))
    # Each rule set has its own deals, so that the differences in these figures are between independent samples.
    jobs = [
        setup.field_alone(players, rules, stream=f"set {number}", labels={"rules": label}, pace=pace)
        for number, (label, rules) in enumerate(rule_sets.items())
    ]

    skill_labels = {"rules": list(rule_sets)}
    all_rules = list(rule_sets.values())
    # Where a game has no expert, its usual policy shows its skill against random play.
    has_two_policies = setup.game.trained_policies or setup.experiment.policies or setup.experiment.field
    weaker = None if has_two_policies else setup.reader.read("random")
    skilled = [better] * len(all_rules)
    jobs.append(setup.against_field("skill", skilled, players, field=weaker, rules=all_rules, labels=skill_labels))

    if not setup.game.usual_sweep.parameter:
        return jobs
    simple_policy = setup.reader.read(setup.game.usual_sweep.policy)
    for label, rules in rule_sets.items():
        sweep = usual_sweep(setup, simple_policy, rules)
        jobs.append(sweep.job(setup, "best", players, labels={"rules": label}))
    return jobs


# The findings


def findings(run: StoredRun) -> Findings:
    rule_sets = read_rule_sets(run)
    skill_jobs = run.stage("skill")
    # A skill job has a cell for every rule set. In an unfinished run, the field may not have played them all.
    has_all = bool(skill_jobs) and len(skill_jobs[0].plan.cells) == len(rule_sets)
    ranking = rank(rule_sets, read_question(run.experiment, run.game)) if has_all else None
    best_jobs = run.stage("best")
    better = mention(run.game, skill_jobs[0].entrants[0]) if skill_jobs else "the better player"

    results: list[Row] = [
        {**row, "rules": label}
        for job in skill_jobs
        for row, label in zip(result_rows(job, _skill_field(run, job)), job.plan.labels["rules"], strict=True)
    ]
    tables = {
        "figures": _figure_rows(rule_sets, lambda name: name not in (SKILL, *TIMES)),
        "times": _figure_rows(rule_sets, lambda name: name in TIMES),
        "ranking": _ranking_rows(ranking) if ranking else [],
        "seats": _seat_rows(rule_sets),
        "best": [_best_row(job) for job in best_jobs],
    }
    if ranking and _asks_for_ranking(run):
        title = "Which rules should you play by?"
        headline = describe_ranking(ranking, run.game, better)
    else:
        title = "What do the house rules change?"
        headline = describe_change(rule_sets, run.game, better)
    pace = run.stage("field")[0].plan.pace
    found = Findings(
        title=title,
        headline=headline,
        terms=_preset_terms(run.game, rule_sets),
        sections=all_sections(run, rule_sets, ranking, better, _asks_for_ranking(run)),
        varied_rules=varied_rules(run) or list(run.experiment.changed_by_against),
        tables={"results": results, **tables},
        json={
            "rows": _with_settings(results, rule_sets),
            **{name: tidy_all(rows) for name, rows in tables.items()},
            "ranking": _with_settings(tables["ranking"], rule_sets),
            **({"seconds_per_turn": pace.turn, "seconds_per_deal": pace.deal} if pace else {}),
        },
    )
    circumstances = f"your seat goes to {better}, under “{rule_sets[0].words}”"
    found = with_lineups(found, [(job, 0) for job in skill_jobs], circumstances)
    return with_caveats(found, run, [player for job in best_jobs for player in job.candidate_players])


def _skill_field(run: StoredRun, job: JobResult) -> str:
    return run.field_text if run.experiment.field else job.entrants[-1].policy


def _preset_terms(game: Game, rule_sets: list[RuleSet]) -> dict[str, str]:
    presets = [each.label for each in rule_sets if each.label in game.presets]
    return {name: game.state_rules(game.read_rules(preset=name)) for name in presets}


def _asks_for_ranking(run: StoredRun) -> bool:
    """Tells whether the headline should name the first rule set. Otherwise it tells what one change does."""
    experiment = run.experiment
    return len(experiment.vary) > 1 or experiment.value_of(RANK_BY) is not None or bool(experiment.value_of(LIMITS))


# The tables


def _best_row(job: JobResult) -> Row:
    return {"players": job.players, "rules": job.plan.labels["rules"], "could_be_best": Contest.of(job).could_be_best}


def _figure_rows(rule_sets: list[RuleSet], is_wanted: Callable[[str], bool]) -> list[Row]:
    return [
        {
            "players": players,
            "rules": each.label,
            "figure": _NAMES_IN_TABLES.get(name, name),
            "value": value,
            "change": each.changes.get(players, {}).get(name),
        }
        for players in rule_sets[0].figures
        for each in rule_sets
        for name, value in each.figures.get(players, {}).items()
        if is_wanted(name)
    ]


def _seat_rows(rule_sets: list[RuleSet]) -> list[Row]:
    return [
        {"players": players, "rules": each.label, "seat": seat, "win_share": share}
        for each in rule_sets
        for players, shares in each.seat_shares.items()
        for seat, share in enumerate(shares, 1)
    ]


def _ranking_rows(ranking: RuleRanking) -> list[Row]:
    figures = dict.fromkeys([SKILL, SEAT_GAP, MINUTES, WAITING, *ranking.question.figures])
    return [
        {
            "rank": place,
            "rules": row.rule_set.label,
            "ranked_by": ranking.question.rank_by,
            "value": row.score,
            "could_be_first": ranking.could_be_first(row),
            "fits": ranking.fits(row),
            "fits_players": " ".join(map(str, row.fitting_sizes)),
            "close_call": row.is_close_call,
            "same_games_as": twin.rule_set.label if (twin := ranking.twin_of(row)) else None,
            **{name: row.rule_set.mean(name, ranking.sizes) for name in figures if ranking.has(name)},
        }
        for place, row in enumerate(ranking.rows, 1)
    ]


def _with_settings(rows: list[Row], rule_sets: list[RuleSet]) -> list[dict[str, object]]:
    """Returns rows as JSON. Where several rules are varied, each row gets their values."""
    settings: dict[object, Rules] = {each.label: each.settings for each in rule_sets if each.settings}
    json_rows = tidy_all(rows)
    for row in json_rows:
        if row["rules"] in settings:
            row["settings"] = settings[row["rules"]]
    return json_rows
