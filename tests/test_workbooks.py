"""The workbooks are their solutions without the answers, and a learner's work is kept."""

import itertools
import re

import nbformat
import numpy as np
import pytest

from lessons_lib import checker, model
from tools.notebooks import LESSONS, SOLUTIONS, read
from tools.workbooks import EXERCISES, contents, generate, without_answers

each_solution = pytest.mark.parametrize("solution", SOLUTIONS, ids=lambda path: path.stem)


def code(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def quick(notebook):
    """The code cells before the exercise on real data, which comes last."""
    cells = itertools.takewhile(lambda cell: "On real data:" not in cell.source, notebook.cells)
    return [cell for cell in cells if cell.cell_type == "code"]


def checked(notebook):
    return re.findall(r'check\("(\w+)"', "\n".join(cell.source for cell in code(notebook)))


def issued(solution):
    """The workbook on disk. A learner runs these tests too, and may have written in it."""
    workbook = read(EXERCISES / solution.name)
    if contents(workbook) != workbook.metadata.as_issued:
        pytest.skip(f"exercises/{solution.name} has been written in")
    return workbook


def test_each_lesson_has_a_workbook_and_each_exercise_appears_once():
    names = [lesson.name for lesson in LESSONS]
    assert [solution.name for solution in SOLUTIONS] == names
    assert {workbook.name for workbook in EXERCISES.glob("*.ipynb")} >= set(names)
    exercises = [name for solution in SOLUTIONS for name in checked(read(solution))]
    assert sorted(exercises) == checker.names()


@each_solution
def test_a_workbook_has_all_its_parts(solution):
    notebook = read(solution)
    cells, names = {cell.id: cell for cell in notebook.cells}, checked(notebook)
    text = "\n".join(cell.source for cell in notebook.cells)
    assert len(names) >= 3 and text.count("**The check**") == len(names)
    for part in ("From memory", "Something new", "Find the bug", "Pencil and", "Worked answer"):
        assert part in text
    for name in names:
        assert cells[f"{name}-hints"].source.count("<details>") >= 2
        assert cells[f"{name}-answer"].metadata.nbgrader.solution
        assert cells[f"{name}-check"].metadata.nbgrader.points == 1
        assert "assert verdict" in cells[f"{name}-check"].source


@each_solution
def test_no_workbook_is_stale(solution):
    def cells(notebook):
        written = [cell for cell in notebook.cells if cell.source.strip()]
        return [(cell.id, cell.source, cell.metadata.get("nbgrader")) for cell in written]

    assert cells(issued(solution)) == cells(without_answers(solution)), "run: python run.py refresh"


@each_solution
def test_no_workbook_leaks_an_answer(solution):
    workbook = issued(solution)
    everything = "\n".join(cell.source for cell in workbook.cells)
    shown = {line.strip() for line in everything.splitlines()}
    assert not re.search("BEGIN|assert verdict", everything)
    for cell in read(solution).cells:
        for answer in re.findall(r"BEGIN SOLUTION\n(.*?) *### END", cell.source, re.S):
            lines = [line.strip() for line in answer.splitlines()]
            statements = [line for line in lines if line and not line.startswith("#")]
            # The buggy code may share lines with its mended form, but never all of them.
            assert not shown.issuperset(statements), cell.id
            stub = next(blank for blank in workbook.cells if blank.id == cell.id)
            assert not any(line in stub.source for line in statements), cell.id


@each_solution
def test_an_untouched_workbook_runs_and_says_not_attempted(solution, capsys):
    workbook, names = without_answers(solution), {}
    for cell in code(workbook):
        assert cell.outputs == []
        exec(cell.source, names)
    printed, exercises = capsys.readouterr().out, checked(workbook)
    assert re.findall(r"^(\w+): not attempted yet\.$", printed, re.M) == exercises
    assert printed.endswith(
        f"0 of {len(exercises)} passed.\nNot passed yet: {', '.join(exercises)}.\n"
    )


@each_solution
def test_only_the_exercise_on_real_data_needs_an_earlier_answer(solution):
    answers = {cell.id: cell.source for cell in read(solution).cells}
    workbook = without_answers(solution)
    for name in checked(workbook):
        names = {}
        for cell in quick(workbook):
            exec(answers[cell.id] if cell.id.startswith(f"{name}-") else cell.source, names)
            if cell.id == f"{name}-check":
                assert names["verdict"]


@each_solution
def test_the_checker_names_the_planted_bug(solution):
    names, planted = {}, []
    for cell in quick(without_answers(solution)):
        exec(cell.source, names)
        if cell.id.endswith("-bug"):
            planted.append(cell.id.removesuffix("-bug"))
    assert planted
    for name in planted:
        verdict = checker.check(name, names[f"buggy_{name}"])
        assert verdict.mistake in {mistake.name for mistake in checker.find(name).mistakes}


@each_solution
def test_a_workbook_imports_only_what_runs_in_a_browser(solution):
    source = "\n".join(cell.source for cell in code(read(solution)))
    imports = re.findall(r"^\s*(?:from|import) .*", source, re.M)
    words = set(re.findall(r"\w+", " ".join(imports)))
    assert not words & {"pandas", "matplotlib", "plots", "sliders", "pad", "tables", "torch"}
    assert {line.split()[1].split(".")[0] for line in imports} <= {"math", "numpy", "lessons_lib"}


def test_each_workbook_leads_to_what_follows_it():
    for solution, following in zip(SOLUTIONS, [*(path.name for path in LESSONS[1:]), "project"]):
        assert f"](../{following}" in read(solution).cells[-1].source


@pytest.mark.parametrize(
    "name, function",
    [
        ("train_pair", lambda X, y: model.train(X, y, epochs=5)[:2]),
        ("train_pair", lambda X, y: np.zeros(784)),
        ("choose_penalty", lambda X, y, *rest: (0, *model.train(X, y, 0.3, 500)[:2])),
        ("train_digits", lambda X, digits: (X.T @ np.eye(10)[digits], np.zeros(10))),
    ],
)
def test_a_poorly_trained_model_misses_the_goal(name, function):
    verdict = checker.check(name, function)
    assert not verdict and re.search("The goal is|must return w, b", str(verdict))


def test_every_line_that_a_workbook_cites_exists():
    def text(paths):
        return "\n".join(cell.source for path in paths for cell in read(path).cells)

    cited = re.findall(r"[Ll]ines? ((?:\(\d+\.\d+\)(?:, | and | to )?)+)", text(SOLUTIONS))
    numbers = set(re.findall(r"\d+\.\d+", " ".join(cited)))
    assert numbers and numbers <= set(re.findall(r"^\| \((\d+\.\d+)\) \|", text(LESSONS), re.M))


@pytest.fixture
def pair(tmp_path):
    """A workbook, and its solution with a title that has changed since."""
    generate(SOLUTIONS[:1], tmp_path / "exercises")
    notebook = read(SOLUTIONS[0])
    notebook.cells[0].source = "# A new title"
    nbformat.write(notebook, tmp_path / SOLUTIONS[0].name)
    return tmp_path / SOLUTIONS[0].name, tmp_path / "exercises" / SOLUTIONS[0].name


def test_refreshing_updates_a_workbook_that_was_only_run(pair):
    solution, workbook = pair
    notebook = read(workbook)
    code(notebook)[0].execution_count = 1
    notebook.cells.append(nbformat.v4.new_code_cell(""))
    nbformat.write(notebook, workbook)
    generate([solution], workbook.parent)
    assert read(workbook).cells[0].source == "# A new title"


@pytest.mark.parametrize(
    "old, new",
    [
        ("raise NotImplementedError()", "return 1"),
        ("Pencil and paper", "Pencil and paper: I got 3"),
        ("as_issued", "dropped_by_an_editor"),
        ('"cells": [', '"cells": [[ damaged'),
    ],
)
def test_refreshing_never_overwrites_a_learners_work(pair, capsys, old, new):
    solution, workbook = pair
    theirs = workbook.read_bytes().replace(old.encode(), new.encode(), 1)
    workbook.write_bytes(theirs)
    generate([solution], workbook.parent)
    assert workbook.read_bytes() == theirs and "kept" in capsys.readouterr().out


@pytest.mark.parametrize("marker", ["BEGIN SOLUTION", "END SOLUTION", "END HIDDEN TESTS"])
def test_a_mistyped_marker_stops_the_refresh(pair, marker):
    solution, workbook = pair
    before = workbook.read_bytes()
    solution.write_bytes(solution.read_bytes().replace(marker.encode(), b"oops", 1))
    with pytest.raises(SystemExit, match="marker"):
        generate([solution], workbook.parent)
    assert workbook.read_bytes() == before
