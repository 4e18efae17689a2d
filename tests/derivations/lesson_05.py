"""Twins of the numbered lines in lesson 05."""

import numpy as np
from numpy import exp, log, trace

from tests.derivations.twins import Derivation, Line, differential, logistic, normals

normal = normals(seed=5)
m, n = 7, 4
X, w, b, dw, db = normal(m, n), normal(n), normal(), normal(n), normal()
y, ones = np.array([1, 0, 0, 1, 1, 0, 1]), np.ones(m)
A, B, M, dM = (normal(3, 5) for _ in range(4))
a, u, v, du = (normal(5) for _ in range(4))
entries = list(np.ndindex(3, 5))


def d(quantity):
    """The differential of a function of the probabilities, as w and b change."""
    return differential(lambda w, b: quantity(logistic(X @ w + b)), (w, dw), (b, db))


def L(p):
    return -(y @ log(p) + (ones - y) @ log(ones - p)) / m


def f(M):
    """Any smooth function of a matrix will do; this one mixes all its entries."""
    return np.sum(np.sin(M @ A.T))


def f_of_vector(u):
    return np.sin(u @ v) + u @ u


df_dM = np.cos(M @ A.T) @ A
df_du = np.cos(u @ v) * v + 2 * u
z = X @ w + b
p, dp = logistic(z), d(lambda p: p)
dz = differential(lambda w, b: X @ w + b, (w, dw), (b, db))
r = (p - y) / (p * (ones - p))
gradient_by_differentials = [
    differential(lambda theta: L(logistic(X @ theta[:n] + theta[n])), (np.append(w, b), unit))
    for unit in np.eye(n + 1)
]

