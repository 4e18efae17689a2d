"""The checks for workbook 12."""

import numpy as np
from numpy import exp

from lessons_lib.checker import COURSE, Exercise, Mistake, load

common = load(COURSE / "common.py")
numbers = common.numbers

CATEGORIES = "12.3 Categories"
SCALING = "12.5 Scaling"
ODDS_RATIOS = "12.6 Odds ratios"
STANDARD_ERRORS = "12.7 Standard errors"


def around(centre, reach):
    return centre - reach, centre + reach


def odds_ratio_interval(w, std_error, change):
    return exp(around(change * w, 1.96 * change * std_error))


EXERCISES = {
    "indicators": Exercise(
        reference=lambda values, levels: values[:, None] == levels[1:],
        section=CATEGORIES,
        examples=[
            (np.array([3, 1, 4, 2, 1]), np.array([1, 2, 3, 4])),
            (np.array([0, 7, 7, 20, 0, 5]), np.array([9, 20, 0, 7, 5])),
            (np.array([1, 0, 0, 1, 1]), np.array([1, 0])),
            (np.array([2, 1, 2, 2]), np.array([2, 3, 1])),
        ],
        mistakes=[
            Mistake(
                name="reference-kept",
                message="The reference level has a column too. The columns then add up to 1, so "
                "they are collinear with the intercept.",
                function=lambda values, levels: values[:, None] == levels,
            ),
            Mistake(
                name="positions-for-codes",
                message="The values are compared with 1, 2, 3 and so on, not with the codes in "
                "the list of levels.",
                function=lambda values, levels: values[:, None] == np.arange(1, len(levels)),
            ),
            Mistake(
                name="wrong-reference",
                message="The last level is left out. The reference level is the first.",
                function=lambda values, levels: values[:, None] == levels[:-1],
            ),
            Mistake(
                name="reference-in-last-column",
                message="Rows at the reference level have a 1 in the last column, and should be "
                "all 0. One way to get this is an index of −1, which counts from the end.",
                function=lambda values, levels: np.eye(len(levels) - 1)[
                    np.argmax(values[:, None] == levels, axis=1) - 1
                ],
            ),
            *common.several(
                name="levels-sorted",
                message="The columns follow the codes in sorted order. They should follow the "
                "list of levels, as it is given.",
                functions=[
                    lambda values, levels: values[:, None] == np.sort(levels)[1:],
                    lambda values, levels: values[:, None] == np.unique(values)[1:],
                ],
            ),
        ],
    ),
    "odds_ratio_interval": Exercise(
        reference=odds_ratio_interval,
        section=STANDARD_ERRORS,
        parts=("low", "high"),
        examples=[(0.8, 0.3, 0.5), (-0.04, 0.015, 10.0), (0.002, 0.0015, 100), (0.3, 0.1, 2.0)],
        mistakes=[
            Mistake(
                name="log-odds-for-odds",
                message="This is the interval for the change in log-odds, not for the odds ratio.",
                function=lambda *given: np.log(odds_ratio_interval(*given)),
                section=ODDS_RATIOS,
            ),
            *common.several(
                name="interval-after-exp",
                message="The margin is added after exponentiating. It belongs on the log-odds "
                "scale.",
                functions=[
                    lambda w, error, change: around(exp(change * w), 1.96 * change * error),
                    lambda w, error, change: around(exp(change * w), 1.96 * error),
                ],
            ),
            Mistake(
                name="error-not-scaled",
                message="The coefficient is multiplied by the change, but its standard error is "
                "not.",
                function=lambda w, error, change: exp(around(change * w, 1.96 * error)),
            ),
            Mistake(
                name="change-after-exp",
                message="The odds ratio for one unit is multiplied by the change. It is the "
                "log-odds that grow in proportion to the change.",
                function=lambda w, error, change: change * exp(around(w, 1.96 * error)),
                section=ODDS_RATIOS,
            ),
        ],
    ),
    "standardise": Exercise(
        reference=lambda X_train, X_new: (X_new - X_train.mean(axis=0)) / X_train.std(axis=0),
        section=SCALING,
        examples=[
            (numbers(9, 3), numbers(5, 3, seed=1)),
            (numbers(7, 3, seed=2) * [0.1, 30, 400], numbers(2, 3, seed=3) * [0.1, 30, 400]),
            (numbers(3, 2), numbers(4, 2, seed=1)),
        ],
        mistakes=[
            *common.several(
                name="scaled-by-new-rows",
                message="The new rows are scaled by their own mean or spread, so each one's "
                "features depend on the others. Use the training rows' figures.",
                functions=[
                    lambda old, new: (new - new.mean(axis=0)) / new.std(axis=0),
                    lambda old, new: (new - old.mean(axis=0)) / new.std(axis=0),
                    lambda old, new: (new - new.mean(axis=0)) / old.std(axis=0),
                ],
            ),
            Mistake(
                name="spread-over-m-minus-1",
                message="The variance divides by m − 1. In this course it divides by m.",
                function=lambda old, new: (new - old.mean(axis=0)) / old.std(axis=0, ddof=1),
            ),
            Mistake(
                name="columns-scaled-together",
                message="One mean and one spread are used for the whole table. Each column needs "
                "its own.",
                function=lambda old, new: (new - old.mean()) / old.std(),
            ),
        ],
    ),
}
