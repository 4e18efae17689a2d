"""What can be seen to be wrong with a translation, without understanding it."""

import re
from collections import Counter
from collections.abc import Iterator

from babel.messages import Catalog
from markdown_it import MarkdownIt

from logistic_lessons.prose import CODE, FORMULA, TARGET, WORDS_IN_FORMULA

# What must be the same in both languages. Each kind is taken out before the next is looked for.
KEPT = {
    "code": CODE,
    "formulas": FORMULA,
    "links": TARGET,
    "placeholders": re.compile(r"\{[^{}]*\}|[{}]"),
    "tags": re.compile(r"</?[a-z][^<>]*>"),
    "numbers": re.compile(r"(?:−|(?<![\w)])-)?\d+(?:[.,]\d+)*%?", re.ASCII),
}
# With these, Markdown would make a formula, end a table's cell or start a new block.
STRUCTURE = "$`|\n"
MARKDOWN = MarkdownIt()


def in_catalogue(catalogue: Catalog, english: list[str]) -> Iterator[tuple[str, str]]:
    """Each message that needs work, and why."""
    for message in english:
        entry = catalogue.get(message)
        if not (entry and entry.string):
            yield message, "missing"
        elif entry.fuzzy:
            yield message, "outdated"
        else:
            yield from ((message, fault) for fault in differences(message, str(entry.string)))


def differences(english: str, translated: str) -> Iterator[str]:
    ours, theirs = _emphasis(english), _emphasis(translated)
    if theirs["*"] > ours["*"]:
        yield "bold or italics will not render: move the punctuation outside the asterisks"
    elif theirs["bold"] != ours["bold"]:
        yield f"{theirs['bold']} phrases in bold, where the English has {ours['bold']}"
    english, translated = (WORDS_IN_FORMULA.sub("", each) for each in (english, translated))
    for kind, pattern in KEPT.items():
        wanted, found = ({m[0] for m in pattern.finditer(each)} for each in (english, translated))
        if wanted != found:
            yield f"{kind} differ: lacks {sorted(wanted - found)}, adds {sorted(found - wanted)}"
        english, translated = (pattern.sub(" ", each) for each in (english, translated))
    yield from (f"a stray {c!r}" for c in STRUCTURE if translated.count(c) > english.count(c))


def _emphasis(markdown: str) -> Counter[str]:
    """JupyterLab and the book both set formulas aside, and then follow CommonMark."""
    html = MARKDOWN.renderInline(FORMULA.sub("@@0@@", CODE.sub("`code`", markdown)))
    return Counter({"bold": html.count("<strong>"), "*": html.count("*")})
