"""Goes on from an earlier run: gives each job the games that the folder holds of it, and loses none of the rest.

The earlier run's jobs become the current run's spare ones, and are taken from there as it reaches them.
"""

from collections.abc import Sequence

from cardsim.runs.folder import Folder
from cardsim.runs.job import Job
from cardsim.runs.job_result import JobResult
from cardsim.runs.store import StoredRun
from cardsim.runs.tally import Tally
from cardsim.text.wording import note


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
