"""Coefficients and their standard errors from X and y, and the columns that can have none."""

import numpy as np
import pandas as pd

from lessons_lib.model import Array
from lessons_lib.tables.cells import listed

Z_95 = 1.959963984540054
# Shares of a column's variance that earlier columns leave unexplained.
COLLINEAR = 1e-5  # a copy in other units differs by this much, through rounding
ALMOST_COLLINEAR = 1e-3
EXACT = 1e-13  # all that floating point can tell from zero
BLOCK = 4096  # rows at a time, which spares the memory a copy of X


def spread_of(X: pd.DataFrame) -> pd.Series:
    """Each column's standard deviation, or 1 for a column that holds only 0 and 1."""
    spreads = [1.0 if ((x == 0) | (x == 1)).all() else x.std() for x in X.to_numpy().T]
    return pd.Series(spreads, X.columns, name="spread")


def independent_columns(X: pd.DataFrame, l2: float) -> tuple[list[str], list[str]]:
    """The columns that vary and that those before them do not explain, and notes on the rest."""
    values = X.to_numpy()
    varies = np.ptp(values, axis=0) > 1e-12 * np.abs(values[0])
    notes = [f"Left out {term}: the same in every row used." for term in X.columns[~varies]]
    X = X.loc[:, varies]
    if X.empty:
        raise ValueError("No feature varies among the rows that have no missing value.")
    if l2 > 0:  # a penalty makes the coefficients unique, so every column can stay
        return list(X.columns), notes
    kept, remarks = _sweep(X, np.ones(len(X)))
    if remarks:
        # One row with 9999999 in two columns makes them look alike. A true relation holds
        # however the rows are weighted, so look again with the far rows weighted down.
        distances = (X - X.median()).abs()
        farthest = (distances / distances[distances > 0].median()).max(axis=1).to_numpy()
        kept, remarks = _sweep(X, 1 / np.maximum(farthest / 10, 1) ** 2)
    return kept, notes + remarks


def _sweep(X: pd.DataFrame, weights: Array) -> tuple[list[str], list[str]]:
    _, scatter = _scatter(X.to_numpy(), weights)
    swept = scatter / _sizes(scatter)
    kept: list[int] = []
    notes = []
    for j, term in enumerate(X.columns):
        # Gauss-Jordan elimination has regressed column j on the kept columns: their slopes are
        # above the diagonal, and the diagonal holds the share of its variance that is left.
        unexplained = swept[j, j]
        if unexplained < ALMOST_COLLINEAR:
            slopes = np.abs(swept[kept, j])
            partners = listed(X.columns[kept][slopes > 1e-2 * slopes.max()])
            nearest = X.iloc[:, kept[slopes.argmax()]]
            if unexplained < COLLINEAR and not _bends(nearest, X.iloc[:, j], unexplained):
                notes.append(
                    f"Left out {term}: it is collinear with {partners}, whose coefficients take in "
                    "its effect. Choose which to keep with features=[...]."
                )
                continue
            notes.append(
                f"{term} is almost collinear with {partners}, so their coefficients mean little "
                "one by one. Keep just one with features=[...]."
            )
        pivot = swept[j] / unexplained
        swept -= np.outer(swept[:, j], pivot)
        swept[j] = pivot
        kept.append(j)
    return list(X.columns[kept]), notes


def _bends(x: pd.Series, y: pd.Series, unexplained: float) -> bool:
    """Whether y leaves the straight line as a curve in x, like a year's square, not by rounding."""
    parabola, _ = np.polynomial.Polynomial.fit(x, y, 2, full=True)  # full: no warning of low rank
    return unexplained > EXACT and (y - parabola(x)).var() / y.var() < unexplained / 100


def standard_errors(X: Array, w: Array, b: float, l2: float) -> Array:
    """For b and then w: the roots of the diagonal of the inverse Hessian of the summed loss."""
    tail = np.exp(-np.abs(X @ w + b))
    s = tail / (1 + tail) ** 2  # p (1 - p), which this form keeps exact when p is near 1
    # With the columns centred, the intercept is independent of the weights.
    centre, hessian = _scatter(X, s)
    hessian += len(X) * l2 * np.eye(len(w))
    covariance = np.linalg.inv(hessian / _sizes(hessian)) / _sizes(hessian)
    return np.sqrt([1 / s.sum() + centre @ covariance @ centre, *np.diag(covariance)])


def _scatter(X: Array, weights: Array) -> tuple[Array, Array]:
    """The weighted mean of the rows, and the weighted sums of squares and products about it."""
    centre = weights @ X / weights.sum()
    scatter = np.zeros((len(centre), len(centre)))
    for first in range(0, len(X), BLOCK):
        rows = slice(first, first + BLOCK)
        block = (X[rows] - centre) * np.sqrt(weights[rows, None])
        scatter += block.T @ block
    return centre, scatter


def _sizes(matrix: Array) -> Array:
    """What to divide a symmetric matrix by, to make its diagonal 1."""
    roots = np.sqrt(np.diag(matrix))
    return np.outer(roots, roots)


def coefficient_table(values: pd.Series, errors: Array | pd.Series) -> pd.DataFrame:
    low, high = values - Z_95 * errors, values + Z_95 * errors
    with np.errstate(over="ignore"):  # an intercept far from the data can have infinite odds
        ratios = np.exp([values, low, high])
    table = {"coefficient": values, "std_error": errors, "low": low, "high": high}
    table |= dict(zip(["odds_ratio", "odds_ratio_low", "odds_ratio_high"], ratios))
    return pd.DataFrame(table)
