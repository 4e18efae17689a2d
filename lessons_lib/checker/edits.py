"""The small changes to try in a learner's code. They know Python and NumPy, but no exercise."""

import ast
import difflib
import io
import itertools
import tokenize
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from .source import Definition, column, names_in

# A word or an operator may have been typed for any other in its group.
CONFUSED = [
    group.split()
    for group in [
        *("+ - *", "* / @ +", "// / %", "^ ** *", "+= -= = *= /=", "< <= > >= == !=", "& | and or"),
        *("sum mean max", "max min maximum minimum amax", "argmax max", "average sum", "var std"),
        *("log exp log1p log2 log10 ln", "logaddexp logaddexp2 maximum", "abs sign sqrt square"),
        *("dot multiply outer matmul solve", "vstack hstack column_stack array", "any all"),
        *(
            "flip fliplr flipud",
            "zeros ones empty",
            "zeros_like ones_like",
            "eye ones",
            "ceil floor",
        ),
        *("int float", "math np", "True False", "append extend", "print return", "break continue"),
        *("median mean", "if while", "elif if", "tanh cosh sinh", "combinations permutations"),
    ]
]
NUMBERS = ["0", "1", "2", "-1", "0.5", "1e-12", "700"]  # the last two are safe limits for a clip
OPTIONS = ["axis=0", "axis=1", "keepdims=True", "axis=1, keepdims=True", "dtype=float", "ddof=0"]
# What may be missing round an expression, which stands at the #. SIZE is the number of examples.
OFTEN_MISSING = ["-#", "#.T", "# / SIZE", "np.mean(#)", "np.sum(#)", "sigmoid(#)", "# * 2", "# / 2"]
SELDOM_MISSING = [
    *("#[:, None]", "np.ravel(#)", "np.array(#, float)", "1 - #", "1 + #", "# - 1", "1 / #"),
    *("np.log(#)", "np.exp(#)", "np.abs(#)", "# ** 2", "np.sqrt(#)", "np.sign(#)", "# * SIZE"),
    *("np.sum(#, 0)", "np.sum(#, 1)", "np.mean(#, 0)", "np.sum(#, 1, keepdims=True)", "len(#)"),
    *("# == 1", "# == 0", "# >= 0.5", "# >= 0", "#[0]", "#[1]", "#[1:]", "#[::-1]", "np.diag(#)"),
    *("np.linalg.inv(#)", "np.clip(#, 1e-12, 1 - 1e-12)", "np.maximum(#, 1e-12)", "range(#)"),
    *("np.nan_to_num(#)", "np.logaddexp(0, #)", "# - np.max(#, 1, keepdims=True)"),
]
# Ways in which a variable, V, may have been left out.
LEFT_OUT = ["# * V", "# + V", "# - V", "# / V", "# @ V", "V.T @ #"]


class Splice(NamedTuple):
    start: int
    end: int
    rank: int  # orders insertions at one place, so that brackets nest
    text: str


class Edit(NamedTuple):
    start: int  # the part to mark
    end: int
    splices: tuple[Splice, ...]


def applied(text: str, edits: tuple[Edit, ...]) -> str:
    for start, end, _, new in sorted((s for edit in edits for s in edit.splices), reverse=True):
        text = text[:start] + new + text[end:]
    return text


def replacing(start: int, end: int, text: str) -> Edit:
    return Edit(start, end, (Splice(start, end, 0, text),))


def wrapping(start: int, end: int, before: str, after: str) -> Edit:
    return Edit(start, end, (Splice(start, start, -end, before), Splice(end, end, -start, after)))


