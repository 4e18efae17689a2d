"""Experiments on what the lessons say but do not compute: other seeds, pairs and rivals."""

import itertools

import numpy as np
import pytest

from lessons_lib import datasets, metrics, model
from lessons_lib.solver import fit


@pytest.fixture(scope="module")
def digits():
    return datasets.load_digit_pair(8, 4)


def mistakes(w, b, X, y):
    return np.sum(model.predict(w, b, X) != y)


def test_03_the_best_likelihood_on_the_sliders():
    X, y = datasets.load_iris_pair()
    grid = itertools.product(np.arange(-2, 10.1, 0.5), np.arange(-3, 3.1, 0.5))
    logs = {(w, b): -len(y) * model.loss([w], b, X[:, :1] - 5.5, y) for w, b in grid}
    assert max(logs, key=logs.get) == (5, 0.5)
    assert round(logs[5, 0.5], 1) == -32.1


def test_06_the_large_rate_ends_lower(digits):
    ends = [model.loss(*model.train(*digits, lr, 60)[:2], *digits) for lr in (0.1, 0.2, 0.5)]
    assert ends == sorted(ends, reverse=True)


@pytest.mark.parametrize(("pair", "seed"), [((8, 4), 1), ((3, 5), 2), ((7, 9), 3)])
def test_06_the_recipe_fails_on_few_images_at_equal_epochs(pair, seed):
    few = [part[:100] for part in datasets.load_digit_pair(*pair)]
    assert mistakes(*model.train(*few, epochs=20)[:2], *few) <= 2
    assert mistakes(*model.classic_recipe(*few, seed)[:2], *few) >= 20


def test_07_the_recipe_and_our_loop_at_equal_epochs(digits):
    test = datasets.load_digit_pair(8, 4, "test")
    assert mistakes(*model.classic_recipe(*digits)[:2], *test) == 25
    assert mistakes(*model.train(*digits, epochs=20)[:2], *test) == 32


def test_07_wilsons_interval_holds_the_truth_more_often():
    from scipy.stats import binom

    m, truth = 1956, 1941 / 1956
    held = 0
    for wrong in range(60):
        low, high = metrics.accuracy_interval(np.ones(m), np.arange(m) >= wrong)
        held += binom.pmf(wrong, m, 1 - truth) * (low <= truth <= high)
    assert held > 0.94


def test_09_not_everything_is_separable(digits):
    X, y, _, _ = datasets.hold_out(*digits)
    shuffled = X, np.random.default_rng(0).permutation(y)
    for data in (shuffled, datasets.hold_out(*datasets.load_digit_pair(3, 5))[:2]):
        best = fit(*data, l2=1e-6)
        assert mistakes(best.w, best.b, *data) > 100
