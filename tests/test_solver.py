import tracemalloc
import warnings

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog
from scipy.special import expit, log_softmax, softmax
from sklearn.datasets import load_breast_cancer, load_iris, load_wine
from sklearn.linear_model import LogisticRegression

from lessons_lib import datasets
from lessons_lib.solver import SeparationWarning, fit
from lessons_lib.solver.blocks import gram

pytestmark = pytest.mark.filterwarnings("error")
SIZES = [(300, 5), (30_000, 5), (3000, 60)]  # float64 alone; from a sample; from float32


def problem(m, n, K=2, seed=0, bias=0.0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(m, n)) + rng.normal(size=(m, 1))
    scores = X @ rng.normal(size=(n, K)) / np.sqrt(n) + rng.gumbel(size=(m, K))
    scores[:, 1] += bias
    return X, scores.argmax(axis=1)


def objective(w, b, X, y, l2):
    scores = X @ np.reshape(w, (X.shape[1], -1)) + b
    if scores.shape[1] == 1:
        scores = np.column_stack([np.zeros(len(X)), scores])
    return -log_softmax(scores, axis=1)[np.arange(len(y)), y].mean() + l2 / 2 * np.sum(w**2)


def oracle(X, y, l2, solver="newton-cholesky"):
    C = 1 / (l2 * len(y)) if l2 else np.inf
    with warnings.catch_warnings(action="ignore"):
        model = LogisticRegression(C=C, solver=solver, tol=1e-12, max_iter=300).fit(X, y)
    return model.coef_.T.squeeze(), model.intercept_


def assert_optimal(X, y, l2, **options):
    result = fit(X, y, l2)
    ours = objective(result.w, result.b, X, y, l2)
    assert result.converged and not result.separable
    assert result.loss == pytest.approx(ours, rel=1e-9)
    assert ours - objective(*oracle(X, y, l2, **options), X, y, l2) <= result.gap + 1e-14
    assert result.gap <= 1e-6 * ours


def separable_by_linear_programming(X, y):
    """Is there a direction that lowers no example's margin and raises some?"""
    X1, K = np.column_stack([X, np.ones(len(X))]), y.max() + 1
    X1 /= np.abs(X1).max(axis=1, keepdims=True)
    signs = np.eye(K)[y][:, None] - np.eye(K)
    margins = (signs[..., None] * X1[:, None, None]).reshape(len(X) * K, -1)
    best = linprog(-margins.sum(axis=0), -margins, np.zeros(len(margins)), bounds=(-1, 1))
    return -best.fun > 1e-6


@pytest.mark.parametrize("l2", [0, 1e-4, 10])
@pytest.mark.parametrize("K", [2, 4])
@pytest.mark.parametrize("size", SIZES)
def test_agrees_with_scikit_learn(size, K, l2):
    assert_optimal(*problem(*size, K), l2)


@pytest.mark.parametrize("load", [load_breast_cancer, load_wine, load_iris])
@pytest.mark.parametrize("strength", [1, 1e-3])
def test_unscaled_real_data(load, strength):
    X, y = load(return_X_y=True)
    assert_optimal(X, y, strength / len(y))


def test_small_problems_agree_with_statsmodels_to_the_last_digits():
    X, y = problem(400, 6)
    expected = sm.Logit(y, sm.add_constant(X)).fit(disp=False, tol=1e-14).params
    result = fit(X, y)
    np.testing.assert_allclose([result.b, *result.w], expected, rtol=1e-11)

    X, y = problem(400, 3, K=3)
    expected = sm.MNLogit(y, sm.add_constant(X)).fit(disp=False, tol=1e-14).params
    result = fit(X, y)
    theta = np.vstack([result.b, result.w])
    np.testing.assert_allclose(theta[:, 1:] - theta[:, :1], expected, rtol=1e-10)


@pytest.mark.parametrize("size", SIZES)
def test_units_and_offsets_change_nothing(size):
    X, y = problem(*size)
    X[:, 0] = X[:, 0].round(3) * 1000
    units, offset = np.geomspace(1e-60, 1e60, X.shape[1]), np.zeros(X.shape[1])
    units[0], offset[0] = 1, 1.7e12  # a timestamp in milliseconds
    plain, wild = fit(X, y), fit(X * units + offset, y)
    assert wild.converged
    np.testing.assert_allclose(wild.w * units, plain.w, rtol=1e-4, atol=1e-7)


