"""Where the notebooks are, and what their taught cells and line links should hold."""

import ast
import functools
import hashlib
import importlib
import inspect
import os
import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode

ROOT = Path(__file__).resolve().parent.parent
LESSONS = sorted((ROOT / "notebooks").glob("[0-9][0-9]_*.ipynb"))
SOLUTIONS = sorted((ROOT / "notebooks" / "solutions").glob("[0-9][0-9]_*.ipynb"))
PROJECT = ROOT / "notebooks" / "project.ipynb"
NUMBERED_ROW = re.compile(r"^\| *\((\d+\.\d+)\) *\|(.*?)\|", re.MULTILINE)
CITATION = re.compile(r"\b[Ll]ines? (?:\(\d+\.\d+\)(?:, | and | to )?)+")


def read(path: Path) -> NotebookNode:
    return nbformat.read(path, as_version=4)


def taught_source(name: str) -> str:
    """The library's `module.function` as a lesson shows it: no decorators and no annotations."""
    module, function = name.rsplit(".", 1)
    source = inspect.getsource(getattr(importlib.import_module(f"lessons_lib.{module}"), function))
    definition = ast.parse(source).body[0]
    assert isinstance(definition, ast.FunctionDef)
    for argument in definition.args.args:
        argument.annotation = None
    body = source.splitlines()[definition.body[0].lineno - 1 :]
    return "\n".join([f"def {function}({ast.unparse(definition.args)}):", *body])


@functools.cache
def numbered_lines() -> dict[str, tuple[Path, str]]:
    """The lesson and the cell id of each numbered line."""
    return {
        number: (lesson, cell.id)
        for lesson in LESSONS
        for cell in read(lesson).cells
        for number, _ in NUMBERED_ROW.findall(cell.source)
    }


def with_line_links(text: str, folder: Path) -> str:
    """Markdown in which each "line (3.18)" links to that line, from a notebook in `folder`."""

    def link(number: re.Match[str]) -> str:
        if number[1] not in numbered_lines():
            raise SystemExit(f"Line {number[0]} is cited, but no lesson has it.")
        lesson, cell_id = numbered_lines()[number[1]]
        address = Path(os.path.relpath(lesson, folder)).as_posix()
        return f"[{number[0]}]({address}#cell-id={cell_id})"

    unlinked = re.sub(r"\[(\(\d+\.\d+\))\]\(.*?\)", r"\1", text)
    return CITATION.sub(lambda cited: re.sub(r"\((\d+\.\d+)\)", link, cited[0]), unlinked)


def fingerprint(source: str) -> str:
    return hashlib.sha256(source.encode()).hexdigest()[:12]
