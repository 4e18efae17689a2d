"""The checks for workbook 13."""

import numpy as np

from lessons_lib.checker import COURSE, Derivation, Edge, Exercise, Mistake, load

common = load(COURSE / "common.py")
labels, sigmoid = common.labels, common.sigmoid

CROSS_VALIDATION = "13.2 Cross-validation"
PRECISION_AND_RECALL = "13.4 Precision and recall"
COSTS = "13.6 The threshold comes from the costs"
WEIGHTING = "13.7 Weighting the rare class"


def learn(X_train, y_train, X_new):
    """One long step downhill from zero: a quick model that depends on every training row."""
    errors = 0.5 - np.asarray(y_train)
    return sigmoid(-(X_new @ (errors @ X_train) + errors.sum()) / len(errors))


def by_fold(training_rows):
    """Cross-validation in which fold k is predicted from the rows training_rows(fold, k)."""

    def out_of_fold(learn, X, y, fold):
        p = np.zeros(len(y))
        for k in set(fold):
            rows = training_rows(fold, k)
            p[fold == k] = learn(X[rows], y[rows], X[fold == k])
        return p

    return out_of_fold


def cost_at(threshold, y, p, c_FP, c_FN):
    return np.mean(np.where(p >= threshold, c_FP * (y == 0), c_FN * (y == 1)))


def mean_cost(y, p, c_FP, c_FN):
    return cost_at(c_FP / (c_FP + c_FN), y, p, c_FP, c_FN)


def best_calls(y, p, calls):
    return y[np.argsort(-p)[:calls]]


def unweight(p_weighted, r):
    return p_weighted / (p_weighted + r * (1 - p_weighted))


def through_odds(p_weighted, r):
    odds = p_weighted / (1 - p_weighted) / r
    return odds / (1 + odds)


out_of_fold = by_fold(lambda fold, k: fold != k)
FOLDED = [
    (learn, *common.PROBLEMS[0][2:], labels("3012401230120")),
    (learn, *common.PROBLEMS[2][2:], labels("2010211")),
    (learn, np.array([[1.5], [-0.5], [2.0], [0.3], [-1.0]]), labels("10100"), labels("10010")),
]
# Pairs (y, p), with no ties and no probability at a threshold.
CUSTOMERS = [
    (labels("01001000100100010"), (np.arange(17) * 7 % 17 + 0.4) / 17),
    (labels("0110100010010"), (np.arange(13) * 5 % 13 + 0.3) / 13),
    (labels("100100"), np.array([0.3, 0.1, 0.6, 0.9, 0.4, 0.35])),
]
COSTED = [(*pair, *costs) for pair, costs in zip(CUSTOMERS, [(2.5, 11.0), (7.0, 3.0), (2, 7)])]
LIMITED = [(*pair, calls) for pair, calls in zip(CUSTOMERS, (7, 4, 2))]
LIMITED.insert(0, (*CUSTOMERS[0], 12))  # so that the calls do not always find just one success

