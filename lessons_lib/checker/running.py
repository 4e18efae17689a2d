"""Call a learner's function once, and record what happens."""

import copy
import dis
import functools
import inspect
import io
import itertools
import pdb
import sys
import time
import traceback
import warnings
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

TOLERANCE = 1e-5  # relative; float32 and an epsilon of 1e-7 both pass
MATCH = 1e-4  # for comparing two wrong results; loose enough to see through a tiny epsilon
ROUNDING = 1e-13  # what is left after nudging an input and putting it back
AS_GOOD_AS_INFINITE = 10  # an epsilon turns an infinite loss into a merely large one
DECIMALS = 6  # enough to tell results apart, and to look past rounding
JUMP_TO_ITSELF = bytes([dis.opmap["JUMP_BACKWARD"], 1])


class Limit(NamedTuple):
    """A call is stopped after `most` lines, or once it is past both `least` lines and `seconds`."""

    most: int = 50_000
    least: int = 5_000  # more than a right answer written as loops, so a slow machine is no risk
    seconds: float = 0.2


PATIENT = Limit()


class NeverEnds(BaseException):
    """Not an Exception, so that a learner's `except Exception` cannot swallow it."""


@dataclass
class Case:
    arguments: tuple
    expected: list[np.ndarray]
    starts: Sequence  # what each part of the result is measured from
    about: str  # empty for an ordinary example
    tolerance: float
    may_raise: bool

    def __post_init__(self) -> None:
        self.bounds = []
        for part in self.expected:
            slack = self.tolerance * (np.nan_to_num(abs(part), posinf=0) + 0.1)
            low = np.where(part == np.inf, AS_GOOD_AS_INFINITE, part - slack)
            self.bounds.append((low, part + slack))


@dataclass
class Heard:
    """What a function did besides returning."""

    printed: io.StringIO = field(default_factory=io.StringIO)
    warned: list[warnings.WarningMessage] = field(default_factory=list)
    paused: bool = False


@dataclass
class Run:
    case: Case
    arguments: list  # as the function left them
    returned: Any = None
    got: list[np.ndarray] = field(default_factory=list)  # empty unless it is the parts asked for
    error: BaseException | None = None
    heard: Heard = field(default_factory=Heard)

    def right_parts(self) -> list[bool]:
        return [
            got.shape == low.shape and bool(((low <= got) & (got <= high)).all())
            for got, (low, high) in zip(self.got, self.case.bounds)
        ]

    def shapes_fit(self) -> bool:
        return [part.shape for part in self.got] == [part.shape for part in self.case.expected]

    def changed(self) -> list[int]:
        """The places of the arguments that it altered by more than rounding."""
        pairs = enumerate(zip(self.case.arguments, self.arguments))
        return [
            k for k, (old, new) in pairs if not callable(old) and not same(old, new, ROUNDING, 0)
        ]

    @functools.cached_property
    def passed(self) -> bool:
        if self.error:
            return self.case.may_raise and isinstance(self.error, Exception)
        return bool(self.got) and all(self.right_parts()) and not self.changed()


def same(this: Any, that: Any, relative: float = MATCH, least: float = MATCH / 10) -> bool:
    try:
        if np.shape(this) != np.shape(that):
            return False
        return np.array_equal(this, that) or np.allclose(this, that, relative, least, True)
    except (TypeError, ValueError):  # text or ragged lists, which a teacher's example may hold
        return repr(this) == repr(that)


def alike(these: list, those: list) -> bool:
    return len(these) == len(those) and all(map(same, these, those))


def fingerprint(value: Any) -> tuple:
    """Equal for values that are alike in kind, shape and numbers."""
    try:
        array = np.asarray(value)
        numbers = (array + 0.0).round(DECIMALS) + 0.0  # adding 0 turns -0 into 0
    except (TypeError, ValueError):
        return (id(value),)
    return isinstance(value, list | tuple), array.dtype.kind, array.shape, numbers.tobytes()


def as_parts(returned: Any, count: int) -> list[np.ndarray]:
    """A result as `count` arrays of floats, or an empty list if it is nothing of the kind."""
    try:
        parts = [returned] if count == 1 else [returned[k] for k in range(len(returned))]
        if any(part is None or np.asarray(part).dtype.kind not in "biufO" for part in parts):
            return []
        return [np.asarray(part).astype(float) for part in parts] if len(parts) == count else []
    except Exception:  # converting a learner's object runs that object's own code
        return []


def length(value: Any) -> int:
    return len(value) if isinstance(value, list) or getattr(value, "shape", None) else 0


def home_of(function: Callable) -> dict | None:
    """The global variables that the function shares with the learner's other functions."""
    return getattr(inspect.unwrap(function), "__globals__", None)


def own_frames(function: Callable, error: BaseException) -> list[tuple[FrameType, int]]:
    """The learner's functions that were running at the error, outermost first, and their lines."""
    frames = traceback.walk_tb(error.__traceback__)
    return [(frame, line) for frame, line in frames if frame.f_globals is home_of(function)]


def attempt(function: Callable, case: Case, limit: Limit = PATIENT) -> Run:
    """Call `function` on a copy of the case's arguments. Only an interrupt escapes."""
    copies = [a.copy() if isinstance(a, np.ndarray) else copy.deepcopy(a) for a in case.arguments]
    result = Run(case, copies)
    try:
        with loop_guard(home_of(function), limit):
            result.returned = function(*copies)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        result.error = error
    result.got = [
        mine.reshape(right.shape) if mine.size == right.size == 1 else mine
        for mine, right in zip(as_parts(result.returned, len(case.expected)), case.expected)
    ]
    return result


def run(function: Callable, case: Case) -> Run:
    with overheard() as heard:
        result = attempt(function, case)
    result.heard = heard
    return result


@contextmanager
def overheard() -> Iterator[Heard]:
    """Record prints, NumPy's warnings and breakpoints, in place of showing them."""
    heard, hooks = Heard(), (sys.breakpointhook, pdb.set_trace)
    sys.breakpointhook = pdb.set_trace = lambda *args, **options: setattr(heard, "paused", True)
    try:
        with (
            redirect_stdout(heard.printed),
            redirect_stderr(heard.printed),
            warnings.catch_warnings(record=True, action="ignore") as heard.warned,
            np.errstate(all="warn", under="ignore"),
        ):
            warnings.simplefilter("always", RuntimeWarning)
            yield heard
    finally:
        sys.breakpointhook, pdb.set_trace = hooks


@contextmanager
def loop_guard(home: dict | None, limit: Limit = PATIENT) -> Iterator[None]:
    """Stop an endless loop by tracing it, with no need of threads or signals."""
    lines, deadline = itertools.count(), time.process_time() + limit.seconds
    previous, watched = sys.gettrace(), []

    def trace(frame: FrameType, event: str, _: Any) -> Any:
        if frame.f_globals is not home and frame.f_globals.get("__name__") != "__main__":
            return None
        if event == "call":  # in Python 3.11, `while True: pass` never starts a new line
            frame.f_trace_opcodes = JUMP_TO_ITSELF in frame.f_code.co_code
        count = next(lines)
        if count > limit.most or (count > limit.least and time.process_time() > deadline):
            raise stop(frame)
        return trace

    def stop(frame: FrameType) -> NeverEnds:
        """Raising ends the tracing, so it is resumed if a bare `except` discards the error."""

        def resume(_: Any) -> None:
            frame.f_trace = trace
            sys.settrace(trace)

        error = NeverEnds()
        watched.append(weakref.ref(error, resume))
        return error

    sys.settrace(trace)
    try:
        yield
    finally:
        watched.clear()
        sys.settrace(previous)
