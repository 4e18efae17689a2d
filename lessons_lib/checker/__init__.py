"""`check(name, answer)` tests a learner's answer and says what is known to be wrong with it."""

from typing import Any

from .catalogue import EXERCISES
from .files import COURSE, find, load, names
from .judging import judge
from .language import _
from .verdict import Verdict

__all__ = ["COURSE", "Verdict", "check", "find", "load", "names"]


def check(name: str, answer: Any) -> Verdict:
    """Test a function or a derivation as the answer to `name`; show the verdict and return it."""
    exercise = find(name) if isinstance(name, str) else None
    if exercise:
        verdict = exercise.judge(name, answer)
    elif isinstance(name, str) and name in EXERCISES:
        verdict = judge(name, EXERCISES[name], answer)
    else:
        verdict = _unknown(name)
    verdict.show()
    return verdict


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
