"""The taught mathematics against independent oracles, and what it does with wrong arguments."""

import copy
import subprocess
import sys

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.metrics import log_loss

from lessons_lib import model
from tools.notebooks import LESSONS, read

pytestmark = pytest.mark.filterwarnings("error")
quick = settings(max_examples=40, derandomize=True, deadline=None, database=None)


def problem(seed=0, m=7, n=3):
    rng = np.random.default_rng(seed)
    return rng.normal(size=n), rng.normal(), rng.normal(size=(m, n)), rng.integers(0, 2, m)


problems = st.builds(problem, st.integers(0, 10**6), st.integers(1, 30), st.integers(1, 6))


def from_lesson_04(name):
    """A function exactly as the learner sees it."""
    (source,) = (c.source for c in read(LESSONS[3]).cells if c.source.startswith(f"def {name}("))
    names = {"np": np, "sigmoid": model.sigmoid, "loss": model.loss}
    exec(source.split("\n\n\n")[0], names)
    return names[name]


def gradient_by_sympy(w, b, X, y):
    *weights, bias = parameters = sympy.symbols(f"t:{len(w) + 1}")
    ps = [1 / (1 + sympy.exp(-(np.dot(row, weights) + bias))) for row in X]
    total = -sum(sympy.log(p if label else 1 - p) for p, label in zip(ps, y))
    at = dict(zip(parameters, [*w, b]))
    *dw, db = (float((total / len(y)).diff(t).subs(at)) for t in parameters)
    return dw, db


def gradient_by_autograd(w, b, X, y):
    torch = pytest.importorskip("torch")
    w, b = (torch.tensor(v, dtype=torch.float64, requires_grad=True) for v in (w, b))
    loss = torch.nn.BCEWithLogitsLoss()(torch.tensor(X) @ w + b, torch.tensor(y).double())
    loss.backward()
    return w.grad.numpy(), b.grad.item()


@pytest.mark.parametrize("ways", [4, 5], ids=["without PyTorch", "all five"])
def test_one_gradient_five_ways(ways):
    methods = [
        model.gradient,
        from_lesson_04("gradient_by_loops"),
        from_lesson_04("gradient_by_nudging"),
        gradient_by_sympy,
        gradient_by_autograd,
    ]
    first, *others = (np.append(*method(*problem())) for method in methods[:ways])
    np.testing.assert_allclose(others, [first] * (ways - 1), rtol=0, atol=1e-9)


@quick
@given(st.floats(allow_nan=False))
def test_sigmoid_is_scipys(z):
    assert model.sigmoid(z) == pytest.approx(expit(z), rel=1e-14, abs=1e-300)


@quick
@given(problems)
def test_both_losses_are_scikit_learns(problem):
    w, b, X, y = problem
    p = expit(X @ w + b)
    expected = pytest.approx(log_loss(y, p, labels=[0, 1]), rel=1e-8)
    assert model.bce(y, p) == expected and model.loss(w, b, X, y) == expected


@quick
@given(problems)
def test_a_small_step_goes_downhill(problem):
    w, b, X, y = problem
    fall = model.loss(*problem) - model.loss(*model.step(*problem, lr=1e-6), X, y)
    assert fall == pytest.approx(1e-6 * np.sum(np.append(*model.gradient(*problem)) ** 2), rel=1e-3)


@quick
@given(problems)
def test_swapping_the_labels_mirrors_the_model(problem):
    w, b, X, y = problem
    assert model.loss(-w, -b, X, 1 - y) == pytest.approx(model.loss(*problem))


def test_huge_scores_small_integers_and_ties():
    w, X, y = np.array([1000]), np.array([[1], [-1], [0]], np.int8), np.array([0, 1, 1], np.uint8)
    assert model.loss(w, 0, X, y) == pytest.approx((2000 + np.log(2)) / 3)
    assert np.append(*model.gradient(w, 0, X, y)) == pytest.approx([2 / 3, -0.5 / 3])
    assert model.step(w, 0, X, y, 1)[0] == pytest.approx([1000 - 2 / 3])
    assert model.predict(w, 0, X).tolist() == [1, 0, 1]
    assert model.sigmoid(np.array([200], np.uint8)) == 1
    assert model.bce(y, [0, 1, 1]) == 0 and model.bce([0], [1]) == np.inf


