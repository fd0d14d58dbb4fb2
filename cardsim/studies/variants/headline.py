"""Answers in a few sentences: which rule set ranks first, or what one change of the rules does."""

import math

from cardsim.core.game import Game
from cardsim.stats.estimate import Estimate, in_one_form
from cardsim.studies.shared.table_sizes import describe_by_players, describe_sizes
from cardsim.studies.variants.figure_names import MINUTES, SKILL, SKILL_WINS, words_of
from cardsim.studies.variants.figures import Figures, RuleSet
from cardsim.studies.variants.ranking import Ranked, RuleRanking
from cardsim.text.wording import join_sentences

_CLOSE_CALL = "Whether it stays within your limits is a close call. More --games may settle that."


def describe_ranking(ranking: RuleRanking, game: Game, better: str) -> str:
    first = ranking.rows[0]
    if all(math.isnan(row.score.value) for row in ranking.rows):
        noun = words_of(ranking.question.rank_by, game).noun
        return f"The rule sets cannot be ranked, since no game gave {noun}. Rank by another, or try another --field."
    return join_sentences(
        _describe_first(ranking),
        _describe_score(ranking, game, better),
        _describe_minutes(first, ranking.sizes),
        _describe_rivals(ranking),
        _CLOSE_CALL if first.is_close_call else "",
        "" if ranking.fits(first) else _describe_each_size(ranking),
    )


def _describe_first(ranking: RuleRanking) -> str:
    first = ranking.rows[0]
    total = len(ranking.rows)
    sizes = f"{describe_sizes(ranking.sizes)} players"
    label = f"“{first.rule_set.label}”"
    if not ranking.question.limits:
        return f"Of {total} rule sets, {label} ranks first for {sizes}."
    fitting = sum(map(ranking.fits, ranking.rows))
    if fitting == 1:
        return f"Of {total} rule sets, only {label} stays within your limits with {sizes}."
    if fitting > 1:
        return f"Within your limits, {label} ranks first for {sizes}. Of {total} rule sets, {fitting} keep to them."
    if first.fitting_sizes:
        return (
            f"None of the {total} rule sets stays within your limits at every table of {sizes}. "
            f"The closest is {label}, which does so with {describe_sizes(first.fitting_sizes)} players."
        )
    return f"None of the {total} rule sets stays within your limits with {sizes}. Limits aside, {label} ranks first."


def _describe_score(ranking: RuleRanking, game: Game, better: str) -> str:
    figure = ranking.question.rank_by
    score = ranking.rows[0].score
    if math.isnan(score.value):
        return ""
    on_average = ", on average over the table sizes" if len(ranking.sizes) > 1 else ""
    if figure == SKILL:
        return f"Under those rules, {better} wins {score} percentage points above a fair share{on_average}."
    if figure == MINUTES:
        return ""  # the next sentence has it
    noun, unit, _ = words_of(figure, game)
    # A share shows its own percent sign.
    return f"Under those rules, {noun} is {score.unsigned()}{unit.removeprefix('%')}{on_average}."


def _describe_minutes(row: Ranked, sizes: list[int]) -> str:
    at_smallest = row.rule_set.figures[sizes[0]].get(MINUTES)
    at_largest = row.rule_set.figures[sizes[-1]].get(MINUTES)
    if at_smallest is None or at_largest is None:
        return ""
    if len(sizes) == 1:
        return f"On average, a game lasts {at_smallest} minutes."
    first, last = in_one_form([at_smallest, at_largest])
    return f"On average, a game lasts {first} minutes with {sizes[0]} players, and {last} minutes with {sizes[-1]}."


def _describe_rivals(ranking: RuleRanking) -> str:
    rivals = [row for row in ranking.rows[1:] if ranking.could_be_first(row) and not ranking.twin_of(row)]
    if len(rivals) == 1:
        return f"With more games, “{rivals[0].rule_set.label}” could still rank first."
    return f"With more games, any of {len(rivals)} others could still rank first." if rivals else ""


def _describe_each_size(ranking: RuleRanking) -> str:
    """Where no rule set suits every table, each table may still have its own."""
    firsts = {players: ranking.first_at(players) for players in ranking.sizes}
    if all(row is None or row is ranking.rows[0] for row in firsts.values()):
        return ""
    answers = {players: f"“{row.rule_set.label}”" if row else None for players, row in firsts.items()}
    return describe_by_players("the best within your limits", answers, if_none="none is within your limits")


def describe_change(rule_sets: list[RuleSet], game: Game, better: str) -> str:
    """Tells of the step from the first rule set to the last, at the smallest table and at the largest."""
    first = rule_sets[0]
    last = rule_sets[-1]
    changes_by_size = {players: changes for players, changes in last.changes.items() if changes}
    if not changes_by_size:
        return f"So far only {first.label} has been played."
    sentences: list[str] = []
    for players in sorted({min(changes_by_size), max(changes_by_size)}):
        changes = changes_by_size[players]
        opening = "With" if sentences else f"From “{first.label}” to “{last.label}”, with"
        sentences.append(f"{opening} {players} players, {_change_in_length(changes, game)}.")
        if SKILL_WINS in changes:
            sentences.append(_change_in_wins(changes[SKILL_WINS], better))
    return " ".join(sentences)


def _change_in_length(changes: Figures, game: Game) -> str:
    """Returns a clause. A run that an earlier release stored has no minutes, so its turns are counted."""
    unit = "minutes" if MINUTES in changes else game.length_counter
    change = changes[MINUTES if MINUTES in changes else f"{unit}_per_game"]
    if change.low > 0:
        return f"a game gets {change} {unit} longer"
    if change.high < 0:
        return f"a game gets {-change} {unit} shorter"
    return f"a game's length shows no clear change: {change} {unit}"


def _change_in_wins(change: Estimate, better: str) -> str:
    wins = f"The share of games won by {better}"
    if change.low > 0:
        return f"{wins} rises by {change.unsigned()} percentage points."
    if change.high < 0:
        return f"{wins} falls by {(-change).unsigned()} percentage points."
    return f"{wins} shows no clear change: {change} percentage points."
