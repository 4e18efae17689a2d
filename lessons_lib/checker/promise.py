"""Which of the edits that failed alone are worth a second one. Nothing here reaches the learner."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .running import Run, attempt, fingerprint, length
from .splices import Edits

if TYPE_CHECKING:
    from .exercise import Exercise

MOST_PARTNERS = 4  # of the edits with the same effect, the number tried as one of a pair


class Trial(NamedTuple):
    edits: Edits
    passed: int  # the number of cases before the last
    last: Run

    def outcome(self) -> tuple:
        return self.passed, str(self.last.error), *map(fingerprint, self.last.got)


class Promise:
    """Ranks highest a result that looks one slip away from the right one."""

    def __init__(self, exercise: "Exercise", start: Run) -> None:
        case, m = start.case, max(length(start.case.arguments[exercise.longest]), 1)
        right = _flat(case.expected, case.starts)
        known = [attempt(mistake.function, case).got for mistake in exercise.mistakes]
        self.start, self.starts = start, case.starts
        self.known = {tuple(map(fingerprint, parts)) for parts in known if parts}
        self.near = {_sizes(right * factor) for factor in (1, 2, 1 / 2, m, 1 / m)}
        self.near |= {self._sizes(parts) for parts in known if parts}

    def looks_known(self, trial: Trial) -> bool:
        """Whether it gives a known mistake's numbers, and has spoilt no part that was right."""
        if tuple(map(fingerprint, trial.last.got)) not in self.known and not trial.passed:
            return False
        before, after = self.start.right_parts(), trial.last.right_parts()
        return all(now >= was for now, was in zip(after, before))

    def _sizes(self, parts: list[np.ndarray]) -> tuple:
        return _sizes(_flat(parts, self.starts))

    def __call__(self, trial: Trial) -> tuple:
        result, case = trial.last, trial.last.case
        if not result.got:
            return (trial.passed,)
        shaped = sum(got.shape == right.shape for got, right in zip(result.got, case.expected))
        finite = all(np.isfinite(part).all() for part in result.got)
        near = finite and not trial.passed and self._sizes(result.got) in self.near
        return trial.passed, near, sum(result.right_parts()), shaped, finite


def predicted_pairs(start: Run, singles: Iterable[Trial]) -> Iterator[Edits]:
    """Pairs whose effects, if they add up or multiply, would give the right numbers."""
    if not start.shapes_fit():
        return
    starts = start.case.starts
    before, wanted = _flat(start.got, starts), _flat(start.case.expected, starts)
    fitting = [one for one in singles if not one.passed and one.last.shapes_fit()]
    effects = [(one.edits, _flat(one.last.got, starts)) for one in fitting]
    givers = defaultdict(list)
    for edits, after in effects:
        givers[fingerprint(after)].append(edits)
    givers.pop(fingerprint(before), None)
    for first, after in effects:
        for needed in (wanted - after + before, wanted / after * before):
            seconds = givers.get(fingerprint(needed), [])[:MOST_PARTNERS]
            yield from (first + second for second in seconds)


def _flat(parts: list[np.ndarray], starts: Any) -> np.ndarray:
    """The parts as one array, each measured from where it starts if it has that shape."""
    moves = (p - at if np.shape(at) == p.shape else p for p, at in zip(parts, starts))
    return np.concatenate([np.ravel(move) for move in moves])


def _sizes(numbers: np.ndarray) -> tuple:
    """Equal for results that differ only in signs and order."""
    return fingerprint(np.sort(np.abs(numbers)))
