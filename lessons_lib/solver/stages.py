"""The order of the work: a head start in float32, then quick steps, then Newton's if need be."""

import contextlib
from collections.abc import Callable
from itertools import islice

import numpy as np

from . import proofs
from .descent import SampledHessian, descend
from .hessian import Hessian
from .search import Search

Report = Callable[[float], None]  # hears the fall that each step promises

SMALL = 100_000  # values in X. Up to here, every digit costs next to nothing
FREE, CHEAP, BEARABLE = 100, 600, 3000  # unknowns, by what their exact Hessian costs
STRIDE = 9  # a sample is every ninth row, which meets all of ten classes that come in turn
FIRST_STEPS = 8  # these change everything, so they get few rows and only a diagonal Hessian
NEAR = 1e-3  # within this share of the lowest loss, the probabilities have mostly settled
FLOAT32_TOL = 1e-10  # about the finest that float32's gradients can reach
HOPELESS = 1e-8  # with less for its own class, a row has a slope but no curvature to steer by
IDLE_STEPS = 20  # so many in a row without progress mean that rounding has taken over
MOST_QUICK_STEPS, MOST_NEWTON_STEPS = 5000, 300


class Separable(Exception):
    """There is no optimum."""


def minimise(search: Search, tol: float, report: Report) -> float:
    """Move the search to the optimum; return how far above it the loss can be, or infinity."""
    gap, large = np.inf, search.design.X.size > SMALL
    if large:
        with contextlib.suppress(FloatingPointError, np.linalg.LinAlgError):  # beyond float32
            _head_start(search, tol, report)
    if large or search.unknowns > FREE:
        with contextlib.suppress(FloatingPointError, np.linalg.LinAlgError):
            for aim in (tol, tol / 10, tol / 1000):  # a proof can fall short of what was expected
                arrived = _approach(search, aim, report)
                if proofs.wholly_separated(search):
                    raise Separable
                gap = _quick_proof(search, tol * search.loss)
                if gap <= tol * search.loss:
                    return gap
                if not arrived or gap == np.inf:
                    break
    return _newton(search, report) if search.unknowns <= BEARABLE else gap


def _head_start(search: Search, tol: float, report: Report) -> None:
    """Go most of the way in float32, on a sample of the rows if that has plenty of every class."""
    design = search.design
    stride = STRIDE if _rarest_in_sample(search) >= 20 * design.n else 1
    ahead, aim = search.rough(stride), max(0.8 * tol, FLOAT32_TOL)  # 0.8: room for its rounding
    if stride > 1 or not design.l2:  # a slight ridge gives separable rows an optimum too
        ridge = np.append(np.full(design.n, 0.003 / ahead.design.m), 0)
        ahead.design.penalty, aim = design.penalty + ridge, NEAR
    if ahead.design.X.size > 3 * SMALL and _rarest_in_sample(ahead) >= 10:
        first = ahead.rough(STRIDE)
        first.steering = SampledHessian(first, 200, diagonal=True)
        list(islice(descend(first, renew=False), FIRST_STEPS))
        ahead.jump(first.theta)
    _approach(ahead, aim, report)
    search.steps, search.steering = ahead.steps, ahead.steering
    search.leap(ahead.theta)
    if stride > 1 and _affordable(search):  # this one can both steer and prove
        search.steering = search.hessian(_proof_stride(search))
        step = -search.steering.solve(search.gradient)
        if -np.vdot(search.gradient, step) / 2 < NEAR * ahead.loss:  # it needs no line search
            search.leap(search.theta + step)
            search.steps += 1


def _approach(search: Search, aim: float, report: Report) -> bool:
    """Take quick steps until a proof of `aim` seems in reach, or they stop paying. Say which."""
    design, unknowns = search.design, search.unknowns
    patience = MOST_QUICK_STEPS
    if unknowns <= BEARABLE:  # without a penalty, slow steps suggest separation, so turn early
        newtons_cost = unknowns // 4 + 3 * unknowns**2 // design.m  # in quick steps, roughly
        patience = min(patience, 30 + (newtons_cost if design.l2 else 0))
    looseness = _proof_stride(search) if _affordable(search) or not design.l2 else np.inf
    loss, least, idle = np.log(search.K), np.inf, 0
    for promise in islice(descend(search), patience):
        report(promise)
        expected = np.fmin(promise * looseness, proofs.weights_gap(design, search.gradient))
        if expected <= aim * loss:  # the loss is costly, so it is brought up to date only now
            loss = search.loss
        if expected <= aim * loss or proofs.wholly_separated(search):
            return True
        least, idle = (promise, 0) if promise < least else (least, idle + 1)
        if idle > IDLE_STEPS and least < np.finfo(design.dtype).eps * loss:
            break
    return False


def _quick_proof(search: Search, target: float) -> float:
    """The gap, by the cheapest proof that may reach the target."""
    if not _affordable(search) or proofs.weights_gap(search.design, search.gradient) <= target:
        return proofs.penalty_gap(search)
    at_hand = search.steering
    if isinstance(at_hand, Hessian) and (gap := proofs.newton_gap(search, at_hand)) <= target:
        return gap
    return proofs.newton_gap(search, search.hessian(_proof_stride(search)))


def _newton(search: Search, report: Report) -> float:
    """Newton's method on every row, which no stray value misleads. Every digit comes cheap."""
    if not search.loss <= np.log(search.K):  # a row that the samples missed has spoilt the start
        search.jump(np.zeros_like(search.theta))
    least_loss, least_promise, idle = np.inf, np.inf, 0
    guesses = [search.theta] if search.steps else []  # at a direction that separates the classes
    for _ in range(MOST_NEWTON_STEPS):
        if proofs.wholly_separated(search) or any(proofs.separated(search, d) for d in guesses):
            raise Separable
        hessian = steering = search.hessian()
        if np.abs(search.errors).max() > 1 - HOPELESS:
            steering = search.hessian(floor=HOPELESS)
        step = -steering.solve(search.gradient)
        loss, promise = search.loss, abs(float(np.vdot(search.gradient, step))) / 2
        report(promise)
        idle = 0 if promise < least_promise / 2 or loss < least_loss else idle + 1
        least_loss, least_promise = min(loss, least_loss), min(promise, least_promise)
        gap, guesses = np.inf, [search.theta, step] if promise < NEAR * loss else []
        if promise <= proofs.ROUNDING * loss or idle > IDLE_STEPS:
            gap = proofs.newton_gap(search, hessian)
            gap = proofs.penalty_gap(search) if gap == np.inf else gap
        search.move(step)  # only downhill, so the gap still holds
        if gap <= proofs.ROUNDING * loss or idle > IDLE_STEPS:
            break
        search.jump(search.theta)  # with huge values in X, moved scores gather rounding errors
    return gap


def _rarest_in_sample(search: Search) -> int:
    return np.bincount(search.labels[::STRIDE], minlength=search.K).min()


def _affordable(search: Search) -> bool:
    """Is a sample's exact Hessian worth its cost? Without a penalty, there is no other proof."""
    return search.unknowns <= (CHEAP if search.design.l2 else BEARABLE)


def _proof_stride(search: Search) -> int:
    """Longer for a costlier Hessian, but leaving three rows for each unknown."""
    return max(1, min(max(STRIDE, search.unknowns // 16), search.design.m // (3 * search.unknowns)))
