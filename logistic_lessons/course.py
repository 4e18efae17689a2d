"""This release of the course, as the notebooks that a learner's folder should hold."""

import posixpath
import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from itertools import chain
from pathlib import Path

from lessons_lib import ROOT

from .catalogues import ENGLISH, translate
from .notebook import Notebook, markdown_cell, page, parse, text

SOURCES = ROOT / "notebooks"
WORKBOOKS, SOLUTIONS, PROJECT = "exercises/", "solutions/", "project.ipynb"
HELP, NOTATION = "docs/troubleshooting.md", "docs/notation.md"  # the front page links to these
# Code comes first, so that `table[i](x)` inside backquotes is passed over.
LINK = re.compile(
    r"(`+).*?\1|\[(?P<words>[^][]*)\]\((?P<path>[\w./-]+\.\w+)(?P<place>#[^)]*)?\)", re.S
)

Course = dict[str, Notebook]  # by path inside the folder, with forward slashes


def read(source: str, language: str = ENGLISH) -> Notebook:
    """The file at ROOT / source. A page of the manual becomes a notebook, which Jupyter renders."""
    content = (ROOT / source).read_bytes()
    is_page = source.endswith(".md")
    notebook = page(markdown_cell("page", content.decode())) if is_page else parse(content)
    translate(notebook, source, language)
    return notebook


def release(solutions: bool = True, language: str = ENGLISH) -> Course:
    """Every notebook, and the pages of the manual that they link to."""
    sources = _sources(SOURCES.glob("*.ipynb"), SOURCES.glob("[!.]*/*.ipynb"))
    sources = [s for s in sources if solutions or not name_of(s).startswith(SOLUTIONS)]
    notebooks = {source: read(source, language) for source in sources}
    linked = {HELP, NOTATION}.union(
        *(_links(source, notebook) for source, notebook in notebooks.items())
    )
    pages = _sources(ROOT.glob("docs/*.md"), ROOT.glob("data/*.md"))
    notebooks |= {source: read(source, language) for source in pages if source in linked}
    for source, notebook in notebooks.items():
        _relink(source, notebook, set(notebooks))
    return {name_of(source): notebook for source, notebook in notebooks.items()}


def name_of(source: str) -> str:
    return posixpath.splitext(source.removeprefix("notebooks/"))[0] + ".ipynb"


def is_lesson(name: str) -> bool:
    return fnmatchcase(name, "[0-9][0-9]_*.ipynb")


def _sources(*found: Iterable[Path]) -> list[str]:
    # A name that starts with a dot is an editor's or a file system's, never the course's.
    paths = [path for path in chain(*found) if not path.name.startswith(".")]
    return sorted(path.relative_to(ROOT).as_posix() for path in paths)


def _target(source: str, link: re.Match[str]) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(source), link["path"]))


def _links(source: str, notebook: Notebook) -> set[str]:
    prose = [text(cell) for cell in notebook["cells"] if cell["cell_type"] == "markdown"]
    return {_target(source, link) for p in prose for link in LINK.finditer(p) if link["path"]}


def _relink(source: str, notebook: Notebook, delivered: set[str]) -> None:
    """Point each link at its target's place in the folder. With no such place, keep its words."""

    def moved(link: re.Match[str]) -> str:
        if not link["path"]:
            return link[0]
        target = _target(source, link)
        if target not in delivered:
            return link["words"]
        path = posixpath.relpath(f"/{name_of(target)}", posixpath.dirname(f"/{name_of(source)}"))
        return f"[{link['words']}]({path}{link['place'] or ''})"

    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            cell["source"] = LINK.sub(moved, text(cell)).splitlines(keepends=True)
