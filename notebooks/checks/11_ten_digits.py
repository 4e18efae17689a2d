"""The checks for workbook 11."""

from dataclasses import replace

import numpy as np
from numpy import exp, log

from lessons_lib import datasets
from lessons_lib.checker import COURSE, Challenge, Derivation, Edge, Exercise, Mistake, load

common = load(COURSE / "common.py")
sigmoids = load(COURSE / "02_sigmoid.py")
numbers = common.numbers

SOFTMAX = "11.1 Softmax"
LOG_SUM_EXP = "11.2 Log-sum-exp"
THE_GRADIENT = "11.3 The gradient"
LINEAR_LIMITS = "11.5 Where a linear model ends"
ALL_OF_MNIST = "11.4 All of MNIST"

TABLES = [(2 * numbers(6, 4),), (numbers(6, 4, seed=1),), (numbers(2, 3),)]
FAR_ROWS = Edge(
    arguments=(np.array([[1000.0, 999, 0], [-1000, -1002, -999]]),),
    about="rows near 1000 and -1000",
)
ROW_OVERFLOW = {
    "name": "row-overflow",
    "message": "The exponentials overflow, or all round to 0 in one row. Each row needs a shift "
    "that suits that row.",
    "section": LOG_SUM_EXP,
}


def log_sum_exp(Z):
    return np.logaddexp.reduce(Z, axis=1, keepdims=True)


def softmax(Z):
    return exp(Z - log_sum_exp(Z))


def plain_softmax(Z):
    return exp(Z) / exp(Z).sum(axis=1, keepdims=True)


def plain_log_sum_exp(Z):
    return log(exp(Z).sum(axis=1, keepdims=True))


def gradient_with(probabilities, W, b, X, Y):
    errors = probabilities(X @ W + b) - Y
    return X.T @ errors / len(X), errors.mean(axis=0)


def products_of_products(X):
    for first in range(X.shape[1]):
        X = np.column_stack([X, X[:, [first]] * X[:, first + 1 :]])
    return X


def with_products(X, gap):
    first, second = np.triu_indices(X.shape[1], gap)
    return np.column_stack([X, X[:, first] * X[:, second]])


WRONG_SOFTMAXES = [
    *common.several(
        name="not-by-rows",
        message="The probabilities add up to 1 down the columns, or over the whole table. They "
        "should do so along each row.",
        functions=[lambda Z: softmax(Z.T).T, lambda Z: exp(Z) / exp(Z).sum()],
        section=SOFTMAX,
    ),
    Mistake(
        name="sigmoid-for-softmax",
        message="Each score goes through a sigmoid of its own, so a row's probabilities do not "
        "add up to 1.",
        function=common.sigmoid,
        section=SOFTMAX,
    ),
]


def validation_accuracy(train_digits):
    images, digits = datasets.load_mnist()
    X, digits, X_val, digits_val = datasets.hold_out(images[:10_000] / 255, digits[:10_000])
    W, b = common.unpacked(train_digits(X, digits), W=(784, 10), b=(10,))
    return np.mean(np.argmax(X_val @ W + b, axis=1) == digits_val)


EXERCISES = {
    "softmax": Exercise(
        reference=softmax,
        section=SOFTMAX,
        examples=TABLES,
        edges=[FAR_ROWS],
        mistakes=[
            *WRONG_SOFTMAXES,
            Mistake(function=plain_softmax, **ROW_OVERFLOW),
            Mistake(function=lambda Z: plain_softmax(Z - Z.max()), **ROW_OVERFLOW),
        ],
    ),
    "softmax_gradient": Exercise(
        reference=lambda W, b, X, Y: gradient_with(softmax, W, b, X, Y),
        section=THE_GRADIENT,
        parts=("dW", "db"),
        examples=[
            (numbers(n, k, seed=1), numbers(k, seed=2), numbers(m, n), np.eye(k)[classes])
            for m, n, k, classes in [
                (9, 3, 4, [2, 0, 3, 3, 1, 0, 3, 2, 3]),
                (6, 5, 2, [1, 1, 0, 1, 0, 1]),
                (4, 2, 3, [1, 0, 2, 1]),
            ]
        ],
        mistakes=[
            replace(
                sigmoids.BIAS_FORGOTTEN,
                function=lambda W, b, X, Y: gradient_with(softmax, W, 0, X, Y),
            ),
            *common.inside(gradient_with, WRONG_SOFTMAXES),
        ],
    ),
    "add_products": Exercise(
        reference=lambda X: with_products(X, gap=1),
        section=LINEAR_LIMITS,
        examples=TABLES,
        mistakes=[
            Mistake(
                name="squares-included",
                message="Each feature is also multiplied by itself. Only pairs of different "
                "features are wanted.",
                function=lambda X: with_products(X, gap=0),
            ),
            Mistake(
                name="neighbours-only",
                message="Only neighbouring features are multiplied. Every pair is wanted.",
                function=lambda X: np.column_stack([X, X[:, :-1] * X[:, 1:]]),
            ),
            Mistake(
                name="products-of-products",
                message="The new columns are multiplied too. Only the original ones make pairs.",
                function=products_of_products,
            ),
            Mistake(
                name="features-dropped",
                message="These are the right products. The columns of X itself should come first.",
                function=lambda X: with_products(X, gap=1)[:, X.shape[1] :],
            ),
        ],
    ),
    "log_sum_exp": Exercise(
        reference=log_sum_exp,
        section=LOG_SUM_EXP,
        examples=TABLES,
        edges=[FAR_ROWS],
        mistakes=[
            Mistake(
                name="shift-not-restored",
                message="The shift is subtracted and never added back.",
                function=lambda Z: log_sum_exp(Z) - Z.max(axis=1, keepdims=True),
            ),
            Mistake(
                name="column-against-flat",
                message="The numbers are right, but they are a flat array of shape (m,). The "
                "exercise asks for a column of shape (m, 1).",
                function=lambda Z: log_sum_exp(Z).ravel(),
            ),
            Mistake(function=plain_log_sum_exp, **ROW_OVERFLOW),
            Mistake(function=lambda Z: Z.max() + plain_log_sum_exp(Z - Z.max()), **ROW_OVERFLOW),
        ],
    ),
    "derive_softmax_slope": Derivation(
        quantity="dp1/dz2",
        section=SOFTMAX,
        examples=[dict(zip(["z1", "z2", "z3"], scores)) for scores in numbers(4, 3)],
        definitions={f"p{k}": f"exp(z{k}) / (exp(z1) + exp(z2) + exp(z3))" for k in (1, 2, 3)},
        ends_in="p1 p2 p3",
        most_letters=2,
        form="The last line may use two probabilities, and no scores.",
    ),
    "train_digits": Challenge(
        measure=validation_accuracy,
        at_least=0.88,
        section=ALL_OF_MNIST,
        report="Your model scores {score:.2%} on the validation images. The goal is {goal:.0%}.",
    ),
}
