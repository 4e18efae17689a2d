"""How far a learner has got, read from the verdicts saved in a workbook."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .notebook import Damaged, Notebook, parse


@dataclass(frozen=True)
class Progress:
    passed: int
    total: int
    readable: bool = True


def read_progress(path: Path, release: Notebook) -> Progress:
    """Count the exercises of `release` whose last verdict in the file at `path` is a pass."""
    ids = [cell["id"] for cell in release["cells"]]
    names = [cell_id.removesuffix("-check") for cell_id in ids if cell_id.endswith("-check")]
    try:
        cells = parse(path.read_bytes())["cells"]
        verdicts = dict(_verdict(output) for cell in cells for output in cell.get("outputs", []))
    except FileNotFoundError:
        return Progress(0, len(names))
    except (OSError, Damaged, AttributeError, KeyError, TypeError):
        return Progress(0, len(names), readable=False)
    return Progress(sum(verdicts.get(name) is True for name in names), len(names))


def _verdict(output: dict[str, Any]) -> tuple[str, bool]:
    if verdict := output.get("metadata", {}).get("verdict"):
        return verdict["name"], verdict["passed"]
    # The first release saved only the verdict's words.
    name, _, status = "".join(output.get("data", {}).get("text/plain", "")).partition(": ")
    return name, status.startswith("correct")
