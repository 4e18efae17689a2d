"""The checker accepts what is right, says only what it has shown, and never raises."""

import functools
import io
import itertools
import re
import subprocess
import sys
import time

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

from lessons_lib import checker, model
from lessons_lib.checker import Challenge, Exercise, check, find, judging, names, tally
from tests import checker_samples
from tests.checker_samples import SAMPLES, Sample
from tools.notebooks import LESSONS, read

FUNCTIONS = [name for name in names() if isinstance(find(name), Exercise)]


@pytest.fixture(autouse=True)
def no_search(monkeypatch):
    """test_checker_repair.py tests the search for an edit, which takes most of a check's time."""
    monkeypatch.setattr(judging, "find_repair", lambda *given: None)


@pytest.fixture(autouse=True)
def slowest_machine(monkeypatch):
    """Every time limit has always passed, so that no result depends on the real clock."""
    monkeypatch.setattr(time, "process_time", itertools.count().__next__)


def check_code(name, code):
    return check(name, Sample("<answer>", name, set(), code).function())


def test_the_samples_are_judged_fairly_and_never_given_a_false_cause(monkeypatch):
    for module in (checker, checker_samples):  # spares reading the check files for each sample
        monkeypatch.setattr(module, "find", functools.cache(find))
    faults = ("wrongly accepted", "wrongly rejected", "false cause")
    outcomes = {one.place: one.outcome(check(one.exercise, one.function())) for one in SAMPLES}
    assert len(outcomes) > 900
    assert {place: outcome for place, outcome in outcomes.items() if outcome in faults} == {}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_known_mistake_is_named_as_itself(name):
    assert str(check(name, find(name).reference)) == f"{name}: correct."
    for mistake in find(name).mistakes:
        assert check(name, mistake.function).mistake == mistake.name


def test_every_section_is_a_heading_of_a_lesson():
    headings = {
        f"{lesson.name[:2]}.{number} {title}"
        for lesson in LESSONS
        for cell in read(lesson).cells
        for number, title in re.findall(r"^## (\d+)\. (.*)", cell.source, re.M)
    }
    sections = {find(name).section for name in names()}
    sections |= {one.section for name in FUNCTIONS for one in find(name).mistakes if one.section}
    assert sections - headings == set()


NUDGED_AND_RESTORED = """slopes = []
for j in range(len(w)):
    w[j] += h
    above = f(w)
    w[j] -= 2 * h
    slopes.append((above - f(w)) / (2 * h))
    w[j] += h
return slopes"""


