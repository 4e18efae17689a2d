"""`read_table`: from a file, through a grid, to named and typed columns."""

import csv
from collections.abc import Iterable
from pathlib import Path
from statistics import mode
from typing import Any, Literal

import pandas as pd

from lessons_lib.tables import grid
from lessons_lib.tables.cells import label, listed
from lessons_lib.tables.columns import is_text, typed
from lessons_lib.tables.decoding import read_text
from lessons_lib.tables.grid import SheetGrid, TextGrid
from lessons_lib.tables.layout import Layout
from lessons_lib.tables.totals import find_totals

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
NO_ROWS = "The file has no rows of data."

Header = int | Literal["auto"] | list[str] | None


def read_table(
    path: str | Path,
    *,
    header: Header = "auto",
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    quote: str | None = None,
    missing: Iterable[Any] | None = None,
) -> pd.DataFrame:
    """The table in a file, indexed by the row numbers that a spreadsheet shows.

    The options are for a file that does not settle a question itself; see docs/tables.md.
    """
    if decimal not in (None, ".", ",") or (separator is not None and len(separator) != 1):
        raise ValueError('decimal must be "." or ",", and separator must be one character.')
    if quote not in (None, "", '"', "'"):
        raise ValueError("""quote must be '"', "'" or "".""")
    path = _find_file(path)
    grid.check_size(path.stat().st_size)
    depth = grid.TOP_ROWS + (header if isinstance(header, int) else 0)
    notes = []
    try:
        if path.suffix.lower() in WORKBOOKS:
            cells: SheetGrid | TextGrid = grid.read_sheet(path, sheet, depth)
        else:
            data, found = read_text(path, encoding)
            if encoding is None and not found.startswith("utf"):
                notes.append(f"The file was read as {found}. If words look wrong, give encoding=.")
            cells = TextGrid(data, separator, quote, depth)
        table, skipped = _table_in(cells, header)
    except csv.Error as error:
        raise ValueError(
            f"{path.name} has a stray separator or an unclosed quote ({str(error).strip()}). "
            f"{grid.QUOTE_ADVICE}"
        ) from None
    if skipped:
        notes.append(f"Skipped as titles or descriptions, above the data: row {listed(skipped)}.")
    table.attrs |= {"notes": notes, "decimal": decimal}
    if missing is not None:
        words = missing if pd.api.types.is_list_like(missing) else [missing]
        table.attrs["missing"] = [label(word) for word in words]
    columns = typed(table)
    if len(totals := find_totals(columns)):
        table.attrs["notes"] += [f"Skipped as summing up the rows above: row {listed(totals)}."]
        columns = typed(table.drop(totals))  # a word such as Total may have stood among numbers
    return _finished(columns)


def _find_file(given: str | Path) -> Path:
    path = Path(given).expanduser().absolute()
    if path.is_file():
        return path
    endings = (".csv", ".tsv", ".txt", *WORKBOOKS)
    nearby = sorted(file.name for file in path.parent.glob("*") if file.suffix.lower() in endings)
    raise FileNotFoundError(
        f"There is no file at {path}. Tables in that folder: {listed(nearby) or 'none'}. Drag your "
        "file into Jupyter's list of files, beside this notebook, and give its name with its "
        'ending. Or give its full path, on Windows with an r in front: r"C:\\data\\survey.csv".'
    )


