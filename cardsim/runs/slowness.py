"""Tells the user how much a bot in plain Python slows a run down."""

from cardsim.bots.reader import PolicyReader
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.runs.jobs.base import Job
from cardsim.runs.jobs.games import GamesJob
from cardsim.runs.plan import Cell, Plan
from cardsim.runs.seating import all_alike
from cardsim.text.log import note

_SECONDS_TO_MEASURE = 0.5
_YARDSTICK_GAMES = 8192


class SlownessNote:
    """Measures the first chunks that have such a bot, and gives one note for the whole run."""

    def __init__(self) -> None:
        self._games = 0
        self._seconds = 0.0
        self._is_given = False

    def add_chunk(self, job: Job, games: int, seconds: float, is_last: bool) -> None:
        if self._is_given or not job.has_interpreted_bot:
            return
        self._games += games
        self._seconds += seconds
        if self._seconds > _SECONDS_TO_MEASURE or is_last:
            self._is_given = True
            _give_note(job, self._games / self._seconds)


def _give_note(job: Job, games_per_second: float) -> None:
    times_slower = _usual_games_per_second(job) / games_per_second
    to_two_digits = float(f"{times_slower:.2g}")
    note(
        f"With plain Python at the table this plays {games_per_second:,.0f} games a second, "
        f"about {to_two_digits:,.0f} times slower than {job.game.usual_policy} on one thread."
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
