"""Reads users' text files, and writes files so that a crash or a full disk never leaves half of one."""

import csv
import io
import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from cardsim.errors import InputError, quoted
from cardsim.text.wording import note

if TYPE_CHECKING:
    from _csv import Writer

_NUMBER_WITH_POINT = re.compile(r"[+-]?\d+\.\d+(e[+-]?\d+)?")


def read_path(given: object, what: str) -> Path:
    """Reads the name of a file or a folder. An unset variable gives an empty one, which must not mean "here"."""
    text = os.fspath(given) if isinstance(given, os.PathLike) else given
    if not isinstance(text, str) or not text.strip() or "\0" in text:
        raise InputError(f"{what} must name a file or a folder, not {quoted(given)}. The working folder is called '.'.")
    return Path(text)


def read_text_file(path: Path, limit: int) -> str:
    """Reads a file with any byte-order mark and line ends. One of more than `limit` bytes is refused."""
    try:
        with path.open("rb") as file:
            raw = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if len(raw) > limit:
        raise InputError(f"{path} is larger than the limit of {limit:,} bytes. Split it, or check the path.")
    try:
        return io.TextIOWrapper(io.BytesIO(raw), json.detect_encoding(raw)).read()
    except UnicodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None


def is_file(path: Path) -> bool:
    """Unlike `Path.is_file`, it never raises. A path that is too long, or may not be looked at, is no file."""
    return os.path.isfile(path)  # noqa: PTH113


def working_folder() -> Path:
    """A run that needs no file works even in a folder that has been removed."""
    try:
        return Path.cwd()
    except OSError:
        return Path()


# Writing


def write_atomically(path: Path, content: bytes | str, overwrite: bool) -> None:
    """Writes a file whole or not at all. `overwrite` says whether it may replace one."""
    with open_atomically(path, overwrite) as file:
        # JSON can hold half of a character, and so can a file's name. UTF-8 cannot.
        file.write(content.encode(errors="backslashreplace") if isinstance(content, str) else content)


@contextmanager
def open_atomically(path: Path, overwrite: bool) -> Iterator[BinaryIO]:
    """Opens a hidden file for writing, which takes the place of `path` once it is whole."""
    _remove_partial_files(path)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        target = path if overwrite else _free_path(path)
        partial.replace(target)
    except OSError as error:
        raise cannot_write(path, error) from None
    finally:
        with suppress(OSError):
            partial.unlink()
    if target != path:
        raise InputError(f"{path} was made by something else meanwhile, and is left alone. The new file is {target}.")


def _free_path(path: Path) -> Path:
    """Returns the path, or else the first of NAME-2, NAME-3 and so on that is not taken."""
    paths = (path if number == 1 else path.with_stem(f"{path.stem}-{number}") for number in count(1))
    return next(each for each in paths if not os.path.lexists(each))


def _remove_partial_files(path: Path) -> None:
    """Removes what a killed process left half written of a file."""
    with suppress(OSError):
        for other in path.parent.glob(".*.partial"):
            if re.fullmatch(rf"\.{re.escape(path.name)}\.\d+\.partial", other.name):
                other.unlink()


def cannot_write(path: Path, error: OSError) -> InputError:
    return InputError(f"Cannot write {path}: {error.strerror}. Mend that or choose another place, and run again.")


def check_new_file(path: Path, overwrite: bool) -> None:
    """Refuses a file that is there already or that cannot be made. Call it before any work is done."""
    if os.path.lexists(path) and not (overwrite and is_file(path)):
        raise InputError(f"{path} exists already. Choose another name, or add --overwrite to replace a file.")
    is_folder = os.path.isdir(path.parent)  # noqa: PTH112 (unlike Path.is_dir, it never raises)
    if not (is_folder and os.access(path.parent, os.W_OK)):
        raise InputError(f"Cannot write {path}: {path.parent} is no writable folder. Choose another place.")


def prepare_folder(folder: Path, names: Iterable[str], overwrite: bool) -> None:
    """Makes a folder if need be, and checks each of these files in it with `check_new_file`."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except FileExistsError:
        raise InputError(f"{folder} is a file, and --out takes a folder. Choose another name.") from None
    except OSError as error:
        raise cannot_write(folder, error) from None
    for name in names:
        check_new_file(folder / name, overwrite)


class OwnFile:
    """A file that is written again and again. If anyone else changes it, the writing moves on to a new name."""

    def __init__(self, path: Path, overwrite: bool) -> None:
        """`overwrite` says whether it may replace what is there now."""
        self.path = path
        self._own_content = self._content() if overwrite else None

    def write(self, content: bytes) -> None:
        if os.path.lexists(self.path) and self._content() != self._own_content:
            changed = self.path
            self.path = _free_path(changed)
            note(f"{changed} has been changed meanwhile, and is left alone. The new file is {self.path}.")
        write_atomically(self.path, content, overwrite=True)
        self._own_content = content

    def keep_saved(self) -> None:
        """Writes its latest content again, if the file no longer has that."""
        if self._own_content is not None and self._content() != self._own_content:
            self.write(self._own_content)

    def _content(self) -> bytes | None:
        return self.path.read_bytes() if is_file(self.path) else None


# CSV files


def spreadsheet_safe(text: str) -> str:
    """Returns the text in a form that no spreadsheet takes for a formula."""
    looks_like_formula = text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))
    return "'" + text if looks_like_formula else text


@contextmanager
def csv_writer(file: BinaryIO, decimal_comma: bool, texts: Iterable[str]) -> Iterator["Writer"]:
    """Yields a writer of rows, and leaves the file open. `texts` has all that may be more than ASCII in them.

    Where the decimal mark is a comma, Excel wants semicolons between cells.
    """
    text = io.TextIOWrapper(file, _encoding(decimal_comma, texts), newline="")
    yield csv.writer(text, delimiter=";" if decimal_comma else ",", lineterminator="\n")
    text.detach()  # which flushes it


def for_spreadsheets(plain_csv: str, decimal_comma: bool) -> bytes:
    """Returns a table as the content of its file."""
    if not decimal_comma:
        return plain_csv.encode(_encoding(decimal_comma, [plain_csv]))
    file = io.BytesIO()
    with csv_writer(file, decimal_comma, [plain_csv]) as writer:
        for row in csv.reader(io.StringIO(plain_csv, newline="")):
            writer.writerow(map(_with_decimal_comma, row))
    return file.getvalue()


def _encoding(decimal_comma: bool, texts: Iterable[str]) -> str:
    """Excel knows UTF-8 only by a byte-order mark."""
    has_mark = decimal_comma or not all(map(str.isascii, texts))
    return "utf-8-sig" if has_mark else "utf-8"


def _with_decimal_comma(cell: str) -> str:
    return cell.replace(".", ",") if _NUMBER_WITH_POINT.fullmatch(cell) else cell