def test_the_last_short_batch_is_kept():
    X, y = np.eye(5), np.ones(5)
    assert (model.train_in_batches(X, y, epochs=1, batch_size=2)[0] > 0).all()


def test_one_whole_batch_is_plain_descent():
    _, _, X, y = problem()
    np.testing.assert_allclose(
        model.train_in_batches(X, y, epochs=4, batch_size=7)[0], model.train(X, y, epochs=4)[0]
    )


def test_no_function_changes_its_arguments():
    w, b, X, y = arguments = problem()
    before = copy.deepcopy(arguments)
    for array in (w, X, y):
        array.flags.writeable = False
    model.step(w, b, X, y, 0.1), model.loss(w, b, X, y), model.predict(w, b, X), model.sigmoid(w)
    (
        model.train(X, y, 0.1, 3, start=(w, b)),
        model.train_in_batches(X, y),
        model.classic_recipe(X, y),
    )
    np.testing.assert_equal(arguments, before)


w, b, X, y = problem()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: model.loss(w, b, X, y[:, None]), r"y has shape \(7, 1\)"),
        (lambda: model.gradient(w[:, None], b, X, y), r"w has shape \(3, 1\)"),
        (lambda: model.gradient(w, b, X, 4 + 4 * y), "must be 0 or 1"),
        (lambda: model.train(X, 2 * y - 1), "must be 0 or 1, but one is -1"),
        (lambda: model.train(X, ["a"] * 7), "numbers only"),
        (lambda: model.loss(w, b, X, y[:-1]), "X has 7 but y has 6"),
        (lambda: model.predict(w, b, X.T), "one weight for each column"),
        (lambda: model.predict(w, b, X[0]), "one example a row"),
        (lambda: model.train(np.where(X > 1, np.nan, X), y), "X contains NaN"),
        (lambda: model.predict(w * np.nan, b, X), "w contains NaN"),
        (lambda: model.sigmoid([0, np.nan]), "z contains NaN"),
        (lambda: model.bce(y, X @ w), "Are these scores"),
        (lambda: model.step(w, b, X, y, -1), "uphill"),
        (lambda: model.train(X, y, epochs=2.5), "whole number"),
        (lambda: model.train(X, y, start=(w[:2], b)), "one weight for each column"),
        (lambda: model.train(X, y, start=0), "a pair"),
        (lambda: model.step(w, b, 1e10 * X, y, lr=1e300), "overflowed"),
        (lambda: model.train(1e10 * X, y, lr=1e300), "learning rate"),
    ],
)
def test_a_wrong_call_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.parametrize("train", [model.train, model.train_in_batches])
def test_a_diverging_run_warns_and_can_be_watched(train):
    _, _, X, y = problem(m=60)
    with pytest.warns(RuntimeWarning, match="diverged.*learning rate") as caught:
        w, b, history = train(X, y, lr=100, epochs=5)
    assert caught[0].filename == __file__
    assert len(history) == 6 and model.loss(w, b, X, y) > np.log(2)


def test_a_learners_own_functions_can_be_checked():
    @model.checked
    def penalty(w, l2):
        return l2 / 2 * w @ w

    @model.checked
    def training_accuracy(w, b, /, X, y, *rest, **options):
        return np.mean(model.predict(w, b, X) == y)

    @model.checked
    def score(X, y):
        return model.loss(w, b, X, y[:, None])

    assert penalty([3, 4], 2) == 25
    assert training_accuracy([1], 0, [[1], [2]], [1, 0], "more", more=1) == 0.5
    with pytest.raises(ValueError, match="must be flat"):
        score(X, y)


def test_the_core_needs_numpy_alone():
    code = """import sys, numpy
before = set(sys.modules)
from lessons_lib import datasets, metrics, model, solver
print(*{name.split(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)"""
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert set(loaded) <= {"lessons_lib", "numpy"}
