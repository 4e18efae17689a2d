"""`check(name, answer)` tests a learner's answer and says what is known to be wrong with it."""

from typing import Any

from lessons_lib.language import _

from .derivation import Derivation
from .exercise import Challenge, Edge, Exercise, Mistake
from .files import COURSE, find, load, names
from .verdict import Verdict, print_safely

__all__ = ["check", "tally", "Verdict", "Exercise", "Edge", "Mistake", "Challenge"]
__all__ += ["Derivation", "COURSE", "find", "load", "names"]

_passed: dict[str, bool] = {}  # by each exercise's latest check


def check(name: str, answer: Any) -> Verdict:
    """Test a function or a derivation as the answer to `name`; show the verdict and return it."""
    exercise = find(name) if isinstance(name, str) else None
    verdict = exercise.judge(name, answer) if exercise else _unknown(name)
    _passed[verdict.name] = verdict.right
    verdict.show()
    return verdict


def tally(*exercises: str) -> None:
    """Say how many of these exercises passed their latest check, and which are left."""
    left = [name for name in exercises if not _passed.get(name)]
    count = _("{passed} of {total} passed.")
    print_safely(count.format(passed=len(exercises) - len(left), total=len(exercises)))
    if left:
        print_safely(_("Not passed yet: {names}.").format(names=", ".join(left)))


def _unknown(name: Any) -> Verdict:
    advice = _("If this is homework, your teacher has its check, and will run it when marking.")
    if not isinstance(name, str):
        advice = _('Give the name first, in quotes, as in check("sigmoid", sigmoid).')
    known = _("The exercises that can be checked here are: {names}.")
    return Verdict(
        name=getattr(name, "__name__", str(name)),
        mistake="unknown-exercise",
        status=_("{name}: not checked, because there is no check of that name here."),
        advice=[advice, known.format(names=", ".join(names()))],
    )