class Editor:
    """Lists the edits of a text. `size` is code for the number of examples."""

    def __init__(self, text: str, size: str, constants: list[str], known: list[str]) -> None:
        self.text, self.size, self.known = text, size, known
        self.numbers = list(dict.fromkeys(NUMBERS + constants))
        self.lines = text.split("\n")
        self.line_starts = [0, *itertools.accumulate(len(line) + 1 for line in self.lines)]
        tops = [top.body[0] if isinstance(top, ast.If) else top for top in ast.parse(text).body]
        self.functions = [
            f for top in tops if isinstance(f := getattr(top, "value", top), Definition)
        ]
        self.tokens = list(tokenize.generate_tokens(io.StringIO(text).readline))

    def likely(self) -> Iterator[Edit]:
        """Changes to what is written. They come first, since they mark a slip most exactly."""
        yield from self._tokens()
        for kind in (self._structure, self._brackets, self._names, self._statements):
            for function in self.functions:
                yield from kind(function)
        for function in self.functions:
            unused = [name for name in _variables(function) if name not in names_in(function)]
            yield from self._missing(function, OFTEN_MISSING + _left_out(unused))

    def unlikely(self) -> Iterator[Edit]:
        for function in self.functions:
            used = [name for name in _variables(function) if name in names_in(function)]
            yield from self._missing(function, SELDOM_MISSING + _left_out(used))

    def span(self, node: Any) -> tuple[int, int]:
        ends = (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)
        start, end = (self.line_starts[n - 1] + column(self.lines[n - 1], at) for n, at in ends)
        return start, end

    def code(self, node: Any) -> str:
        return self.text[slice(*self.span(node))]

    def _place(self, token: tokenize.TokenInfo) -> int:
        return self.line_starts[token.start[0] - 1] + token.start[1]

    def _tokens(self) -> Iterator[Edit]:
        for token in self.tokens:
            others = [word for group in CONFUSED if token.string in group for word in group]
            if token.type == tokenize.NUMBER:
                others = self.numbers
            for other in dict.fromkeys(others):
                if other != token.string:
                    yield replacing(start := self._place(token), start + len(token.string), other)

    def _names(self, function: Definition) -> Iterator[Edit]:
        variables = _variables(function)
        for node in _values(function):
            if isinstance(node, ast.Name | ast.Constant):
                for other in [*variables, self.size]:
                    yield replacing(*self.span(node), other)
        for part in ast.walk(function):
            if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
                yield from (replacing(*self.span(part), other) for other in variables)
            elif isinstance(part, ast.Name) and part.id not in variables:
                for other in difflib.get_close_matches(part.id, self.known) + [f"np.{part.id}"]:
                    yield replacing(*self.span(part), other)
            elif isinstance(part, ast.Attribute) and not hasattr(np.ndarray, part.attr):
                end = self.span(part)[1]
                for other in (
                    [] if hasattr(np, part.attr) else difflib.get_close_matches(part.attr, dir(np))
                ):
                    yield replacing(end - len(part.attr), end, other)

    def _structure(self, function: Definition) -> Iterator[Edit]:
        """Drop a part of an expression, exchange two of its parts, or add an option to a call."""
        for node in _values(function):
            start, end = self.span(node)
            parts = _operands(node)
            for part in parts:
                yield replacing(start, end, f"({self.code(part)})")
            for one, other in itertools.combinations(parts, 2):
                yield self._exchanged(one, other)
            if isinstance(node, ast.Attribute):  # a method that is never called
                yield replacing(start, end, self.code(node) + "()")
            if isinstance(node, ast.Call):
                comma = ", " if node.args or node.keywords else ""
                for option in OPTIONS:
                    yield Edit(start, end, (Splice(end - 1, end, 0, f"{comma}{option})"),))
                if len(node.args) > 1:  # np.zeros(2, 2) for np.zeros((2, 2))
                    yield wrapping(
                        self.span(node.args[0])[0], self.span(node.args[-1])[1], "(", ")"
                    )
                for extra in [*node.args[1:], *node.keywords]:
                    first, last = self.span(extra)
                    before = self.text[:first].rstrip(", \n")
                    yield Edit(first, last, (Splice(len(before), last, 0, ""),))
        for target in ast.walk(function):
            if isinstance(target, ast.Tuple) and isinstance(target.ctx, ast.Store):
                yield self._exchanged(target.elts[0], target.elts[-1])

    def _exchanged(self, one: ast.AST, other: ast.AST) -> Edit:
        first = Splice(*self.span(one), 0, f"({self.code(other)})")
        second = Splice(*self.span(other), 0, f"({self.code(one)})")
        return Edit(min(first, second).start, max(first, second).end, (first, second))

    def _brackets(self, function: Definition) -> Iterator[Edit]:
        """Add a pair of brackets, take one away, or move one end of a pair."""
        for whole in _wholes(function):
            first, last = self.span(whole)
            spans = {self.span(node) for node in ast.walk(whole) if isinstance(node, ast.expr)}
            inside = [(self._place(t), t.string) for t in self.tokens if t.string in ("(", ")")]
            pairs, open_ = [], []
            for at, bracket in inside:
                if bracket == "(":
                    open_.append(at)
                elif first <= (opening := open_.pop()) and at < last:
                    pairs.append((opening, at + 1))
            starts, ends = (sorted(set(side)) for side in zip(*spans, *pairs))
            for start, end in itertools.product(starts, ends):
                if start < end and (start, end) not in spans and _balanced(self.text[start:end]):
                    yield wrapping(start, end, "(", ")")
            for start, end in pairs:
                no_start, no_end = Splice(start, start + 1, 0, " "), Splice(end - 1, end, 0, "")
                yield Edit(start, end, (no_start, no_end))
                for at in ends:
                    if at > start and at not in (end - 1, end):
                        yield Edit(start, max(at, end), (no_end, Splice(at, at, 0, ")")))
                for at in starts:
                    if at < end and at not in (start, start + 1):
                        yield Edit(min(at, start), end, (no_start, Splice(at, at, 0, "(")))

    def _statements(self, function: Definition) -> Iterator[Edit]:
        """Delete a statement, return it, stop it working in place, or move it."""
        statements = [
            n for n in ast.walk(function) if isinstance(n, ast.stmt) and n is not function
        ]
        for node in statements:
            (start, end), code = self.span(node), self.code(node)
            yield replacing(start, end, "pass")
            if isinstance(node, ast.Expr):
                yield replacing(start, end, f"return {code}")
            elif isinstance(node, ast.Assign):
                yield replacing(start, end, f"return {self.code(node.value)}")
            elif isinstance(node, ast.AugAssign):
                change = ast.unparse(ast.BinOp(node.target, node.op, node.value))
                yield replacing(start, end, f"{self.code(node.target)} = {change}")
            if hasattr(node, "body"):
                continue
            for other in statements:
                (first, last), indent = (
                    self.span(other),
                    "\n" + self.lines[other.lineno - 1][: other.col_offset],
                )
                for new in (
                    Splice(first, first, 0, code + indent),
                    Splice(last, last, 0, indent + code),
                ):
                    if other is not node:
                        yield Edit(start, end, (Splice(start, end, 0, "pass"), new))

    def _missing(self, function: Definition, templates: list[str]) -> Iterator[Edit]:
        spans = [self.span(node) for node in _values(function) if not isinstance(node, ast.Tuple)]
        for template, (start, end) in itertools.product(templates, spans):
            before, after = template.replace("SIZE", self.size).split("#", 1)
            yield wrapping(
                start, end, f"({before}(", f"){after.replace('#', self.text[start:end])})"
            )


