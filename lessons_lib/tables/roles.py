"""Each column's role in a model: a quantity, a category, or left out for a reason."""

import calendar
import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lessons_lib.tables import cells
from lessons_lib.tables.cells import label, listed
from lessons_lib.tables.columns import (
    Name,
    Names,
    find_column,
    find_columns,
    is_text,
    lists_choices,
    typed,
)

LEVEL_LIMIT = 50  # a text column with more is left out unless asked for
LARGEST = 1e100  # beyond it, a square could overflow
_ID = re.compile(
    r"(.* )?(id|uuid)|id .*|(user|patient|customer|subject|student|passenger|employee|case)id"
    r"|index|row( ?(names?|number|no))?|unnamed \d+|(序|.*编|学)号"
)
_CODE = re.compile(
    r"(.* )?(no|nr|num|number|code|key|zip|zipcode|postcode|plz|phone|subject|case|patient|pid)"
    r"|.*(邮编|码)"
)
_MONTH = "|".join([*calendar.month_name[1:], *calendar.month_abbr[1:]])
_DATE = re.compile(
    r"\d{1,4}([-/.])\d\d?\1\d{1,4}|\d{4}年\d|(19|20)\d\d(-[01]\d|[01]\d[0-3]\d)$"
    rf"|(\w+, )?(\d+[-. ]+)?({_MONTH})[-., ]+\d"
    r"|\d\d?:\d\d(:\d\d)?( ?[ap]m)?$|\d+ days \d\d:",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Columns:
    """The columns to use, those of them that are categories, and why each other is left out."""

    features: list[str]
    categorical: list[str]
    left_out: dict[str, str]


def choose_columns(
    table: pd.DataFrame, target: Name, features: Names | None = None, categorical: Names = ()
) -> Columns:
    """Every column that can predict the target, or exactly `features` if they are given."""
    target, declared = find_column(table, target), find_columns(table, categorical)
    others = [name for name in table.columns if name != target]
    wanted = others if features is None else find_columns(table, features)
    if target in wanted:
        raise ValueError(f"{target!r} is the target, so it cannot be a feature too.")
    table = typed(table, wanted)
    left_out = {name: "not in features" for name in others if name not in wanted}
    for name in wanted:
        if features is None and name not in declared and (reason := _unsuitable(table[name])):
            left_out[name] = reason
    chosen = [name for name in wanted if name not in left_out]
    if not chosen:
        reasons = listed(f"{name} ({reason})" for name, reason in left_out.items()) or "none"
        raise ValueError(f"No column is left to predict from. Left out: {reasons}. Give features=.")
    return Columns(chosen, find_categories(table, chosen, declared), left_out)


def find_categories(table: pd.DataFrame, features: list[str], declared: list[str]) -> list[str]:
    """Those of a typed table's features that are categories. A stray among numbers is an error."""
    for name in features:
        if name not in declared and len(strays := _strays(table[name])):
            places = listed((f"row {row} has {label(cell)!r}" for row, cell in strays.items()), 3)
            sound = table[name][~table[name].isin(strays)].dropna()
            like = f" like {label(sound.iloc[0])!r}" if len(sound) else ""
            raise ValueError(
                f"Column {name!r} should hold numbers{like}, but {places}. Correct or empty such "
                "cells, or list them in read_table's missing=[...]; or, if the column is a "
                f"category, fit with categorical=[{name!r}]."
            )
    return [name for name in features if name in declared or is_text(table[name])]


def names_an_id(name: str) -> bool:
    return bool(_ID.fullmatch(_words_in(name)))


def may_be_codes(column: pd.Series) -> bool:
    """Whether numbers could be names: by the column's name, as 1, 2, 3, or as postcodes are."""
    if (column.head(100) % 1 > 0).any() or (count := column.nunique()) <= 2:
        return False  # with two values, a quantity and a category give one model
    low, high = column.min(), column.max()
    named = _CODE.fullmatch(_words_in(column.name))
    return bool(named or (low == 1 and high == count <= 10) or _one_length(low, high, 5))


def _strays(column: pd.Series) -> pd.Series:
    """The cells that spoil a column of numbers; none, if it is sound or is plainly text."""
    if not is_text(column):
        x = column.to_numpy()
        return column.iloc[np.flatnonzero((x > LARGEST) | (x < -LARGEST))]
    counts = column.value_counts()
    counts = counts[counts > 0].head(10_000)
    numbers = [text for text in counts.index if cells.is_number(text)]
    if not numbers or lists_choices(list(counts.index)):
        return column.iloc[:0]
    unit = Counter(map(cells.unit, numbers)).most_common(1)[0][0]
    decimal = max(".,", key=lambda mark: sum(cells.number(n, mark) is not None for n in numbers))

    def fits(text: str) -> bool:
        return cells.unit(text) == unit and cells.number(text, decimal) is not None

    good = [text for text in numbers if fits(text)]
    # Many numbers in another notation are one kind of stray; each different word is a kind.
    kinds = {cells.unit(t) if cells.is_number(t) else t for t in counts.index if not fits(t)}
    outnumbered = len(kinds) <= 5 and len(good) > max(len(kinds), 4 if unit else 1)
    if outnumbered or counts[good].sum() >= 0.9 * counts.sum():
        return column[column.isin([text for text in column.cat.categories if not fits(text)])]
    return column.iloc[:0]


def _unsuitable(column: pd.Series) -> str | None:
    """Why a column should be left out, if it should."""
    values = column.dropna() if column.hasnans else column
    if len(values) < len(column) / 2:
        return f"empty in {len(column) - len(values):,} of {len(column):,} rows"
    if values.empty or (values == values.iloc[0]).all():
        return "the same in every row"
    if names_an_id(column.name):
        return "an id or a row number"
    if np.mean([bool(_DATE.match(label(cell))) for cell in values.head(100)]) > 0.5:
        return "dates or times"
    if is_text(column):
        many = (count := values.nunique()) > min(LEVEL_LIMIT, max(len(values) / 2, 4))
        is_free = many and _strays(column).empty
        return f"free text or ids, with {count:,} different values" if is_free else None
    words = _words_in(column.name)
    if re.search(r"\b(date|dob|timestamp)\b", words) and values.min() > 10_000:
        return "dates or times"
    return "an id or a row number" if _numbers_rows(values, words) else None


def _numbers_rows(values: pd.Series, words: str) -> bool:
    """Whether a column of numbers labels its rows, rather than measuring them."""
    if len(values) < 10 or (values.head(100) % 1 != 0).any():
        return False
    low, high = float(values.min()), float(values.max())
    room = (high - low + 1) / len(values)  # 1 for row numbers
    suspect = (
        room <= 1.05
        or (room <= 5 and len(values) >= 30 and values.is_monotonic_increasing)
        or _one_length(low, high, 8)
        or _CODE.fullmatch(words)
    )
    return bool(room >= 1 and suspect) and values.nunique() > 0.9 * len(values)


def _one_length(low: float, high: float, digits: int) -> bool:
    """Whether all the numbers from low to high are equally long, with at least so many digits."""
    return low > 0 and len(f"{low:.0f}") == len(f"{high:.0f}") >= digits


def _words_in(name: object) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", str(name)).lower().strip()
