"""Read a language's gettext catalogues, which are in translations/."""

import functools
import io
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath

from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from lessons_lib import ROOT
from lessons_lib import language as words

from .notebook import Notebook
from .prose import Translate, translate_notebook

FOLDER = ROOT / "translations"
ENGLISH = "en"
LOCALES = {ENGLISH: "en", "zh": "zh_CN"}  # as Jupyter and Sphinx name each language
TRANSLATIONS = [language for language in LOCALES if language != ENGLISH]
EDITION = "edition"  # the key of a notebook's language in its metadata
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


def everything(language: str) -> dict[str, str]:
    """All the translations. Where two catalogues have the same words, a program's comes first."""
    known: dict[str, str] = {}
    for name in sorted(names(language), key=lambda name: name.startswith(PROGRAMS)):
        known |= current(language, name)
    return known


def translator(language: str, source: str) -> Translate:
    known = current(language, SHARED) | current(language, name_for(source))
    return lambda message: known.get(message, message)


def translate(notebook: Notebook, source: str, language: str) -> None:
    """Put the notebook that was read from `source` into `language`."""
    notebook["metadata"][EDITION] = language
    if language != ENGLISH:
        translate_notebook(notebook, translator(language, source))


@functools.cache
def compiled(language: str) -> bytes:
    """Every message as one .mo file, from which the library speaks without needing Babel."""
    catalogue = Catalog(fuzzy=False, creation_date=NO_DATE, revision_date=NO_DATE)
    for english, translated in everything(language).items():
        catalogue.add(english, translated)
    file = io.BytesIO()
    write_mo(file, catalogue)
    return file.getvalue()


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Inside this, `_` gives that language."""
    before = words.catalogue
    words.use(compiled(language))
    try:
        yield
    finally:
        words.catalogue = before
