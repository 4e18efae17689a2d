"""Put a function through an exercise, and word the verdict."""

import contextlib
import copy
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from lessons_lib.language import _

from .causes import NOT_ATTEMPTED, Inquiry, cause, error_cause
from .evidence import Rows, call_rows, error_rows, marked_lines, table
from .known import Cause
from .repair import Repair, find_repair
from .running import NeverEnds, Run, own_frames, run
from .verdict import Verdict

if TYPE_CHECKING:
    from .exercise import Challenge, Exercise

SEARCH_SECONDS = 0.42  # of processor time, which keeps a whole check under half a second


def judge_function(name: str, exercise: "Exercise", function: Any) -> Verdict:
    deadline = time.process_time() + SEARCH_SECONDS
    if not callable(function):
        return _rejection(name, exercise.section, [cause("not-a-function", name=name)], [])
    runs = _runs(exercise, function)
    failed = next((one for one in runs if not one.passed), None)
    _debug(function, [one for one in [failed, *runs] if one and one.heard.paused])
    if failed is None:
        return Verdict(name=name, right=True, advice=_remarks(runs))
    with np.errstate(all="ignore"):
        found = Inquiry(exercise, function, runs).causes()
    if NOT_ATTEMPTED in found:
        return _rejection(name, exercise.section, found, [])
    repair = find_repair(exercise, function, failed, deadline)
    if repair:  # the line says more than a symptom does
        found = [one for one in found if one.name != "input-has-no-effect"]
    if repair and repair.leaves and found:  # the function as it stands has been explained
        repair = None
    verdict = _rejection(name, exercise.section, found, call_rows(exercise, function, failed))
    if failed.case.about:
        words = _("It is right on ordinary inputs, but not on {edge}.")
        verdict.advice.insert(0, words.format(edge=_(failed.case.about)))
    if repair:
        verdict.advice.append(_repair_words(repair))
        verdict.evidence = marked_lines(repair.marks) + verdict.evidence
        if repair.leaves:
            verdict.mistake = repair.leaves.name
        elif not repair.still_fails:
            verdict.line = repair.marks[0].line.number
    elif not found:
        verdict.advice.append(
            _("The checker cannot tell why. Work through the call below by hand.")
        )
    return verdict


def judge_challenge(name: str, challenge: "Challenge", function: Any) -> Verdict:
    if not callable(function):
        return _rejection(name, challenge.section, [cause("not-a-function", name=name)], [])
    try:
        score = challenge.measure(function)
    except (Exception, SystemExit) as error:
        found = (
            error_cause(function, error)
            if own_frames(function, error)
            else cause("cannot-be-scored")
        )
        rows = [] if found == NOT_ATTEMPTED else error_rows(function, error)
        return _rejection(name, challenge.section, [found], rows)
    right = bool(score >= challenge.at_least)
    report = _(challenge.report).format(score=score, goal=challenge.at_least)
    return Verdict(
        name=name, right=right, advice=[report], section="" if right else challenge.section
    )


def _runs(exercise: "Exercise", function: Callable) -> list[Run]:
    """The examples, the first of them twice to show up any memory; then edges until one fails."""
    runs: list[Run] = []
    for case in [exercise.cases[0], *exercise.cases]:
        failures = [one for one in runs if not one.passed]
        if failures and (case.about or isinstance(failures[-1].error, NeverEnds)):
            break
        runs.append(run(function, case))
    return runs


def _debug(function: Callable, paused: list[Run]) -> None:
    """Let a breakpoint stop one call in the open: the call that failed, if it reached one."""
    if paused:
        with contextlib.suppress(Exception):  # its own error, or quitting the debugger
            function(*copy.deepcopy(paused[0].case.arguments))


def _remarks(runs: list[Run]) -> list[str]:
    remarks = []
    for one in runs:
        edge = _(one.case.about)
        if one.error:
            remarks.append(
                _("It raises an error on {edge}, which this exercise allows.").format(edge=edge)
            )
        elif edge and any("overflow" in str(warning.message) for warning in one.heard.warned):
            words = _(
                "NumPy warns of an overflow on {edge}. Your answer survives it, but the formula "
                "can be arranged so that there is no warning."
            )
            remarks.append(words.format(edge=edge))
    return remarks


def _repair_words(repair: Repair) -> str:
    if repair.still_fails:
        words = _(
            "One small change at the marked place would make it right on ordinary inputs, "
            "though not yet on {edge}."
        )
        return words.format(edge=_(repair.still_fails.about))
    if repair.leaves:
        words = _("One small change at the marked place would leave only this fault. {message}")
        return words.format(message=repair.leaves.message)
    if len(repair.marks) == 1:
        return _("One small change at the marked place would make it right.")
    return _("{count} small changes in the marked code would make it right.").format(
        count=len(repair.marks)
    )


def _rejection(name: str, section: str, found: list[Cause], rows: Rows) -> Verdict:
    return Verdict(
        name=name,
        mistake="+".join(dict.fromkeys(one.name for one in found)) or None,
        section=next((one.section for one in found if one.section), section),
        advice=[one.message for one in found if one.message],
        evidence=table(rows),
    )
