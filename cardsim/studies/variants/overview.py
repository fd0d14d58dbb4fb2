"""The chart and the short table that open the report."""

from collections.abc import Sequence

from cardsim.core.findings import Row, Scorecard, ScoreColumn, Section
from cardsim.core.game import Game
from cardsim.runs.plan import Pace
from cardsim.stats.estimate import Estimate
from cardsim.studies.shared.table_sizes import describe_sizes
from cardsim.studies.variants.figure_names import LONG_MINUTES, MINUTES, SEAT_GAP, SKILL, WAITING, is_mean, words_of
from cardsim.studies.variants.ranking import Ranked, RuleRanking
from cardsim.text.wording import spell_value

_MOST_PANELS = 3
_ZERO_LINES = (SKILL, SEAT_GAP)


def overview_section(ranking: RuleRanking, game: Game, players_in_words: str, pace: Pace | None) -> Section:
    """`players_in_words` says whose games the figures come from."""
    wanted = dict.fromkeys([*ranking.question.figures, SKILL, MINUTES, SEAT_GAP, WAITING])
    figures = [name for name in wanted if ranking.has(name)]
    order = "highest" if ranking.question.is_highest_first else "lowest"
    ranked_by = "Ranked by your limits, and then by" if ranking.question.limits else "Ranked by"
    paragraphs = [
        " ".join(_about_limits(ranking, game)),
        f"{players_in_words} The best seat's lead is over the worst seat, and in a fair game it is 0.",
        _describe_pace(game, pace),
        " ".join(_about_table(ranking)),
    ]
    return Section(
        name="ranking",
        title=f"{ranked_by} {words_of(ranking.question.rank_by, game).noun}, {order} first",
        text="\n".join(filter(None, paragraphs)),
        chart=scorecard(ranking, game, figures[:_MOST_PANELS]),
        rows=[_table_row(ranking, row, game, figures) for row in ranking.shown],
        in_terminal=True,
        needs_its_text=True,
        has_text_below=True,
    )


def _describe_pace(game: Game, pace: Pace | None) -> str:
    if pace is None:
        return "This stored run has no minutes. Run its command again, with the same --out, to add them."
    return (
        f"Minutes assume {pace.turn:g} seconds for each {game.length_counter.removesuffix('s')} and {pace.deal:g} "
        "for each deal. Change them with --seconds-per-turn and --seconds-per-deal."
    )


def _about_limits(ranking: RuleRanking, game: Game) -> list[str]:
    sentences = []
    for limit in ranking.question.limits:
        noun, unit, _ = words_of(limit.figure, game)
        sentences.append(f"You asked that {noun} be {limit.bounds.in_words}{unit}.")
    if any(is_mean(limit.figure) for limit in ranking.question.limits):
        sentences.append(
            "Such a limit holds for the mean of all games, and many single games may break it. "
            f"To rule out long games, set a limit on {LONG_MINUTES}."
        )
    if not all(map(ranking.fits, ranking.shown)):
        sentences.append(
            "Rule sets that break your limits at more table sizes come later. The charts show them in italics."
        )
    if any(row.is_close_call for row in ranking.shown):
        sentences.append('Where it says "close", more --games could change the verdict.')
        if SEAT_GAP in ranking.question.figures:
            sentences.append("With few games, chance alone puts the best seat some points ahead.")
    return sentences


def _about_table(ranking: RuleRanking) -> list[str]:
    sentences = ["The intervals of the ranked figure are widened, since the top rule set may have been lucky."]
    for row in ranking.shown:
        if twin := ranking.twin_of(row):
            sentences.append(
                f"The same deals gave the same games under “{row.rule_set.label}” as under “{twin.rule_set.label}”."
            )
    if len(ranking.sizes) > 1:
        sentences.append(
            f"A column that names no table size is the average for {describe_sizes(ranking.sizes)} players."
        )
    if len(ranking.shown) < len(ranking.rows):
        sentences.append(f"These are the first {len(ranking.shown)} of {len(ranking.rows)}. --json and --out give all.")
    return sentences


def scorecard(ranking: RuleRanking, game: Game, figures: Sequence[str]) -> Scorecard:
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
        rows=[row.rule_set.label for row in ranking.shown],
        is_faded=[not ranking.fits(row) for row in ranking.shown],
        series=[f"{players} players" for players in ranking.sizes],
        columns=columns,
    )


def _table_row(ranking: RuleRanking, row: Ranked, game: Game, figures: Sequence[str]) -> Row:
    cells: dict[str, object] = {name: spell_value(value) for name, value in row.rule_set.settings.items()}
    if not cells:
        cells["rules"] = row.rule_set.label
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