@pytest.mark.parametrize("l2", [0, 1e-12, 1e-3])
@pytest.mark.parametrize("size", SIZES)
def test_constant_and_duplicated_columns(size, l2):
    X, y = problem(*size)
    result = fit(np.column_stack([X, X[:, 0], np.full(len(y), 0.1), np.zeros(len(y))]), y, l2)
    X[:, 0] *= np.sqrt(2)  # two copies of a column share its weight, and so halve its penalty
    assert result.converged and not result.w[-2:].any()
    assert result.loss == pytest.approx(fit(X, y, l2).loss, rel=1e-6)
    assert result.w[0] == pytest.approx(result.w[-3], abs=0.01)


@pytest.mark.parametrize("shape", [(30, 200, 2), (20, 3000, 2), (100, 1500, 2), (60, 300, 3)])
@pytest.mark.parametrize("l2", [1e-6, 0.01])
def test_more_features_than_rows(shape, l2):
    X, y = problem(*shape)
    assert_optimal(X * np.geomspace(0.1, 100, shape[1]), y, l2, solver="newton-cg")


@pytest.mark.parametrize("l2", [0, 1e-5])
def test_one_positive_in_a_thousand(l2):
    X, y = problem(100_000, 4, bias=-8)
    assert 0 < y.mean() < 0.002
    assert_optimal(X, y, l2)


@pytest.mark.parametrize("l2", [0, 1e-9, 1e-5])
def test_rare_columns_and_outliers_that_a_sample_would_miss(l2):
    X, y = problem(60_000, 6)
    X[:, :3] = 0
    for column, value in enumerate([1e-3, 1, 1e6]):
        rows = np.arange(12) * 11 + 1 + column
        X[rows, column], y[rows] = value, np.arange(12) > 1
    X[7, 4] = 1e5
    assert_optimal(X, y, l2)


@pytest.mark.parametrize("K", [2, 3])
def test_columns_too_alike_for_float32(K):
    X, y = problem(30_000, 6, K)
    X[:, 1:] = 1e4 * X[:, :1] + X[:, 1:]
    assert_optimal(X, y, 1 / len(y))


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.integers(6, 40), st.integers(1, 4), st.integers(2, 4), st.integers(0, 999), st.booleans())
def test_says_separable_exactly_when_a_linear_programme_does(m, n, K, seed, ties):
    X, y = problem(m, n, K, seed)
    X, y[:K] = X.round() if ties else X, range(K)
    with warnings.catch_warnings(action="ignore", category=SeparationWarning):
        result = fit(X, y)
    assert result.separable == separable_by_linear_programming(X, y)
    assert result.converged != result.separable


@pytest.mark.parametrize("size", SIZES)
def test_one_rare_indicator_is_enough_to_separate(size):
    X, y = problem(*size)
    X[:, 0] = np.arange(len(y)) == 7
    with pytest.warns(SeparationWarning, match="no finite optimum"):
        assert not fit(X, y).converged


def test_the_courses_separable_data():
    for X, y in [datasets.load_iris_pair(), load_iris(return_X_y=True), datasets.load_digit_pair()]:
        with pytest.warns(SeparationWarning):
            assert fit(X, y).separable


def test_any_labels_and_any_numeric_table():
    X, y = problem(3000, 60)
    X = np.clip(40 * X + 128, 0, 255).astype(np.uint8)
    expected = fit(X.astype(float), y, 0.1, tol=1e-16)
    tables = [X, X.astype(np.float32), np.asfortranarray(X), pd.DataFrame(X), X.tolist()]
    labels = [y.astype(np.uint8), y == 1, 2.0 * y - 1, np.array(["no", "yes"])[y], list(y + 4)]
    for table, names in zip(tables, labels):
        result = fit(table, names, 0.1, tol=1e-16)
        np.testing.assert_allclose(result.w, expected.w, atol=1e-8)
        assert list(result.classes) == sorted(set(names))


@pytest.mark.parametrize("size", SIZES)
def test_is_deterministic_and_leaves_its_arguments_alone(size):
    X, y = problem(*size)
    X.flags.writeable = y.flags.writeable = False
    assert np.array_equal(fit(X, y, 0.01).w, fit(X, y, 0.01).w)


