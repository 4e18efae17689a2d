"""Typed columns: each is found by name, and is either numbers in one notation or text.

What `read_table` learned about a file travels in the table's `attrs`.
"""

import difflib
import re
from collections.abc import Iterable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lessons_lib.tables import cells
from lessons_lib.tables.cells import label, listed, number

_PADDED = re.compile(r"0\d+")

Name = str | int  # a column's name, or its position as Python counts
Names = Name | Iterable[Name]


class Notation(NamedTuple):
    """How a column's numbers are written."""

    unit: str = ""
    decimal: str = "."
    is_padded: bool = False  # with zeros in front, as codes are


def find_column(table: pd.DataFrame, wanted: Name) -> str:
    """The name of a column, given in any letter case or by position."""
    if not isinstance(table, pd.DataFrame):
        raise TypeError("Expected a DataFrame, such as read_table(path) gives.")
    if len(twice := table.columns[table.columns.duplicated()]):
        raise ValueError(f"Two columns are called {twice[0]!r}.")
    names = list(table.columns)
    if wanted in names:
        return names[names.index(wanted)]
    if isinstance(wanted, int | np.integer) and -len(names) <= wanted < len(names):
        return names[wanted]
    sought, *plain = (
        cells.spelling(name).casefold().replace("_", " ") for name in [wanted, *names]
    )
    if plain.count(sought) == 1:
        return names[plain.index(sought)]
    message = f"There is no column {wanted!r}. The columns are {listed(map(repr, names), 40)}."
    if nearest := difflib.get_close_matches(sought, plain, n=1):
        raise ValueError(f"{message} Did you mean {names[plain.index(nearest[0])]!r}?")
    raise ValueError(f"{message} If those are not its names, tell read_table the header= row.")


def find_columns(table: pd.DataFrame, wanted: Names) -> list[str]:
    several = [wanted] if isinstance(wanted, str | int) else wanted
    return list(dict.fromkeys(find_column(table, name) for name in several))


def is_text(column: pd.Series) -> bool:
    return column.dtype.kind not in "iuf"


def notation_of(table: pd.DataFrame, name: str) -> Notation:
    return Notation(*table.attrs.get("notations", {}).get(name, ()))


def missing_words(table: pd.DataFrame) -> list[str]:
    return [*cells.EMPTY, *table.attrs.get("missing", cells.MISSING)]


def typed(table: pd.DataFrame, names: Iterable[str] | None = None) -> pd.DataFrame:
    """The table with these columns as numbers or categoricals. A table is typed only once."""
    if table.attrs.get("typed"):
        return table
    columns, notations, notes = dict(table.items()), {}, list(table.attrs.get("notes", []))
    for name in table.columns if names is None else names:
        columns[name], notation = _typed_column(table, name, notes)
        if notation != Notation():
            notations[name] = notation
        if is_text(columns[name]) and columns[name].hasnans:
            dropped = table[name][columns[name].isna().to_numpy()].dropna().unique()
            if words := sorted({*map(label, dropped)} & {*cells.MISSING}):
                notes.append(
                    f"In {name}, {listed(words)} counts as missing. If it is a real value, "
                    "give read_table missing=[] to keep it."
                )
    result = pd.DataFrame(columns, copy=False)
    result.attrs = table.attrs | {"notations": notations, "notes": notes, "typed": True}
    return result


def _typed_column(table: pd.DataFrame, name: str, notes: list[str]) -> tuple[pd.Series, Notation]:
    column, known, missing = table[name], notation_of(table, name), missing_words(table)
    if is_text(column):
        declared = isinstance(column.dtype, pd.CategoricalDtype)
        codes, values = pd.factorize(column, sort=declared)
        labels = [label(value) for value in values]
        gaps = {*missing, *cells.GAPS}  # among numbers, NA can mean nothing else
        # A workbook's true 1.234 is not open to two readings, as the text is.
        texts = ["0" if _is_fraction(v) else t for v, t in zip(values, labels) if t not in gaps]
        notation = None if declared else _find_notation(texts, name, table.attrs, notes)
        if notation is None:
            levels = [text for text in dict.fromkeys(labels) if text not in missing]
            levels = levels if declared else sorted(sorted(levels), key=str.casefold)
            index = pd.Index(levels, dtype=object)
            codes = np.append(index.get_indexer(pd.Index(labels, dtype=object)), -1)[codes]
            return pd.Series(pd.Categorical.from_codes(codes, index), column.index), known
        known = notation
    numbers = numbers_in(column, known)
    if "missing" in table.attrs:  # it may name numbers, such as -99
        numbers = numbers.mask(numbers.isin([number(word, known.decimal) for word in missing]))
    return numbers, known


