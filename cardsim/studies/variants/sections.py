"""The headline and the sections of the report."""

import math
from collections.abc import Sequence

from cardsim.core.findings import LineChart, Panel, Ranking, Row, Scorecard, ScoreColumn, Section
from cardsim.core.game import Game
from cardsim.runs.job_result import JobResult
from cardsim.runs.plan import Pace
from cardsim.runs.store import StoredRun
from cardsim.stats.estimate import Estimate, in_one_form
from cardsim.studies.shared.candidates import Contest
from cardsim.studies.shared.phrasing import (
    GAMES_WON,
    GAMES_WON_ABOVE_FAIR_SHARE,
    describe_by_players,
    describe_field_alone,
    describe_opponents,
    describe_sizes,
    expert_caveats,
)
from cardsim.studies.shared.sections import seats_chart
from cardsim.studies.variants.figures import (
    LONG_MINUTES,
    MEDIAN_MINUTES,
    MINUTES,
    SEAT_GAP,
    SKILL,
    SKILL_WINS,
    WAITING,
    Figures,
    Ranked,
    RuleRanking,
    RuleSet,
    is_mean,
    words_of,
)
from cardsim.text.wording import capitalised, fair_share, join_sentences

_CLOSE_CALL = "Whether it stays within your limits is a close call. More games may settle that."

_MOST_PANELS = 3
_ZERO_LINES = (SKILL, SEAT_GAP)

# With more rule sets than this, a table has a row for each of them and not a column.
_MOST_SIDE_BY_SIDE = 4


# The headline: which rule set ranks first, or what one change of the rules does


def describe_ranking(ranking: RuleRanking, game: Game, better: str) -> str:
    first = ranking.rows[0]
    if all(math.isnan(row.score.value) for row in ranking.rows):
        noun = words_of(ranking.question.rank_by, game).noun
        return f"The rule sets cannot be ranked, since no game gave {noun}. Rank by another, or try another `--field`."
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
    label = f"“{first.rule_set.words}”"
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
        return f"With more games, “{rivals[0].rule_set.words}” could still rank first."
    return f"With more games, any of {len(rivals)} others could still rank first." if rivals else ""


def _describe_each_size(ranking: RuleRanking) -> str:
    """Where no rule set suits every table, each table may still have its own."""
    firsts = {players: ranking.first_at(players) for players in ranking.sizes}
    if all(row is None or row is ranking.rows[0] for row in firsts.values()):
        return ""
    answers = {players: f"“{row.rule_set.words}”" if row else None for players, row in firsts.items()}
    return describe_by_players("the best within your limits", answers, if_none="none is within your limits")


def describe_change(rule_sets: list[RuleSet], game: Game, better: str) -> str:
    """Tells of the step from the first rule set to the last, at the smallest table and at the largest."""
    first = rule_sets[0]
    last = rule_sets[-1]
    changes_by_size = {players: changes for players, changes in last.changes.items() if changes}
    if not changes_by_size:
        return f"So far only {first.words} has been played."
    sentences: list[str] = []
    for players in sorted({min(changes_by_size), max(changes_by_size)}):
        changes = changes_by_size[players]
        opening = "With" if sentences else f"From “{first.words}” to “{last.words}”, with"
        sentences.append(f"{opening} {players} players, {_change_in_length(changes, game)}.")
        if SKILL_WINS in changes:
            sentences.append(_change_in_wins(changes[SKILL_WINS], better))
    return " ".join(sentences)


def _change_in_length(changes: Figures, game: Game) -> str:
    """Returns a clause. Where a stored run has no minutes, its turns are counted."""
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


# The sections. A chart and a short table open the report.


def all_sections(
    run: StoredRun, rule_sets: list[RuleSet], ranking: RuleRanking | None, better: str, asks_for_ranking: bool
) -> list[Section]:
    """An unfinished run may have no ranking yet."""
    in_terminal = not asks_for_ranking and len(rule_sets) <= _MOST_SIDE_BY_SIDE
    figures = [_figures_section(run, rule_sets, players, better, in_terminal) for players in rule_sets[0].figures]
    if ranking is None:
        return figures
    best_jobs = run.stage("best")
    return [
        _overview_section(run, ranking, better),
        _length_section(ranking, run.game),
        _seats_section(ranking),
        _skill_section(run, ranking, better),
        *figures,
        *([_best_section(best_jobs, ranking, in_terminal)] if best_jobs else []),
    ]


