"""Choose among the rewrites of each value, which is far quicker than trying each in a call."""

import contextlib
import functools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from .edits import Editor
from .running import Case, Limit, NeverEnds, attempt, fingerprint
from .source import Program
from .splices import Edit, Edits, Span, wrapping

WATCHED = Limit(most=5_000, least=20, seconds=0.04)


def values_in(program: Program, editor: Editor, edits: Edits, case: Case) -> dict[Span, dict]:
    """For each expression that runs, its last value, as `_`, and the variables at that time."""
    values, variables = {}, program.shared | {"np": np}

    def record(span: Span, value: Any, scope: dict) -> Any:
        variables.update(scope)
        if isinstance(value, np.ndarray | np.generic | float | int | list | tuple):
            values[span] = variables | {"_": value}
        return value

    spans = [span for span in map(editor.span, editor.values) if program.locate(span[0])[0]]
    probes = (wrapping(*span, f"_record_({span}, (", "), locals())") for span in spans)
    apart = (probe for probe in probes if not any(map(probe.clashes, edits)))
    with contextlib.suppress(Exception, NeverEnds):
        attempt(program.build((*edits, *apart), _record_=record), case, WATCHED)
    return values


def rewrites(editor: Editor, values: dict[Span, dict], shapes_fit: bool) -> Iterator[Edit]:
    """Those that give a value something new. If the result's shape fits, new shapes come last."""
    spans = sorted(values, key=editor.remoteness)
    seen = {span: {fingerprint(scope["_"])} for span, scope in values.items()}
    later = []
    for formula in editor.rewrites():
        for span in spans:
            scope = values[span]
            with contextlib.suppress(Exception):
                new = eval(_compiled(formula), scope)
                # Small counts are often equal by chance, so each way to get one is tried.
                key = (formula,) if type(new) is int else fingerprint(new)
                if key not in seen[span] and _is_sensible(formula, new):
                    seen[span].add(key)
                    edit = editor.rewritten(*span, formula, isinstance(new, int | np.integer))
                    if shapes_fit and np.shape(new) != np.shape(scope["_"]):
                        later.append(edit)
                    else:
                        yield edit
    yield from later


def _is_sensible(formula: str, new: Any) -> bool:
    """Making a right value into 1 only hides its misuse; a list inside itself fills the memory."""
    cancelled = "#" in formula and np.size(new) == 1 and math.isclose(np.sum(new), 1)
    return not cancelled and not isinstance(new, list)


@functools.cache
def _compiled(formula: str) -> Any:
    return compile(formula.replace("#", "_"), "<edit>", "eval")
