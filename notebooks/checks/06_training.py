"""The checks for workbook 06."""

import functools
from dataclasses import replace

import numpy as np

from lessons_lib import datasets, metrics, model
from lessons_lib.checker import COURSE, Challenge, Exercise, Mistake, load

common = load(COURSE / "common.py")
gradients = load(COURSE / "04_gradient_algebra.py")

DOWNHILL = "06.1 Which way is downhill"
ONE_STEP = "06.2 One step"
MINI_BATCHES = "06.6 Mini-batches"
THE_LOOP = "06.3 The loop"

BATCHED = [
    (*common.PROBLEMS[0], 0.3, 5),
    (*common.PROBLEMS[0], 0.6, 6),  # a last batch of one, which rounding would lose
    (*common.PROBLEMS[1], 0.7, 13),
    (*common.PROBLEMS[2], 0.1, 1),
    (*common.PROBLEMS[2], 0.4, 10),
    (*common.PROBLEMS[3], 0.2, 2),
]
ASCENT = Mistake(
    name="ascent",
    message="The step has the right size but the wrong sign, so it goes uphill. That is gradient "
    "ascent.",
    function=lambda w, b, X, y, lr: stepped(model.gradient, w, b, X, y, -lr),
    section=DOWNHILL,
)


def stepped(gradient, w, b, X, y, lr):
    dw, db = gradient(w, b, X, y)
    return w - lr * dw, b - lr * db


def weights_first(w, b, X, y, lr):
    w = model.step(w, b, X, y, lr)[0]
    return w, model.step(w, b, X, y, lr)[1]


def bias_first(w, b, X, y, lr):
    b = model.step(w, b, X, y, lr)[1]
    return model.step(w, b, X, y, lr)[0], b


def momentum_step(w, v, dw, lr, beta):
    return w - lr * (beta * v + dw), beta * v + dw


def one_epoch(w, b, X, y, lr, batch_size):
    for first in range(0, len(y), batch_size):
        rows = slice(first, first + batch_size)
        w, b = stepped(model.gradient, w, b, X[rows], y[rows], lr)
    return w, b


def whole_batches(w, b, X, y, lr, batch_size):
    kept = len(y) // batch_size * batch_size
    return one_epoch(w, b, X[:kept], y[:kept], lr, batch_size)


def even_batches(w, b, X, y, lr, batch_size):
    for rows in np.array_split(range(len(y)), np.ceil(len(y) / batch_size)):
        w, b = model.step(w, b, X[rows], y[rows], lr)
    return w, b


def numbered_batches(numbers):
    """An epoch over the batches whose numbers are numbers(m, batch_size)."""

    def one_epoch(w, b, X, y, lr, batch_size):
        for k in numbers(len(y), batch_size):
            rows = slice(k * batch_size, (k + 1) * batch_size)
            w, b = model.step(w, b, X[rows], y[rows], lr)
        return w, b

    return one_epoch


def last_batch(w, b, X, y, lr, batch_size):
    first = (len(y) - 1) // batch_size * batch_size
    return model.step(w, b, X[first:], y[first:], lr)


def validation_accuracy(train_pair):
    X_train, y_train, X_val, y_val = datasets.hold_out(*datasets.load_digit_pair(3, 5))
    w, b = common.unpacked(train_pair(X_train, y_train), w=(784,), b=())
    return metrics.accuracy(y_val, model.predict(w, b, X_val))


