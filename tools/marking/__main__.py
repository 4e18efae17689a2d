"""Mark a zip or a folder of workbooks. This runs the students' code: see docs/marking.md."""

import argparse
import io
import sys
from collections import Counter
from pathlib import Path

from logistic_lessons.catalogues import ENGLISH, LOCALES, speaking

from .assignments import with_homework
from .download import read_download
from .feedback import Row
from .output import printable
from .students import Register, Student, is_unclear
from .summary import summarise

MOST_SHOWN = 6  # of one student's files, and of the class's weakest exercises
UNCLEAR = """
It is unclear who is who, so nothing was marked: each name with a ? may be several people.
If it is, give the folder that holds the students, or put each student in a folder of their own.
If the list is right, add --as-listed."""


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python run.py mark", description=__doc__)
    add = parser.add_argument
    add(
        "submissions", type=Path, help="a platform's download, or a folder or file for each student"
    )
    add("--output", type=Path, default="marks", help="default: %(default)s")
    add("--timeout", type=int, default=30, help="seconds a cell; default: %(default)s")
    add("--homework", type=Path, action="append", default=[], help="your own solution notebook")
    add("--as-listed", action="store_true", help="mark even if it is unclear who is who")
    add(
        "--lang", choices=LOCALES, help="of the feedback; default: that of each student's workbooks"
    )
    return parser


def understood(given: argparse.Namespace) -> list[Student]:
    """The class. Raises ValueError if there is something for the teacher to put right."""
    if not given.submissions.exists():
        raise ValueError(f"{given.submissions} does not exist")
    if given.output.exists() and (given.output.is_file() or any(given.output.iterdir())):
        raise ValueError(f"{given.output} already exists; move it, or choose another --output")
    if given.output.resolve().is_relative_to(given.submissions.resolve()):
        raise ValueError(f"{given.output} is among the submissions; choose another --output")
    if given.timeout < 1:
        raise ValueError("--timeout must be at least 1")
    register = Register(with_homework(given.homework))
    download = read_download(given.submissions)
    if not download.children:
        raise ValueError(
            f"{given.submissions}: {download.problem or 'it has no submissions in it'}"
        )
    return register.students(download)


def say(text: str) -> None:
    print(printable(text), flush=True)


def show_class(students: list[Student]) -> None:
    for student in students:
        paths = list(dict.fromkeys(str(file.path) for file in student.files))
        more = f" and {len(paths) - MOST_SHOWN} more" if len(paths) > MOST_SHOWN else ""
        doubt = "?" if student.is_doubtful else " "
        say(f"{doubt} {student.name}: {', '.join(paths[:MOST_SHOWN])}{more}")


def show_results(students: list[Student], rows: list[Row], output: Path) -> None:
    for row in rows:
        if row.mark is None:
            say(f"{row.file}: {row.feedback}")
    copies = Counter((row.student, row.workbook) for row in rows if row.workbook)
    for (name, workbook), count in copies.items():
        if count > 1:
            say(f"'{name}' handed in {count} copies of {workbook}; each has its own row.")
    for student in students:
        if student.is_doubtful:
            say(f"'{student.name}' may be several people, so each file has its own letter.")
    weakest = sorted(summarise(rows), key=lambda line: line.passed / line.students)
    for line in weakest[:MOST_SHOWN]:
        if line.passed < line.students:
            say(f"{line.exercise}: {line.passed} of {line.students} passed. {line.go_over}")
    if not copies:
        say("No workbook was found. For homework of your own, add --homework SOLUTION.ipynb.")
    say(f"Marked {copies.total()} of {len(rows)}. See marks.csv and summary.csv in {output}.")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may lack a name's letters
    given = (arguments := parser()).parse_args()
    try:
        with speaking(given.lang or ENGLISH):
            students = understood(given)
    except (ValueError, OSError) as error:
        arguments.error(str(error))
    show_class(students)
    if is_unclear(students) and not given.as_listed:
        sys.exit(UNCLEAR)

    from .marker import mark_class  # nbgrader is slow to load, and a refusal should be quick

    try:
        rows = mark_class(students, given.output, given.timeout, given.lang)
    except KeyboardInterrupt:
        sys.exit(f"Stopped. The rows so far are in {given.output / 'marks.csv'}.")
    except OSError as error:
        sys.exit(f"Marking stopped: {error}")
    show_results(students, rows, given.output)


if __name__ == "__main__":
    main()
