"""The folder that a study writes to. One run holds it at a time, and it is never taken over unasked."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from cardsim.errors import InputError
from cardsim.runs.jobs.base import Job
from cardsim.runs.store import FILE_NAME, StoredRun, load_run
from cardsim.text.files import PARTIAL_SUFFIX, cannot_write, write_atomically

_LOCK_FILE = ".lock"
# It lists the report's files, so that a new report clears the old one away and nothing else.
_CONTENTS_FILE = ".report"
_MAIN_FILES = ("index.html", "results.csv", "README.md", "experiment.toml")
_WAYS_OUT = "Choose another folder, or add --overwrite to replace it."


class Folder:
    def __init__(self, path: Path, overwrite: bool = False) -> None:
        # filelock is slow to import, and most runs have no folder.
        from filelock import FileLock

        self.path = path
        self.overwrite = overwrite
        self._lock = FileLock(path / _LOCK_FILE, thread_local=False)

    def hold(self) -> None:
        """Makes the folder and locks it. Files that a killed run left half written are removed."""
        from filelock import Timeout

        try:
            self.path.mkdir(parents=True, exist_ok=True)
            self._lock.acquire(timeout=0)
            for leftover in self.path.glob(f".*{PARTIAL_SUFFIX}"):
                leftover.unlink()
        except Timeout:
            raise InputError(
                f"Another cardsim is writing to {self.path}. Wait for it, or choose another folder."
            ) from None
        except OSError as error:
            raise cannot_write(self.path, error) from None

    def release(self) -> None:
        self._lock.release(force=True)

    def earlier_run(self, current: StoredRun, first_jobs: Sequence[Job]) -> StoredRun | None:
        """Returns what the folder holds of this very study. Anything else is refused, or given up under `overwrite`."""
        try:
            return self._load_same_study(current, first_jobs)
        except InputError:
            if self.overwrite:
                return None
            raise

    def _load_same_study(self, current: StoredRun, first_jobs: Sequence[Job]) -> StoredRun | None:
        if not (self.path / FILE_NAME).exists():
            for name in _MAIN_FILES:
                if (self.path / name).exists():
                    raise InputError(f"{self.path} has a file {name} that the report would replace. {_WAYS_OUT}")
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
        return stored

    def save(self, run: StoredRun) -> None:
        write_atomically(self.path / FILE_NAME, run.to_text())

    def replace_report(self, files: Mapping[str, bytes]) -> None:
        old_names = self._report_names()
        # Both reports are listed at first, so that a crash leaves no file of either unlisted.
        self._list_report({*old_names, *files})
        for name, content in files.items():
            write_atomically(self.path / name, content)
        self._remove(old_names - set(files))
        self._list_report(files)

    def clear_report(self) -> None:
        """Removes the report. Call it when the sums move on, so that no page shows other results than theirs."""
        self._remove(self._report_names() - {"experiment.toml"})

    def _list_report(self, names: Iterable[str]) -> None:
        write_atomically(self.path / _CONTENTS_FILE, json.dumps(sorted(names)))

    def _report_names(self) -> set[str]:
        """Returns the listed files. A name that leads out of the folder, or to the sums, is never among them."""
        try:
            names = json.loads((self.path / _CONTENTS_FILE).read_text())
            return {name for name in names if name == Path(name).name and name != FILE_NAME}
        except (OSError, ValueError, TypeError):
            return set()

    def _remove(self, names: Iterable[str]) -> None:
        for name in names:
            with suppress(OSError):
                (self.path / name).unlink()
