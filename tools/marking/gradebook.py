"""Keep the scores in an nbgrader gradebook, beside the notebooks as they ran."""

import os
import sysconfig
import warnings
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.utils import determine_grade, is_grade
from sqlalchemy import URL

from .assignments import Assignment


class Scores(Gradebook):
    """nbgrader's own commands would read the folder's path as a pattern, so this uses its API."""

    def __init__(self, folder: Path) -> None:
        # nbgrader runs `alembic` by name, which is not found unless the environment is active.
        os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
        warnings.filterwarnings("ignore", module="nbgrader.api")  # about its use of SQLAlchemy
        self.folder = folder.resolve()
        self.folder.mkdir()
        super().__init__(URL.create("sqlite", database=str(self.folder / "gradebook.db")))

    def record(self, number: int, assignment: Assignment, ran: NotebookNode) -> int:
        """Enter row `number` of marks.csv, and return its mark."""
        student, name = f"{number:04}", assignment.name
        if name not in {known.name for known in self.assignments}:
            self.add_assignment(name)
            self.add_notebook(name, name)
            for exercise in assignment.solution.checked:
                self.add_grade_cell(exercise, name, name, max_score=1, cell_type="code")
        self.add_student(student)
        submission = self.add_submission(name, student)
        for cell in filter(is_grade, ran.cells):
            grade = self.find_grade(cell.metadata.nbgrader.grade_id, name, name, student)
            grade.auto_score, grade.needs_manual_grade = determine_grade(cell)[0], False
        self.db.commit()

        saved = self.folder / "autograded" / student / name / f"{name}.ipynb"
        saved.parent.mkdir(parents=True)
        saved.write_text(nbformat.writes(ran), encoding="utf-8", errors="replace")
        return round(submission.score)
