"""A point on the loss, and how to move it downhill."""

from functools import cached_property
from typing import Any

import numpy as np

from lessons_lib.model import Array

from . import losses
from .blocks import add_up
from .design import Design
from .hessian import Hessian

LEVEL = 0.02  # a line search ends when this share of the slope is left
MOST_TRIES = 200  # enough halvings to find the wall that one huge value puts across a line


class Search:
    """theta, which starts at 0, and what follows from it. Each is worked out when first needed."""

    def __init__(self, design: Design, labels: Array, K: int) -> None:
        self.design, self.labels, self.K, self.steps = design, labels, K, 0
        self.theta = np.zeros((K if K > 2 else 1, design.n + 1))
        self.steering: Any = None  # a Hessian, rough or exact, to turn gradients into steps
        self.unknowns = (K - 1) * (design.n + 1)

    @cached_property
    def scores(self) -> Array:
        if self.theta.any():
            return self.design.scores(self.theta)
        return np.zeros((len(self.theta), self.design.m), self.design.dtype)

    @cached_property
    def errors(self) -> Array:
        return losses.errors(self.scores, self.labels)

    @cached_property
    def gradient(self) -> Array:
        """(P - Y) Z / m + penalty * theta."""
        return self._with_penalty(self.design.mean(self.errors))

    @cached_property
    def loss(self) -> float:
        penalty = np.vdot(self.design.penalty * self.theta, self.theta) / 2
        scores, errors, labels = self.scores, self.errors, self.labels

        def part(rows: slice) -> float:
            return losses.cross_entropy(scores[:, rows], errors[:, rows], labels[rows])

        return float(add_up(part, len(labels), 1) / len(labels) + penalty)

    def hessian(self, stride: int = 1, floor: float = 0) -> Hessian:
        """From every stride-th row, with `floor` as a true class's least p."""
        design = self.design.sample(stride)
        P = losses.probabilities(self.scores[:, ::stride])
        if floor:
            true = self.labels[::stride], np.arange(design.m)
            P[true] = np.maximum(P[true], floor)
        return Hessian(design, P, stride)

    def rough(self, stride: int) -> "Search":
        """A new search on every stride-th row, in float32."""
        return Search(self.design.rough(stride), self.labels[::stride], self.K)

    def jump(self, theta: Array) -> None:
        self.theta = theta
        for outdated in ("scores", "errors", "gradient", "loss"):
            vars(self).pop(outdated, None)

    def leap(self, theta: Array) -> None:
        """Jump, and find the scores, the errors and the gradient in one reading of X."""
        self.jump(theta)
        self.scores, self.errors = np.empty((2, len(theta), self.design.m), self.design.dtype)
        score = self.design.scorer(theta, self.scores)

        def prepare(rows: slice) -> None:
            self.errors[:, rows] = losses.errors(score(rows), self.labels[rows])

        self.gradient = self._with_penalty(self.design.mean(self.errors, prepare))

    def move(self, step: Array) -> None:
        """Go along the step to about its lowest point. Trying a length needs only the scores."""
        change, pull = self.design.scores(step), self.design.penalty * step
        first = np.vdot(self.gradient, step)
        # Past the lowest point, a gentle slope is a small rise only if the scores moved little.
        reach = max(change.max(), -change.min())
        low, low_slope, high, high_slope, length = 0.0, first, np.inf, np.inf, 1.0
        for tries in range(MOST_TRIES):
            scores = change * length
            scores += self.scores
            errors = losses.errors(scores, self.labels)
            slope = np.vdot(errors, change) / self.design.m
            slope += np.vdot(pull, self.theta + length * step)
            if abs(slope) <= -LEVEL * first and (slope <= 0 or (length - low) * reach < 1):
                break
            if first >= 0 or low >= (1 - np.finfo(scores.dtype).eps) * high:
                break  # rounding hides the slope
            if slope < 0:
                low, low_slope = length, slope
            else:
                high, high_slope = length, slope
            # Aim for where a line through two slopes is zero; if that fails, quadruple or halve.
            if high == np.inf:
                length *= 4 if tries else float(first / min(first - slope, first / 4))
            else:
                share = max(0.01, low_slope / (low_slope - high_slope) - LEVEL / 4)
                length = float(low + (high - low) * (0.5 if tries % 2 and tries > 1 else share))
        else:
            return
        self.jump(self.theta + length * step)
        self.scores, self.errors, self.steps = scores, errors, self.steps + 1

    def _with_penalty(self, gradient: Array) -> Array:
        if not np.isfinite(gradient := gradient + self.design.penalty * self.theta).all():
            raise FloatingPointError
        return gradient
