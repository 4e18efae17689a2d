"""The search for a small edit marks the learner's slip, and does no harm on the way."""

import itertools
import linecache
import re
import sys
import time

import numpy as np
import pytest

from lessons_lib.checker import check, judging, repair
from tests.checker_samples import SAMPLES, Sample

CELLS = [one for one in SAMPLES if one.place.startswith("cells")]
BY_PLACE = {one.place: one for one in SAMPLES}


@pytest.fixture(autouse=True)
def ample_time(monkeypatch):
    """So that no result depends on the machine's speed."""
    monkeypatch.setattr(judging, "SEARCH_SECONDS", 20)
    monkeypatch.setattr(repair, "HASTY", repair.HASTY._replace(seconds=1))
    monkeypatch.setattr(repair, "FIRM", repair.FIRM._replace(seconds=1))


def answer(name, code):
    return Sample("<answer>", name, set(), code).function()


def marked(verdict):
    """The parts of the learner's lines that have carets under them."""
    rows = verdict.evidence.splitlines()
    pairs = [(row, under) for row, under in zip(rows, rows[1:]) if set(under) == {" ", "^"}]
    return ["".join(c for c, caret in zip(row, under) if caret == "^") for row, under in pairs]


@pytest.mark.parametrize(
    "slip",
    [
        "(digits == negative) & (digits",  # an operator
        "images[mask] / 256",  # a number
        "x[r * height + (width",  # a name
        "4 * s(1 - s)",  # a missing *
        "np.exp(np.abs(z))",  # in a helper from another cell
        "labels.append(1 if z >= 0 else 0)",  # an indent
        "nudge = np.zeros(len(w))  # slip",  # a line outside its loop
        "out.append(x[r * width + width - c])",  # a list that an edit could put inside itself
        "gradient(X, y, w, b)",  # the order of arguments
        "a = Z.max(axis=1)  # slip",  # an option
        "y = (digits == positive).astype(int)  # slip",  # a missing index
        "X[y == 1].mean(axis=1)",  # the same slip twice
        "Z.max(axis=1))  # slip",  # the same slip twice, where one alone still raises
        "p = sigmoid(X1 @ v)",  # two slips whose effects multiply
        "z = w @ X + b",  # an error that hides a second slip
    ],
)
def test_the_line_is_that_of_the_slip(slip):
    sample = next(one for one in CELLS if slip in one.code)
    verdict = check(sample.exercise, sample.function())
    assert "# slip" in sample.source.splitlines()[verdict.line - 1]


@pytest.mark.parametrize("place", [197, 376, 387, 458, 629, 649, 706, 922, 1110])
def test_a_right_line_is_not_bent_to_make_up_for_the_slip(place):
    sample = BY_PLACE[f"blind.txt:{place}"]
    lines = re.findall(r"^Line .*\n(.*)", check(sample.exercise, sample.function()).evidence, re.M)
    assert lines and all("# slip" in line for line in lines)


@pytest.mark.parametrize(
    "name, code",
    [
        (
            "select_pair",
            "rows = [i for i, d in enumerate(digits) if d == negative or positive]  # slip\n"
            "return images[rows] / 255, digits[rows] == positive",
        ),
        (
            "bce",
            "right = np.where(y == 1, p, 1 - p).clip(1e-12)\n"
            "return -np.log(np.mean(right))  # slip",
        ),
    ],
)
def test_code_that_only_reads_well_aloud_is_marked(name, code):
    sample = Sample("<answer>", name, set(), code)
    assert "# slip" in sample.source.splitlines()[check(name, sample.function()).line - 1]


def test_an_endless_loop_is_mended_without_hanging():
    code = "k = 0\nwhile k < 1:\n    k -= 1\nreturn 1 / (1 + np.exp(-z))"
    verdict = check("sigmoid", answer("sigmoid", code))
    assert verdict.mistake == "never-ends" and verdict.line in (2, 3, 4)


