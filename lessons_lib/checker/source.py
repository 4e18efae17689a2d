"""Read a learner's function and its helpers, and rebuild them apart from the learner's own."""

import ast
import contextlib
import copy
import inspect
import linecache
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from .. import model
from .running import loop_guard
from .splices import Edits, applied

Definition = ast.FunctionDef | ast.Lambda
ANSWER = "_answer_"
LIBRARIES = ("lessons_lib", "numpy", "scipy", "sklearn")
# Code that uses these reaches outside the function, so it is not run thousands of times.
OUTSIDE = {"open", "input", "display", "plt", "sns", "os", "get_ipython", "globals", "__main__"}


class Line(NamedTuple):
    function: str
    number: int  # in the learner's cell or file
    text: str


def definition(function: Any) -> Definition | None:
    """The syntax tree of a learner's function, or None if its source cannot be read."""
    function = inspect.unwrap(function)
    if (
        not isinstance(function, FunctionType)
        or str(function.__module__).split(".")[0] in LIBRARIES
    ):
        return None
    code = function.__code__
    try:
        tree = ast.parse("".join(linecache.getlines(code.co_filename)))
    except SyntaxError:
        return None
    # The starts of its instructions tell apart two lambdas on one line.
    starts = {(line, column) for line, _, column, _ in code.co_positions()}
    found = [
        node
        for node in ast.walk(tree)
        if isinstance(node, Definition)
        and getattr(node, "name", "<lambda>") == code.co_name
        and _first_line(node) == code.co_firstlineno
        and (
            isinstance(node, ast.FunctionDef) or (node.body.lineno, node.body.col_offset) in starts
        )
    ]
    return found[0] if found else None


def _first_line(node: Definition) -> int:
    return min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])


def names_in(tree: ast.AST, use: type = ast.Load) -> list[str]:
    names = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    return list(dict.fromkeys(name.id for name in names if isinstance(name.ctx, use)))


def is_stub(function: Callable) -> bool:
    """Whether nothing has been written but a docstring and a raise, so far as can be seen."""
    node = definition(function)
    body = node.body[bool(ast.get_docstring(node)) :] if isinstance(node, ast.FunctionDef) else []
    return all(isinstance(statement, ast.Raise | ast.Pass) for statement in body)


class Program:
    """One text that holds a function and its helpers, with each column where the learner put it."""

    def __init__(self, function: Callable) -> None:
        self.rows: list[tuple[str, Line | None]] = []  # a row of our own making has no Line
        self.variables: dict[str, Any] = {}
        self.shared: dict[str, Any] = {}  # modules, classes and other people's functions
        self.mentioned = {ANSWER}
        self._add(ANSWER, function)
        self.text = "\n".join(row for row, _ in self.rows) + "\n"
        self.can_be_edited = bool(self.rows) and not self.mentioned & OUTSIDE
        # An edit may need these. One that the learner mentions but lacks must stay undefined.
        spare = {"np": np, "sigmoid": model.sigmoid}
        self.shared |= {name: spare[name] for name in spare.keys() - self.mentioned}

    def _add(self, name: str, value: Any) -> None:
        node = definition(value) if callable(value) else None
        if node is None:
            if isinstance(value, ModuleType) or callable(value):
                self.shared[name] = value
            else:
                self.variables[name] = value
            return
        function = inspect.unwrap(value)
        self._add_rows(name, node, linecache.getlines(function.__code__.co_filename))
        visible = dict(function.__globals__)
        for free, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):
            with contextlib.suppress(ValueError):  # not assigned yet
                visible[free] = cell.cell_contents
        for used in names_in(node) + names_in(node, ast.Store):
            if used not in self.mentioned and used not in function.__code__.co_varnames:
                self.mentioned.add(used)
                if visible.get(used) is value:
                    self.rows.append((f"{used} = {name}", None))
                elif used in visible:
                    self._add(used, visible[used])

    def _add_rows(self, name: str, node: Definition, lines: list[str]) -> None:
        first, own_name = _first_line(node), getattr(node, "name", "lambda")
        texts = [text.rstrip("\r\n") for text in lines[first - 1 : node.end_lineno]]
        code = list(texts)
        if isinstance(node, ast.Lambda):
            code[-1] = code[-1][: column(code[-1], node.end_col_offset or 0)]
            start = column(code[0], node.col_offset)
            code[0] = " " * start + code[0][start:]
            before, after = f"{name} = (", ")"
        else:
            before, after = "if True:" if node.col_offset else "", f"{name} = {own_name}"
        origins = [Line(own_name, first + k, text) for k, text in enumerate(texts)]
        self.rows += [(before, None), *zip(code, origins), (after, None)]

    def locate(self, offset: int) -> tuple[Line | None, int]:
        """The learner's line and the column for a place in the text."""
        start = self.text.rfind("\n", 0, offset) + 1
        return self.rows[self.text.count("\n", 0, offset)][1], offset - start

    def build(self, edits: Edits, **extra: Any) -> Callable:
        """The function with these edits, and with its own copies of global variables."""
        names = self.shared | copy.deepcopy(self.variables) | extra
        with loop_guard(names):  # decorators and default values run here
            exec(applied(self.text, edits), names)
        return names[ANSWER]


def column(line: str, byte: int) -> int:
    """A column in characters, where `ast` counts UTF-8 bytes."""
    return len(line.encode()[:byte].decode(errors="ignore"))
