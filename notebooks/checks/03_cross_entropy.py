"""The checks for workbook 03."""

from dataclasses import replace
from functools import partial

import numpy as np
from numpy import exp, log, mean

from lessons_lib import model
from lessons_lib.checker import COURSE, Derivation, Edge, Exercise, Mistake, load

common = load(COURSE / "common.py")
sigmoids = load(COURSE / "02_sigmoid.py")
sigmoid, softplus = common.sigmoid, common.softplus

CROSS_ENTROPY = "03.2 Binary cross-entropy"
LOG_ZERO = "03.3 The trouble with log 0"
FROM_THE_SCORE = "03.4 The loss from the score"
CHAIN_RULE = "03.5 The chain rule"
SIMPLER_LOSS = "03.7 Why not a simpler loss"

PROBABILITIES = [(y, sigmoid(z).round(2).clip(0.03, 0.98)) for y, z in common.SCORED]
EPSILONS = [10.0**-digits for digits in range(2, 17)]


def textbook(y, p, ones=1, zeros=1):
    """The usual formula, with a weight on each of its two terms."""
    return -mean(ones * y * log(p) + zeros * (1 - y) * log(1 - p))


def clipped(epsilon, y, p):
    return textbook(y, np.clip(p, epsilon, 1 - epsilon))


def padded(epsilon, y, p):
    return -mean(y * log(p + epsilon) + (1 - y) * log(1 - p + epsilon))


def capped(epsilons):
    return common.several(
        name="clipping",
        message="These are the results when the probabilities are kept away from 0 and 1 by an "
        "epsilon. That puts a ceiling on the loss, and here it changes the answer.",
        functions=[partial(cap, epsilon) for epsilon in epsilons for cap in (clipped, padded)],
        section=LOG_ZERO,
    )


# Wrong cross-entropies, as functions of (y, p).
M_BY_M = Mistake(
    name="m-by-m-table",
    message="Every example is paired with every label. That happens when a column of shape "
    "(m, 1) meets a flat array of shape (m,), and broadcasting makes an m × m table.",
    function=lambda y, p: textbook(y[:, None], p),
)
WRONG_FORMULAS = [
    *common.several(
        name="sign-of-one-term",
        message="The examples with one of the labels lower your loss, so one of the two terms has "
        "the wrong sign.",
        functions=[partial(textbook, ones=-1), partial(textbook, zeros=-1)],
        section=CROSS_ENTROPY,
    ),
    *common.several(
        name="one-term-missing",
        message="Only the examples with one of the labels add to your loss. It needs a term for "
        "each label.",
        functions=[partial(textbook, ones=0), partial(textbook, zeros=0)],
        section=CROSS_ENTROPY,
    ),
    Mistake(
        name="classes-averaged-apart",
        message="Each class is averaged on its own and the two means are added. There should be "
        "one mean, over all the examples.",
        function=lambda y, p: -mean(log(p[y == 1])) - mean(log(1 - p[y == 0])),
        section=CROSS_ENTROPY,
    ),
    Mistake(
        name="log-brackets",
        message="The second term has 1 − log p, which is not log(1 − p).",
        function=lambda y, p: -mean(y * log(p) + (1 - y) * (1 - log(p))),
        section=CROSS_ENTROPY,
    ),
    *common.several(
        name="wrong-log-base",
        message="The result is the right one divided by log 2 or by log 10. One way to get this is "
        "a logarithm to base 2 or 10. The course uses the natural log.",
        functions=[lambda y, p: textbook(y, p) / log(2), lambda y, p: textbook(y, p) / log(10)],
        section=CROSS_ENTROPY,
    ),
    *common.several(
        name="log-missing",
        message="The log is missing: you combine the probabilities themselves.",
        functions=[lambda y, p: -mean(1 - abs(p - y)), lambda y, p: np.prod(1 - abs(p - y))],
        section=CROSS_ENTROPY,
    ),
    Mistake(
        name="log-after-mean",
        message="The log is taken after the mean. Each example needs its own log, before the "
        "averaging.",
        function=lambda y, p: -log(mean(1 - abs(p - y))),
        section=CROSS_ENTROPY,
    ),
    Mistake(
        name="no-reduction",
        message="These are the losses of the separate examples. Return their mean.",
        function=lambda y, p: -log(1 - abs(p - y)),
        section=CROSS_ENTROPY,
    ),
    Mistake(
        name="squared-error",
        message="This is the squared error, not the cross-entropy.",
        function=lambda y, p: mean((p - y) ** 2),
        section=SIMPLER_LOSS,
    ),
    M_BY_M,
]
CLASSES_REVERSED = Mistake(
    name="classes-reversed",
    message="This is the loss for the opposite labels, which is also the loss for scores of the "
    "opposite sign.",
    function=lambda y, p: textbook(1 - y, p),
    section=CROSS_ENTROPY,
)
# Losses that fail only on large scores, as functions of (y, z).
THROUGH_P = Mistake(
    name="log-zero-p",
    message="The loss meets log 0, as it does when the sigmoid of a large score rounds to "
    "exactly 0 or 1. Work from the score, without forming p.",
    function=lambda y, z: textbook(y, sigmoid(z)),
    section=FROM_THE_SCORE,
)
FRAGILE_LOSSES = [
    Mistake(
        name="overflow",
        message="The exponential of a large score overflows to infinity. Arrange the formula so "
        "that it never needs exp of a large positive number.",
        function=lambda y, z: mean(log(1 + exp(z)) - y * z),
        section=FROM_THE_SCORE,
    ),
    *common.inside(lambda wrong, y, z: wrong(y, sigmoid(z)), capped(EPSILONS)),
]