def _variables(function: Definition) -> list[str]:
    parameters = [node.arg for node in ast.walk(function) if isinstance(node, ast.arg)]
    return list(dict.fromkeys(parameters + names_in(function, ast.Store)))


def _left_out(variables: list[str]) -> list[str]:
    return [template.replace("V", name) for template in LEFT_OUT for name in variables]


def _wholes(function: Definition) -> list[ast.expr]:
    """The outermost expression of each statement, but for docstrings and prints."""
    if isinstance(function, ast.Lambda):
        return [function.body]
    statements = [node for node in ast.walk(function) if isinstance(node, ast.stmt)]
    return [
        part
        for statement in statements
        for part in ast.iter_child_nodes(statement)
        if isinstance(part, ast.expr)
        and not ast.unparse(statement).startswith(("'", '"', "print("))
    ]


def _values(function: Definition) -> list[ast.expr]:
    """The expressions that stand for values, and not for functions, modules or targets."""
    nodes = [node for whole in _wholes(function) for node in ast.walk(whole)]
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    return [
        node
        for node in nodes
        if isinstance(node, ast.expr)
        and not isinstance(getattr(node, "ctx", None), ast.Store)
        and not isinstance(node, ast.Slice)
        and node not in called
        and getattr(node, "id", "") not in ("np", "math", "model")
    ]


def _operands(node: ast.expr) -> list[ast.expr]:
    if isinstance(node, ast.Call):
        owner = getattr(node.func, "value", None)
        return (
            node.args if owner is None or getattr(owner, "id", "") == "np" else [owner, *node.args]
        )
    return [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]


def _balanced(code: str) -> bool:
    depths = list(itertools.accumulate((c in "([") - (c in ")]") for c in code))
    return min(depths) >= 0 == depths[-1]
