"""From text or a workbook to a grid of cells."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path

import numpy as np
import pandas as pd
from python_calamine import CalamineError

from lessons_lib.tables.cells import GAPS, is_number, label, listed
from lessons_lib.tables.columns import mark_shown

SIZE_LIMIT = 500_000_000  # bytes; for a workbook, once unpacked
COLUMN_LIMIT = 2000
TOP_ROWS = 200  # enough to show a file's layout
MARK_BESIDE = {",": ".", ";": ","}  # the decimal mark that goes with a separator
QUOTE_ADVICE = """If quotes are ordinary characters in this file, give read_table quote=""."""
_WHOLE = re.compile(r" *-?(0|[1-9][0-9]*)")
_PLACE = re.compile(r"(?<=line )\d+|(?<=row )\d+")  # in pandas' errors
_PADDED_LINE = re.compile(r"([^;,]*,[^;]*)?;+\s*")

Rows = list[list[str]]


def check_size(size: int) -> None:
    if size > SIZE_LIMIT:
        raise ValueError(f"The file holds {size:,} bytes; the limit is {SIZE_LIMIT:,}.")


def check_width(width: int) -> None:
    if width > COLUMN_LIMIT:
        raise ValueError(f"The file is over the limit of {COLUMN_LIMIT:,} columns.")


class TextGrid:
    """Delimited text. `top` is its first rows, and `body` parses the rest."""

    def __init__(self, data: bytes, separator: str | None, quote: str | None, depth: int):
        self.data = data
        lines = [line.decode() for line in islice(io.BytesIO(self.data), depth)]
        check_width(max((line.count(mark) + 1 for line in lines for mark in "\t;|,"), default=0))
        if not separator and all(_PADDED_LINE.fullmatch(line) for line in lines):
            separator = ","  # a comma file that a semicolon Excel has saved again
            self.data = re.sub(rb"(?m);+$", b"", self.data)
        self.separator = separator or _find_separator(lines)
        if self.separator == " ":  # any run of blanks
            self.data = re.sub(rb"(?m) +$", b"", self.data.replace(b"\t", b" "))
        head = "".join(lines)
        self.doubts_quotes = quote is None
        self.quote = _find_quote(head) if quote is None else quote
        self.dialect: dict = {
            "delimiter": self.separator,
            "quotechar": self.quote or None,
            "quoting": csv.QUOTE_MINIMAL if self.quote else csv.QUOTE_NONE,
            "skipinitialspace": self.separator == " " or f"{self.separator} {self.quote}" in head,
        }
        self.top: Rows = list(islice(self._rows(io.BytesIO(self.data)), depth))

    def body(self, start: int, width: int) -> pd.DataFrame:
        """The rows from `start` on: as text, but for columns of numbers that have one reading."""
        columns = list(zip_longest(*self.top[start:], fillvalue=""))
        marks = [mark_shown([c for c in map(label, cells) if c not in GAPS]) for cells in columns]
        decimal = "," if "," in marks else "."
        # pandas is quick, but would read 3.462 without asking what the point means.
        shown = [j for j, mark in enumerate(marks) if mark == decimal]
        whole = [j for j, cells in enumerate(columns) if all(map(_WHOLE.fullmatch, cells))]
        table = self._parse(start, width, decimal, shown + whole)
        sure = [j for j in shown if table[j].dtype.kind in "if"]
        sure += [j for j in whole if self._stays_whole(table[j], decimal)]
        if sure != shown + whole:  # a column changed lower down
            table = self._parse(start, width, decimal, sure)
        # Hints for a column that does not show its own mark.
        table.attrs["marks"] = [*set(marks) - {None}, *MARK_BESIDE.get(self.separator, "")]
        return table

    def lengths(self, wanted: pd.Series) -> pd.Series:
        """How many cells the wanted rows have. pandas fills short rows without a word."""
        numbers = wanted.index[wanted]
        breaks = np.flatnonzero(np.frombuffer(self.data, np.uint8)[:-1] == ord("\n"))
        if len(breaks) + 1 != wanted.index[-1]:  # some cell spans lines
            every = np.array([len(row) for row in self._rows(io.BytesIO(self.data))])
            return pd.Series(every[numbers - 1], numbers)
        starts = np.hstack([0, breaks + 1, len(self.data)])
        lines = (self.data[a:b] for a, b in zip(starts[numbers - 1], starts[numbers]))
        return pd.Series([len(row) for row in self._rows(lines)], numbers)

    def _stays_whole(self, column: pd.Series, decimal: str) -> bool:
        if column.dtype.kind != "f":
            return column.dtype.kind == "i"
        # A gap makes floats of whole numbers; but so does 3.000, which may be three thousand.
        return column.round().equals(column) and f"{decimal}000".encode() not in self.data

    def _rows(self, lines: Iterable[bytes]) -> Iterator[list[str]]:
        return csv.reader(map(bytes.decode, lines), **self.dialect)

    def _parse(self, start: int, width: int, decimal: str, numeric: list[int]) -> pd.DataFrame:
        texts = [j for j in range(width) if j not in numeric]
        rest = io.BytesIO(self.data)
        list(islice(self._rows(rest), start))  # pandas' own skiprows would slow every row
        try:
            with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
                table = pd.read_csv(
                    rest,
                    skip_blank_lines=False,  # they count in the row numbers
                    names=range(width),
                    dtype=dict.fromkeys(texts, object),
                    decimal=decimal,
                    na_values=dict.fromkeys(numeric, GAPS),
                    keep_default_na=False,
                    **self.dialect,
                )
        except pd.errors.ParserError as error:
            raise csv.Error(_PLACE.sub(lambda n: str(int(n[0]) + start), str(error))) from None
        if self.doubts_quotes and self.quote.encode() in self.data:
            for j in texts:
                self._check_quotes(table[j], start, width)
        return table

    def _check_quotes(self, column: pd.Series, start: int, width: int) -> None:
        """Two stray quotes make one cell of all the rows between them."""
        for cell in column.dropna().unique():
            breaks = len(re.findall("\n+", cell)) if "\n" in cell else 0
            if breaks and cell.count(self.separator) >= breaks * (width - 1):
                raise ValueError(
                    f"A quote in row {start + 1 + (column == cell).argmax()} makes one cell of "
                    f"{breaks + 1} lines that look like rows. {QUOTE_ADVICE} If they are one cell, "
                    f"give quote={self.quote!r}."
                )


def _find_separator(lines: list[str]) -> str:
    """The mark that cuts the lines into the most numbers and the most rows of one width."""

    def merit(separator: str) -> int:
        rows = [row for row in csv.reader(lines, delimiter=separator) if any(row)]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if widths.total() <= len(rows) / 2:
            return 0
        numbers = sum(is_number(cell.strip()) for row in rows for cell in row[:50])
        return max(widths.values()) + numbers

    best = max("\t;|,", key=merit)
    return best if merit(best) else max("\t ", key=merit)


def _find_quote(head: str) -> str:
    def wraps(quote: str) -> int:
        return len(re.findall(rf"(?m)(?<![^\s,;|]){quote}[^{quote}\n]*{quote}(?=[\t,;|]|$)", head))

    return max("\"'", key=wraps)


@dataclass
class SheetGrid:
    """A sheet of a workbook, whose true numbers stay numbers."""

    rows: list[list]
    top: Rows
    separator = ""

    def body(self, start: int, width: int) -> pd.DataFrame:
        return pd.DataFrame(self.rows[start:], columns=range(width), dtype=object)


def read_sheet(path: Path, sheet: str | None, depth: int) -> SheetGrid:
    try:
        if zipfile.is_zipfile(path):
            _check_archive(path)
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # pandas' own
            sheets = pd.read_excel(
                path, sheet_name=None, header=None, dtype=object, na_filter=False, engine="calamine"
            )
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(f"{path.name} cannot be opened as a workbook: {error}.") from None
    if sheet is None:
        tables = [name for name, cells in sheets.items() if min(cells.shape) > 1] or [*sheets][:1]
        sheet = tables[0] if len(tables) == 1 else None
    if sheet not in sheets:
        choices = listed(map(repr, sheets))
        raise ValueError(f"{path.name} has the sheets {choices}. Choose one with sheet=.")
    check_width(sheets[sheet].shape[1])
    rows = sheets[sheet].to_numpy().tolist()
    return SheetGrid(rows, [[label(cell) for cell in row] for row in rows[:depth]])


def _check_archive(path: Path) -> None:
    """Refuse what would fill the memory: a sheet is loaded whole, out to its farthest cell."""
    with zipfile.ZipFile(path) as archive:
        check_size(sum(part.file_size for part in archive.infolist()))
        for name in archive.namelist():
            places = re.findall(rb'<(?:\w+:)?c [^>]*?r="([A-Z]+)(\d+)"[^>/]*>', archive.read(name))
            letters = max({at for at, _ in places}, key=lambda at: (len(at), at), default=b"")
            width = sum((letter - 64) * 26**k for k, letter in enumerate(reversed(letters)))
            height = max((int(row) for _, row in places), default=0)
            if width * height > 1_000_000 + 20 * len(places):  # large, and over 95% empty
                raise ValueError(
                    f"A sheet of {path.name} reaches column {letters.decode()} and row {height:,}, "
                    "but is nearly empty. Delete the stray cells, or copy the table to a new file."
                )
