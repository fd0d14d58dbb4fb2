"""The folder that a study writes to. One run holds it at a time, and it is never taken over unasked.

`Folder` looks after the stored run. `ReportFolder` looks after the report's files, and tells them from the user's own.
"""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from cardsim.core.game import find_game
from cardsim.errors import InputError
from cardsim.runs.experiment import FORMAT, Experiment
from cardsim.runs.experiment_reader import MAX_FILE_BYTES, read_experiment_file
from cardsim.runs.job import Job
from cardsim.runs.plan import Plan
from cardsim.runs.store import FILE_NAME, FinishedRun, StoredRun, load_run
from cardsim.runs.study import EXPERIMENT_FILE, find_study
from cardsim.text.files import cannot_write, is_file, read_text_file, write_atomically
from cardsim.text.wording import listed

_LOCK_FILE = ".lock"
_REPORT_LOCK_FILE = ".report.lock"
# It has the name of each file that we wrote, with the checksums that the file may have.
_LIST_FILE = ".report"
_MAX_LIST_BYTES = 1_000_000
_WAYS_OUT = "Choose another folder, or add --overwrite to replace it."

_Checksums = dict[str, list[str]]


class Folder:
    def __init__(self, path: Path, overwrite: bool = False) -> None:
        self.path = path
        self.overwrite = overwrite
        self.report = ReportFolder(path, overwrite)
        self._lock = FileLock(path / _LOCK_FILE, thread_local=False)

    def hold(self) -> None:
        """Makes the folder and locks it."""
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            self._lock.acquire(timeout=0)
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
        if stored.engine > current.engine:
            raise InputError(
                f"{self.path} holds results of a later cardsim, which this one cannot go on from. {_WAYS_OUT}"
            )
        if stored.game.title == current.game.title and stored.game != current.game:
            raise InputError(f"{self.path} holds results from before the game's file was changed. {_WAYS_OUT}")
        if stored.experiment.resume_key != current.experiment.resume_key:
            raise InputError(f"{self.path} holds a different study: `{stored.experiment.as_command()}`. {_WAYS_OUT}")
        stored_plans = [job.plan for job in stored.jobs]
        if any(job.sources_changed_since(stored_plans) for job in first_jobs):
            raise InputError(
                f"{self.path} holds results from before a bot or its weights were changed. "
                f"For a Python bot, an upgrade of cardsim or Python can count as a change. {_WAYS_OUT}"
            )
        if any(_is_seated_otherwise(job.plan, plan) for job in first_jobs for plan in stored_plans):
            raise InputError(
                f"{self.path} holds games whose order round the table was drawn by another rule, so this run cannot "
                f"go on from them. `cardsim report` still shows them. {_WAYS_OUT}"
            )
        if stored_plans and _first_family(stored_plans[0]) != _first_family(first_jobs[0].plan):
            raise InputError(
                f"{self.path} holds a search over the policy {_first_family(stored_plans[0])}, so this run cannot "
                f"go on from it. `cardsim report` still shows it. {_WAYS_OUT}"
            )
        return stored

    def save(self, run: StoredRun) -> None:
        write_atomically(self.path / FILE_NAME, run.to_text(), overwrite=True)


def _first_family(plan: Plan) -> str:
    return plan.cells[0].policies[0].partition(":")[0]


def _is_seated_otherwise(plan: Plan, stored: Plan) -> bool:
    return plan.seating.lineups == stored.seating.lineups and plan.seating.mixed != stored.seating.mixed


