"""The checks for workbook 09."""

import numpy as np

from lessons_lib import datasets, model
from lessons_lib.checker import COURSE, Challenge, Derivation, Edge, Exercise, Mistake, load

common = load(COURSE / "common.py")

L2_PENALTY = "09.2 The L2 penalty"
PENALISED_GRADIENT = "09.3 The penalised gradient"
CHOOSING = "09.4 Choosing the penalty"

SMALL_LABELS = common.small_labels(common.WITH_FACTOR[-1], place=3)
BIAS_PENALISED = {
    "name": "bias-penalised",
    "message": "The bias is penalised. Only the weights should be.",
    "section": L2_PENALTY,
}
PENALTY_SCALE = {
    "name": "penalty-scale",
    "message": "The penalty has the wrong scale. It should be half the strength times the sum of "
    "the squares of the weights, with no averaging.",
    "section": L2_PENALTY,
}


def loss_plus(penalty):
    """The loss plus the strength times penalty(w, b, m)."""
    return lambda w, b, X, y, l2: model.loss(w, b, X, y) + l2 * penalty(w, b, len(y))


def gradient_plus(slopes):
    """The gradient plus the strength times the pair slopes(w, b, m)."""

    def penalised(w, b, X, y, strength):
        (dw, db), (by_w, by_b) = model.gradient(w, b, X, y), slopes(w, b, len(y))
        return dw + strength * by_w, db + strength * by_b

    return penalised


def l1_gradient(w, b, X, y, l1):
    dw, db = model.gradient(w, b, X, y)
    return dw + l1 * np.sign(w), db


def penalised_gradient(w, b, X, y, l2):
    dw, db = model.gradient(w, b, X, y)
    return dw + l2 * w, db


def loss_saved(choose_penalty):
    X_train, y_train, X_val, y_val = datasets.hold_out(*datasets.load_digit_pair(3, 5))
    X_train, y_train = X_train[:200], y_train[:200]
    copies = [array.copy() for array in (X_train, y_train, X_val, y_val)]
    chosen = choose_penalty(*copies, [0, 0.001, 0.01, 0.1, 1])
    _, w, b = common.unpacked(chosen, l2=(), w=(784,), b=())
    w_plain, b_plain, _ = model.train(X_train, y_train, lr=0.3, epochs=500)
    return 1 - model.loss(w, b, X_val, y_val) / model.loss(w_plain, b_plain, X_val, y_val)


EXERCISES = {
    "penalised_loss": Exercise(
        reference=lambda w, b, X, y, l2: model.loss(w, b, X, y) + l2 / 2 * (w @ w),
        section=L2_PENALTY,
        examples=common.WITH_FACTOR,
        edges=[SMALL_LABELS],
        mistakes=[
            Mistake(function=loss_plus(lambda w, b, m: (w @ w + b * b) / 2), **BIAS_PENALISED),
            Mistake(function=loss_plus(lambda w, b, m: w @ w), **PENALTY_SCALE),
            Mistake(function=loss_plus(lambda w, b, m: w @ w / m), **PENALTY_SCALE),
            Mistake(function=loss_plus(lambda w, b, m: w @ w / (2 * m)), **PENALTY_SCALE),
            Mistake(function=loss_plus(lambda w, b, m: np.mean(w * w) / 2), **PENALTY_SCALE),
            Mistake(
                name="l1-for-l2",
                message="The penalty adds up the sizes of the weights. The L2 penalty adds up "
                "their squares.",
                function=loss_plus(lambda w, b, m: abs(w).sum()),
            ),
            Mistake(
                name="norm-not-squared",
                message="The penalty uses the length of w, not its square.",
                function=loss_plus(lambda w, b, m: np.linalg.norm(w) / 2),
            ),
        ],
    ),
    "l1_gradient": Exercise(
        reference=l1_gradient,
        section=PENALISED_GRADIENT,
        parts=("dw", "db"),
        examples=common.WITH_FACTOR,
        edges=[
            Edge(
                arguments=(np.array([0, 0.002]), *common.WITH_FACTOR[-1][1:]),
                about="a weight of exactly 0",
            ),
            SMALL_LABELS,
        ],
        mistakes=[
            Mistake(
                name="l2-for-l1",
                message="This is the gradient of the L2 penalty, which grows with the weight. The "
                "slope of |w| does not.",
                function=penalised_gradient,
            ),
            Mistake(
                name="slope-without-sign",
                message="Every weight gets the same slope. For a negative weight, its size "
                "falls as it rises.",
                function=gradient_plus(lambda w, b, m: (1, 0)),
            ),
            Mistake(
                name="penalty-for-its-slope",
                message="You added |w| itself, not its slope.",
                function=gradient_plus(lambda w, b, m: (abs(w), 0)),
            ),
            Mistake(
                function=gradient_plus(lambda w, b, m: (np.sign(w), np.sign(b))), **BIAS_PENALISED
            ),
            *common.several(
                name="zero-missed",
                message="A weight of exactly 0 does not get the slope 0 that the exercise asks "
                "for.",
                functions=[
                    gradient_plus(lambda w, b, m: (np.where(w >= 0, 1, -1), 0)),
                    gradient_plus(lambda w, b, m: (np.where(w > 0, 1, -1), 0)),
                    gradient_plus(lambda w, b, m: (w / abs(w), 0)),
                ],
            ),
        ],
    ),
    "penalised_gradient": Exercise(
        reference=penalised_gradient,
        section=PENALISED_GRADIENT,
        parts=("dw", "db"),
        examples=common.WITH_FACTOR,
        edges=[SMALL_LABELS],
        mistakes=[
            Mistake(function=gradient_plus(lambda w, b, m: (w, b)), **BIAS_PENALISED),
            *common.several(
                name="penalty-scale",
                message="The penalty's share of the gradient points the right way, but has the "
                "wrong size.",
                functions=[
                    gradient_plus(lambda w, b, m: (2 * w, 0)),
                    gradient_plus(lambda w, b, m: (w / 2, 0)),
                    gradient_plus(lambda w, b, m: (w / m, 0)),
                ],
            ),
            *common.several(
                name="penalty-for-its-slope",
                message="This is the result of adding the penalty itself. The gradient needs the "
                "penalty's derivative with respect to each weight.",
                functions=[
                    gradient_plus(lambda w, b, m: (w @ w / 2, 0)),
                    gradient_plus(lambda w, b, m: (w * w / 2, 0)),
                ],
            ),
        ],
    ),
    "derive_anchored_gradient": Derivation(
        quantity="dJ/dw",
        section=PENALISED_GRADIENT,
        examples=[
            given | {"u": common.numbers(len(given["w"]), seed=3), "l2": l2}
            for given, l2 in zip(common.SMALL_MODELS, (0.3, 0.07, 1.9))
        ],
        definitions=common.MODEL_FORMULAS | {"J": "L + l2/2 * sum((w - u)**2)"},
        ends_in="X y p m z sigmoid len l2 w u",
        most_letters=8,
        form="The last line may use X, y, p, m, l2, w and u, up to eight times in all.",
    ),
    "choose_penalty": Challenge(
        measure=loss_saved,
        at_least=0.1,
        section=CHOOSING,
        report="Compared with no penalty, your model saves {score:.1%} of the validation loss. "
        "The goal is {goal:.0%}.",
    ),
}