@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize("row", [0, 7])
@pytest.mark.parametrize("size", SIZES)
def test_names_the_value_that_is_not_finite(size, row, value):
    X, y = problem(*size)
    X[:, 1] = 0
    for column in (2, 1):
        spoiled = X.copy()
        spoiled[row, column] = value
        with pytest.raises(ValueError, match=rf"X\[{row}, {column}\]"):
            fit(spoiled, y, 0.01)


@pytest.mark.parametrize(
    ("X", "y", "l2", "cause"),
    [
        ([[1], [2]], [1, 1], 0, "only one class"),
        ([[1], [2]], [0, np.nan], 0, "NaN"),
        ([[1], [2], [3]], ["a", "b", np.nan], 0, "missing"),
        ([[1], [2]], ["a", None], 0, "missing"),
        ([[1], [2]], [[0], [1]], 0, r"needs shape \(2,\)"),
        ([[1], [2]], [0, 1, 1], 0, r"needs shape \(2,\)"),
        ([1, 2], [0, 1], 0, "a row for each example"),
        ([["a"], ["b"]], [0, 1], 0, "no text"),
        ([[1], [2], [3]], [0.1, 0.7, 0.4], 0, "measurements"),
        ([[1], [2]], [0, 1], -1, "l2 must be"),
    ],
)
def test_bad_input(X, y, l2, cause):
    with pytest.raises(ValueError, match=cause):
        fit(X, y, l2)


@pytest.mark.parametrize("shape", [(300_000, 20, 2), (10_000, 500, 2), (20_000, 200, 10)])
def test_extra_memory_stays_below_the_size_of_X(shape):
    X, y = problem(*shape)
    tracemalloc.start()
    fit(X, y, 1 / len(y))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes


def test_float32_is_not_copied():
    X, y = problem(20_000, 300)
    X = X.astype(np.float32)
    tracemalloc.start()
    result = fit(X, y, 1 / len(y), tol=1e-14)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result.converged and peak < X.nbytes / 2


