"""Mark a class, several notebooks at a time, and write the results as they come."""

import os
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import astuple, fields
from functools import cache
from pathlib import Path

from nbformat import NotebookNode
from tqdm import tqdm

from lessons_lib.language import _
from logistic_lessons.catalogues import speaking

from .feedback import Row, feedback, paragraph, postscript, verdicts
from .gradebook import Scores
from .output import append_row, write_letter
from .running import run
from .students import Student, Unmarkable, Work
from .summary import Line, summarise

COLUMNS = ["student", "file", "workbook", "mark", "out_of", "feedback"]
# One more than the cores, since a kernel spends some time waiting. Each needs 100 MB or more.
KERNELS = min((os.cpu_count() or 1) + 1, 8)


def mark_class(
    students: list[Student], output: Path, timeout: int, language: str | None = None
) -> list[Row]:
    """Each student is written to in `language`, or else in that of their workbooks."""
    (output / "feedback").mkdir(parents=True)
    append_row(output / "marks.csv", COLUMNS)
    rows: list[Row] = []
    with ExitStack() as stack:
        pool = ThreadPoolExecutor(KERNELS)
        stack.callback(pool.shutdown, cancel_futures=True)  # so that Ctrl-C ends the queue
        # Whole folders hold many untouched workbooks, and equal ones need run only once.
        start = cache(lambda *arguments: pool.submit(run, *arguments))
        runs = {
            work: start(work.notebook, work.assignment, timeout, language or student.language)
            for student in students
            for work in student.works
        }
        bar = stack.enter_context(tqdm(desc="Marking", total=len(runs), unit="workbook"))
        scores = stack.enter_context(Scores(output / "nbgrader"))

        for student in students:
            with speaking(language or student.language):
                theirs = []
                for file in student.files:
                    row = Row(student.name, str(file.path))
                    rows.append(row)
                    theirs.append(row)
                    if isinstance(file, Unmarkable):
                        row.feedback = _(
                            file.reason
                        )  # it was worded before their language was known
                    else:
                        _fill_in(row, len(rows), file, runs[file], scores)
                        bar.update()
                    append_row(output / "marks.csv", (getattr(row, column) for column in COLUMNS))
                _write_letters(output / "feedback", student, theirs)

    append_row(output / "summary.csv", (column.name for column in fields(Line)))
    for line in summarise(rows):
        append_row(output / "summary.csv", astuple(line))
    return rows


def _fill_in(row: Row, number: int, work: Work, job: Future[NotebookNode], scores: Scores) -> None:
    try:
        ran = job.result()
    except ChildProcessError:
        row.feedback = _("Not marked: Python stopped on every attempt to run it.")
        return
    row.workbook, row.out_of = work.assignment.name, len(work.assignment.exercises)
    row.mark = scores.record(number, work.assignment, ran)
    row.feedback = feedback(ran, work.assignment)
    row.verdicts = [output.metadata.verdict for output in verdicts(ran)]


def _write_letters(folder: Path, student: Student, rows: list[Row]) -> None:
    """One letter; or one for each file, if the files may be from several people."""
    if student.is_doubtful:
        for file in dict.fromkeys(row.file for row in rows):
            write_letter(folder, student.name, [paragraph(row) for row in rows if row.file == file])
    else:
        ending = [postscript(student.left_out)] if student.left_out else []
        write_letter(folder, student.name, [*map(paragraph, rows), *ending])
