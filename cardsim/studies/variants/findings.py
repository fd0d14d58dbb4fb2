"""Puts the findings of `variants` together: its sections, its tables and its JSON."""

from collections.abc import Callable

from cardsim.core.builtin import mention
from cardsim.core.findings import Findings, Row, Section, tidy_all
from cardsim.core.game import Rules
from cardsim.runs.store import StoredRun
from cardsim.studies.shared.candidates import contenders, describe_all
from cardsim.studies.shared.caveats import expert_caveats, with_caveats
from cardsim.studies.shared.players import Lineups, candidates_of, describe_field_alone, describe_opponents
from cardsim.studies.shared.sections import result_row
from cardsim.studies.variants import details
from cardsim.studies.variants import figure_names as names
from cardsim.studies.variants.figures import RuleSet, read_rule_sets, varied_rules
from cardsim.studies.variants.headline import describe_change, describe_ranking
from cardsim.studies.variants.overview import overview_section
from cardsim.studies.variants.playing import BestLabels, SkillLabels
from cardsim.studies.variants.question import read_question
from cardsim.studies.variants.ranking import RuleRanking, rank

# Scripts know this figure by its released name.
_NAMES_IN_TABLES = {names.SEAT_GAP: "best_seat_over_worst"}


def findings(run: StoredRun) -> Findings:
    rule_sets = read_rule_sets(run)
    skill_jobs = run.stage("skill")
    # A skill job has a cell for every rule set. In an unfinished run, the field may not have played them all.
    has_all = bool(skill_jobs) and len(skill_jobs[0].plan.cells) == len(rule_sets)
    ranking = rank(rule_sets, read_question(run.experiment, run.game)) if has_all else None
    best_jobs = run.stage("best")
    better = mention(run.game, candidates_of(skill_jobs[0])[0]) if skill_jobs else "the better policy"
    best = _best_rows(run)
    lineups = Lineups([(job, 0) for job in skill_jobs])

    sections = _ranking_sections(run, ranking, better) if ranking else []
    shows_details = not _asks_for_ranking(run) and len(rule_sets) <= details.MOST_SIDE_BY_SIDE
    field_alone = describe_field_alone(run.stage("field")[0])
    for players in rule_sets[0].figures:
        sections.append(details.figures_section(rule_sets, players, run.game, better, field_alone, shows_details))
    if best_jobs and ranking:
        labels_shown = [row.rule_set.label for row in ranking.shown]
        sections.append(details.best_section(best_jobs, best, labels_shown, shows_details))
    sections += lineups.sections(f"your seat goes to {better}, under {rule_sets[0].label}")

    results = _result_rows(run)
    tables = {
        "figures": _figure_rows(rule_sets, lambda name: name not in (names.SKILL, *names.TIMES)),
        "times": _figure_rows(rule_sets, lambda name: name in names.TIMES),
        "ranking": _ranking_rows(ranking) if ranking else [],
        "seats": _seat_rows(rule_sets),
        "best": best,
    }
    if ranking and _asks_for_ranking(run):
        title = "Which rules should you play by?"
        headline = describe_ranking(ranking, run.game, better)
    else:
        title = "What do the house rules change?"
        headline = describe_change(rule_sets, run.game, better)
    found = Findings(
        title=title,
        headline=headline,
        sections=sections,
        varied_rules=varied_rules(run) or _rules_changed_by_against(run),
        tables={"results": results, **tables, **lineups.tables},
        json={
            "rows": _with_settings(results, rule_sets),
            **{name: tidy_all(rows) for name, rows in tables.items()},
            "ranking": _with_settings(tables["ranking"], rule_sets),
            **_pace_as_json(run),
            **lineups.json,
        },
    )
    return with_caveats(found, run, [player for job in best_jobs for player in candidates_of(job)])


def _rules_changed_by_against(run: StoredRun) -> list[str]:
    return [name for name, value in run.experiment.against if (name, value) not in run.experiment.rules]


def _asks_for_ranking(run: StoredRun) -> bool:
    """Tells whether the headline should name the first rule set. Otherwise it tells what one change does."""
    experiment = run.experiment
    return len(experiment.vary) > 1 or experiment.rank_by is not None or bool(experiment.limits)


def _ranking_sections(run: StoredRun, ranking: RuleRanking, better: str) -> list[Section]:
    field_job = run.stage("field")[0]
    opponents = describe_opponents(run.stage("skill")[0])
    players_in_words = (
        f"Skill is what {better} wins above a fair share, as one player against {opponents}. "
        f"For the other figures, {describe_field_alone(field_job)}."
    )
    caveat = " ".join(each.text for each in expert_caveats(run))
    return [
        overview_section(ranking, run.game, players_in_words, field_job.plan.pace),
        details.length_section(ranking, run.game),
        details.seats_section(ranking),
        details.skill_section(ranking, better, opponents, caveat),
    ]


# The tables


def _result_rows(run: StoredRun) -> list[Row]:
    return [
        {**result_row(job, cell, run.field_text), "rules": label}
        for job in run.stage("skill")
        for cell, label in enumerate(job.labels(SkillLabels)["rules"])
    ]


def _best_rows(run: StoredRun) -> list[Row]:
    return [
        {
            "players": job.players,
            "rules": job.labels(BestLabels)["rules"],
            "could_be_best": describe_all(contenders(job)),
        }
        for job in run.stage("best")
    ]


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
    figures = dict.fromkeys([names.SKILL, names.SEAT_GAP, names.MINUTES, names.WAITING, *ranking.question.figures])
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


def _pace_as_json(run: StoredRun) -> dict[str, float]:
    pace = run.stage("field")[0].plan.pace
    return {"seconds_per_turn": pace.turn, "seconds_per_deal": pace.deal} if pace else {}
