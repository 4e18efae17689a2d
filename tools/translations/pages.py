"""The pages of the manual that are also written out in Chinese, to be read on a code host."""

import posixpath
import re

from logistic_lessons.catalogues import translator
from logistic_lessons.prose import TARGET, translate_markdown
from tools.notebooks import ROOT

LANGUAGE = "zh"
WRITTEN = {
    "docs/chinese.md": "README.zh.md",
    "docs/notation.md": "docs/notation.zh.md",
    "docs/teaching.md": "docs/teaching.zh.md",
    "docs/troubleshooting.md": "docs/troubleshooting.zh.md",
}
NOTICE = "<!-- Model-translated from {}. Written by `python run.py translate`: do not edit. -->\n\n"


def translated(source: str) -> str:
    """Its links lead to the Chinese pages, where there are any."""

    def moved(link: re.Match[str]) -> str:
        if link[0].startswith(("#", "http:", "https:")):
            return link[0]
        target = posixpath.normpath(posixpath.join(posixpath.dirname(source), link[0]))
        home = posixpath.dirname(f"/{WRITTEN[source]}")
        return posixpath.relpath(f"/{WRITTEN.get(target, target)}", home)

    english = (ROOT / source).read_text(encoding="utf-8")
    chinese = translate_markdown(english, translator(LANGUAGE, source))
    return NOTICE.format(source) + TARGET.sub(moved, chinese)
