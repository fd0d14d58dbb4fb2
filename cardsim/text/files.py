"""Reads users' text files, and writes files so that a crash or a full disk never leaves half of one."""

import codecs
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from cardsim.errors import InputError

PARTIAL_SUFFIX = ".partial"


def read_text_file(path: Path, limit: int) -> str:
    """Reads a file with any byte-order mark and line ends. One of more than `limit` bytes is refused."""
    try:
        with path.open("rb") as file:
            raw = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if len(raw) > limit:
        raise InputError(f"{path} is larger than the limit of {limit:,} bytes. Split it, or check the path.")

    is_utf_16 = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = raw.decode("utf-16" if is_utf_16 else "utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def open_atomically(path: Path) -> Iterator[BinaryIO]:
    """Opens a hidden file for writing, which takes the place of `path` once it is whole."""
    partial = path.with_name(f".{path.name}.{os.getpid()}{PARTIAL_SUFFIX}")
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise cannot_write(path, error) from None
    finally:
        with suppress(OSError):
            partial.unlink()


def write_atomically(path: Path, content: bytes | str) -> None:
    with open_atomically(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)


def cannot_write(path: Path, error: OSError) -> InputError:
    return InputError(f"Cannot write {path}: {error.strerror}. Mend that or choose another place, and run again.")


def check_new_file(path: Path, overwrite: bool) -> None:
    """Refuses a file that is there already or that cannot be made. Call it before any work is done."""
    if os.path.lexists(path) and not (overwrite and path.is_file()):
        raise InputError(f"{path} exists already. Choose another name, or add --overwrite to replace a file.")
    is_folder = os.path.isdir(path.parent)  # noqa: PTH112 (unlike Path.is_dir, it never raises)
    if not (is_folder and os.access(path.parent, os.W_OK)):
        raise InputError(f"Cannot write {path}: {path.parent} is no writable folder. Choose another place.")


def spreadsheet_safe(text: str) -> str:
    """Returns the text in a form that no spreadsheet takes for a formula."""
    looks_like_formula = text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))
    return "'" + text if looks_like_formula else text
