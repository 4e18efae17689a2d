"""Twins of the numbered lines in lesson 14."""

from sympy import Matrix, symbols

from tests.derivations.twins import Derivation, Line

m, C = 3, symbols("C", positive=True)
losses, w = symbols("l1:4"), Matrix(symbols("w1:3"))
L = sum(losses) / m
objective = C * sum(losses) + w.dot(w) / 2

DERIVATIONS = [
    Derivation(
        objective,
        [
            Line(
                "14.1",
                r"C \sum_i \ell_i + \tfrac12 \lVert w \rVert^2 = C m L + \tfrac12 \lVert w \rVert^2",
                C * m * L + w.dot(w) / 2,
            ),
            Line(
                "14.2",
                r"= C m \Bigl(L + \frac{1}{2\,C m}\,\lVert w \rVert^2\Bigr)",
                C * m * (L + w.dot(w) / (2 * C * m)),
            ),
        ],
    ),
]
