"""Search for one or two small edits that make a learner's function pass."""

import itertools
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .edits import Edit, Editor, applied
from .running import Case, Limit, Run, attempt, overheard, same
from .source import Line, Program

if TYPE_CHECKING:
    from .exercise import Exercise

Edits = tuple[Edit, ...]
HASTY = Limit(most=5_000, least=0, seconds=0.01)  # many edits make a loop endless
SHARE_FOR_SINGLES = 0.6  # of the time; the rest is kept for pairs
MOST_PLACES = 4  # the same slip in more places than this is no small change
DECIMALS = 6  # enough to tell results apart, and to look past rounding


class Mark(NamedTuple):
    line: Line
    start: int
    end: int


class Repair(NamedTuple):
    marks: list[Mark]
    still_fails: Case | None = None  # an edge, when the edit mends only the ordinary inputs


class Trial(NamedTuple):
    edits: Edits
    passed: int  # the number of cases before the one that failed
    failed: Run


def find_repair(
    exercise: "Exercise", function: Callable, failed: Run, deadline: float
) -> Repair | None:
    """Where to change `function`, if that can be found before `time.process_time` is `deadline`."""
    program = Program(function)
    if not program.can_be_edited:
        return None
    with overheard(), np.errstate(all="ignore"):
        return Search(exercise, program, failed, deadline).repair()


class Search:
    def __init__(
        self, exercise: "Exercise", program: Program, failed: Run, deadline: float
    ) -> None:
        self.exercise, self.program, self.failed, self.deadline = (
            exercise,
            program,
            failed,
            deadline,
        )
        # Most edits fail where the original did, so that case goes first.
        self.cases = [failed.case, *(case for case in exercise.cases if case is not failed.case)]
        self.singles: list[Trial] = []

    def repair(self) -> Repair | None:
        unedited = self._trial(())
        if not unedited or not _same_outcome(unedited.failed, self.failed):
            return None  # the source is not that of the function that ran
        for edits in self._candidates():
            if time.process_time() > self.deadline:
                break
            trial = self._trial(edits)
            if trial and trial.passed == len(self.cases):
                return Repair(self._marks(edits))
            if trial and len(edits) == 1:
                self.singles.append(trial)
        for trial in self.singles if not self.failed.case.about else []:
            if trial.failed.case.about:
                return Repair(self._marks(trial.edits), trial.failed.case)
        return None

    def _trial(self, edits: Edits) -> Trial | None:
        try:
            function = self.program.build(applied(self.program.text, edits))
        except Exception:  # many edits are not even Python
            return None
        for passed, case in enumerate(self.cases):
            if not (result := attempt(function, case, HASTY)).passed:
                return Trial(edits, passed, result)
        return Trial(edits, len(self.cases), result)

    def _candidates(self) -> Iterator[Edits]:
        editor, now = self._editor(), time.process_time()
        pairs_start = now + SHARE_FOR_SINGLES * (self.deadline - now)
        likely, unlikely = (
            itertools.tee(self._own(editor.likely()))[0],
            self._own(editor.unlikely()),
        )
        tried = []
        for edit in itertools.chain(likely, unlikely):
            if time.process_time() > pairs_start:
                break
            tried.append(edit)
            yield (edit,)
        yield from self._predicted_pairs()
        yield from self._repeated(tried)
        seconds = list(self._own(editor.likely()))
        for first in self._promising():
            yield from ((first, second) for second in seconds if second != first)

    def _editor(self) -> Editor:
        arguments, names = self.exercise.examples[0], self.exercise.parameters
        longest = max(range(len(names)), key=lambda k: np.shape(arguments[k])[:1])
        constants = getattr(getattr(self.exercise.reference, "__code__", None), "co_consts", ())
        numbers = [repr(number) for number in constants if isinstance(number, int | float)]
        return Editor(
            self.program.text, f"len({names[longest]})", numbers, sorted(self.program.mentioned)
        )

    def _own(self, edits: Iterable[Edit]) -> Iterator[Edit]:
        return (edit for edit in edits if self.program.locate(edit.start)[0])

    def _predicted_pairs(self) -> Iterator[Edits]:
        """Pairs whose effects, if they add up or multiply, would give the right numbers."""
        before = _numbers(self.failed, self.failed.got)
        if before is None:
            return
        wanted = _numbers(self.failed, self.failed.case.expected)
        causes: dict[bytes, list[Edit]] = defaultdict(list)
        effects = []
        for trial in self.singles:
            after = None if trial.passed else _numbers(trial.failed, trial.failed.got)
            if after is not None and _key(after) != _key(before):
                causes[_key(after)].append(trial.edits[0])
                effects.append((trial.edits[0], after))
        for first, after in effects:
            for needed in (wanted - after + before, wanted / after * before):
                yield from ((first, second) for second in causes.get(_key(needed), [])[:3])

    def _repeated(self, edits: list[Edit]) -> Iterator[Edits]:
        """The same change wherever the same code stands."""
        alike = defaultdict(list)
        for edit in edits:
            code = self.program.text[edit.start : edit.end]
            alike[code, *(splice.text for splice in edit.splices)].append(edit)
        yield from (tuple(group) for group in alike.values() if 1 < len(group) <= MOST_PLACES)

    def _promising(self) -> list[Edit]:
        """One edit for each outcome, starting with those that get furthest."""
        distinct: dict[str, Trial] = {}
        for trial in self.singles:
            result = trial.failed
            distinct.setdefault(str((trial.passed, result.error, *map(_key, result.got))), trial)
        return [trial.edits[0] for trial in sorted(distinct.values(), key=_progress, reverse=True)]

    def _marks(self, edits: Edits) -> list[Mark]:
        marks = []
        for edit in sorted(edits):
            line, start = self.program.locate(edit.start)
            assert line
            marks.append(Mark(line, start, min(start + edit.end - edit.start, len(line.text))))
        return marks


def _same_outcome(this: Run, that: Run) -> bool:
    return type(this.error) is type(that.error) and all(map(same, this.got, that.got))


def _numbers(result: Run, parts: list[np.ndarray]) -> np.ndarray | None:
    """The parts as one flat array, measured from where they start; None if a shape is wrong."""
    if [part.shape for part in parts] != [part.shape for part in result.case.expected]:
        return None
    return np.concatenate(
        [np.ravel(part - start) for part, start in zip(parts, result.case.starts)]
    )


def _key(numbers: np.ndarray) -> bytes:
    return (np.round(numbers, DECIMALS) + 0.0).tobytes()  # adding 0 turns -0 into 0


def _progress(trial: Trial) -> tuple:
    result, case = trial.failed, trial.failed.case
    shaped = sum(got.shape == right.shape for got, right in zip(result.got, case.expected))
    finite = all(np.isfinite(part).all() for part in result.got)
    return trial.passed, sum(result.right_parts()), shaped, len(result.got), finite
