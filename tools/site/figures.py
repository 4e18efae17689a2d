"""A notebook's picture as HTML, with its controls or its pad. The book and the decks share it."""

import hashlib
from base64 import b64decode
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from PIL import Image

from lessons_lib import pad
from tools.site.templates import render


@dataclass(frozen=True)
class Figures:
    site: Path
    live: dict[Path, dict[str, Any]]  # what frames.build gives: by lesson, then by cell id

    def html(self, page: Path, cell: NotebookNode, output: NotebookNode, way_up: str) -> str:
        png = b64decode(output.data["image/png"])
        address = f"figures/{hashlib.sha256(png).hexdigest()[:16]}.png"
        (self.site / address).parent.mkdir(parents=True, exist_ok=True)
        (self.site / address).write_bytes(png)
        with Image.open(self.site / address) as image:
            width, height = image.size
        live = self.live.get(page, {}).get(cell.id, {}) if output is pictures(cell)[-1] else {}
        return render(
            "figure.html", way_up=way_up, address=address, width=width, height=height, **live,
            alt=output.metadata.get("image/png", {}).get("alt", ""), pad_words=pad.words(),
        )  # fmt: skip


def pictures(cell: NotebookNode) -> list[NotebookNode]:
    return [output for output in cell.get("outputs", []) if "image/png" in output.get("data", {})]
