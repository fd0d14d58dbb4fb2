"""Answers in a few sentences: which rule set ranks first, or what one change of the rules does."""

import math

from cardsim.core.game import Game
from cardsim.stats.estimate import Estimate
from cardsim.studies.shared.table_sizes import describe_by_players, describe_sizes
from cardsim.studies.variants.figure_names import MINUTES, SKILL, SKILL_WINS, words_of
from cardsim.studies.variants.figures import RuleSet
from cardsim.studies.variants.ranking import Ranked, RuleRanking
from cardsim.text.wording import listed


def describe_ranking(ranking: RuleRanking, game: Game, better: str) -> str:
    first = ranking.rows[0]
    if all(math.isnan(row.score.value) for row in ranking.rows):
        noun = words_of(ranking.question.rank_by, game).noun
        return f"The rule sets cannot be ranked, since no game gave {noun}. Rank by another, or try another --field."
    sentences = [
        _describe_first(ranking),
        _describe_score(ranking, game, better),
        _describe_minutes(first, ranking.sizes),
        _describe_rivals(ranking),
        "Whether it keeps your limits is a close call, which more --games may settle." if first.is_close_call else "",
        "" if ranking.fits(first) else _describe_each_size(ranking),
    ]
    return " ".join(sentence for sentence in sentences if sentence)


def _describe_first(ranking: RuleRanking) -> str:
    first = ranking.rows[0]
    total = len(ranking.rows)
    sizes = f"{describe_sizes(ranking.sizes)} players"
    ranks_first = f"{first.rule_set.label} ranks first"
    if not ranking.question.limits:
        return f"Of {total} rule sets, {ranks_first} for {sizes}."
    fitting = sum(map(ranking.fits, ranking.rows))
    if fitting == 1:
        return f"Of {total} rule sets, only {first.rule_set.label} keeps your limits with {sizes}."
    if fitting > 1:
        return f"Of {total} rule sets, {fitting} keep your limits with {sizes}. Among those, {ranks_first}."
    if first.fitting_sizes:
        return (
            f"None of the {total} rule sets keeps your limits at every table of {sizes}. "
            f"{first.rule_set.label} comes closest: it keeps them with {describe_sizes(first.fitting_sizes)} players."
        )
    return f"None of the {total} rule sets keeps your limits with {sizes}. Limits aside, {ranks_first}."


def _describe_score(ranking: RuleRanking, game: Game, better: str) -> str:
    figure = ranking.question.rank_by
    score = ranking.rows[0].score
    if math.isnan(score.value):
        return ""
    on_average = ", on average over the table sizes" if len(ranking.sizes) > 1 else ""
    if figure == SKILL:
        return f"Under those rules {better} wins {score} points over an equal share{on_average}."
    if figure == MINUTES:
        return ""  # the next sentence has it
    noun, unit, _ = words_of(figure, game)
    # A share shows its own percent sign.
    return f"Under those rules {noun} is {score.unsigned()}{unit.removeprefix('%')}{on_average}."


def _describe_minutes(row: Ranked, sizes: list[int]) -> str:
    minutes = {players: row.rule_set.figures[players].get(MINUTES) for players in (sizes[0], sizes[-1])}
    if None in minutes.values():
        return ""
    if len(minutes) == 1:
        return f"A game lasts {minutes[sizes[0]]} minutes."
    return (
        f"A game lasts {minutes[sizes[0]]} minutes with {sizes[0]} players, and {minutes[sizes[-1]]} with {sizes[-1]}."
    )


def _describe_rivals(ranking: RuleRanking) -> str:
    rivals = [row for row in ranking.rows[1:] if ranking.could_be_first(row) and not ranking.twin_of(row)]
    if len(rivals) == 1:
        return f"Within chance, {rivals[0].rule_set.label} could rank first too."
    return f"Within chance, {len(rivals)} others could rank first too." if rivals else ""


def _describe_each_size(ranking: RuleRanking) -> str:
    """Where no rule set suits every table, each table may still have its own."""
    firsts = {players: ranking.first_at(players) for players in ranking.sizes}
    answers = {players: row.rule_set.label if row else "none" for players, row in firsts.items()}
    labels = set(answers.values()) - {"none", ranking.rows[0].rule_set.label}
    return f"Table by table, the first to keep your limits is {describe_by_players(answers)}." if labels else ""


def describe_change(rule_sets: list[RuleSet], game: Game, better: str) -> str:
    """Tells of the step from the first rule set to the last, at the smallest table and at the largest."""
    first = rule_sets[0]
    last = rule_sets[-1]
    changes_by_size = {players: changes for players, changes in last.changes.items() if changes}
    if not changes_by_size:
        return f"So far only {first.label} has been played."
    unit = game.length_counter
    sentences = []
    for players in sorted({min(changes_by_size), max(changes_by_size)}):
        changes = changes_by_size[players]
        length = (changes[MINUTES], "minutes") if MINUTES in changes else (changes[f"{unit}_per_game"], unit)
        clauses = [_change_clause("a game's length", *length)]
        if SKILL_WINS in changes:
            clauses.append(_change_clause(f"the win share of {better}", changes[SKILL_WINS], "points"))
        sentences.append(f"From {first.label} to {last.label}, with {players} players, {listed(clauses)}.")
    return " ".join(sentences)


def _change_clause(subject: str, change: Estimate, unit: str) -> str:
    # Points show their own sign.
    sign = "+" if change.unit == "number" and change.value > 0 else ""
    amount = f"{sign}{change} {unit}"
    is_clear = change.low > 0 or change.high < 0
    return f"{subject} changes by {amount}" if is_clear else f"{subject} shows no clear change ({amount})"
