"""The `logistic-lessons` command: make or update a learner's folder, and open JupyterLab there."""

import argparse
import contextlib
import io
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from lessons_lib.language import _

from . import course, front_page
from .catalogues import FOLDER, LOCALES, speaking
from .folder import lab_lock, update
from .settings import Settings


def _menus(folder: Path) -> dict[str, str]:
    """The environment in which Jupyter's menus follow the folder's language, if it has the pack.

    It changes only the default, and only for this run, so the user's own settings stay theirs.
    """
    language = Settings.load(folder).language
    if not find_spec(f"jupyterlab_language_pack_{LOCALES[language]}"):
        return {}
    places = [str(FOLDER / language / "jupyter"), os.environ.get("JUPYTER_CONFIG_PATH")]
    return {"JUPYTER_CONFIG_PATH": os.pathsep.join(filter(None, places))}


def open_lab(folder: Path, jupyter_arguments: list[str]) -> int:
    """Run JupyterLab in `folder`, at the front page, until the user stops it."""
    # -P: a learner's own random.py must not stand in for Python's.
    command = [sys.executable, "-P", "-m", "jupyterlab", *jupyter_arguments]
    if not any("default_url" in argument for argument in jupyter_arguments):
        command.append(f"--LabApp.default_url=/lab/tree/{front_page.NAME}")
    lock = lab_lock(folder)
    with contextlib.suppress(OSError):  # another JupyterLab has it, or the folder is read-only
        lock.acquire(timeout=1)
    lab = subprocess.Popen(command, cwd=folder, env=os.environ | _menus(folder))
    while True:
        with contextlib.suppress(KeyboardInterrupt):  # Jupyter answers Ctrl-C itself
            return lab.wait()


def update_and_tell(folder: Path, solutions: bool | None, language: str | None) -> bool:
    """Update the folder, with a line for each change. True if nothing failed."""
    try:
        report = update(folder, solutions, language)
    except OSError as error:
        line = _("Cannot put the lessons in {folder}: {reason}.")
        print(line.format(folder=folder, reason=error.strerror or error), file=sys.stderr)
        return False
    print(_("Your work is in {folder}").format(folder=folder))
    if front_page.NAME in report.added:
        print(_("Notebooks added: {count}.").format(count=len(report.added)))
    else:
        for name in report.added:
            print(_("{name}: added.").format(name=name))
    for line in report.changes:
        print(line)
    sys.stdout.flush()
    for line in report.failures:
        print(line, file=sys.stderr)
    return not report.failures


def main() -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # the folder's name may be in any script
    parser = argparse.ArgumentParser(
        prog="logistic-lessons",
        description="Make a folder of the lessons, or update it around your work, "
        "and open JupyterLab there.",
        epilog="Other options go on to Jupyter; write them as --port=9000.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "folder", nargs="?", type=Path, default="logistic-lessons", help="default: %(default)s"
    )
    parser.add_argument(
        "--solutions",
        action=argparse.BooleanOptionalAction,
        help="include the worked answers, or leave them out; the folder remembers",
    )
    parser.add_argument("--lang", choices=LOCALES, help="zh for 简体中文; the folder remembers")
    parser.add_argument("--no-launch", action="store_true", help="do not open JupyterLab")
    arguments, for_jupyter = parser.parse_known_args()
    if arguments.no_launch and for_jupyter:
        parser.error(f"unrecognised arguments: {' '.join(for_jupyter)}")
    folder = arguments.folder.expanduser().resolve()
    if folder == course.ROOT or folder.is_relative_to(course.SOURCES):
        parser.error(f"{folder} holds the course's own files; name another folder")
    with speaking(arguments.lang or Settings.load(folder).language):
        succeeded = update_and_tell(folder, arguments.solutions, arguments.lang)
    if arguments.no_launch or not folder.is_dir():
        return 0 if succeeded else 1
    return open_lab(folder, for_jupyter)  # even after a failure: their work is still there


if __name__ == "__main__":
    sys.exit(main())
