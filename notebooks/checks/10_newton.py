"""The checks for workbook 10."""

import numpy as np

from lessons_lib.checker import COURSE, Derivation, Exercise, Mistake, load

common = load(COURSE / "common.py")
sigmoid, numbers = common.sigmoid, common.numbers

THE_HESSIAN = "10.2 The Hessian"
CONVEXITY = "10.3 Convexity"
NEWTON = "10.4 Newton's method"

THETAS = [
    (np.append(w, b), np.column_stack([X, np.ones(len(X))])) for w, b, X, y in common.PROBLEMS[:-1]
]
THETAS.append((np.array([-0.3, 0.25]), np.array([[0.5, 1], [-1, 1], [1.2, 1]])))


def weighted_square(X1, weights):
    return (X1.T * weights) @ X1 / len(X1)


def hessian(theta, X1):
    return weighted_square(X1, sigmoid(X1 @ theta) * sigmoid(-X1 @ theta))


WRONG_HESSIANS = common.several(
    name="curvature-weights",
    message="The examples have the wrong weights. Each one counts by the sigmoid's slope at its "
    "score.",
    functions=[
        lambda theta, X1: weighted_square(X1, 1),
        lambda theta, X1: weighted_square(X1, sigmoid(X1 @ theta)),
        lambda theta, X1: weighted_square(X1, X1 @ theta * (1 - X1 @ theta)),
        lambda theta, X1: weighted_square(X1, (sigmoid(X1 @ theta) * sigmoid(-X1 @ theta)) ** 2),
    ],
    section=THE_HESSIAN,
)

EXERCISES = {
    "hessian": Exercise(
        reference=hessian, section=THE_HESSIAN, examples=THETAS, mistakes=WRONG_HESSIANS
    ),
    "curvature": Exercise(
        reference=lambda theta, X1, v: v @ hessian(theta, X1) @ v,
        section=CONVEXITY,
        examples=[(theta, X1, numbers(len(theta), seed=1)) for theta, X1 in THETAS],
        mistakes=[
            *common.inside(lambda wrong, theta, X1, v: v @ wrong(theta, X1) @ v, WRONG_HESSIANS),
            Mistake(
                name="diagonal-only",
                message="This is the result from the diagonal of the Hessian alone. The square of "
                "a sum also has cross terms.",
                function=lambda theta, X1, v: hessian(theta, X1).diagonal() @ v**2,
            ),
            Mistake(
                name="averaged-before-multiplying",
                message="This is a product of two means. Each example's slope must meet that "
                "example's own squared rate.",
                function=lambda theta, X1, v: hessian(theta, X1)[-1, -1] * np.mean((X1 @ v) ** 2),
            ),
            Mistake(
                name="direction-normalised",
                message="This is the result for v scaled to length 1. Leave v as it is.",
                function=lambda theta, X1, v: v @ hessian(theta, X1) @ v / (v @ v),
            ),
        ],
    ),
    "newton_update": Exercise(
        reference=lambda theta, g, H: theta - np.linalg.solve(H, g),
        section=NEWTON,
        parts=("theta",),
        is_update=True,
        examples=[
            (theta, numbers(len(theta)), hessian(theta, X1) + np.eye(len(theta)))
            for theta, X1 in THETAS
        ],
        mistakes=[
            Mistake(
                name="reciprocal-for-inverse",
                message="You took 1 over each entry of H, which is not the inverse of the matrix.",
                function=lambda theta, g, H: theta - (1 / H) @ g,
            ),
            Mistake(
                name="hessian-not-inverted",
                message="The gradient is multiplied by H. More curvature should mean a shorter "
                "step.",
                function=lambda theta, g, H: theta - H @ g,
            ),
            Mistake(
                name="divided-entry-by-entry",
                message="The gradient is divided by H entry by entry, which gives a table. "
                "Dividing by a matrix means applying its inverse.",
                function=lambda theta, g, H: theta - g / H,
            ),
            Mistake(
                name="diagonal-only",
                message="Only the diagonal of H is used. Its other entries say how the parameters "
                "act together, and the step needs them too.",
                function=lambda theta, g, H: theta - g / np.diag(H),
            ),
        ],
    ),
    "derive_count_hessian": Derivation(
        quantity="H",
        section=THE_HESSIAN,
        examples=[
            {
                "X1": X1,
                "y": np.arange(len(X1)) * 3 % 4,
                "theta": theta / 2,
                "m": len(X1),
                "dtheta": numbers(len(theta), seed=3),
            }
            for theta, X1 in (THETAS[3], THETAS[2], THETAS[0])
        ],
        definitions={
            "z": "X1 @ theta",
            "L": "mean(exp(z) - y*z)",
            "g": "dL/dtheta",
            "H": "dg/dtheta",
            "dz": "X1 @ dtheta",
            "dg": "H @ dtheta",
        },
        ends_in="X1 z m exp diag len reshape",
        most_letters=4,
        form="The last line may use X1, z and m, up to four times in all.",
    ),
}
