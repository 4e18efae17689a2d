"""Put a function through an exercise's cases, and word the verdict."""

import functools
import inspect
import linecache
import traceback
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from .catalogue import CAUSES
from .errors import explain_error
from .exercise import Case, Exercise
from .running import Run, run
from .values import Finding, explain_values, finding, same
from .verdict import Verdict

# Findings that say what went wrong but not why, so that a further search is worth its time.
SYMPTOMS = ("", "nan", "infinite", "log-of-negative", "log-of-non-positive")


def judge(name: str, exercise: Exercise, function: Any) -> Verdict:
    if not callable(function):
        return _rejection(name, exercise, [finding("not-a-function", name=name)])
    runs: list[Run] = []
    for args in [exercise.examples[0], *exercise.examples]:  # the repeat shows up any memory
        runs.append(run(exercise, function, Case(args)))
        if runs[-1].error:
            break
    if isinstance(runs[0].error, NotImplementedError):
        return Verdict(name=name, mistake="not-attempted")
    if failed := [one for one in runs if not one.right or one.changed]:
        findings = _mutation(runs) + _explain_ordinary(exercise, function, runs)
        return _rejection(name, exercise, findings, failed[-1])

    remarks = []
    for edge in exercise.all_edges:
        runs.append(last := run(exercise, function, edge))
        if last.error and edge.may_raise:
            remarks.append(f"It raises an error on {edge.about}, which this exercise allows.")
        elif not last.right or last.changed:
            findings = _mutation([last]) or _explain_edge(exercise, function, last)
            return _rejection(name, exercise, findings, last)
    if any("overflow" in one.warned for one in runs):
        section, message = CAUSES["overflow-warning"]
        remarks += [message, _pointer(section)]
    return Verdict(name=name, right=True, advice=remarks)


def _mutation(runs: list[Run]) -> list[Finding]:
    changed = sorted({name for one in runs for name in one.changed})
    return [finding("changes-its-input", changed=" and ".join(changed))] if changed else []


def _explain_ordinary(exercise: Exercise, function: Callable, runs: list[Run]) -> list[Finding]:
    if all(one.right for one in runs):
        return []
    call = f"({', '.join(exercise.parameters)})"
    if _remembers(runs, run(exercise, function, runs[0].case)):
        return [finding("remembers-between-calls")]
    if _parameters_reordered(exercise, function):
        return [finding("swapped-arguments", call=call)]
    if runs[-1].error:
        # With integer labels, a change in place raises before it can be seen as a change.
        found = explain_error(runs[-1], call)
        if isinstance(runs[-1].error, TypeError):
            found = _mutation([_run_on_floats(exercise, function, runs[-1].case)]) or found
    elif any(one.returned is None for one in runs):
        return [finding("returns-nothing")]
    elif not all(one.got for one in runs):
        name = "wrong-return" if len(exercise.parts) > 1 else "not-numbers"
        return [finding(name, parts=", ".join(exercise.parts))]
    else:
        found = explain_values(exercise, runs[1:])
    if all(cause in SYMPTOMS for cause, _ in found):
        if _right_when_swapped(exercise, function):
            return [finding("swapped-arguments", call=call)]
        return _explain_unused(exercise, function, runs) or found
    return found


def _explain_unused(exercise: Exercise, function: Callable, runs: list[Run]) -> list[Finding]:
    """Find an argument that should change the result and does not."""
    if runs[-1].error or not np.isfinite(runs[0].got[0]).all():
        return []

    def rerun(one: Run, place: int, change: Callable) -> Run:
        args = [change(arg) if k == place else arg for k, arg in enumerate(one.case.args)]
        return run(exercise, function, Case(tuple(args)))

    for place, (name, value) in enumerate(zip(exercise.parameters, runs[0].case.args)):
        if name != "y" and np.asarray(value).dtype != float:
            continue
        pairs = [(one, rerun(one, place, lambda arg: 1 - arg)) for one in runs[1:3]]
        matters = any(not same(a.expected[:1], b.expected[:1]) for a, b in pairs)
        if matters and all(same(a.got[:1], b.got[:1]) for a, b in pairs):
            if name != "b":
                return [finding("argument-unused", name=name)]
            # With no bias to forget, any second mistake stands alone.
            again = [rerun(one, place, lambda b: 0 * b) for one in runs[1:]]
            more = all(one.got for one in again) and not all(one.right for one in again)
            return [finding("bias-forgotten"), *(explain_values(exercise, again) if more else [])]
    return []


