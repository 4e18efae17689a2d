"""Name a cause only when a known mistake or an experiment has shown it."""

import inspect
import itertools
import re
import tomllib
import traceback
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from lessons_lib.language import _

from .dependence import ignored_inputs
from .known import Cause, known_mistake
from .running import NeverEnds, Run, alike, length, own_frames, run, same
from .source import is_stub

if TYPE_CHECKING:
    from .exercise import Exercise

WORDS = tomllib.loads(Path(__file__).with_name("causes.toml").read_text(encoding="utf-8"))
FEWEST_NUMBERS = 3  # fewer than this can share a ratio by chance
SCALES = {  # by the constant and the power of m
    (1.0, 0): [],
    (0.0, 0): ["always-zero"],
    (-1.0, 0): ["sign-flipped"],
    (1.0, 1): ["sum-for-mean"],
    (1.0, -1): ["divided-by-m-twice"],
    (-1.0, 1): ["sign-flipped", "sum-for-mean"],
    (-1.0, -1): ["sign-flipped", "divided-by-m-twice"],
}
OF_AN_UPDATE = {"sign-flipped": "ascent", "always-zero": "not-updated"}
ERRORS = {  # those that can be put in plainer words
    "endless-recursion": "^RecursionError",
    "exits": "^SystemExit",
    "overflow": "^OverflowError: math range",
    "outside-domain": "^ValueError: (math domain error|expected a (positive|nonnegative) input)",
    "divides-by-zero": "^ZeroDivisionError",
    "not-callable": "'(numpy.ndarray|numpy.float64|float|int|tuple|list)' object is not callable",
    "function-in-arithmetic": "operand type.*'(function|numpy.ufunc|builtin_function_or_method)'",
    "shapes-do-not-fit": "could not be broadcast together|mismatch in its core dimension|aligned",
    "scalars-only": "truth value of an array|arrays can be converted to Python|define __round__",
    "sequence-in-arithmetic": "multiply sequence by non-int|unsupported operand.*'(tuple|list)'",
}
NOT_ATTEMPTED = Cause("not-attempted", "")


def cause(kind: str, **details: Any) -> Cause:
    return Cause(kind, _(WORDS[kind]).format(**details))


def error_cause(function: Callable, error: BaseException) -> Cause:
    """The error in plain words. What led to it is left to the search for an edit."""
    own = [frame.f_code for frame, line in own_frames(function, error)]
    innermost = [frame.f_code for frame, line in traceback.walk_tb(error.__traceback__)][-1:]
    if isinstance(error, NotImplementedError) and own and own[-1:] == innermost:
        if own[-1] is not own[0]:
            return cause("helper-not-written", helper=own[-1].co_name)
        return NOT_ATTEMPTED if is_stub(function) else cause("stub-left-in")
    if isinstance(error, NameError) and error.name:
        return cause("undefined-name", missing=error.name)
    if isinstance(error, AttributeError) and error.name:
        owner = getattr(error.obj, "__name__", type(error.obj).__name__)
        return cause("no-such-attribute", owner=owner, missing=error.name)
    text = f"{type(error).__name__}: {error}"
    if own and "float" in own[-1].co_names:  # it fails like math.exp, but often for want of a sum
        text = text.replace("arrays can be converted", "")
    return cause(
        next((kind for kind in ERRORS if re.search(ERRORS[kind], text)), "raises-an-error")
    )


