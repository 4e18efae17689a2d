"""Put a new release of a workbook around what a learner wrote in an older one."""

from collections import defaultdict
from itertools import count

from .notebook import Cell, Fingerprints, Notebook, fingerprint, fingerprints

# On a cell that is now the learner's own, these would lock it or have it marked.
COURSE_METADATA = ("nbgrader", "deletable", "editable")


def merge(theirs: Notebook, issued: Fingerprints, new: Notebook) -> Notebook:
    """Every cell of `new` in its order, and every cell that the learner wrote in.

    An answer takes the place of the blank one. So does any other edited cell, unless the release
    changed it too; then the learner's version follows the new one. A cell of their own follows the
    course's cell that it followed before.
    """
    latest = fingerprints(new)
    releases = {cell["id"]: cell for cell in new["cells"]}
    chosen = dict(releases)
    following: dict[str | None, list[Cell]] = defaultdict(list)
    anchor = None
    for cell, cell_id in zip(theirs["cells"], identify(theirs["cells"], issued, latest)):
        mark = fingerprint(cell)
        is_edited = mark != issued.get(cell_id)
        if cell_id in releases:
            anchor, release = cell_id, releases[cell_id]
            is_answer = release["metadata"].get("nbgrader", {}).get("solution")
            is_revised = latest[cell_id] != issued.get(cell_id)
            if mark == latest[cell_id]:
                # Their outputs hold the verdicts, from which progress is read.
                chosen[cell_id] = release if release.get("outputs") else _in_place_of(release, cell)
                continue
            if is_edited and (is_answer or not is_revised):
                chosen[cell_id] = _in_place_of(release, cell)
                continue
        if is_edited:
            following[anchor].append(cell)

    taken = set(chosen)
    cells = [_as_their_own(cell, taken) for cell in following[None]]
    for cell_id, cell in chosen.items():
        cells += [cell, *(_as_their_own(own, taken) for own in following[cell_id])]
    kernel = {key: value for key, value in theirs["metadata"].items() if key == "kernelspec"}
    return new | {"cells": cells, "metadata": theirs["metadata"] | new["metadata"] | kernel}


def identify(cells: list[Cell], *releases: Fingerprints) -> list[str]:
    """Which of the course's cells each one is, or "" for none. No id is given twice.

    Pasting, splitting and some editors lose or repeat ids, so weaker evidence is tried in turn.
    """
    unclaimed = {cell_id for release in releases for cell_id in release}
    by_content = {mark: cell_id for release in releases for cell_id, mark in release.items()}
    found = [""] * len(cells)
    for evidence in (
        [cell.get("id") for cell in cells],
        [cell["metadata"].get("nbgrader", {}).get("grade_id") for cell in cells],
        [by_content.get(fingerprint(cell)) for cell in cells],
    ):
        for position, cell_id in enumerate(evidence):
            if not found[position] and cell_id in unclaimed:
                found[position] = cell_id
                unclaimed.remove(cell_id)
    return found


def _in_place_of(release: Cell, theirs: Cell) -> Cell:
    return theirs | {"id": release["id"], "metadata": release["metadata"]}


def _as_their_own(cell: Cell, taken: set[str]) -> Cell:
    """The cell unlocked, under an id that is not in `taken`, to which the id is added."""
    cell_id = cell.get("id")
    if not cell_id or cell_id in taken:
        cell_id = next(f"own-{n}" for n in count(1) if f"own-{n}" not in taken)
    taken.add(cell_id)
    metadata = {key: value for key, value in cell["metadata"].items() if key not in COURSE_METADATA}
    return cell | {"id": cell_id, "metadata": metadata}
