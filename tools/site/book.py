"""Gather the book's pages in a scratch folder and run Sphinx on them."""

import re
import shutil
import sys
import tempfile
from collections.abc import Sequence
from html import escape
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from sphinx.cmd.build import build_main

from lessons_lib.language import _
from logistic_lessons.catalogues import LOCALES
from tools.notebooks import PROJECT, ROOT
from tools.site.derivations import anchor
from tools.site.edition import Edition
from tools.site.figures import Figures, pictures
from tools.site.templates import render

HERE = Path(__file__).parent
LINK = re.compile(r"\[([^\[\]]+)\]\(([^()#\s]*)(#[^()\s]*)?\)")


def build(
    edition: Edition, figures: Figures, runnable: dict[Path, str], editions: Sequence[Edition]
) -> None:
    """`runnable` has the address, from the site's top, at which each workbook can be done."""
    parts = {
        _("Lessons"): [*edition.lessons, PROJECT],
        _("Workbooks"): edition.workbooks,
        _("Solutions"): edition.solutions if edition.with_solutions else [],
        _("Reference"): [ROOT / "docs" / "notation.md"],
    }
    pages = [page for part in parts.values() for page in part]
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "source")
        for page in pages:
            if page.suffix == ".md":
                text = _with_book_links(edition.text(page), page, pages)
            else:
                text = nbformat.writes(_prepared(page, pages, edition, figures, runnable))
            copy = source / page.relative_to(ROOT)  # the same layout, so relative links hold
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(text, encoding="utf-8")
        front_page = _front_page(edition, parts, bool(runnable))
        (source / "index.md").write_text(front_page, encoding="utf-8")
        names = [
            "index",
            "search",
            *(page.relative_to(ROOT).with_suffix("").as_posix() for page in pages),
        ]
        switches = {name: edition.switch(Path(f"{name}.html"), editions) for name in names}
        _run_sphinx(source, figures.site / edition.folder, edition.language, switches)


def _run_sphinx(source: Path, html: Path, language: str, switches: dict[str, str]) -> None:
    settings = {
        "language": LOCALES[language],
        "html_search_language": language,
        "html_title": _("Logistic lessons"),
        "nb_code_prompt_show": _("Show the code"),
        "nb_code_prompt_hide": _("Hide the code"),
    }
    options = [f"--define={name}={value}" for name, value in settings.items()]
    options += [f"--html-define=switch:{name}={link}" for name, link in switches.items()]
    built = source.with_name("html")  # myst-nb leaves copies of the notebooks beside it
    folders = ["-c", HERE, "-d", source.with_name("doctrees"), source, built]
    if build_main(["--quiet", *options, *map(str, folders)]):
        sys.exit("Sphinx could not build the book; its message is above.")
    shutil.copytree(built, html, dirs_exist_ok=True)


def _prepared(
    page: Path, pages: list[Path], edition: Edition, figures: Figures, runnable: dict[Path, str]
) -> NotebookNode:
    notebook, way_up = edition.notebook(page), edition.way_up(page.relative_to(ROOT))
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = _with_book_links(cell.source, page, pages)
        if cell.metadata.get("jupyter", {}).get("source_hidden"):
            cell.metadata.tags = list({*cell.metadata.get("tags", []), "hide-input"})
        drawn = [(output, figures.html(page, cell, output, way_up)) for output in pictures(cell)]
        for output, html in drawn:
            output.data = {"text/html": html}
    if page in edition.lessons:
        notebook.cells[0].source += "\n\n" + _deck_link(page, "../", _("This lesson as slides"))
    if page in runnable:
        note = render("run_here.html", address=way_up + runnable[page])
        notebook.cells[0].source += f"\n\n{note}"
    return notebook


def _with_book_links(markdown: str, page: Path, pages: list[Path]) -> str:
    """Lead a citation to its very row, and make a link to a file outside the book plain words."""

    def replacement(link: re.Match[str]) -> str:
        words, file, fragment = link.groups("")
        target = (page.parent / (file or page.name)).resolve()
        if target not in pages:
            return words if target.exists() else link[0]
        if not fragment.startswith("#cell-id="):
            return link[0]
        if row := anchor(words):
            return f'<a href="{escape(file.replace(".ipynb", ".html"))}#{row}">{words}</a>'
        return f"[{words}]({file or page.name})"

    return LINK.sub(replacement, markdown)


def _deck_link(lesson: Path, up: str, words: str) -> str:
    return f'<a class="deck" href="{up}slides/{lesson.stem}.html">{words}</a>'


def _front_page(edition: Edition, parts: dict[str, list[Path]], runs_workbooks: bool) -> str:
    def address(page: Path) -> str:
        return page.relative_to(ROOT).as_posix()

    workbooks = {page.name: f"[{_('workbook')}]({address(page)})" for page in edition.workbooks}
    rows = [
        [
            f"[{edition.title(page)}]({address(page)})",
            workbooks.get(page.name, ""),
            _deck_link(page, "", _("slides")) if page in edition.lessons else "",
        ]
        for page in parts[_("Lessons")]
    ]
    addresses = {caption: list(map(address, pages)) for caption, pages in parts.items()}
    return render("index.md", rows=rows, parts=addresses, runs_workbooks=runs_workbooks)
