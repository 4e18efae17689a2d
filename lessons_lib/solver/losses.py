"""Cross-entropy and its derivative, computed so that tiny losses and errors keep their digits.

Scores are (1, m) for two classes, where class 0 is taken to score 0, and (K, m) for K > 2.
"""

import numpy as np

from lessons_lib.model import Array

FACTORS = 16  # probabilities that share one logarithm; 0.01 to this power still fits in float32


def for_every_class(scores: Array) -> Array:
    """The scores as (K, m), even for two classes."""
    return scores if len(scores) > 1 else np.vstack([np.zeros_like(scores), scores])


def probabilities(scores: Array) -> Array:
    """The softmax P, as (K, m)."""
    if len(scores) == 1:
        odds = np.exp(scores)
        P = np.concatenate([odds, 1 / odds])  # against each class
        P += 1
        return np.divide(1, P, out=P)
    P = scores - scores.max(axis=0)
    np.exp(P, out=P)
    P /= P.sum(axis=0)
    return P


def errors(scores: Array, labels: Array) -> Array:
    """P - Y, in the shape of the scores."""
    if len(scores) == 1:  # p - y = -sign / (1 + exp(sign z)), with sign 1 or -1 by the label
        sign = 2 * labels.astype(np.int8) - 1
        odds = scores * sign
        np.exp(odds, out=odds)
        return np.divide(sign, np.subtract(-1, odds, out=odds), out=odds)
    P, true = probabilities(scores), (labels, np.arange(len(labels)))
    P[true] = 0
    P[true] = -P.sum(axis=0)
    return P


def cross_entropy(scores: Array, errors: Array, labels: Array) -> float:
    """The sum of -log p, for the true class's p, which is 1 less the largest error."""
    missing = np.abs(errors[0]) if len(errors) == 1 else -errors.min(axis=0)
    unlikely = np.flatnonzero(missing > 0.99)  # 1 - missing would lose p's digits
    z = for_every_class(scores[:, unlikely])
    total = np.sum(np.logaddexp.reduce(z) - z[labels[unlikely], np.arange(len(unlikely))])
    missing[unlikely] = 0
    if missing.mean() < 0.01:  # only a tiny loss needs log1p, which is slow
        logs = np.log1p(-missing)
    else:
        starts = np.arange(0, len(labels), FACTORS)
        logs = np.log(np.multiply.reduceat(np.subtract(1, missing, out=missing), starts))
    return float(total - logs.sum())