DERIVATIONS = [
    Derivation(
        np.mean(np.logaddexp(0, X @ w + b) - y * (X @ w + b)),
        [
            Line(
                "5.1",
                r"L = -\frac1m \Bigl(\sum_i y_i \log p_i + \sum_i (1 - y_i)\log(1 - p_i)\Bigr)",
                -(
                    sum(y[i] * log(p[i]) for i in range(m))
                    + sum((1 - y[i]) * log(1 - p[i]) for i in range(m))
                )
                / m,
            ),
            Line(
                "5.2",
                r"= -\frac1m \Bigl(y^\top \log p + (\mathbf{1} - y)^\top \log(\mathbf{1} - p)\Bigr)",
                L(p),
            ),
        ],
    ),
    Derivation(
        differential(f_of_vector, (u, du)),
        [
            Line(
                "5.3",
                r"df = \sum_i \frac{\partial f}{\partial u_i}\,du_i",
                sum(df_du[i] * du[i] for i in range(5)),
            ),
            Line("5.4", r"= \Bigl(\frac{\partial f}{\partial u}\Bigr)^{\!\top} du", df_du @ du),
        ],
    ),
    Derivation(
        differential(np.tanh, (u, du)),
        [
            Line(
                "5.5",
                r"\bigl(d\,\phi(u)\bigr)_i = \phi'(u_i)\,du_i",
                np.array([du[i] / np.cosh(u[i]) ** 2 for i in range(5)]),
            ),
            Line("5.6", r"d\,\phi(u) = \phi'(u) \odot du", np.cosh(u) ** -2 * du),
        ],
    ),
    Derivation(
        a @ (u * v),
        [
            Line(
                "5.7",
                r"a^\top (u \odot v) = \sum_i a_i\,(u_i\,v_i)",
                sum(a[i] * (u[i] * v[i]) for i in range(5)),
            ),
            Line("5.8", r"= \sum_i (a_i\,u_i)\,v_i", sum((a[i] * u[i]) * v[i] for i in range(5))),
            Line("5.9", r"= (a \odot u)^\top v", (a * u) @ v),
        ],
    ),
    Derivation(
        d(L),
        [
            Line(
                "5.10",
                r"dL = -\tfrac1m \bigl(y^\top d\log p + (\mathbf{1} - y)^\top d\log(\mathbf{1} - p)\bigr)",
                -(y @ d(log) + (ones - y) @ d(lambda p: log(ones - p))) / m,
            ),
            Line(
                "5.11",
                r"= -\tfrac1m \Bigl(y^\top \bigl(\tfrac{\mathbf{1}}{p} \odot dp\bigr) - (\mathbf{1} - y)^\top \bigl(\tfrac{\mathbf{1}}{\mathbf{1} - p} \odot dp\bigr)\Bigr)",
                -(y @ (ones / p * dp) - (ones - y) @ (ones / (ones - p) * dp)) / m,
            ),
            Line(
                "5.12",
                r"= -\tfrac1m \Bigl(\bigl(\tfrac{y}{p}\bigr)^{\!\top} dp - \bigl(\tfrac{\mathbf{1} - y}{\mathbf{1} - p}\bigr)^{\!\top} dp\Bigr)",
                -((y / p) @ dp - ((ones - y) / (ones - p)) @ dp) / m,
            ),
            Line(
                "5.13",
                r"= \tfrac1m \Bigl(-\frac{y}{p} + \frac{\mathbf{1} - y}{\mathbf{1} - p}\Bigr)^{\!\top} dp",
                (-y / p + (ones - y) / (ones - p)) @ dp / m,
            ),
            Line(
                "5.14",
                r"= \tfrac1m \Bigl(\frac{p - y}{p \odot (\mathbf{1} - p)}\Bigr)^{\!\top} dp",
                r @ dp / m,
            ),
        ],
    ),
    Derivation(
        r @ dp / m,
        [
            Line(
                "5.15",
                r"dL = \tfrac1m \Bigl(\frac{p - y}{p \odot (\mathbf{1} - p)}\Bigr)^{\!\top} \bigl(p \odot (\mathbf{1} - p) \odot dz\bigr)",
                r @ (p * (ones - p) * dz) / m,
            ),
            Line(
                "5.16",
                r"= \tfrac1m \Bigl(\frac{p - y}{p \odot (\mathbf{1} - p)} \odot p \odot (\mathbf{1} - p)\Bigr)^{\!\top} dz",
                (r * p * (ones - p)) @ dz / m,
            ),
            Line("5.17", r"= \tfrac1m\,(p - y)^\top dz", (p - y) @ dz / m),
        ],
    ),
    Derivation(
        (p - y) @ dz / m,
        [
            Line(
                "5.18",
                r"dL = \tfrac1m\,(p - y)^\top (X\,dw + \mathbf{1}\,db)",
                (p - y) @ (X @ dw + ones * db) / m,
            ),
            Line(
                "5.19",
                r"= \tfrac1m\,(p - y)^\top X\,dw + \tfrac1m\,(p - y)^\top \mathbf{1}\,db",
                (p - y) @ X @ dw / m + (p - y) @ ones * db / m,
            ),
            Line(
                "5.20",
                r"= \Bigl(\tfrac1m X^\top (p - y)\Bigr)^{\!\top} dw + \Bigl(\tfrac1m \mathbf{1}^\top (p - y)\Bigr)\,db",
                (X.T @ (p - y) / m) @ dw + (ones @ (p - y) / m) * db,
            ),
        ],
    ),
    Derivation(
        np.array(gradient_by_differentials),
        [
            Line(
                "5.21",
                r"\frac{\partial L}{\partial w} = \frac1m X^\top (p - y), \qquad \frac{\partial L}{\partial b} = \frac1m \mathbf{1}^\top (p - y)",
                np.append(X.T @ (p - y) / m, ones @ (p - y) / m),
            ),
        ],
    ),
    Derivation(
        L(p),
        [
            Line(
                "5.22",
                r"L = \tfrac1m \bigl(\mathbf{1}^\top \log(\mathbf{1} + e^z) - y^\top z\bigr)",
                (ones @ log(ones + exp(z)) - y @ z) / m,
            ),
        ],
    ),
    Derivation(
        d(L),
        [
            Line(
                "5.23",
                r"dL = \tfrac1m \Bigl(\mathbf{1}^\top \bigl(\tfrac{e^z}{\mathbf{1} + e^z} \odot dz\bigr) - y^\top dz\Bigr)",
                (ones @ (exp(z) / (ones + exp(z)) * dz) - y @ dz) / m,
            ),
            Line(
                "5.24",
                r"= \tfrac1m \bigl(\mathbf{1}^\top (p \odot dz) - y^\top dz\bigr)",
                (ones @ (p * dz) - y @ dz) / m,
            ),
            Line("5.25", r"= \tfrac1m \bigl(p^\top dz - y^\top dz\bigr)", (p @ dz - y @ dz) / m),
            Line("5.26", r"= \tfrac1m\,(p - y)^\top dz", (p - y) @ dz / m),
        ],
    ),
    Derivation(
        trace(A.T @ B),
        [
            Line(
                "5.27",
                r"\operatorname{tr}(A^\top B) = \sum_j (A^\top B)_{jj}",
                sum((A.T @ B)[j, j] for j in range(5)),
            ),
            Line(
                "5.28",
                r"= \sum_j \sum_i (A^\top)_{ji}\,B_{ij}",
                sum(A.T[j, i] * B[i, j] for i, j in entries),
            ),
            Line(
                "5.29", r"= \sum_{i,j} A_{ij}\,B_{ij}", sum(A[i, j] * B[i, j] for i, j in entries)
            ),
        ],
    ),
    Derivation(
        differential(f, (M, dM)),
        [
            Line(
                "5.30",
                r"df = \sum_{i,j} \frac{\partial f}{\partial M_{ij}}\,dM_{ij}",
                sum(df_dM[i, j] * dM[i, j] for i, j in entries),
            ),
            Line(
                "5.31",
                r"= \operatorname{tr}\Bigl(\Bigl(\frac{\partial f}{\partial M}\Bigr)^{\!\top} dM\Bigr)",
                trace(df_dM.T @ dM),
            ),
        ],
    ),
]
