"""Derivations as people type them, judged by the course's own check files."""

import ast

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lessons_lib.checker import check, find
from lessons_lib.checker.derivation_latex import latex
from lessons_lib.checker.derivation_text import sides

SLOPE, ERROR, GRADIENT = "derive_sigmoid_slope", "derive_error", "derive_gradient"
CHAIN = "(-y/p + (1-y)/(1-p)) * p*(1-p)"


def judged(name, text):
    return find(name).judge(name, text)


@pytest.mark.parametrize(
    "name, text",
    [
        (ERROR, f"\n    {CHAIN}\n    = -y*(1-p) + (1-y)*p\n    = p - y\n"),
        (ERROR, f"# my try\r\n{CHAIN}  # chain rule\r\n\r\n= −y + p"),
        (ERROR, f"{CHAIN}\n(p-y)/(p*(1-p)) * p*(1-p)\np - y"),
        (ERROR, f"= {CHAIN} = p - y"),
        (ERROR, f"dl/dz =\n{CHAIN} =\nsigmoid(z) - y"),
        (ERROR, "dl/dp = -y/p + (1-y)/(1-p)\ndp/dz = p*(1-p)\n∂ℓ/∂z = ∂ℓ/∂p × ∂p/∂z = p – y"),
        (ERROR, "dL_dz == d/dz (ln(1 + e^z) - y·z) == np.exp(z)/(1 + np.exp(z)) - y == σ(z) - y"),
        (ERROR, "（ｐ－ｙ）／（１－ｐ）＊（１－ｐ）\n＝ p － y"),
        (ERROR, "p - y"),
        (
            SLOPE,
            "σ'(z) = d/dz [1 + e^{-z}]^-1\n= −(1 + e^-z)⁻² * d(1 + e^-z)/dz\n= σ(z)*(1 − σ(z))",
        ),
        (SLOPE, "u = 1 + exp(-z)\ndu/dz = -exp(-z)\ndp/dz = -du/dz / u^2 = p - p²"),
        (SLOPE, "s = model.sigmoid(z)\ns * (1 - s)"),
        (SLOPE, "dσ/dz = σ(1 - σ)"),
        (SLOPE, "sigmoid(z) * sigmoid(-z)"),
        (GRADIENT, f"X.T @ ({CHAIN}) / m\n= 1/m * X.T @ (p - y)"),
        (GRADIENT, "dL/dw = dL/dz @ dz/dw = (p - y) @ X / len(y)"),
        (GRADIENT, "dp/dz = p*(1-p)\ndL/dw = X.T @ (dl/dp * dp/dz) / m = X.T @ (p - y) / m"),
        (GRADIENT, "e = p - y\ngrad = Xᵀ @ e / m"),
        (GRADIENT, "np.sum(X * (p - y).reshape(-1, 1), axis = 0) / m\n= np.dot(X^T, p - y) / m"),
        (GRADIENT, "((p - y)[:, np.newaxis] * X).mean(axis=0) = X.T.dot(p - y) / X.shape[0]"),
        ("derive_anchored_gradient", "dJ/dw = X.T @ (p - y) / m + λ*w - lambda*u"),
        ("derive_count_hessian", "H = d/dθ(dL/dθ) = X_1.T @ (exp(z)[:, None] * X_1) / m"),
        ("derive_softmax_slope", "∂p₁/∂z₂ = -p₂*p₁"),
    ],
)
def test_a_right_derivation_passes(name, text):
    verdict = judged(name, text)
    assert verdict and not (verdict.line or verdict.mistake or verdict.section)


@pytest.mark.parametrize(
    "name, text, line, mistake, words",
    [
        (ERROR, f"\n{CHAIN}\n\n# next\n= y - p\n= nonsense(", 2, "sign", "opposite sign"),
        (ERROR, f"{CHAIN}\n= -y*(1-p) - (1-y)*p\n= p - y", 2, None, "y = 0"),
        (ERROR, "(y/p - (1-y)/(1-p)) * p*(1-p)\n= y - p", 1, "sign", "dl/dz = -0.33"),
        (ERROR, "dl/dp = -y/p + (1-y)/(1-p)\ndp/dz = p*(1+p)", 2, None, "dp/dz = 0.22"),
        (ERROR, "-y/p + (1-y)/(1-p)", 1, None, "another quantity"),
        (ERROR, "log(-p)", 1, None, "nan"),
        (ERROR, "p - y + 0.001", 1, None, "difference"),
        (SLOPE, "2*p*(1-p)", 1, "factor", "factor of 2,"),
        (GRADIENT, "dw = X.T @ (p - y)", 1, "factor", "factor of m,"),
        (GRADIENT, "X.T @ (p - y) / m / m", 1, "factor", "factor of 1/m,"),
        (GRADIENT, "X.T * (p - y) / m", 1, "shape", "shape (2, 3), where shape (2,)"),
        (GRADIENT, "X @ (p - y) / m", 1, "unreadable", "(3, 2), (3,)"),
        (GRADIENT, "X[i, j] * (p[i] - y[i])", 1, "unreadable", "whole arrays"),
        (ERROR, f"{CHAIN}\n= -y*(1-p) + p(1-y)", 2, "unreadable", "write *"),
        (ERROR, "(1-y)(1-p)", 1, "unreadable", "write *"),
        (ERROR, "-y + yp + p - yp", 1, "unreadable", "does not know yp"),
        (ERROR, "(p - y", 1, "unreadable", "brackets"),
        (ERROR, "2p - p - y", 1, "unreadable", "*"),
        (ERROR, "dz/dp = 1 / (p*(1-p))", 1, "unreadable", "cannot differentiate"),
        (ERROR, "a = a + 1", 1, "unreadable", "does not know a"),
    ],
)
def test_it_stops_at_the_first_bad_line(name, text, line, mistake, words):
    verdict = judged(name, text)
    assert not verdict and (verdict.line, verdict.mistake) == (line, mistake)
    assert words in str(verdict) and verdict.evidence_html.count("✓") == line - 1