class ReportFolder:
    def __init__(self, path: Path, overwrite: bool) -> None:
        self._path = path
        self._overwrite = overwrite
        self._lock = FileLock(path / _REPORT_LOCK_FILE, thread_local=False)

    @contextmanager
    def held(self) -> Iterator[None]:
        """Waits until nobody else is writing the report. `cardsim report` may do that while a run goes on."""
        try:
            self._lock.acquire()
        except OSError as error:
            raise cannot_write(self._path, error) from None
        try:
            yield
        finally:
            self._lock.release()

    def check(self, names: Iterable[str], experiment: Experiment) -> None:
        """Refuses to go on if a report of these files would replace one that is not ours."""
        if self._overwrite:
            return
        checksums = self._read_list()
        existing = [name for name in self._names_to_write(names, experiment) if os.path.lexists(self._path / name)]
        in_the_way = [name for name in existing if not self._is_ours(name, checksums or {})]
        if checksums is None:
            in_the_way.append(_LIST_FILE)
        if in_the_way:
            them = "it" if len(in_the_way) == 1 else "them"
            raise InputError(
                f"The report would replace {listed(in_the_way)} in {self._path}. cardsim has no record of writing "
                f"{them}, or someone has changed {them} since. "
                f"Move {them} away, choose another folder, or add --overwrite."
            )

    def replace(self, files: Mapping[str, bytes], experiment: Experiment, is_redrawn: bool) -> None:
        """Writes a report, and removes what is left of the old one. Of the same games, that still holds, and stays."""
        with self.held():
            new = {name: hashlib.sha256(files[name]).hexdigest() for name in self._names_to_write(files, experiment)}
            self.check([name for name in new if self._checksum_of(name) != new[name]], experiment)
            old = self._read_list() or {}
            # Both reports are listed at first, so that a crash leaves no file of either unlisted.
            self._write_list(old | {name: [*old.get(name, []), checksum] for name, checksum in new.items()})
            for name in new:
                write_atomically(self._path / name, files[name], overwrite=True)
            left_over = {name: old[name] for name in old.keys() - new.keys() if self._is_ours(name, old)}
            if not is_redrawn:
                for name in left_over:
                    with suppress(OSError):
                        (self._path / name).unlink()
            self._write_list({name: [checksum] for name, checksum in new.items()} | (left_over if is_redrawn else {}))

    def claim_experiment_file(self, stored: Experiment) -> None:
        """Lists an experiment file that holds the stored run's experiment as we write it, and nothing more.

        So a run can be extended in a folder that has only its statistics and that file.
        """
        if self._read_list() != {} or not self._has_experiment(stored):
            return
        text = read_text_file(self._path / EXPERIMENT_FILE, MAX_FILE_BYTES)
        if text.startswith(f'format = "{FORMAT}"') and "#" not in text:
            self._write_list({EXPERIMENT_FILE: [str(self._checksum_of(EXPERIMENT_FILE))]})

    # Whose a file is

    def _names_to_write(self, names: Iterable[str], experiment: Experiment) -> list[str]:
        """Leaves the experiment file out if the user has written one for this very study. Theirs serves as well."""
        is_ours = self._is_ours(EXPERIMENT_FILE, self._read_list() or {})
        keeps_the_users = not is_ours and self._has_experiment(experiment)
        return [name for name in names if not (name == EXPERIMENT_FILE and keeps_the_users)]

    def _has_experiment(self, experiment: Experiment) -> bool:
        path = self._path / EXPERIMENT_FILE
        find = partial(find_game, opened=experiment.game)
        try:
            return is_file(path) and read_experiment_file(path, find) == experiment
        except InputError:
            return False

    def _is_ours(self, name: str, checksums: _Checksums) -> bool:
        return self._checksum_of(name) in checksums.get(name, [])

    def _checksum_of(self, name: str) -> str | None:
        if is_file(self._path / name):
            with suppress(OSError), (self._path / name).open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
        return None

    # The list

    def _read_list(self) -> _Checksums | None:
        """Returns the listed files, which are none without a list. It returns None for a file that is not our list."""
        if not os.path.lexists(self._path / _LIST_FILE):
            return {}
        try:
            stored = json.loads(read_text_file(self._path / _LIST_FILE, _MAX_LIST_BYTES))
            return {name: list(map(str, sums)) for name, sums in stored.items() if _can_be_in_a_report(name)}
        except (ValueError, TypeError, AttributeError, RecursionError):
            return None

    def _write_list(self, checksums: _Checksums) -> None:
        write_atomically(self._path / _LIST_FILE, json.dumps(checksums, sort_keys=True), overwrite=True)


def _can_be_in_a_report(name: str) -> bool:
    """A name that leads out of the folder cannot, and neither can that of the sums."""
    return name == Path(name).name and name != FILE_NAME
