"""Time to come within 1e-6, relative, of the optimal penalised loss: `fit` against its peers.

`python -m tools.bench.solver` times the three headline problems; add `--others` for the rest.
"""

import contextlib
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial

import numpy as np

from lessons_lib.datasets import load_digit_pair, load_mnist
from lessons_lib.model import Array
from lessons_lib.solver import fit

Problem = tuple[Array, Array, float]
Run = Callable[[], tuple[Array, Array]]

GAP = 1e-6
TOLERANCES = [10 ** (-half_digits / 2) for half_digits in range(4, 19)]
ITERATION_CAPS = {"newton-cg": 50, "newton-cholesky": 30, "lbfgs": 300}
LARGEST_HESSIAN = 3000  # unknowns; beyond this, a peer that builds the whole Hessian takes minutes
REPEATS = 5


def digit_pair(negative: int, positive: int, strength: float = 1) -> Problem:
    X, y = load_digit_pair(negative, positive)
    return X, y, strength / len(y)


def ten_digits() -> Problem:
    images, digits = load_mnist()
    return images / 255, digits, 10 / len(digits)


def synthetic(
    m: int, n: int, K: int = 2, strength: float = 1, bias: float = 0, columns: str = "unscaled"
) -> Problem:
    """Labels drawn from a softmax model. Columns are "unscaled", "standard" or "indicators"."""
    rng = np.random.default_rng(0)
    if columns == "indicators":
        X = (rng.random((m, n)) < np.geomspace(0.001, 0.2, n)).astype(float)
    else:
        X = rng.standard_normal((m, n))
        for column in range(1, n):  # neighbours have correlation 0.8
            X[:, column] = 0.8 * X[:, column - 1] + 0.6 * X[:, column]
    scores = X @ rng.standard_normal((n, K))
    scores *= 1.5 / scores.std()
    scores[:, 1] += bias
    y = (scores + rng.gumbel(size=(m, K))).argmax(axis=1)
    if columns == "unscaled":
        X += rng.uniform(-3, 3, n)
        X *= 10 ** rng.uniform(-1, 2, n)
    return X, y, strength / m


HEADLINE: dict[str, Callable[[], Problem]] = {
    "MNIST 8 against 4, l2 = 1/m": partial(digit_pair, 8, 4),
    "all ten digits, l2 = 10/m": ten_digits,
    "1,000,000 × 20, correlated and unscaled": partial(synthetic, 1_000_000, 20),
}
OTHERS: dict[str, Callable[[], Problem]] = {
    "MNIST 3 against 5": partial(digit_pair, 3, 5),
    "MNIST 0 against 1": partial(digit_pair, 0, 1),
    "MNIST 7 against 9, l2 = 0.01/m": partial(digit_pair, 7, 9, 0.01),
    "MNIST 7 against 9, l2 = 1000/m": partial(digit_pair, 7, 9, 1000),
    "400 × 5": partial(synthetic, 400, 5),
    "5,000 × 50": partial(synthetic, 5000, 50),
    "100,000 × 200": partial(synthetic, 100_000, 200),
    "100,000 × 200, standardised": partial(synthetic, 100_000, 200, columns="standard"),
    "200,000 × 50, no penalty": partial(synthetic, 200_000, 50, strength=0),
    "5,000 × 2,000, standardised": partial(synthetic, 5000, 2000, columns="standard"),
    "500 × 10,000, standardised": partial(synthetic, 500, 10_000, columns="standard"),
    "300 × 3,000": partial(synthetic, 300, 3000),
    "50,000 × 300 indicators": partial(synthetic, 50_000, 300, columns="indicators"),
    "300,000 × 30, rare positives": partial(synthetic, 300_000, 30, bias=-8.5),
    "3 classes, 1,000 × 10": partial(synthetic, 1000, 10, 3),
    "5 classes, 50,000 × 100": partial(synthetic, 50_000, 100, 5),
    "26 classes, 20,000 × 16": partial(synthetic, 20_000, 16, 26),
}


def penalised_loss(problem: Problem, w: Array, b: Array) -> float:
    X, y, l2 = problem
    w = np.asarray(w, dtype=float).reshape(X.shape[1], -1)
    scores = X @ w + b
    if w.shape[1] == 1:
        scores = np.column_stack([np.zeros(len(y)), scores])
    losses = np.logaddexp.reduce(scores, axis=1) - scores[np.arange(len(y)), y]
    return float(losses.mean() + l2 / 2 * np.sum(w**2))


