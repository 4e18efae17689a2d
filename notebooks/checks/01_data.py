"""The checks for workbook 01."""

import numpy as np

from lessons_lib.checker import COURSE, Exercise, Mistake, load

common = load(COURSE / "common.py")

ROW_TO_PICTURE = "01.2 From row to picture"
SCALING = "01.3 Scaling"
TWO_LABELS = "01.4 Two digits, two labels"
WEIGHTS = "01.6 A weight for each pixel"
TRAPS = "01.8 Three traps"

IMAGES = np.array(
    [[0, 250], [102, 51], [200, 10], [30, 90], [7, 180], [255, 3], [64, 128]], dtype=np.uint8
)
DIGITS = np.array([8, 4, 0, 8, 3, 1, 4], dtype=np.uint8)


def select_pair(images, digits, negative, positive):
    keep = (digits == negative) | (digits == positive)
    return images[keep] / 255, digits[keep] == positive


def relabelled_in_place(zeros_first, images, digits, negative, positive):
    keep = (digits == negative) | (digits == positive)
    y, passes = digits[keep], [(negative, 0), (positive, 1)]
    for digit, label in passes if zeros_first else passes[::-1]:
        y[y == digit] = label
    return images[keep] / 255, y


def grouped(X, y):
    return np.vstack([X[~y], X[y]]), np.sort(y)


def digits_for_labels(images, digits, negative, positive):
    X, y = select_pair(images, digits, negative, positive)
    return X, np.where(y, positive, negative)


EXERCISES = {
    "select_pair": Exercise(
        reference=select_pair,
        section=TWO_LABELS,
        parts=("X", "y"),
        examples=[(IMAGES, DIGITS, *pair) for pair in [(0, 1), (1, 4), (8, 0), (4, 3), (8, 4)]],
        mistakes=[
            Mistake(
                name="pixels-unscaled",
                message="The pixels still run from 0 to 255.",
                function=lambda images, *rest: select_pair(255.0 * images, *rest),
                section=SCALING,
            ),
            Mistake(
                name="pair-reversed",
                message="The labels are reversed. The positive digit takes label 1.",
                function=lambda images, digits, first, second: select_pair(
                    images, digits, second, first
                ),
            ),
            *common.several(
                name="relabelled-in-place",
                message="These are the labels that come of overwriting the digits in two passes: "
                "the second pass cannot tell a new label from the digit 0 or 1.",
                functions=[
                    lambda *given: relabelled_in_place(True, *given),
                    lambda *given: relabelled_in_place(False, *given),
                ],
                section=TRAPS,
            ),
            Mistake(
                name="rows-reordered",
                message="The rows are grouped by digit. They should stay in their original order.",
                function=lambda *given: grouped(*select_pair(*given)),
            ),
            Mistake(
                name="digits-for-labels",
                message="The labels are still the digits, not 0 and 1.",
                function=digits_for_labels,
            ),
        ],
    ),
    "mirror": Exercise(
        reference=lambda x, height, width: x.reshape(height, width)[:, ::-1].ravel(),
        section=ROW_TO_PICTURE,
        examples=[
            (common.numbers(20), 4, 5),
            (common.numbers(12, seed=1), 6, 2),
            (np.arange(1, 7), 2, 3),
        ],
        mistakes=[
            *common.several(
                name="wrong-flip",
                message="The picture comes out upside down. Each row should be reversed, and the "
                "rows kept in their order.",
                functions=[
                    lambda x, height, width: x[::-1],
                    lambda x, height, width: x.reshape(height, width)[::-1].ravel(),
                ],
            ),
            Mistake(
                name="not-flattened",
                message="This is the right picture. Lay it out as a flat row again.",
                function=lambda x, height, width: x.reshape(height, width)[:, ::-1],
            ),
            Mistake(
                name="height-for-width",
                message="The height and the width are swapped. The height is the number of rows.",
                function=lambda x, height, width: x.reshape(width, height)[:, ::-1].ravel(),
            ),
        ],
    ),
    "mean_difference": Exercise(
        reference=lambda X, y: X[y == 1].mean(axis=0) - X[y == 0].mean(axis=0),
        section=WEIGHTS,
        examples=[(X, y) for w, b, X, y in common.PROBLEMS[1:]],
        mistakes=[
            Mistake(
                name="labels-as-positions",
                message="The labels are being read as row numbers, so only rows 0 and 1 are ever "
                "picked. To select rows, index with True and False.",
                function=lambda X, y: X[y].mean(axis=0) - X[1 - y].mean(axis=0),
            ),
            Mistake(
                name="divided-by-all",
                message="Each class's total is divided by the number of all the examples. A "
                "class's mean divides by the size of that class.",
                function=lambda X, y: (2 * y - 1) @ X / len(y),
            ),
            Mistake(
                name="reduced-too-far",
                message="The mean is taken over all the pixels at once, which leaves one number. "
                "Each pixel needs its own mean, over the examples.",
                function=lambda X, y: X[y == 1].mean() - X[y == 0].mean(),
            ),
        ],
    ),
}
