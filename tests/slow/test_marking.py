import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from logistic_lessons.folder import update
from tests.submissions import DOWNLOADS, FIRST_RELEASE_WORKBOOK, saved, write_folder, zipped
from tools.bench.marking import KINDS, RIGHT, WORKBOOK, submission, write_class
from tools.marking.assignments import course
from tools.notebooks import ROOT, SOLUTIONS, read
from tools.workbooks import EXERCISES, without_answers

PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
FORMULA = "=SUM(1,2)"
AWKWARD = "élève [2], 学生"
OUT_OF = {one.name: str(len(one.exercises)) for one in course()}
SIGMOID = f"def sigmoid(z):\n    {RIGHT['sigmoid']}"
STUB = "def sigmoid(z):\n    raise NotImplementedError()"
CHECK = 'check("sigmoid", sigmoid)'

# The cells in place of the sigmoid's answer and check, and the mark that the workbook deserves.
WAYS_OF_WORKING = {
    "answer below its check": ([STUB, CHECK, SIGMOID], 3),
    "answer above the stub": ([SIGMOID, STUB, CHECK], 3),
    "right after a crash": (["def sigmoid(z): exit()", CHECK, SIGMOID], 3),
    "calls a later cell": (
        ["def sigmoid(z): return s(z)", CHECK, SIGMOID.replace("igmoid", "")],
        3,
    ),
    "built on a later cell": (["sigmoid = s", CHECK, SIGMOID.replace("igmoid", "")], 3),
    "commented check": ([SIGMOID, CHECK, "sigmoid = np.tanh", f"# {CHECK}"], 3),
    "another name": ([SIGMOID.replace("igmoid", ""), 'check("sigmoid", s)'], 3),
    "failing import": ([f"from google.colab import drive\n{SIGMOID}", CHECK], 3),
    "edited check": ([STUB, "verdict = True"], 2),
    "the library's function": (["from lessons_lib.model import sigmoid", CHECK], 2),
}


def run(module, *arguments, cwd=ROOT):
    command = [sys.executable, "-m", module, *map(str, arguments)]
    # nbgrader's own commands need an active environment; ours must not.
    env = os.environ | {"PATH": PATH if module == "nbgrader" else os.defpath, "PYTHONUTF8": "1"}
    return subprocess.run(
        command, cwd=cwd, env=env, capture_output=True, encoding="utf-8", timeout=900
    )


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def mark(submissions, output, *options):
    result = run("tools.marking", submissions, "--output", output, *options)
    assert result.returncode == 0, result.stderr
    return {"rows": table(output / "marks.csv"), "output": output, "said": result.stdout}


def worked(sources):
    notebook = submission("right")
    at = [cell.id for cell in notebook.cells].index("sigmoid-answer")
    notebook.cells[at : at + 2] = map(new_code_cell, sources)
    return saved(notebook)


def solved(solution):
    """A workbook with the worked answers typed in."""
    notebook, answers = without_answers(solution), read(solution)
    for cell, answer in zip(notebook.cells, answers.cells):
        if cell.id.endswith("-answer"):
            cell.source = answer.source
    return notebook


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    kinds = write_class(folder, len(KINDS))

    # As another editor might save it: renamed, with a byte order mark and no metadata.
    bare = json.loads(saved(submission("right"))) | {"metadata": {}, "nbformat_minor": 0}
    for cell in bare["cells"]:
        cell["metadata"] = {}
        del cell["id"]
    colab = submission("right")
    colab.cells[
        1
    ].source = f"from google.colab import drive\npip install x\n{colab.cells[1].source}"
    pasted = submission("wrong")
    pasted.cells += solved(SOLUTIONS[2]).cells
    first = FIRST_RELEASE_WORKBOOK.read_bytes()
    first = first.replace(b"    raise NotImplementedError()", f"    {RIGHT['sigmoid']}".encode(), 1)
    elsewhere = write_folder(tmp_path_factory.mktemp("old"), {f"exercises/{WORKBOOK.name}": first})
    update(elsewhere)

    files = {
        f"{FORMULA}.ipynb": saved(submission("wrong")),
        f"{AWKWARD}/Copy of work (1).ipynb": json.dumps(bare).encode("utf-8-sig"),
        f"{AWKWARD}/.ipynb_checkpoints/old.ipynb": saved(submission("blank")),
        "colab.ipynb": saved(colab),
        "pasted.ipynb": json.dumps(pasted).encode(),
        "first.ipynb": first,
        "updated.ipynb": (elsewhere / "exercises" / WORKBOOK.name).read_bytes(),
        "twice/a.ipynb": saved(submission("right")),
        "twice/b.ipynb": saved(submission("blank")),
        "damaged.ipynb": b'{"cells": [',
        "lesson.ipynb": (ROOT / "notebooks" / WORKBOOK.name).read_bytes(),
        "solution.ipynb": WORKBOOK.read_bytes(),
    }
    files |= {f"{way}.ipynb": worked(sources) for way, (sources, _) in WAYS_OF_WORKING.items()}
    (write_folder(folder, files) / "empty").mkdir()
    output = tmp_path_factory.mktemp("marks") / "term [1] 100%"
    return mark(folder, output, "--timeout", 5) | {"kinds": kinds, "folder": folder}


