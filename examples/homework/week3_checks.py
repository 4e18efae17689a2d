"""The checks for week3.ipynb. Keep this file to yourself: it holds the answers."""

import numpy as np

from lessons_lib.checker import Edge, Exercise, Mistake


def odds(p):
    return p / (1 - p)


def brier_score(p, y):
    return np.mean((p - y) ** 2)


EXERCISES = {
    "odds": Exercise(
        reference=odds,
        section="02.2 Odds and log-odds",
        # Each example is a tuple of arguments. The last is small enough to work by hand.
        examples=[(np.linspace(0.05, 0.95, 10),), (np.array([0.2, 0.75]),)],
        edges=[Edge(arguments=(np.array([0.0]),), about="a probability of 0")],
    ),
    "brier_score": Exercise(
        reference=brier_score,
        section="the notes for week 3",
        examples=[
            (np.linspace(0.1, 0.9, 6), np.array([0, 1, 0, 0, 1, 1])),
            (np.array([0.9, 0.4]), np.array([1, 0])),
        ],
        # Optional: a wrong function, and what to tell a student whose results match it.
        mistakes=[
            Mistake(
                name="not-squared",
                message="This is the mean distance from p to y. Square each distance first.",
                function=lambda p, y: np.mean(np.abs(p - y)),
            )
        ],
    ),
}
