"""Search for one or two small edits that make a learner's function pass."""

import heapq
import itertools
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..arguments import unchecked
from .edits import Editor, in_turn
from .known import Cause, known_mistake
from .promise import Promise, Trial, predicted_pairs
from .rewriting import rewrites, values_in
from .running import Case, Limit, NeverEnds, Run, attempt, length, overheard, same
from .source import Line, Program
from .splices import Edit, Edits

if TYPE_CHECKING:
    from .exercise import Exercise

# Many edits make a loop endless, so the smallest example is cut short sooner than the rest.
HASTY, FIRM = Limit(most=600, least=20, seconds=0.004), Limit(most=5_000, least=20, seconds=0.04)
SHARE_FOR_SINGLES = 0.6  # of the time; the rest is kept for pairs
FIRST_EDITS = 40  # the number that get a search for a second edit
LONGEST_ARRAY = 300  # an edit may broadcast it to a square or a cube


class Mark(NamedTuple):
    line: Line
    start: int
    end: int


class Repair(NamedTuple):
    marks: list[Mark]
    still_fails: Case | None = None  # an edge, when the edit mends only the ordinary inputs
    leaves: Cause | None = None  # a known mistake, when the edit mends all else


def find_repair(
    exercise: "Exercise", function: Callable, failed: Run, deadline: float
) -> Repair | None:
    """Where to change `function`, if that is found before `time.process_time` is `deadline`."""
    program = Program(function)
    data = [*failed.case.arguments, *program.variables.values()]
    if not program.can_be_edited or max(map(length, data), default=0) > LONGEST_ARRAY:
        return None
    with overheard(), np.errstate(all="ignore"):
        return Search(exercise, program, failed, deadline).repair()