EXERCISES = {
    "bce": Exercise(
        reference=model.bce,
        section=CROSS_ENTROPY,
        examples=PROBABILITIES,
        edges=[
            Edge(
                arguments=(np.array([1, 0, 1]), np.array([1.0, 0, 0.8])),
                about="p of exactly 0 or 1 that agrees with the label",
                tolerance=1e-4,
            ),
            Edge(
                arguments=(np.array([1, 0]), np.array([1e-5, 1 - 1e-5])),
                about="a true label that was given a probability of 0.00001",
                tolerance=0.01,
            ),
            Edge(
                arguments=(np.array([1, 0]), np.array([0.0, 1])),
                about="a true label that was given a probability of 0",
                may_raise=True,
            ),
            common.small_labels(PROBABILITIES[-1], place=0),
        ],
        mistakes=[
            *WRONG_FORMULAS,
            CLASSES_REVERSED,
            Mistake(
                name="log-zero",
                message="The function meets log 0, and 0 × log 0 is NaN rather than 0. Avoid the "
                "log that is not needed, or keep p away from both 0 and 1. An epsilon below "
                "1e-16 vanishes beside 1.",
                function=textbook,
                section=LOG_ZERO,
            ),
            Mistake(
                name="sigmoid-twice",
                message="A sigmoid is applied to p, which is already a probability.",
                function=lambda y, p: textbook(y, sigmoid(p)),
            ),
            *capped(EPSILONS[:3]),
        ],
    ),
    "loss": Exercise(
        reference=model.loss,
        section=FROM_THE_SCORE,
        examples=common.PROBLEMS,
        edges=[
            Edge(arguments=common.with_scores([50, -45, 40], [0, 1, 1]), about="scores of ±50"),
            Edge(
                arguments=common.with_scores([1000, -900, 800, -1000, 950], [0, 1, 1, 0, 0]),
                about="scores of ±1000",
            ),
            *common.INTEGERS,
            common.small_labels(common.PROBLEMS[-1], place=3),
        ],
        mistakes=[
            *common.inside(
                lambda wrong, w, b, X, y: wrong(y, sigmoid(X @ w + b)),
                [CLASSES_REVERSED, *WRONG_FORMULAS],
            ),
            *common.inside(
                lambda wrong, w, b, X, y: wrong(y, X @ w + b), [THROUGH_P, *FRAGILE_LOSSES]
            ),
            # The other wrong probabilities give NaN here, or the loss for the opposite labels.
            *common.inside(
                lambda wrong, w, b, X, y: textbook(y, wrong(w, b, X)),
                [
                    one
                    for one in sigmoids.WRONG_PROBABILITIES
                    if one.name in ("sigmoid-twice", "bias-forgotten", "bias-sign", "bias-repeated")
                ],
            ),
            Mistake(
                name="needs-signed-labels",
                message="This formula is for labels of −1 and 1, but these are 0 and 1.",
                function=lambda w, b, X, y: mean(softplus(-y * (X @ w + b))),
            ),
            Mistake(
                name="probability-for-score",
                message="The label multiplies the probability, where this form of the loss needs "
                "the score.",
                function=lambda w, b, X, y: mean(softplus(X @ w + b) - y * sigmoid(X @ w + b)),
            ),
            Mistake(
                name="stable-form-incomplete",
                message="The overflow-safe form of log(1 + exp(z)) is incomplete. Besides the log "
                "term in −|z|, it needs the larger of z and 0.",
                function=lambda w, b, X, y: mean(softplus(-abs(X @ w + b)) - y * (X @ w + b)),
            ),
        ],
    ),
    "signed_loss": Exercise(
        reference=lambda z, signs: mean(softplus(-signs * z)),
        section=FROM_THE_SCORE,
        examples=[(z, 2 * y - 1) for y, z in common.SCORED],
        edges=[
            Edge(
                arguments=(np.array([1000.0, -1000, -900, 950, 2]), np.array([-1, -1, 1, 1, -1])),
                about="scores of ±1000",
            )
        ],
        mistakes=[
            replace(CLASSES_REVERSED, function=lambda z, signs: mean(softplus(signs * z))),
            Mistake(
                name="needs-0-1-labels",
                message="This formula is for labels of 0 and 1, but these are −1 and 1.",
                function=lambda z, signs: mean(softplus(z) - signs * z),
            ),
            *common.inside(lambda wrong, z, signs: wrong((signs + 1) / 2, z), FRAGILE_LOSSES),
            replace(THROUGH_P, function=lambda z, signs: -mean(log(sigmoid(signs * z)))),
        ],
    ),
    "bce_slope": Exercise(
        reference=lambda y, p: (p - y) / (p * (1 - p)),
        section=CHAIN_RULE,
        examples=PROBABILITIES,
        edges=[common.small_labels(PROBABILITIES[-1], place=0)],
        mistakes=[
            Mistake(
                name="inner-minus-lost",
                message="The sign is wrong where the label is 0. The derivative of log(1 − p) "
                "includes the derivative of its inside.",
                function=lambda y, p: -y / p - (1 - y) / (1 - p),
            ),
            Mistake(
                name="slope-in-z",
                message="This is the derivative with respect to the score z, not the "
                "probability p.",
                function=lambda y, p: p - y,
            ),
        ],
    ),
    "derive_error": Derivation(
        quantity="dl/dz",
        section=CHAIN_RULE,
        examples=[{"z": z, "y": y} for z, y in [(0.7, 1), (-1.3, 0), (2.1, 0), (-0.4, 1)]],
        definitions={"p": "sigmoid(z)", "l": "-y*log(p) - (1 - y)*log(1 - p)", "L": "l"},
        ends_in="y p z sigmoid exp",
        most_letters=2,
        form="The last line may use p and y once each.",
    ),
}
