"""Choose which of its controls' values a figure is drawn for."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

from nbformat import NotebookNode

# Times the square of the number of controls: 150 frames for one, 600 for two, 1,350 for three.
# That keeps a slider of 100 steps whole, and the whole course within its time and size.
FRAMES = 150
STRIDES = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 10_000)  # so that round values are kept
NUMBER = re.compile(r"-?\d+(?:,\d{3})*(?:\.\d+)?")


@dataclass(frozen=True)
class Control:
    label: str
    values: Sequence[Any]
    start: Any
    is_menu: bool = False

    def every(self, stride: int, named: Collection[float]) -> list[Any]:
        """Every `stride`th value, counted from zero, with the ends, the start and those named."""
        origin = self.values.index(0) if 0 in self.values else 0
        needed = [self.values[0], self.values[-1], self.start, *named]
        return [
            value
            for position, value in enumerate(self.values)
            if self.is_menu or (position - origin) % stride == 0 or value in needed
        ]


def thin(controls: Sequence[Control], named: Collection[float]) -> list[list[Any]]:
    """The values to keep for each control. The one with the most is thinned first."""
    choices = [[control.every(stride, named) for stride in STRIDES] for control in controls]
    while prod(len(choice[0]) for choice in choices) > FRAMES * len(controls) ** 2:
        can_thin = [choice for choice in choices if len(choice) > 1]
        if not can_thin:
            break
        max(can_thin, key=lambda choice: len(choice[0])).pop(0)
    return [choice[0] for choice in choices]


def ends(control: Control) -> list[Any]:
    """The least that shows a control working."""
    needed = [control.values[0], control.start, control.values[-1]]
    return [value for value in control.values if value in needed]


def named_numbers(cells: Sequence[NotebookNode]) -> dict[str, list[float]]:
    """For each cell's id, the numbers in the prose and headlines of its section."""
    sections: list[list[NotebookNode]] = [[]]
    for cell in cells:
        if cell.cell_type == "markdown" and cell.source.startswith("## "):
            sections.append([])
        sections[-1].append(cell)
    named = {}
    for section in sections:
        prose = [cell.source for cell in section if cell.cell_type == "markdown"]
        prose += [cell.metadata.get("headline", "") for cell in section]
        text = re.sub(r"(?m)^(#+ |\| \().*", "", "\n".join(prose))  # headings, numbered lines
        found = NUMBER.findall(text.replace("\N{MINUS SIGN}", "-").replace("{,}", ","))
        numbers = sorted({float(number.replace(",", "")) for number in found})
        named.update({cell.id: numbers for cell in section})
    return named