@pytest.mark.parametrize(
    "name, code, mistake",
    [
        ("sigmoid", '"""Words."""\nraise NotImplementedError()', "not-attempted"),
        ("sigmoid", "raise NotImplementedError()\nreturn sig(z)", "stub-left-in"),
        ("sigmoid", "def f():\n    raise NotImplementedError\nreturn f()", "helper-not-written"),
        ("sigmoid", "return pd.MultiIndex.from_arrays([z]).isna()", "raises-an-error"),
        ("sigmoid", "raise SystemExit", "exits"),
        ("sigmoid", "raise ValueError('{odd}')", "raises-an-error"),
        ("sigmoid", "while True: pass", "never-ends"),
        ("sigmoid", "while True:\n    try: z = z + 1\n    except Exception: pass", "never-ends"),
        ("sigmoid", "return sigmoid(z)", "endless-recursion"),
        ("sigmoid", "pass", "returns-nothing"),
        ("sigmoid", "yield z", "not-numbers"),
        ("sigmoid", "return sig(z) + np.random.rand()", "remembers-between-calls"),
        ("sigmoid", "def sigmoid(z, k):\n    return z", "wrong-parameters"),
        ("sigmoid", "z *= -1\nreturn sig(-z)", "changes-its-input"),
        ("bce_slope", "return -y / p + (1 - y) / (1 - p)", "uint8-wraps-round"),
        ("select_pair", "k = np.isin(digits, [negative, positive])\nX = images[k]\nX /= 255\n"
         "return X, digits[k] == positive", "integer-buffer"),
        ("penalised_gradient", "e = sig(X @ w + b) - y\nreturn X.T @ e + l2 * w, e.sum()",
         "sum-for-mean"),
        ("linear_backward", "return -dZ.T @ X, dZ.sum()", "sign-flipped"),
        ("least_squares_gradient", "return X.T @ (X @ w - t)", "wrong-scale"),
        ("step", "return w - lr * grad(w, b, X, y), b", "sequence-in-arithmetic"),
        ("step", "dw, db = grad(w, b, X, y)\nreturn w - lr * dw, b - db", "learning-rate-missing"),
        ("confusion_matrix", "c = np.zeros((2, 2))\nc[y, predicted] += 1\nreturn c",
         "counted-once"),
        ("mirror", "return x.reshape(-1, width).T.ravel()", "wrong-arrangement"),
        ("mirror", "return x.reshape(-1, width)[0]", None),  # height is not needed
        ("bce", "return -np.mean(p * np.log(y) + (1 - p) * np.log(1 - y))", "roles-exchanged"),
        ("predict", "return X @ w <= 0", "argument-unused"),
        ("predict", "return np.argmax(X @ w + b)", None),  # b is used, to no effect
        ("exp_sum_gradient", "return -np.exp(X[1:] @ w) @ X[1:]", "input-has-no-effect"),
        ("gradient", "return grad(w, b, X, y)[0]", "wrong-return"),  # even when w has two entries
        ("probability_of", "return P[:, classes.index(wanted)]", "no-such-attribute"),
        ("probability_of", "return P[:, wanted - min(classes)]", "classes-counted-off"),
        ("probability_of", "return P[:, wanted + 9]", "raises-an-error"),  # another IndexError
        ("sigmoid", "return 1 / (1 + np.exp - z)", "function-in-arithmetic"),
        ("tanh_derivative", "s = sig(2 * z)\nreturn 4 * s(1 - s)", "not-callable"),
        ("linear", "return weight @ X + bias", "shapes-do-not-fit"),
    ],
)  # fmt: skip
def test_a_cause_is_named_when_it_has_been_shown(name, code, mistake):
    tracer = sys.gettrace()
    verdict = check_code(name, code)
    assert not verdict and verdict.mistake == mistake
    assert sys.gettrace() is tracer


@pytest.mark.parametrize(
    "name, code, size",
    [
        ("column_loss", "return np.sum(np.logaddexp(0, Z) - y * Z.ravel()) / len(y)", "large"),
        ("bce_slope", "return (p - y) / (p * (1 - p)) / len(y)", "small"),
    ],
)
def test_a_ratio_is_stated_with_no_guess_at_its_reason(name, code, size):
    [said] = check_code(name, code).advice
    assert re.fullmatch(rf"Your result is m times too {size}, where m is the length of \w\.", said)


def test_an_input_that_is_restored_but_for_rounding_is_not_changed():
    assert check_code("finite_differences", NUDGED_AND_RESTORED)


def test_an_unknown_mistake_gets_the_facts_and_no_guess():
    verdict = check("sigmoid", np.cos)
    assert not verdict and verdict.mistake is None and verdict.line is None
    for words in ("cannot tell why", "[-2, 0.5, 1.5]", "0.1192029", "-0.4161468", "shape (3,)"):
        assert words in str(verdict)


def test_an_error_is_shown_with_the_learners_own_line():
    said = str(check_code("loss", "z = X @ w + b\nreturn np.linalg.inv(z)"))
    assert re.search(r"your line 3: +return np.linalg.inv\(z\)", said) and "LinAlgError" in said


def test_a_missing_name_says_to_run_its_cell():
    assert "run that cell" in str(check_code("sigmoid", "return helper(z)"))


def test_the_textbook_sigmoid_passes_with_a_remark():
    verdict = check_code("sigmoid", "return 1 / (1 + np.exp(-z))")
    assert verdict and "overflow" in str(verdict)


@pytest.mark.parametrize("name", ["sigmod", None, [], model.sigmoid])
def test_an_unknown_name_lists_the_known_ones(name):
    verdict = check(name, model.sigmoid)
    assert verdict.mistake == "unknown-exercise" and "tanh_derivative" in str(verdict)


NONSENSE = [
    *(None, "text", {}, [], [[1], [1, 2]], 1j, 10**400, np.nan, np.inf, np, np.ones((2, 3, 4))),
    *((None, None), ([], []), (np.nan, np.inf), (np.ones((2, 2)), np.ones(7)), (1, 2, 3)),
]


