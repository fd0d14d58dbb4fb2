"""Computes a strategy to print: a card with a grid, or a whole page with habits too."""

from dataclasses import replace
from typing import NamedTuple

from cardsim.core.builtin import builtin_policy, builtins_of, mention
from cardsim.core.findings import UNDECIDED, Findings, Habit, PrintedCard, PrintedPage, Row, Section, tidy_all
from cardsim.core.printed import GridLayout, card_of, page_of
from cardsim.errors import InputError
from cardsim.runs.job_result import JobResult
from cardsim.runs.runner import Runner
from cardsim.runs.setup import Setup
from cardsim.runs.store import StoredRun
from cardsim.runs.study import PAGE, SWAPS
from cardsim.stats.estimate import Estimate
from cardsim.studies.shared.candidates import Contest, describe_briefly, numbers_among, values_of
from cardsim.studies.shared.phrasing import describe_gain, describe_opponents, describe_table, with_caveats
from cardsim.studies.shared.search import MOST_HABITS, Confirmation, Search, confirmation_of, habit_worths, last_trials
from cardsim.studies.shared.sections import candidates_of, with_lineups
from cardsim.text.options import Value
from cardsim.text.wording import describe_fair_share, join_sentences, listed


def play(setup: Setup, runner: Runner) -> None:
    swaps = setup.experiment.value_of(SWAPS)
    if swaps is not None and "swaps" not in builtin_policy(setup.game, card_of(setup.game).POLICY).settings:
        raise InputError(f"{setup.game.title} has no ways of swapping to choose from. Leave --swaps off.")
    if setup.experiment.value_of(PAGE):
        page = page_of(setup.game)
        start = builtin_policy(setup.game, page.POLICY)
        options = map(start.option, page.habits_to_try(swaps))
        habits = {habit.name: [value for value in habit.tries if value != habit.default] for habit in options}
        parameters = [*page.STEP_PARAMETERS, *_cells_that_can_come_up(setup, page)]
    else:
        card = card_of(setup.game)
        start = builtin_policy(setup.game, card.POLICY).with_settings({} if swaps is None else {"swaps": swaps})
        habits = {}
        parameters = _cells_that_can_come_up(setup, card)
    ranges = {name: start.option(name).tries for name in parameters}
    Search(setup, runner, ranges, habits).run(start, baseline=setup.reader.read(setup.game.usual_policy))


def _cells_that_can_come_up(setup: Setup, layout: GridLayout) -> list[str]:
    return [name for row in layout.cell_parameters(setup.rules, setup.players).values() for name in row if name]


def findings(run: StoredRun) -> Findings:
    is_page = run.experiment.value_of(PAGE)
    sheet = "page" if is_page else "chart"
    layout = page_of(run.game) if is_page else card_of(run.game)
    confirmation = confirmation_of(run)
    if confirmation is None:
        return Findings(title=layout.TITLE, headline=f"The search has not filled the {sheet} in yet.")

    grid = _TunedGrid(run, layout, confirmation, tells_value_played=is_page)
    own = _page_findings(run, confirmation, grid) if is_page else _card_findings(run, confirmation, grid)
    title = "The same as a policy, for other commands"
    found = replace(
        own,
        sections=[*own.sections, Section(name="policy", title=title, text=confirmation.winner, in_terminal=True)],
        tables={**own.tables, "results": grid.tidy_rows, "fresh": confirmation.rows},
        json={**confirmation.as_json(), "cells": grid.tidy_rows, **own.json},
    )
    return with_lineups(found, [(confirmation.job, 0)], f"you play by the {sheet}")


class _Cell(NamedTuple):
    value: float  # that the policy plays
    # The span of the values that could be best.
    low: float
    high: float
    # A cell is decided if the games rule its starting value out, or rule out all values but one or two.
    is_decided: bool


