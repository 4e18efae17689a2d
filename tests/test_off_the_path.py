"""The lessons, run as a reader changes them."""

import re
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import lessons_lib
from lessons_lib import datasets, lettering, plots, sliders
from tools.notebooks import LESSONS, PROJECT, read


@pytest.fixture(autouse=True)
def without_a_notebook(monkeypatch):
    monkeypatch.setattr(lessons_lib, "set_up", plots.use_style)
    monkeypatch.setattr(sliders, "show_live", lambda *_: None)
    with plt.rc_context():
        yield


def run(sources, *edits):
    code = "\n".join(sources)
    for old, new in edits:
        assert code.count(old) == 1, f"{old} should be written once"
        code = code.replace(old, new)
    names = {}
    exec(code, names)
    return names


def lesson(number):
    notebook = read(LESSONS[number - 1])
    for module in notebook.metadata.get("requires", "").split():
        pytest.importorskip(module)
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]


def test_lesson_06_with_fewer_epochs():
    names = run(lesson(6), ("0.5, 60", "0.5, 12"), ("epochs=10_000", "epochs=70"))
    assert len(names["history"]) == 13 and names["stops"][-1] == 70


def test_lesson_08_with_fewer_epochs():
    names = run(
        lesson(8), ("epochs=100", "epochs=5"), ("0.2, 30", "0.2, 4"), ("size=10", "size=30")
    )
    assert names["batch_losses"].shape == (5, 4) and len(names["torch_losses"]) == 4


@pytest.fixture
def patients(tmp_path):
    """A 0/1 column, a tiny unit, a long name, a gap, and a level that occurs once."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame({
        "smoker": rng.integers(2, size=200),
        "dose": rng.normal(0, 1e-4, 200).round(7),
        "How often, in the last twelve months, did you $walk$ to work? " * 3: rng.normal(size=200),
        "ward": ["rare", *rng.choice(["east", "west"], 199)],
        "ill": rng.choice(["yes", "no"], 200),
    })  # fmt: skip
    table.loc[5, "dose"] = np.nan
    table.to_csv(tmp_path / "patients.csv", index=False)
    return tmp_path / "patients.csv"


def test_lesson_12_on_another_table_with_a_penalty(patients):
    names = run(
        lesson(12),
        ("datasets.PENGUINS", repr(str(patients))),
        ('target = "sex"', 'target = "ill"'),
        ("l2 = 0 ", "l2 = 0.05 "),
    )
    theirs = names["result"].coefficients
    np.testing.assert_allclose(names["ours"], theirs["coefficient"], rtol=1e-5)
    np.testing.assert_allclose(names["std_errors"], theirs["std_error"][1:], rtol=1e-5)
    assert len(names["X"]) == 199
    assert names["ratios"].to_numpy().min() > 0.1


def chart(names):
    columns = ["odds_ratio", "odds_ratio_low", "odds_ratio_high"]
    _, ax = plt.subplots(layout="constrained", figsize=(8.5, 3))
    plots.odds_ratios(ax, pd.DataFrame([[1, 0.5, 2]] * len(names), names, columns))
    with warnings.catch_warnings(action="error"):  # a missing letter is a warning
        plots.take_canvas().draw()
    return ax, [label.get_text() for label in ax.get_yticklabels()]


def test_long_and_chinese_names_leave_room_for_the_chart():
    ax, labels = chart(["a long name " * 20 + "=yes", "a long name " * 20 + "=no", "年龄" * 30])
    assert ax.get_position().width > 0.5 and len(set(labels)) == 3
    assert ("年龄" in labels[2]) == (lettering.fonts_for("年龄") is not None)


def test_names_that_no_font_can_draw_are_numbered(monkeypatch):
    monkeypatch.setattr(lettering, "findSystemFonts", list)
    assert chart(["age", "年龄"])[1] == ["age", "term 2"]


def project_with_its_hints():
    for cell in read(PROJECT).cells:
        is_code = cell.cell_type == "code"
        yield from (
            [cell.source] if is_code else re.findall(r"```python\n(.*?)```", cell.source, re.S)
        )


@pytest.mark.parametrize("pair", ["0, 1", "9, 4"])
def test_the_projects_hints_work_for_a_pair(pair):
    names = run(project_with_its_hints(), ("= 3, 5", f"= {pair}"))
    assert 0.95 < names["low"] < names["high"]


def test_the_projects_hints_work_for_a_table():
    names = run(
        project_with_its_hints(),
        ("target = None, None", f"target = {str(datasets.PENGUINS)!r}, 'sex'"),
    )
    assert 0.7 < names["low"] < names["high"]
