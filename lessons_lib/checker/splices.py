"""An edit of a text, in a form that can be combined with another edit of the same text."""

from typing import NamedTuple

Span = tuple[int, int]


class Splice(NamedTuple):
    start: int
    end: int
    rank: int  # orders insertions at one place, so that brackets nest
    text: str

    def overlaps(self, other: "Splice") -> bool:
        return self.start < other.end and other.start < self.end


class Edit(NamedTuple):
    start: int  # the part to mark
    end: int
    splices: tuple[Splice, ...]
    gentle: bool = False  # it changes a sign, a count, a shape or an order, and wipes out nothing

    def clashes(self, other: "Edit") -> bool:
        """Whether both edit one piece of text, or one value, which could then become anything."""
        overlaps = (one.overlaps(another) for one in self.splices for another in other.splices)
        return self[:2] == other[:2] or any(overlaps)


Edits = tuple[Edit, ...]


def applied(text: str, edits: Edits) -> str:
    for start, end, _, new in sorted((s for edit in edits for s in edit.splices), reverse=True):
        text = text[:start] + new + text[end:]
    return text


def replacing(start: int, end: int, text: str, gentle: bool = False) -> Edit:
    return Edit(start, end, (Splice(start, end, 0, text),), gentle)


def wrapping(start: int, end: int, before: str, after: str, gentle: bool = False) -> Edit:
    splices = Splice(start, start, -end, before), Splice(end, end, -start, after)
    return Edit(start, end, splices, gentle)
