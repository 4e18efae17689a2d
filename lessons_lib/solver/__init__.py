"""`fit`: the optimum of logistic or softmax regression. docs/solver.md explains the method."""

import contextlib
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib.model import Array

from .design import standardised
from .inputs import not_finite, read_inputs
from .proofs import ROUNDING
from .search import Search
from .stages import SMALL, Report, Separable, minimise

DEFAULT_TOL = 1e-6
FINEST_TOL = 1e-24  # the weights then have about twelve digits


class SeparationWarning(UserWarning):
    """The classes are separable, so without a penalty no finite optimum exists."""


@dataclass(frozen=True)
class Fit:
    w: Array
    b: Any
    converged: bool
    separable: bool
    message: str
    loss: float
    iterations: int
    classes: Array
    gap: float


def fit(
    X: ArrayLike,
    y: ArrayLike,
    l2: float = 0.0,
    *,
    tol: float | None = None,
    progress: Callable[[Any], Iterable[float]] = iter,
) -> Fit:
    """Minimise the mean cross-entropy plus l2 / 2 * |w|², to within the share `tol` of its lowest.

    X is (m, n) and y is (m,). For two classes, w is (n,) and b is a number; for K > 2, they are
    (n, K) and (K,).
    """
    X, classes, labels = read_inputs(X, y, l2, tol)
    enough = DEFAULT_TOL if tol is None else max(tol, ROUNDING)
    if tol is None:
        tol = 0 if X.size <= SMALL else DEFAULT_TOL
    tol = max(tol, FINEST_TOL)
    with np.errstate(all="ignore"), _reporting(progress, tol) as report:  # exp overflows harmlessly
        search, separable = Search(standardised(X, l2), labels, len(classes)), False
        try:
            gap = minimise(search, tol, report)
        except Separable:
            gap, separable = np.inf, True
        except FloatingPointError:
            raise not_finite(X) from None
        loss = search.loss

    converged, message = bool(gap <= enough * loss), "Converged."
    if separable:
        message = (
            "The classes are separable, wholly or in part, so no finite optimum exists: "
            "the weights would grow for ever. Pass l2 > 0."
        )
    elif not converged:
        message = (
            f"After {search.steps:,} steps, these weights could not be shown to be the optimum. "
            "Try a larger l2, and look for stray huge values and near copies among the columns."
        )
    if not converged:
        warnings.warn(message, SeparationWarning if separable else RuntimeWarning, stacklevel=2)
    w, b = search.design.weights(search.theta)
    w, bias = (w, b - b.mean()) if len(classes) > 2 else (w[:, 0], float(b[0]))
    return Fit(w, bias, converged, separable, message, loss, search.steps, classes, gap)


@contextlib.contextmanager
def _reporting(progress: Callable[[Any], Iterable[float]], tol: float) -> Iterator[Report]:
    """Take `progress` through 20 milestones, as the promised fall shrinks from 1 to tol."""
    milestones, milestone = iter(progress(np.geomspace(1, tol, 20))), np.inf

    def report(promise: float) -> None:
        nonlocal milestone
        while promise < milestone:
            milestone = next(milestones, -np.inf)

    try:
        yield report
    finally:
        list(milestones)  # lets a progress bar finish
