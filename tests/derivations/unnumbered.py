"""The displayed formulas that are not copies of numbered lines: each has a twin or defines a thing."""

from typing import Any, NamedTuple

import numpy as np
from sympy import Matrix, diff, exp, limit, sign, sin, solve, symbols, tanh

from tests.derivations import lesson_03, lesson_04, lesson_10, lesson_14
from tests.derivations.twins import cross_entropy, p, sigma, y, z


class Claim(NamedTuple):
    latex: str
    left: Any
    right: Any


t, h, u1, u2, du1, du2, lam = symbols("t h u1 u2 du1 du2 lambda", real=True)
f = u1 * sin(u2) + u1**3  # any smooth function will do
nudged = f.subs({u1: u1 + t * du1, u2: u2 + t * du2})


def chain_rule():
    w_j, score = lesson_03.w[0], lesson_03.score
    links = diff(cross_entropy(y, p), p).subs(p, sigma(z)) * diff(sigma(z), z) * diff(score, w_j)
    return diff(cross_entropy(y, sigma(score)), w_j), links.subs(z, score)


def written_out():
    X, errors = lesson_04.X, Matrix(symbols("e1:4"))
    return X.T * errors, Matrix(X.cols, X.rows, lambda j, i: X[i, j]) * errors


def whole_gradient():
    X1, labels, theta = lesson_10.X1, lesson_10.y, lesson_10.theta

    def loss(theta):
        p = lesson_10.probabilities(theta)
        return np.mean(-labels * np.log(p) - (1 - labels) * np.log(1 - p))

    return lesson_10.by_each_parameter(loss, theta), X1.T @ (lesson_10.p - labels) / len(labels)


def strength():
    C, m, L, w = lesson_14.C, lesson_14.m, lesson_14.L, lesson_14.w
    return solve(lesson_14.objective - C * m * (L + lam / 2 * w.dot(w)), lam), [1 / (C * m)]


CLAIMS = [
    Claim(r"z \ge 0", [*solve(2 * sigma(z) - 1, z), sign(diff(sigma(z), z))], [0, 1]),
    Claim(
        r"P(y \mid x) = p^{y} (1 - p)^{1 - y}",
        [1 - p, p],
        [p**k * (1 - p) ** (1 - k) for k in (0, 1)],
    ),
    Claim(
        r"\frac{\partial \ell}{\partial w_j} = \frac{\partial \ell}{\partial p} \frac{\partial p}{\partial z} \frac{\partial z}{\partial w_j}",
        *chain_rule(),
    ),
    Claim(
        r"X^\top (p - y) = \begin{bmatrix} x_{11} & \cdots & x_{m1} \\ \vdots & & \vdots \\ x_{1n} & \cdots & x_{mn} \end{bmatrix} \begin{bmatrix} p_1 - y_1 \\ \vdots \\ p_m - y_m \end{bmatrix}",
        *written_out(),
    ),
    Claim(
        r"f'(t) \approx \frac{f(t + h) - f(t - h)}{2h}",
        diff(sin(t), t),
        limit((sin(t + h) - sin(t - h)) / (2 * h), h, 0),
    ),
    Claim(
        r"df = \frac{\partial f}{\partial u_1} du_1 + \frac{\partial f}{\partial u_2} du_2 + \cdots",
        diff(nudged, t).subs(t, 0),
        diff(f, u1) * du1 + diff(f, u2) * du2,
    ),
    Claim(r"g = \frac1m X_1^\top (p - y)", *whole_gradient()),
    Claim(r"\lambda = \frac{1}{C m}", *strength()),
    Claim(r"\tanh z = 2 \sigma(2z) - 1", tanh(z).rewrite(exp), 2 * sigma(2 * z) - 1),
]

DEFINITIONS = [
    # The model
    r"w_1 x_1 + w_2 x_2 + \dots + w_n x_n",
    r"z = w_1 x_1 + \dots + w_n x_n + b",
    r"z_i = \sum_{j=1}^{n} x_{ij} w_j + b",
    r"z = Xw + b",
    r"\sigma(z) = \frac{1}{1 + e^{-z}}",
    r"p = \sigma(z)",
    r"p_i = \sigma(z_i)",
    r"p = \sigma(Xw + b)",
    r"p_k = \frac{e^{z_k}}{\sum_c e^{z_c}}",
    # What is minimised, and how
    r"\prod_{i=1}^{m} p_i^{y_i} (1 - p_i)^{1 - y_i}",
    r"L = \frac1m \sum_{i=1}^{m} \ell_i",
    r"J = L + \frac{\lambda}{2} \lVert w \rVert^2",
    r"Q = \frac12 \sum_i s_i ((X_1 \theta)_i - t_i)^2",
    r"df = f'(x) dx",
    r"H_{jk} = \frac{\partial g_j}{\partial \theta_k}",
    r"w \leftarrow w - \eta \frac{\partial L}{\partial w}",
    r"b \leftarrow b - \eta \frac{\partial L}{\partial b}",
    # The interval, whose coverage lesson 07 simulates
    r"\hat{a} \pm 1.96 \sqrt{\hat{a} (1 - \hat{a}) / m}",
    # What the workbooks' exercises define
    r"L = \frac1m \sum_{i=1}^{m} r_i \ell_i",
    r"f = \frac1m \mathbf{1}^\top (u \odot u)",
    r"v \leftarrow \beta v + \frac{\partial L}{\partial w} \qquad w \leftarrow w - \eta v",
    r"F_1 = \frac{2 \times \text{precision} \times \text{recall}}{\text{precision} + \text{recall}}",
    r"u = ax \qquad h = \sigma(u) \qquad z = wh + b",
    r"J = L + \lambda \sum_j \lvert w_j \rvert",
    r"x_1 x_2, x_1 x_3, \dots, x_1 x_n, x_2 x_3, \dots, x_{n-1} x_n",
]
