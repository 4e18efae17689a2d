"""X as the solver sees it: Z, whose columns are centred and scaled, and end with one of ones.

The unknowns `theta` are weights for Z: (1, n + 1) for two classes, (K, n + 1) for K > 2.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from lessons_lib.model import Array

from .blocks import IN_CACHE, NARROW, ONE_THREAD, add_up, for_each, in_threads, row_blocks

FAR = 100  # spreads from zero; further out, centring after a product would lose too many digits


@dataclass
class Design:
    """Z = (X - centre) * scale, worked out in `dtype` as needed. It never copies all of X."""

    X: Array
    centre: Array
    scale: Array
    l2: float
    penalty: Array  # (n + 1,): the loss includes the sum of penalty * theta**2 / 2
    dtype: type = np.float64

    def __post_init__(self) -> None:
        self.m, self.n = self.X.shape
        self.far = bool(np.any(np.abs(self.centre * self.scale) > FAR))
        self.late_centre = 0 * self.centre if self.far else self.centre
        self.is_standard = not self.centre.any() and bool(np.all(self.scale == 1))  # X is Z
        self._samples: dict[int, Design] = {}

    def rows(self, rows: Array | slice, out: Array | None = None) -> Array:
        """These rows of Z, without the ones, as a new array or in `out`."""
        if self.is_standard and isinstance(rows, np.ndarray):
            return self.X[rows].astype(self.dtype, copy=False)
        Z = np.subtract(self.X[rows], self.centre.astype(self.dtype), dtype=self.dtype)
        return np.multiply(Z, self.scale.astype(self.dtype), out=Z if out is None else out)

    def scorer(self, theta: Array, scores: Array) -> Callable[[slice], Array]:
        """A function that puts theta @ Z.T into `scores`, for the rows that it is given."""
        w = theta[:, :-1] * self.scale
        b = (theta[:, -1:] - w @ self.late_centre[:, None]).astype(self.dtype)
        w = w.astype(self.dtype, copy=False)

        def score(rows: slice) -> Array:
            some = np.matmul(w, self._block(rows).T, out=scores[:, rows])
            some += b
            return some

        return score

    def scores(self, theta: Array) -> Array:
        """theta @ Z.T, with a column for each example."""
        scores: Array = np.empty((len(theta), self.m), self.dtype)
        for_each(self.scorer(theta, scores), self.m, self.n, self._size(len(theta)))
        return scores

    def mean(self, errors: Array, prepare: Callable[[slice], None] | None = None) -> Array:
        """errors @ Z / m, in the shape of theta. `prepare` may fill in the errors on the way."""
        # np.dot lets other threads run meanwhile, but would copy a block that is stored by columns.
        product: Callable = np.dot if self.X.flags.c_contiguous else np.matmul

        def sums(rows: slice) -> Array:
            if prepare:
                prepare(rows)
            some = errors[:, rows]
            return np.concatenate([product(some, self._block(rows)), some.sum(1, keepdims=True)], 1)

        mean = add_up(sums, self.m, self.n, self._size(len(errors))).astype(float) / self.m
        mean[:, :-1] = (mean[:, :-1] - mean[:, -1:] * self.late_centre) * self.scale
        return mean

    def weights(self, theta: Array) -> tuple[Array, Array]:
        """theta, as weights (n, K) and biases (K,) for X."""
        w = (theta[:, :-1] * self.scale).T + 0.0  # adding 0 turns -0 into 0
        return w, theta[:, -1] - self.centre @ w

    def sample(self, stride: int) -> "Design":
        """Every stride-th row. Short rows are gathered once, and stored a column at a time."""
        if stride not in self._samples:
            X = some = self.X[::stride]
            if stride > 1 and self.n < NARROW:
                X = np.empty(some.shape, some.dtype, order="F")
                in_threads(lambda rows: np.copyto(X[rows], some[rows]), row_blocks(*X.shape))
            self._samples[stride] = replace(self, X=X)
        return self._samples[stride]

    def rough(self, stride: int) -> "Design":
        """Every stride-th row in float32, whose products take half the time."""
        if self.X.dtype == np.float32 and stride == 1 and not self.far:
            return replace(self, dtype=np.float32)
        some = self.sample(stride)
        Z = np.empty_like(some.X, np.float32)
        in_threads(lambda rows: some.rows(rows, out=Z[rows]), row_blocks(*Z.shape))
        return replace(self, X=Z, centre=np.zeros(self.n), scale=np.ones(self.n), dtype=np.float32)

    def _block(self, rows: slice) -> Array:
        block = self.X[rows] - self.centre if self.far else self.X[rows]
        return block.astype(self.dtype, copy=False)

    def _size(self, classes: int) -> int:
        """How many of X's values go into one product."""
        if self.far or self.X.dtype != self.dtype:  # they must be converted first
            return IN_CACHE
        return ONE_THREAD if self.n < NARROW and classes == 1 else self.X.size


def standardised(X: Array, l2: float) -> Design:
    """Centre and scale by medians, which no stray value sways. A few rows are enough for that."""
    sample = X[:: max(len(X) // 32, 1)].astype(float)
    centre = np.sort(sample, axis=0)[len(sample) // 2]
    distances = np.sort(np.abs(sample - centre), axis=0)
    middle = len(sample) - 1 - np.count_nonzero(distances, axis=0) // 2  # of those that are not 0
    spread = distances[middle, np.arange(len(centre))]
    flat = np.flatnonzero(spread == 0)  # constant, or rarely anything else: every row must say

    def reach(rows: slice) -> Array:
        block = X[rows].take(flat, axis=1)
        return np.maximum(block.max(axis=0) - centre[flat], centre[flat] - block.min(axis=0))

    if len(flat):
        spread[flat] = np.max(in_threads(reach, row_blocks(len(X), len(flat))), axis=0)
    scale = np.where(spread == 0, 0, 1 / np.hypot(spread, np.sqrt(l2)))
    # A constant column is all 0 in Z. Any penalty at all settles its weight, at 0.
    penalty = np.where(spread == 0, 1, (np.sqrt(l2) * scale) ** 2)
    return Design(X, centre, scale, l2, np.append(penalty, 0))