def run_fit(problem: Problem) -> tuple[Array, Array]:
    result = fit(*problem)
    return result.w, result.b


def run_scikit_learn(problem: Problem, solver: str, dtype: str, tol: float) -> tuple[Array, Array]:
    from sklearn.linear_model import LogisticRegression

    X, y, l2 = problem
    C = 1 / (l2 * len(y)) if l2 else np.inf
    model = LogisticRegression(C=C, solver=solver, tol=tol, max_iter=ITERATION_CAPS[solver])
    model.fit(X.astype(dtype, copy=False), y)
    return model.coef_.T, model.intercept_


def run_glum(problem: Problem, tol: float) -> tuple[Array, Array]:
    from glum import GeneralizedLinearRegressor

    X, y, l2 = problem
    model = GeneralizedLinearRegressor(
        family="binomial", alpha=l2, l1_ratio=0, gradient_tol=tol, max_iter=30
    ).fit(X, y)
    return model.coef_, model.intercept_


def peers(problem: Problem) -> dict[str, Callable[[float], tuple[Array, Array]]]:
    X, y, _ = problem
    K = y.max() + 1
    solvers = ["newton-cg", "lbfgs"]
    if X.shape[1] * (K if K > 2 else 1) <= LARGEST_HESSIAN:
        solvers.insert(0 if X.shape[1] < 300 else 2, "newton-cholesky")  # likeliest winner first
    found: dict[str, Callable[[float], tuple[Array, Array]]] = {
        f"{solver}, {dtype}": partial(run_scikit_learn, problem, solver, dtype)
        for solver in solvers
        for dtype in ("float64", "float32")
    }
    if K == 2 and "newton-cholesky" in solvers:
        found["glum"] = partial(run_glum, problem)
    return found


def timed(run: Run) -> tuple[float, tuple[Array, Array]]:
    time.sleep(0.15)  # lets the last run's BLAS threads stop spinning
    began = time.perf_counter()
    weights = run()
    return time.perf_counter() - began, weights


def contenders(problem: Problem, optimum: float) -> dict[str, Run]:
    """The two fastest peers, each at the loosest tolerance that comes within GAP."""
    reached: list[tuple[float, str, Run]] = []
    for name, peer in peers(problem).items():
        # glum refuses a Hessian that is singular to rounding; it then drops out of the race.
        with contextlib.suppress(np.linalg.LinAlgError):
            for tol in TOLERANCES:
                seconds, weights = timed(partial(peer, tol))
                if penalised_loss(problem, *weights) <= optimum * (1 + GAP):
                    reached.append((seconds, name, partial(peer, tol)))
                    break
                if reached and seconds > 1.2 * min(reached)[0]:
                    break
    return {name: run for _, name, run in sorted(reached)[:2]}


def table_row(title: str, problem: Problem) -> str:
    optimum = fit(*problem, tol=1e-12).loss
    runs: dict[str, Run] = {"fit": partial(run_fit, problem), **contenders(problem, optimum)}
    best = dict.fromkeys(runs, np.inf)
    for _ in range(REPEATS):
        for name, run in runs.items():
            best[name] = min(best[name], timed(run)[0])
    gap = penalised_loss(problem, *run_fit(problem)) / optimum - 1
    ours = best.pop("fit")
    row = f"| {title} | {ours * 1000:,.1f} ms | {gap:.0e} |"
    if not best:
        return f"{row} none gets there | | |"
    peer = min(best, key=best.__getitem__)
    return f"{row} {peer} | {best[peer] * 1000:,.1f} ms | {best[peer] / ours:.1f}x |"


def main(problems: dict[str, Callable[[], Problem]] = HEADLINE) -> None:
    print("| work | `fit` | its gap | fastest peer | its time | speed-up |")
    print("|---|--:|--:|---|--:|--:|")
    with warnings.catch_warnings(action="ignore"):  # capped peers complain
        for title, make in problems.items():
            print(table_row(title, make()), flush=True)


if __name__ == "__main__":
    main(OTHERS if "--others" in sys.argv else HEADLINE)
