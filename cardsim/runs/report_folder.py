"""The report's files in a study's folder. Only a file that is as cardsim wrote it is replaced unasked."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from cardsim.errors import InputError
from cardsim.runs.experiment import FORMAT, Experiment
from cardsim.runs.experiment_reader import MAX_FILE_BYTES, read_experiment_file
from cardsim.runs.store import FILE_NAME
from cardsim.runs.study import EXPERIMENT_FILE, MAIN_PAGE
from cardsim.text.files import cannot_write, is_file, read_text_file, remove_partial_files, write_atomically
from cardsim.text.wording import listed

_LOCK_FILE = ".report.lock"
# It has the name of each file that was written, with the checksums that the file may have.
_LIST_FILE = ".report"
# Release 1.0.0 listed only the names.
_ANY_CONTENT = "any"
_MARK_OF_OUR_PAGE = b"<code>cardsim run experiment.toml</code>"

_Checksums = dict[str, list[str]]


class ReportFolder:
    def __init__(self, path: Path, overwrite: bool) -> None:
        self._path = path
        self._overwrite = overwrite
        self._lock = FileLock(path / _LOCK_FILE, thread_local=False)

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
        replaced = [*names, _LIST_FILE]
        if self._is_users_own_copy(experiment) or _says_no_more_than(experiment, self._path / EXPERIMENT_FILE):
            replaced = [name for name in replaced if name != EXPERIMENT_FILE]
        checksums = self._listed(unless_listed=replaced)
        taken = [name for name in replaced if os.path.lexists(self._path / name) and not self._is_ours(name, checksums)]
        if taken:
            them = "it" if len(taken) == 1 else "them"
            raise InputError(
                f"The report would replace {listed(taken)} in {self._path}, which cardsim did not write, "
                f"or which someone has changed since. Move {them} away, choose another folder, or add --overwrite."
            )

    def replace(self, files: Mapping[str, bytes], experiment: Experiment) -> None:
        """Writes a report, and removes what is left of the old one."""
        if self._is_users_own_copy(experiment):
            files = {name: content for name, content in files.items() if name != EXPERIMENT_FILE}
        new = {name: [_checksum(content)] for name, content in files.items()}
        with self.held():
            self.check([name for name in files if [self._checksum_of(name)] != new[name]], experiment)
            old = self._listed()
            remove_partial_files(self._path, {*old, *new, _LIST_FILE})
            # Both reports are listed at first, so that a crash leaves no file of either unlisted.
            self._write_list({name: old.get(name, []) + new.get(name, []) for name in old | new})
            for name, content in files.items():
                write_atomically(self._path / name, content)
            self._remove(old.keys() - new.keys(), old)
            self._write_list(new)

    def clear(self) -> None:
        """Removes the report. Call it when the sums move on, so that no page shows other results than theirs."""
        if self._listed().keys() <= {EXPERIMENT_FILE}:
            return
        # A report that is being written or read now is cleared next time.
        with suppress(Timeout, OSError, InputError), self._lock.acquire(timeout=0):
            old = self._listed()
            self._remove(old.keys() - {EXPERIMENT_FILE}, old)
            self._write_list({name: old[name] for name in old if self._is_ours(name, old)})

    def _remove(self, names: Iterable[str], checksums: _Checksums) -> None:
        for name in names:
            if self._is_ours(name, checksums):
                with suppress(OSError):
                    (self._path / name).unlink()

    # Whose a file is

    def _is_ours(self, name: str, checksums: _Checksums) -> bool:
        if name == _LIST_FILE:
            return self._read_list() is not None
        found = self._checksum_of(name)
        return found is not None and not {found, _ANY_CONTENT}.isdisjoint(checksums.get(name, []))

    def _is_users_own_copy(self, experiment: Experiment) -> bool:
        """Tells whether the user has written the experiment file, for this very study. It then serves as well."""
        is_ours = self._is_ours(EXPERIMENT_FILE, self._listed())
        return not is_ours and _experiment_in(self._path / EXPERIMENT_FILE) == experiment

    def _checksum_of(self, name: str) -> str | None:
        if is_file(self._path / name):
            with suppress(OSError), (self._path / name).open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
        return None

    # The list

    def _listed(self, unless_listed: Iterable[str] = ()) -> _Checksums:
        """Returns the listed files. A report that was copied without its hidden files has those in `unless_listed`."""
        checksums = self._read_list()
        if checksums is None and self._has_our_page():
            return {name: [_ANY_CONTENT] for name in unless_listed if name != EXPERIMENT_FILE}
        return checksums or {}

    def _has_our_page(self) -> bool:
        with suppress(OSError):
            return is_file(self._path / FILE_NAME) and _MARK_OF_OUR_PAGE in (self._path / MAIN_PAGE).read_bytes()
        return False

    def _read_list(self) -> _Checksums | None:
        """A name that leads out of the folder, or to the sums, is left out."""
        try:
            stored = json.loads((self._path / _LIST_FILE).read_bytes())
            pairs = [(name, [_ANY_CONTENT]) for name in stored] if isinstance(stored, list) else stored.items()
            return {name: list(map(str, sums)) for name, sums in pairs if name == Path(name).name != FILE_NAME}
        except (OSError, ValueError, TypeError, AttributeError, RecursionError):
            return None

    def _write_list(self, checksums: _Checksums) -> None:
        write_atomically(self._path / _LIST_FILE, json.dumps(checksums, sort_keys=True))


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _experiment_in(path: Path) -> Experiment | None:
    with suppress(InputError):
        return read_experiment_file(path) if is_file(path) else None
    return None


def _says_no_more_than(experiment: Experiment, path: Path) -> bool:
    """Tells whether a file has the same study at any length, starts as ours do, and has no comment."""
    found = _experiment_in(path)
    if found is None or found.resume_key != experiment.resume_key:
        return False
    text = read_text_file(path, MAX_FILE_BYTES)
    return text.startswith(f'format = "{FORMAT}"') and "#" not in text
