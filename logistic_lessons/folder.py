"""Make a learner's folder, or bring it up to date, without losing anything that they typed."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain, count
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from lessons_lib.language import FILE as MESSAGES
from lessons_lib.language import _

from . import course, files, front_page
from .catalogues import compiled, speaking
from .merging import identify, merge
from .notebook import Damaged, Notebook, holds_only, issue_of, parse, serialise, stamped
from .settings import HIDDEN, Settings

BACKUPS = "backups"


@dataclass
class Report:
    added: list[str] = field(default_factory=list)  # names
    changes: list[str] = field(default_factory=list)  # sentences
    failures: list[str] = field(default_factory=list)  # sentences


def update(folder: Path, solutions: bool | None = None, language: str | None = None) -> Report:
    """Give `folder` this release. For either choice, None keeps the one that was last made."""
    with _lock(folder, "update"):
        settings = Settings.load(folder)
        if solutions is not None:
            settings.solutions = solutions
        settings.language = language or settings.language
        settings.save(folder)
        files.refresh(folder / MESSAGES, compiled(settings.language))
        updater = Updater(folder, settings, in_use=_is_in_use(folder))
        release = course.release(settings.solutions, settings.language)
        with speaking(settings.language):
            for name, notebook in release.items():
                updater.deliver(name, notebook)
            if solutions is False:
                updater.withdraw(course.SOLUTIONS)
            told = len(updater.report.changes)
            updater.deliver(front_page.NAME, front_page.build(folder, release))
        if front_page.NAME not in settings.offered:
            del updater.report.changes[told:]  # no news: it changes with every exercise passed
    return updater.report


def lab_lock(folder: Path) -> BaseFileLock:
    """Held while JupyterLab runs in the folder, when a tab may hold typing that is not saved."""
    return _lock(folder, "jupyterlab")


def _lock(folder: Path, name: str) -> BaseFileLock:
    return FileLock(folder / HIDDEN / f"{name}.lock")


def _is_in_use(folder: Path) -> bool:
    try:
        with lab_lock(folder).acquire(blocking=False):
            return False
    except Timeout:
        return True


class Postponed(Exception):
    """A notebook may not be changed now. The argument is the sentence that says why."""


@dataclass
class Updater:
    folder: Path
    settings: Settings
    in_use: bool = False
    report: Report = field(default_factory=Report)

    def deliver(self, name: str, notebook: Notebook) -> None:
        """Bring one notebook up to date. If that fails it is as it was, and the report says why."""
        new = stamped(notebook)
        with self._reporting(name):
            if self._place(name, new, at=name):
                self.settings.offered.pop(name, None)
            else:
                self._offer(name, new)
            self.settings.save(self.folder)

    def withdraw(self, subfolder: str) -> None:
        """Remove the notebooks there that hold nothing of the learner's."""
        for path in sorted((self.folder / subfolder).glob("*.ipynb")):
            name = subfolder + path.name
            with self._reporting(name), suppress(Damaged):
                theirs = parse(path.read_bytes())
                issued = issue_of(theirs, name)[1]
                if issued and holds_only(theirs, issued):
                    self._require_changeable(name)
                    path.unlink()
                    self._say(_("{name}: removed."), name=name)

    def _place(self, name: str, new: Notebook, at: str) -> bool:
        """Bring the file `at` up to date. False if it must stay, with `new` offered beside it."""
        path = self.folder / at
        if not os.path.lexists(path):
            files.write(path, serialise(new), replacing=None)
            if at == name:
                self.report.added.append(name)
            return True
        content = path.read_bytes()
        version, latest = issue_of(new, name)
        try:
            theirs = parse(content)
            their_version, issued = issue_of(theirs, name)
        except Damaged:
            self._say(_("{name}: cannot be read as a notebook, so it is left as it is."), name=at)
            return False
        if their_version == version:
            return True
        if holds_only(theirs, issued) or holds_only(theirs, latest):
            self._require_changeable(at)
            files.write(path, serialise(new), replacing=content)
            self._say(_("{name}: updated."), name=at)
            return True
        # With none of the course's cells, it is a notebook of their own that has the same name.
        if _is_for_writing_in(name) and any(identify(theirs["cells"], issued, latest)):
            self._require_changeable(at)
            backup = self._back_up(at, content)
            files.write(path, serialise(merge(theirs, issued, new)), replacing=content)
            line = _("{name}: updated around your work. The old file is {backup}.")
            self._say(line, name=at, backup=backup)
            return True
        return list(issued.items()) == list(latest.items())  # then there is nothing new to read

    def _offer(self, name: str, new: Notebook) -> None:
        """Put `new` beside the learner's file, once, passing over copies that they edited."""
        version = issue_of(new, name)[0]
        if self.settings.offered.get(name, {}).get("version") == version:
            return
        stem = name.removesuffix(".ipynb")
        copies = chain([f"{stem}.new.ipynb"], (f"{stem}.new{n}.ipynb" for n in count(2)))
        copy = next(copy for copy in copies if self._place(name, new, at=copy))
        self.settings.offered[name] = {"version": version, "copy": copy}
        self._say(_("{name}: yours is kept. The new version is {copy}."), name=name, copy=copy)

    def _require_changeable(self, name: str) -> None:
        if files.is_protected(self.folder / name):
            raise Postponed(_("{name}: not updated, because it is read-only or a link."))
        if self.in_use:
            raise Postponed(_("{name}: not updated, because JupyterLab is running here."))

    @contextmanager
    def _reporting(self, name: str) -> Iterator[None]:
        try:
            yield
        except Postponed as reason:
            self._say(str(reason), name=name)
        except OSError as error:
            line = _("{name}: could not be updated ({reason}).")
            self.report.failures.append(line.format(name=name, reason=error.strerror or error))

    def _back_up(self, name: str, content: bytes) -> str:
        """The name comes from the file alone, so an update that is tried again adds no copy."""
        saved = datetime.fromtimestamp((self.folder / name).stat().st_mtime)
        mark = hashlib.sha256(content).hexdigest()[:8]
        backup = f"{BACKUPS}/{name.removesuffix('.ipynb')}.{saved:%Y-%m-%d}.{mark}.ipynb"
        if files.read(self.folder / backup) != content:
            files.write(self.folder / backup, content, replacing=None)
        return backup

    def _say(self, line: str, **fields: str) -> None:
        self.report.changes.append(line.format(**fields))


def _is_for_writing_in(name: str) -> bool:
    return name.startswith(course.WORKBOOKS) or name in (course.PROJECT, front_page.NAME)
