"""What a fit tells its reader about the table: what was lost, assumed or in the way."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from lessons_lib.tables.cells import label, listed, spelling
from lessons_lib.tables.design import Design, Target, missing_values
from lessons_lib.tables.roles import Columns, may_be_codes


def separation(design: Design, rows: pd.DataFrame, labels: Target, weights: pd.Series) -> str:
    """How the classes are separated: by single columns, if any is enough."""
    y = labels.y.to_numpy()
    pure, apart = [], []
    for name in design.features:
        values = design.values(rows, name)
        distinct = np.unique(values)
        if name in design.levels or len(distinct) == 2:
            for value, level in zip(distinct, design.levels.get(name, map(label, distinct))):
                here = labels.y[values == value]
                where = f"row {here.index[0]}" if len(here) == 1 else f"{len(here):,} rows"
                pure += [f"{name}={level} ({where})"] if here.nunique() == 1 else []
        elif len(distinct) > 2:
            ones, zeros = values[y == 1], values[y == 0]
            gap = max(ones.min() - zeros.max(), zeros.min() - ones.max())
            apart += [f"{name}{' (but for one value)' if gap == 0 else ''}"] if gap >= 0 else []
    if pure:
        return f"only one class of {labels.name!r} occurs where {listed(pure)}"
    if apart:
        return f"the classes do not overlap in {listed(apart)}"
    largest_first = listed(weights.abs().sort_values(ascending=False).index)
    return f"together, {largest_first} split some or all of the rows by class without error"


def losses(table: pd.DataFrame, target: str, columns: Columns) -> str:
    names = [target, *columns.features]
    worst_first = missing_values(table, names).sort_values(ascending=False, kind="stable")
    counts = listed(f"{count:,} in {name}" for name, count in worst_first.items() if count)
    lost = table[names].isna().any(axis=1).sum()
    return f"Missing values cost {lost:,} of {len(table):,} rows: {counts}."


def assumptions(table: pd.DataFrame, design: Design) -> list[str]:
    """How the cells were understood, where the reader may know better."""
    notes = []
    quantities = [name for name in design.features if name not in design.levels]
    if units := [
        f"{name} ({unit})" for name in quantities if (unit := design.notations[name].unit)
    ]:
        notes.append(f"Read as numbers with a unit: {listed(units)}.")
    padded = [name for name in quantities if design.notations[name].is_padded]
    if codes := [name for name in quantities if name in padded or may_be_codes(table[name])]:
        notes.append(
            f"Fitted as quantities, but they could be codes: {listed(codes)}. If so, name them in "
            "categorical=[...], or leave them out with features=[...]."
        )
    notes += [note for name in quantities for note in _far_values(table[name])]
    if references := ", ".join(f"{name}={level}" for name, level in design.references.items()):
        notes.append(f"Each category is compared with its reference level ({references}).")
    for name, levels in design.levels.items():
        usual = {spelling(level): level for level in levels}
        notes += [
            f"In {name}, {text!r} counts as {usual[spelling(text)]!r}."
            for text in map(label, table[name].dropna().unique())
            if usual.get(spelling(text), text) != text
        ]
    return notes


def _far_values(column: pd.Series) -> Iterator[str]:
    """Question a highest or lowest value that is further from the others than they spread."""
    x = column.to_numpy()
    low, high = np.nanmin(x), np.nanmax(x)
    middle = low / 2 + high / 2
    for end, is_near in ((low, x < middle), (high, x > middle)):
        count = np.count_nonzero(is_near)
        if count != np.count_nonzero(x == end) or count > len(x) / 2:
            continue
        if (others := column[~is_near]).nunique() > 2:
            where = f"row {column.index[is_near][0]}" if count == 1 else f"{count:,} rows"
            yield (
                f"In {column.name}, {label(float(end))} ({where}) is taken as a number, but the "
                f"other values run from {label(others.min())} to {label(others.max())}. If it "
                "means a missing value, list it in read_table's missing=[...]."
            )
