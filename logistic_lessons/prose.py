"""Find the pieces of a notebook that are written in words, and put others in their place.

A piece is a paragraph, a heading, a list item, a table's cell, a slide's headline or a figure's
description. Code, bare formulas and the targets of links are never part of one.
"""

import re
from collections.abc import Callable
from itertools import count

from .notebook import Notebook, text

Translate = Callable[[str], str]

MARKER = r"(?:#+ (?:\d+\. )?|[-*>] |\d+\. )"
BLOCK = re.compile(
    r"^ *```(?s:.*?)^ *```"
    r"|^(?P<row>\|.*)"
    r"|<summary>(?P<summary>.*)</summary>"
    r"|^</?details>"
    rf"|^(?P<marker> *{MARKER}?)(?P<words>\S.*(?:\n(?! *(?:{MARKER}|```|\||</?details>|$)).*)*)",
    re.M,
)
TABLE_CELL = re.compile(r"(?:\\.|[^|\s])(?:(?:\\.|[^|])*(?:\\.|[^|\s]))?")
CODE = re.compile(r"(`+).+?\1")
FORMULA = re.compile(r"(?<!\\)(\$\$?).+?(?<!\\)\1")
WORDS_IN_FORMULA = re.compile(r"(?<=\\text\{)[^{}]*")
TARGET = re.compile(r"(?<=\]\()[^()\s]+(?=\))")


def translate_notebook(notebook: Notebook, translate: Translate) -> None:
    for cell in notebook["cells"]:
        if "headline" in cell["metadata"]:
            cell["metadata"]["headline"] = _piece(cell["metadata"]["headline"], translate)
        if cell["cell_type"] == "markdown":
            cell["source"] = translate_markdown(text(cell), translate)
        for output in cell.get("outputs", []):
            picture = output.get("metadata", {}).get("image/png", {})
            if "alt" in picture:
                picture["alt"] = translate(picture["alt"])


def translate_markdown(markdown: str, translate: Translate) -> str:
    def block(found: re.Match[str]) -> str:
        if found["row"]:
            return TABLE_CELL.sub(lambda cell: _piece(cell[0], translate), found["row"])
        if found["summary"]:
            return f"<summary>{_piece(found['summary'], translate)}</summary>"
        if found["words"]:
            return found["marker"] + _piece(found["words"], translate)
        return found[0]

    return BLOCK.sub(block, markdown)


def _piece(english: str, translate: Translate) -> str:
    """The message is on one line, with links numbered, so rewrapping or relinking keeps it."""
    targets, numbers = TARGET.findall(english), count(1)
    message = TARGET.sub(lambda _: f"#{next(numbers)}", re.sub(r"\s*\n\s*", " ", english))
    translated = translate(message) if _has_words(message) else message
    if translated == message:
        return english
    by_number = {f"#{number}": target for number, target in enumerate(targets, start=1)}
    return TARGET.sub(lambda link: by_number.get(link[0], link[0]), translated)


def _has_words(message: str) -> bool:
    words = FORMULA.sub(lambda f: " ".join(WORDS_IN_FORMULA.findall(f[0])), CODE.sub("", message))
    return bool(re.search("[A-Za-z]{2}", words))