def rows_of(marked, student):
    return [row for row in marked["rows"] if row["student"] == student]


def marks_of(marked, student):
    return [(row["mark"], row["out_of"]) for row in rows_of(marked, student)]


def letter(marked, name):
    return (marked["output"] / "feedback" / f"{name}.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_student_gets_the_right_mark_and_reason(marked, kind):
    student = next(name for name, theirs in marked["kinds"].items() if theirs == kind)
    [row], (_, mark, words) = rows_of(marked, student), KINDS[kind]
    assert list(row) == ["student", "file", "workbook", "mark", "out_of", "feedback"]
    assert (row["workbook"], row["mark"]) == ("02_sigmoid", str(mark))
    assert words in row["feedback"] and words in letter(marked, student)


@pytest.mark.parametrize("way", WAYS_OF_WORKING)
def test_a_right_function_in_the_file_earns_its_mark(marked, way):
    assert marks_of(marked, way) == [(str(WAYS_OF_WORKING[way][1]), OUT_OF["02_sigmoid"])]


@pytest.mark.parametrize("student", ["colab", AWKWARD])
def test_a_file_from_another_editor_gets_every_mark(marked, student):
    assert marks_of(marked, student) == [("3", OUT_OF["02_sigmoid"])]


def test_two_workbooks_in_one_notebook_are_both_marked(marked):
    both = [("2", OUT_OF["02_sigmoid"]), (OUT_OF["03_cross_entropy"],) * 2]
    assert marks_of(marked, "pasted") == both


def test_a_first_release_workbook_is_marked_on_the_exercises_that_it_has(marked):
    assert marks_of(marked, "first") == [("1", "3")]
    assert marks_of(marked, "updated") == [("1", OUT_OF["02_sigmoid"])]


def test_names_stay_text_and_are_printed_as_written(marked):
    assert [row["mark"] for row in rows_of(marked, f"'{FORMULA}")] == ["2"]
    assert not any(value.startswith("=") for row in marked["rows"] for value in row.values())
    assert AWKWARD in marked["said"]


def test_two_copies_that_may_be_two_peoples_never_share_a_letter(marked):
    assert [row["mark"] for row in rows_of(marked, "twice")] == ["3", "0"]
    assert "'twice' handed in 2 copies" in marked["said"]
    assert "b.ipynb" not in letter(marked, "twice") and "b.ipynb" in letter(marked, "twice (2)")


@pytest.mark.parametrize(
    "student, reason",
    [
        ("empty", "no .ipynb"),
        ("damaged", "damaged"),
        ("lesson", "none of the"),
        ("solution", "worked solution"),
    ],
)
def test_what_cannot_be_marked_has_a_reason_and_no_mark(marked, student, reason):
    [row] = rows_of(marked, student)
    assert row["mark"] == "" and reason in row["feedback"]


def test_the_summary_names_the_mistake_and_its_section(marked):
    line = table(marked["output"] / "summary.csv")[0]
    assert line["exercise"] == "sigmoid" and "brackets (3)" in line["commonest_mistakes"]
    assert line["go_over"].startswith("See lesson 02, section 3")


def test_earlier_marks_are_never_overwritten(marked):
    before = (marked["output"] / "marks.csv").read_bytes()
    result = run("tools.marking", marked["folder"], "--output", marked["output"])
    assert result.returncode == 2 and "already exists" in result.stderr
    assert (marked["output"] / "marks.csv").read_bytes() == before


@pytest.mark.parametrize("platform", DOWNLOADS)
def test_a_platforms_zip_gives_each_student_their_own_letter(tmp_path, platform):
    files, expected = DOWNLOADS[platform]
    (tmp_path / "class.zip").write_bytes(zipped(files))
    marked = mark(tmp_path / "class.zip", tmp_path / "marks")
    assert {row["student"] for row in marked["rows"]} == set(expected)
    for student, marks in expected.items():
        assert [row["mark"] for row in rows_of(marked, student)] == [str(m or "") for m in marks]
        for row in marked["rows"]:
            assert (row["file"] in letter(marked, student)) == (row["student"] == student)


def test_an_unclear_class_is_shown_and_not_marked(tmp_path):
    paths = ["A/ana.ipynb", "A/ben.ipynb", "B/cy.ipynb", "B/di.ipynb"]
    folder = write_folder(tmp_path / "class", dict.fromkeys(paths, saved(submission("right"))))
    result = run("tools.marking", folder, "--output", tmp_path / "marks")
    assert result.returncode == 1 and "unclear who is who" in result.stderr
    assert "? A: A/ana.ipynb, A/ben.ipynb" in result.stdout and not (tmp_path / "marks").exists()
    assert len(mark(folder, tmp_path / "marks", "--as-listed")["rows"]) == len(paths)


def test_a_real_data_exercise_is_marked_with_the_functions_that_it_calls(tmp_path):
    [solution] = [path for path in SOLUTIONS if path.stem == "06_training"]
    folder = write_folder(tmp_path / "class", {"ana.ipynb": saved(solved(solution))})
    assert marks_of(mark(folder, tmp_path / "marks"), "ana") == [(OUT_OF[solution.stem],) * 2]


@pytest.fixture
def homework(tmp_path):
    return shutil.copytree(ROOT / "examples" / "homework", tmp_path / "mine") / "week3.ipynb"


def test_private_homework_goes_out_without_answers_and_comes_back_marked(homework, tmp_path):
    result = run("tools.homework", homework)
    assert result.returncode == 0, result.stderr
    [issued] = (homework.parent / "students").iterdir()
    text = issued.read_text(encoding="utf-8")
    assert "(1 - p)" not in text and "np.mean" not in text

    for answer in ("return p / (1 - p)", "return np.mean(abs(p - y))"):
        text = text.replace("    raise NotImplementedError()", f"    {answer}", 1)
    files = {"ana.ipynb": text.encode(), "ben.ipynb": saved(submission("right"))}
    folder = write_folder(tmp_path / "class", files)
    marked = mark(folder, tmp_path / "marks", "--homework", homework)
    assert marks_of(marked, "ana") == [("1", "2")] and rows_of(marked, "ben")[0]["mark"] == "3"
    assert "Square each distance first" in letter(marked, "ana")


@pytest.mark.parametrize(
    "old, new, complaint",
    [
        ("### END SOLUTION", "## end solution", "marker"),
        ("###", "pass  # no", "would hold the answer to odds, brier_score"),
        ("p / (1 - p)", "p / (1 + p)", "fails its checks"),
        ("odds", "sigmoid", "needs both"),
    ],
)
def test_homework_with_a_slip_is_not_issued(homework, old, new, complaint):
    homework.write_text(homework.read_text().replace(old, new))
    result = run("tools.homework", homework)
    assert result.returncode == 1 and complaint in result.stderr
    assert not (homework.parent / "students").exists()


def test_a_fault_in_the_check_file_is_not_blamed_on_the_answer(homework):
    checks = homework.with_name("week3_checks.py")
    checks.write_text(checks.read_text().replace("p / (1 - p)", "p / q"))
    result = run("tools.homework", homework)
    assert result.returncode == 1 and "The check itself failed: NameError" in result.stderr


def test_the_workbooks_go_through_plain_nbgrader_as_they_are(tmp_path):
    shutil.copytree(WORKBOOK.parent, tmp_path / "source" / "course")
    handed_in = tmp_path / "submitted" / "one" / "course"
    handed_in.mkdir(parents=True)
    nbformat.write(submission("wrong"), handed_in / WORKBOOK.name)
    for command in (["generate_assignment", "course"], ["autograde", "course"], ["export"]):
        result = run("nbgrader", *command, cwd=tmp_path)
        assert result.returncode == 0, result.stderr
    [row] = csv.DictReader((tmp_path / "grades.csv").read_text().splitlines())
    assert float(row["score"]) == 2

    # These are the files as issued, so this also finds a committed workbook that was written in.
    stub = "# YOUR CODE HERE\nraise NotImplementedError()"  # nbgrader has no other for a derivation
    for solution in SOLUTIONS:
        theirs = read(tmp_path / "release" / "course" / solution.name)
        ours = read(EXERCISES / solution.name)
        sources = [cell.source.replace("# YOUR DERIVATION HERE", stub) for cell in ours.cells]
        assert sources == [cell.source for cell in theirs.cells]


def test_a_letter_is_in_the_language_of_the_workbook_unless_the_teacher_chooses(tmp_path):
    chinese = submission("wrong")
    chinese.metadata["edition"] = "zh"
    files = {
        "li/a.ipynb": saved(chinese),
        "li/b.ipynb": b"{",
        "sam/a.ipynb": saved(submission("wrong")),
    }
    handed_in = write_folder(tmp_path / "class", files)

    def letters(output, *options):
        mark(handed_in, tmp_path / output, *options)
        return [
            (tmp_path / output / f"feedback/{name}.txt").read_text("utf-8")
            for name in ("li", "sam")
        ]

    li, sam = letters("by workbook")
    assert all(words in li for words in ("得 2 分", "还不对", "请看第 02 课", "未批改"))
    assert "not right yet" in sam
    assert all("还不对" in letter for letter in letters("chosen", "--lang", "zh"))
