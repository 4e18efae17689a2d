"""Twins of the numbered lines in lesson 04."""

from sympy import Matrix, diff, symbols

from tests.derivations.twins import Derivation, Line, cross_entropy, sigma, z

m, n = 3, 2
rows, columns = range(m), range(n)
X = Matrix(m, n, symbols("x1:4(1:3)", real=True))
y, w, b = (
    Matrix(symbols("y1:4", real=True)),
    Matrix(symbols("w1:3", real=True)),
    symbols("b", real=True),
)
t, h = symbols("t h")
scores = [(X[i, :] * w)[0] + b for i in rows]
p = Matrix([sigma(z_i) for z_i in scores])
losses = [cross_entropy(y[i], p[i]) for i in rows]
L = sum(losses) / m
by_score = [diff(cross_entropy(y[i], sigma(z)), z).subs(z, scores[i]) for i in rows]
first_and_last_are_4s_at_zero = dict(zip([*y, *w, b], [1, 0, 1, 0, 0, 0]))
mean_4, mean_8 = (X[0, :] + X[2, :]) / 2, X[1, :]

DERIVATIONS = [
    Derivation(
        [diff(L, w[j]) for j in columns],
        [
            Line(
                "4.1",
                r"\frac{\partial L}{\partial w_j} = \frac{\partial}{\partial w_j}\,\frac1m \sum_{i=1}^{m} \ell_i",
                [diff(sum(losses) / m, w[j]) for j in columns],
            ),
            Line(
                "4.2",
                r"= \frac1m \sum_{i=1}^{m} \frac{\partial \ell_i}{\partial w_j}",
                [sum(diff(losses[i], w[j]) for i in rows) / m for j in columns],
            ),
            Line(
                "4.3",
                r"= \frac1m \sum_{i=1}^{m} \frac{\partial \ell_i}{\partial z_i}\,\frac{\partial z_i}{\partial w_j}",
                [sum(by_score[i] * diff(scores[i], w[j]) for i in rows) / m for j in columns],
            ),
            Line(
                "4.4",
                r"= \frac1m \sum_{i=1}^{m} (p_i - y_i)\,\frac{\partial z_i}{\partial w_j}",
                [sum((p[i] - y[i]) * diff(scores[i], w[j]) for i in rows) / m for j in columns],
            ),
            Line(
                "4.5",
                r"= \frac1m \sum_{i=1}^{m} (p_i - y_i)\,x_{ij}",
                [sum((p[i] - y[i]) * X[i, j] for i in rows) / m for j in columns],
            ),
        ],
    ),
    Derivation(
        diff(L, b),
        [
            Line(
                "4.6",
                r"\frac{\partial L}{\partial b} = \frac1m \sum_{i=1}^{m} \frac{\partial \ell_i}{\partial b}",
                sum(diff(losses[i], b) for i in rows) / m,
            ),
            Line(
                "4.7",
                r"= \frac1m \sum_{i=1}^{m} \frac{\partial \ell_i}{\partial z_i}\,\frac{\partial z_i}{\partial b}",
                sum(by_score[i] * diff(scores[i], b) for i in rows) / m,
            ),
            Line(
                "4.8", r"= \frac1m \sum_{i=1}^{m} (p_i - y_i)", sum(p[i] - y[i] for i in rows) / m
            ),
        ],
    ),
    Derivation(
        [diff(L, w[j]) for j in columns],
        [
            Line(
                "4.9",
                r"\frac{\partial L}{\partial w_j} = \frac1m \sum_{i=1}^{m} (X^\top)_{ji}\,(p - y)_i",
                [sum(X.T[j, i] * (p - y)[i] for i in rows) / m for j in columns],
            ),
            Line(
                "4.10",
                r"= \frac1m \bigl(X^\top (p - y)\bigr)_j",
                [(X.T * (p - y))[j] / m for j in columns],
            ),
            Line(
                "4.11",
                r"\frac{\partial L}{\partial w} = \frac1m X^\top (p - y)",
                list(X.T * (p - y) / m),
            ),
        ],
    ),
    Derivation(
        [-diff(L, w[j]).subs(first_and_last_are_4s_at_zero) for j in columns],
        [
            Line(
                "4.12",
                r"-\frac{\partial L}{\partial w} = \frac1m \Bigl(\sum_{\text{4s}} \tfrac12\,x^{(i)} - \sum_{\text{8s}} \tfrac12\,x^{(i)}\Bigr)",
                ((X[0, :] / 2 + X[2, :] / 2) - X[1, :] / 2) / m,
            ),
            Line(
                "4.13",
                r"= \frac{m_4}{2m}\,\bar{x}^{(\text{4s})} - \frac{m_8}{2m}\,\bar{x}^{(\text{8s})}",
                2 * mean_4 / (2 * m) - 1 * mean_8 / (2 * m),
            ),
        ],
    ),
    Derivation(
        ((t + h) ** 3 - (t - h) ** 3) / (2 * h),
        [
            Line(
                "4.14",
                r"\frac{(t + h)^3 - (t - h)^3}{2h} = \frac{(t^3 + 3t^2h + 3th^2 + h^3) - (t^3 - 3t^2h + 3th^2 - h^3)}{2h}",
                (
                    (t**3 + 3 * t**2 * h + 3 * t * h**2 + h**3)
                    - (t**3 - 3 * t**2 * h + 3 * t * h**2 - h**3)
                )
                / (2 * h),
            ),
            Line("4.15", r"= \frac{6t^2h + 2h^3}{2h}", (6 * t**2 * h + 2 * h**3) / (2 * h)),
            Line("4.16", r"= 3t^2 + h^2", 3 * t**2 + h**2),
        ],
    ),
]