def numbers_in(column: pd.Series, notation: Notation) -> pd.Series:
    """Each cell's number, or NaN. A cell may leave out the unit, but not have another."""
    if not is_text(column):
        return column if isinstance(column.dtype, np.dtype) else column.astype(float)

    def value(cell: Any) -> float | None:
        if _is_fraction(cell):
            return cell
        text = label(cell)
        return number(text, notation.decimal) if cells.unit(text) in ("", notation.unit) else None

    codes, values = pd.factorize(column)
    # The code of an empty cell is -1, which picks the last entry.
    return pd.Series(np.array([*map(value, values), None], dtype=float)[codes], column.index)


def mark_shown(texts: list[str]) -> str | None:
    """The decimal mark, if these numbers show it: 1,5 and 0.250 do, but 1,500 does not."""
    marks = _possible_marks(texts)
    options = [part for text in texts for part in text.split(",")]  # some may never stand alone
    return marks[0] if len(marks) == 1 and not lists_choices(texts + options) else None


def _find_notation(texts: list[str], name: str, attrs: dict, notes: list[str]) -> Notation | None:
    """The one unit and decimal mark that make numbers of all these texts, if there are such."""
    marks = _possible_marks(texts)
    if not marks or len(units := {cells.unit(text) for text in texts}) > 1:
        return None
    unit, given, hints = "".join(units), attrs.get("decimal"), attrs.get("marks", [])
    advice = 'Give read_table decimal="." or decimal=",".'
    if given != "," and lists_choices(texts):
        if given is None and "," in hints:
            raise ValueError(
                f"In column {name!r}, commas could list choices or mark decimals. {advice}"
            )
        return None
    twofold = next((text for text in texts if number(text, ".") != number(text, ",")), None)
    if len(marks) == 1 or twofold is None:
        return Notation(unit, marks[0], any(map(_PADDED.fullmatch, texts)))
    if given:
        return Notation(unit, given)
    # The mark in 3.462 groups thousands or starts decimals. Every hint must agree on which,
    # and since thousands are the rarer reading, they need two hints.
    other = "," if "." in cells.digits_and_unit(twofold)[0] else "."
    hundreds = any(re.fullmatch(r"-?\d{3}", cells.digits_and_unit(text)[0]) for text in texts)
    hints = hints + [other] * (hundreds + bool(cells.MONEY.fullmatch(unit)))
    if len(set(hints)) != 1 or hints == [other]:
        one, another = (label(number(twofold, mark)) for mark in ".,")
        raise ValueError(f"In column {name!r}, {twofold!r} could mean {one} or {another}. {advice}")
    value = label(number(twofold, hints[0]))
    notes.append(f"In {name}, {twofold!r} is read as {value}. If it is not, give decimal=.")
    return Notation(unit, hints[0])


def _possible_marks(texts: list[str]) -> list[str]:
    return [mark for mark in ".," if all(number(text, mark) is not None for text in texts)]


def lists_choices(texts: list[str]) -> bool:
    """Whether the commas could join a survey's ticked boxes, as "1,2" beside "1" and "2" does."""
    lists = [text.split(",") for text in texts if "," in text]
    choices = {text: int(text) for text in texts if text.isdecimal() and len(text) <= 2}
    return bool(lists) and all(
        a in choices and b in choices and choices[a] < choices[b]
        for parts in lists
        for a, b in pairwise(parts)
    )


def _is_fraction(cell: Any) -> bool:
    return isinstance(cell, float) and not cell.is_integer()
