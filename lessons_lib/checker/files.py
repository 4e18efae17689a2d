"""Find and load check files: the course's own, and a teacher's beside their notebook."""

import functools
from pathlib import Path
from types import ModuleType
from typing import Any

from lessons_lib import ROOT

COURSE = ROOT / "notebooks" / "checks"


def load(path: str | Path) -> Any:
    """A check file as a module. It is run again only when it has been edited."""
    return _executed(Path(path).resolve(), Path(path).read_bytes())


@functools.cache
def _executed(path: Path, source: bytes) -> ModuleType:
    module = ModuleType(path.stem)
    module.__file__ = str(path)
    exec(compile(source, path, "exec"), vars(module))
    return module


def check_files() -> list[Path]:
    """A teacher's files in the current folder, and then the course's."""
    paths = [*sorted(Path().glob("*checks.py")), *sorted(COURSE.glob("*.py"))]
    return [path for path in paths if b"EXERCISES" in path.read_bytes()]


def find(name: str) -> Any:
    """The exercise called `name`, or None."""

    def lacks_name(path: Path) -> bool:
        return f'"{name}"'.encode() not in path.read_bytes().replace(b"'", b'"')

    for path in sorted(check_files(), key=lacks_name):  # so that usually one file is run
        if name in load(path).EXERCISES:
            return load(path).EXERCISES[name]
    return None


def names() -> list[str]:
    """Every exercise that `check` knows here."""
    return sorted({name for path in check_files() for name in load(path).EXERCISES})
