"""Cross-entropy and its derivative, computed so that tiny losses and errors keep their digits.

Scores are (1, m) for two classes, where class 0 is taken to score 0, and (K, m) for K > 2.
"""

import numpy as np

from lessons_lib.model import Array

from .design import row_blocks


def for_every_class(scores: Array) -> Array:
    """The scores as (K, m), even for two classes."""
    return scores if len(scores) > 1 else np.vstack([np.zeros_like(scores), scores])


def probabilities(scores: Array) -> Array:
    """The softmax P, as (K, m)."""
    scores = for_every_class(scores)
    P = scores - scores.max(axis=0)
    np.exp(P, out=P)
    P /= P.sum(axis=0)
    return P


class TwoClasses:
    def __init__(self, labels: Array) -> None:
        self.labels = labels
        self.sign = 2 * labels.astype(np.float32) - 1

    def errors(self, scores: Array) -> Array:
        """p - y = -sign / (1 + exp(sign z)), where sign is 1 for label 1 and -1 for label 0."""
        odds = scores * self.sign
        np.exp(odds, out=odds)
        return np.divide(self.sign, np.subtract(-1, odds, out=odds), out=odds)

    def loss(self, scores: Array) -> float:
        """The mean of log(1 + exp(-sign z))."""
        total = 0.0
        for rows in row_blocks(len(self.sign), 4):
            margins = scores[0, rows] * self.sign[rows]
            total += float(np.sum(np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0)))
        return total / len(self.sign)


class ManyClasses:
    def __init__(self, labels: Array) -> None:
        self.labels = labels
        self.true = labels, np.arange(len(labels))

    def errors(self, scores: Array) -> Array:
        """P - Y, where the true class's p - 1 is minus the sum of the other p."""
        P = probabilities(scores)
        P[self.true] = 0
        P[self.true] = -P.sum(axis=0)
        return P

    def loss(self, scores: Array) -> float:
        """The mean of log(sum of exp(z)) - the true class's z."""
        shifted = scores - scores.max(axis=0)
        own = shifted[self.true]
        others = np.exp(shifted, out=shifted)
        others[self.true] = 0
        return float((np.log1p(others.sum(axis=0) + np.expm1(own)) - own).mean(dtype=float))