@pytest.mark.parametrize("name", ["sigmoid", "bce", "step", "select_pair", "finite_differences"])
def test_nonsense_is_rejected_without_raising(name):
    exercise = find(name)
    for value in NONSENSE:

        def late(*args, value=value):
            """Right on the first input only, so that the later stages meet the nonsense."""
            first = all(map(np.array_equal, args, exercise.cases[0].arguments))
            return exercise.reference(*args) if first else value

        for answer in (value, lambda *args, value=value: value, late):
            assert not check(name, answer), value


@pytest.mark.parametrize("encoding", ["cp1252", "gbk", "ascii"])
def test_a_verdict_prints_on_any_console(encoding, monkeypatch):
    console = io.TextIOWrapper(io.BytesIO(), encoding)
    monkeypatch.setattr(sys, "stdout", console)
    check_code("sigmoid", "return 1 / 1 + np.exp(-z)")
    console.seek(0)
    assert "1 + exp(-z)" in console.read()


def test_a_breakpoint_stops_once_in_the_learners_function(tmp_path):
    script = tmp_path / "answer.py"
    script.write_text(
        "from lessons_lib.checker import check\n"
        "def sigmoid(z):\n    breakpoint()\n    return z\n"
        "check('sigmoid', sigmoid)\n"
    )
    said = subprocess.run(
        [sys.executable, "-c", f"import runpy; runpy.run_path({str(script)!r})"],
        input="p z.tolist()\nc\n",
        cwd=LESSONS[0].parents[1],
        capture_output=True,
        text=True,
    ).stdout
    assert "(Pdb) [-2.0, 0.5, 1.5]" in said and said.count("(Pdb)") == 2 and "not right" in said


def test_a_notebook_gets_one_panel_with_its_record_and_the_learners_text_escaped():
    shell = InteractiveShell.instance()
    try:
        shell.user_ns["check_code"] = check_code
        with capture_output() as shown:
            shell.run_cell("""check_code("sigmoid", "raise ValueError('<b>')")""")
    finally:
        InteractiveShell.clear_instance()
    [output] = shown.outputs
    assert "ValueError: &lt;b&gt;" in output.data["text/html"]
    assert output.metadata["verdict"].items() >= {"name": "sigmoid", "passed": False}.items()


def test_a_teachers_file_beside_the_notebook_adds_an_exercise(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sanity_checks.py").write_text("raise SystemExit('not a check file')")
    for factor in (2, 3):  # an edit takes effect without a restart
        (tmp_path / "week1_checks.py").write_text(
            "from lessons_lib.checker import Exercise\n"
            f"EXERCISES = dict(scaled=Exercise(reference=lambda x: {factor} * x,\n"
            "    examples=[(1.5,), (4,)], section='the handout'))",
            encoding="utf-8-sig",
        )
        verdict = check("scaled", lambda x: x + x)
        assert bool(verdict) == (factor == 2)
    assert "See the handout." in str(verdict) and check("sigmoid", model.sigmoid)


def test_a_challenge_is_judged_by_its_score():
    challenge = Challenge(measure=lambda f: f() / 10, at_least=0.5, report="{score} of {goal}")
    assert challenge.judge("high", lambda: 5) and not challenge.judge("high", lambda: 4)
    assert "0.4 of 0.5" in str(challenge.judge("high", lambda: 4))
    assert challenge.judge("high", eval("lambda: None", {})).mistake == "cannot-be-scored"
    assert challenge.judge("high", lambda: 1 / 0).mistake == "divides-by-zero"


@pytest.mark.parametrize(
    "body, words",
    [
        ("return step(X)", "calls step, which still raises NotImplementedError"),
        ("return X[:2], 0", "Its result cannot be scored."),
    ],
)
def test_a_challenge_says_why_it_has_no_score(body, words):
    blank = "def step(X):\n    raise NotImplementedError()\n"
    assert words in check_code("train_pair", f"{blank}def train_pair(X, y):\n    {body}").advice[0]


def test_the_tally_counts_the_latest_checks(capsys):
    for answer in (model.bce, model.sigmoid):
        check("bce", answer), check("sigmoid", answer)
    tally("sigmoid", "bce")
    assert capsys.readouterr().out.endswith("1 of 2 passed.\nNot passed yet: bce.\n")
