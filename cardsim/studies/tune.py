"""Searches for a policy's best parameters."""

from collections.abc import Sequence

from cardsim.core.builtin import mention
from cardsim.core.findings import Findings, LineChart, Panel, Row, Section
from cardsim.core.policy import Player
from cardsim.errors import InputError
from cardsim.runs.experiment import PARAMETER_PREFIX
from cardsim.runs.job_result import JobResult
from cardsim.runs.setup import Setup
from cardsim.runs.store import StoredRun
from cardsim.runs.study import JobRunner, Study
from cardsim.studies.shared.candidates import contenders, describe_all, win_share_curve
from cardsim.studies.shared.caveats import with_caveats
from cardsim.studies.shared.differences import describe_gain
from cardsim.studies.shared.headings import GAMES_WON, with_headings
from cardsim.studies.shared.players import Lineups, candidates_of, describe_table
from cardsim.studies.shared.search import Confirmation, confirmation_of, last_trials, search
from cardsim.studies.shared.varied import read_varied
from cardsim.text.options import Option, Value
from cardsim.text.wording import join_sentences

_STEPS_ROUND_DEFAULT = range(-4, 5)


def play(setup: Setup, runner: JobRunner) -> None:
    start = setup.one_policy(default=setup.game.usual_sweep.policy)
    usual_ranges = {option.name: values for option in start.family.options if (values := _values_to_try(option))}
    given_ranges = {
        name.removeprefix(PARAMETER_PREFIX): read_varied(setup, start, name, "parameter").values
        for name, _ in setup.experiment.vary
    }
    if len(given_ranges) < len(setup.experiment.vary):
        raise InputError(f"A parameter is varied twice, with and without {PARAMETER_PREFIX} in front. Keep one.")
    ranges = given_ranges or usual_ranges
    if not ranges:
        raise InputError(f"{start.spelling} has no parameters to tune. `cardsim policies` lists those that have.")
    search(setup, runner, start, ranges, baseline=start)


def _values_to_try(option: Option) -> Sequence[Value]:
    """Returns what to try where the user names no range: the option's own list, or else values round its default."""
    default = option.default
    if option.tries or option.is_later_addition or isinstance(default, str):
        return option.tries
    if isinstance(default, bool):
        return (False, True)
    if isinstance(default, int):
        stride = max(abs(default) // 10, 1)
        return [default + step * stride for step in _STEPS_ROUND_DEFAULT]
    if default == 0:
        return [step / 4 for step in _STEPS_ROUND_DEFAULT]
    return [round(default * (1 + step / 5), 6) for step in _STEPS_ROUND_DEFAULT]


def findings(run: StoredRun) -> Findings:
    trials = last_trials(run)
    confirmation = confirmation_of(run)
    settings = confirmation.settings if confirmation else {}
    parameters: list[Row] = [
        {"parameter": name, "chosen": settings.get(name), "could_be_best": describe_all(contenders(job))}
        for name, job in trials.items()
    ]
    if confirmation is None:
        return Findings(
            title="Tuning",
            headline="The search has not reached a winner yet.",
            sections=[_search_section(trials, parameters)],
            tables={"results": [], "parameters": parameters},
        )

    fresh = Section(
        name="fresh",
        title="The test on new deals",
        text="The first row is the winner of the search. The second is where the search started.",
        rows=with_headings(confirmation.rows),
    )
    lineups = Lineups([(confirmation.job, 0)])
    found = Findings(
        title="Tuning",
        headline=_headline(confirmation),
        sections=[fresh, _search_section(trials, parameters), *lineups.sections("you play the winner")],
        tables={"results": confirmation.rows, "parameters": parameters, **lineups.tables},
        json={**confirmation.as_json(), "parameters": parameters, **lineups.json},
    )
    tried = [player for job in run.stage("search") for player in candidates_of(job)]
    return with_caveats(found, run, tried, is_advice=True)


def _headline(confirmation: Confirmation) -> str:
    job = confirmation.job
    winner = mention(job.game, Player("", confirmation.winner))
    start = mention(job.game, Player("", confirmation.baseline))
    wins = f"On new deals it wins {job.win_share()} of its games."
    if confirmation.gain.is_exact:
        return join_sentences(f"The search found nothing better than {start}.", wins, describe_table(job))
    gain = describe_gain(confirmation.gain, "the starting point")
    return join_sentences(f"The best that the search found is {winner}.", wins, gain, describe_table(job))


def _search_section(trials: dict[str, JobResult], rows: list[Row]) -> Section:
    panels = [Panel(name, [win_share_curve(job)]) for name, job in trials.items()]
    return Section(
        name="search",
        title="The best value of each parameter",
        text=(
            "Each panel shows the last time that a parameter was varied, while the others were held still. "
            "Such a search can miss a better setting that needs several changes at once. "
            "The winner was partly lucky on these deals, so trust its figure from the new deals."
        ),
        chart=LineChart("value of the parameter", GAMES_WON, panels, marked_label="could be best"),
        rows=rows,
        in_terminal=True,
    )


STUDY = Study(
    play=play,
    findings=findings,
    keys=("policies", "field", "keep_order", "vary"),
    default_games=50_000,
    tables=("parameters",),
    charts=("search",),
    always_has_field=True,
)