def wild_problem(m, K, seed):
    """Overlapping classes, with a heavy-tailed column and up to three stray values."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(m, 4))
    X[:, 0] = np.exp(3 * X[:, 0]) if seed % 2 else rng.standard_cauchy(m)
    y = (X @ rng.normal(size=(4, K)) / 2 + rng.gumbel(size=(m, K))).argmax(axis=1)
    for _ in range(seed % 4):
        X[rng.integers(m), rng.integers(4)] = rng.choice([-1, 1]) * 10.0 ** rng.integers(4, 11)
    return X, y


def lowest_loss_by_plain_newton(X, y, l2):
    """Damped Newton steps that never stop early, so that no stopping rule can be fooled."""
    K, X1 = y.max() + 1, np.column_stack([X, np.ones(len(X))])
    to_weights = np.eye(K)[1:] - 1 / K if K > 2 else np.eye(1)
    ridge = np.kron(to_weights @ to_weights.T, np.diag([l2] * X.shape[1] + [0]))

    def loss(theta):
        weights = theta.reshape(K - 1, -1).T @ to_weights
        return objective(weights[:-1], weights[-1], X, y, l2)

    theta = np.zeros(len(ridge))
    lowest = loss(theta)
    for _ in range(70):
        P = softmax(X1 @ np.vstack([0 * X1[0], theta.reshape(K - 1, -1)]).T, axis=1)
        g = ((P - np.eye(K)[y]).T[1:] @ X1).ravel() / len(y) + ridge @ theta
        free = range(1, K)
        H = np.block([[X1.T * (P[:, j] * ((j == k) - P[:, k])) @ X1 for k in free] for j in free])
        H = H / len(y) + ridge
        unit = H.diagonal() ** -0.5
        step = -unit * np.linalg.lstsq(unit[:, None] * H * unit, unit * g)[0]
        for length in 0.25 ** np.arange(10):
            if (new := loss(theta + length * step)) <= lowest * (1 + 1e-14):
                theta, lowest = theta + length * step, new
                break
    return lowest


@pytest.mark.parametrize(
    ("m", "K", "seed"),
    [(300, K, seed) for K in (2, 4) for seed in range(12)] + [(26_000, 2, 3)],
)
@pytest.mark.parametrize("l2", [0, 1e-4])
def test_heavy_tails_and_stray_values(m, K, seed, l2):
    X, y = wild_problem(m, K, seed)
    result = fit(X, y, l2)
    assert result.converged and result.iterations < 200
    excess = objective(result.w, result.b, X, y, l2) - lowest_loss_by_plain_newton(X, y, l2)
    assert excess <= result.gap + 1e-9


@pytest.mark.parametrize("stray", [1e7, 1e10, 1e30])
@pytest.mark.parametrize("columns", [1, 2])
@pytest.mark.parametrize("m", [300, 40_000])
def test_a_stray_value_that_fits_the_trend_changes_nothing(m, columns, stray):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(m, 3))
    y = rng.random(m) < expit(X.sum(axis=1))
    X[0, :columns], y[0] = stray if columns == 1 else min(stray, 1e10), True
    np.testing.assert_allclose(fit(X, y).w, oracle(X[1:], y[1:], 0)[0], rtol=3e-3)


@pytest.mark.parametrize("seed", range(40))
def test_stray_values_neither_fake_nor_hide_separation(seed):
    X, y = problem(30, 2, 2 + seed % 2, seed)
    X, y[:3] = np.column_stack([X.round(), np.arange(30) < 2 + seed % 5]), [0, 0, 1]
    X[-1, 0] = 9_999_999
    with warnings.catch_warnings(action="ignore", category=SeparationWarning):
        assert fit(X, y).separable == separable_by_linear_programming(X, y)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("order", "CF")
def test_a_long_table_that_threads_share(monkeypatch, threads, order):
    monkeypatch.setattr("lessons_lib.solver.blocks.THREADS", threads)
    X, y = problem(200_001, 16)
    assert_optimal(np.asarray(X, order=order), y, 1 / len(y))
    X[-1, 0], y[-1] = 1e200, 0
    X[5, 1] = np.nan
    with pytest.raises(ValueError, match=r"X\[5, 1\]"):  # and no thread warns of overflow
        fit(X, y)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("shape", [(0, 9), (1, 300_000), (21, 594), (21, 595), (64, 640), (65, 99)])
def test_a_product_made_in_pieces_is_the_whole_product(shape, order):
    A = np.asarray(np.random.default_rng(0).normal(size=shape), order=order)
    np.testing.assert_allclose(gram(A), np.einsum("ik,jk->ij", A, A), rtol=1e-10, atol=1e-10)


def test_a_stray_value_among_too_many_columns_for_newton():
    X, y = problem(100, 3200)
    X[5, 0], X[9, 1] = 9_999_999, -9_999_999
    # The optimum lies in the span of the rows, where there are few enough unknowns.
    narrow = np.column_stack([X[:, :2], np.linalg.qr(X[:, 2:].T, mode="r").T])
    assert fit(X, y, 0.01).loss == pytest.approx(lowest_loss_by_plain_newton(narrow, y, 0.01))


def test_uncentred_powers_are_not_taken_for_copies():
    rng = np.random.default_rng(0)
    x = rng.uniform(2, 4, 2000)
    y = (rng.random(2000) < expit(np.sin(9 * x))).astype(int)
    centred = np.polynomial.legendre.legvander(x - 3, 9)[:, 1:]
    lowest = objective(*oracle(centred, y, 0), centred, y, 0)
    assert fit(x[:, None] ** np.arange(1, 10), y).loss == pytest.approx(lowest, rel=1e-6)


def test_what_cannot_be_proved_is_not_claimed(monkeypatch):
    monkeypatch.setattr("lessons_lib.solver.stages.BEARABLE", 10)
    with pytest.warns(RuntimeWarning, match="could not be shown"):
        result = fit(*problem(3000, 60))
    assert not result.converged and not result.separable and result.gap == np.inf


def test_progress_runs_to_its_end():
    seen = []
    fit(*problem(300, 5), progress=lambda marks: (seen.append(mark) or mark for mark in marks))
    assert len(seen) == 20


@pytest.mark.parametrize("seed", range(10))
def test_a_heavy_tail_does_not_hide_one_class_that_stands_apart(seed):
    rng = np.random.default_rng(seed)
    X = np.column_stack([np.exp(5 * rng.normal(size=600)), rng.normal(size=600).round()])
    y = np.where(X[:, 1] > 1, 0, 1 + (3 * X[:, 0] + rng.logistic(size=600) > 1))
    with pytest.warns(SeparationWarning):
        assert fit(X, y).separable
