"""Plays jobs in chunks, and saves the run as it goes.

Chunks are added up in order. So what is saved is always an unbroken start, which a later run can go on from.
"""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from cardsim.compiled.threads import Progress
from cardsim.errors import InputError
from cardsim.runs.folder import Folder
from cardsim.runs.job import ChunkResult, Job
from cardsim.runs.job_result import JobResult
from cardsim.runs.slowness import SlownessNotes, Work
from cardsim.runs.store import SEVERAL_ENGINES, StoredRun
from cardsim.runs.tally import Tally
from cardsim.runs.workers import Poll, Workers
from cardsim.stats.estimate import divide_rounding_up
from cardsim.text.wording import note
from cardsim.version import ENGINE_VERSION

LARGE_STUDY = 20_000_000_000

_SAVE_SECONDS = 2.0
# A large file is saved more seldom, so that playing takes at least this many times as long as saving.
_PLAYING_PER_SAVING = 30

# So that no worker waits for the runner to hand it the next chunk.
_CHUNKS_PER_CORE = 3
_FIRST_CHUNK_GAMES = 16_384  # at cost 1
_FIRST_INTERPRETED_CHUNK_GAMES = 256
_LONGEST_FIRST_CHUNK_SECONDS = 0.5
_MOST_CHUNK_GROWTH = 8
_MOST_CHUNK_SHRINKING = 4
# Each cell ends with its own half-empty lanes, so a job with more cells gets longer chunks, up to a limit.
_CHUNK_SECONDS_PER_CELL = 0.02
_MOST_SECONDS_FOR_CELLS = 0.25


