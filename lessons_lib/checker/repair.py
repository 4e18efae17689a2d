"""Search for one or two small edits that make a learner's function pass."""

import contextlib
import functools
import itertools
import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .edits import Edit, Editor, Span, applied, in_turn, wrapping
from .running import Case, Limit, NeverEnds, Run, attempt, length, overheard, same
from .source import Line, Program

if TYPE_CHECKING:
    from .exercise import Exercise

Edits = tuple[Edit, ...]
# Many edits make a loop endless, so the smallest example is cut short sooner than the rest.
HASTY, FIRM = Limit(most=600, least=20, seconds=0.004), Limit(most=5_000, least=20, seconds=0.04)
SHARE_FOR_SINGLES = 0.7  # of the time; the rest is kept for pairs
MOST_PARTNERS = 4  # of the edits with the same effect, the number tried as one of a pair
FIRST_EDITS = 4  # the number that get a search for a second edit
LONGEST_ARRAY = 300  # an edit may broadcast it to a square or a cube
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
    passed: int  # the number of cases before the last
    last: Run


def find_repair(
    exercise: "Exercise", function: Callable, failed: Run, deadline: float
) -> Repair | None:
    """Where to change `function`, if that is found before `time.process_time` is `deadline`."""
    program = Program(function)
    data = [*failed.case.arguments, *program.variables.values()]
    if not program.can_be_edited or max(map(length, data), default=0) > LONGEST_ARRAY:
        return None
    with overheard(), np.errstate(all="ignore"):
        return Search(exercise, program, deadline).repair(failed)


class Search:
    def __init__(self, exercise: "Exercise", program: Program, deadline: float) -> None:
        self.cases, self.program, self.deadline = list(exercise.cases), program, deadline
        constants = getattr(getattr(exercise.reference, "__code__", None), "co_consts", ())
        numbers = [
            repr(k)
            for k in constants
            if isinstance(k, int | float) and 0 < k < LONGEST_ARRAY and k not in (1, 2)
        ]
        self.editor = Editor(program.text, f"len({exercise.parameters[exercise.longest]})", numbers)
        self.words = list(self._own(self.editor.words()))
        self.retypings = list(self._own(self.editor.retypings()))
        self.smallest = self.cases[0]
        self.singles: list[Trial] = []

    def repair(self, failed: Run) -> Repair | None:
        self.cases.sort(key=lambda case: case is not failed.case)  # most edits fail there too
        start = self._trial(())
        if not start or not _same_outcome(start.last, failed):
            return None  # the source is not that of the function that ran
        for edits in _until(self.deadline, self._candidates(start)):
            if len({(edit.start, edit.end) for edit in edits}) < len(edits):
                continue  # two edits of one value can turn it into anything
            trial = self._trial(edits)
            if trial and trial.passed == len(self.cases):
                return Repair(self._marks(edits))
            if trial and len(edits) == 1:
                self.singles.append(trial)
        for trial in self.singles:
            if trial.last.case.about and not failed.case.about:
                return Repair(self._marks(trial.edits), trial.last.case)
        return None

    def _trial(self, edits: Edits) -> Trial | None:
        try:
            function = self.program.build(applied(self.program.text, edits))
        except (Exception, NeverEnds):  # many edits are not even Python
            return None
        for passed, case in enumerate(self.cases):
            result = attempt(function, case, HASTY if case is self.smallest else FIRM)
            if not result.passed:
                result.error = result.error and result.error.with_traceback(None)  # frees memory
                return Trial(edits, passed, result)
        return Trial(edits, len(self.cases), result)

    def _candidates(self, start: Trial) -> Iterator[Edits]:
        now = time.process_time()
        yield from _until(now + SHARE_FOR_SINGLES * (self.deadline - now), self._further(start))
        yield from _predicted_pairs(start.last, self.singles)
        ranked = sorted(self.singles, key=_progress, reverse=True)
        distinct: dict[tuple, Trial] = {}
        for trial in ranked:
            distinct.setdefault(_outcome(trial), trial)
        distinct.pop(_outcome(start), None)
        best = list(distinct.values())[:FIRST_EDITS]
        yield from in_turn(self._repeated(start, ranked), *map(self._further, best))

    def _further(self, trial: Trial) -> Iterator[Edits]:
        """The trial's edits with each edit that might be added to them."""
        rest = in_turn(self.retypings, self._rewrites(trial))
        for edit in itertools.chain(self.words, rest):  # a word marks a slip most exactly
            yield (*trial.edits, edit)

    def _rewrites(self, trial: Trial) -> Iterator[Edit]:
        """Only those that give a value something new, which is far quicker to test than a call."""
        values = self._values(trial)
        spans = sorted(values, key=self.editor.remoteness)
        seen = {span: {_key(scope["_"])} for span, scope in values.items()}
        shapes_fit, later = _numbers(trial.last, trial.last.got) is not None, []
        for formula in self.editor.rewrites():
            for span in spans:
                scope = values[span]
                with contextlib.suppress(Exception):
                    new = eval(_compiled(formula), scope)
                    # Small counts are often equal by chance, so each way to get one is tried.
                    key = (formula,) if type(new) is int else _key(new)
                    if key not in seen[span] and _is_sensible(formula, new):
                        seen[span].add(key)
                        if shapes_fit and np.shape(new) != np.shape(scope["_"]):
                            later.append((*span, formula))
                        else:
                            yield self.editor.rewritten(*span, formula)
        yield from itertools.starmap(self.editor.rewritten, later)

    def _values(self, trial: Trial) -> dict[Span, dict]:
        """For each expression that runs, its last value, as `_`, and the variables at that time."""
        values, variables = {}, self.program.shared | {"np": np}

        def record(span: Span, value: Any, scope: dict) -> Any:
            variables.update(scope)
            if isinstance(value, np.ndarray | np.generic | float | int | list | tuple):
                values[span] = variables | {"_": value}
            return value

        spans = map(self.editor.span, self.editor.values)
        probes = self._own(wrapping(*span, f"_record_({span}, (", "), locals())") for span in spans)
        apart = (probe for probe in probes if not any(_clash(probe, edit) for edit in trial.edits))
        with contextlib.suppress(Exception, NeverEnds):
            text = applied(self.program.text, (*trial.edits, *apart))
            attempt(self.program.build(text, _record_=record), trial.last.case, FIRM)
        return values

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


