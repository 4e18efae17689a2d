"""Set out the facts: the call, what came of it, and the learner's own lines."""

import linecache
import traceback
from collections.abc import Callable
from typing import TYPE_CHECKING, Any
from unicodedata import east_asian_width

import numpy as np

from lessons_lib.language import _

from .repair import Mark
from .running import NeverEnds, Run, own_frames

if TYPE_CHECKING:
    from .exercise import Exercise

Rows = list[tuple[str, str]]
LONGEST_TEXT = 1000
MOST_PRINTED_LINES = 8
MOST_ENTRIES = 30  # a longer array is shown by its ends


def marked_lines(marks: list[Mark]) -> str:
    """Each line once, with carets under the parts to change."""
    blocks = []
    for line in dict.fromkeys(mark.line for mark in marks):
        marked = {k for mark in marks if mark.line == line for k in range(mark.start, mark.end)}
        indent = len(line.text) - len(line.text.lstrip())
        carets = "".join("^" if k in marked else " " for k in range(indent, len(line.text)))
        title = _("Line {number}, in {function}:").format(**line._asdict())
        blocks.append(f"{title}\n    {line.text.strip()}\n    {carets.rstrip()}\n")
    return "".join(blocks)


def call_rows(exercise: "Exercise", function: Callable, failed: Run) -> Rows:
    def results(parts: list[np.ndarray]) -> str:
        named = [(name, _shown(part)) for name, part in zip(exercise.parts, parts)]
        return table(named) if len(named) > 1 else named[0][1]

    rows = list(zip(exercise.parameters, map(_shown, failed.case.arguments)))
    rows.append((_("expected"), results(failed.case.expected)))
    if failed.error:
        rows += error_rows(function, failed.error)
    else:
        other = "None" if failed.returned is None else type(failed.returned).__name__
        rows.append((_("you returned"), results(failed.got) if failed.got else other))
    own_file = getattr(getattr(function, "__code__", None), "co_filename", None)
    for text, file, line in dict.fromkeys(
        (str(w.message), w.filename, w.lineno) for w in failed.heard.warned
    ):
        label = (
            _("warning, line {number}").format(number=line) if file == own_file else _("warning")
        )
        rows.append((label, text))
    if printed := failed.heard.printed.getvalue()[:LONGEST_TEXT]:
        rows.append((_("you printed"), "\n".join(printed.splitlines()[:MOST_PRINTED_LINES])))
    return rows


def error_rows(function: Callable, error: BaseException) -> Rows:
    """The last of the learner's own lines that was running, and the error."""
    rows: Rows = []
    for frame, number in own_frames(function, error)[-1:]:
        text = linecache.getline(frame.f_code.co_filename, number).strip()
        rows.append((_("your line {number}").format(number=number), text or frame.f_code.co_name))
    if not isinstance(error, NeverEnds):
        rows.append((_("error"), "".join(traceback.format_exception_only(error)).strip()))
    return rows


def table(rows: Rows) -> str:
    width = max((_columns(label) for label, text in rows), default=0) + 2
    return "\n".join(
        f"{label}:"
        + " " * (width - _columns(label) - 1)
        + text[:LONGEST_TEXT].replace("\n", "\n" + " " * width)
        for label, text in rows
    )


def _columns(label: str) -> int:
    """A Chinese character takes two."""
    return sum(1 + (east_asian_width(character) in ("W", "F")) for character in label)


def _shown(value: Any) -> str:
    if callable(value):
        return _(value.__doc__ or repr(value))
    if not isinstance(value, np.ndarray | float):
        return repr(value)
    digits: Any = {"float_kind": "{:.7g}".format}
    text = np.array2string(
        np.asarray(value), threshold=MOST_ENTRIES, separator=", ", formatter=digits
    )
    return (
        _("{array}  shape {shape}").format(array=text, shape=np.shape(value))
        if np.ndim(value)
        else text
    )
