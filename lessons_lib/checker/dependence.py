"""An experiment: change one input at a time, and see which parts of the result follow it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from .running import Run, run, same

if TYPE_CHECKING:
    from .exercise import Exercise

# The first keeps labels as labels. The others are large enough to cross any threshold.
CHANGES = (lambda a: 1 - a, lambda a: 40 * a + 7, lambda a: -40 * a - 7)
ROWS = (0, -1)  # those that a loop most often misses


def ignored_inputs(
    exercise: "Exercise", function: Callable, runs: list[Run]
) -> Iterator[tuple[str, list[int], bool]]:
    """Each input, the parts that should follow it and never do, and whether any part does."""
    values = [np.asarray(argument) for argument in runs[0].case.arguments]
    places = [k for k, value in enumerate(values) if value.dtype.kind in "if"]
    idle = {place: _idle_parts(function, runs, place, ...) for place in places}
    # A part that follows no input at all says little about why.
    telling = {k for k in range(len(exercise.parts)) if any(k not in idle[at] for at in places)}
    fractions = [place for place in places if values[place].dtype.kind == "f"]
    for place in places:
        # A whole number may be a size, which the other arguments also give.
        needed = _needed(exercise, runs, place, ..., any if place in fractions else all)
        if parts := sorted(filter(needed, idle[place] & telling)):
            yield exercise.parameters[place], parts, len(idle[place]) < len(exercise.parts)
    size = values[exercise.longest].shape[:1]
    for place in [k for k in fractions if values[k].ndim and values[k].shape[:1] == size][-1:]:
        for row in ROWS:
            missing = _idle_parts(function, runs, place, row) - idle[place]
            if parts := sorted(filter(_needed(exercise, runs, place, row, all), missing)):
                yield f"{exercise.parameters[place]}[{row}]", parts, True


def _idle_parts(function: Callable, runs: list[Run], place: int, at: Any) -> set[int]:
    """The parts that are finite and stay exactly the same, whatever the change."""
    idle = set(range(len(runs[0].got)))
    for change in CHANGES:
        for one in runs:
            new = idle and _changed(function, one, place, at, change)
            idle = {k for k in idle if new and np.array_equal(new[k] - one.got[k], 0 * one.got[k])}
    return idle


def _needed(
    exercise: "Exercise", runs: list[Run], place: int, at: Any, enough: Callable
) -> Callable[[int], bool]:
    """A test of whether a part of the right result follows the input, in `enough` of the runs."""

    def follows(part: int, one: Run) -> bool:
        new = _changed(exercise.reference, one, place, at, CHANGES[0])
        return bool(new) and not same(new[part], one.case.expected[part])

    return lambda part: enough(follows(part, one) for one in runs)


def _changed(function: Callable, one: Run, place: int, at: Any, change: Callable) -> list:
    """The result with that input changed; empty if there is none of the right shape."""
    arguments = list(one.case.arguments)
    value = np.array(arguments[place])
    value[at] = change(value[at])
    arguments[place] = value if value.ndim else value.item()
    result = run(function, replace(one.case, arguments=tuple(arguments)))
    return result.got if result.shapes_fit() else []
