"""The checks for workbook 04. Workbook 06 builds on its wrong gradients."""

from functools import partial

import numpy as np
from numpy import mean

from lessons_lib import model
from lessons_lib.checker import COURSE, Derivation, Exercise, Mistake, load

common = load(COURSE / "common.py")
sigmoids = load(COURSE / "02_sigmoid.py")
sigmoid = common.sigmoid

CHAIN_RULE = "03.5 The chain rule"
ONE_WEIGHT = "04.1 One weight at a time"
MATRIX_FORM = "04.3 The matrix form"
FINITE_DIFFERENCES = "04.5 Finite differences"

EDGES = [*common.LARGE_SCORES, *common.INTEGERS, common.small_labels(common.PROBLEMS[-1], place=3)]


def error(w, b, X, y):
    return sigmoid(X @ w + b) - y


def from_error(errors, X):
    return X.T @ errors / len(X), mean(errors)


def weighted(w, b, X, y, ones, zeros=1):
    """The gradient with a weight for each label."""
    return from_error(np.where(y == 1, ones, zeros) * error(w, b, X, y), X)


def cubes(w):
    """the sum of the cubes of the entries, plus the product of the first two"""
    return float(np.sum(np.power(w, 3)) + w[0] * w[1])


def rises(f, w, up, down):
    return np.array([f(w + up * unit) - f(w - down * unit) for unit in np.eye(len(w))])


def slope_of_all(f, w, h):
    return (f(w + h) - f(w - h)) / (2 * h)


# Wrong errors in place of p - y, as functions of (y, p).
WRONG_ERRORS = [
    *common.several(
        name="stray-sigmoid-derivative",
        message="There is a stray factor of p(1 − p), as in the gradient of squared error. With "
        "cross-entropy that factor cancels.",
        functions=[lambda y, p: (p - y) * p * (1 - p), lambda y, p: 2 * (p - y) * p * (1 - p)],
        section=CHAIN_RULE,
    ),
    Mistake(
        name="chain-rule-link-missing",
        message="The error is the derivative with respect to p. The chain rule's link from p to z, "
        "the sigmoid's derivative, is missing.",
        function=lambda y, p: (p - y) / (p * (1 - p)),
        section=CHAIN_RULE,
    ),
    *common.several(
        name="error-loses-sign",
        message="The error is squared, or its absolute value is taken. The gradient needs the "
        "error with its sign.",
        functions=[lambda y, p: abs(p - y), lambda y, p: (p - y) ** 2],
        section=ONE_WEIGHT,
    ),
    Mistake(
        name="last-example-only",
        message="Only the last example counts. Every example must add to the total.",
        function=lambda y, p: (p - y) * (np.arange(len(y)) == len(y) - 1),
        section=ONE_WEIGHT,
    ),
    Mistake(
        name="first-example-only",
        message="Only the first example counts. Every example must add to the total.",
        function=lambda y, p: (p - y) * (np.arange(len(y)) == 0),
        section=ONE_WEIGHT,
    ),
]
WRONG_GRADIENTS = [
    *common.inside(
        lambda wrong, w, b, X, y: from_error(wrong(w, b, X) - y, X), sigmoids.WRONG_PROBABILITIES
    ),
    *common.inside(
        lambda wrong, w, b, X, y: from_error(wrong(y, sigmoid(X @ w + b)), X), WRONG_ERRORS
    ),
    Mistake(
        name="averaged-before-multiplying",
        message="Your dw is the mean of the features times the mean of the errors. Each example's "
        "features must meet that example's own error.",
        function=lambda w, b, X, y: from_error(np.full(len(y), mean(error(w, b, X, y))), X),
        section=MATRIX_FORM,
    ),
    Mistake(
        name="reshape-for-transpose",
        message="X is reshaped where it should be transposed. That gives the right shape with the "
        "entries scrambled.",
        function=lambda w, b, X, y: from_error(error(w, b, X, y), X.reshape(len(w), -1).T),
        section=MATRIX_FORM,
    ),
]

EXERCISES = {
    "gradient": Exercise(
        reference=model.gradient,
        section=MATRIX_FORM,
        parts=("dw", "db"),
        examples=common.PROBLEMS,
        edges=EDGES,
        mistakes=[
            *WRONG_GRADIENTS,
            *common.inside(
                lambda wrong, w, b, X, y: from_error(wrong(X @ w + b) - y, X),
                [sigmoids.OVERFLOWING_SIGMOID],
            ),
        ],
    ),
    "weighted_gradient": Exercise(
        reference=lambda w, b, X, y, r: weighted(w, b, X, y, r),
        section=ONE_WEIGHT,
        parts=("dw", "db"),
        examples=common.WITH_FACTOR,
        edges=[common.small_labels(common.WITH_FACTOR[-1], place=3)],
        mistakes=[
            *common.several(
                name="wrong-examples-weighted",
                message="The examples are not weighted as the exercise asks. Those with label 1 "
                "should count r times, and the others once.",
                functions=[
                    lambda w, b, X, y, r: weighted(w, b, X, y, 1, 1),
                    lambda w, b, X, y, r: weighted(w, b, X, y, r, r),
                    lambda w, b, X, y, r: weighted(w, b, X, y, 1, r),
                    partial(weighted, zeros=0),
                ],
            ),
            Mistake(
                name="divided-by-total-weight",
                message="These are the results of dividing by the total of the weights. This loss "
                "divides by m.",
                function=lambda w, b, X, y, r: weighted(w, b, X, y, r / mean(r**y), 1 / mean(r**y)),
            ),
            Mistake(
                name="only-label-weighted",
                message="The weight r multiplies the label alone. It should multiply the "
                "example's whole error.",
                function=lambda w, b, X, y, r: from_error(error(w, b, X, r * y), X),
            ),
        ],
    ),
    "finite_differences": Exercise(
        reference=lambda f, w, h: rises(f, w, h, h) / (2 * h),
        section=FINITE_DIFFERENCES,
        examples=[
            (cubes, common.numbers(4), 0.1),
            (cubes, common.numbers(3, seed=1), 0.01),
            (cubes, common.numbers(2), 0.2),
        ],
        mistakes=[
            Mistake(
                name="division-brackets",
                message="The result is h² times what it should be. One way to get this is a / 2 * "
                "h, which multiplies by h.",
                function=lambda f, w, h: rises(f, w, h, h) / 2 * h,
            ),
            *common.several(
                name="all-nudged-at-once",
                message="This is the slope when all the entries are nudged together. Each entry's "
                "slope needs a nudge to that entry alone.",
                functions=[slope_of_all, lambda f, w, h: np.full(len(w), slope_of_all(f, w, h))],
            ),
            *common.several(
                name="one-sided",
                message="These results compare a nudged point with w itself. A central difference "
                "compares a nudge up with a nudge down.",
                functions=[
                    lambda f, w, h: rises(f, w, h, 0) / h,
                    lambda f, w, h: rises(f, w, h, 0) / (2 * h),
                    lambda f, w, h: rises(f, w, 0, h) / h,
                ],
            ),
        ],
    ),
    "derive_gradient": Derivation(
        quantity="dL/dw",
        section=MATRIX_FORM,
        examples=common.SMALL_MODELS,
        definitions=common.MODEL_FORMULAS | {"dw": "dL/dw"},
        ends_in="X y p m z sigmoid len sum mean reshape",
        most_letters=4,
        form="The last line may use X, y, p and m once each.",
    ),
}