class _TunedGrid:
    def __init__(
        self, run: StoredRun, layout: GridLayout, confirmation: Confirmation, tells_value_played: bool
    ) -> None:
        """`tells_value_played` adds what the policy plays in an undecided cell."""
        self._layout = layout
        self._headings = [f"{layout.COLUMN_NAME.replace('_', ' ')} {column}" for column in layout.COLUMNS]
        self._tells_value_played = tells_value_played
        trials = last_trials(run)
        [family] = [each for each in builtins_of(run.game) if each.name == layout.POLICY]
        starts = {option.name: option.default for option in family.options}
        parameters = layout.cell_parameters(run.experiment.rules, confirmation.job.players)
        # By the number of players. A cell that cannot come up is None.
        self._cells = {
            players: [
                _read_cell(trials[name], starts[name], confirmation.settings[name]) if name else None for name in row
            ]
            for players, row in parameters.items()
        }
        all_cells = [cell for row in self._cells.values() for cell in row]
        self.has_undecided_cells = any(cell and not cell.is_decided for cell in all_cells)
        self.has_empty_cells = None in all_cells

    @property
    def tidy_rows(self) -> list[Row]:
        layout = self._layout
        return [
            {
                "players": players,
                layout.COLUMN_NAME: column,
                layout.VALUE_NAME: cell.value,
                "low": cell.low,
                "high": cell.high,
                "decided": cell.is_decided,
            }
            for players, row in self._cells.items()
            for column, cell in zip(layout.COLUMNS, row, strict=True)
            if cell
        ]

    def text_rows(self) -> list[Row]:
        """Returns the grid as a table for people."""
        rows: list[Row] = []
        for players, row in self._cells.items():
            texts = [self._in_one_line(cell) for cell in row]
            rows.append({self._layout.ROW_NAME: str(players), **dict(zip(self._headings, texts, strict=True))})
        return rows

    def card(self, footer: str) -> PrintedCard:
        return PrintedCard(
            heading=self._layout.HEADING,
            corner=self._layout.ROW_NAME.replace(" ", "\n"),
            columns=["\n".join(heading.rsplit(" ", 1)) for heading in self._headings],
            rows={str(players): [self._large_and_small(cell) for cell in row] for players, row in self._cells.items()},
            footer=footer,
        )

    def _large_and_small(self, cell: _Cell | None) -> tuple[str, str]:
        if cell is None:
            return "–", ""
        spell = self._layout.spell_cell
        span = f"{spell(cell.low)} to {spell(cell.high)}" if cell.low < cell.high else ""
        if cell.is_decided:
            return spell(cell.value), span
        if self._tells_value_played:
            return f"{UNDECIDED}, use {spell(cell.value)}", span
        return UNDECIDED, span

    def _in_one_line(self, cell: _Cell | None) -> str:
        large, small = self._large_and_small(cell)
        return f"{large} ({small})" if small else large


def _read_cell(trial: Contest, start: Value, chosen: Value) -> _Cell:
    assert not isinstance(chosen, str)
    close_calls = numbers_among(values_of(trial.contenders))
    is_decided = len(trial.contenders) <= 2 or start not in close_calls
    return _Cell(chosen, min(close_calls), max(close_calls), is_decided)


# The card, which is for one way of swapping


def _card_findings(run: StoredRun, confirmation: Confirmation, grid: _TunedGrid) -> Findings:
    layout = card_of(run.game)
    job = confirmation.job
    winner, baseline = candidates_of(job)
    headline = join_sentences(
        f"If you play by this chart, you win {job.win_share()} of your games.",
        describe_gain(confirmation.gain, mention(job.game, baseline)),
        "These figures come from new deals, which the search did not use.",
        describe_table(job),
    )
    rules = run.game.describe_rules(run.experiment.rules)
    # The footer has all that someone needs who has only the printed card.
    footer = join_sentences(
        layout.how_to_read(run.experiment.value_of(SWAPS)),
        "The small figures span the hands that could be best.",
        f"This card is for {job.players} players under {rules}, against {describe_opponents(job)}.",
        f"Playing by it won {job.win_share()} of the games.",
        "In each undecided cell, one of the hands that could be best was used." if grid.has_undecided_cells else "",
    )
    card = Section(
        name="card",
        title="A card to print",
        text=(
            "A range, such as 24 to 27, spans the values that could be best. "
            "A cell is undecided if many values could still be best, and the search's starting value is one of them. "
            "The policy below has the value that was played there. More --games decide more cells."
        ),
        chart=grid.card(footer),
        rows=grid.text_rows(),
        in_terminal=True,
        needs_its_text=True,
        is_folded=True,
    )
    return with_caveats(Findings(title=layout.TITLE, headline=headline, sections=[card]), run, [winner], is_advice=True)


# The page


def _page_findings(run: StoredRun, confirmation: Confirmation, grid: _TunedGrid) -> Findings:
    worths = _worths_of_kept_habits(run, confirmation)
    page = _printed_page(run, confirmation, grid, worths)
    habit_rows: list[Row] = [
        {"habit": name, "value": confirmation.settings[name], **habit._asdict()}
        for name, habit in zip(worths, page.habits, strict=True)
    ]
    return Findings(
        title=page_of(run.game).TITLE,
        headline=f"{page.result} {page.setting}",
        sections=_page_sections(page, grid),
        page=page,
        tables={"results": [], "habits": habit_rows},
        json={"habits": tidy_all(habit_rows)},
    )


