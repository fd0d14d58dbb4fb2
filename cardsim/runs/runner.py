"""Plays jobs in chunks, and saves the run as it goes.

Chunks are added up in order. So what is saved is always an unbroken start, which a later run can go on from.
"""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cardsim.bots.checking import miscompiled_bots, unrepeatable_bots
from cardsim.errors import InputError
from cardsim.runs.job_result import JobResult
from cardsim.runs.jobs.base import ChunkResult, Job
from cardsim.runs.slowness import SlownessNote
from cardsim.runs.store import StoredRun, identity_for_release_1_0
from cardsim.runs.tally import Tally
from cardsim.runs.workers import PendingChunk, Workers
from cardsim.text.log import note
from cardsim.text.wording import listed

if TYPE_CHECKING:
    from cardsim.runs.folder import Folder

# Takes the games done and the games planned.
Progress = Callable[[int, int], None]

LARGE_STUDY = 20_000_000_000

_SAVE_SECONDS = 2.0
# A large file is saved more seldom, so that playing takes at least this many times as long as saving.
_PLAYING_PER_SAVING = 30

_FIRST_CHUNK_GAMES = 16_384  # at cost 1
_MOST_CHUNK_GROWTH = 8
# Each cell ends with its own half-empty lanes, so a job with more cells gets longer chunks, up to a limit.
_CHUNK_SECONDS_PER_CELL = 0.02
_MOST_SECONDS_FOR_CELLS = 0.25


@dataclass
class _OpenJob:
    """A job with blocks left to play."""

    job: Job
    result: JobResult
    chunk_blocks: int  # it follows the measured speed, and changes no result

    def chunks(self) -> Iterator[tuple[int, int]]:
        """Yields the start and stop of each chunk that is left, sized as late as possible."""
        start = self.job.plan.start + self.result.tally.blocks
        while start < self.job.plan.stop:
            stop = min(start + self.chunk_blocks, self.job.plan.stop)
            yield start, stop
            start = stop

    def resize_chunks(self, latest: ChunkResult, workers: Workers) -> None:
        seconds_for_cells = min(_CHUNK_SECONDS_PER_CELL * len(self.job.plan.cells), _MOST_SECONDS_FOR_CELLS)
        wanted_seconds = max(workers.chunk_seconds, seconds_for_cells)
        growth = min(wanted_seconds / max(latest.seconds, 1e-6), _MOST_CHUNK_GROWTH)
        self.chunk_blocks = max(int(latest.tally.blocks * growth), 1)


