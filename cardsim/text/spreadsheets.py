"""Writes CSV files as spreadsheets read them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, BinaryIO

if TYPE_CHECKING:
    from _csv import Writer

_NUMBER_WITH_POINT = re.compile(r"[+-]?\d+\.\d+(e[+-]?\d+)?")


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
