"""Where a table starts in a grid, and what its columns are called."""

import re
from itertools import pairwise, zip_longest

from lessons_lib.tables.cells import GAPS, is_number, label
from lessons_lib.tables.grid import Rows
from lessons_lib.tables.roles import names_an_id

_SURVEY = re.compile(r"[?？{]")  # survey tools put their questions and codes under the names


class Layout:
    """A grid's first rows, judged by the columns that hold numbers lower down."""

    def __init__(self, top: Rows):
        self.top = top
        self.rows = [[label(cell) for cell in row] for row in top]
        self.columns = list(zip_longest(*self.rows, fillvalue=""))
        self.filled = {i: sum(map(bool, row)) for i, row in enumerate(self.rows) if any(row)}
        self.usual = sorted(self.filled.values())[len(self.filled) // 2]
        self.wide = [i for i, count in self.filled.items() if count > self.usual / 2]
        self.numeric = [column for column in self.columns if self._holds_numbers(column)]

    def find_header(self) -> int | None:
        """The position of the row of names, if there is one."""
        full = (i for i in self.wide if self._is_data(i) and self.filled[i] >= self.usual)
        first_data = next(full, len(self.rows))
        # A title is one cell, at the left.
        titles = [i for i, count in self.filled.items() if count == 1 and self.rows[i][0]]
        above = [i for i in self.filled if i < first_data and not self._is_data(i)]
        above = [i for i in above if i not in titles or self.usual == 1]
        if not above:
            return None
        if not self.numeric:  # nothing tells a header from a row of text, but that it comes first
            enough = max(self.usual - 1, self.filled[self.wide[0]])
            return next((i for i in above if self.filled[i] >= enough), above[0])

        def merit(i: int) -> tuple[int, int, bool, bool]:
            names = len(set(self.rows[i]) - {""}) - self._repeats(i, first_data)
            is_prose = any(cell.startswith(" ") for cell in self.top[i])  # a title, with commas
            return names, self._words(i), not is_prose, i + 1 in self.filled

        header = max(above, key=merit)
        row = self.rows[header]
        if sum(map(is_number, row)) >= max(self._words(header), 1) and not _counts_up(row):
            raise ValueError(
                f"Row {header + 1} mixes words and numbers, so it could be column names or data. "
                f"Give read_table header={header + 1} if it holds the names, or else header=None."
            )
        rivals = [i for i in above if i > header and merit(i) == merit(header)]
        if rivals and not any(_SURVEY.search(cell) for i in rivals for cell in self.rows[i]):
            raise ValueError(
                f"Row {header + 1} or row {rivals[-1] + 1} could hold the column names. "
                f"Give read_table header={header + 1} or header={rivals[-1] + 1}."
            )
        return header

    def find_start(self, header: int | None) -> int:
        """The position of the first row of data, past titles and rows that describe columns."""
        if header is None:
            return next(i for i in self.filled if self._is_data(i) or i in self.wide)
        below = (i for i in self.filled if i > header and not self._describes(i))
        return next(below, header + 1)

    def lacks_only_row_names(self, names: list[str], start: int, separator: str) -> bool:
        """Whether each row starts with a label that has no name, as R's write.table saves it."""
        rows = [self.rows[i] for i in self.filled if i >= start]
        if any(len(row) != len(names) + 1 for row in rows) or names_an_id(names[0]):
            return False
        labels = [row[0] for row in rows]
        if all(map(str.isdecimal, labels)):
            return all(a < b for a, b in pairwise(map(int, labels)))
        is_unique = len(set(labels)) == len(labels)
        return separator in " \t" and is_unique and not any(map(is_number, labels))

    def _holds_numbers(self, column: tuple[str, ...]) -> bool:
        cells = [column[i] for i in self.wide[1:] if column[i] not in GAPS]
        return sum(map(is_number, cells)) > len(cells) / 2

    def _words(self, i: int) -> int:
        """How many words a row has where numbers belong."""
        return sum(column[i] not in GAPS and not is_number(column[i]) for column in self.numeric)

    def _repeats(self, i: int, start: int) -> int:
        """How many of a row's cells come again in their columns, from row `start` on."""
        return sum(column[i] != "" and column[i] in column[start:] for column in self.columns)

    def _is_data(self, i: int) -> bool:
        repeats = self._repeats(i, i + 1)
        if self._words(i) or (_counts_up(self.rows[i]) and repeats < self.filled[i]):
            return False
        values = sum(cell not in GAPS for cell in self.rows[i])
        return any(is_number(column[i]) for column in self.numeric) or repeats > values / 2

    def _describes(self, i: int) -> bool:
        """Whether a row holds units or a survey's questions: words alone, none seen again."""
        has_numbers = any(map(is_number, self.rows[i]))
        return self._words(i) > 0 and not has_numbers and not self._repeats(i, i + 1)


def _counts_up(row: list[str]) -> bool:
    """Whether a row's numbers are names: successive years, or the 0, 1, 2, ... of pandas."""
    cells = list(filter(is_number, row))
    if len(cells) < 3 or not re.fullmatch(r"0|(19|20)\d\d", cells[0]):
        return False
    return cells == [str(int(cells[0]) + k) for k in range(len(cells))]
