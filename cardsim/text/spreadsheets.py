"""Writes CSV files as spreadsheets read them."""

import csv
import io
import re
from collections.abc import Iterator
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
def csv_writer(file: BinaryIO, decimal_comma: bool) -> Iterator["Writer"]:
    """Yields a writer of rows, and leaves the file open.

    Where the decimal mark is a comma, Excel wants semicolons between cells. It knows UTF-8 only by a byte-order mark.
    """
    text = io.TextIOWrapper(file, "utf-8-sig" if decimal_comma else "utf-8", newline="")
    yield csv.writer(text, delimiter=";" if decimal_comma else ",", lineterminator="\n")
    text.detach()  # which flushes it


def with_decimal_commas(plain_csv: str) -> bytes:
    """Returns the same table for a spreadsheet whose decimal mark is a comma."""
    file = io.BytesIO()
    with csv_writer(file, decimal_comma=True) as writer:
        for row in csv.reader(io.StringIO(plain_csv, newline="")):
            writer.writerow([cell.replace(".", ",") if _NUMBER_WITH_POINT.fullmatch(cell) else cell for cell in row])
    return file.getvalue()
