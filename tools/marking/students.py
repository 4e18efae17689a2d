"""Decide who is who, and which of their files are workbooks."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import combinations
from pathlib import PurePosixPath
from statistics import mode

from lessons_lib.language import _
from logistic_lessons import front_page
from logistic_lessons.catalogues import ENGLISH
from logistic_lessons.folder import BACKUPS
from tools.notebooks import ROOT

from .assignments import Assignment, held_by
from .download import NOTEBOOK_ENDINGS, Entry
from .notebook import Notebook
from .platforms import Owner, owners

# A whole folder brings these with it: the front page, the lessons and the project.
COURSE_PAGES = (front_page.NAME, *(path.stem for path in (ROOT / "notebooks").glob("*.ipynb")))
# What a browser, Jupyter, Colab, a file manager or an update adds to the name of a copy.
COPY = re.compile(r"^Copy of | ?\(\d\)$|-Copy\d+$| (- )?copy( \d)?$|\.new\d*$", re.IGNORECASE)


@dataclass(frozen=True)
class Work:
    """One workbook in a file, which is one row of marks.csv."""

    path: PurePosixPath
    notebook: Notebook
    assignment: Assignment
    is_from_course = False


@dataclass(frozen=True)
class Unmarkable:
    path: PurePosixPath
    reason: str
    is_from_course: bool = False


File = Work | Unmarkable


@dataclass
class Student:
    name: str
    files: list[File]
    left_out: int  # the course's own lessons and solutions
    is_doubtful: bool = False  # these files may be from several people

    @property
    def works(self) -> list[Work]:
        return [file for file in self.files if isinstance(file, Work)]

    @property
    def language(self) -> str:
        """That of most of their workbooks."""
        return mode([work.notebook.language for work in self.works] or [ENGLISH])


class Register:
    """Sorts a download into students."""

    def __init__(self, assignments: list[Assignment]) -> None:
        self.assignments = assignments

    def students(self, download: Entry) -> list[Student]:
        owned: dict[Owner, list[Entry]] = defaultdict(list)
        for owner, entry in self._owned(download.children):
            owned[owner].append(entry)
        namesakes = Counter(owner.name for owner in owned)
        students = []
        for owner, entries in owned.items():
            is_shared = namesakes[owner.name] > 1 and owner.id
            name = f"{owner.name} ({owner.id})" if is_shared else owner.name
            students.append(self._student(name, entries))
        is_alone = sum(bool(student.works) for student in students) == 1
        for owner, student in zip(owned, students):
            if student.works and not owner.is_certain:
                may_be_class = is_alone and not _is_one_persons(student.files)
                student.is_doubtful = may_be_class or _has_rivals(student.files)
        return students

    def _owned(self, entries: list[Entry], within: str = "") -> list[tuple[Owner, Entry]]:
        """Each entry with its owner, looking through any folder or zip that holds a class."""
        people = [entry for entry in entries if not entry.is_file or _has_notebooks(entry)]
        owned = []
        for entry, owner in zip(entries, owners(entries)):
            if owner:
                owned.append((owner, entry))
            elif self._holds_a_class(entry, is_alone=people == [entry]):
                owned += self._owned(entry.children, within=str(entry.path))
            else:
                owned.append((Owner(_bare_name(entry), within), entry))
        return owned

    def _holds_a_class(self, entry: Entry, is_alone: bool) -> bool:
        if _is_learners_folder(entry):
            return False
        named = {
            owner
            for folder in entry.walk()
            for child, owner in zip(folder.children, owners(folder.children))
            if owner and _has_notebooks(child)
        }
        if is_alone:
            return bool(named) or _has_rivals(self._files(entry))
        return sum(owner.is_certain for owner in named) > 1

    def _student(self, name: str, entries: list[Entry]) -> Student:
        files = [file for entry in entries for file in self._files(entry)]
        has_work = any(isinstance(file, Work) for file in files)
        kept = [file for file in files if not (has_work and file.is_from_course)]
        nothing = Unmarkable(entries[0].path, _("Not marked: no .ipynb file was handed in."))
        return Student(name, kept or [nothing], left_out=len(files) - len(kept))

    def _files(self, entry: Entry) -> list[File]:
        if entry.problem:
            return [Unmarkable(entry.path, entry.problem)]
        if entry.notebook:
            return self._contents(entry.path, entry.notebook)
        skipped = BACKUPS if _is_learners_folder(entry) else None  # what updates replaced
        return [file for one in entry.children if one.name != skipped for file in self._files(one)]

    def _contents(self, path: PurePosixPath, notebook: Notebook) -> list[File]:
        solved = _("Not marked: this is the worked solution, and not a workbook.")
        found: list[File] = [
            Unmarkable(path, solved, is_from_course=True)
            if assignment.is_solved_in(notebook)
            else Work(path, notebook, assignment.as_issued(notebook))
            for assignment in held_by(notebook, self.assignments)
        ]
        reason = _("Not marked: it holds none of the workbooks' checks.")
        is_page = path.name.startswith(COURSE_PAGES) or not notebook.code
        return found or [Unmarkable(path, reason, is_page and not notebook.checked)]


def is_unclear(students: list[Student]) -> bool:
    """Whether most of the class may be in doubtful folders. One stray draft stops nothing."""
    doubtful = [student for student in students if student.is_doubtful]
    copies = [Counter(work.assignment.name for work in student.works) for student in doubtful]
    clear = sum(bool(student.works) for student in students) - len(doubtful)
    return sum(max(counts.values()) for counts in copies) > clear


def _bare_name(entry: Entry) -> str:
    if not entry.is_file:
        return entry.name
    ending = next((end for end in NOTEBOOK_ENDINGS if entry.name.lower().endswith(end)), "")
    return entry.name[: -len(ending)] if ending else PurePosixPath(entry.name).stem


def _has_notebooks(entry: Entry) -> bool:
    return any(one.notebook or one.problem for one in entry.walk())


def _is_learners_folder(entry: Entry) -> bool:
    return any(child.name == "exercises" and child.children for child in entry.children)


def _has_rivals(files: list[File]) -> bool:
    """Whether two files hold the same workbook, and neither is named as a copy of the other."""
    works = [file for file in files if isinstance(file, Work)]
    return any(
        one.assignment.name == other.assignment.name and not _are_versions(one.path, other.path)
        for one, other in combinations(works, 2)
    )


def _are_versions(one: PurePosixPath, other: PurePosixPath) -> bool:
    """02_sigmoid.ipynb and 02_sigmoid (1).ipynb are. student-1 and student-2 are not."""
    return one.parent == other.parent and COPY.sub("", one.stem) == COPY.sub("", other.stem)


def _is_one_persons(files: list[File]) -> bool:
    """Whether a lone folder's files lie together under the course's names, as one person's do."""
    paths = {file.path for file in files}
    are_named = all(path.name.startswith(COURSE_PAGES) for path in paths)
    return len(paths) == 1 or (are_named and len({path.parent for path in paths}) == 1)
