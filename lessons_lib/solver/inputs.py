"""What `fit` accepts, and what it says of the rest."""

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib.model import Array

MOST_CLASSES = 1000


def read_inputs(
    X: ArrayLike, y: ArrayLike, l2: float, tol: float | None
) -> tuple[Array, Array, Array]:
    """X as an array, the classes in order, and each row's position among them."""
    if not 0 <= l2 < np.inf:
        raise ValueError(f"l2 must be zero or a positive number, not {l2}.")
    if tol is not None and not 0 <= tol < 1:
        raise ValueError(f"tol must be at least 0 and below 1, not {tol}.")
    X, given, y = np.asarray(X), y, np.asarray(y)
    if y.dtype.kind in "SU" and not isinstance(given, np.ndarray):
        _refuse_missing(np.asarray(given, dtype=object))  # among words, NaN has become "nan"
    if X.dtype.kind not in "biuf":
        try:
            X = X.astype(float, casting="unsafe" if X.dtype.kind == "O" else "same_kind")
        except (TypeError, ValueError):
            raise ValueError("X must be a dense table of real numbers, with no text.") from None
    if X.ndim != 2 or X.size == 0:
        raise ValueError(f"X must have shape (m, n), a row for each example, not {X.shape}.")
    if y.shape != X.shape[:1]:
        raise ValueError(f"X has shape {X.shape}, so y needs shape ({len(X)},), not {y.shape}.")
    return X, *_classes(y)


def not_finite(X: Array) -> ValueError:
    """Looking for NaN beforehand would cost as much as a step, so `fit` asks only on meeting it."""
    for row, column in np.argwhere(~np.isfinite(X))[:1]:
        return ValueError(f"X has NaN or infinity: X[{row}, {column}] is {X[row, column]}.")
    return ValueError("A column of X spans too many powers of ten. Look for a stray huge value.")


def _refuse_missing(labels: Array) -> None:
    if np.any(labels != labels):
        raise ValueError("y has NaN among its labels. Leave out the rows whose label is missing.")


def _classes(y: Array) -> tuple[Array, Array]:
    if y.dtype.kind in "biuf":
        ends = np.array([y.min(), y.max()])
        if not np.isfinite(ends).all():
            raise ValueError(f"y has NaN or infinity, first in row {np.isfinite(y).argmin()}.")
        labels = y == ends[1]
        if (labels ^ (y == ends[0])).all():  # two classes, found without sorting
            return ends, labels.view(np.uint8)
    try:
        classes, positions = np.unique(y, return_inverse=True)
    except TypeError:
        raise ValueError("y mixes kinds of label, or has missing ones.") from None
    _refuse_missing(classes)
    if len(classes) == 1:
        raise ValueError(f"y has only one class, {classes[0]}. A fit needs at least two.")
    if len(classes) > MOST_CLASSES or (y.dtype.kind == "f" and np.any(classes % 1)):
        raise ValueError(
            f"y has {len(classes):,} different values, which look like measurements. "
            f"Classes are whole numbers or words, at most {MOST_CLASSES:,} of them."
        )
    return classes, positions
