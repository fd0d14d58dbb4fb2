"""Reports on a two-way sweep: which of the two matters more, and the best of the first for each value of the second."""

from collections.abc import Mapping

from cardsim.core.findings import Findings, LineChart, Panel, Row, Section, tidy, tidy_all
from cardsim.runs.store import StoredRun
from cardsim.stats.estimate import in_one_form
from cardsim.studies.shared.candidates import describe_briefly, terms_of
from cardsim.studies.shared.phrasing import GAMES_WON, describe_opponents, describe_sizes, with_caveats
from cardsim.studies.shared.sections import result_rows, with_lineups
from cardsim.studies.sweep import common
from cardsim.studies.sweep.common import Best
from cardsim.studies.sweep.grid import Effect, SweptGrid
from cardsim.text.options import Value
from cardsim.text.wording import PERCENTAGE_POINTS, capitalised, join_sentences, spell_value

_MOST_CURVES = 7
_MOST_PICKS_IN_HEADLINE = 4
_DEPENDS_IN_WORDS = {True: "yes", False: "not clearly", None: None}


def two_way_findings(run: StoredRun) -> Findings:
    fresh_jobs = {job.players: job for job in run.stage("confirm")}
    grids = [SweptGrid(job, fresh_jobs.get(job.players)) for job in run.stage("sweep")]
    first, second = grids[0].options

    results = [result for grid in grids for result in _results(grid, run.field_text)]
    best = [each for grid in grids for each in grid.best]
    effects = [_effect_row(grid, effect) for grid in grids for effect in grid.effects]
    found = Findings(
        title=f"How do the {first.noun} and the {second.noun} work together?",
        headline=_headline(grids),
        terms=_terms(grids[0]),
        sections=[
            _win_share_section(grids),
            common.best_section(f"The best {first.noun} in each case", best),
            _effects_section(grids),
            *_by_players_sections(grids),
        ],
        varied_rules=[second.name] if grids[0].labels["second_is_rule"] else [],
        tables={
            "results": [{**row, **common.as_columns(settings)} for row, settings in results],
            "best": [each.as_row() for each in best],
            "effects": effects,
        },
        json={
            "rows": [{**tidy(row), "settings": settings} for row, settings in results],
            "best": [each.as_json() for each in best],
            "effects": tidy_all(effects),
        },
    )
    tables = [table for grid in grids if (table := _leader(grid).fresh)]
    found = with_lineups(found, tables, _describe_leader(grids[0]))
    return with_caveats(found, run, grids[0].job.candidate_players, is_advice=True)


# Tables


def _results(grid: SweptGrid, field: str) -> list[tuple[Row, dict[str, Value]]]:
    """Returns each combination's row, and its settings."""
    labels = grid.labels
    by_cell = result_rows(grid.job, field)
    return [
        ({**by_cell[cell], "policy": policy}, {labels["first"]: value, labels["second"]: given})
        for given, cells, policies in zip(labels["second_values"], labels["cells"], labels["policies"], strict=True)
        for value, cell, policy in zip(labels["first_values"], cells, policies, strict=True)
    ]


def _effect_row(grid: SweptGrid, effect: Effect) -> Row:
    return {"players": grid.players, **effect._asdict(), "matters_more": grid.matters_more == effect.parameter}


def _leader(grid: SweptGrid) -> Best:
    """Returns the row with the highest share. Of a house rule's rows it is the first, since nobody picks among them."""
    if grid.labels["second_is_rule"]:
        return grid.best[0]
    return next(best for best in grid.best if grid.job.candidates.leader in best.contest.candidates)


def _describe_leader(grid: SweptGrid) -> str:
    if grid.labels["second_is_rule"]:
        return f"you make the choice that won most with “{_leader(grid).given_in_words}”"
    return "you play the best combination"


def _terms(grid: SweptGrid) -> dict[str, str]:
    _, second = grid.options
    terms = {word: meaning for best in grid.best for word, meaning in best.contest.terms.items()}
    # A house rule's own words say what it means, and so do the glosses of a parameter's values.
    return terms if grid.labels["second_is_rule"] or second.glosses else terms | terms_of(second)


# The headline


def _headline(grids: list[SweptGrid]) -> str:
    is_rule = grids[0].labels["second_is_rule"]  # a player does not choose the rules
    return join_sentences(
        "" if is_rule else _what_wins_most(grids),
        _leader(grids[0]).describe_wins() if len(grids) == 1 and not is_rule else "",
        _dependence(grids, 0),
        _best_for_each(grids[0]) if len(grids) == 1 else "",
        f"The games were against {describe_opponents(grids[0].job)}.",
    )


def _what_wins_most(grids: list[SweptGrid]) -> str:
    clauses = {}
    for grid in grids:
        first, _ = grid.options
        best = _leader(grid)
        clauses[grid.players] = f"{first.in_words(best.pick['values'][-1])} with {best.given_in_words} won most"
    return _by_size(clauses)


def _best_for_each(grid: SweptGrid) -> str:
    """Returns a sentence on the best value of the first for each value of the second, if those are few."""
    if len(grid.best) > _MOST_PICKS_IN_HEADLINE:
        return ""
    opening = "With “{}”" if grid.labels["second_is_rule"] else "With {}"
    return " ".join(
        f"{opening.format(best.given_in_words)}, it is {describe_briefly(best.contest.contenders)}."
        for best in grid.best
    )


