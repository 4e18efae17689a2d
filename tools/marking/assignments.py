"""What can be marked: the course's workbooks and a teacher's own, and how each is recognised."""

import contextlib
from dataclasses import dataclass, replace
from pathlib import Path

from lessons_lib.checker import load
from logistic_lessons.notebook import FIRST_RELEASE
from tools.notebooks import SOLUTIONS

from .notebook import CHECK_CALL, Notebook, Refused, checked_in, parse


@dataclass(frozen=True)
class Assignment:
    name: str
    solution: Notebook
    exercises: tuple[str, ...]
    files: tuple[Path, ...] = ()  # to be put where the notebook runs

    @property
    def set_up(self) -> str:
        """The first cell, unless that is already an exercise."""
        first = self.solution.code[0]
        return "" if "BEGIN SOLUTION" in first else first

    def is_in(self, notebook: Notebook) -> bool:
        cells = {f"{name}-{part}" for name in self.exercises for part in ("answer", "check")}
        return not cells.isdisjoint(notebook.traces)

    def is_solved_in(self, notebook: Notebook) -> bool:
        """Whether this is the worked solution, of any release. Only that has hidden tests."""
        checks = [cell for cell in notebook.code if set(checked_in(cell)) & set(self.exercises)]
        hidden = sum("### BEGIN HIDDEN TESTS" in cell for cell in checks)
        return hidden > len(checks) / 2 or notebook.code == self.solution.code

    def as_issued(self, notebook: Notebook) -> "Assignment":
        """Without the later exercises, if `notebook` has no cell that the first release lacked."""
        first = {cell.split()[0] for cell in FIRST_RELEASE.get(f"exercises/{self.name}.ipynb", [])}
        if not first or (self.solution.cell_ids - first) & notebook.traces:
            return self
        return replace(self, exercises=tuple(n for n in self.exercises if f"{n}-check" in first))


def held_by(notebook: Notebook, assignments: list[Assignment]) -> list[Assignment]:
    """The assignments in a notebook. Checks that are comments count only when there is no other."""
    mentioned = set(CHECK_CALL.findall("\n".join(notebook.code)))
    found = [one for one in assignments if one.is_in(notebook)]
    return found or [one for one in assignments if mentioned.intersection(one.exercises)]


def course() -> list[Assignment]:
    solutions = {path.stem: parse(path.read_bytes()) for path in SOLUTIONS}
    return [Assignment(name, one, tuple(one.checked)) for name, one in solutions.items()]


def check_file(solution: Path) -> Path:
    return solution.with_name(f"{solution.stem}_checks.py")


def homework(solution: Path) -> Assignment:
    """A teacher's solution notebook, with its check file and any data beside it."""
    checks = check_file(solution)
    if solution.suffix != ".ipynb" or not solution.is_file():
        raise ValueError(f"{solution} is not a notebook. Give your solution's .ipynb file.")
    if not checks.is_file():
        raise ValueError(f"{solution.name} needs its checks beside it, in {checks}.")
    try:
        notebook = parse(solution.read_bytes())
    except Refused:
        raise ValueError(f"{solution} is damaged, or is not a notebook.") from None
    try:
        with contextlib.chdir(solution.parent):  # it may read the data beside it
            defined = set(load(checks.name).EXERCISES)
    except Exception as error:  # the teacher's own code
        raise ValueError(f"{checks} could not be loaded: {type(error).__name__}: {error}") from None

    if not defined:
        raise ValueError(f"{checks.name} has nothing in EXERCISES.")
    if unmatched := sorted(defined.symmetric_difference(notebook.checked)):
        raise ValueError(
            f"{', '.join(unmatched)}: each exercise needs both an entry in {checks.name} and a "
            f'cell in {solution.name} that calls check("NAME", NAME).'
        )
    beside = [path for path in solution.parent.iterdir() if path.is_file()]
    data = [path for path in beside if not path.name.endswith((".ipynb", ".zip", "checks.py"))]
    return Assignment(solution.stem, notebook, tuple(notebook.checked), (checks, *data))


def with_homework(solutions: list[Path]) -> list[Assignment]:
    """The course and some homework. Each is known by its exercises' names, so none may repeat."""
    assignments = course()
    for new in map(homework, solutions):
        for old in assignments:
            if shared := {old.name, *old.exercises} & {new.name, *new.exercises}:
                names = ", ".join(sorted(shared))
                raise ValueError(f"{old.name} already uses the name {names}. Choose another.")
        assignments.append(new)
    return assignments
