"""Twins of the numbered lines in lesson 12."""

import itertools

import numpy as np
from numpy.linalg import inv
from sympy import exp, symbols

from tests.derivations.twins import Derivation, Line, logistic, normals, sigma, z

normal = normals(seed=12)
v, x, mu = (symbols(f"{name}1:3", real=True) for name in ("v", "x", "mu"))
tau = symbols("tau1:3", positive=True)
c, w_j = symbols("c w_j", real=True)
columns = range(2)


def odds(score):
    return sigma(score) / (1 - sigma(score))


m = 6
X1 = np.c_[normal(m, 2), np.ones(m)]
p = logistic(X1 @ normal(3))
S = np.diag(p * (1 - p))
A = normal(4, m)
H = X1.T @ S @ X1 / m


def mean(quantity):
    """The exact mean, over all 2**m ways that the labels can fall."""
    labellings = map(np.array, itertools.product((0, 1), repeat=m))
    return sum(np.prod(np.where(y, p, 1 - p)) * quantity(y) for y in labellings)


def covariance(u):
    return mean(lambda y: np.outer(u(y), u(y)))


DERIVATIONS = [
    Derivation(
        sum(v[j] * (x[j] - mu[j]) / tau[j] for j in columns) + c,
        [
            Line(
                "12.1",
                r"z = \sum_j v_j\,\frac{x_j - \mu_j}{\tau_j} + c",
                sum(v[j] * (x[j] - mu[j]) / tau[j] for j in columns) + c,
            ),
            Line(
                "12.2",
                r"= \sum_j \frac{v_j}{\tau_j}\,x_j + \Bigl(c - \sum_j \frac{v_j}{\tau_j}\,\mu_j\Bigr)",
                sum(v[j] / tau[j] * x[j] for j in columns)
                + (c - sum(v[j] / tau[j] * mu[j] for j in columns)),
            ),
        ],
    ),
    Derivation(
        odds(z + w_j) / odds(z),
        [
            Line(
                "12.3",
                r"\frac{\text{new odds}}{\text{old odds}} = \frac{e^{z + w_j}}{e^{z}}",
                exp(z + w_j) / exp(z),
            ),
            Line("12.4", r"= e^{w_j}", exp(w_j)),
        ],
    ),
    Derivation(
        covariance(lambda y: A @ (p - y)),
        [
            Line(
                "12.5",
                r"\operatorname{Cov}(Au) = \operatorname{mean}\bigl((Au)(Au)^\top\bigr)",
                mean(lambda y: np.outer(A @ (p - y), A @ (p - y))),
            ),
            Line(
                "12.6",
                r"= \operatorname{mean}\bigl(A\,u u^\top A^\top\bigr)",
                mean(lambda y: A @ np.outer(p - y, p - y) @ A.T),
            ),
            Line(
                "12.7", r"= A \operatorname{Cov}(u)\,A^\top", A @ covariance(lambda y: p - y) @ A.T
            ),
        ],
    ),
    Derivation(
        covariance(lambda y: -inv(H) @ X1.T @ (p - y) / m),
        [
            Line(
                "12.8",
                r"\operatorname{Cov}(\delta) = H^{-1} \operatorname{Cov}(g)\,H^{-1}",
                inv(H) @ covariance(lambda y: X1.T @ (p - y) / m) @ inv(H),
            ),
            Line(
                "12.9",
                r"= \frac{1}{m^2}\,H^{-1} X_1^\top \operatorname{Cov}(p - y)\,X_1 H^{-1}",
                inv(H) @ X1.T @ covariance(lambda y: p - y) @ X1 @ inv(H) / m**2,
            ),
            Line(
                "12.10",
                r"= \frac{1}{m^2}\,H^{-1} X_1^\top S X_1 H^{-1}",
                inv(H) @ X1.T @ S @ X1 @ inv(H) / m**2,
            ),
            Line("12.11", r"= \frac1m\,H^{-1}", inv(H) / m),
        ],
    ),
]
