"""Searches for a policy's best parameters."""

from collections.abc import Sequence

from cardsim.core.builtin import mention
from cardsim.core.findings import Findings, LineChart, Panel, Row, Section
from cardsim.core.policy import BotFamily, Player
from cardsim.errors import InputError
from cardsim.runs.experiment import PARAMETER_PREFIX
from cardsim.runs.runner import Runner
from cardsim.runs.setup import Setup
from cardsim.runs.store import StoredRun
from cardsim.studies.shared.candidates import Contest, read_varied
from cardsim.studies.shared.phrasing import GAMES_WON, describe_gain, describe_table, player_table, with_caveats
from cardsim.studies.shared.search import Confirmation, Search, confirmation_of, last_trials
from cardsim.studies.shared.sections import with_lineups
from cardsim.text.options import Option, Value
from cardsim.text.wording import join_sentences, spell_value

_TITLE = "Which settings win most?"
_STEPS_ROUND_DEFAULT = range(-4, 5)


def play(setup: Setup, runner: Runner) -> None:
    start = setup.one_policy(default=setup.game.usual_sweep.policy)
    is_bot = isinstance(start.family, BotFamily)
    usual_ranges = {each.name: tries for each in start.family.options if (tries := _values_to_try(each, is_bot))}
    given_ranges = {}
    for name, _ in setup.experiment.vary:
        _, values = read_varied(setup, start, name, "parameter")
        given_ranges[name.removeprefix(PARAMETER_PREFIX)] = values
    if len(given_ranges) < len(setup.experiment.vary):
        raise InputError(f"A parameter is varied twice, with and without {PARAMETER_PREFIX} in front. Keep one.")
    ranges = given_ranges or usual_ranges
    if not ranges:
        raise InputError(f"{start.spelling} has no parameters to tune. `cardsim policies` lists those that have.")
    Search(setup, runner, ranges).run(start, baseline=start)


def _values_to_try(option: Option, is_bot: bool) -> Sequence[Value]:
    """Returns what to try where the user names no range. A built-in policy lists its own values, or else has none."""
    default = option.default
    if isinstance(default, bool):
        return option.tries or (False, True)
    if not is_bot or isinstance(default, str):
        return option.tries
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
        {"parameter": name, "chosen": settings.get(name), "could_be_best": trial.could_be_best}
        for name, trial in trials.items()
    ]
    if confirmation is None:
        return Findings(
            title=_TITLE,
            headline="The search has not reached a winner yet.",
            sections=[_search_section(trials, parameters)],
            tables={"results": [], "parameters": parameters},
        )

    fresh = Section(
        name="fresh",
        title="The test on new deals",
        text="The first row is the winner of the search. The second is where the search started.",
        rows=player_table(run.game, confirmation.rows),
    )
    spelling = Section(
        name="policy", title="The winner, for other commands", text=f"`{confirmation.winner}`", in_terminal=True
    )
    found = Findings(
        title=_TITLE,
        headline=_headline(confirmation),
        terms={word: meaning for trial in trials.values() for word, meaning in trial.terms.items()},
        sections=[fresh, _search_section(trials, parameters), spelling],
        tables={"results": confirmation.rows, "parameters": parameters},
        json={**confirmation.as_json(), "parameters": parameters},
    )
    found = with_lineups(found, [(confirmation.job, 0)], "you play the winner")
    tried = [player for job in run.stage("search") for player in job.candidate_players]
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


def _search_section(trials: dict[str, Contest], rows: list[Row]) -> Section:
    panels = [Panel(trial.option.heading, [trial.curve()]) for trial in trials.values()]
    shown = [
        {
            "setting": panel.title,
            "chosen": spell_value(row["chosen"]) if row["chosen"] is not None else None,
            "could be best": row["could_be_best"],
        }
        for panel, row in zip(panels, rows, strict=True)
    ]
    return Section(
        name="search",
        title="The best value of each setting",
        text=(
            "Each panel shows the last time that a setting was varied, while the others were held still. "
            "Such a search can miss a better way to play that needs several changes at once. "
            "The winner was partly lucky on these deals, so trust its figure from the new deals."
        ),
        chart=LineChart("the value tried", GAMES_WON, panels, marked_label="could be best"),
        rows=shown,
        in_terminal=True,
    )
