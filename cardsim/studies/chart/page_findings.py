"""Puts the page of `cardsim chart --page` into words."""

from cardsim.core.findings import Findings, Habit, PrintedPage, Row, Section, tidy_all
from cardsim.core.printed import page_of
from cardsim.runs.job_result import JobResult
from cardsim.runs.store import StoredRun
from cardsim.stats.estimate import Estimate
from cardsim.studies.chart.grid import TunedGrid
from cardsim.studies.chart.page import MOST_HABITS, habit_worths
from cardsim.studies.shared.candidates import contenders, describe_briefly
from cardsim.studies.shared.differences import describe_gain
from cardsim.studies.shared.players import Lineups, describe_opponents
from cardsim.studies.shared.search import Confirmation, confirmation_of, last_trials
from cardsim.text.wording import describe_fair_share, join_sentences, listed


def findings(run: StoredRun) -> Findings:
    layout = page_of(run.game)
    confirmation = confirmation_of(run)
    if confirmation is None:
        return Findings(title=layout.TITLE, headline="The search has not filled the page in yet.")

    grid = TunedGrid(run, layout, confirmation)
    worths = _worths_of_kept_habits(run, confirmation)
    page = _printed_page(run, confirmation, grid, worths)
    habit_rows: list[Row] = [
        {"habit": name, "value": confirmation.settings[name], **habit._asdict()}
        for name, habit in zip(worths, page.habits, strict=True)
    ]
    lineups = Lineups([(confirmation.job, 0)])
    return Findings(
        title=layout.TITLE,
        headline=f"{page.result} {page.setting}",
        sections=[
            *_page_sections(page, grid),
            Section(
                name="policy",
                title="The same as a policy, for other commands",
                text=confirmation.winner,
                in_terminal=True,
            ),
            *lineups.sections("you play by the page"),
        ],
        page=page,
        tables={"results": grid.tidy_rows, "habits": habit_rows, "fresh": confirmation.rows, **lineups.tables},
        json={**confirmation.as_json(), "cells": grid.tidy_rows, "habits": tidy_all(habit_rows), **lineups.json},
    )


def _worths_of_kept_habits(run: StoredRun, confirmation: Confirmation) -> dict[str, Estimate]:
    """Returns the page's habits, with the one that earns most first."""
    checks = run.stage("check")
    worths = habit_worths(checks[-1]) if checks else {}
    kept = [habit for habit in worths if confirmation.settings[habit]]
    return {habit: worths[habit] for habit in sorted(kept, key=lambda habit: -worths[habit].value)}


def _printed_page(
    run: StoredRun, confirmation: Confirmation, grid: TunedGrid, worths: dict[str, Estimate]
) -> PrintedPage:
    layout = page_of(run.game)
    rules = dict(run.experiment.rules)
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
        card=grid.card(f"{layout.HOW_TO_READ} {_about_grid(grid)}", tells_value_played=True),
        habits=[Habit(*layout.describe_habit(name, value), worths[name]) for name, value in habits.items()],
        about_habits=_about_habits(run, len(habits)),
        small_print=[*layout.small_print(settings, rules), *_about_step_parameters(run)],
    )


def _about_step_parameters(run: StoredRun) -> list[str]:
    trials = last_trials(run)
    return [
        f"The best {phrase} is {describe_briefly(contenders(trials[name]))}."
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


def _about_grid(grid: TunedGrid) -> str:
    sentences = ["The brackets span the hands that could be best."]
    if grid.has_undecided_cells:
        sentences.append(
            "In an undecided cell the games could not single one out. "
            "Its number is only the one that this page was measured with. More --games decide more cells."
        )
    if grid.has_empty_cells:
        sentences.append("A dash means that your rules allow no knock there.")
    return " ".join(sentences)


def _about_habits(run: StoredRun, kept: int) -> str:
    layout = page_of(run.game)
    tried = len(layout.habits_to_try(run.experiment.swaps))
    if tried == 0:
        return layout.about_no_habits()
    if kept == 0:
        return "No habit clearly helps at this table. More --games may find one."
    about_worth = "A habit's worth is how many more games in a hundred you win with it than without it."
    if kept < min(MOST_HABITS, tried):
        return f"{about_worth} The search found no other habit that clearly helps at this table."
    return about_worth


def _page_sections(page: PrintedPage, grid: TunedGrid) -> list[Section]:
    """Returns the page as sections, for the terminal and the report."""
    steps: list[Row] = [{"step": number, "what to do": step} for number, step in enumerate(page.steps, 1)]
    habits: list[Row] = [
        {"worth": worth, "habit": f"{habit.title}. {habit.words}"}
        for habit, worth in zip(page.habits, page.worths, strict=True)
    ]
    cells = grid.text_rows(tells_value_played=True)
    return [
        Section(name="steps", title="On your turn", rows=steps, in_terminal=True),
        Section(
            name="card",
            title=page.card.heading,
            text=page.card.footer,
            rows=cells,
            in_terminal=True,
            needs_its_text=True,
        ),
        Section(
            name="habits", title="Habits", text=page.about_habits, rows=habits, in_terminal=True, needs_its_text=True
        ),
        Section(name="small_print", title="The rare cases", text=" ".join(page.small_print), in_terminal=True),
    ]
