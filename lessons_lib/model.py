"""The mathematics that the lessons teach.

`X` is (m, n) with one example in each row, `y` is (m,) and holds 0s and 1s, `w` is (n,) and
`b` is a number. The lessons show these functions without their decorators, which only check.
"""

from collections.abc import Callable

import numpy as np

from lessons_lib.arguments import checked, refuses_overflow, warns_of_divergence

Array = np.ndarray
Parameters = tuple[Array, float]
Trained = tuple[Array, float, list[Parameters]]


@checked
@refuses_overflow
def score(w: Array, b: float, X: Array) -> Array:
    """The score z of every example: one number for each row of X."""
    return X @ w + b


@checked
def sigmoid(z: Array) -> Array:
    """1 / (1 + exp(-z)), arranged so that exp never overflows."""
    small = np.exp(-np.abs(z))
    return np.where(z >= 0, 1, small) / (1 + small)


@checked
def predict(w: Array, b: float, X: Array) -> Array:
    """Label 1 where p >= 0.5, which is where z >= 0; label 0 elsewhere."""
    return (score(w, b, X) >= 0).astype(int)


@checked
def bce(y: Array, p: Array) -> float:
    """Mean binary cross-entropy of the probabilities p for the labels y."""
    p_of_true_label = np.where(y == 1, p, 1 - p)
    return float(np.mean(-np.log(p_of_true_label)))


@checked
def loss(w: Array, b: float, X: Array, y: Array) -> float:
    """Mean binary cross-entropy from the scores: the mean of log(1 + exp(z)) - y z."""
    z = score(w, b, X)
    return float(np.mean(np.logaddexp(0, z) - y * z))


@checked
def gradient(w: Array, b: float, X: Array, y: Array) -> Parameters:
    """The derivatives (dw, db) of the loss: dw has shape (n,) and db is a number."""
    error = sigmoid(score(w, b, X)) - y
    return X.T @ error / len(y), float(np.mean(error))


@checked
@refuses_overflow
def step(w: Array, b: float, X: Array, y: Array, lr: float) -> Parameters:
    """A new (w, b), one step downhill with learning rate lr."""
    dw, db = gradient(w, b, X, y)
    return w - lr * dw, b - lr * db


@checked
@warns_of_divergence(loss, slack=1e-9)  # rounding
def train(
    X: Array,
    y: Array,
    lr: float = 0.5,
    epochs: int = 200,
    start: Parameters | None = None,
    progress: Callable = iter,
) -> Trained:
    """Gradient descent. history[k] is the pair (w, b) after k epochs."""
    w, b = start or (np.zeros(X.shape[1]), 0.0)
    history = [(w, b)]
    for _ in progress(range(epochs)):
        w, b = step(w, b, X, y, lr)
        history.append((w, b))
    return w, b, history


@checked
@warns_of_divergence(loss, slack=0.1)  # mini-batches jitter even at a good rate
def train_in_batches(
    X: Array, y: Array, lr: float = 0.5, epochs: int = 5, batch_size: int = 100, seed: int = 0
) -> Trained:
    """Mini-batch gradient descent from zero. history[k] is (w, b) after k epochs."""
    rng = np.random.default_rng(seed)
    w, b = np.zeros(X.shape[1]), 0.0
    history = [(w, b)]
    for _ in range(epochs):
        order = rng.permutation(len(y))
        for first in range(0, len(y), batch_size):
            rows = order[first : first + batch_size]  # the last batch may be short
            w, b = step(w, b, X[rows], y[rows], lr)
        history.append((w, b))
    return w, b, history


@checked
def classic_recipe(X: Array, y: Array, seed: int = 0) -> tuple[Array, float, list[dict]]:
    """A common first attempt at training, faults included. Returns w, b and a record."""
    rng = np.random.default_rng(seed)
    w, b, record = rng.random(len(X[0])), rng.random(), []
    for epoch in range(1, 21):
        p = np.clip(sigmoid(score(w, b, X)), 0.001, 0.999)
        total, right = len(y) * bce(y, p), np.mean((p >= 0.5) == y)
        record.append({"epoch": epoch, "total loss": total, "% right": 100 * right, "b": b})
        w = w - 0.001 * (X.T @ (p - y))
        b = b - 0.001 * float(np.mean(p - y))
    return w, b, record
