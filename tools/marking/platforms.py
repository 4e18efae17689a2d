"""Whose a file is, by the name that Moodle, Canvas or Blackboard gave it."""

import os
import re
from dataclasses import dataclass

from .download import Entry

# Ana Ruiz_4006831_assignsubmission_file_, as a folder or as the start of a file's name.
MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_.+")
# Week 2_aruiz_attempt_2026-10-05-09-30-00_02_sigmoid.ipynb. The word "attempt" is translated.
BLACKBOARD = re.compile(r"(?P<id>(?P<name>.+?_.+?)_[^\W\d_]+)_\d{4}(?:-\d\d){5}(?P<file>[_.].+)")
RECEIPT = re.compile(r"[^:：]+[:：]\s*(?P<name>.+\((?P<username>[^()]+)\))")  # Name: Ana (aruiz)
# ruizana_LATE_3409_2084902_02_sigmoid-1.ipynb, or anon_Xy12z_2084902_02_sigmoid.ipynb.
CANVAS_FILE = r"_(?:[1-9]\d*_.+|text\.html|link\.html)"
CANVAS = re.compile(rf"(?:LATE_)?(?P<name>anon_(?P<id>[^\W_]{{5}})){CANVAS_FILE}")
NAMED_CANVAS = re.compile(rf"(?P<name>.+?)_(?:LATE_|late_)?(?P<id>[1-9]\d*){CANVAS_FILE}")


@dataclass(frozen=True)
class Owner:
    name: str
    id: str = ""  # tells two people of one name apart
    is_certain: bool = False  # a platform says that all this is one student's


def owners(entries: list[Entry]) -> list[Owner | None]:
    """For each of the entries in one folder, its owner, if a platform named it."""
    found = zip(map(_moodle, entries), _blackboard(entries), _canvas(entries))
    return [moodle or blackboard or canvas for moodle, blackboard, canvas in found]


def _moodle(entry: Entry) -> Owner | None:
    match = MOODLE.fullmatch(entry.name)
    return Owner(match["name"], match["id"] or "", is_certain=True) if match else None


def _canvas(entries: list[Entry]) -> list[Owner | None]:
    matches = [
        (CANVAS.fullmatch(entry.name) or NAMED_CANVAS.fullmatch(entry.name))
        if entry.is_file
        else None
        for entry in entries
    ]
    # People also name files in this way: week_2026_10_ana.ipynb and week_2026_10_ben.ipynb.
    varied = all(len({match[part] for match in matches if match}) > 1 for part in ("name", "id"))
    return [Owner(match["name"], match["id"], varied) if match else None for match in matches]


def _blackboard(entries: list[Entry]) -> list[Owner | None]:
    matches = [BLACKBOARD.fullmatch(entry.name) for entry in entries]
    # An assignment's title and a username may both hold underscores. The title is what is shared.
    shared = os.path.commonprefix([match["name"] for match in matches if match])
    title = shared[: shared.rfind("_") + 1]
    known = {
        match["id"]: Owner(
            match["name"].removeprefix(title), match["id"], match["id"].endswith("_attempt")
        )
        for match in matches
        if match
    }
    for entry, match in zip(entries, matches):
        receipt = RECEIPT.fullmatch(entry.first_line)
        if match and match["file"] == ".txt" and receipt and receipt["username"] in match["id"]:
            known[match["id"]] = Owner(receipt["name"], receipt["username"], is_certain=True)
    return [known[match["id"]] if match else None for match in matches]
