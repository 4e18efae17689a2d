"""The checks for workbook 07."""

import numpy as np
from numpy import mean

from lessons_lib import metrics, model
from lessons_lib.checker import COURSE, Edge, Exercise, Mistake, load

common = load(COURSE / "common.py")
labels = common.labels

CONFUSION_MATRIX = "07.3 The confusion matrix"
PRECISION_AND_RECALL = "07.4 Precision, recall and the threshold"
AUC = "07.5 ROC and AUC"


def with_counts(true_negatives, false_positives, false_negatives, true_positives):
    """Labels and predictions with this confusion matrix, in a mixed order."""
    kinds = np.repeat(range(4), [true_negatives, false_positives, false_negatives, true_positives])
    kinds = kinds[np.argsort(common.numbers(len(kinds)), kind="stable")]
    return kinds // 2, kinds % 2


# No two counts in a matrix are equal, so that one cannot stand in for another.
GUESSES = [with_counts(11, 2, 7, 5), with_counts(3, 8, 1, 6), with_counts(4, 1, 2, 3)]
EDGES = [
    Edge(arguments=(labels("101"), labels("000")), about="predictions that are all 0"),
    Edge(arguments=(labels("100"), labels("010")), about="predictions with no true positive"),
    Edge(arguments=(labels("1001"), labels("1111")), about="predictions that are all 1"),
    Edge(arguments=(labels("01000"), labels("01000")), about="predictions that are all right"),
    Edge(arguments=(labels("000"), labels("000")), about="labels and predictions that are all 0"),
    common.small_labels(GUESSES[-1], place=0),
]
RANKED = [
    (labels("0110100010010"), common.sigmoid(common.numbers(13) / 100)),  # close, but no ties
    (labels("10110100101100010"), (common.numbers(17, seed=1) + 1).round() / 4 + 0.1),
    (labels("1100110"), np.array([1, 0, 0, 1, 0.5, 1, 0.2])),
    (labels("10100"), np.array([0.9, 0.4, 0.4, 0.2, 0.7])),
]


def f1(y, predicted):
    return 2 * (y @ predicted) / max(y.sum() + predicted.sum(), 1)


def unguarded_f1(y, predicted):
    precision, recall = y @ predicted / predicted.sum(), y @ predicted / y.sum()
    return 2 * precision * recall / (precision + recall)


def auc_in_order(y, order):
    """The AUC if the examples ranked in this order, from the lowest, with no ties."""
    return metrics.auc(y[order], np.linspace(0, 1, len(y)))


ZERO_BY_ZERO = {
    "name": "zero-by-zero",
    "message": "The function divides 0 by 0. The exercise says what to return in that case.",
}


def evaluate(w, b, X, y):
    return measures(y, model.predict(w, b, X), model.sigmoid(X @ w + b))


def measures(y, predicted, p):
    counts = metrics.confusion_matrix(y, predicted)
    return counts, metrics.accuracy(y, predicted), f1(y, predicted), metrics.auc(y, p)


EXERCISES = {
    "confusion_matrix": Exercise(
        reference=metrics.confusion_matrix,
        section=CONFUSION_MATRIX,
        examples=GUESSES,
        edges=EDGES,
        mistakes=[
            Mistake(
                name="rows-for-columns",
                message="The matrix is transposed. Each row is a true label, and each column a "
                "prediction.",
                function=lambda y, predicted: metrics.confusion_matrix(predicted, y),
            ),
            *common.several(
                name="label-order",
                message="Label 1 comes first in your matrix. Label 0 should, in the rows and in "
                "the columns.",
                functions=[
                    lambda y, predicted: metrics.confusion_matrix(1 - y, 1 - predicted),
                    lambda y, predicted: metrics.confusion_matrix(1 - predicted, 1 - y),
                ],
            ),
            Mistake(
                name="counted-once",
                message="Each entry is 1, however many examples belong to it. That happens with = "
                "in place of +=, and when += is given whole arrays as its index: a place that "
                "is named several times still counts once.",
                function=lambda y, predicted: metrics.confusion_matrix(y, predicted) > 0,
            ),
        ],
    ),
    "f1": Exercise(
        reference=f1,
        section=PRECISION_AND_RECALL,
        examples=GUESSES,
        edges=EDGES,
        mistakes=[
            Mistake(
                name="ordinary-mean",
                message="This is the ordinary mean of precision and recall, not their harmonic "
                "mean.",
                function=lambda *given: (metrics.precision(*given) + metrics.recall(*given)) / 2,
            ),
            Mistake(function=unguarded_f1, **ZERO_BY_ZERO),
        ],
    ),
    "auc": Exercise(
        reference=metrics.auc,
        section=AUC,
        examples=RANKED,
        edges=[common.small_labels(RANKED[-1], place=0)],
        mistakes=[
            *common.several(
                name="ties-not-halved",
                message="A tie counts as a whole win or a whole loss. It should count as a half.",
                functions=[
                    lambda y, p: mean(p[y == 1, None] > p[y == 0]),
                    lambda y, p: mean(p[y == 1, None] >= p[y == 0]),
                    lambda y, p: auc_in_order(y, np.argsort(p)),
                    lambda y, p: auc_in_order(y, np.argsort(p, kind="stable")),
                    lambda y, p: auc_in_order(y, np.argsort(-p)[::-1]),
                ],
            ),
            Mistake(
                name="ranking-reversed",
                message="This is 1 − AUC, which is the area for the opposite ranking.",
                function=lambda y, p: metrics.auc(1 - y, p),
            ),
        ],
    ),
    "precision": Exercise(
        reference=metrics.precision,
        section=PRECISION_AND_RECALL,
        examples=GUESSES,
        edges=EDGES,
        mistakes=[
            Mistake(
                name="recall-for-precision",
                message="This is the recall: it divides by the examples that truly are 1.",
                function=metrics.recall,
            ),
            Mistake(
                name="accuracy-for-precision",
                message="This is the accuracy: it counts right predictions of both labels.",
                function=metrics.accuracy,
            ),
            Mistake(function=lambda y, predicted: y @ predicted / predicted.sum(), **ZERO_BY_ZERO),
        ],
    ),
    "evaluate": Exercise(
        reference=evaluate,
        section=CONFUSION_MATRIX,
        parts=("confusion matrix", "accuracy", "F1", "AUC"),
        examples=common.PROBLEMS,
        mistakes=[
            Mistake(
                name="auc-of-labels",
                message="The AUC is worked out from the predicted labels. It needs the "
                "probabilities, because it tries every threshold.",
                function=lambda w, b, X, y: measures(y, *[model.predict(w, b, X)] * 2),
                section=AUC,
            ),
            Mistake(
                name="score-against-half",
                message="These are the results when the score is compared with 0.5. That "
                "threshold belongs to the probability.",
                function=lambda w, b, X, y: measures(y, X @ w + b >= 0.5, model.sigmoid(X @ w + b)),
            ),
        ],
    ),
}
