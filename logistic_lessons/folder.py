"""Make a learner's folder, or bring it up to date, without losing anything that they typed."""

import hashlib
from dataclasses import dataclass, field
from datetime import datetime
from itertools import count
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from lessons_lib.checker.language import _

from . import course, files, front_page
from .merging import merge
from .notebook import Damaged, Notebook, holds_only, issue_of, parse, serialise, stamped
from .settings import Settings

BACKUPS = "backups"


@dataclass
class Report:
    added: list[str] = field(default_factory=list)  # names
    changes: list[str] = field(default_factory=list)  # sentences
    failures: list[str] = field(default_factory=list)  # sentences


def update(folder: Path, solutions: bool | None = None) -> Report:
    """Give `folder` this release. `solutions=None` keeps the choice that was last made."""
    with _lock(folder, "update"):
        settings = Settings.load(folder)
        if solutions is not None:
            settings.solutions = solutions
        settings.save(folder)
        updater = Updater(folder, settings, in_use=_is_in_use(folder))
        release = course.release(settings.solutions)
        for name, notebook in release.items():
            updater.deliver(name, notebook)
        if solutions is False:
            updater.withdraw(course.SOLUTIONS)
        updater.deliver(front_page.NAME, front_page.build(folder, release))
        settings.save(folder)
    return updater.report


def lab_lock(folder: Path) -> BaseFileLock:
    """Held while JupyterLab runs in the folder, when a tab may hold typing that is not saved."""
    return _lock(folder, "jupyterlab")


def _lock(folder: Path, name: str) -> BaseFileLock:
    return FileLock(folder / ".logistic-lessons" / f"{name}.lock")


def _is_in_use(folder: Path) -> bool:
    try:
        with lab_lock(folder).acquire(blocking=False):
            return False
    except Timeout:
        return True


@dataclass
class Updater:
    folder: Path
    settings: Settings
    in_use: bool = False
    report: Report = field(default_factory=Report)

    def deliver(self, name: str, notebook: Notebook) -> None:
        """Bring one notebook up to date. If that fails it is as it was, and the report says why."""
        new = stamped(notebook)
        try:
            if not self._place(name, new, at=name):
                self._offer(name, new)
        except OSError as error:
            line = _("{name}: not updated, because of this: {reason}.")
            self.report.failures.append(line.format(name=name, reason=error.strerror or error))

    def withdraw(self, subfolder: str) -> None:
        """Remove the notebooks there that hold nothing of the learner's."""
        for path in sorted((self.folder / subfolder).glob("*.ipynb")):
            name = subfolder + path.name
            try:
                theirs = parse(path.read_bytes())
                issued = issue_of(theirs, name)[1]
            except Damaged:
                continue
            if issued and holds_only(theirs, issued) and self._may_change(name):
                path.unlink()
                self._say(_("{name}: removed."), name=name)

    def _place(self, name: str, new: Notebook, at: str) -> bool:
        """Bring the file `at` up to date. False if it must stay, with `new` offered beside it."""
        path = self.folder / at
        content = files.read(path)
        if content is None:
            if not files.is_protected(path):
                files.write(path, serialise(new), replacing=None)
                self.report.added += [name] if at == name else []
            return True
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
            if self._may_change(at):
                files.write(path, serialise(new), replacing=content)
                self._say(_("{name}: updated."), name=at)
        elif name.startswith(course.WORKBOOKS) or name in (course.PROJECT, front_page.NAME):
            if self._may_change(at):
                backup = self._back_up(at, content)
                files.write(path, serialise(merge(theirs, issued, new)), replacing=content)
                line = _("{name}: updated around your work. The old file is {backup}.")
                self._say(line, name=at, backup=backup)
        else:
            return list(issued.items()) == list(latest.items())  # nothing new to read
        return True

    def _offer(self, name: str, new: Notebook) -> None:
        """Put `new` beside the learner's file, once, passing over copies that they edited."""
        version = issue_of(new, name)[0]
        if self.settings.offered.get(name) == version:
            return
        copies = (front_page.beside(name, number) for number in count(1))
        copy = next(copy for copy in copies if self._place(name, new, at=copy))
        self.settings.offered[name] = version
        self._say(_("{name}: yours is kept. The new version is {copy}."), name=name, copy=copy)

    def _may_change(self, name: str) -> bool:
        if files.is_protected(self.folder / name):
            self._say(_("{name}: not updated, because it is read-only or a link."), name=name)
        elif self.in_use:
            self._say(_("{name}: not updated, because JupyterLab is running here."), name=name)
        else:
            return True
        return False

    def _back_up(self, name: str, content: bytes) -> str:
        """The name comes from the file alone, so an update that is tried again adds no copy."""
        saved = datetime.fromtimestamp((self.folder / name).stat().st_mtime)
        mark = hashlib.sha256(content).hexdigest()[:8]
        backup = f"{BACKUPS}/{name.removesuffix('.ipynb')}.{saved:%Y-%m-%d}.{mark}.ipynb"
        if files.read(self.folder / backup) != content:
            files.write(self.folder / backup, content, replacing=None)
        return backup

    def _say(self, line: str, name: str, **fields: str) -> None:
        if name != front_page.NAME:  # which changes with every exercise that is passed
            self.report.changes.append(line.format(name=name, **fields))