class Runner:
    """Runs the jobs of one study. It touches neither the workers nor the folder until the first jobs are checked."""

    def __init__(
        self,
        stored_run: StoredRun,
        connect: Callable[[], Workers],
        folder: Folder | None,
        progress: Progress | None,
        allow_large: bool,
    ) -> None:
        self.stored_run = stored_run
        self._connect = connect
        self._folder = folder
        self._progress = progress
        self._allow_large = allow_large
        self._workers: Workers | None = None
        self._earlier_command = ""  # of the run that the folder holds
        self._has_bots = False
        self._has_unchecked_games = False  # from an earlier run, whose release did not check bots
        self._slowness = SlownessNote()
        self._has_unsaved_games = False
        self._next_save = time.monotonic() + _SAVE_SECONDS
        self._games_played = 0
        self._seconds_played = 0.0

    @property
    def games_per_second(self) -> int:
        """Of what this run played itself, without the time spent compiling."""
        return round(self._games_played / self._seconds_played) if self._games_played else 0

    def check_size(self, games: int) -> None:
        if games > LARGE_STUDY and not self._allow_large:
            raise InputError(
                f"This study comes to {games:,} games, and past {LARGE_STUDY:,} that is seldom meant. "
                "Ask for fewer, or add --allow-large."
            )

    def run(self, jobs: Sequence[Job]) -> list[JobResult]:
        """Plays the jobs, or what an earlier run in the folder has left of them."""
        self.check_size(sum(job.plan.total_games for job in jobs))
        if self._workers is None:
            self._workers = self._connect()
            self._open_folder(jobs)
        if jobs_with_bots := [job for job in jobs if job.has_bots]:
            self._has_bots = True
            self._check_earlier_games(jobs_with_bots, self._workers)
        results = [JobResult(job.game, job.plan, self._earlier_tally(job)) for job in jobs]
        self.stored_run.jobs += results

        open_jobs = []
        for job, result in zip(jobs, results, strict=True):
            if not result.is_finished:
                self._workers.prepare(job)
                open_jobs.append(_OpenJob(job, result, _first_chunk_blocks(job)))
        self._note_unrepeatable(unrepeatable_bots(policies for job in jobs for policies in job.cell_policies))
        began = time.perf_counter()
        self._play(open_jobs, self._workers)
        self._seconds_played += time.perf_counter() - began
        return results

    def finish(self) -> None:
        """Saves the run as finished."""
        self.stored_run.finished = True
        self.stored_run.bots_checked = self._has_bots
        self.stored_run.spare = []
        self._has_unsaved_games = True
        self._save()

    def close(self) -> None:
        """Stops the workers, and keeps what they have finished."""
        try:
            with suppress(InputError):  # the error that stopped the run is the one to tell of
                self._save()
        finally:
            if self._workers:
                self._workers.close()

    def _note_unrepeatable(self, bots: Sequence[str]) -> None:
        self.stored_run.unrepeatable_bots += [bot for bot in bots if bot not in self.stored_run.unrepeatable_bots]

    # Resuming

    def _open_folder(self, first_jobs: Sequence[Job]) -> None:
        first_plans = [job.plan for job in first_jobs]
        self.stored_run.identity = identity_for_release_1_0(self.stored_run.experiment, first_plans)
        if self._folder is None:
            return
        self._folder.hold()
        if earlier := self._folder.earlier_run(self.stored_run, first_jobs):
            self.stored_run.spare = [job for job in (*earlier.jobs, *earlier.spare) if job.tally.blocks > 0]
            self._has_unchecked_games = not earlier.bots_checked
            self._earlier_command = earlier.experiment.as_command()
            self._note_unrepeatable(earlier.unrepeatable_bots)
            note(f"Going on from the {earlier.games:,} games in {self._folder.path}.")

    def _check_earlier_games(self, jobs: Sequence[Job], workers: Workers) -> None:
        """Refuses stored games that a bot played as compiled code, if that turns out to differ from its Python."""
        self.stored_run.bots_checked = not self._has_unchecked_games
        if not self._has_unchecked_games or self._folder is None:
            return
        for job in jobs:
            workers.prepare(job)
        miscompiled = miscompiled_bots(policies for job in jobs for policies in job.cell_policies)
        if miscompiled and not self._folder.overwrite:
            raise InputError(
                f"The games in {self._folder.path} were played by compiled code that differs from the Python of "
                f"{listed(miscompiled)}. Choose another folder, or add --overwrite to play them again."
            )
        if miscompiled:
            self.stored_run.spare = []
            self._has_unchecked_games = False
            self.stored_run.bots_checked = True

    def _earlier_tally(self, job: Job) -> Tally:
        """Takes what an earlier run played of a job out of the spare jobs."""
        spare = self.stored_run.spare
        place = next((place for place, earlier in enumerate(spare) if job.can_resume(earlier.plan)), None)
        if place is None:
            return Tally()
        if spare[place].tally.blocks <= job.plan.blocks:
            return spare.pop(place).tally
        if self._folder and self._folder.overwrite:
            return Tally()

        self._has_unsaved_games = False  # so that closing leaves the longer run in the folder
        raise InputError(
            f"The folder holds a longer run of this study: `{self._earlier_command}`. "
            "Ask for at least as many games, choose another folder, or add --overwrite."
        )

    # Playing

    def _play(self, open_jobs: list[_OpenJob], workers: Workers) -> None:
        games_planned = sum(job.plan.total_games for job in self.stored_run.jobs)
        games_done = self.stored_run.games
        chunks = ((open_job, start, stop) for open_job in open_jobs for start, stop in open_job.chunks())
        pending: deque[tuple[_OpenJob, PendingChunk]] = deque()
        while True:
            while _has_room(pending, workers) and (next_chunk := next(chunks, None)):
                open_job, start, stop = next_chunk
                pending.append((open_job, workers.submit(open_job.job, start, stop)))
            if not pending:
                return

            open_job, oldest = pending[0]
            if chunk := oldest.poll():
                pending.popleft()
                games_done += self._add_chunk(open_job, chunk)
                open_job.resize_chunks(chunk, workers)
            if self._progress:
                self._progress(games_done, games_planned)
            if time.monotonic() > self._next_save:
                self._save()

    def _add_chunk(self, open_job: _OpenJob, chunk: ChunkResult) -> int:
        """Adds a chunk to its job's result, and returns its games."""
        result = open_job.result
        result.tally = result.tally.followed_by(chunk.tally)
        self._has_unsaved_games = True
        games = chunk.tally.blocks * result.plan.games_per_block * len(result.plan.cells)
        self._games_played += games
        self._slowness.add_chunk(open_job.job, games, chunk.seconds, is_last=result.is_finished)
        return games

    def _save(self) -> None:
        began = time.monotonic()
        if self._folder and self._has_unsaved_games:
            self._has_unsaved_games = False
            self._folder.save(self.stored_run)
            self._folder.report.clear()
        now = time.monotonic()
        self._next_save = now + max(_SAVE_SECONDS, _PLAYING_PER_SAVING * (now - began))


def _first_chunk_blocks(job: Job) -> int:
    cost = max(cost for policies in job.cell_policies for cost in policies.costs)
    return max(_FIRST_CHUNK_GAMES // cost // job.plan.games_per_block, 1)


def _has_room(pending: deque[tuple[_OpenJob, PendingChunk]], workers: Workers) -> bool:
    """Tells whether another chunk may be submitted. The job of the latest one sets the limit."""
    if not pending:
        return True
    latest, _ = pending[-1]
    return len(pending) < workers.capacity(latest.job)
