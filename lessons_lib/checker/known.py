"""Recognise a known mistake: one that does just what the learner's function did."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lessons_lib.language import _

from .running import Run, alike, run

if TYPE_CHECKING:
    from .exercise import Exercise


class Cause(NamedTuple):
    name: str
    message: str
    section: str = ""


def known_mistake(exercise: "Exercise", runs: list[Run]) -> list[Cause]:
    """The first to give the same error, or the same numbers in the wrong parts, or else in one."""
    wrong = sorted({k for one in runs for k, right in enumerate(one.right_parts()) if not right})
    for parts in [wrong, *([k] for k in wrong if len(wrong) > 1)]:
        for mistake in exercise.mistakes:
            if all(_reproduces(mistake.function, one, parts) for one in runs):
                message = _(mistake.message)
                if 0 < len(parts) < len(exercise.parts):
                    names = ", ".join(exercise.parts[k] for k in parts)
                    message = _("In {parts}: {message}").format(parts=names, message=message)
                return [Cause(mistake.name, message, mistake.section)]
    return []


def _reproduces(mistake: Callable, one: Run, parts: list[int]) -> bool:
    known = run(mistake, one.case)
    if one.error:
        return repr(known.error) == repr(one.error)
    if not known.got or not one.got or (known.passed and not one.passed):
        return False
    theirs, ours = ([result.got[k] for k in parts] for result in (one, known))
    if all(np.isfinite(part).all() for part in ours):
        return alike(theirs, ours)
    # Any slip can give NaN, so it counts only at an edge, and with the same warnings.
    finite = [[np.where(np.isfinite(p), p, np.nan) for p in got] for got in (theirs, ours)]
    return bool(one.case.about) and alike(*finite) and _events(known) <= _events(one)


def _events(one: Run) -> set[str]:
    """Which of overflow, divide and invalid NumPy reported."""
    return {str(warning.message).partition(" ")[0] for warning in one.heard.warned}