@pytest.mark.parametrize(
    "name, text",
    [
        (ERROR, f"{CHAIN}\n= -y*(1-p) + (1-y)*p"),
        (ERROR, "dl/dp = -y/p + (1-y)/(1-p)"),
        (ERROR, "dl/dz"),
        (ERROR, "p = p"),
        (ERROR, f"short = {CHAIN}\nshort"),
        (SLOPE, "exp(-z) / (1 + exp(-z))**2"),
        (SLOPE, "e^-z / (1 + e^-z)^2"),
        (SLOPE, "d/dz sigmoid(z)"),
        (GRADIENT, f"X.T @ ({CHAIN}) / m"),
        (GRADIENT, "dL/dw = dw"),
    ],
)
def test_true_lines_that_stop_short_are_not_finished(name, text):
    verdict = judged(name, text)
    assert not verdict and verdict.line is None
    assert str(verdict).startswith(f"{name}: not finished.")


def test_a_name_of_ones_own_does_not_hide_a_wrong_result():
    verdict = judged(GRADIENT, "grad = X.T @ (y - p) / m")
    assert not verdict and verdict.mistake == "sign"


def test_no_lines_and_no_text(capsys):
    assert check(ERROR, "\n# YOUR DERIVATION HERE\n").mistake == "not-attempted"
    assert not check(ERROR, lambda p, y: p - y) and "triple quotes" in capsys.readouterr().out


@pytest.mark.parametrize(
    "text",
    [
        "9**9**9**9",
        "9" * 400,
        "(" * 240 + "p" + ")" * 240,
        "-" * 490 + "p",
        "p\n" * 10_000,
        "sum(ones((1e9, 0)), axis=1)",
        "eye(1e9)",
        "outer(outer(outer(X, X), X), outer(X, X))",
        "d/dX(d/dX(d/dX(d/dX(d/dX(L)))))",
        "a0 = p\n" + "\n".join(f"a{k + 1} = a{k} + a{k}" for k in range(90)),
        "e = e + 1\ne",
        "p.__class__",
        'open("made", "w")',
        "X.tofile(1)",
        "\0",
        "\frac{1}{m}",
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_any_text_gets_a_verdict_and_runs_nothing(text, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    verdict = judged(GRADIENT, text)
    assert not verdict and verdict.advice and not list(tmp_path.iterdir())


WORDS = "X y p m w e u 1 2.5 -1 None d/dw dL/dz + - * / @ ^ ( ) [ ] , : = ' .T .shape"
CALLS = "sum( exp( diag( ones( reshape( len( dot( axis="


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from([*WORDS.split(), *CALLS.split(), "\n", " "]), max_size=9))
def test_jumbled_mathematics_gets_a_verdict(words):
    verdict = judged(GRADIENT, "".join(words))
    assert verdict.right or verdict.advice or verdict.mistake == "not-attempted"


def test_checking_changes_no_example():
    before = str(find(GRADIENT).examples)
    judged(GRADIENT, "exp(w, w)")  # NumPy would write into its second argument
    assert str(find(GRADIENT).examples) == before


def test_a_learners_text_stays_text():
    page = judged(ERROR, "p - y\n<b>$x$</b>")._repr_html_()
    assert "<b>" not in page and "<code>&lt;b&gt;$x$" in page


@pytest.mark.parametrize(
    "typed, expected",
    [
        ("a - (b - c)", r"a - \left(b - c\right)"),
        ("(-a)^2", r"\left(-a\right)^{\text{2}}"),
        ("-y/p", r"-\frac{y}{p}"),
        ("a/b*c", r"\frac{a}{b} \cdot c"),
        ("exp(z)^a", r"\left(e^{z}\right)^{a}"),
        ("dl/dz", r"\frac{\partial \ell}{\partial z}"),
        ("c_FP + my_name", r"c_{\mathrm{FP}} + \mathrm{my\_name}"),
    ],
)
def test_a_line_is_typeset_as_it_was_read(typed, expected):
    assert latex(sides(typed)[0], set()) == expected


def test_the_two_products_of_arrays_look_different():
    (tree,) = sides("X.T @ p * y * z")
    assert latex(tree, set(ast.walk(tree))) == r"\left(X^\top \, p\right) \odot y \odot z"
