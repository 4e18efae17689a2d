"""Twins of the numbered lines in lesson 03."""

from sympy import Rational, diff, exp, log, prod, symbols

from tests.derivations.twins import Derivation, Line, cross_entropy, p, sigma, y, z

m = 3
examples = list(zip(symbols("y1:4", real=True), symbols("p1:4", positive=True)))
w, x, b = symbols("w1:4"), symbols("x1:4"), symbols("b")
score = sum(w_j * x_j for w_j, x_j in zip(w, x)) + b
likelihood = prod(p_i**y_i * (1 - p_i) ** (1 - y_i) for y_i, p_i in examples)
one_loss = cross_entropy(y, p)
q = symbols("q", positive=True)
mean_loss = q * cross_entropy(1, p) + (1 - q) * cross_entropy(0, p)
at_sigma = {p: sigma(z)}

DERIVATIONS = [
    Derivation(
        -log(likelihood) / m,
        [
            Line(
                "3.1",
                r"L = -\frac1m \log \prod_{i=1}^{m} p_i^{\,y_i}(1 - p_i)^{1 - y_i}",
                -Rational(1, m) * log(likelihood),
            ),
            Line(
                "3.2",
                r"= -\frac1m \sum_{i=1}^{m} \log\Bigl(p_i^{\,y_i}(1 - p_i)^{1 - y_i}\Bigr)",
                -sum(log(p_i**y_i * (1 - p_i) ** (1 - y_i)) for y_i, p_i in examples) / m,
            ),
            Line(
                "3.3",
                r"= -\frac1m \sum_{i=1}^{m} \Bigl(\log\bigl(p_i^{\,y_i}\bigr) + \log\bigl((1 - p_i)^{1 - y_i}\bigr)\Bigr)",
                -sum(log(p_i**y_i) + log((1 - p_i) ** (1 - y_i)) for y_i, p_i in examples) / m,
            ),
            Line(
                "3.4",
                r"= \frac1m \sum_{i=1}^{m} \Bigl(-y_i \log p_i - (1 - y_i)\log(1 - p_i)\Bigr)",
                sum(-y_i * log(p_i) - (1 - y_i) * log(1 - p_i) for y_i, p_i in examples) / m,
            ),
        ],
    ),
    Derivation(
        cross_entropy(y, sigma(z)),
        [
            Line("3.5", r"\ell = -y \log p - (1 - y)\log(1 - p)", one_loss.subs(at_sigma)),
            Line(
                "3.6",
                r"= -\log(1 - p) - y\,\bigl(\log p - \log(1 - p)\bigr)",
                (-log(1 - p) - y * (log(p) - log(1 - p))).subs(at_sigma),
            ),
            Line(
                "3.7",
                r"= -\log(1 - p) - y \log\frac{p}{1 - p}",
                (-log(1 - p) - y * log(p / (1 - p))).subs(at_sigma),
            ),
            Line("3.8", r"= -\log(1 - p) - yz", (-log(1 - p) - y * z).subs(at_sigma)),
            Line("3.9", r"= -\log\frac{1}{1 + e^z} - yz", -log(1 / (1 + exp(z))) - y * z),
            Line("3.10", r"= \log(1 + e^z) - yz", log(1 + exp(z)) - y * z),
        ],
    ),
    Derivation(
        diff(one_loss, p),
        [
            Line(
                "3.11",
                r"\frac{\partial \ell}{\partial p} = -y\,\frac{\partial \log p}{\partial p} - (1 - y)\,\frac{\partial \log(1 - p)}{\partial p}",
                -y * diff(log(p), p) - (1 - y) * diff(log(1 - p), p),
            ),
            Line("3.12", r"= -\frac{y}{p} + \frac{1 - y}{1 - p}", -y / p + (1 - y) / (1 - p)),
            Line(
                "3.13",
                r"= \frac{-y\,(1 - p) + (1 - y)\,p}{p\,(1 - p)}",
                (-y * (1 - p) + (1 - y) * p) / (p * (1 - p)),
            ),
            Line(
                "3.14",
                r"= \frac{-y + yp + p - yp}{p\,(1 - p)}",
                (-y + y * p + p - y * p) / (p * (1 - p)),
            ),
            Line("3.15", r"= \frac{p - y}{p\,(1 - p)}", (p - y) / (p * (1 - p))),
        ],
    ),
    Derivation(
        diff(cross_entropy(y, sigma(z)), z),
        [
            Line(
                "3.16",
                r"\frac{\partial \ell}{\partial z} = \frac{\partial \ell}{\partial p}\;\frac{\partial p}{\partial z}",
                diff(one_loss, p).subs(at_sigma) * diff(sigma(z), z),
            ),
            Line(
                "3.17",
                r"= \frac{p - y}{p\,(1 - p)}\; p\,(1 - p)",
                ((p - y) / (p * (1 - p)) * p * (1 - p)).subs(at_sigma),
            ),
            Line("3.18", r"= p - y", sigma(z) - y),
        ],
    ),
    Derivation(
        [diff(score, w_j) for w_j in w],
        [
            Line(
                "3.19",
                r"\frac{\partial z}{\partial w_j} = \frac{\partial}{\partial w_j}\,(w_1 x_1 + \dots + w_n x_n + b)",
                [diff(w[0] * x[0] + w[1] * x[1] + w[2] * x[2] + b, w_j) for w_j in w],
            ),
            Line("3.20", r"= x_j", list(x)),
        ],
    ),
    Derivation(
        diff(score, b),
        [
            Line("3.21", r"\frac{\partial z}{\partial b} = 1", 1),
        ],
    ),
    Derivation(
        [diff(cross_entropy(y, sigma(score)), v) for v in (*w, b)],
        [
            Line(
                "3.22",
                r"\frac{\partial \ell}{\partial w_j} = \frac{\partial \ell}{\partial z}\,\frac{\partial z}{\partial w_j}, \qquad \frac{\partial \ell}{\partial b} = \frac{\partial \ell}{\partial z}\,\frac{\partial z}{\partial b}",
                [
                    diff(cross_entropy(y, sigma(z)), z).subs(z, score) * diff(score, v)
                    for v in (*w, b)
                ],
            ),
            Line(
                "3.23",
                r"\frac{\partial \ell}{\partial w_j} = (p - y)\,x_j, \qquad \frac{\partial \ell}{\partial b} = p - y",
                [(sigma(score) - y) * x_j for x_j in x] + [sigma(score) - y],
            ),
        ],
    ),
    Derivation(
        [diff(1 - sigma(z), z), diff((1 - sigma(z)) ** 2, z)],
        [
            Line(
                "3.24",
                r"\frac{\partial (1 - p)}{\partial z} = -\frac{\partial p}{\partial z}, \qquad \frac{\partial (1 - p)^2}{\partial z} = -2\,(1 - p)\,\frac{\partial p}{\partial z}",
                [-diff(sigma(z), z), -2 * (1 - sigma(z)) * diff(sigma(z), z)],
            ),
            Line(
                "3.25",
                r"\frac{\partial (1 - p)}{\partial z} = -p\,(1 - p), \qquad \frac{\partial (1 - p)^2}{\partial z} = -2\,p\,(1 - p)^2",
                [-sigma(z) * (1 - sigma(z)), -2 * sigma(z) * (1 - sigma(z)) ** 2],
            ),
        ],
    ),
    Derivation(
        mean_loss,
        [
            Line(
                "3.26",
                r"\bar\ell = -q \log p - (1 - q)\log(1 - p)",
                -q * log(p) - (1 - q) * log(1 - p),
            ),
        ],
    ),
    Derivation(
        diff(mean_loss, p),
        [
            Line(
                "3.27",
                r"\frac{\partial \bar\ell}{\partial p} = \frac{p - q}{p\,(1 - p)}",
                (p - q) / (p * (1 - p)),
            ),
        ],
    ),
]
