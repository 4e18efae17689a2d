"""Put a new release of a workbook around what a learner wrote in an older one."""

from collections import defaultdict
from itertools import count, dropwhile, takewhile

from .notebook import Cell, Fingerprints, Notebook, fingerprint, fingerprints, grade_id

# On a cell that is now the learner's own, these would lock it or have it marked.
COURSE_METADATA = ("nbgrader", "deletable", "editable")


def merge(theirs: Notebook, issued: Fingerprints, new: Notebook) -> Notebook:
    """Every cell of `new` in its order, and every cell that the learner wrote in.

    A cell of their own, or one that loses its place, follows the course's cell that it followed.
    """
    latest = fingerprints(new)
    releases = {cell["id"]: cell for cell in new["cells"]}
    chosen = dict(releases)
    ids = identify(theirs["cells"], issued, latest)
    following: dict[str | None, list[Cell]] = defaultdict(list)
    anchor = None
    for cell, cell_id in zip(theirs["cells"], ids):
        if cell_id in releases:
            anchor = _after_deleted(cell_id, issued, set(releases) - set(ids))
            if _takes_the_place(cell, releases[cell_id], issued.get(cell_id)):
                chosen[cell_id] = cell | {"id": cell_id, "metadata": releases[cell_id]["metadata"]}
                continue
        if fingerprint(cell) not in (issued.get(cell_id), latest.get(cell_id)):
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
        [grade_id(cell) for cell in cells],
        [by_content.get(fingerprint(cell)) for cell in cells],
    ):
        for position, cell_id in enumerate(evidence):
            if not found[position] and cell_id in unclaimed:
                found[position] = cell_id
                unclaimed.remove(cell_id)
    return found


def _takes_the_place(theirs: Cell, release: Cell, as_issued: str | None) -> bool:
    """An answer always does. Any other edit does, unless the release has changed that cell too."""
    if fingerprint(theirs) == fingerprint(release):
        return not release.get("outputs")  # their outputs hold the verdicts, which are the progress
    is_answer = release["id"].endswith("-answer")
    return fingerprint(theirs) != as_issued and (is_answer or fingerprint(release) == as_issued)


def _after_deleted(cell_id: str, issued: Fingerprints, absent: set[str]) -> str:
    """The last of the deleted cells that came straight after `cell_id`, or else `cell_id`.

    They come back, and a blank answer must not land below the cell that was written in its place.
    """
    later = list(dropwhile(lambda other: other != cell_id, issued))[1:]
    return [cell_id, *takewhile(lambda other: other in absent, later)][-1]


def _as_their_own(cell: Cell, taken: set[str]) -> Cell:
    """The cell unlocked, under an id that is not in `taken`, to which the id is added."""
    cell_id = cell.get("id")
    if not cell_id or cell_id in taken:
        cell_id = next(f"own-{n}" for n in count(1) if f"own-{n}" not in taken)
    taken.add(cell_id)
    metadata = {key: value for key, value in cell["metadata"].items() if key not in COURSE_METADATA}
    return cell | {"id": cell_id, "metadata": metadata}
