"""Measures of a classifier, from the true labels `y` and its labels or probabilities `p`."""

import numpy as np

from lessons_lib.arguments import checked
from lessons_lib.model import Array


@checked
def accuracy(y: Array, predicted: Array) -> float:
    """The share of the predictions that are right."""
    return float(np.mean(y == predicted))


@checked
def accuracy_interval(y: Array, predicted: Array) -> tuple[float, float]:
    """Wilson's 95% interval for the accuracy, which stays sound when errors are few."""
    a, m, k = accuracy(y, predicted), len(y), 1.959963984540054
    centre = (a + k**2 / (2 * m)) / (1 + k**2 / m)
    reach = k * (a * (1 - a) / m + k**2 / (4 * m**2)) ** 0.5 / (1 + k**2 / m)
    return max(centre - reach, 0.0), min(centre + reach, 1.0)


@checked
def confusion_matrix(y: Array, predicted: Array) -> Array:
    """Counts of the examples, with a row for each true label and a column for each prediction."""
    return np.array([[np.sum((y == i) & (predicted == j)) for j in (0, 1)] for i in (0, 1)])


@checked
def precision(y: Array, predicted: Array) -> float:
    """Of the examples predicted 1, the share that truly are; 0 if none was predicted 1."""
    return float(np.sum((y == 1) & (predicted == 1)) / max(np.sum(predicted == 1), 1))


@checked
def recall(y: Array, predicted: Array) -> float:
    """Of the examples that truly are 1, the share predicted 1; 0 if there are none."""
    return float(np.sum((y == 1) & (predicted == 1)) / max(np.sum(y == 1), 1))


@checked
def roc_curve(y: Array, p: Array) -> tuple[Array, Array]:
    """The false and the true positive rates, as the threshold falls past each value of p."""
    if y.min() == y.max():
        raise ValueError(f"The ROC curve needs both classes, but every label is {y[0]:g}.")
    _, rank = np.unique(-p, return_inverse=True)  # tied examples cross the threshold together
    false, true = (np.append(0, np.bincount(rank, y == label).cumsum()) for label in (0, 1))
    return false / false[-1], true / true[-1]


def auc(y: Array, p: Array) -> float:
    """The area under the ROC curve."""
    false_rate, true_rate = roc_curve(y, p)
    return float(np.trapezoid(true_rate, false_rate))
