"""The folder that a study writes to. One run holds it at a time, and it is never taken over unasked."""

import os
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock, Timeout

from cardsim.errors import InputError
from cardsim.runs.experiment import Experiment
from cardsim.runs.jobs.base import Job
from cardsim.runs.plan import Plan
from cardsim.runs.report_folder import ReportFolder
from cardsim.runs.store import FILE_NAME, FinishedRun, StoredRun, load_run
from cardsim.runs.study import find_study
from cardsim.text.files import cannot_write, remove_partial_files, write_atomically

_LOCK_FILE = ".lock"
_WAYS_OUT = "Choose another folder, or add --overwrite to replace it."


class Folder:
    def __init__(self, path: Path, overwrite: bool = False) -> None:
        self.path = path
        self.overwrite = overwrite
        self.report = ReportFolder(path, overwrite)
        self._lock = FileLock(path / _LOCK_FILE, thread_local=False)

    def hold(self) -> None:
        """Makes the folder and locks it. A save that a killed run left half written is removed."""
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            self._lock.acquire(timeout=0)
            remove_partial_files(self.path, [FILE_NAME])
        except Timeout:
            raise InputError(
                f"Another cardsim is writing to {self.path}. Wait for it, or choose another folder."
            ) from None
        except OSError as error:
            raise cannot_write(self.path, error) from None

    def release(self) -> None:
        self._lock.release(force=True)

    def finished_run(self, asked: Experiment) -> FinishedRun | None:
        """Returns the run of this study that the folder has finished, unless that is to be overwritten."""
        try:
            finished = None if self.overwrite else load_run(self.path).finished_run
        except InputError:
            return None  # The folder is new, or else `earlier_run` tells what is wrong with it.
        return finished if finished and finished.experiment.resume_key == asked.resume_key else None

    def earlier_run(self, current: StoredRun, first_jobs: Sequence[Job]) -> StoredRun | None:
        """Returns what the folder holds of this very study. Anything else is refused, or given up under `overwrite`."""
        try:
            earlier = self._load_same_study(current, first_jobs)
        except InputError:
            if self.overwrite:
                return None
            raise
        if earlier:
            self.report.claim_experiment_file(earlier.experiment)
        self.report.check(find_study(current.experiment.study).report_files, current.experiment)
        return earlier

    def _load_same_study(self, current: StoredRun, first_jobs: Sequence[Job]) -> StoredRun | None:
        if not os.path.lexists(self.path / FILE_NAME):
            return None
        stored = load_run(self.path)
        if stored.engine != current.engine:
            versions = f"engine version {stored.engine}, and this is {current.engine}"
            raise InputError(f"{self.path} holds results of {versions}. {_WAYS_OUT}")
        if stored.experiment.resume_key != current.experiment.resume_key:
            raise InputError(f"{self.path} holds a different study: `{stored.experiment.as_command()}`. {_WAYS_OUT}")
        stored_plans = [job.plan for job in stored.jobs]
        if any(job.sources_changed_since(stored_plans) for job in first_jobs):
            raise InputError(f"{self.path} holds results from before a bot or its weights were changed. {_WAYS_OUT}")
        if any(_is_seated_otherwise(job.plan, plan) for job in first_jobs for plan in stored_plans):
            raise InputError(
                f"{self.path} holds games whose order round the table was drawn by another rule, so this run cannot "
                f"go on from them. `cardsim report` still shows them. {_WAYS_OUT}"
            )
        return stored

    def save(self, run: StoredRun) -> None:
        write_atomically(self.path / FILE_NAME, run.to_text(), overwrite=True)


def _is_seated_otherwise(plan: Plan, stored: Plan) -> bool:
    return plan.seating.lineups == stored.seating.lineups and plan.seating.mixed != stored.seating.mixed