EXERCISES = {
    "step": Exercise(
        reference=model.step,
        section=ONE_STEP,
        parts=("w", "b"),
        is_update=True,
        examples=[(*problem, lr) for problem, lr in zip(common.PROBLEMS, (0.3, 0.7, 0.05, 0.2))],
        edges=[replace(edge, arguments=(*edge.arguments, 0.3)) for edge in gradients.EDGES],
        mistakes=[
            ASCENT,
            Mistake(
                name="learning-rate-missing",
                message="The learning rate is missing: the step is the whole gradient, whatever "
                "lr is.",
                function=lambda w, b, X, y, lr: model.step(w, b, X, y, 1),
            ),
            Mistake(
                name="b-uses-new-w",
                message="The bias is updated using the new w. Both derivatives must be taken at "
                "the old point, before either moves.",
                function=weights_first,
            ),
            Mistake(
                name="w-uses-new-b",
                message="The weights are updated using the new b. Both derivatives must be taken "
                "at the old point, before either moves.",
                function=bias_first,
            ),
            *common.several(
                name="step-for-each-example",
                message="The parameters move after every example, so later examples see the new "
                "values. One step uses the mean gradient of them all, at the old point.",
                functions=[
                    lambda w, b, X, y, lr: one_epoch(w, b, X, y, lr, 1),
                    lambda w, b, X, y, lr: one_epoch(w, b, X, y, lr / len(y), 1),
                ],
            ),
            Mistake(
                name="returns-the-gradient",
                message="This is the gradient itself. A step returns the new parameters.",
                function=lambda w, b, X, y, lr: model.gradient(w, b, X, y),
            ),
            Mistake(
                name="old-value-lost",
                message="This is only the move: the old value is lost.",
                function=lambda w, b, X, y, lr: [-lr * d for d in model.gradient(w, b, X, y)],
            ),
            Mistake(
                name="not-updated",
                message="The parameters come back as they went in.",
                function=lambda w, b, X, y, lr: (w, b),
            ),
            *common.inside(stepped, gradients.WRONG_GRADIENTS),
        ],
    ),
    "momentum_step": Exercise(
        reference=momentum_step,
        section=ONE_STEP,
        parts=("w", "v"),
        examples=[
            (*common.numbers(3, n, seed=n), lr, beta)
            for n, lr, beta in [(4, 0.3, 0.9), (5, 0.05, 0.25), (2, 0.1, 0.6)]
        ],
        mistakes=[
            Mistake(
                name="old-velocity",
                message="The weights move along the old velocity. They should move along the new "
                "one.",
                function=lambda w, v, dw, lr, beta: (w - lr * v, beta * v + dw),
            ),
            Mistake(
                name="velocity-unused",
                message="The weights move along the gradient, so the velocity has no effect.",
                function=lambda w, v, dw, lr, beta: (w - lr * dw, beta * v + dw),
            ),
            *common.several(
                name="other-momentum",
                message="The gradient is scaled by 1 − β, or by the learning rate, on its way into "
                "the velocity. Some books define momentum so, but this exercise does not.",
                functions=[
                    lambda w, v, dw, lr, beta: momentum_step(w, v, (1 - beta) * dw, lr, beta),
                    lambda w, v, dw, lr, beta: momentum_step(w, v, lr * dw, 1, beta),
                    lambda w, v, dw, lr, beta: momentum_step(w, v, -lr * dw, -1, beta),
                ],
            ),
            replace(ASCENT, function=lambda w, v, dw, lr, beta: momentum_step(w, v, dw, -lr, beta)),
        ],
    ),
    "one_epoch": Exercise(
        reference=one_epoch,
        section=MINI_BATCHES,
        parts=("w", "b"),
        is_update=True,
        examples=BATCHED,
        edges=[common.small_labels(BATCHED[-1], place=3)],
        mistakes=[
            Mistake(
                name="last-batch-dropped",
                message="The last, short batch is dropped, so its examples are never used.",
                function=whole_batches,
            ),
            *common.several(
                name="empty-batch",
                message="A batch starts past the last example, so it is empty. Print where each "
                "batch starts, for this m and batch size.",
                functions=[
                    numbered_batches(lambda m, size: range(m // size + 1)),
                    numbered_batches(lambda m, size: range(0, m, size)),
                ],
            ),
            Mistake(
                name="batch-unused",
                message="Every step uses all the examples. Each should use its own batch.",
                function=lambda w, b, X, y, lr, size: functools.reduce(
                    lambda at, _: model.step(at[0], at[1], X, y, lr), range(0, len(y), size), (w, b)
                ),
            ),
            Mistake(
                name="first-batch-only",
                message="The result is that of one step on the first batch. Every batch should "
                "make a step.",
                function=lambda w, b, X, y, lr, size: model.step(w, b, X[:size], y[:size], lr),
            ),
            Mistake(
                name="last-batch-only",
                message="The result is that of one step on the last batch. Every batch should "
                "make a step, starting where the one before it ended.",
                function=last_batch,
            ),
            Mistake(
                name="batches-evened-out",
                message="These are the results when the examples are shared evenly among the "
                "batches. Every batch but the last should be full.",
                function=even_batches,
            ),
        ],
    ),
    "train_pair": Challenge(
        measure=validation_accuracy,
        at_least=0.945,
        section=THE_LOOP,
        report="Your model scores {score:.2%} on the validation images. The goal is {goal:.1%}.",
    ),
}
