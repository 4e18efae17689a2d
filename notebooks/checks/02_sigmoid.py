"""The checks for workbook 02. Later files build on its wrong probabilities."""

from dataclasses import replace

import numpy as np
from numpy import exp

from lessons_lib import model
from lessons_lib.checker import COURSE, Derivation, Edge, Exercise, Mistake, load

common = load(COURSE / "common.py")
sigmoid = common.sigmoid

THE_SCORE = "02.1 The score"
THE_SIGMOID = "02.3 The sigmoid"
OVERFLOW = "02.4 Overflow"
THE_MODEL = "02.5 The model"
THE_DERIVATIVE = "02.6 The derivative"

SCORES = [(z,) for y, z in common.SCORED]

# Wrong sigmoids, as functions of z, that also turn up inside larger functions.
WRONG_SIGMOIDS = [
    Mistake(
        name="lost-minus-in-exponent",
        message="These are the results with σ(−z), which is 1 − σ(z), in place of σ(z).",
        function=lambda z: sigmoid(-z),
        section=THE_SIGMOID,
    ),
    Mistake(
        name="denominator-brackets",
        message="The sigmoid comes out as 1 + exp(−z), so nothing is divided by that sum. One way "
        "to get this is 1/1 + a, which without brackets means 1 + a.",
        function=lambda z: 1 + exp(-z),
        section=THE_SIGMOID,
    ),
]
BIAS_FORGOTTEN = Mistake(
    name="bias-forgotten",
    message="The bias plays no part in your scores.",
    function=lambda w, b, X: sigmoid(X @ w),
    section=THE_SCORE,
)
# Wrong probabilities, as functions of (w, b, X).
WRONG_PROBABILITIES = [
    *common.inside(lambda wrong, w, b, X: wrong(X @ w + b), WRONG_SIGMOIDS),
    Mistake(
        name="sigmoid-missing",
        message="The sigmoid is missing: a score is used where a probability is needed.",
        function=lambda w, b, X: X @ w + b,
        section=THE_MODEL,
    ),
    Mistake(
        name="sigmoid-twice",
        message="The sigmoid is applied twice: it is given a value that is already a probability.",
        function=lambda w, b, X: sigmoid(sigmoid(X @ w + b)),
        section=THE_MODEL,
    ),
    Mistake(
        name="rounded-probability",
        message="The probabilities are thresholded to predictions of 0 or 1. The probabilities "
        "themselves are needed here.",
        function=lambda w, b, X: 1.0 * (X @ w + b >= 0),
        section=THE_MODEL,
    ),
    BIAS_FORGOTTEN,
    Mistake(
        name="bias-sign",
        message="These are the results when the bias enters the score with the wrong sign.",
        function=lambda w, b, X: sigmoid(X @ w - b),
        section=THE_SCORE,
    ),
    Mistake(
        name="bias-outside-sigmoid",
        message="The bias is added after the sigmoid. It is part of the score.",
        function=lambda w, b, X: sigmoid(X @ w) + b,
        section=THE_MODEL,
    ),
    Mistake(
        name="bias-repeated",
        message="The bias is counted once for each feature. It is added once, after the sum.",
        function=lambda w, b, X: sigmoid(X @ w + len(w) * b),
        section=THE_SCORE,
    ),
    Mistake(
        name="score-not-reset",
        message="Each example's score also holds the scores of the examples before it. A running "
        "total must start afresh for each example.",
        function=lambda w, b, X: sigmoid(np.cumsum(X @ w + b)),
        section=THE_SCORE,
    ),
]
OVERFLOWING_SIGMOID = Mistake(
    name="overflow",
    message="The exponential of a large number is infinite, and infinity divided by infinity, or "
    "times 0, is NaN. Arrange the formula so that an overflow cannot reach the result.",
    function=lambda z: exp(z) / (1 + exp(z)),
    section=OVERFLOW,
)

