"""What a folder remembers between starts. Losing it loses no work."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from . import files

FILE = ".logistic-lessons/settings.json"


@dataclass
class Settings:
    solutions: bool = True
    # The version last put beside each edited notebook, so that a deleted copy does not come back.
    offered: dict[str, str] = field(default_factory=dict)

    @classmethod
    def load(cls, folder: Path) -> "Settings":
        try:
            return cls(**json.loads((folder / FILE).read_bytes()))
        except (OSError, ValueError, TypeError):
            return cls()

    def save(self, folder: Path) -> None:
        old, new = files.read(folder / FILE), json.dumps(asdict(self), indent=1).encode()
        if new != old:
            files.write(folder / FILE, new, replacing=old)
