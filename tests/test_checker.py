"""The checker accepts what is right, says only what it has shown, and never raises."""

import pytest

from lessons_lib.checker import check
from tests.checker_samples import Sample


@pytest.mark.parametrize("body, right", [("return 1 / (1 + np.exp(-z))", True), ("pass", False)])
def test_an_answer_is_judged(body, right):
    assert bool(check("sigmoid", Sample("<answer>", "sigmoid", set(), body).function())) is right