def _table_in(cells: SheetGrid | TextGrid, header: Header) -> tuple[pd.DataFrame, list[int]]:
    """The cells under their names, and the numbers of the rows that were skipped."""
    if sum(any(map(label, row)) for row in cells.top) < (1 if header is None else 2):
        raise ValueError(NO_ROWS)
    layout = Layout(cells.top)
    at = _header_position(layout, header)
    start = 0 if header is None else layout.find_start(at)
    widths = [len(layout.rows[i]) for i in layout.filled if i >= start]
    if not widths:
        raise ValueError(NO_ROWS)
    names = [""] * mode(widths) if at is None else layout.rows[at]
    if isinstance(header, list):
        names = [label(name) for name in header]
    elif at is not None and layout.lacks_only_row_names(names, start, cells.separator):
        names = ["", *names]
    table = cells.body(start, max(len(names), *map(len, cells.top[start:])))
    table.index = pd.RangeIndex(start + 1, start + 1 + len(table), name="row")
    if misfit := _misfit(cells, table, names, is_strict=header == "auto"):
        raise ValueError(
            f"{misfit} cells than the table's {len(names)} columns. If a cell holds the separator, "
            "put it in quotes. Otherwise tell read_table what is so: "
            f"header={None if at is None else at + 1}, if the last cells are simply empty; "
            'header=[...] with every name, if the names are wrong; separator=" ", if any run of '
            "tabs or spaces divides two cells."
        )
    skipped = [i + 1 for i in layout.filled if i < start and i != at]
    return _named(table, names, has_header=at is not None), skipped


def _misfit(
    cells: SheetGrid | TextGrid, table: pd.DataFrame, names: list[str], is_strict: bool
) -> str:
    """The first row whose cells may be under the wrong names, as the start of a sentence."""
    ends = table.iloc[:, len(names) - 1 :]  # from the last name on
    filled = ends.apply(lambda x: x.notna() & (x != "") if is_text(x) else x.notna())
    if (long := filled.iloc[:, 1:].any(axis=1)).any():
        return f"Row {long.idxmax()} has more"
    if not is_strict or isinstance(cells, SheetGrid) or filled.all(axis=None):
        return ""
    lengths = cells.lengths(~filled.all(axis=1))
    named = max((j + 1 for j, name in enumerate(names) if name), default=len(names))
    # Even an empty cell too many may be a true one, pushed along. A single cell is a footnote.
    odd = table.loc[lengths.index[(lengths > len(names)) | lengths.between(2, named - 1)]]
    if (row := odd.replace("", None).first_valid_index()) is None:
        return ""
    return f"Row {row} has {'more' if lengths[row] > len(names) else 'fewer'}"


def _header_position(layout: Layout, header: Header) -> int | None:
    if header is None:
        return None
    if header == "auto" or isinstance(header, list):
        return layout.find_header()
    if isinstance(header, int) and 1 <= header < len(layout.rows):
        return header - 1
    raise ValueError(
        f"header must be a row number from 1 to {len(layout.rows) - 1}, a list of names or None."
    )


def _named(table: pd.DataFrame, header: list[str], has_header: bool) -> pd.DataFrame:
    """The table under its header, without the columns that have neither a name nor a value."""
    names: dict[int, str] = {}
    for j, name in enumerate(header):
        if not name:
            values = table[j][table[j] != ""].dropna()
            if not any(map(label, values)):
                continue
            # R and pandas save their row labels without a name.
            labels_rows = has_header and j == 0 and values.is_unique
            name = "row.names" if labels_rows else f"column_{len(names) + 1}"
        name = " ".join(name.split())
        names[j] = f"{name} (column {j + 1})" if name in names.values() else name
    return table[list(names)].rename(columns=names)


def _finished(table: pd.DataFrame) -> pd.DataFrame:
    """The table without empty rows, and with types that are easy to edit."""
    is_empty = table.isna().all(axis=1)
    if is_empty.all():
        raise ValueError(NO_ROWS)
    result = pd.DataFrame({name: _editable(x) for name, x in table[~is_empty].items()}, copy=False)
    result.attrs = table.attrs | {"typed": False}  # its owner may edit it
    if is_empty.any():
        result.attrs["notes"] += [
            f"Skipped as holding no value: row {listed(table.index[is_empty])}."
        ]
    return result


def _editable(column: pd.Series) -> pd.Series:
    if not is_text(column):
        parts = (column.head(100), column)  # the head usually settles it
        whole = all(((part == part.round()) & (part.abs() < 2**53)).all() for part in parts)
        return column.astype("int64") if whole else column
    if not column.hasnans and all(v.lower() in ("true", "false") for v in column.cat.categories):
        return column.str.lower() == "true"
    return column.astype(object)
