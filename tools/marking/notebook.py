"""The little that marking takes from a notebook, so that no editor's metadata can matter."""

import re
from dataclasses import dataclass

import nbformat

from lessons_lib.language import _
from logistic_lessons.catalogues import EDITION, ENGLISH, LOCALES

MOST_CELLS = 1000  # of code; a workbook has about 15
CHECK_CALL = re.compile(r"""\bcheck\(\s*(?:name\s*=\s*)?["'](\w+)["']""")
COMMENT = re.compile(r"#.*")


class Refused(Exception):
    """A file cannot be marked. The message is for the student."""


@dataclass(frozen=True)
class Notebook:
    code: tuple[str, ...]
    cell_ids: frozenset[str]
    language: str = ENGLISH

    @property
    def checked(self) -> list[str]:
        """The exercises that it checks, in order."""
        return list(dict.fromkeys(name for cell in self.code for name in checked_in(cell)))

    @property
    def traces(self) -> frozenset[str]:
        """Its cells' ids, with those that its checks had before an editor dropped them."""
        return self.cell_ids | {f"{name}-check" for name in self.checked}


def checked_in(cell: str) -> list[str]:
    return CHECK_CALL.findall(COMMENT.sub("", cell))


def parse(data: bytes) -> Notebook:
    try:
        notebook = nbformat.reader.reads(data)
        cells, edition = notebook.cells, str(notebook.get("metadata", {}).get(EDITION))
        code = [cell.source for cell in cells if cell.cell_type == "code"]
        # JSON can hold half of a surrogate pair, which could not be sent to a kernel.
        code = [source.encode(errors="replace").decode() for source in code]
        ids = frozenset(cell.get("id") for cell in cells)
    except (ValueError, AttributeError, TypeError, RecursionError, nbformat.ValidationError):
        raise Refused(_("Not marked: it is damaged, or is not a notebook.")) from None
    if len(code) > MOST_CELLS:
        reason = _("Not marked: it has more than {limit:,} code cells.")
        raise Refused(reason.format(limit=MOST_CELLS))
    return Notebook(tuple(code), ids, edition if edition in LOCALES else ENGLISH)
