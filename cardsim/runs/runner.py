"""Plays jobs in chunks and adds the chunks up in order, so that what is saved is always an unbroken start."""

import hashlib
import json
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from cardsim.bots.reader import PolicyReader
from cardsim.errors import InputError
from cardsim.runs.folder import Folder
from cardsim.runs.job import Job
from cardsim.runs.job_result import Played
from cardsim.runs.plan import one_table
from cardsim.runs.store import Statistics
from cardsim.runs.tally import Tally
from cardsim.runs.workers import Workers
from cardsim.text.log import note

Progress = Callable[[int, int], None]
LARGE_STUDY = 20_000_000_000
_SAVE_SECONDS = 2.0
_FIRST_CHUNK_GAMES = 16_384


@dataclass
class _Underway:
    job: Job
    played: Played
    chunk: int  # blocks; it follows the measured speed, and changes no result


class Runner:
    def __init__(
        self,
        statistics: Statistics,
        connect: Callable[[], Workers],
        folder: Folder | None,
        progress: Progress | None,
        allow_large: bool,
    ) -> None:
        self.statistics, self._connect, self._folder = statistics, connect, folder
        self._progress, self._allow_large = progress, allow_large
        self._workers: Workers | None = None
        self._next_save, self._unsaved = time.monotonic() + _SAVE_SECONDS, False
        self._games, self._seconds = 0, 0.0
        self._python_games, self._python_seconds = 0, 0.0

    @property
    def games_per_second(self) -> int:
        """Of what this run played itself, without the time spent compiling."""
        return round(self._games / self._seconds) if self._games else 0

    def check_size(self, games: int) -> None:
        if games > LARGE_STUDY and not self._allow_large:
            raise InputError(
                f"This study comes to {games:,} games, and past {LARGE_STUDY:,} that is seldom meant. "
                "Ask for fewer, or add --allow-large."
            )

    def run(self, jobs: Sequence[Job]) -> list[Played]:
        self.check_size(sum(_planned(job.plan) for job in jobs))
        if self._workers is None:
            self._workers = self._connect()
            self._open_folder(jobs)
        results = [self._resumed(job) for job in jobs]
        self.statistics.jobs += results
        waiting = []
        for job, played in zip(jobs, results, strict=True):
            if not played.is_finished:
                self._workers.prepare(job)
                games = _FIRST_CHUNK_GAMES // max(crew.cost for crew in job.crews)
                waiting.append(_Underway(job, played, max(games // job.plan.games_per_block, 1)))
        began = time.perf_counter()
        self._play(self._workers, waiting)
        self._seconds += time.perf_counter() - began
        return results

    def _open_folder(self, first_jobs: Sequence[Job]) -> None:
        statistics = self.statistics
        described = [statistics.experiment.resume_key, [job.plan.signature for job in first_jobs]]
        statistics.identity = hashlib.sha256(json.dumps(described).encode()).hexdigest()[:16]
        if self._folder:
            self._folder.hold()
            if earlier := self._folder.earlier_run(statistics, first_jobs):
                statistics.spare = [job for job in (*earlier.jobs, *earlier.spare) if job.tally.blocks]
                note(f"Going on from the {earlier.games:,} games in {self._folder.path}.")

    def _resumed(self, job: Job) -> Played:
        spare = self.statistics.spare
        for place, earlier in enumerate(spare):
            if job.can_resume(earlier.plan):
                if earlier.tally.blocks > job.plan.stop - job.plan.start:
                    if self._folder and self._folder.overwrite:
                        break
                    self._unsaved = False
                    raise InputError(
                        f"The folder holds a longer run of this study ({earlier.games:,} games where this one has "
                        f"{_planned(job.plan) // len(job.crews):,}). Ask for at least as many, "
                        "choose another folder, or add --overwrite."
                    )
                return Played(job.game, job.plan, spare.pop(place).tally)
        return Played(job.game, job.plan, Tally())

    def _play(self, workers: Workers, waiting: list[_Underway]) -> None:
        def chunks() -> Iterator[tuple[_Underway, int, int]]:
            for each in waiting:
                start = each.job.plan.start + each.played.tally.blocks
                while start < each.job.plan.stop:
                    stop = min(start + each.chunk, each.job.plan.stop)
                    yield each, start, stop
                    start = stop

        total, done = sum(_planned(job.plan) for job in self.statistics.jobs), self.statistics.games
        flying: deque[tuple[_Underway, Any]] = deque()
        coming = chunks()
        while True:
            while (not flying or len(flying) < workers.room(flying[-1][0].job)) and (chunk := next(coming, None)):
                flying.append((chunk[0], workers.submit(chunk[0].job, *chunk[1:])))
            if not flying:
                return
            if (landed := workers.collect(flying[0][1])) is not None:
                done += self._land(flying.popleft()[0], *landed, workers.chunk_seconds)
            if self._progress:
                self._progress(done, total)
            if time.monotonic() > self._next_save:
                self.save()

    def _land(self, each: _Underway, tally: Tally, seconds: float, chunk_seconds: float) -> int:
        each.played.tally, self._unsaved = each.played.tally.then(tally), True
        # Each cell is a call of its own, with its own half-empty lanes at the end, so more cells get more time.
        wanted = max(chunk_seconds, min(0.02 * len(each.job.crews), 0.25))
        each.chunk = max(int(tally.blocks * min(wanted / max(seconds, 1e-6), 8)), 1)
        games = tally.blocks * each.job.plan.games_per_block * len(each.job.crews)
        self._games += games
        if each.job.interpreted and self._python_games >= 0:
            self._python_games, self._python_seconds = (
                self._python_games + games,
                self._python_seconds + seconds,
            )
            if self._python_seconds > 0.5 or each.played.is_finished:
                _note_slowness(each.job, self._python_games / self._python_seconds)
                self._python_games = -1
        return games

    def save(self) -> None:
        began = time.monotonic()
        if self._folder and self._unsaved:
            self._unsaved = False
            self._folder.save(self.statistics)
            self._folder.clear_report()
        self._next_save = time.monotonic() + max(_SAVE_SECONDS, 30 * (time.monotonic() - began))

    def finish(self) -> None:
        self.statistics.finished, self.statistics.spare, self._unsaved = True, [], True
        self.save()

    def close(self) -> None:
        """Stops the workers, and keeps what they have finished."""
        try:
            with suppress(InputError):  # the error that stopped the run is the one to tell of
                self.save()
        finally:
            if self._workers:
                self._workers.close()


def _planned(plan: Any) -> int:
    return (plan.stop - plan.start) * plan.games_per_block * len(plan.cells)


def _note_slowness(job: Job, games_per_second: float) -> None:
    game, table = job.game, (job.plan.cells[0].rules, [PolicyReader(job.game).read(job.game.usual_policy)])
    usual = Job.of(game, "", [table], one_table([0] * job.plan.players), seed=0, stop=8192)
    usual.prepare()
    times = usual.plan.stop / usual.tally(0, usual.plan.stop)[1] / games_per_second
    note(
        f"With plain Python at the table this plays {games_per_second:,.0f} games a second, "
        f"about {float(f'{times:.2g}'):,.0f} times slower than {game.usual_policy} on one thread."
    )