@pytest.mark.parametrize(
    "code",
    [
        "while True: pass",
        "while True:\n    try:\n        z = z + 1\n        z = z - 1\n    except: pass",
        "def spin():\n    while True: pass\nwhile True:\n    try: spin()\n    except: continue",
        "def count(k):\n    while k: k -= 1\ndef sigmoid(z, k=count(2)):\n    return z",
    ],
)
def test_no_loop_hangs_the_check_or_the_search(code, monkeypatch):
    monkeypatch.setattr(judging, "SEARCH_SECONDS", 0.4)
    tracer = sys.gettrace()
    verdict = check("sigmoid", answer("sigmoid", code))
    assert not verdict and (verdict.mistake == "never-ends") == ("True" in code)
    assert sys.gettrace() is tracer


def test_the_part_is_marked_and_the_change_is_not_given():
    verdict = check("bce_slope", answer("bce_slope", "σ = 1\nreturn (p - y) / p * (σ - p)"))
    assert verdict.line == 3 and marked(verdict) == ["*"]
    assert "One small change" in str(verdict) and "(p * (σ - p))" not in str(verdict)


def test_the_right_lambda_is_read_where_two_share_a_line():
    pair = lambda z: z, lambda z: 1 / (1 - np.exp(-z))  # noqa: E731
    assert marked(check("sigmoid", pair[1])) == ["-"]


def test_an_edit_that_fails_an_edge_gives_no_line(monkeypatch):
    # This search runs until its time is up, so the clock counts its readings instead.
    monkeypatch.setattr(time, "process_time", itertools.count(step=0.004).__next__)
    code = "p = sigmoid(X @ w - b)\nreturn -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))"
    verdict = check("loss", answer("loss", code))
    assert verdict.line is None and "though not yet on scores of ±50" in str(verdict)


@pytest.mark.parametrize(
    "name, code, mistake",
    [
        ("newton_update", "return theta + g / np.diag(H)", "diagonal-only"),
        ("odds_ratio_interval", "r, d = np.exp(w * change), 1.69 * std_error * change\n"
         "return r - d, r + d", "interval-after-exp"),
        # An edit can turn each of these into a known mistake, but only by wiping out the slip.
        ("bce", "return np.abs(y - p).sum() / len(y)", None),
        ("loss_differential", "return (sig(X @ w + b) - y) @ X @ w_nudge / len(y) + b_nudge", None),
    ],
)  # fmt: skip
def test_a_known_mistake_is_named_behind_a_gentle_edit_alone(name, code, mistake, monkeypatch):
    monkeypatch.setattr(repair, "FIRST_EDITS", 0)
    verdict = check(name, answer(name, code))
    assert verdict.mistake == mistake and verdict.line is None
    assert bool(marked(verdict)) == ("would leave only this fault" in str(verdict)) == bool(mistake)


def test_edited_functions_neither_print_nor_change_the_learners_variables(capsys):
    code = "calls = []\ndef sigmoid(z):\n    calls.append(1)\n    print('hello')\n"
    function = answer("sigmoid", code + "    return 1 / (2 + np.exp(-z))")
    before = set(function.__globals__)
    assert check("sigmoid", function).line == 5
    assert len(function.__globals__["calls"]) < 30  # the examples and experiments alone
    assert set(function.__globals__) == before and capsys.readouterr().out.count("hello") == 1


@pytest.mark.parametrize("lines", [[], ["def sigmoid(z):\n", "    return 1 / (2 + np.exp(-z))\n"]])
def test_with_no_source_or_a_stale_one_the_rest_still_works(lines):
    function = answer("sigmoid", "return 1 / (1 - np.exp(-z))")
    linecache.cache["<answer>"] = (1, None, lines, "<answer>")
    verdict = check("sigmoid", function)
    assert verdict.mistake == "sign-in-denominator" and verdict.line is None
