"""Quick steps: conjugate gradients, steered by a Hessian from a sample of the rows.

Nothing here decides that a fit is over, so a poor sample can cost time but not truth.
"""

from collections.abc import Iterator

import numpy as np

from lessons_lib.model import Array

from .blocks import gram, row_blocks
from .design import Design
from .hessian import inverse_root
from .search import Search

STALE = 0.5  # the Hessian is estimated afresh when the errors have changed by this share
SOONEST = 3  # steps; an estimate costs several, so it must serve for this many
SLOW = 16  # steps; needing more with one Hessian suggests that it has misjudged some rows
WIDEST = 1024  # columns; if more matter, and rows are few, the diagonal has to do
GOLDEN = 0.6180339887  # its multiples spread evenly, in step with no pattern in the rows


class _OneClass:
    """For one class: Z.T S Z / m + penalty, from about `size` rows drawn by their p(1 - p)."""

    def __init__(self, design: Design, errors: Array, size: int, width: float) -> None:
        rows, weights, spacing = _sample(np.abs(errors) * np.abs(1 - np.abs(errors)), size)
        total = max(weights.sum(), 1e-100)
        self.bias_curvature = total / design.m
        share = (weights / total).astype(design.dtype)
        parts = list(row_blocks(len(rows), design.n, 2**19))

        # Measured from their weighted mean, the columns are independent of the bias.
        self.mean, square = np.zeros((2, design.n))
        for part in parts:
            Z = design.rows(rows[part])
            self.mean += share[part] @ Z
            square += share[part] @ np.square(Z, out=Z)
        variance = np.maximum(square - self.mean**2, 0)
        # A column that the sample hardly meets may still matter in a row that it missed.
        missed = spacing / total * np.exp(-square * total / spacing) if spacing else 0
        rounding = 1000 * np.finfo(design.dtype).eps * square + 1e-100
        ridge = design.penalty[:-1] / self.bias_curvature + missed + rounding
        self.diagonal = variance + ridge

        coupled = np.flatnonzero(variance > 0.1 * ridge)  # the ridge alone describes the others
        self.coupled = coupled = coupled if len(coupled) <= width else coupled[:0]
        H = np.diag(ridge[coupled])
        for part in parts if len(coupled) else ():
            Z = design.rows(rows[part])
            Z = Z.take(coupled, axis=1) if len(coupled) < design.n else Z
            Z -= self.mean[coupled].astype(Z.dtype)
            Z *= np.sqrt(share[part])[:, None]
            H += gram(Z.T)
        self.root: Array = inverse_root(H).astype(design.dtype)

    def solve(self, gradient: Array) -> Array:
        centred = gradient[:-1] - self.mean * gradient[-1]
        step = centred / self.diagonal
        step[self.coupled] = self.root @ centred[self.coupled].astype(self.root.dtype) @ self.root
        return np.append(step, gradient[-1] - self.mean @ step) / self.bias_curvature


class SampledHessian:
    """A rough Hessian of the mean loss, which takes each class alone."""

    def __init__(self, search: Search, size: int, diagonal: bool = False) -> None:
        design = search.design
        fitting_in_memory = np.sqrt(design.X.size / (8 + 2 * len(search.theta)))
        width = 0 if diagonal else max(WIDEST, fitting_in_memory)
        self.classes = [_OneClass(design, errors, size, width) for errors in search.errors]

    def solve(self, gradient: Array) -> Array:
        step = np.array([H.solve(g) for H, g in zip(self.classes, gradient)])
        return step - step.mean(axis=0) if len(step) > 1 else step  # softmax ignores what all share


def descend(search: Search, renew: bool = True) -> Iterator[float]:
    """Step for ever. Before each step, yield the fall in the loss that it promises."""
    size = max(2000, 3 * search.design.n)
    search.steering = search.steering or SampledHessian(search, size)
    age, errors_then = 0, search.errors
    step, last_gradient, last_promise = 0 * search.theta, search.gradient, np.inf
    while True:
        stale = age >= SOONEST and _change(errors_then, search.errors) > STALE
        slow = age >= max(SLOW, search.steps // 8)
        if renew and (stale or slow):
            last_promise = np.inf if stale or size < search.design.m else last_promise  # restart
            size = min(4 * size, search.design.m) if slow else size
            search.steering, age, errors_then = SampledHessian(search, size), 0, search.errors
        steered = search.steering.solve(search.gradient)
        promise = float(np.vdot(search.gradient, steered)) / 2
        yield promise
        # A share of the last step (Polak-Ribière's, up to Fletcher-Reeves's) keeps its gain.
        share = np.vdot(search.gradient - last_gradient, steered) / 2 / last_promise
        step = max(min(share, promise / last_promise), 0) * step - steered
        if not np.vdot(search.gradient, step) < 0:
            step = -steered
        last_gradient, last_promise, age = search.gradient, promise, age + 1
        search.move(step)


def _change(old: Array, new: Array) -> float:
    some = slice(None, None, len(new[0]) // 10_000 + 1)
    return np.abs(new[:, some] - old[:, some]).sum() / np.abs(new[:, some]).sum()


def _sample(slopes: Array, size: int) -> tuple[Array, Array, float]:
    """Rows at even spaces along the running sum of the slopes, their weights, and the spacing."""
    if size >= len(slopes):
        return np.arange(len(slopes)), slopes.astype(float), 0
    running = np.cumsum(slopes, dtype=float)
    spacing = running[-1] / size
    rows = np.searchsorted(running, spacing * (np.arange(size) + np.arange(size) * GOLDEN % 1))
    rows = rows[np.diff(rows, prepend=-1) > 0]
    return rows, np.maximum(slopes[rows].astype(float), spacing), spacing