EXERCISES = {
    "sigmoid": Exercise(
        reference=model.sigmoid,
        section=THE_SIGMOID,
        examples=SCORES,
        edges=[
            Edge(arguments=(np.array([-1.0, 0, 2]),), about="a score of exactly 0"),
            Edge(arguments=(np.array([-3, 1, 2]),), about="an array of integers"),
            Edge(arguments=(np.array([-1000.0, -30, -7, 7, 30, 1000]),), about="scores of ±1000"),
            Edge(arguments=(0.5,), about="a single number", may_raise=True),
        ],
        mistakes=[
            replace(
                WRONG_SIGMOIDS[0],
                message="This is σ(−z), which falls as the score rises. The sigmoid rises with the "
                "score.",
            ),
            WRONG_SIGMOIDS[1],
            OVERFLOWING_SIGMOID,
            replace(OVERFLOWING_SIGMOID, function=lambda z: sigmoid(z) + 0 * exp(abs(z))),
            replace(OVERFLOWING_SIGMOID, function=lambda z: sigmoid(z) + 0 * exp(-z)),
            Mistake(
                name="sign-in-denominator",
                message="The denominator subtracts where it should add, so it can reach 0.",
                function=lambda z: 1 / (1 - exp(-z)),
            ),
            *common.several(
                name="wrong-branch",
                message="The values are right for scores of one sign and wrong for the other: z "
                "and −z give the same result.",
                functions=[lambda z: sigmoid(abs(z)), lambda z: sigmoid(-abs(z))],
                section=OVERFLOW,
            ),
            *common.several(
                name="tanh-for-sigmoid",
                message="This is tanh, or tanh wrongly scaled. It has the sigmoid's shape, but not "
                "its range or its steepness.",
                functions=[np.tanh, lambda z: np.tanh(z / 2), lambda z: (1 + np.tanh(z)) / 2],
            ),
            Mistake(
                name="derivative-for-sigmoid",
                message="This is the sigmoid's derivative, not the sigmoid.",
                function=lambda z: sigmoid(z) * sigmoid(-z),
            ),
            Mistake(
                name="mixes-examples",
                message="Each value depends on the other scores, as in a softmax. The sigmoid acts "
                "on each score separately.",
                function=lambda z: exp(z) / exp(z).sum(),
            ),
        ],
    ),
    "tanh_derivative": Exercise(
        reference=lambda z: 1 - np.tanh(z) ** 2,
        section=THE_DERIVATIVE,
        examples=SCORES,
        edges=[Edge(arguments=(np.array([-1000.0, 0, 1000]),), about="scores of ±1000")],
        mistakes=[
            Mistake(
                name="inner-derivative-missing",
                message="The result is half what it should be. There are two factors of 2: one "
                "stands in front, and the chain rule brings the other from the inside, 2z.",
                function=lambda z: 2 * sigmoid(2 * z) * sigmoid(-2 * z),
            ),
            Mistake(
                name="sigmoid-rule-for-tanh",
                message="This is the sigmoid's rule with tanh put into it. That rule holds for the "
                "sigmoid alone.",
                function=lambda z: np.tanh(z) * (1 - np.tanh(z)),
            ),
            Mistake(
                name="inner-argument-lost",
                message="The sigmoid is evaluated at z, where the formula for tanh has 2z.",
                function=lambda z: 4 * sigmoid(z) * sigmoid(-z),
            ),
            *[
                replace(OVERFLOWING_SIGMOID, function=function)
                for function in [
                    lambda z: 4 * exp(-2 * z) / (1 + exp(-2 * z)) ** 2,
                    lambda z: 4 * exp(2 * z) / (1 + exp(2 * z)) ** 2,
                    lambda z: 1 - (np.sinh(z) / np.cosh(z)) ** 2,
                ]
            ],
        ],
    ),
    "predict": Exercise(
        reference=model.predict,
        section=THE_MODEL,
        # Labels say little each, so there are many, and some lie very near the boundary.
        examples=[
            (np.array([0.8, -1.1, 0.45]), -0.3, common.numbers(60, 3)),
            (np.array([-0.7, 0.35, 0.9]), -0.85, common.numbers(60, 3)),
            (np.array([-1.5, 0.2, -0.4, 0.6]), 0.7, common.numbers(40, 4, seed=1)),
            common.with_scores([0.0001, -0.0001, 0.499, 0.501, -0.499, 0.999, 2], [])[:3],
            common.with_scores([0.002, -0.002, 0.45, -1.55, 0.55], [])[:3],
        ],
        edges=[
            replace(edge, arguments=edge.arguments[:3])
            for edge in [*common.LARGE_SCORES, *common.INTEGERS]
        ],
        mistakes=[
            Mistake(
                name="score-against-half",
                message="The label changes at a score of 0.5. That threshold belongs to the "
                "probability, not to the score.",
                function=lambda w, b, X: X @ w + b >= 0.5,
            ),
            Mistake(
                name="predictions-reversed",
                message="Every prediction is flipped. A positive score should give label 1.",
                function=lambda w, b, X: X @ w + b < 0,
            ),
            Mistake(
                name="returns-probabilities",
                message="These are probabilities, not labels. The threshold is missing.",
                function=lambda w, b, X: sigmoid(X @ w + b),
            ),
            Mistake(
                name="returns-scores",
                message="These are scores, not labels. The threshold is missing.",
                function=lambda w, b, X: X @ w + b,
            ),
            Mistake(
                name="signed-labels",
                message="The labels are −1 and 1. In this course they are 0 and 1.",
                function=lambda w, b, X: np.sign(X @ w + b),
            ),
            *common.several(
                name="threshold-from-data",
                message="The threshold is a mean or a median of the examples, so one example's "
                "label depends on the others. It should be fixed.",
                functions=[
                    lambda w, b, X: X @ w >= np.mean(X @ w),
                    lambda w, b, X: X @ w >= np.median(X @ w),
                ],
            ),
            replace(BIAS_FORGOTTEN, function=lambda w, b, X: X @ w >= 0),
        ],
    ),
    "derive_sigmoid_slope": Derivation(
        quantity="dp/dz",
        section=THE_DERIVATIVE,
        examples=[{"z": z} for z in (0.7, -1.3, 2.1, -0.4)],
        definitions={"p": "sigmoid(z)", "sigmoid": "p"},
        ends_in="z p sigmoid",
        most_letters=2,
        form="The last line may use sigmoid(z) or p twice in all, and no exp.",
    ),
}
