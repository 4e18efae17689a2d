"""What the check files share. No input is square or symmetric, so a wrong axis cannot hide."""

import inspect
import math
import random
from dataclasses import replace
from functools import partial

import numpy as np

from lessons_lib import model
from lessons_lib.checker import Edge, Mistake
from lessons_lib.language import _

sigmoid = inspect.unwrap(model.sigmoid)  # without its checks, which would refuse a mistake's NaN


def softplus(z):
    return np.logaddexp(0, z)


def numbers(*shape, seed=0):
    """Numbers from -1 to 2 with two decimals, the same on every machine."""
    stream = random.Random(seed)
    values = [round(3 * stream.random() - 1, 2) for _ in range(math.prod(shape))]
    return np.reshape(values, shape)


def labels(digits):
    return np.array([int(digit) for digit in digits])


def with_scores(scores, y):
    """Arguments (w, b, X, y) whose examples have the given scores."""
    second = np.arange(len(scores)) % 3 + 1.0
    first = (np.array(scores) + second - 0.5) / 2
    return np.array([2.0, -1.0]), 0.5, np.column_stack([first, second]), np.array(y)


def small_labels(arguments, place):
    """The edge in which the labels, at this place among the arguments, are stored as uint8."""
    changed = (*arguments[:place], arguments[place].astype(np.uint8), *arguments[place + 1 :])
    return Edge(arguments=changed, about="labels stored as uint8")


def several(functions, **fields):
    """One mistake that has several forms."""
    return [Mistake(function=function, **fields) for function in functions]


def inside(whole, mistakes):
    """The mistakes of a part as mistakes of the whole, which is whole(part, *arguments)."""
    return [replace(one, function=partial(whole, one.function)) for one in mistakes]


def unpacked(returned, **shapes):
    """What a learner's training returned, if its parts have these names' shapes."""
    parts = returned if isinstance(returned, tuple | list) else [returned]
    parts = [np.squeeze(part) if np.size(part) == 1 else part for part in parts]
    if [np.shape(part) for part in parts] != list(shapes.values()):
        words = _("The function must return {names}, with shapes {shapes}. A number has shape ().")
        listed = ", ".join(map(str, shapes.values()))
        raise ValueError(words.format(names=", ".join(shapes), shapes=listed))
    return parts


# Arguments (w, b, X, y). The first two differ only in w and b, which shows up a cache. The last
# has scores between 0 and 1, so that taking a score for a probability still gives a number.
_X, _y = numbers(13, 3), labels("0110100010010")
PROBLEMS = [
    (np.array([0.8, -1.1, 0.45]), 0.6, _X, _y),
    (np.array([-0.7, 0.35, 0.9]), -0.85, _X, _y),
    (np.array([1.3, -2.2, 0.15, -0.6]), 1.4, 1.5 * numbers(7, 4, seed=2), labels("1101011")),
    (np.array([0.4, -0.3]), 0.25, np.array([[1.5, 0.5], [-0.5, -1], [2, 1.2]]), labels("100")),
]
# Pairs (y, z).
SCORED = [(y, X @ w + b) for w, b, X, y in PROBLEMS[:-1]]
SCORED.append((labels("100"), np.array([-2.0, 0.5, 1.5])))
# Arguments (w, b, X, y) and a positive factor, such as a learning rate or a penalty's strength.
WITH_FACTOR = [(*problem, k) for problem, k in zip(PROBLEMS, (0.35, 2.5, 0.07, 4.0))]

# For derivations: numbers for the names, the smallest set first, and the formulas that link them.
# The weights are halved because a slope by p is inexact where p is near 0 or 1.
SMALL_MODELS = [
    {"X": X, "y": y, "w": w / 2, "b": b, "m": len(y)}
    for w, b, X, y in (PROBLEMS[3], PROBLEMS[1], PROBLEMS[2])
]
MODEL_FORMULAS = {
    "z": "X @ w + b",
    "p": "sigmoid(z)",
    "l": "-y*log(p) - (1 - y)*log(1 - p)",
    "L": "mean(l)",
}

_INTEGER_X = np.array([[1, 2], [3, -1], [0, 1]])
INTEGERS = [
    Edge(
        arguments=(np.array([0.4, -0.3]), 0.25, _INTEGER_X, labels("100")),
        about="integer features",
    ),
    Edge(
        arguments=(np.array([1, -2]), 1, _INTEGER_X, labels("100")),
        about="integer weights",
        may_raise=True,
    ),
]
LARGE_SCORES = [
    Edge(
        arguments=with_scores([900, -600, 300, -8, 12], [0, 1, 1, 0, 1]),
        about="scores of several hundred",
    ),
    # math.exp raises an error below a score of -709, where np.exp carries on to the right answer.
    Edge(arguments=with_scores([-1000, 2, 9], [1, 0, 1]), about="a score of -1000", may_raise=True),
]
