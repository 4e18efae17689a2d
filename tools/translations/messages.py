"""Gather all the English that is to be translated, by catalogue, in the order of reading."""

import ast
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from babel.messages.extract import extract_from_file

from lessons_lib.checker import COURSE, find, load, names
from logistic_lessons import course
from logistic_lessons.catalogues import PROGRAMS, SHARED, name_for
from logistic_lessons.prose import translate_notebook
from tools.notebooks import LESSONS, PROJECT, ROOT, SOLUTIONS

from .pages import WRITTEN

CODE = {
    "checker": ["lessons_lib/checker/*.py", "lessons_lib/checker/*.toml", "notebooks/checks/*.py"],
    "controls": ["lessons_lib/*.py"],
    "folder": ["logistic_lessons/*.py"],
    "letters": ["tools/marking/*.py"],
    "site": ["tools/site/*.py", "tools/site/templates/*.html", "tools/site/templates/*.md"],
}
SHARED_FROM = 3  # notebooks. Two may well use the same few words in different senses.


def gather() -> dict[str, list[str]]:
    notebooks = {}
    for path in [*LESSONS, PROJECT, *SOLUTIONS]:
        source = path.relative_to(ROOT).as_posix()
        checks = _in_checks(COURSE / f"{path.stem}.py") if path in SOLUTIONS else []
        notebooks[name_for(source)] = list(dict.fromkeys([*_in_page(source), *checks]))
    uses = Counter(message for messages in notebooks.values() for message in messages)
    found = {SHARED: [message for message in uses if uses[message] >= SHARED_FROM]}
    for name, messages in notebooks.items():
        found[name] = [message for message in messages if uses[message] < SHARED_FROM]
    found |= {name_for(source): _in_page(source) for source in WRITTEN}
    for name, patterns in CODE.items():
        paths = [path for pattern in patterns for path in sorted(ROOT.glob(pattern))]
        found[f"{PROGRAMS}/{name}"] = [message for path in paths for message in _in_code(path)]
    found[f"{PROGRAMS}/checker"] += _names_of_results()
    return {name: list(dict.fromkeys(filter(None, messages))) for name, messages in found.items()}


def _in_page(source: str) -> list[str]:
    messages = []

    def note(message: str) -> str:
        messages.append(message)
        return message

    translate_notebook(course.read(source), note)
    return messages


def _in_checks(path: Path) -> Iterator[str]:
    """The sections' titles are left out: the checker takes those from the lessons."""
    for exercise in load(path).EXERCISES.values():
        yield from (mistake.message for mistake in getattr(exercise, "mistakes", []))
        yield from (edge.about for edge in getattr(exercise, "edges", []))
        yield from (getattr(exercise, field, "") for field in ("form", "report"))
        for example in getattr(exercise, "examples", []):  # a function is shown by its docstring
            yield from (given.__doc__ or "" for given in example if callable(given))


def _names_of_results() -> Iterator[str]:
    for name in names():
        yield from getattr(find(name), "parts", [])


def _in_code(path: Path) -> list[str]:
    source = path.read_text(encoding="utf-8")
    if path.suffix == ".toml":
        return list(tomllib.loads(source).values())
    if path.suffix != ".py":
        return [str(found[1]) for found in extract_from_file("jinja2.ext:babel_extract", path)]
    # Babel's own reader of Python passes over a call inside an f-string.
    found = []
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Call(ast.Name("_"), [ast.Constant(str(message))]):
                found.append((node.lineno, message))
    return [message for _, message in sorted(found)]