def _worths_of_kept_habits(run: StoredRun, confirmation: Confirmation) -> dict[str, Estimate]:
    """Returns the page's habits, with the one that earns most first."""
    checks = run.stage("check")
    worths = habit_worths(checks[-1]) if checks else {}
    kept = [habit for habit in worths if confirmation.settings[habit]]
    return {habit: worths[habit] for habit in sorted(kept, key=lambda habit: -worths[habit].value)}


def _printed_page(
    run: StoredRun, confirmation: Confirmation, grid: _TunedGrid, worths: dict[str, Estimate]
) -> PrintedPage:
    layout = page_of(run.game)
    rules = run.experiment.rules
    rules_in_words = run.game.describe_rules(rules)
    job = confirmation.job
    habits = {name: confirmation.settings[name] for name in worths}
    settings = habits | {name: confirmation.settings[name] for name in layout.STEP_PARAMETERS}
    return PrintedPage(
        heading=f"{run.game.title} at your table",
        setting=f"This page is for {job.players} players under {rules_in_words}, against {_describe_table(job)}.",
        result=join_sentences(
            f"If you play exactly by this page, you win {job.win_share()} of your games.",
            describe_gain(confirmation.gain, layout.USUAL_PLAY),
            describe_fair_share(job.players),
        ),
        steps=layout.steps(settings, rules),
        card=grid.card(f"{layout.HOW_TO_READ} {_about_grid(grid)}"),
        habits=[Habit(*layout.describe_habit(name, value), worths[name]) for name, value in habits.items()],
        about_habits=_about_habits(run, len(habits)),
        small_print=[*layout.small_print(settings, rules), *_about_step_parameters(run)],
    )


def _about_step_parameters(run: StoredRun) -> list[str]:
    trials = last_trials(run)
    return [
        f"The best {phrase} is {describe_briefly(trials[name].contenders)}."
        for name, phrase in page_of(run.game).STEP_PARAMETERS.items()
    ]


def _describe_table(job: JobResult) -> str:
    """Returns the opponents. It accounts for every seat, also where a field has several."""
    [lineup] = job.plan.seating.lineups
    labels = [player.label for player in job.plan.cells[0].entrants]
    opponents = range(1, len(labels))
    if len(opponents) == 1:
        return describe_opponents(job)
    if not job.plan.seating.mixed:
        return f"{listed([labels[entrant] for entrant in lineup[1:]])}, sitting in that order after you"
    seats = {labels[entrant]: lineup.count(entrant) for entrant in opponents}
    return listed([label if count == 1 else f"{label} (in {count} seats)" for label, count in seats.items()])


def _about_grid(grid: _TunedGrid) -> str:
    undecided = (
        "In an undecided cell the games could not single one out. "
        "Its number is only the one that this page was measured with. More --games decide more cells."
    )
    return join_sentences(
        "The brackets span the hands that could be best.",
        undecided if grid.has_undecided_cells else "",
        "A dash means that your rules allow no knock there." if grid.has_empty_cells else "",
    )


def _about_habits(run: StoredRun, kept: int) -> str:
    layout = page_of(run.game)
    tried = len(layout.habits_to_try(run.experiment.value_of(SWAPS)))
    if tried == 0:
        return layout.about_no_habits()
    if kept == 0:
        return "No habit clearly helps at this table. More --games may find one."
    about_worth = "A habit's worth is how many more games in a hundred you win with it than without it."
    if kept < min(MOST_HABITS, tried):
        return f"{about_worth} The search found no other habit that clearly helps at this table."
    return about_worth


def _page_sections(page: PrintedPage, grid: _TunedGrid) -> list[Section]:
    """Returns the page as sections, for the terminal and the report."""
    steps: list[Row] = [{"step": number, "what to do": step} for number, step in enumerate(page.steps, 1)]
    habits: list[Row] = [
        {"worth": worth, "habit": f"{habit.title}. {habit.words}"}
        for habit, worth in zip(page.habits, page.worths, strict=True)
    ]
    return [
        Section(name="steps", title="On your turn", rows=steps, in_terminal=True),
        Section(
            name="card",
            title=page.card.heading,
            text=page.card.footer,
            rows=grid.text_rows(),
            in_terminal=True,
            needs_its_text=True,
        ),
        Section(
            name="habits", title="Habits", text=page.about_habits, rows=habits, in_terminal=True, needs_its_text=True
        ),
        Section(name="small_print", title="The rare cases", text=" ".join(page.small_print), in_terminal=True),
    ]
