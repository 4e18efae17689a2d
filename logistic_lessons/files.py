"""Write a file so that a crash or a full disk leaves either the old one or the whole new one."""

import contextlib
import os
import shutil
import stat
from pathlib import Path


class SavedMeanwhile(OSError):
    """Another program wrote the file after it was read."""


def read(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


def write(path: Path, content: bytes, replacing: bytes | None) -> None:
    """Put `content` at `path`, provided that it still holds `replacing` (None: it is absent)."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        # Some drives, such as memory sticks, have no modes.
        with contextlib.suppress(OSError):
            shutil.copymode(path, draft)
        if read(path) != replacing:
            raise SavedMeanwhile("it was saved during the update")
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def refresh(path: Path, content: bytes) -> None:
    """Write one of the course's own files, unless it is right already."""
    if (old := read(path)) != content:
        write(path, content, replacing=old)


def is_protected(path: Path) -> bool:
    """Read-only, or a link to somewhere else. Replacing it would undo what its owner chose."""
    return path.is_symlink() or not path.stat().st_mode & stat.S_IWUSR
