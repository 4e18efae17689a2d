"""From typed columns to the X and y of the lessons."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from lessons_lib.model import Array
from lessons_lib.tables.cells import label, listed, spelling
from lessons_lib.tables.columns import (
    Name,
    Names,
    Notation,
    find_column,
    find_columns,
    is_text,
    missing_words,
    notation_of,
    numbers_in,
    typed,
)
from lessons_lib.tables.roles import LARGEST, find_categories

TERM_LIMIT = 1000  # coefficients in one model
CELL_LIMIT = 200_000_000  # rows times coefficients: 1.6 GB of floats
_YES = re.compile(
    r"yes|y|true|t|positive|pos|present|\+|ja|oui|s[iíì]|sim|wahr|vrai|ano|igen|evet|да|ναι|是|有|阳性"
)
_NO = re.compile(
    r"(.*\b)?(no|not|non|none|never|negative|nicht)(\b|_).*|.*n['’]t\b.*|[未不无非没].*"
)
_NEGATIONS = r"(un|in|im|ir|il|dis|non|not|no)[-_ ]?"


def find_levels(column: pd.Series) -> list[str]:
    """The values in a typed column, in order, each in its commonest spelling."""
    counts = column.value_counts().sort_index()
    counts = counts[counts > 0]
    commonest = {spelling(value): label(value) for value in counts.sort_values(kind="stable").index}
    return list(dict.fromkeys(commonest[spelling(value)] for value in counts.index))


def level_codes(column: pd.Series, levels: list[str]) -> Array:
    """Each cell's position among the levels, or NaN."""
    positions = {spelling(level): k for k, level in enumerate(levels)}
    codes, values = pd.factorize(column)
    return np.array([*(positions.get(spelling(value), np.nan) for value in values), np.nan])[codes]


@dataclass(frozen=True, eq=False)
class Target:
    """The labels y: 1 for `positive`, 0 for `negative` and NaN where the cell is empty."""

    name: str
    positive: str
    negative: str
    y: pd.Series = field(repr=False)


def encode_target(table: pd.DataFrame, target: Name, positive: Any = None) -> Target:
    """Labels from a two-valued column. Yes is positive and no is not; else the later value is."""
    name = find_column(table, target)
    column = typed(table, [name])[name]
    values = find_levels(column)
    if len(values) != 2:
        raise ValueError(f"The target {name!r} needs two values, but {_values_in(column, values)}.")
    first, second = (spelling(value).casefold() for value in values)
    if positive is None:
        chosen = int(_leaning(second, first) >= _leaning(first, second))
    elif label(positive) in values:
        chosen = values.index(label(positive))
    elif (wanted := spelling(positive).casefold()) in (first, second):
        chosen = int(wanted == second)
    else:
        raise ValueError(f"positive is {positive!r}, but {name!r} holds only {listed(values)}.")
    positive, negative = values[chosen], values[1 - chosen]
    y = pd.Series(level_codes(column, [negative, positive]), table.index, name=name)
    return Target(name, positive, negative, y)


def _leaning(word: str, other: str) -> int:
    """1 for a word that says yes, and -1 for one that says no or denies the other word."""
    denies = _NO.fullmatch(word) or re.fullmatch(_NEGATIONS + re.escape(other), word)
    return bool(_YES.fullmatch(word)) - bool(denies)


def _values_in(column: pd.Series, levels: list[str]) -> str:
    if len(levels) < 2:
        return f"it holds only {levels[0]!r}" if levels else "it is empty"
    codes = pd.Series(level_codes(column, levels), column.index).dropna().astype(int)
    first, second = codes.value_counts().index[:2]
    others = codes[~codes.isin([first, second])]
    return (
        f"it has {len(levels):,}: besides {levels[first]!r} and {levels[second]!r}, "
        f"row {others.index[0]} has {levels[others.iloc[0]]!r} (such rows: {len(others):,}). "
        "Correct or remove such rows, or make a column that answers one yes-or-no question"
    )


def missing_values(table: pd.DataFrame, columns: Names) -> pd.Series:
    """How many rows lack a value in each of these columns."""
    return _gaps(table, columns).sum().rename("missing")


def complete_rows(table: pd.DataFrame, columns: Names) -> pd.DataFrame:
    """The rows that have a value in every one of these columns."""
    return table[~_gaps(table, columns).to_numpy().any(axis=1)]


def _gaps(table: pd.DataFrame, columns: Names) -> pd.DataFrame:
    names = find_columns(table, columns)
    return typed(table, names)[names].isna()


