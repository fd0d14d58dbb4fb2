"""Computes a strategy to print: a card with a grid, or a page of rules."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from cardsim.core.builtin import builtin_policy, mention, what_players_do
from cardsim.core.findings import Findings, Row, Section, tidy_all
from cardsim.core.policy import Policy
from cardsim.core.printed import NEVER, GridLayout, PrintedPage, Step, card_of, grid_of, page_of
from cardsim.errors import InputError
from cardsim.runs.job_result import JobResult
from cardsim.runs.runner import Runner
from cardsim.runs.setup import Setup
from cardsim.runs.store import StoredRun
from cardsim.runs.study import PAGE, SWAPS
from cardsim.stats.intervals import Z_95
from cardsim.studies.shared.candidates import Contest, numbers_among, values_of
from cardsim.studies.shared.phrasing import describe_gain, describe_opponents, describe_table, with_caveats
from cardsim.studies.shared.search import Confirmation, Search, confirmation_of, habit_worths, last_trials
from cardsim.studies.shared.sections import with_lineups
from cardsim.text.sayings import Saying
from cardsim.text.wording import describe_fair_share, join_sentences, listed

_CARD_TITLE = "Knock chart"
_PAGE_TITLE = "A page to play by"
_GUESS_MARK = "*"
_MOST_COLUMNS = 4  # of numbers, in the first part of a card


def play(setup: Setup, runner: Runner) -> None:
    swaps = setup.experiment.value_of(SWAPS)
    if swaps is not None and "swaps" not in builtin_policy(setup.game, card_of(setup.game).POLICY).settings:
        raise InputError(f"{setup.game.title} has no ways of swapping to choose from. Leave --swaps off.")
    if setup.experiment.value_of(PAGE):
        page = page_of(setup.game)
        habits = page.habits_to_try(swaps)
        habits_off = {habit: False for habit in page.HABITS if habit not in habits}
        start = builtin_policy(setup.game, page.POLICY).with_settings(habits_off)
        step_parameters = page.STEP_PARAMETERS if habits else ()  # with no habits, no step quotes them
        numbers = [*step_parameters, *_cells_that_can_come_up(setup, page)]
        lead_to_move = Z_95  # A page starts from good numbers, and leaves them only for ones that are clearly better.
    else:
        card = card_of(setup.game)
        habits = ()
        start = builtin_policy(setup.game, card.POLICY).with_settings({} if swaps is None else {"swaps": swaps})
        numbers = _cells_that_can_come_up(setup, card)
        lead_to_move = Search.lead_to_move
    ranges = {name: start.option(name).tries for name in numbers} | dict.fromkeys(habits, (True, False))
    search = Search(setup, runner, ranges, habits, lead_to_move)
    search.run(start, baseline=setup.reader.read(setup.game.usual_policy))


def _cells_that_can_come_up(setup: Setup, layout: GridLayout) -> list[str]:
    return [name for row in layout.cell_parameters(setup.rules, setup.players).values() for name in row if name]


def findings(run: StoredRun) -> Findings:
    is_page = run.experiment.value_of(PAGE)
    sheet = "page" if is_page else "chart"
    confirmation = confirmation_of(run)
    if confirmation is None:
        title = _PAGE_TITLE if is_page else _CARD_TITLE
        return Findings(title=title, headline=f"The search has not filled the {sheet} in yet.")

    tuned = _Tuned(run, confirmation)
    own = _page_findings(run, confirmation, tuned) if is_page else _card_findings(run, confirmation, tuned)
    title = "The same as a policy, for other commands"
    as_policy = Section(name="policy", title=title, text=f"`{confirmation.winner}`", in_terminal=True)
    found = replace(
        own,
        sections=[*own.sections, as_policy],
        tables={**own.tables, "results": tuned.tidy_rows, "fresh": confirmation.rows},
        explains_candidates=True,
        json={**confirmation.as_json(), "cells": tuned.tidy_rows, **own.json},
    )
    return with_lineups(found, [(confirmation.job, 0)], f"you play by the {sheet}")


class _Number(NamedTuple):
    value: float  # that the policy plays
    # The span of the values that could be best.
    low: float
    high: float
    # A number is decided if the games rule its starting value out, or rule out all values but one or two.
    is_decided: bool


class _Tuned:
    """The winner of the search, and how sure each of its numbers is."""

    def __init__(self, run: StoredRun, confirmation: Confirmation) -> None:
        self.policy = builtin_policy(run.game, confirmation.winner)
        self._rules = run.experiment.rules
        self._layout = grid_of(run.game, self.policy.family.name)
        self._grid = self._layout.cell_parameters(self._rules, confirmation.job.players)
        # By the parameter.
        self.numbers = {
            name: _read_number(self.policy, trial)
            for name, trial in last_trials(run).items()
            if not isinstance(self.policy.option(name).default, bool)
        }
        self._cells = {
            (players, column): self.numbers[name]
            for players, row in self._grid.items()
            for column, name in zip(self._layout.COLUMNS, row, strict=True)
            if name
        }
        self._column_heading = self._layout.COLUMN_NAME.replace("_", " ")

    @property
    def tidy_rows(self) -> list[Row]:
        return [
            {
                "players": players,
                self._layout.COLUMN_NAME: column,
                self._layout.VALUE_NAME: cell.value,
                "low": cell.low,
                "high": cell.high,
                "decided": cell.is_decided,
            }
            for (players, column), cell in self._cells.items()
        ]

    def card_sections(self, title: str, text: str) -> list[Section]:
        """Returns the grid with a column for each number of players, in parts that are narrow enough for a phone."""
        about_guesses = (
            f"A number with {_GUESS_MARK} is a fair guess: the games found none that is clearly better. "
            "More games make it surer."
        )
        text = join_sentences(
            f"Each column is for a number of {self._layout.ROW_NAME}.",
            text,
            "" if all(cell.is_decided for cell in self._cells.values()) else about_guesses,
        )
        sizes = list(self._grid)
        few = self._card_rows(sizes[:_MOST_COLUMNS])
        card = Section(
            name="card", title=title, text=text, rows=few, in_terminal=True, needs_its_text=True, has_text_below=True
        )
        if len(sizes) <= _MOST_COLUMNS:
            return [card]
        many = self._card_rows(sizes[_MOST_COLUMNS:])
        return [card, Section(name="more_players", title="The same with more players", rows=many, in_terminal=True)]

    def _card_rows(self, sizes: list[int]) -> list[Row]:
        return [
            {self._column_heading: column, **{f"{left} left": self._spell_cell(left, column) for left in sizes}}
            for column in self._layout.COLUMNS
        ]

    def spans_section(self) -> Section:
        rows: list[Row] = [
            {self._layout.ROW_NAME: players, self._column_heading: column, "could be best": self.spell_span(cell)}
            for (players, column), cell in self._cells.items()
        ]
        text = "The games cannot tell some numbers apart. Each span holds the best number 95% of the time."
        return Section(name="spans", title="How sure each number is", text=text, rows=rows, is_folded=True)

    def _spell_cell(self, players: int, column: str) -> str:
        cell = self._cells.get((players, column))
        if cell is None:
            return "–"
        return self._layout.spell_cell(cell.value, self._rules) + ("" if cell.is_decided else _GUESS_MARK)

    def spell_span(self, number: _Number) -> str:
        low = self._layout.spell_cell(number.low, self._rules)
        high = self._layout.spell_cell(number.high, self._rules)
        if low == high:
            return low
        return f"{low} or more" if high == NEVER else f"from {low} to {high}"


def _read_number(policy: Policy, trial: Contest) -> _Number:
    chosen = policy.settings[trial.parameter]
    assert not isinstance(chosen, str)
    close_calls = numbers_among(values_of(trial.contenders))
    is_decided = len(trial.contenders) <= 2 or policy.option(trial.parameter).default not in close_calls
    return _Number(chosen, min(close_calls), max(close_calls), is_decided)


# The card, which is for one way of swapping


def _card_findings(run: StoredRun, confirmation: Confirmation, tuned: _Tuned) -> Findings:
    layout = card_of(run.game)
    swaps = run.experiment.value_of(SWAPS)
    job = confirmation.job
    winner, baseline = job.candidate_players
    headline = join_sentences(
        f"If you play by this chart, you win {job.win_share()} of your games.",
        describe_gain(confirmation.gain, mention(job.game, baseline)),
        "These figures come from new deals, which the search did not use.",
        describe_table(job),
    )
    why = layout.ABOUT_SIMPLE_RULE
    sections = [
        *tuned.card_sections(layout.HEADING, layout.how_to_read(swaps)),
        Section(name="why", title="Why these numbers differ from the simple rule", text=why, in_terminal=True),
        tuned.spans_section(),
    ]
    found = Findings(title=_CARD_TITLE, headline=headline, sections=sections)
    return with_caveats(found, run, [winner], is_advice=True)


# The page


def _page_findings(run: StoredRun, confirmation: Confirmation, tuned: _Tuned) -> Findings:
    layout = page_of(run.game)
    job = confirmation.job
    headline = join_sentences(
        f"If you play exactly by this page, you win {job.win_share()} of your games.",
        describe_gain(confirmation.gain, layout.USUAL_PLAY),
        describe_fair_share(job.players),
        f"This page is for {job.players} players, against {_describe_table(job)}.",
        run.game.state_rules(run.experiment.rules),
    )
    if tuned.policy.family.name == layout.POLICY:
        page = _printed_page(run, confirmation, tuned, headline)
        sections = _page_sections(page, _about_numbers(run, tuned))
        habit_steps = {step.habit: step for step in page.steps}
    else:
        # A page's words are those of one policy. The figures of another stand alone.
        page = None
        about = join_sentences(
            _about_numbers(run, tuned),
            f"This run tuned the policy `{tuned.policy.family.name}`, whose page this release cannot draw.",
            "For a new page, run the study in another folder.",
        )
        sections = [*tuned.card_sections("The hands to knock at", about), tuned.spans_section()]
        habit_steps = {option.name: Step(option.name, option.meaning, None) for option in tuned.policy.family.options}

    habits = _habit_rows(run, tuned.policy, habit_steps)
    return Findings(
        title=_PAGE_TITLE,
        headline=headline,
        sections=[*sections, *([_worths_section(habits)] if habits else [])],
        page=page,
        tables={"results": [], "habits": habits},
        json={"habits": tidy_all(habits)},
    )


def _printed_page(run: StoredRun, confirmation: Confirmation, tuned: _Tuned, headline: str) -> PrintedPage:
    layout = page_of(run.game)
    job = confirmation.job
    rules = run.experiment.rules
    in_use = [*layout.HABITS, *layout.STEP_PARAMETERS, *tuned.numbers]
    settings = {name: tuned.policy.settings[name] for name in in_use}
    share = job.win_share()
    fewest = round(100 * share.low)
    most = round(100 * share.high)
    wins = f"about {share.value * 100:.0f}" if most - fewest <= 2 else f"between {fewest} and {most}"
    about_loss = f"But at this table you win more by {layout.USUAL_PLAY}."
    return PrintedPage(
        heading=f"How to win at {run.game.title}",
        result=join_sentences(
            f"These rules win {wins} games out of 100 against {_describe_table(job)}.",
            f"If all {job.players} of you played equally well, you would win {100 / job.players:.0f}.",
            about_loss if confirmation.gain.high < 0 else "",
        ),
        card_values=layout.card_values(rules),
        steps=layout.steps(settings, rules),
        small_print=layout.small_print(settings, rules),
        evidence=join_sentences(headline, _about_numbers(run, tuned)),
        doubts=_doubts(run, tuned),
    )


def _doubts(run: StoredRun, tuned: _Tuned) -> list[Saying]:
    numbers = {words: tuned.numbers[name] for name, words in page_of(run.game).NUMBERS.items() if name in tuned.numbers}
    doubts = [
        Saying("The best {number} is {span}.", number=Saying(words), span=Saying(tuned.spell_span(number)))
        for words, number in numbers.items()
    ]
    if not all(number.is_decided for number in numbers.values()):
        doubts.append(Saying("Where the games found nothing clearly better, the page keeps its usual number."))
    return doubts


def _about_numbers(run: StoredRun, tuned: _Tuned) -> str:
    return join_sentences(*(each.in_english() for each in _doubts(run, tuned)), page_of(run.game).ABOUT_SIMPLE_RULE)


def _describe_table(job: JobResult) -> str:
    """Returns the opponents. It accounts for every seat, also where a field has several."""
    [lineup] = job.plan.seating.lineups
    players = job.entrants
    if len(players) == 2:
        return describe_opponents(job)
    labels = [player.name or f"someone who likes to {what_players_do(job.game, player.policy)}" for player in players]
    if not job.plan.seating.mixed:
        return f"{listed([labels[entrant] for entrant in lineup[1:]])}, sitting in that order after you"
    seats = {labels[entrant]: lineup.count(entrant) for entrant in range(1, len(players))}
    return listed([label if count == 1 else f"{label} (in {count} seats)" for label, count in seats.items()])


def _habit_rows(run: StoredRun, policy: Policy, steps: Mapping[str, Step]) -> list[Row]:
    """Returns a row for each habit that the policy has, with the one that earns most first."""
    worths = habit_worths(run)
    kept = sorted((name for name in worths if policy.settings[name]), key=lambda name: -worths[name].value)
    return [
        {
            "habit": name,
            "value": policy.settings[name],
            "title": steps[name].title,
            "words": steps[name].words,
            "worth": worths[name],
        }
        for name in kept
    ]


def _page_sections(page: PrintedPage, about_numbers: str) -> list[Section]:
    """Returns the page without its pictures, for the terminal and the report."""
    steps: list[Row] = [
        {"rule": f"{number}. {step.title}", "what to do": _in_words(step)} for number, step in enumerate(page.steps, 1)
    ]
    return [
        Section(name="steps", title="On your turn, do the first rule that fits", rows=steps, in_terminal=True),
        Section(name="small_print", title="If you are unsure", text=page.small_print, in_terminal=True),
        Section(name="numbers", title="How sure each number is", text=about_numbers, in_terminal=True),
    ]


def _in_words(step: Step) -> str:
    return join_sentences(step.words, *(f"{when.capitalize()}: {number}." for when, number in step.numbers.items()))


def _worths_section(habits: list[Row]) -> Section:
    return Section(
        name="habits",
        title="What each habit is worth",
        text="A habit's worth is how many more games in a hundred you win with it than without it.",
        rows=[{"habit": habit["title"], "worth": habit["worth"]} for habit in habits],
        in_terminal=True,
        needs_its_text=True,
    )