@dataclass
class _OpenJob:
    """A job with blocks left to play."""

    job: Job
    result: JobResult
    cores: int
    chunk_blocks: int  # it follows the measured speed, and changes no result

    @property
    def blocks_left(self) -> int:
        return self.job.plan.blocks - self.result.tally.blocks

    def chunks(self) -> Iterator[tuple[int, int]]:
        """Yields the start and stop of each chunk that is left, sized as late as possible."""
        start = self.job.plan.start + self.result.tally.blocks
        while start < self.job.plan.stop:
            stop = min(start + self._next_chunk_blocks(self.job.plan.stop - start), self.job.plan.stop)
            yield start, stop
            start = stop

    def _next_chunk_blocks(self, blocks_left: int) -> int:
        """An interpreted bot's chunks are long. Its last ones are shorter, so that all cores finish together."""
        if not self.job.plays_in_python:
            return self.chunk_blocks
        smallest = divide_rounding_up(self.chunk_blocks, _MOST_CHUNK_SHRINKING)
        return min(max(blocks_left // self.cores, smallest), self.chunk_blocks)

    def resize_chunks(self, latest: ChunkResult, workers: Workers) -> None:
        seconds_for_cells = min(_CHUNK_SECONDS_PER_CELL * len(self.job.plan.cells), _MOST_SECONDS_FOR_CELLS)
        wanted_seconds = max(workers.chunk_seconds(self.job), seconds_for_cells)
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
        self._slowness = SlownessNotes(stored_run.experiment)
        self._most_games = 0  # that the study has said that it may play
        self._has_unsaved_games = False
        self._next_save = time.monotonic() + _SAVE_SECONDS
        self._games_played = 0
        self._seconds_played = 0.0

    @property
    def games_per_second(self) -> int:
        """Of what this run played itself, without the time spent compiling."""
        return round(self._games_played / self._seconds_played) if self._games_played else 0

    def check_size(self, games: int) -> None:
        """Refuses a study of this many games if that is seldom meant. Call it early if later jobs are to follow."""
        self._most_games = max(self._most_games, games)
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
        results = [JobResult(job.game, job.plan, take_tally(self.stored_run, job)) for job in jobs]
        self.stored_run.jobs += results

        open_jobs = []
        for job, result in zip(jobs, results, strict=True):
            if not result.is_finished:
                self._workers.prepare(job)
                open_jobs.append(_OpenJob(job, result, self._workers.cores_for(job), _first_chunk_blocks(job)))
        for job in jobs:
            for policies in job.cell_policies:
                self.stored_run.add_unrepeatable_bots(policies.unrepeatable_bots)
        work = [Work(each.job, each.blocks_left, each.cores) for each in open_jobs]
        self._slowness.start(work, self._most_games - self.stored_run.games)
        began = time.perf_counter()
        self._play(open_jobs, self._workers)
        self._seconds_played += time.perf_counter() - began
        return results

    def finish(self) -> None:
        """Saves the run as finished, without the spare jobs that no later run can use."""
        run = self.stored_run
        run.finished = True
        run.last_finished = None
        keeps_spare = self._folder and not self._folder.overwrite
        run.spare = [job for job in run.spare if keeps_spare and is_of_longer_run(job, run)]
        if run.games == self._games_played and not run.spare:
            run.engine = ENGINE_VERSION  # nothing is left of an earlier run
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

    def _open_folder(self, first_jobs: Sequence[Job]) -> None:
        if self._folder is None:
            return
        self._folder.hold()
        for bot in dict.fromkeys(bot for job in first_jobs for bot in job.bots if bot.unreadable):
            note(
                f"Note: a stored run of {bot.label} cannot be resumed or extended. The bot holds {bot.unreadable}, "
                "so cardsim cannot tell whether it has changed."
            )
        if earlier := self._folder.earlier_run(self.stored_run, first_jobs):
            go_on_from(earlier, self.stored_run, self._folder)

    def _play(self, open_jobs: list[_OpenJob], workers: Workers) -> None:
        games_planned = sum(job.plan.total_games for job in self.stored_run.jobs)
        games_done = self.stored_run.games
        chunks = ((open_job, start, stop) for open_job in open_jobs for start, stop in open_job.chunks())
        pending: deque[tuple[_OpenJob, Poll]] = deque()
        while True:
            while _has_room(pending, workers) and (next_chunk := next(chunks, None)):
                open_job, start, stop = next_chunk
                pending.append((open_job, workers.submit(open_job.job, start, stop)))
            if not pending:
                return

            open_job, poll_oldest = pending[0]
            if chunk := poll_oldest():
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
        if not self.stored_run.is_of_this_engine:
            self.stored_run.engine = SEVERAL_ENGINES  # blocks are independent, so theirs add up as well
        self._has_unsaved_games = True
        games = result.plan.games_in(chunk.tally.blocks)
        self._games_played += games
        self._slowness.add_chunk(open_job.job, chunk, is_last=result.is_finished)
        return games

    def _save(self) -> None:
        began = time.monotonic()
        if self._folder and self._has_unsaved_games:
            self._has_unsaved_games = False
            self._folder.save(self.stored_run)
        now = time.monotonic()
        self._next_save = now + max(_SAVE_SECONDS, _PLAYING_PER_SAVING * (now - began))


def _first_chunk_blocks(job: Job) -> int:
    if seconds_per_block := job.expected_seconds(1):
        most_blocks = _FIRST_INTERPRETED_CHUNK_GAMES // job.plan.games_per_block
        return max(min(int(_LONGEST_FIRST_CHUNK_SECONDS / seconds_per_block), most_blocks), 1)
    cost = max(cost for policies in job.cell_policies for cost in policies.costs)
    return max(_FIRST_CHUNK_GAMES // cost // job.plan.games_per_block, 1)


def _has_room(pending: deque[tuple[_OpenJob, Poll]], workers: Workers) -> bool:
    """Tells whether another chunk may be submitted. The job of the latest one sets the limit."""
    if not pending:
        return True
    latest, _ = pending[-1]
    return len(pending) < _CHUNKS_PER_CORE * workers.cores_for(latest.job)


# Going on from an earlier run: each job gets the games that the folder holds of it, and none of the rest is lost.
# The earlier run's jobs become the current run's spare ones, and are taken from there as it reaches them.


def go_on_from(earlier: StoredRun, run: StoredRun, folder: Folder) -> None:
    run.spare = [job for job in (*earlier.jobs, *earlier.spare) if job.tally.blocks > 0]
    run.engine = earlier.engine
    run.last_finished = earlier.finished_run
    run.add_unrepeatable_bots(earlier.unrepeatable_bots)
    is_done = run.last_finished and run.last_finished.experiment == run.experiment
    is_replacing = folder.overwrite and earlier.experiment != run.experiment
    if not (is_done or is_replacing):
        note(f"Going on from the {_games_in(run.spare):,} games in {folder.path}.")


def take_tally(run: StoredRun, job: Job) -> Tally:
    """Takes the longest stored run of a job that is not too long. A sum cannot be cut short."""
    fitting = [each for each in run.spare if job.can_resume(each.plan) and each.tally.blocks <= job.plan.blocks]
    if not fitting:
        return Tally()
    longest = max(fitting, key=lambda each: each.tally.blocks)
    # Until this run is over, the command that finished a shorter job must find it again.
    is_still_needed = longest.is_finished and longest.tally.blocks < job.plan.blocks
    if not is_still_needed:
        run.spare = [each for each in run.spare if each is not longest]
    return longest.tally


def is_of_longer_run(spare: JobResult, run: StoredRun) -> bool:
    """Tells whether a spare job got further than a finished run did, so that a later run may still use it."""
    rivals = [job for job in run.jobs if job.plan.stage == spare.plan.stage] or run.jobs
    return _last_game(spare) > max(map(_last_game, rivals))


def _games_in(jobs: Sequence[JobResult]) -> int:
    """A job that is there at several lengths counts once, at the longest."""
    games_by_plan: dict[str, int] = {}
    for job in jobs:
        plan = repr(job.plan.resume_key)
        games = job.plan.games_in(job.tally.blocks)
        games_by_plan[plan] = max(games, games_by_plan.get(plan, 0))
    return sum(games_by_plan.values())


def _last_game(job: JobResult) -> int:
    return (job.plan.start + job.tally.blocks) * job.plan.games_per_block