def _by_size(clauses: Mapping[int, str]) -> str:
    """Returns a sentence for each different clause, which says with how many players it holds."""
    sizes_by_clause: dict[str, list[int]] = {}
    for players, clause in clauses.items():
        sizes_by_clause.setdefault(clause, []).append(players)
    return " ".join(f"With {describe_sizes(sizes)} players, {clause}." for clause, sizes in sizes_by_clause.items())


def _which_matters_more(grids: list[SweptGrid]) -> str:
    nouns = {option.name: f"the {option.noun}" for option in grids[0].options}

    def verdict(grid: SweptGrid) -> str:
        if grid.matters_more is None:
            return f"neither {' nor '.join(nouns.values())} clearly matters more"
        [other] = [noun for name, noun in nouns.items() if name != grid.matters_more]
        return f"{nouns[grid.matters_more]} matters more than {other}"

    if len(grids) > 1:
        return _by_size({grid.players: f"{verdict(grid)}, among the choices tried" for grid in grids})
    smaller, larger = sorted(grids[0].effects, key=lambda effect: effect.spread.value)
    larger_spread, smaller_spread = in_one_form([larger.spread, smaller.spread], with_plus=False)
    return (
        f"Among the choices tried, {verdict(grids[0])}. "
        f"{capitalised(nouns[larger.parameter])} changes your wins by {larger_spread} percentage points. "
        f"{capitalised(nouns[smaller.parameter])} changes them by {smaller_spread}."
    )


def _dependence(grids: list[SweptGrid], which: int) -> str:
    """Returns a sentence on whether the best value of the first (0) or the second (1) depends on the other."""
    own = grids[0].options[which].noun
    other = grids[0].options[1 - which].noun
    where_it_does = [grid.players for grid in grids if grid.effects[which].best_depends_on_other]
    elsewhere = [grid.players for grid in grids if grid.players not in where_it_does]
    if not where_it_does:
        return f"The best {own} does not clearly depend on the {other}."
    if not elsewhere:
        return f"The best {own} depends on the {other}."
    return (
        f"The best {own} depends on the {other} with {describe_sizes(where_it_does)} players. "
        f"With {describe_sizes(elsewhere)} players that is not clear."
    )


# Sections


def _win_share_section(grids: list[SweptGrid]) -> Section:
    labels = grids[0].labels
    first, second = grids[0].options
    shown_rows = common.spread_evenly(len(labels["second_values"]), _MOST_CURVES)
    panels = []
    for grid in grids:
        curves = [grid.best[row].contest.curve(grid.best[row].given_in_words) for row in shown_rows]
        panels.append(Panel(f"{grid.players} players", curves, grid.job.par))

    rows: list[Row] = [
        {
            "players": grid.players if len(grids) > 1 else None,
            **common.as_columns({first.heading: spell_value(value)}),
            **{
                best.given_in_words: grid.job.win_share(row[column])
                for best, row in zip(grid.best, labels["cells"], strict=True)
            },
        }
        for grid in grids
        for column, value in enumerate(labels["first_values"])
    ]
    selection = "" if len(shown_rows) == len(labels["second_values"]) else "The chart shows only some curves."
    return Section(
        name="win_share",
        title=f"Games won, by the {first.noun} and the {second.noun}",
        text=join_sentences(common.describe_trying(grids[0].job, len(panels)), selection),
        chart=LineChart(first.heading, GAMES_WON, panels, marked_label="could be best on its curve"),
        rows=rows,
        in_terminal=len(grids) == 1 and len(shown_rows) <= _MOST_PICKS_IN_HEADLINE,
        is_folded=True,
    )


def _effects_section(grids: list[SweptGrid]) -> Section:
    def highest_cost(effect: Effect) -> str | None:
        return None if effect.costs_at_most is None else f"{100 * effect.costs_at_most:.2f}"

    rows: list[Row] = [
        {
            "players": grid.players,
            "setting": option.heading,
            f"worst to best ({PERCENTAGE_POINTS})": effect.spread,
            "best value depends on the other": _DEPENDS_IN_WORDS[effect.best_depends_on_other],
            "best all-round value": effect.all_round_value,
            f"it costs at most ({PERCENTAGE_POINTS})": highest_cost(effect),
        }
        for grid in grids
        for option, effect in zip(grid.options, grid.effects, strict=True)
    ]
    second_depends_on_first = any(grid.effects[1].best_depends_on_other for grid in grids)
    answer = join_sentences(_which_matters_more(grids), _dependence(grids, 1) if second_depends_on_first else "")
    return Section(
        name="effects",
        title="How much each setting matters",
        text=(
            f"{answer}\n"
            "“Worst to best” is how much more a setting's best value wins than its worst. "
            "It is an average over the other setting's values, and it grows if you try a wider range. "
            "The best value depends on the other setting if every value is clearly beaten somewhere. "
            "The all-round value is the one to use if you must stick to one. "
            "With 95% confidence, that costs at most the amount shown."
        ),
        rows=rows,
        in_terminal=True,
        needs_its_text=True,
    )


def _by_players_sections(grids: list[SweptGrid]) -> list[Section]:
    confirmed = [grid for grid in grids if grid.fresh_job]
    if len(confirmed) < 2:
        return []
    first, _ = grids[0].options
    shares = {
        grids[0].best[row].given_in_words: {
            grid.players: share for grid in confirmed if (share := grid.best[row].fresh_share)
        }
        for row in common.spread_evenly(len(grids[0].best), _MOST_CURVES)
    }
    return common.by_players_sections(shares, f"Each point is for the best {first.noun}, on new deals.")