class Search:
    def __init__(self, exercise: "Exercise", program: Program, failed: Run, deadline: float):
        self.exercise, self.program, self.failed = exercise, program, failed
        self.deadline = deadline
        self.cases = sorted(exercise.cases, key=lambda case: case is not failed.case)
        constants = getattr(getattr(exercise.reference, "__code__", None), "co_consts", ())
        numbers = [
            repr(k)
            for k in constants
            if isinstance(k, int | float) and 0 < k < LONGEST_ARRAY and k not in (1, 2)
        ]
        self.editor = Editor(program.text, f"len({exercise.parameters[exercise.longest]})", numbers)
        self.words = list(self._own(self.editor.words()))
        self.retypings = list(self._own(self.editor.retypings()))
        self.singles: dict[Edit, Trial] = {}
        self.shared_lines: set[int] = set()  # they go into a part of the result that is right
        self.halfway: Repair | None = None

    def repair(self) -> Repair | None:
        start = self._trial(())
        if not start or not _same_outcome(start.last, self.failed):
            return None  # the source is not that of the function that ran
        for edits in _until(self.deadline, self._candidates(start)):
            if any(a.clashes(b) for a, b in itertools.combinations(edits, 2)):
                continue
            with unchecked():  # quicker; but a pass must hold with the library's checks too
                trial = self._trial(edits)
            if trial and trial.last.passed:
                trial = self._trial(edits)
            if trial and trial.last.passed:
                return Repair(self._marks(edits))
            if trial and len(edits) == 1:
                self._remember(trial)
        return self.halfway

    def _remember(self, trial: Trial) -> None:
        self.singles[trial.edits[0]] = trial
        parts = zip(self.failed.right_parts(), trial.last.right_parts())
        if not trial.passed and (True, False) in parts:
            self.shared_lines.add(self._line(trial.edits[0]))

    def _line(self, edit: Edit) -> int:
        return self.program.text.count("\n", 0, edit.start)

    def _find_halfway(self, promise: Promise) -> Repair | None:
        """One edit that leaves only an edge to mend; or else only a known mistake."""
        if self.failed.case.about:
            return None
        singles = self.singles.values()
        for edits in _until(self.deadline, (t.edits for t in singles if t.last.case.about)):
            if (trial := self._trial(edits)) and trial.last.case.about:
                return Repair(self._marks(edits), still_fails=trial.last.case)
        # An edit that can wipe out a value could put a known mistake in the place of another.
        gentle = (trial for trial in singles if trial.edits[0].gentle)
        for trial in _until(self.deadline, filter(promise.looks_known, gentle)):
            function = self.program.build(trial.edits)
            runs = [attempt(function, case, FIRM) for case in self.cases if not case.about]
            if all(one.got for one in runs) and (known := known_mistake(self.exercise, runs)):
                return Repair(self._marks(trial.edits), leaves=known[0])
        return None

    def _trial(self, edits: Edits) -> Trial | None:
        """The run on each case up to a failure. The first is where most edits fail."""
        try:
            function = self.program.build(edits)
        except (Exception, NeverEnds):  # many edits are not even Python
            return None
        cases = self.cases
        if edits[1:] and edits[0] in self.singles:
            cases = sorted(cases, key=lambda case: case is not self.singles[edits[0]].last.case)
        for passed, case in enumerate(cases):
            result = attempt(function, case, HASTY if case is self.exercise.cases[0] else FIRM)
            if not result.passed:
                result.error = result.error and result.error.with_traceback(None)  # frees memory
                return Trial(edits, passed, result)
        return Trial(edits, len(self.cases), result)

    def _candidates(self, start: Trial) -> Iterator[Edits]:
        now = time.process_time()
        yield from _until(now + SHARE_FOR_SINGLES * (self.deadline - now), self._further(start))
        promise = Promise(self.exercise, start.last)
        self.halfway = self._find_halfway(promise)
        yield from predicted_pairs(start.last, self.singles.values())
        ranked = sorted(self.singles.values(), key=promise, reverse=True)
        distinct: dict[tuple, Trial] = {}
        for trial in ranked:
            distinct.setdefault(trial.outcome(), trial)
        distinct.pop(start.outcome(), None)
        best = list(distinct.values())[:FIRST_EDITS]
        yield from _by_rank([self._repeated(start, ranked), *map(self._further, best)])

    def _further(self, trial: Trial) -> Iterator[Edits]:
        """The trial's edits with each edit that might be added to them."""
        rest = in_turn(self.retypings, self._rewrites(trial))
        later = []
        for edit in itertools.chain(self.words, rest):  # a word marks a slip most exactly
            if not trial.edits and self._line(edit) in self.shared_lines:
                later.append((edit,))
            else:
                yield (*trial.edits, edit)
        yield from later

    def _rewrites(self, trial: Trial) -> Iterator[Edit]:
        values = values_in(self.program, self.editor, trial.edits, trial.last.case)
        yield from rewrites(self.editor, values, trial.last.shapes_fit())

    def _repeated(self, start: Trial, trials: list[Trial]) -> Iterator[Edits]:
        """The same change in two places where the same code stands."""
        alike: dict[tuple, list[Edit]] = defaultdict(list)
        for (edit,), _, result in trials:
            if result.error is None or type(result.error) is type(start.last.error):
                change = self.program.text[edit.start : edit.end], *(s.text for s in edit.splices)
                yield from ((other, edit) for other in alike[change])
                alike[change].append(edit)

    def _own(self, edits: Iterable[Edit]) -> Iterator[Edit]:
        return (edit for edit in edits if self.program.locate(edit.start)[0])

    def _marks(self, edits: Edits) -> list[Mark]:
        marks = []
        for edit in sorted(edits):
            line, start = self.program.locate(edit.start)
            assert line
            marks.append(Mark(line, start, min(start + edit.end - edit.start, len(line.text))))
        return marks


def _by_rank(streams: list[Iterator[Edits]]) -> Iterator[Edits]:
    """The streams merged, so that the kth gets 1/k as many turns as the first."""
    timed = (zip(itertools.count(k, k), stream) for k, stream in enumerate(streams, 1))
    return (edits for _, edits in heapq.merge(*timed, key=lambda turn: turn[0]))


def _until(deadline: float, items: Iterator) -> Iterator:
    return itertools.takewhile(lambda item: time.process_time() < deadline, items)


def _same_outcome(this: Run, that: Run) -> bool:
    return type(this.error) is type(that.error) and all(map(same, this.got, that.got))
