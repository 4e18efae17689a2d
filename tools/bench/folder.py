"""How long `logistic-lessons --no-launch` takes, from a cold process."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from logistic_lessons.catalogues import LOCALES
from logistic_lessons.notebook import STAMP, markdown_cell, parse, serialise

REPEATS = 5


def start(folder: Path, language: str) -> float:
    command = [
        sys.executable,
        "-m",
        "logistic_lessons",
        str(folder),
        "--no-launch",
        f"--lang={language}",
    ]
    began = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - began


def age(folder: Path) -> None:
    """Make every notebook an older release's, and write in every workbook."""
    for path in folder.rglob("*.ipynb"):
        notebook = parse(path.read_bytes())
        notebook["metadata"][STAMP]["version"] = "older"
        if path.parent.name == "exercises":
            notebook["cells"].append(markdown_cell("mine", "A note."))
        path.write_bytes(serialise(notebook))


def three_starts(language: str) -> tuple[float, float, float]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        first, idle = start(folder, language), start(folder, language)
        age(folder)
        return first, idle, start(folder, language)


def main() -> None:
    names = ["a new folder", "nothing new", "every notebook replaced or merged"]
    print("| start | language | time |\n|---|---|--:|")
    for language in LOCALES:
        for name, seconds in zip(names, zip(*(three_starts(language) for _ in range(REPEATS)))):
            print(f"| {name} | {language} | {statistics.median(seconds):.2f} s |")
