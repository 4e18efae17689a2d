"""All that a student is told: the verdicts, the errors in their cells, and their letter."""

from dataclasses import dataclass, field
from typing import Any

from nbformat import NotebookNode

from lessons_lib.language import _

from .assignments import Assignment

LONGEST_VERDICT = 5000  # characters; a spreadsheet's cell holds 32,767
MOST_ERRORS = 10


@dataclass
class Row:
    """A line of marks.csv. A file that could not be marked has no mark, which is not a 0."""

    student: str
    file: str
    workbook: str = ""
    mark: int | None = None
    out_of: int | None = None
    feedback: str = ""
    verdicts: list[dict[str, Any]] = field(default_factory=list)  # not a column


def verdicts(ran: NotebookNode) -> list[NotebookNode]:
    """The output that shows each exercise's verdict."""
    graded = [cell for cell in ran.cells if "nbgrader" in cell.metadata]
    outputs = [output for cell in graded for output in cell.outputs]
    return [output for output in outputs if "verdict" in output.get("metadata", {})]


def feedback(ran: NotebookNode, assignment: Assignment) -> str:
    notes = [output.data["text/plain"][:LONGEST_VERDICT] for output in verdicts(ran)]
    errors = [error for cell in ran.cells if "written" in cell.metadata for error in _errors(cell)]
    notes += list(dict.fromkeys(errors))[:MOST_ERRORS]
    if later := [name for name in assignment.solution.checked if name not in assignment.exercises]:
        words = _("Your copy is from an earlier release, so these are not counted: {names}.")
        notes.append(words.format(names=", ".join(later)))
    return "\n\n".join(notes)


def _errors(cell: NotebookNode) -> list[str]:
    start = cell.metadata.written.strip().partition("\n")[0][:100]
    if "left_out" in cell.metadata:
        words = _(
            "The cell that starts `{start}` stopped Python or never ended, so it was left out."
        )
        return [words.format(start=start)]
    errors = [output for output in cell.outputs if output.output_type == "error"]
    if any(error.ename in ("KeyboardInterrupt", "CellTimeoutError") for error in errors):
        return [_("The cell that starts `{start}` ran out of time.").format(start=start)]
    words = _("The cell that starts `{start}` raised {error}: {message}")
    return [
        words.format(start=start, error=error.ename, message=error.evalue[:300])
        for error in errors
        if error.ename != "NotImplementedError"  # the verdict says that it was not attempted
    ]


def paragraph(row: Row) -> str:
    """One row's part of a letter."""
    if row.mark is None:
        return f"{row.file}: {row.feedback}"
    heading = _("{file}: {mark} of {out_of} for {workbook}").format(**vars(row))
    return f"{heading}\n\n{row.feedback}"


def postscript(left_out: int) -> str:
    words = _("The course's own lessons and solutions are not marked. Files left out: {count}.")
    return words.format(count=left_out)