class Inquiry:
    """Experiments on a function whose `runs` are the examples, and the edges up to a failure."""

    def __init__(self, exercise: "Exercise", function: Callable, runs: list[Run]) -> None:
        self.exercise, self.function, self.runs = exercise, function, runs
        self.failed = next(one for one in runs if not one.passed)

    def causes(self) -> list[Cause]:
        """A change to an input, and the findings of the first experiment that has any."""
        changed = ", ".join(self.exercise.parameters[k] for k in self.failed.changed())
        found = [cause("changes-its-input", changed=changed)] if changed else []
        if self.failed.got and all(self.failed.right_parts()):
            return found
        if isinstance(self.failed.error, NeverEnds):  # each experiment would wait for it again
            return [*found, cause("never-ends")]
        experiments = [self._signature, self._memory, self._integers, self._order, self._known]
        experiments += [self._form, self._scale, self._arrangement, self._exchanged, self._ignored]
        findings = (experiment() for experiment in experiments)
        return found + next(filter(None, findings), [])

    def _signature(self) -> list[Cause]:
        wanted = self.exercise.parameters
        try:
            given = list(inspect.signature(self.function).bind(*wanted).arguments)
        except TypeError:
            return [cause("wrong-parameters", parameters=", ".join(wanted))]
        except ValueError:  # some built-in functions have no signature
            return []
        swapped = given != wanted and sorted(given) == sorted(wanted)
        return [cause("swapped-arguments", parameters=", ".join(wanted))] if swapped else []

    def _memory(self) -> list[Cause]:
        answered = [one for one in self.runs if one.got]
        steady = all(alike(run(self.function, one.case).got, one.got) for one in answered)
        return [] if steady else [cause("remembers-between-calls")]

    def _integers(self) -> list[Cause]:
        def passes_as(wider: type, kinds: str, one: Run) -> bool:
            arguments: tuple = tuple(
                a.astype(wider) if isinstance(a, np.ndarray) and a.dtype.kind in kinds else a
                for a in one.case.arguments
            )
            case = replace(one.case, arguments=arguments, may_raise=False)
            return run(self.function, case).passed

        for wider, kinds, name in (int, "u", "uint8-wraps-round"), (float, "iu", "integer-buffer"):
            if all(passes_as(wider, kinds, one) for one in self.runs if not one.passed):
                return [cause(name)]
        return []

    def _form(self) -> list[Cause]:
        if self.failed.error:
            return [error_cause(self.function, self.failed.error)]
        odd = [one for one in self.runs if not one.got and not one.error]
        if odd and odd[0].returned is None:
            return [cause("returns-nothing")]
        kind = "wrong-return" if len(self.exercise.parts) > 1 else "not-numbers"
        return [cause(kind, parts=", ".join(self.exercise.parts))] if odd else []

    def _exchanged(self) -> list[Cause]:
        def passes(one: Run, j: int, k: int) -> bool:
            arguments = list(one.case.arguments)
            arguments[j], arguments[k] = arguments[k], arguments[j]
            return run(self.function, replace(one.case, arguments=tuple(arguments))).passed

        names = self.exercise.parameters
        for j, k in itertools.combinations(range(len(names)), 2):
            if all(passes(one, j, k) for one in self.runs):
                return [cause("roles-exchanged", one=names[j], other=names[k])]
        return []

    def _order(self) -> list[Cause]:
        parts = self.exercise.parts
        swapped = parts[1:] and all(alike(one.got[::-1], one.case.expected) for one in self.runs)
        return [cause("swapped-results", parts=", ".join(parts))] if swapped else []

    def _known(self) -> list[Cause]:
        telling = [one for one in self.runs if one is self.failed or not one.case.about]
        return known_mistake(self.exercise, telling)

    def _scale(self) -> list[Cause]:
        """The parts that are always the right ones times a constant and a power of m."""
        if self.failed.case.about or not all(one.got for one in self.runs):
            return []
        place = self.exercise.longest
        sizes = np.array([length(one.case.arguments[place]) for one in self.runs], float)
        found = []
        for k, part in enumerate(map(_, self.exercise.parts)):
            if any(one.got[k].shape != one.case.expected[k].shape for one in self.runs):
                continue
            got = np.concatenate([np.ravel(one.got[k] - one.case.starts[k]) for one in self.runs])
            right = [np.ravel(one.case.expected[k] - one.case.starts[k]) for one in self.runs]
            factor, power = _factor_and_power(got, right, sizes)
            kinds = SCALES.get((factor, power), ["wrong-scale" if power else "constant-factor"])
            if self.exercise.is_update:
                kinds = [OF_AN_UPDATE.get(kind, kind) for kind in kinds]
                part = _("change in {part}").format(part=part)
            formula = f"{factor:g}" + ("", " × m", " / m")[power]
            longest = self.exercise.parameters[place]
            found += [cause(kind, part=part, factor=formula, longest=longest) for kind in kinds]
        return found

    def _arrangement(self) -> list[Cause]:
        def entries(parts: list) -> list:
            return [np.sort(part, axis=None) for part in parts]

        fits = all(alike(entries(one.got), entries(one.case.expected)) for one in self.runs)
        return [cause("wrong-arrangement")] if fits and not self.failed.case.about else []

    def _ignored(self) -> list[Cause]:
        if self.failed.case.about or not all(one.shapes_fit() for one in self.runs):
            return []
        ignored = list(ignored_inputs(self.exercise, self.function, self.runs[1:]))
        if unused := [name for name, parts, is_used in ignored if not is_used]:
            return [cause("argument-unused", unused=", ".join(unused))]
        names = [_(name) for name in self.exercise.parts]
        return [
            cause("input-has-no-effect", input=name, parts=", ".join(names[k] for k in parts))
            for name, parts, is_used in ignored
        ]


def _factor_and_power(got: np.ndarray, right: list, sizes: np.ndarray) -> tuple[float, int]:
    """The c and k for which got = c * size**k * right in every example; (1, 0) if none fit."""
    if not got.any() and any(values.any() for values in right):
        return 0, 0
    for power in (0, 1, -1):
        scaled = np.concatenate([values * size**power for values, size in zip(right, sizes)])
        factor = got @ scaled / (scaled @ scaled)
        if np.count_nonzero(got) >= FEWEST_NUMBERS and same(got / factor, scaled):
            return float(f"{factor:.4g}"), power
    return 1, 0
