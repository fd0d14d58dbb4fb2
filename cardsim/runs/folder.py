"""The folder that a study writes to: held by one run at a time, and never taken over unasked."""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from cardsim.errors import InputError
from cardsim.runs.job import Job
from cardsim.runs.store import FILE, Statistics, load_statistics
from cardsim.text.files import PARTIAL_SUFFIX, cannot_write, write_atomically

_LOCK = ".lock"
# The names of the report's files, so that a new report clears the old one away and nothing else.
_CONTENTS = ".report"
_MAIN_FILES = ("index.html", "results.csv", "README.md", "experiment.toml")
_WAYS_OUT = "Choose another folder, or add --overwrite to replace it."


class Folder:
    def __init__(self, path: Path, overwrite: bool = False) -> None:
        from filelock import FileLock

        self.path, self.overwrite = path, overwrite
        self._lock = FileLock(path / _LOCK, thread_local=False)

    def hold(self) -> None:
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

    def earlier_run(self, current: Statistics, first_jobs: Sequence[Job]) -> Statistics | None:
        """What the folder holds of this very study. Anything else there is refused, or with `overwrite` given up."""
        try:
            return self._same_study(current, first_jobs)
        except InputError:
            if self.overwrite:
                return None
            raise

    def _same_study(self, current: Statistics, first_jobs: Sequence[Job]) -> Statistics | None:
        if not (self.path / FILE).exists():
            if taken := [name for name in _MAIN_FILES if (self.path / name).exists()]:
                raise InputError(f"{self.path} has a file {taken[0]} that the report would replace. {_WAYS_OUT}")
            return None
        stored = load_statistics(self.path)
        if stored.engine != current.engine:
            raise InputError(
                f"{self.path} holds results of engine version {stored.engine}, "
                f"and this is {current.engine}. {_WAYS_OUT}"
            )
        if stored.experiment.resume_key != current.experiment.resume_key:
            raise InputError(f"{self.path} holds a different study: `{stored.experiment.as_command()}`. {_WAYS_OUT}")
        if any(job.sources_changed_since(earlier.plan) for job in first_jobs for earlier in stored.jobs):
            raise InputError(f"{self.path} holds results from before a bot or its weights were changed. {_WAYS_OUT}")
        return stored

    def save(self, statistics: Statistics) -> None:
        write_atomically(self.path / FILE, statistics.to_text())

    def replace_report(self, files: dict[str, bytes]) -> None:
        old = self._report_files()
        write_atomically(self.path / _CONTENTS, json.dumps(sorted({*old, *files})))
        for name, content in files.items():
            write_atomically(self.path / name, content)
        self._remove(old - set(files))
        write_atomically(self.path / _CONTENTS, json.dumps(sorted(files)))

    def clear_report(self) -> None:
        """For when the statistics move on, so that no page tells of other results than those beside it."""
        self._remove(self._report_files() - {"experiment.toml"})

    def _report_files(self) -> set[str]:
        try:
            names = json.loads((self.path / _CONTENTS).read_text())
            return {name for name in names if name == Path(name).name and name != FILE}
        except (OSError, ValueError, TypeError):
            return set()

    def _remove(self, names: Iterable[str]) -> None:
        for name in names:
            with suppress(OSError):
                (self.path / name).unlink()
