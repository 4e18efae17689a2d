"""A notebook as plain JSON, and the stamp by which it remembers what the course wrote in it.

The stamp is inside the file, so the two stay in step through any crash, copy or late save.
nbformat is not used: it is slow to import, and it gives new ids to cells that share one.
"""

import hashlib
import json
from pathlib import Path
from typing import Any

Notebook = dict[str, Any]
Cell = dict[str, Any]
Fingerprints = dict[str, str]  # by cell id, in the cells' order

STAMP = "logistic_lessons"
# The first release wrote no stamps, so they are kept here. This file never changes.
FIRST_RELEASE = json.loads(Path(__file__).with_name("first_release.json").read_bytes())


class Damaged(ValueError):
    """The file is not a notebook that can be understood."""


def parse(content: bytes) -> Notebook:
    try:
        notebook = json.loads(content)
        parts = [(notebook["metadata"], dict), (notebook["cells"], list)]
        for cell in notebook["cells"]:
            names = cell.get("id", ""), grade_id(cell), cell["cell_type"], text(cell)
            parts += [(name, str) for name in names]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise Damaged from error
    if not all(isinstance(part, kind) for part, kind in parts):
        raise Damaged
    return notebook


def serialise(notebook: Notebook) -> bytes:
    """The file as Jupyter lays it out. Half of a Unicode pair is written as JSON escapes it."""
    written = json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n"
    return written.encode(errors="backslashreplace")


def text(cell: Cell) -> str:
    return "".join(cell["source"])


def grade_id(cell: Cell) -> str:
    """A copy of the id of an answer or a check, which survives when the cell is pasted."""
    return cell["metadata"].get("nbgrader", {}).get("grade_id", "")


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def fingerprint(cell: Cell) -> str:
    """What a person wrote in a cell. Running it, folding it and saving it change nothing."""
    return digest([cell["cell_type"], text(cell), cell.get("attachments") or {}])


def fingerprints(notebook: Notebook) -> Fingerprints:
    return {cell["id"]: fingerprint(cell) for cell in notebook["cells"]}


def stamped(notebook: Notebook) -> Notebook:
    # A list, because Jupyter sorts a dictionary's keys when it saves.
    cells = [f"{cell_id} {mark}" for cell_id, mark in fingerprints(notebook).items()]
    stamp = {"version": digest(notebook), "cells": cells}
    return notebook | {"metadata": notebook["metadata"] | {STAMP: stamp}}


def issue_of(notebook: Notebook, name: str) -> tuple[str, Fingerprints]:
    """The version that `notebook` began as, and the cells that it had then."""
    stamp = notebook["metadata"].get(STAMP) or {"version": "", "cells": FIRST_RELEASE.get(name, [])}
    try:
        return stamp["version"], dict(entry.split() for entry in stamp["cells"])
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise Damaged from error


def holds_only(notebook: Notebook, issued: Fingerprints) -> bool:
    """Are these the cells, in order? Blank ones do not count: Shift+Enter adds one at the end."""
    blanks = {fingerprint({"cell_type": kind, "source": ""}) for kind in ("code", "markdown")}
    present = [mark for mark in map(fingerprint, notebook["cells"]) if mark not in blanks]
    return present == [mark for mark in issued.values() if mark not in blanks]


def page(*cells: Cell) -> Notebook:
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    metadata = {"kernelspec": kernel}
    return {"cells": list(cells), "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def markdown_cell(cell_id: str, source: str) -> Cell:
    return {"cell_type": "markdown", "id": cell_id, "metadata": {}, "source": source}
