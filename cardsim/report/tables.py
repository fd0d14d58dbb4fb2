"""Turns tidy tables into DataFrames and CSV files."""

from collections.abc import Sequence

import pandas as pd

from cardsim.core.findings import Row, tidy_all
from cardsim.text.files import for_spreadsheets, spreadsheet_safe


def as_frame(rows: Sequence[Row]) -> pd.DataFrame:
    return pd.DataFrame(tidy_all(rows))


def as_csv(rows: Sequence[Row], decimal_comma: bool = False) -> bytes:
    safe_rows = [
        {column: spreadsheet_safe(cell) if isinstance(cell, str) else cell for column, cell in row.items()}
        for row in rows
    ]
    text = as_frame(safe_rows).to_csv(index=False, lineterminator="\n", float_format="%.10g")
    return for_spreadsheets(text, decimal_comma)