EXERCISES = {
    "out_of_fold": Exercise(
        reference=out_of_fold,
        section=CROSS_VALIDATION,
        examples=FOLDED,
        mistakes=[
            Mistake(
                name="trained-on-every-fold",
                message="Each model is trained on all the rows, so it has seen the examples that "
                "it predicts.",
                function=by_fold(lambda fold, k: fold >= 0),
            ),
            Mistake(
                name="trained-on-its-own-fold",
                message="Each model is trained on the fold that it predicts. It should be "
                "trained on all the others.",
                function=by_fold(lambda fold, k: fold == k),
            ),
            Mistake(
                name="in-order-of-fold",
                message="The probabilities are right, but they are in the order of the folds. "
                "Each must go back to its own row.",
                function=lambda learn, X, y, fold: out_of_fold(learn, X, y, fold)[
                    np.argsort(fold, kind="stable")
                ],
            ),
        ],
    ),
    "mean_cost": Exercise(
        reference=mean_cost,
        section=COSTS,
        examples=COSTED,
        edges=[common.small_labels(COSTED[-1], place=0)],
        mistakes=[
            Mistake(
                name="threshold-of-one-half",
                message="The threshold is one half, which is best only when the costs are equal.",
                function=lambda y, p, c_FP, c_FN: cost_at(0.5, y, p, c_FP, c_FN),
            ),
            Mistake(
                name="threshold-reversed",
                message="The threshold moves the wrong way. When a false negative costs more, "
                "the threshold should fall.",
                function=lambda y, p, c_FP, c_FN: cost_at(c_FN / (c_FP + c_FN), y, p, c_FP, c_FN),
            ),
            Mistake(
                name="odds-for-threshold",
                message="The threshold is the ratio of the costs. That is a threshold for the "
                "odds, and p is a probability.",
                function=lambda y, p, c_FP, c_FN: cost_at(c_FP / c_FN, y, p, c_FP, c_FN),
            ),
            Mistake(
                name="costs-exchanged",
                message="Each mistake is charged the cost of the other kind. A false positive is "
                "predicted 1 and truly 0.",
                function=lambda y, p, c_FP, c_FN: cost_at(c_FP / (c_FP + c_FN), y, p, c_FN, c_FP),
            ),
        ],
    ),
    "lift": Exercise(
        reference=lambda y, p, calls: best_calls(y, p, calls).mean() / y.mean(),
        section=PRECISION_AND_RECALL,
        examples=LIMITED,
        edges=[common.small_labels(LIMITED[-1], place=0)],
        mistakes=[
            Mistake(
                name="lowest-first",
                message="The calls go to the lowest probabilities. They should go to the highest.",
                function=lambda y, p, calls: best_calls(y, -p, calls).mean() / y.mean(),
            ),
            Mistake(
                name="precision-for-lift",
                message="This is the precision of the calls. The lift compares it with the share "
                "of successes among everyone.",
                function=lambda y, p, calls: best_calls(y, p, calls).mean(),
            ),
            Mistake(
                name="difference-for-ratio",
                message="This is the difference between the two shares. The lift says how many "
                "times larger one is.",
                function=lambda y, p, calls: best_calls(y, p, calls).mean() - y.mean(),
            ),
            Mistake(
                name="probabilities-for-labels",
                message="This is the lift that the model expects, from its own probabilities. The "
                "true lift counts the labels of those who are called.",
                function=lambda y, p, calls: best_calls(p, p, calls).mean() / y.mean(),
            ),
            Mistake(
                name="recall-for-lift",
                message="This is the recall: one count of successes divided by another. The lift "
                "divides one share by another.",
                function=lambda y, p, calls: best_calls(y, p, calls).sum() / y.sum(),
            ),
        ],
    ),
    "unweight": Exercise(
        reference=unweight,
        section=WEIGHTING,
        examples=[(p, r) for (y, p), r in zip(CUSTOMERS, (7.7, 0.4, 3))],
        edges=[Edge(arguments=(np.array([0, 1, 0.5]), 9), about="probabilities of 0 and 1")],
        mistakes=[
            Mistake(
                name="probability-for-odds",
                message="The probability is divided by r. The weight multiplies the odds, not the "
                "probability.",
                function=lambda p_weighted, r: p_weighted / r,
            ),
            Mistake(
                name="weighted-again",
                message="This applies the weight a second time. Undoing it goes the other way.",
                function=lambda p_weighted, r: unweight(p_weighted, 1 / r),
            ),
            Mistake(
                name="odds-returned",
                message="These are the honest odds. Turn them back into probabilities.",
                function=lambda p_weighted, r: p_weighted / (1 - p_weighted) / r,
            ),
            Mistake(
                name="infinite-odds",
                message="A probability of 1 gives NaN, as it does when infinite odds are divided "
                "by infinity. Simplify the fraction on paper, so that nothing is divided by 1 − p.",
                function=through_odds,
            ),
        ],
    ),
    "derive_cost_weight": Derivation(
        quantity="r",
        section=WEIGHTING,
        examples=[{"c_FP": a, "c_FN": c} for a, c in [(2, 7), (1.3, 0.4), (5, 95), (0.7, 2.9)]],
        definitions={"t": "c_FP / (c_FP + c_FN)", "r": "exp(-log(t / (1 - t)))"},
        ends_in="c_FP c_FN",
        most_letters=2,
        form="The last line may use each cost once, and nothing else.",
    ),
}
