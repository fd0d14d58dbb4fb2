"""Tidy tables, with pandas."""

from collections.abc import Sequence

import pandas as pd

from cardsim.core.findings import Row, tidy
from cardsim.text.files import spreadsheet_safe


def frame(rows: Sequence[Row]) -> pd.DataFrame:
    return pd.DataFrame([tidy(row) for row in rows])


def as_csv(rows: Sequence[Row]) -> bytes:
    safe = [
        {key: spreadsheet_safe(value) if isinstance(value, str) else value for key, value in row.items()}
        for row in rows
    ]
    return frame(safe).to_csv(index=False, lineterminator="\n", float_format="%.10g").encode()
