"""Goes on from an earlier run: gives each job the games that the folder holds of it, and loses none of the rest."""

from collections.abc import Sequence

from cardsim.runs.folder import Folder
from cardsim.runs.job import Job
from cardsim.runs.job_result import JobResult
from cardsim.runs.store import StoredRun
from cardsim.runs.tally import Tally
from cardsim.text.wording import note
from cardsim.version import ENGINE_VERSION


class Resumption:
    """The earlier run's jobs become the current run's spare ones, and are taken from there as it reaches them."""

    def __init__(self, current: StoredRun, earlier: StoredRun, folder: Folder) -> None:
        self._current = current
        self._folder = folder
        current.spare = [job for job in (*earlier.jobs, *earlier.spare) if job.tally.blocks > 0]
        self._has_taken_games = False
        current.engine = earlier.engine
        current.last_finished = earlier.finished_run
        current.add_unrepeatable_bots(earlier.unrepeatable_bots)
        is_done = current.last_finished and current.last_finished.experiment == current.experiment
        is_replacing = folder.overwrite and earlier.experiment != current.experiment
        if not (is_done or is_replacing):
            note(f"Going on from the {_games_in(current.spare):,} games in {folder.path}.")

    def take_tally(self, job: Job) -> Tally:
        """Takes the longest stored run of a job that is not too long. A sum cannot be cut short."""
        spare = self._current.spare
        fitting = [each for each in spare if job.can_resume(each.plan) and each.tally.blocks <= job.plan.blocks]
        if not fitting:
            return Tally()
        longest = max(fitting, key=lambda each: each.tally.blocks)
        # Until this run is over, the command that finished a shorter job must find it again.
        is_still_needed = longest.is_finished and longest.tally.blocks < job.plan.blocks
        if not is_still_needed:
            self._current.spare = [each for each in spare if each is not longest]
        self._has_taken_games = True
        return longest.tally

    def finish(self) -> None:
        """Drops the spare jobs that no later run can use, now that the current run is over."""
        self._current.spare = self._jobs_of_longer_run()
        if not self._has_taken_games and not self._current.spare:
            self._current.engine = ENGINE_VERSION

    def _jobs_of_longer_run(self) -> list[JobResult]:
        if self._folder.overwrite:
            return []
        own_jobs = self._current.jobs

        def got_further(spare: JobResult) -> bool:
            rivals = [job for job in own_jobs if job.plan.stage == spare.plan.stage] or own_jobs
            return _last_game(spare) > max(map(_last_game, rivals))

        return list(filter(got_further, self._current.spare))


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
