"""Put the course inside a wheel's lessons_lib. An editable install reads it from the clone."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

COURSE = ("data", "docs", "notebooks", "translations")


class IncludeCourse(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        for folder in COURSE:
            for path in Path(self.root, folder).rglob("*"):
                name = path.relative_to(self.root)
                is_litter = any(part.startswith((".", "__pycache__")) for part in name.parts)
                if path.is_file() and not is_litter:
                    build_data["force_include"][str(path)] = f"lessons_lib/{name.as_posix()}"