def _is_sensible(formula: str, new: Any) -> bool:
    """Making a right value into 1 only hides its misuse; a list inside itself fills the memory."""
    cancelled = "#" in formula and np.size(new) == 1 and math.isclose(np.sum(new), 1)
    return not cancelled and not isinstance(new, list)


def _clash(probe: Edit, edit: Edit) -> bool:
    """Whether the edit replaces the start or the end of the probe's expression."""
    return any(s.start <= probe.start < s.end or s.start < probe.end <= s.end for s in edit.splices)


def _predicted_pairs(start: Run, singles: list[Trial]) -> Iterator[Edits]:
    """Pairs whose effects, if they add up or multiply, would give the right numbers."""
    before, wanted = _numbers(start, start.got), _numbers(start, start.case.expected)
    effects = [(one.edits, _numbers(start, one.last.got)) for one in singles if not one.passed]
    effects = [(edits, after) for edits, after in effects if after is not None]
    if before is None:
        return
    givers = defaultdict(list)
    for edits, after in effects:
        givers[_key(after)].append(edits)
    givers.pop(_key(before), None)
    for first, after in effects:
        for needed in (wanted - after + before, wanted / after * before):
            yield from (first + second for second in givers.get(_key(needed), [])[:MOST_PARTNERS])


def _until(deadline: float, items: Iterator) -> Iterator:
    return itertools.takewhile(lambda item: time.process_time() < deadline, items)


@functools.cache
def _compiled(formula: str) -> Any:
    return compile(formula.replace("#", "_"), "<edit>", "eval")


def _same_outcome(this: Run, that: Run) -> bool:
    return type(this.error) is type(that.error) and all(map(same, this.got, that.got))


def _numbers(result: Run, parts: list[np.ndarray]) -> Any:
    """The parts as one flat array, measured from where they start; None if a shape is wrong."""
    if [part.shape for part in parts] != [part.shape for part in result.case.expected]:
        return None
    return np.concatenate([np.ravel(part - at) for part, at in zip(parts, result.case.starts)])


def _key(value: Any) -> tuple:
    """Equal for values that are alike in kind, shape and numbers."""
    try:
        array = np.asarray(value)
        numbers = (array + 0.0).round(DECIMALS) + 0.0  # adding 0 turns -0 into 0
    except (TypeError, ValueError):
        return (id(value),)
    return isinstance(value, list | tuple), array.dtype.kind, array.shape, numbers.tobytes()


def _outcome(trial: Trial) -> tuple:
    return trial.passed, str(trial.last.error), *map(_key, trial.last.got)


def _progress(trial: Trial) -> tuple:
    result, case = trial.last, trial.last.case
    shaped = sum(got.shape == right.shape for got, right in zip(result.got, case.expected))
    finite = all(np.isfinite(part).all() for part in result.got)
    # Deleting code often gets rid of an error, but seldom leads on to the answer.
    lost = max(0, sum(end - start - len(text) for start, end, _, text in trial.edits[0].splices))
    return trial.passed, sum(result.right_parts()), shaped, len(result.got), finite, -lost
