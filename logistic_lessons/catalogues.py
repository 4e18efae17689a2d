"""Read a language's gettext catalogues, which are in translations/."""

import functools
import io
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath

from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from lessons_lib.datasets import DATA

from .prose import Translate

FOLDER = DATA.parent / "translations"
ENGLISH = "en"
LOCALES = {ENGLISH: "en", "zh": "zh_CN"}  # as Jupyter and Sphinx name each language
SHARED = "shared"  # what many notebooks say, such as "Hint 1: a nudge"
PROGRAMS = "programs"  # the folder of what the checker, the front page and the rest say
NO_DATE = datetime.fromtimestamp(0, UTC)  # so that the same messages make the same file


def name_for(source: str) -> str:
    """The catalogue of a notebook or a page. A workbook and its worked answers have the same."""
    path = PurePosixPath(source)
    folder = {"notebooks": "lessons", "exercises": "workbooks", "solutions": "workbooks"}
    return f"{folder.get(path.parent.name, path.parent.name)}/{path.stem}"


def path_of(language: str, name: str) -> Path:
    return FOLDER / language / f"{name}.po"


def names(language: str) -> list[str]:
    home = FOLDER / language
    paths = home.rglob("[!.]*.po")
    return sorted(path.relative_to(home).with_suffix("").as_posix() for path in paths)


def read(language: str, name: str) -> Catalog:
    path = path_of(language, name)
    return (
        read_po(io.BytesIO(path.read_bytes()), abort_invalid=True) if path.exists() else Catalog()
    )


@functools.cache
def current(language: str, name: str) -> dict[str, str]:
    """The translations that are up to date. For the rest, a reader gets the English."""
    messages = [each for each in read(language, name) if each.id and each.string]
    return {str(each.id): str(each.string) for each in messages if not each.fuzzy}


def translator(language: str, source: str) -> Translate:
    known = current(language, SHARED) | current(language, name_for(source))
    return lambda message: known.get(message, message)


@functools.cache
def compiled(language: str) -> bytes:
    """Every message as one .mo file, from which the library speaks without needing Babel."""
    everything = Catalog(fuzzy=False, creation_date=NO_DATE, revision_date=NO_DATE)
    known: dict[str, str] = {}
    for name in sorted(names(language), key=lambda name: name.startswith(PROGRAMS)):
        known |= current(language, name)
    for english, translated in known.items():
        everything.add(english, translated)
    file = io.BytesIO()
    write_mo(file, everything)
    return file.getvalue()
