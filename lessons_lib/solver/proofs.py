"""The grounds for saying "Converged" or "separable". docs/solver.md derives them."""

import numpy as np

from lessons_lib.model import Array

from .blocks import row_blocks
from .design import Design
from .hessian import WELL_POSED, Hessian
from .losses import for_every_class, probabilities
from .search import Search

ROUNDING = 1e-14  # float64 cannot tell apart two losses that are closer than this share
MOST_SHRINK = 0.5  # any share below 1 makes a proof; this one leaves room for rounding
NOISE = 1e-9  # a direction's entries below this share of its largest are taken for rounding
TIE = 1e-11  # a difference of scores below this share of their terms is taken for a tie
CLEAR_LEAD = 0.1  # a separating guess gains 1 or more; its rounding errors gain far less
RULED_OUT = 1e-4  # a probability so low that it may be on its way to 0


def newton_gap(search: Search, H: Hessian) -> float:
    """The most that the loss can be above its lowest, or infinity if this step cannot tell.

    To first order, Newton's step d = -H⁻¹g multiplies each probability p by 1 + r, and ends at a
    gradient of 0. If every r is at least -s, where s < 1, no weights anywhere lower the loss by
    more than 1 + s times (mean of p r² + penalty d²) / 2, which is the fall that the step promises.

    H may be from a few steps ago. If it is from a sample, those rows must make the whole change.
    """
    step, times = -H.solve(search.gradient), search.design.m / H.design.m
    P = probabilities(search.scores[:, :: H.stride])
    change = _change(H.P, for_every_class(H.design.scores(times * step)))
    growth = np.where(change == 0, 0, change / P)
    # Copies of a column leave H flat, harmlessly. A flat direction that moves a score is unknown.
    if not -growth.min() <= MOST_SHRINK or any(_leads(search, H, d).any() for d in H.flat):
        return np.inf
    if not search.design.l2:  # near separation, the gradient's rounding could fake such a step
        blur = H.as_theta(ROUNDING * np.linalg.norm(H.root, axis=1) @ H.root)
        if np.any(np.abs(_change(H.P, for_every_class(H.design.scores(blur)))) > MOST_SHRINK * H.P):
            return np.inf
    fall = np.vdot(change, growth) / search.design.m + np.vdot(search.design.penalty * step, step)
    return float((1 - growth.min()) * fall / 2)


def penalty_gap(search: Search) -> float:
    """The same bound with no Hessian for the weights: the penalty alone curves them by l2.

    Newton's step for the biases leaves a gradient g, and the weights can then gain |g|² / (2 l2).
    """
    design, P = search.design, probabilities(search.scores)
    between = P @ P.T * (1 - np.eye(search.K)) / design.m
    H = (np.diag(between.sum(axis=0)) - between)[1:, 1:]  # class 0 is held still
    if not (design.l2 and np.linalg.cond(H) < WELL_POSED):
        return np.inf
    step = np.append(0, -np.linalg.solve(H, search.gradient[1 - search.K :, -1]))
    if not np.ptp(step) <= MOST_SHRINK:
        return np.inf
    gradient = search.gradient + design.mean(_change(P, step[:, None])[-len(search.theta) :])
    return float(step[1:] @ H @ step[1:]) + weights_gap(design, gradient)


def weights_gap(design: Design, gradient: Array) -> float:
    """|g|² / (2 l2), for the weights' part g of the gradient."""
    return float(np.sum(gradient[:, :-1] ** 2 / design.penalty[:-1])) / 2


def wholly_separated(search: Search) -> bool:
    """Does every example give its own class more than half, and by a clear margin?"""
    return not search.design.l2 and bool(np.abs(search.errors).max() < 0.49)


def separated(search: Search, guess: Array) -> bool:
    """Is there a direction that helps some examples and harms none?

    It must leave alone each contest, between an example's class and another, that is still open.
    So try the part of the guess that does, and reopen each contest that this part fails to win.
    """
    design, labels = search.design, search.labels
    if design.l2:
        return False
    contested = probabilities(search.scores) > RULED_OUT
    contested[labels, np.arange(design.m)] = True
    while not contested.all():
        H = Hessian(design, contested / contested.sum(axis=0))
        if not len(H.flat):
            break
        leads = _leads(search, H, H.flat_part(guess))
        if leads.min() >= 0 and leads.max() > CLEAR_LEAD:
            return True
        if (contested | (leads > 0)).all():
            break
        contested |= leads <= 0
    return False


def _change(P: Array, moves: Array) -> Array:
    """The change in the probabilities, to first order, when the scores move."""
    return P * (moves - np.einsum("k...,k...->...", P, moves))


def _leads(search: Search, H: Hessian, direction: Array) -> Array:
    """(K, m): how much each example's class gains on each class along H's direction; 0 if tied."""
    design, labels = search.design, search.labels
    theta = H.as_theta(np.where(np.abs(direction) > NOISE * np.abs(direction).max(), direction, 0))
    change, sizes = for_every_class(design.scores(theta)), np.abs(theta).max(axis=0)
    blocks = row_blocks(design.m, design.n)
    terms = np.hstack([np.abs(design.rows(rows)) @ sizes[:-1] for rows in blocks])
    # Even a 0 in Z carries rounding: from centring, and a little from the direction itself.
    terms += sizes @ np.append(np.clip(np.abs(design.centre * design.scale), 0.01, 1), 1)
    leads = change[labels, np.arange(design.m)] - change
    return np.where(np.abs(leads) > TIE * terms, leads, 0)
