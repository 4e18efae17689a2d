"""The checks for workbook 14."""

import math

import numpy as np

from lessons_lib import model
from lessons_lib.checker import COURSE, Exercise, Mistake, load

common = load(COURSE / "common.py")

THE_PENALTY = "14.1 The default is a penalty"
PIPELINE = "14.3 A pipeline under cross-validation"
SUMMARY = "14.4 A statsmodels summary"


def row_with(p_value):
    """A row of the summary, with this function from the column z to the p-value."""

    def summary_row(coef, std_error):
        z, margin = coef / std_error, 1.96 * std_error
        return z, p_value(z), coef - margin, coef + margin

    return summary_row


def two_tails(z):
    return math.erfc(abs(z) / math.sqrt(2))


def total_loss(w, b, X, y):
    return len(y) * model.loss(w, b, X, y)


def shares(rows, columns):
    sizes = common.numbers(rows, columns) + 1.5
    return (sizes / sizes.sum(axis=1, keepdims=True)).round(2)


EXERCISES = {
    "equivalent_l2": Exercise(
        reference=lambda C, X: 1 / (C * len(X)),
        section=THE_PENALTY,
        examples=[(C, X) for w, b, X, y, C in common.WITH_FACTOR],
        mistakes=[
            Mistake(
                name="total-for-mean",
                message="The number of examples is missing. scikit-learn adds up the losses, "
                "and we take their mean.",
                function=lambda C, X: 1 / C,
            ),
            Mistake(
                name="columns-for-rows",
                message="You counted the features. The losses are added up over the examples.",
                function=lambda C, X: 1 / (C * X.shape[1]),
            ),
            *common.several(
                name="c-as-a-strength",
                message="Your penalty grows with C. But C multiplies the loss, so a larger C "
                "means a weaker penalty.",
                functions=[lambda C, X: C, lambda C, X: C / len(X), lambda C, X: C * len(X)],
            ),
        ],
    ),
    "summary_row": Exercise(
        reference=row_with(two_tails),
        section=SUMMARY,
        parts=("z", "p-value", "low", "high"),
        examples=[(1.7, 0.65), (-0.042, 0.05), (0.3, 1.4), (-0.6, 0.4)],
        mistakes=[
            Mistake(
                name="one-tail",
                message="Your p-value is half what it should be, which is the area of one side. A "
                "z that is as far from 0 on the other side counts too.",
                function=row_with(lambda z: two_tails(z) / 2),
            ),
            Mistake(
                name="sign-lost",
                message="Your z is never negative. It keeps the sign of the coefficient; only the "
                "p-value ignores it.",
                function=lambda coef, std_error: (
                    abs(coef / std_error),
                    *row_with(two_tails)(coef, std_error)[1:],
                ),
            ),
            Mistake(
                name="signed-distance",
                message="Your p-value is above 1 when the coefficient is negative. It depends on "
                "the distance of z from 0, not on its sign.",
                function=row_with(lambda z: math.erfc(z / math.sqrt(2))),
            ),
        ],
    ),
    "aic": Exercise(
        reference=lambda w, b, X, y: 2 * (len(w) + 1) + 2 * total_loss(w, b, X, y),
        section=SUMMARY,
        examples=common.PROBLEMS,
        edges=[common.small_labels(common.PROBLEMS[-1], place=3)],
        mistakes=[
            Mistake(
                name="bias-not-counted",
                message="Your AIC is too small by 2, which is the cost of one parameter. The bias "
                "is fitted too, so it counts as one.",
                function=lambda w, b, X, y: 2 * len(w) + 2 * total_loss(w, b, X, y),
            ),
            Mistake(
                name="mean-for-total",
                message="This is the result with the mean loss in place of the total. The "
                "log-likelihood is a sum over the examples.",
                function=lambda w, b, X, y: 2 * (len(w) + 1) + 2 * model.loss(w, b, X, y),
            ),
            Mistake(
                name="loss-for-likelihood",
                message="Your AIC falls as the loss rises. The log-likelihood has the opposite "
                "sign to the loss.",
                function=lambda w, b, X, y: 2 * (len(w) + 1) - 2 * total_loss(w, b, X, y),
            ),
            Mistake(
                name="mean-loss-for-likelihood",
                message="This is the result with the mean loss in place of the log-likelihood. The "
                "log-likelihood is a sum over the examples, and has the opposite sign.",
                function=lambda w, b, X, y: 2 * (len(w) + 1) - 2 * model.loss(w, b, X, y),
            ),
        ],
    ),
    "probability_of": Exercise(
        reference=lambda P, classes, wanted: P[:, list(classes).index(wanted)],
        section=PIPELINE,
        examples=[
            (shares(5, 3), np.array([-1, 1, 4]), -1),
            (shares(4, 3), np.array([0, 2, 5]), 2),
            (shares(5, 3), np.array([-3, -2, 0]), 0),
            (shares(3, 2), np.array([1, 2]), 1),
        ],
        mistakes=[
            Mistake(
                name="class-as-column",
                message="The name of the class is used as a column number. The array classes "
                "says which column belongs to it.",
                function=lambda P, classes, wanted: P[:, wanted],
            ),
            Mistake(
                name="classes-counted-off",
                message="The column is found by counting up from the first class, but classes can "
                "skip numbers. Look the class up in the array classes.",
                function=lambda P, classes, wanted: P[:, wanted - classes[0]],
            ),
            Mistake(
                name="column-kept",
                message="These are the right numbers, but as a column. Return a flat array.",
                function=lambda P, classes, wanted: P[:, classes == wanted],
            ),
        ],
    ),
}