def _overview_section(run: StoredRun, ranking: RuleRanking, better: str) -> Section:
    game = run.game
    field_job = run.stage("field")[0]
    opponents = describe_opponents(run.stage("skill")[0])
    wanted = dict.fromkeys([*ranking.question.figures, SKILL, MINUTES, SEAT_GAP, WAITING])
    figures = [name for name in wanted if ranking.has(name)]
    order = "highest" if ranking.question.is_highest_first else "lowest"
    ranked_by = "Ranked by your limits, and then by" if ranking.question.limits else "Ranked by"
    about_figures = (
        f"Skill is what {better} wins above a fair share, as one player against {opponents}. "
        f"For the other figures, {describe_field_alone(field_job)}. "
        "The best seat's lead is over the worst seat, and in a fair game it is 0."
    )
    about_pace = _describe_pace(game, field_job.plan.pace)
    paragraphs = [_about_limits(ranking, game), about_figures, about_pace, _about_table(ranking)]
    return Section(
        name="ranking",
        title=f"{ranked_by} {words_of(ranking.question.rank_by, game).noun}, {order} first",
        text="\n".join(filter(None, paragraphs)),
        chart=_scorecard(ranking, game, figures[:_MOST_PANELS]),
        rows=[_table_row(ranking, row, game, figures) for row in ranking.shown],
        in_terminal=True,
        needs_its_text=True,
        has_text_below=True,
    )


def _describe_pace(game: Game, pace: Pace | None) -> str:
    if pace is None:
        return "This stored run has no minutes. Run its command again, with the same `--out`, to add them."
    return (
        f"Minutes assume {pace.turn:g} seconds for each {game.length_counter.removesuffix('s')} and {pace.deal:g} "
        "for each deal. Change them with `--seconds-per-turn` and `--seconds-per-deal`."
    )


def _about_limits(ranking: RuleRanking, game: Game) -> str:
    sentences = []
    for limit in ranking.question.limits:
        noun, unit, _ = words_of(limit.figure, game)
        sentences.append(f"You asked that {noun} be {limit.bounds.in_words}{unit}.")
    if any(is_mean(limit.figure) for limit in ranking.question.limits):
        sentences.append(
            "Such a limit holds for the average of all games, and many single games may break it. "
            f"To rule out long games, set a limit on `{LONG_MINUTES}`."
        )
    if not all(map(ranking.fits, ranking.shown)):
        sentences.append(
            "Rule sets that break your limits at more table sizes come later. The charts show them in italics."
        )
    if any(row.is_close_call for row in ranking.shown):
        sentences.append('Where it says "close", more games could change the verdict.')
        if SEAT_GAP in ranking.question.figures:
            sentences.append("With few games, chance alone puts the best seat some points ahead.")
    return " ".join(sentences)


def _about_table(ranking: RuleRanking) -> str:
    sentences = ["The intervals of the ranked figure are widened, since the top rule set may have been lucky."]
    for row in ranking.shown:
        if twin := ranking.twin_of(row):
            sentences.append(
                f"The same deals gave the same games under “{row.rule_set.words}” as under “{twin.rule_set.words}”."
            )
    if len(ranking.sizes) > 1:
        sentences.append(
            f"A column that names no table size is the average for {describe_sizes(ranking.sizes)} players."
        )
    if len(ranking.shown) < len(ranking.rows):
        sentences.append(
            f"These are the first {len(ranking.shown)} of {len(ranking.rows)}. `--json` and `--out` give all."
        )
    return " ".join(sentences)


def _scorecard(ranking: RuleRanking, game: Game, figures: Sequence[str]) -> Scorecard:
    """Returns a chart with a row for each of the first rule sets, and a panel for each figure."""
    limits = {limit.figure: limit.bounds for limit in ranking.question.limits}
    columns = [
        ScoreColumn(
            words_of(name, game).heading,
            [[row.rule_set.figures[players][name] for players in ranking.sizes] for row in ranking.shown],
            par=0 if name in _ZERO_LINES else None,
            allowed=limits.get(name),
        )
        for name in figures
    ]
    return Scorecard(
        rows=[row.rule_set.words for row in ranking.shown],
        is_faded=[not ranking.fits(row) for row in ranking.shown],
        series=[f"{players} players" for players in ranking.sizes],
        columns=columns,
    )


def _table_row(ranking: RuleRanking, row: Ranked, game: Game, figures: Sequence[str]) -> Row:
    cells: dict[str, object] = {"rules": row.rule_set.words}
    if ranking.question.limits:
        cells["within your limits"] = _describe_fit(ranking, row)
    for name in figures:
        cells |= _cells_of(name, ranking, row, game)
    return cells


def _cells_of(figure: str, ranking: RuleRanking, row: Ranked, game: Game) -> dict[str, Estimate]:
    """A game's length depends much on the table, so it is given for the smallest and the largest."""
    sizes = ranking.sizes
    if figure == ranking.question.rank_by:
        return {words_of(figure, game).heading: row.score}
    if figure == MINUTES and len(sizes) > 1:
        return {f"minutes with {size} players": row.rule_set.figures[size][figure] for size in (sizes[0], sizes[-1])}
    return {words_of(figure, game).heading: row.rule_set.mean(figure, sizes)}


def _describe_fit(ranking: RuleRanking, row: Ranked) -> str:
    verdict = "no"
    if ranking.fits(row):
        verdict = "yes"
    elif row.fitting_sizes:
        verdict = f"with {describe_sizes(row.fitting_sizes)}"
    return f"{verdict} (close)" if row.is_close_call else verdict


