"""What one edition of the site holds, and where it goes."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from tools.notebooks import LESSONS, ROOT, SOLUTIONS, read
from tools.workbooks import without_answers

NOTEBOOKS = ROOT / "notebooks"


@dataclass(frozen=True)
class Edition:
    """Every page is read through `notebook` or `text`, so a subclass can translate them."""

    language: str = "en"
    folder: str = ""  # within the site, ending in a slash
    lessons: Sequence[Path] = tuple(LESSONS)
    with_solutions: bool = False

    @property
    def solutions(self) -> list[Path]:
        names = {lesson.name for lesson in self.lessons}
        return [solution for solution in SOLUTIONS if solution.name in names]

    @property
    def workbooks(self) -> list[Path]:
        return [NOTEBOOKS / "exercises" / solution.name for solution in self.solutions]

    def notebook(self, page: Path) -> NotebookNode:
        if page in self.workbooks:  # made afresh, since someone may have written in the file
            return without_answers(NOTEBOOKS / "solutions" / page.name)
        return read(page)

    def text(self, page: Path) -> str:
        return page.read_text(encoding="utf-8")

    def title(self, page: Path) -> str:
        return self.notebook(page).cells[0].source.partition("\n")[0].lstrip("# ")

    def way_up(self, page: Path) -> str:
        """The address of the site's top, which editions share, from a page of this edition."""
        return "../" * (self.folder + page.as_posix()).count("/")
