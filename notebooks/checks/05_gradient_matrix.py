"""The checks for workbook 05."""

from numpy import exp, mean

from lessons_lib import model
from lessons_lib.checker import COURSE, Derivation, Exercise, Mistake, load

common = load(COURSE / "common.py")
sigmoid = common.sigmoid

DIFFERENTIALS = "05.2 Differentials"
THE_RULES = "05.3 Three rules"
THE_DERIVATION = "05.4 The derivation"

NUDGED = [
    (*problem, common.numbers(len(problem[0]), seed=3), b_nudge)
    for problem, b_nudge in zip(common.PROBLEMS, (0.4, -0.15, 0.9, 0.3))
]


def loss_differential(w, b, X, y, w_nudge, b_nudge):
    return mean((sigmoid(X @ w + b) - y) * (X @ w_nudge + b_nudge))


def true_change(w, b, X, y, w_nudge, b_nudge):
    return model.loss(w + w_nudge, b + b_nudge, X, y) - model.loss(w, b, X, y)


EXERCISES = {
    "loss_differential": Exercise(
        reference=loss_differential,
        section=THE_DERIVATION,
        examples=NUDGED,
        edges=[common.small_labels(NUDGED[-1], place=3)],
        mistakes=[
            Mistake(
                name="bias-nudge-lost",
                message="The nudge to the bias plays no part in your result.",
                function=lambda *given: loss_differential(*[*given[:-1], 0]),
                section=DIFFERENTIALS,
            ),
            Mistake(
                name="true-change",
                message="This is the true change in the loss. The differential is the part of it "
                "that is proportional to the nudge.",
                function=true_change,
                section=DIFFERENTIALS,
            ),
        ],
    ),
    "least_squares_gradient": Exercise(
        reference=lambda w, X, t: 2 * X.T @ (X @ w - t) / len(X),
        section=THE_RULES,
        examples=[(w, X, common.numbers(len(X), seed=4)) for w, b, X, y in common.PROBLEMS],
        mistakes=[
            Mistake(
                name="needless-sigmoid",
                message="There is a sigmoid in your result, but none in this loss.",
                function=lambda w, X, t: 2 * X.T @ (sigmoid(X @ w) - t) / len(X),
            )
        ],
    ),
    "exp_sum_gradient": Exercise(
        reference=lambda w, X: X.T @ exp(X @ w),
        section=THE_RULES,
        examples=[(w, X) for w, b, X, y in common.PROBLEMS],
        mistakes=[
            Mistake(
                name="summed-too-soon",
                message="The exponentials are added up before they meet X. Each one belongs with "
                "its own example's features.",
                function=lambda w, X: X.sum(axis=0) * exp(X @ w).sum(),
            )
        ],
    ),
    "derive_squared_gradient": Derivation(
        quantity="df/dw",
        section=THE_DERIVATION,
        examples=[
            given | {"dw": common.numbers(len(given["w"]), seed=3)} for given in common.SMALL_MODELS
        ],
        definitions={
            "z": "X @ w + b",
            "p": "sigmoid(z)",
            "f": "mean((p - y)**2)",
            "dz": "dz/dw @ dw",
            "dp": "dp/dw @ dw",
            "df": "df/dw @ dw",
        },
        ends_in="X y p m z sigmoid len diag",
        most_letters=7,
        form="The last line may use X, y, p and m, up to seven times in all.",
    ),
}
