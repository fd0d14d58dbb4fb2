"""Tells the user how much an interpreted bot slows a run down, and how long a slow run will take."""

from collections.abc import Sequence
from typing import NamedTuple

from cardsim.bots.reader import PolicyReader
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.runs.experiment import Experiment
from cardsim.runs.games_job import GamesJob
from cardsim.runs.job import ChunkResult, Job
from cardsim.runs.plan import Cell, Plan, all_alike
from cardsim.text.wording import counted, describe_duration, note

# The speed is judged after so many seconds of play. Games differ in length, and so a later look may correct it.
_SECONDS_TO_LOOK_AT = (1, 5, 25)
_LONGEST_WAIT_FOR_FIRST_LOOK = 5
_YARDSTICK_GAMES = 8192
_LONG_RUN_SECONDS = 10
# A run that turns out so many times longer or shorter than it was said to be gets a new note.
_FACTOR_FOR_NEW_NOTE = 2


class Work(NamedTuple):
    """What is left of a job."""

    job: Job
    blocks: int
    cores: int


class SlownessNotes:
    """The bots' trial games say how long a run takes, and its first chunks correct that."""

    def __init__(self, experiment: Experiment) -> None:
        self._has_precision = experiment.precision is not None
        self._work: list[Work] = []
        self._scale = 1.0  # from the jobs in hand to the whole study
        self._games = 0
        self._seconds = 0.0
        self._expected_seconds = 0.0  # of the same chunks
        self._is_measured = False
        self._looks_left = list(_SECONDS_TO_LOOK_AT)
        self._seconds_told = 0.0
        self._has_told_of_this_work = False

    def start(self, work: Sequence[Work], most_games_left: int) -> None:
        """Call it before some jobs are played. The study may go on to play `most_games_left` in all."""
        self._work = [each for each in work if each.job.plays_in_python]
        games = sum(each.job.plan.games_in(each.blocks) for each in work)
        # Under a precision the most games are seldom reached.
        self._scale = 1 if self._has_precision else max(most_games_left / max(games, 1), 1)
        self._has_told_of_this_work = False
        if self._is_measured or any(each.job.expected_seconds(1) > _LONGEST_WAIT_FOR_FIRST_LOOK for each in self._work):
            self._tell_duration()

    def add_chunk(self, job: Job, chunk: ChunkResult, is_last: bool) -> None:
        if not (self._looks_left and job.plays_in_python):
            return
        self._games += job.plan.games_in(chunk.tally.blocks)
        self._seconds += chunk.seconds
        self._expected_seconds += job.expected_seconds(chunk.tally.blocks)
        is_time_to_look = self._seconds > self._looks_left[0]
        if not self._is_measured and (is_time_to_look or is_last):
            self._is_measured = True
            if job.has_interpreted_bot:
                _tell_speed(job, self._games / self._seconds)
        if is_time_to_look:
            del self._looks_left[0]
            self._tell_duration()

    def _is_news(self, seconds: float) -> bool:
        """Tells whether a run of this length is long, or far from what the user was last told."""
        if self._has_told_of_this_work and seconds * _FACTOR_FOR_NEW_NOTE < self._seconds_told:
            return True
        return seconds > max(_LONG_RUN_SECONDS, _FACTOR_FOR_NEW_NOTE * self._seconds_told)

    def _tell_duration(self) -> None:
        correction = self._seconds / self._expected_seconds if self._expected_seconds else 1
        by_trial = sum(each.job.expected_seconds(each.blocks) / each.cores for each in self._work)
        seconds = by_trial * correction * self._scale
        if not self._is_news(seconds):
            return
        is_correction = self._has_told_of_this_work
        self._seconds_told = seconds
        self._has_told_of_this_work = True
        duration = f"about {describe_duration(seconds)} on {counted(max(each.cores for each in self._work), 'core')}"
        if is_correction:
            note(f"Going by more games, that is {duration}.")
        elif self._has_precision:
            note(
                f"The next games will take {duration}, and more may follow. "
                "To shorten the run, give a larger --precision or a smaller --max-games."
            )
        else:
            verb = "will take" if self._scale == 1 else "may take up to"
            note(f"This run {verb} {duration}. To shorten it, give fewer --games.")


def _tell_speed(job: Job, games_per_second: float) -> None:
    times_slower = _usual_games_per_second(job) / games_per_second
    to_two_digits = float(f"{times_slower:.2g}")
    speed = f"{games_per_second:,.0f}" if games_per_second >= 10 else f"{games_per_second:.2g}"
    note(
        f"With a bot at the table that is not compiled, one core plays {speed} games a second. "
        f"That is about {to_two_digits:,.0f} times slower than {job.game.usual_policy}."
    )


def _usual_games_per_second(job: Job) -> float:
    """Measures the game's usual policy, under the job's rules and with as many players."""
    game = job.game
    rules = job.plan.cells[0].rules
    policies = CompiledPolicies(game, rules, [PolicyReader(game).read(game.usual_policy)])
    cell = Cell(policies.spellings, policies.identities, rules)
    plan = Plan("yardstick", [cell], all_alike(job.plan.players), seed=0, stop=_YARDSTICK_GAMES)
    yardstick = GamesJob(game, plan, [policies])
    yardstick.compile()
    return _YARDSTICK_GAMES / yardstick.play_chunk(0, plan.stop).seconds
