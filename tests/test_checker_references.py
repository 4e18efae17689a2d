"""Each exercise's reference agrees with an oracle that shares no code with it."""

import itertools
import statistics

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special
from sklearn import metrics, preprocessing

from lessons_lib.checker import find


def slope(f, at, h=1e-5):
    """Central differences, for a number or an array of any shape."""
    at = np.asarray(at, float)
    nudges = h * np.eye(at.size).reshape(at.size, *at.shape)
    return np.reshape([(f(at + d) - f(at - d)) / (2 * h) for d in nudges], at.shape)


def slopes(f, w, b):
    return slope(lambda w: f(w, b), w), slope(lambda b: f(w, b), b)


def losses(z, y):
    return -np.where(y == 1, special.log_expit(z), special.log_expit(-z))


def loss(w, b, X, y):
    return losses(X @ w + b, y).mean()


def gradient(w, b, X, y, penalty=lambda w: 0):
    return slopes(lambda w, b: loss(w, b, X, y) + penalty(w), w, b)


def descend(w, b, X, y, lr, batches):
    for rows in batches:
        dw, db = gradient(w, b, X[rows], y[rows])
        w, b = w - lr * dw, b - lr * db
    return w, b


def curvature(theta, X1, v, h=1e-3):
    before, here, after = (loss(theta + t * v, 0, X1, np.zeros(len(X1))) for t in (-h, 0, h))
    return (before - 2 * here + after) / h**2


def hessian(theta, X1):
    units = np.eye(len(theta))
    return [
        [(curvature(theta, X1, u + v) - curvature(theta, X1, u - v)) / 4 for u in units]
        for v in units
    ]


def select_pair(images, digits, negative, positive):
    rows = pd.DataFrame(images, index=digits).loc[lambda t: t.index.isin([negative, positive])]
    return rows / 255, rows.index.map({negative: 0, positive: 1})


def odds_ratio_interval(w, std_error, change):
    rise = statistics.NormalDist(w, std_error) * change
    return [np.exp(rise.inv_cdf(tail)) for tail in (0.025, 0.975)]


def newton_update(theta, g, H):
    bottom = optimize.minimize(lambda d: g @ d + d @ H @ d / 2, 0 * g, jac="3-point", tol=1e-9)
    return theta + bottom.x


ORACLES = {
    "select_pair": select_pair,
    "mirror": lambda x, height, width: [
        x[row * width + width - 1 - column] for row in range(height) for column in range(width)
    ],
    "mean_difference": lambda X, y: pd.DataFrame(X).groupby(y).mean().diff().loc[1],
    "sigmoid": special.expit,
    "tanh_derivative": lambda z: slope(lambda z: np.tanh(z).sum(), z),
    "predict": lambda w, b, X: special.expit(X @ w + b) >= 0.5,
    "bce": lambda y, p: -np.mean(special.xlogy(y, p) + special.xlog1py(1 - y, -p)),
    "loss": loss,
    "signed_loss": lambda z, s: losses(z, s).mean(),
    "bce_slope": lambda y, p: slope(lambda p: metrics.log_loss(y, p, normalize=False), p),
    "gradient": gradient,
    "weighted_gradient": lambda w, b, X, y, c: slopes(
        lambda w, b: np.mean(c**y * losses(X @ w + b, y)), w, b
    ),
    # For the examples' cubic, a central difference is the true slope plus h squared.
    "finite_differences": lambda f, w, h: slope(f, w) + h**2,
    "loss_differential": lambda w, b, X, y, w_nudge, b_nudge: slope(
        lambda t: loss(w + t * w_nudge, b + t * b_nudge, X, y), 0
    ),
    "least_squares_gradient": lambda w, X, t: slope(
        lambda w: metrics.mean_squared_error(t, X @ w), w
    ),
    "exp_sum_gradient": lambda w, X: slope(lambda w: np.exp(X @ w).sum(), w),
    "step": lambda w, b, X, y, lr: descend(w, b, X, y, lr, [slice(None)]),
    "momentum_step": lambda w, v, dw, lr, beta: (
        np.array([[1, -lr * beta, -lr], [0, beta, 1]]) @ [w, v, dw]
    ),
    "one_epoch": lambda w, b, X, y, lr, size: descend(
        w, b, X, y, lr, pd.Series(y).groupby(lambda i: i // size).indices.values()
    ),
    "confusion_matrix": lambda y, guess: metrics.confusion_matrix(y, guess, labels=[0, 1]),
    "f1": lambda y, guess: metrics.f1_score(y, guess, zero_division=0),
    "auc": metrics.roc_auc_score,
    "precision": lambda y, guess: metrics.precision_score(y, guess, zero_division=0),
    "linear": lambda weight, bias, X: [[np.dot(x, w) + b for w, b in zip(weight, bias)] for x in X],
    "linear_backward": lambda X, dZ: slopes(
        lambda W, b: np.sum(dZ * (np.inner(X, W) + b)),
        np.zeros((dZ.shape[1], X.shape[1])),
        np.zeros(dZ.shape[1]),
    ),
    "column_loss": lambda Z, y: metrics.log_loss(y, special.expit(Z)),
    "descend": lambda w, b, X, y, lr, steps: descend(w, b, X, y, lr, [slice(None)] * steps),
    "penalised_loss": lambda w, b, X, y, l2: loss(w, b, X, y) + l2 * np.linalg.norm(w) ** 2 / 2,
    "l1_gradient": lambda w, b, X, y, l1: gradient(w, b, X, y, lambda w: l1 * abs(w).sum()),
    "penalised_gradient": lambda w, b, X, y, l2: gradient(w, b, X, y, lambda w: l2 * w @ w / 2),
    "hessian": hessian,
    "curvature": curvature,
    "newton_update": newton_update,
    "softmax": lambda Z: special.softmax(Z, axis=1),
    "softmax_gradient": lambda W, b, X, Y: slopes(
        lambda W, b: -np.sum(Y * special.log_softmax(X @ W + b, axis=1)) / len(X), W, b
    ),
    "add_products": preprocessing.PolynomialFeatures(
        interaction_only=True, include_bias=False
    ).fit_transform,
    "log_sum_exp": lambda Z: special.logsumexp(Z, axis=1, keepdims=True),
    "indicators": lambda values, levels: pd.get_dummies(
        pd.Categorical(values, categories=levels), drop_first=True
    ),
    "odds_ratio_interval": odds_ratio_interval,
    "standardise": lambda old, new: preprocessing.StandardScaler().fit(old).transform(new),
}


@pytest.mark.parametrize("name", ORACLES)
def test_the_reference_agrees_with_an_oracle(name):
    exercise = find(name)
    for case in exercise.cases:
        truth = ORACLES[name](*case.arguments)
        parts = truth if len(exercise.parts) > 1 else [truth]
        for expected, part in itertools.zip_longest(case.expected, parts):
            np.testing.assert_allclose(
                expected, np.asarray(part, float), rtol=2e-5, atol=1e-6, strict=True
            )
