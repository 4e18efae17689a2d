"""What a folder remembers between starts. Losing it loses no work."""

import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from . import files
from .catalogues import ENGLISH, LOCALES

HIDDEN = ".logistic-lessons"
FILE = f"{HIDDEN}/settings.json"


@dataclass
class Settings:
    solutions: bool = True
    language: str = ENGLISH
    # For each notebook with a new version beside it, that "version" and the name of the "copy".
    # A copy that the learner deletes then stays deleted.
    offered: dict[str, dict[str, str]] = field(default_factory=dict)

    @classmethod
    def load(cls, folder: Path) -> "Settings":
        try:
            settings = cls(**json.loads((folder / FILE).read_bytes()))
            return settings if settings.language in LOCALES else replace(settings, language=ENGLISH)
        except (OSError, ValueError, TypeError):
            return cls()

    def save(self, folder: Path) -> None:
        files.refresh(folder / FILE, json.dumps(asdict(self), indent=1).encode())
