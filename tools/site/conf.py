"""Sphinx's settings for the book."""

from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.locale import _ as sphinx_words

from lessons_lib.language import _
from tools.site.derivations import anchor, is_derivation
from tools.site.search import SearchChinese

project = html_title = "Logistic lessons"
extensions = ["myst_nb"]
nb_execution_mode = "off"
nb_merge_streams = True
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3

html_theme = "furo"
html_css_files = ["live.css", "book.css"]
html_js_files = ["live.js", "book.js"]
html_copy_source = html_show_copyright = html_show_sphinx = html_use_index = False
# Excerpts are fetched from each page, which browsers forbid when it is opened from a folder.
html_show_search_summary = False
mathjax_path = "mathjax/tex-svg-full.js"
mathjax3_config = {"options": {"enableMenu": False}}

# The theme's words that Sphinx has no translation of.
THEME_WORDS = {
    "Next": _("Next"),
    "Previous": _("Previous"),
    "Home": _("Home"),
    "On this page": _("On this page"),
    "Back to top": _("Back to top"),
    "Skip to content": _("Skip to content"),
}


def add_classes(app: Sphinx, page: nodes.document) -> None:
    """Mark what book.css lays out specially, and the rows that citations lead to."""
    if app.env.docname == "docs/notation":
        next(page.findall(nodes.section))["classes"].append("sheet")
    for table in page.findall(nodes.table):
        rows = list(table.findall(nodes.row))
        starts = [row[0].astext() for row in rows]
        if len(rows) > 1 and is_derivation(*starts[:2]):
            table["classes"].append("derivation")
            for row, name in zip(rows, map(anchor, starts)):
                row["ids"] += [name] if name else []


def add_language(
    app: Sphinx, name: str, template: str, context: dict[str, Any], page: object
) -> None:
    """The way to the other editions goes in the theme's banner, which a phone shows too."""
    context["theme_announcement"] = context.get(f"switch:{name}", "")
    context["_"] = context["gettext"] = lambda words: THEME_WORDS.get(words) or sphinx_words(words)


def setup(app: Sphinx) -> None:
    app.add_search_language(SearchChinese)
    app.connect("html-page-context", add_language)
    app.connect("doctree-read", add_classes)