def _remembers(runs: list[Run], afterwards: Run) -> bool:
    """The same call gave two answers, or a different call was given the first one's answer."""
    if len(runs) < 3 or not runs[0].got:
        return len(runs) == 2  # only the repeat raised
    first, repeat, other = runs[:3]
    stale = first.right and not other.right and same(first.got, other.got)
    return stale or not all(same(first.got, later.got) for later in (repeat, afterwards))


def _parameters_reordered(exercise: Exercise, function: Callable) -> bool:
    try:
        names = list(inspect.signature(function).parameters)
    except (TypeError, ValueError):  # some built-in functions have no signature
        return False
    return names != exercise.parameters and sorted(names) == sorted(exercise.parameters)


def _right_when_swapped(exercise: Exercise, function: Callable) -> bool:
    """Whether a function of two arguments is right when they change places."""
    case = Case(exercise.examples[0])
    if len(case.args) != 2:
        return False
    return run(exercise, functools.wraps(function)(lambda a, b: function(b, a)), case).right


def _run_on_floats(exercise: Exercise, function: Callable, case: Case) -> Run:
    args = tuple(a.astype(float) if isinstance(a, np.ndarray) else a for a in case.args)
    return run(exercise, function, replace(case, args=args))


def _explain_edge(exercise: Exercise, function: Callable, failed: Run) -> list[Finding]:
    edge = failed.case
    if _run_on_floats(exercise, function, edge).right:
        unsigned = any(np.asarray(arg).dtype == np.uint8 for arg in edge.args)
        return [finding("uint8-wraps-round" if unsigned else "integer-buffer")]
    if failed.error:
        found = explain_error(failed, "")
        numerical = any(name in ("overflow", "log-of-non-positive") for name, _ in found)
        if not numerical and not isinstance(failed.error, ArithmeticError):
            return found
    elif failed.returned is None:
        return [finding("returns-nothing")]
    elif [part.shape for part in failed.got] != [part.shape for part in failed.expected]:
        return [finding("wrong-shape")]
    elif all(np.isfinite(part).all() for part in failed.got) and "invalid" not in failed.warned:
        return [finding(edge.if_wrong)] if edge.if_wrong else []
    return [finding(edge.if_not_finite)]


def _rejection(
    name: str, exercise: Exercise, findings: list[Finding], failed: Run | None = None
) -> Verdict:
    causes = list(dict.fromkeys(cause for cause, _ in findings if cause))
    advice = [message for _, message in findings]
    if not causes:
        advice.append("The checker cannot tell why. Work through the call below by hand.")
    if failed and failed.case.about:
        advice.insert(0, f"It is right on ordinary inputs, but not on {failed.case.about}.")
    sections = [CAUSES[cause][0] for cause in causes if CAUSES[cause][0]]
    advice.append(_pointer(sections[0] if sections else exercise.section))
    evidence = _evidence(exercise, failed) if failed else ""
    return Verdict(name=name, mistake="+".join(causes) or None, advice=advice, evidence=evidence)


def _pointer(section: str) -> str:
    number, title = section.split(" ", 1)
    return "See lesson {}, section {}: {}.".format(*number.split("."), title)


def _evidence(exercise: Exercise, failed: Run) -> str:
    """The call that failed, and what came of it."""
    rows = [(name, _shown(arg)) for name, arg in zip(exercise.parameters, failed.case.args)]
    if failed.error:
        shapes = zip(exercise.parameters, map(np.shape, failed.case.args))
        if not failed.case.about:
            rows = [("shapes", ", ".join(f"{name} {shape}" for name, shape in shapes if shape))]
        if failed.error_at:
            frame, line = failed.error_at
            source = linecache.getline(frame.f_code.co_filename, line).strip()
            rows.append((f"your line {line}", source or f"in {frame.f_code.co_name}"))
        rows.append(("error", "".join(traceback.format_exception_only(failed.error)).strip()))
    elif not failed.right:
        rows.append(("expected", ", ".join(map(_shown, failed.expected))))
        actual = ", ".join(map(_shown, failed.got)) or f"a {type(failed.returned).__name__}"
        rows.append(("you returned", "None" if failed.returned is None else actual))
    if failed.printed:
        rows.append(("you printed", "\n".join(failed.printed[:1000].splitlines()[:8])))
    width = max(len(label) for label, _ in rows) + 2
    return "\n".join(
        f"{label}:".ljust(width) + text[:1000].replace("\n", "\n" + " " * width)
        for label, text in rows
    )


def _shown(value: Any) -> str:
    if callable(value):
        return str(value.__doc__)
    digits: Any = {"float_kind": "{:.7g}".format}
    return np.array2string(np.asarray(value), threshold=30, separator=", ", formatter=digits)
