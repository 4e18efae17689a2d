"""Turn a lesson into a reveal.js deck, following each cell's slide type."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from html import escape
from pathlib import Path

from bs4 import BeautifulSoup, Tag
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from tools.site import assets
from tools.site.derivations import is_derivation
from tools.site.edition import Edition
from tools.site.figures import Figures, pictures
from tools.site.templates import render

Picture = Callable[[NotebookNode, NotebookNode], str]  # the HTML for a cell's picture

CODE_STYLE = "a11y-high-contrast-light"


def _for_mathjax(tex: str, options: dict[str, bool]) -> str:
    return rf"\[{escape(tex)}\]" if options["display_mode"] else rf"\({escape(tex)}\)"


MARKDOWN = MarkdownIt().enable("table").use(dollarmath_plugin, renderer=_for_mathjax)
HEADLINE = MarkdownIt("zero").enable("backticks").use(dollarmath_plugin, renderer=_for_mathjax)


def build(edition: Edition, figures: Figures, editions: Sequence[Edition]) -> None:
    home = figures.site / edition.folder
    assets.copy(home / "_static")
    (home / "slides").mkdir(exist_ok=True)
    colours = HtmlFormatter(style=CODE_STYLE, cssclass="code", nobackground=True)
    for lesson in edition.lessons:
        address = Path("slides", f"{lesson.stem}.html")
        picture = partial(figures.html, lesson, way_up=edition.way_up(address))
        page = render(
            "deck.html",
            language=edition.tag,
            switch=edition.switch(address, editions),
            lesson=lesson.stem,
            title=edition.title(lesson),
            slides=_slides(edition.notebook(lesson).cells, picture),
            code_style=colours.get_style_defs(),
        )
        (home / address).write_text(page, encoding="utf-8")


def without_headline(notebook: NotebookNode) -> list[str]:
    """The id of the first cell of each slide that has no headline, the title slide apart."""
    firsts = [cells[0] for cells in _split(notebook.cells)[1:]]
    return [cell.id for cell in firsts if not cell.metadata.get("headline", "").strip()]


def _slides(cells: list[NotebookNode], picture: Picture) -> Iterator[Tag]:
    section_name = ""
    for group in _split(cells):
        slide = _slide(group, picture)
        heading = slide.find("h2", recursive=False)
        if heading:
            section_name = heading.extract().decode_contents()
        headline = HEADLINE.renderInline(group[0].metadata.get("headline", ""))
        if headline or heading:
            label, title = (section_name, headline) if headline else ("", section_name)
            slide.insert(0, _parsed(f"<header><p>{label}</p><h2>{title}</h2></header>"))
        yield slide


def _parsed(html: str) -> BeautifulSoup:
    return BeautifulSoup(html, "html.parser")


def _kind(cell: NotebookNode) -> str:
    return cell.metadata.get("slideshow", {}).get("slide_type", "-")


def _split(cells: list[NotebookNode]) -> list[list[NotebookNode]]:
    slides: list[list[NotebookNode]] = []
    for cell in cells:
        if _kind(cell) == "skip":
            continue
        if _kind(cell) in ("slide", "subslide") or not slides:
            slides.append([])
        slides[-1].append(cell)
    return slides


def _slide(cells: list[NotebookNode], picture: Picture) -> Tag:
    """One <section>. Its id is its first cell's, so the address bar says what to edit."""
    page = _parsed("")
    section = page.new_tag("section", id=f"cell-{cells[0].id}")
    notes = page.new_tag("aside", attrs={"class": "notes"})
    step = 0
    for cell in cells:
        html = _parsed(_html(cell, picture))
        for link in html.select("a[href]"):  # a link to a notebook means nothing to a room
            link.unwrap()
        if _kind(cell) == "notes":
            notes.append(html)
            continue
        for position, block in enumerate(html.find_all(recursive=False)):
            above = next(reversed(section.find_all(recursive=False)), None)
            # A fragment's output waits for a prediction, and a conclusion for its derivation.
            is_stage = position == 0 or "output" in block.get_attribute_list("class")
            waits = (is_stage and _kind(cell) == "fragment") or _is_derivation(above)
            step += waits
            if not _is_derivation(block):
                section.append(_shown_at(step, block))
                continue
            rows = _derivation_rows(block)
            if not (above and _is_derivation(above) and above.thead == block.thead):
                section.append(above := _shown_at(step, block))  # else it continues that table
            for number, row in enumerate(rows):
                step += number > 0  # the first line comes with its table
                above.select("tbody")[0].append(_shown_at(step, row))
    section.append(notes)
    return section


def _is_derivation(block: Tag | None) -> bool:
    if not (block and block.name == "table" and block.th and block.td):
        return False
    return is_derivation(block.th.get_text(), block.td.get_text())


def _derivation_rows(table: Tag) -> list[Tag]:
    table["class"] = "derivation"
    for shapes in table.select("td:nth-child(4):not(:has(*))"):  # keep (m, n) on one line
        shapes.string = shapes.text.replace(", ", ",\N{NO-BREAK SPACE}")
    return list(table.select("tbody tr"))


def _shown_at(step: int, block: Tag) -> Tag:
    if step:
        block["class"] = " ".join([*block.get_attribute_list("class"), "fragment"])
        block["data-fragment-index"] = str(step)
    return block


def _html(cell: NotebookNode, picture: Picture) -> str:
    if cell.cell_type != "code":
        return MARKDOWN.render(cell.source)
    drawn = pictures(cell)
    draws = drawn or cell.metadata.get("jupyter", {}).get("source_hidden")
    hidden = draws and "show-code" not in cell.metadata.get("tags", [])
    code = "" if hidden else highlight(cell.source, PythonLexer(), HtmlFormatter(cssclass="code"))
    shown = [picture(cell, out) if out in drawn else _output(out) for out in cell.outputs]
    return code + "".join(shown)


def _output(output: NotebookNode) -> str:
    data = output.get("data", {})
    if "text/html" in data:
        return f'<div class="output">{data["text/html"]}</div>'
    text = data.get("text/plain") or output.get("text") or output.get("evalue", "")
    return f'<pre class="output">{escape(text.rstrip())}</pre>'