# The details


def _length_section(ranking: RuleRanking, game: Game) -> Section:
    unit = game.length_counter
    times = [name for name in (MEDIAN_MINUTES, LONG_MINUTES, WAITING) if ranking.has(name)]
    text = "Half the games are over by the first figure, and nine in ten by the second."
    if WAITING in times:
        text += " The third is how long the first player out sits and watches, on average."
    return Section(
        name="length",
        title="How long a game lasts",
        text=text,
        chart=_scorecard(ranking, game, times or [f"{unit}_median", f"{unit}_90th_percentile"]),
    )


def _seats_section(ranking: RuleRanking) -> Section:
    players = ranking.sizes[-1]
    return Section(
        name="seats",
        title=f"Are the seats fair, with {players} players?",
        text="Each bar shows what a seat wins above a fair share. Seat 1 moves first. In a fair game all bars are 0.",
        chart=seats_chart([(row.rule_set.words, row.rule_set.seat_shares[players]) for row in ranking.shown]),
    )


def _skill_section(run: StoredRun, ranking: RuleRanking, better: str) -> Section:
    edges = [(row.rule_set.words, row.rule_set.mean(SKILL, ranking.sizes)) for row in ranking.rows]
    text = join_sentences(
        f"Skill is what {better} wins above a fair share, against {describe_opponents(run.stage('skill')[0])}.",
        "It is an average over the table sizes." if len(ranking.sizes) > 1 else "",
        *(caveat.text for caveat in expert_caveats(run)),
    )
    return Section(
        name="skill",
        title="What skill is worth under each rule set",
        text=text,
        chart=Ranking(GAMES_WON_ABOVE_FAIR_SHARE, sorted(edges, key=lambda edge: -edge[1].value), par=0),
    )


def _best_section(best_jobs: list[JobResult], ranking: RuleRanking, in_terminal: bool) -> Section:
    contests = list(map(Contest.of, best_jobs))
    option = contests[0].option
    players = best_jobs[-1].players
    words = {row.rule_set.label: row.rule_set.words for row in ranking.rows}
    rows: list[Row] = [
        {
            "players": contest.job.players,
            "rules": words[contest.job.plan.labels["rules"]],
            "could be best": contest.could_be_best,
        }
        for contest in contests
    ]
    charted = {contest.job.plan.labels["rules"]: contest for contest in contests if contest.job.players == players}
    shown = [row.rule_set for row in ranking.shown if row.rule_set.label in charted]
    panels = [Panel(each.words, [charted[each.label].curve()], par=1 / players) for each in shown]
    chart = LineChart(option.heading, GAMES_WON, panels, same_y=True, marked_label="could be best")
    terms = {word: meaning for contest in contests for word, meaning in contest.terms.items()}
    text = join_sentences(
        f"One player tries each choice against {describe_opponents(best_jobs[0])}.",
        f"The chart is for {players} players.",
        *(f"{capitalised(word)}: {meaning}" for word, meaning in terms.items()),
    )
    return Section(
        name="best",
        title=f"The best {option.noun} under each rule set",
        text=text,
        chart=chart if panels else None,
        rows=rows,
        in_terminal=in_terminal,
        is_folded=True,
    )


def _figures_section(run: StoredRun, rule_sets: list[RuleSet], players: int, better: str, in_terminal: bool) -> Section:
    measured = [rule_set for rule_set in rule_sets if players in rule_set.figures]
    figures = [name for name in measured[0].figures[players] if name != SKILL]
    headings = {name: words_of(name, run.game).heading for name in figures}
    if SKILL_WINS in headings:
        headings[SKILL_WINS] = f"games won by {better} ({fair_share(players)} is fair)"
    field_alone = describe_field_alone(run.stage("field")[0])
    text = f"The wins are those of {better} in one seat. For the other figures, {field_alone}."
    if len(measured) > _MOST_SIDE_BY_SIDE:
        rows: list[Row] = [
            {"rules": each.words, **{heading: each.figures[players].get(name) for name, heading in headings.items()}}
            for each in measured
        ]
    else:
        rows = [_figure_row(measured, players, name, heading) for name, heading in headings.items()]
    return Section(
        name=f"figures_{players}",
        title=f"Side by side, with {players} players",
        text=f"{text} A change in a percentage is in percentage points." if len(measured) == 2 else text,
        rows=rows,
        in_terminal=in_terminal,
        is_folded=True,
    )


def _figure_row(rule_sets: list[RuleSet], players: int, figure: str, heading: str) -> Row:
    row: dict[str, object] = {"figure": heading}
    row |= {each.words: each.figures[players].get(figure) for each in rule_sets}
    if len(rule_sets) == 2:
        row["change"] = rule_sets[1].changes.get(players, {}).get(figure)
    return row