def split_table(
    table: pd.DataFrame, target: Name, test_share: float = 0.25, seed: int = 0
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Training rows and test rows, drawn at random with the same balance of classes in each."""
    if not 0 < test_share < 1:
        raise ValueError(f"test_share must lie between 0 and 1; got {test_share!r}.")
    y = encode_target(table, target).y.to_numpy()
    order = np.random.default_rng(seed).permutation(len(y))
    held_out = np.zeros(len(y), dtype=bool)
    for value in (0, 1):
        rows = order[y[order] == value]
        if len(rows) < 2:
            raise ValueError("A split needs at least two rows of each class.")
        held_out[rows[: np.clip(round(test_share * len(rows)), 1, len(rows) - 1)]] = True
    return table[~held_out & ~np.isnan(y)], table[held_out]


@dataclass(frozen=True)
class Design:
    """How any rows become X, by the decisions made on the training rows."""

    features: list[str]
    levels: dict[str, list[str]]  # of each category, the reference first
    notations: dict[str, Notation]  # of each column of numbers, even if it is a category

    @property
    def references(self) -> dict[str, str]:
        """The level of each category that the others are compared with."""
        return {name: levels[0] for name, levels in self.levels.items()}

    def terms(self, name: str) -> list[str]:
        """The columns of X that a feature becomes."""
        if name not in self.levels:
            return [str(name)]
        return [f"{name}={level}" for level in self.levels[name][1:]]

    def values(self, table: pd.DataFrame, name: str) -> Array:
        """Each row's number, or its position among the levels; NaN if it has none."""
        found = find_column(table, name)
        column = table[found]
        if notation := self.notations.get(name):
            if notation_of(table, found).unit not in ("", notation.unit):
                return np.full(len(table), np.nan)
            column = numbers_in(column, notation)
        if name in self.levels:
            return level_codes(column, self.levels[name])
        return column.to_numpy(dtype=float)

    def matrix(self, table: pd.DataFrame) -> pd.DataFrame:
        """X for any rows. A missing value, an unknown level or another unit gives NaN."""
        terms = [term for name in self.features for term in self.terms(name)]
        if len(terms) * len(table) > CELL_LIMIT:
            raise ValueError(f"Rows times coefficients is over the limit of {CELL_LIMIT:,}.")
        blocks = []
        for name in self.features:
            values = self.values(table, name)
            if name in self.levels:
                others = np.arange(1, len(self.levels[name]))[:, None]
                values = np.where(np.isnan(values), np.nan, values == others)
            blocks.append(values)
        return pd.DataFrame(np.vstack(blocks).T, table.index, terms, copy=False)

    def problems(self, table: pd.DataFrame) -> Array:
        """For each row, why it has no X, or "" if it has one."""
        problems = np.full(len(table), "", dtype=object)
        for name in self.features:
            rows = ~(np.abs(self.values(table, name)) <= LARGEST) & (problems == "")
            found = find_column(table, name)
            unit = notation_of(table, found).unit
            fault = "was not in training"
            if name not in self.levels:
                fault = f"is not a number in {self.notations[name].unit or 'the units of training'}"
            gaps = missing_words(table)
            problems[rows] = [
                f"{name} is missing"
                if pd.isna(cell) or label(cell) in gaps
                else f"{name}={label(cell)}{unit} {fault}"
                for cell in table[found][rows]
            ]
        return problems


def learn_design(table: pd.DataFrame, features: Names, categorical: Names = ()) -> Design:
    """The design for these training rows. Text and the `categorical` columns become indicators."""
    names, declared = find_columns(table, features), find_columns(table, categorical)
    table = typed(table, names)
    levels = {name: find_levels(table[name]) for name in find_categories(table, names, declared)}
    notations = {name: notation_of(table, name) for name in names if not is_text(table[name])}
    design = Design(names, levels, notations)
    terms = pd.Index(["intercept"] + [term for name in names for term in design.terms(name)])
    if len(terms) > TERM_LIMIT:
        widest = max(names, key=lambda name: len(design.terms(name)))
        raise ValueError(
            f"The model would have {len(terms):,} coefficients ({len(design.terms(widest)):,} for "
            f"{widest!r}); the limit is {TERM_LIMIT:,}. Choose fewer columns with features=."
        )
    if terms.has_duplicates:
        clash = terms[terms.duplicated()][0]
        raise ValueError(f"Two coefficients would be called {clash!r}. Rename that column.")
    return design
