"""Every numbered line has a twin, with the same LaTeX, that equals the line before it."""

import importlib
import re
from itertools import pairwise

import numpy as np
import pytest
from sympy import exp, log

from tests.derivations.twins import equal, z
from tools.notebooks import LESSONS, NUMBERED_ROW, ROOT, SOLUTIONS, read, with_line_links


def derivations(lesson):
    name = f"lesson_{lesson.name[:2]}"
    if not (ROOT / "tests" / "derivations" / f"{name}.py").exists():
        return []
    return importlib.import_module(f"tests.derivations.{name}").DERIVATIONS


def prose(lesson):
    return "\n\n".join(cell.source for cell in read(lesson).cells if cell.cell_type == "markdown")


each_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)


@each_lesson
def test_each_line_has_a_twin_with_its_latex(lesson):
    shown = [(number, latex.strip()) for number, latex in NUMBERED_ROW.findall(prose(lesson))]
    twinned = [
        (line.number, rf"$\displaystyle {line.latex}$")
        for derivation in derivations(lesson)
        for line in derivation.lines
    ]
    assert shown == twinned
    assert [number for number, _ in shown] == [
        f"{int(lesson.name[:2])}.{k + 1}" for k in range(len(shown))
    ]


@each_lesson
def test_no_derivation_escapes_numbering(lesson):
    for table in re.findall(r"^\| line \|.*\n.*\n((?:\|.*\n?)+)", prose(lesson), re.MULTILINE):
        assert all(NUMBERED_ROW.match(row) for row in table.splitlines()), table
    assert not re.search(r"\\begin\{(align|gather|eqnarray|split)|\\tag", prose(lesson))


@each_lesson
def test_each_line_equals_the_one_before(lesson):
    for start, lines in derivations(lesson):
        for line, (before, twin) in zip(lines, pairwise([start, *(each.twin for each in lines)])):
            assert equal(before, twin), f"line ({line.number}) does not follow"


@pytest.mark.parametrize(
    "path", LESSONS + SOLUTIONS, ids=lambda path: f"{path.parent.name}/{path.stem}"
)
def test_every_line_that_is_cited_is_linked(path):
    assert prose(path) == with_line_links(prose(path), path.parent), "run: python run.py refresh"


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (exp(z), exp(-z)),
        (log(1 + exp(z)), log(1 + exp(-z))),
        (z, z + 1e-12),
        ([z, 1], [z]),
        (np.ones((3, 1)), np.ones(3)),
        (np.ones(3), np.ones(3) + 1e-8),
    ],
)
def test_unequal_twins_are_told_apart(left, right):
    assert not equal(left, right)
