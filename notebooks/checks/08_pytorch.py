"""The checks for workbook 08."""

from dataclasses import replace
from functools import partial

import numpy as np

from lessons_lib import model
from lessons_lib.checker import COURSE, Exercise, Mistake, load

common = load(COURSE / "common.py")
sigmoids = load(COURSE / "02_sigmoid.py")
losses = load(COURSE / "03_cross_entropy.py")
numbers = common.numbers

AUTOGRAD = "08.1 Tensors and autograd"
MODULE = "08.2 The model as a module"
TWO_LOSSES = "08.3 Two losses"
THE_LOOP = "08.4 The loop in PyTorch"

LAYERS = [(7, 4, 3), (5, 2, 1), (4, 3, 2)]  # examples, inputs and outputs
COLUMNS = [(z[:, None], y) for y, z in common.SCORED]
DESCENTS = [
    (*common.PROBLEMS[0], 0.3, 5),
    (*common.PROBLEMS[2], 0.6, 1),
    (*common.PROBLEMS[3], 0.2, 3),
]


def descend(w, b, X, y, lr, steps, kept=0):
    """Gradient descent that carries the share `kept` of each stored gradient into the next."""
    theta, stored = np.append(w, b), 0
    for _ in range(steps):
        stored = kept * stored + np.append(*model.gradient(theta[:-1], theta[-1], X, y))
        theta = theta - lr * stored
    return theta[:-1], theta[-1]


EXERCISES = {
    "linear": Exercise(
        reference=lambda weight, bias, X: X @ weight.T + bias,
        section=MODULE,
        examples=[(numbers(k, n, seed=1), numbers(k, seed=2), numbers(m, n)) for m, n, k in LAYERS],
        mistakes=[
            replace(sigmoids.BIAS_FORGOTTEN, function=lambda weight, bias, X: X @ weight.T),
            Mistake(
                name="probabilities-for-scores",
                message="These are probabilities. The layer gives scores, and leaves the sigmoid "
                "to the loss.",
                function=lambda weight, bias, X: common.sigmoid(X @ weight.T + bias),
            ),
        ],
    ),
    "linear_backward": Exercise(
        reference=lambda X, dZ: (dZ.T @ X, dZ.sum(axis=0)),
        section=AUTOGRAD,
        parts=("dweight", "dbias"),
        examples=[(numbers(m, n), numbers(m, k, seed=1)) for m, n, k in LAYERS],
    ),
    "column_loss": Exercise(
        reference=lambda Z, y: np.mean(common.softplus(Z[:, 0]) - y * Z[:, 0]),
        section=TWO_LOSSES,
        examples=COLUMNS,
        edges=[common.small_labels(COLUMNS[-1], place=1)],
        mistakes=[
            replace(losses.M_BY_M, function=lambda Z, y: np.mean(common.softplus(Z) - y * Z))
        ],
    ),
    "descend": Exercise(
        reference=lambda w, b, X, y, lr, steps: descend(w, b, X, y, lr, steps),
        section=THE_LOOP,
        parts=("w", "b"),
        is_update=True,
        examples=DESCENTS,
        edges=[common.small_labels(DESCENTS[-1], place=3)],
        mistakes=[
            Mistake(
                name="gradient-not-cleared",
                message="The stored gradient is never cleared, so each step also repeats all the "
                "earlier ones. This is a missing zero_grad.",
                function=partial(descend, kept=1),
            ),
            Mistake(
                name="one-step-short",
                message="This is where the descent stands one step before the end. A range stops "
                "short of its last number.",
                function=lambda w, b, X, y, lr, steps: descend(w, b, X, y, lr, steps - 1),
            ),
            Mistake(
                name="stale-gradient",
                message="Every step uses the gradient at the starting point. It must be worked "
                "out afresh after each move.",
                function=lambda w, b, X, y, lr, steps: model.step(w, b, X, y, lr * steps),
            ),
        ],
    ),
}
