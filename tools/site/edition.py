"""What one edition of the site holds, and where it goes."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from logistic_lessons.catalogues import ENGLISH, LOCALES, translate, translator
from logistic_lessons.prose import translate_markdown
from tools.notebooks import LESSONS, ROOT, SOLUTIONS, read
from tools.site.templates import render
from tools.workbooks import without_answers

NOTEBOOKS = ROOT / "notebooks"
NAMES = {ENGLISH: "English", "zh": "中文"}


@dataclass(frozen=True)
class Edition:
    """Every page is read through `notebook` or `text`, which translate it."""

    language: str = ENGLISH
    folder: str = ""  # within the site, ending in a slash
    lessons: Sequence[Path] = tuple(LESSONS)
    with_solutions: bool = False

    @property
    def name(self) -> str:
        return NAMES[self.language]

    @property
    def tag(self) -> str:
        """The language as a browser names it."""
        return LOCALES[self.language].replace("_", "-")

    @property
    def solutions(self) -> list[Path]:
        names = {lesson.name for lesson in self.lessons}
        return [solution for solution in SOLUTIONS if solution.name in names]

    @property
    def workbooks(self) -> list[Path]:
        return [NOTEBOOKS / "exercises" / solution.name for solution in self.solutions]

    def notebook(self, page: Path) -> NotebookNode:
        if page in self.workbooks:  # made afresh, since someone may have written in the file
            notebook = without_answers(NOTEBOOKS / "solutions" / page.name)
        else:
            notebook = read(page)
        translate(notebook, page.as_posix(), self.language)
        return notebook

    def text(self, page: Path) -> str:
        return translate_markdown(
            page.read_text(encoding="utf-8"), translator(self.language, page.as_posix())
        )

    def title(self, page: Path) -> str:
        return self.notebook(page).cells[0].source.partition("\n")[0].lstrip("# ")

    def way_up(self, page: Path) -> str:
        """The address of the site's top, which editions share, from a page of this edition."""
        return "../" * (self.folder + page.as_posix()).count("/")

    def switch(self, page: Path, editions: Sequence["Edition"]) -> str:
        """HTML that leads from this page of the site to the same page in the other editions."""
        others = [
            (other, self.way_up(page) + other.folder + page.as_posix())
            for other in editions
            if other != self
        ]
        return render("editions.html", others=others, is_translated=self.language != ENGLISH)


def in_language(language: str, **choices: Any) -> Edition:
    """English is at the site's top, and each translation in a folder named for it."""
    return Edition(language, "" if language == ENGLISH else f"{language}/", **choices)
