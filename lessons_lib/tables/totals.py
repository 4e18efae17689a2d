"""Rows under a table that sum it up, and so are not data."""

import re

import numpy as np
import pandas as pd

from lessons_lib.tables.cells import spelling
from lessons_lib.tables.columns import is_text

WORDS = {
    "sum": "(grand )?totals?|sum|summe|gesamt|somme|suma|合计|总计",
    "mean": "mean|average|avg|mittelwert|durchschnitt|moyenne|media|promedio|平均[值数]?|均值",
    "median": "median|中位数",
    "min": "min|minimum|最小值?",
    "max": "max|maximum|最大值?",
    "std": "sd|std|stdev|std dev|standard deviation|标准差",
    "count": "n|count|anzahl|计数",
}
ROUNDED = 0.01  # of a value or of its column's spread: how far off a rounded figure may be


def find_totals(table: pd.DataFrame) -> pd.Index:
    """The last rows of a typed table, if each names a statistic and holds it.

    The word alone is not enough, since Max may be a person.
    """
    claims: dict[int, str] = {}
    tail = table.tail(3 * len(WORDS)).dropna(thresh=2)  # past blank rows and footnotes
    for row in reversed(tail.index):
        if not (statistic := _named_in(tail.loc[row])):
            break
        claims[row] = statistic
    while claims:  # the highest of them may be data after all
        data = table.loc[: min(claims) - 1]
        if all(_holds(table.loc[row], statistic, data) for row, statistic in claims.items()):
            break
        claims.popitem()
    return pd.Index(sorted(claims))


def _named_in(row: pd.Series) -> str | None:
    words = [spelling(cell).rstrip(":") for cell in row if isinstance(cell, str)]
    first = words[0].casefold() if words else ""
    return next((name for name, pattern in WORDS.items() if re.fullmatch(pattern, first)), None)


def _holds(row: pd.Series, statistic: str, data: pd.DataFrame) -> bool:
    figures = {name: row[name] for name in data if not is_text(data[name]) and pd.notna(row[name])}
    found = data[list(figures)]
    expected = found.agg(statistic) if figures else []
    close = np.isclose([*figures.values()], expected, ROUNDED, ROUNDED * found.std())
    return bool(figures) and bool(close.all())
