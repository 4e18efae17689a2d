"""Write tables and letters, so that a name or an error stays text wherever it is opened."""

import csv
import re
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from typing import Any

FORMULA = re.compile(r"\s*[-=+@]")
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# What Windows does not allow in the name of a file, and the names that it keeps for devices.
NOT_IN_A_NAME = re.compile(r'[\x00-\x1f<>:"/\\|?*]|(?i:^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$)))')
LONGEST_NAME = 200  # bytes; file systems allow 255


def printable(text: str) -> str:
    """Without the characters that would steer a terminal."""
    return CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def append_row(table: Path, values: Iterable[Any]) -> None:
    with table.open("a", encoding="utf-8-sig", errors="replace", newline="") as file:
        csv.writer(file).writerow(map(_as_text, values))


def _as_text(value: Any) -> Any:
    """A spreadsheet would run text that starts like a formula; an apostrophe stops it."""
    if not isinstance(value, str):
        return value
    return printable(f"'{value}" if FORMULA.match(value) else value)


def write_letter(folder: Path, student: str, paragraphs: list[str]) -> None:
    """Always to a new file: to the file system, two students' names may be the same."""
    allowed = NOT_IN_A_NAME.sub("_", student).encode(errors="replace")
    name = allowed[:LONGEST_NAME].decode(errors="ignore")
    paths = (folder / (f"{name} ({n}).txt" if n > 1 else f"{name}.txt") for n in count(1))
    letter = next(path for path in paths if not path.exists())
    letter.write_text(printable("\n\n\n".join(paragraphs)) + "\n", "utf-8", errors="replace")
