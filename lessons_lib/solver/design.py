"""X as the solver sees it: Z, whose columns are centred and scaled, and end with one of ones.

The unknowns `theta` are weights for Z: (1, n + 1) for two classes, (K, n + 1) for K > 2.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from lessons_lib.model import Array

IN_CACHE = 2**16  # values that fit in a processor's cache
NARROW = 64  # columns. Along shorter rows NumPy is slow, and BLAS's threads get in each other's way
ONE_THREAD = 2**18  # values; BLAS gives a product of this size to one thread
FAR = 100  # spreads from zero; further out, centring after a product would lose too many digits


def row_blocks(m: int, n: int, values: int = IN_CACHE) -> Iterator[slice]:
    """Slices of m rows of length n, with about this many values in each."""
    size = max(values // max(n, 1), 1)
    return (slice(first, first + size) for first in range(0, m, size))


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
        self._samples: dict[int, Design] = {}

    def rows(self, rows: Array | slice) -> Array:
        """These rows of Z, without the ones, as a new array."""
        if not self.centre.any() and np.all(self.scale == 1) and isinstance(rows, np.ndarray):
            return self.X[rows].astype(self.dtype, copy=False)  # X is Z already, as in `rough`
        Z = np.subtract(self.X[rows], self.centre.astype(self.dtype), dtype=self.dtype)
        Z *= self.scale.astype(self.dtype)
        return Z

    def scores(self, theta: Array) -> Array:
        """theta @ Z.T, with a column for each example."""
        w = theta[:, :-1] * self.scale
        b = (theta[:, -1:] - w @ self.late_centre[:, None]).astype(self.dtype)
        scores: Array = np.empty((len(theta), self.m), self.dtype)
        for rows, block in self._blocks(self.X.size):
            np.matmul(w.astype(self.dtype, copy=False), block.T, out=scores[:, rows])
        scores += b
        return scores

    def mean(self, errors: Array) -> Array:
        """errors @ Z / m, in the shape of theta."""
        total = errors.sum(axis=1, keepdims=True).astype(float)
        blocks = self._blocks(ONE_THREAD if self.n < NARROW and len(errors) == 1 else self.X.size)
        sums = sum(errors[:, rows] @ block for rows, block in blocks)
        return np.hstack([(sums - total * self.late_centre) * self.scale, total]) / self.m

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
                for rows in row_blocks(*X.shape):
                    X[rows] = some[rows]
            self._samples[stride] = replace(self, X=X)
        return self._samples[stride]

    def rough(self, stride: int) -> "Design":
        """Every stride-th row in float32, whose products take half the time."""
        if self.X.dtype == np.float32 and stride == 1 and not self.far:
            return replace(self, dtype=np.float32)
        some = self.sample(stride)
        Z = np.empty_like(some.X, np.float32)
        for rows in row_blocks(some.m, some.n):
            Z[rows] = some.rows(rows)
        return replace(self, X=Z, centre=np.zeros(self.n), scale=np.ones(self.n), dtype=np.float32)

    def _blocks(self, values: int) -> Iterator[tuple[slice, Array]]:
        """X in blocks of so many values; or, if they must be converted, of few enough to cache."""
        ready = self.X.dtype == self.dtype and not self.far
        for rows in row_blocks(self.m, self.n, values if ready else IN_CACHE):
            block = self.X[rows]
            yield rows, block - self.centre if self.far else block.astype(self.dtype, copy=False)


def standardised(X: Array, l2: float) -> Design:
    """Centre and scale by medians, which no stray value sways. A few rows are enough for that."""
    sample = X[:: max(len(X) // 32, 1)].astype(float)
    centre = np.sort(sample, axis=0)[len(sample) // 2]
    distances = np.sort(np.abs(sample - centre), axis=0)
    middle = len(sample) - 1 - np.count_nonzero(distances, axis=0) // 2  # of those that are not 0
    spread = distances[middle, np.arange(len(centre))]
    flat = np.flatnonzero(spread == 0)  # constant, or rarely anything else: every row must say
    for rows in row_blocks(len(X), len(flat)) if len(flat) else ():
        block = X[rows].take(flat, axis=1)
        ends = np.array([block.min(axis=0), block.max(axis=0)]) - centre[flat]
        spread[flat] = np.maximum(spread[flat], np.abs(ends).max(axis=0))
    scale = np.where(spread == 0, 0, 1 / np.hypot(spread, np.sqrt(l2)))
    # A constant column is all 0 in Z. Any penalty at all settles its weight, at 0.
    penalty = np.where(spread == 0, 1, (np.sqrt(l2) * scale) ** 2)
    return Design(X, centre, scale, l2, np.append(penalty, 0))
