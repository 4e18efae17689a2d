"""The small changes to try in a learner's code. They know Python and NumPy, but no exercise."""

import ast
import io
import itertools
import re
import tokenize
from collections.abc import Iterable, Iterator
from typing import Any

from .source import Definition, column, names_in
from .splices import Edit, Span, Splice, replacing, wrapping

# Any word or operator may have been typed for another on its line. No * becomes **, since a huge
# power of an integer cannot be interrupted.
CONFUSED = """
    + - *
    * / @ +
    // / %
    ^ **
    += -= = *= /=
    < <= > >= == !=
    & | and or
    sum mean max
    max min maximum minimum
    log exp log1p log2 log10 ln
    abs sign sqrt square
    dot multiply outer solve
    vstack hstack column_stack array
    flip fliplr flipud
    zeros ones empty
    zeros_like ones_like
    var std median mean
    int float
    math np
    round np.ceil
    sigmoid np.exp
    True False
    print return
"""
NUMBERS = ["0", "1", "2", "-1", "0.5", "1e-12", "np.e"]
OPTIONS = ["axis=0", "axis=1", "keepdims=True", "axis=1, keepdims=True", "dtype=float"]
IN_PLACE_OF_A_CALL = ["-#", "#.T", "# / M"]
SLICES = ["1:", ":-1", "::-1", ":"]
# What an expression, #, may need to become, likeliest first. V is any of the function's variables,
# K any number in the reference, and M the number of examples.
REWRITES = """
    V; M; -#; #.T; # / M; # * 2; len(V); # * V; # + V; # + 1; # - 1; # / 2; # * K; # >= 0; 0
    np.sum(#); np.mean(#); sigmoid(#); #[:, None]; np.ravel(#); np.array(#, float); # == 1; #[V]
    1 - #; 1 / #; # - V; # / V; # / K; np.log(#); np.exp(#); # ** 2; np.abs(#); np.sqrt(#); # * M
    # - np.max(#, 1, keepdims=True); np.sum(#, 1, keepdims=True); np.sum(#, 0); np.sum(#, 1)
    np.sign(#); # @ V; V.T @ #; np.mean(#, 0); len(#); # == 0; # >= 0.5; #[0]; #[1]; #[1:]; #[::-1]
    np.diag(#); np.linalg.inv(#); np.clip(#, 1e-12, 1 - 1e-12); np.maximum(#, 1e-12); # ** 2 / 2
    np.logaddexp(0, #); #[:, V]; np.sum(V, 0); # / len(V)
"""
GENTLE = {"+", "-", "+=", "-=", "sum", "mean", "-#", "#.T", "#[:, None]"}
GENTLE_FOR_A_COUNT = {"# + 1", "# - 1"}
_SCALING = re.compile(r"# [*/] ([\d.]+|len\(\w+\))")


def in_turn(*streams: Iterable) -> Iterator:
    return filter(None, itertools.chain.from_iterable(itertools.zip_longest(*streams)))


class Editor:
    """Lists the edits of a text that holds functions. `size` is code for the number of examples."""

    def __init__(self, text: str, size: str, constants: list[str]) -> None:
        self.text, self.size, self.constants = text, size, constants
        self.lines = text.split("\n")
        self.line_starts = [0, *itertools.accumulate(len(line) + 1 for line in self.lines)]
        tree = ast.parse(text)
        parameters = [node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)]
        self.variables = parameters + names_in(tree, ast.Store)
        self.nodes = list(_working_parts(tree))
        self.statements = [node for node in self.nodes if isinstance(node, ast.stmt)]
        called = [node.func for node in self.nodes if isinstance(node, ast.Call)]
        self.values: list[Any] = [
            node for node in self.nodes if _is_value(node) and node not in called
        ]
        self.tokens = [
            (self.line_starts[token.start[0] - 1] + token.start[1], token.string)
            for token in tokenize.generate_tokens(io.StringIO(text).readline)
        ]

    def span(self, node: Any) -> Span:
        ends = (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)
        start, end = (self.line_starts[n - 1] + column(self.lines[n - 1], at) for n, at in ends)
        return start, end

    def code(self, node: ast.AST) -> str:
        return self.text[slice(*self.span(node))]

    def remoteness(self, span: Span) -> tuple[bool, int]:
        """Ranks last what can be bent to hide a slip: a bare variable, and an early value."""
        return self.text[slice(*span)] in self.variables, self.text.count("\n", span[0])

    def retypings(self) -> list[Edit]:
        """Larger changes to what is written. The kinds take turns, so that none is starved."""
        return list(
            in_turn(self._parts(), self._steps(), self._calls(), self._brackets(), self._idioms())
        )

    def rewrites(self) -> list[str]:
        """Formulas in #, each of which could stand in place of any value."""
        formulas = [
            formula.strip().replace("M", self.size).replace("K", number).replace("V", variable)
            for formula in re.split("[;\n]", REWRITES.strip())
            for variable in (self.variables if "V" in formula else [""])
            for number in (self.constants if "K" in formula else [""])
        ]
        return list(dict.fromkeys(formulas))

    def rewritten(self, start: int, end: int, formula: str, is_count: bool) -> Edit:
        if "#" not in formula:
            return replacing(start, end, formula)
        before, after = formula.split("#", 1)
        after = after.replace("#", self.text[start:end])
        gentle = formula in GENTLE or bool(_SCALING.fullmatch(formula))
        gentle = gentle or (is_count and formula in GENTLE_FOR_A_COUNT)
        return wrapping(start, end, f"({before}(", f"){after})", gentle)

    def words(self) -> Iterator[Edit]:
        """One operator, function or number for another."""
        groups = [group.split() for group in CONFUSED.splitlines()]
        for start, word in self.tokens:
            others = [other for group in groups if word in group for other in group]
            for other in dict.fromkeys(NUMBERS + self.constants if word[:1].isdigit() else others):
                if other != word:
                    gentle = {word, other} <= GENTLE or other in self.constants
                    yield replacing(start, start + len(word), other, gentle)

    def _parts(self) -> Iterator[Edit]:
        """Keep just one part of an expression, exchange two, or take another slice."""
        for node in self.nodes:
            if isinstance(node, ast.Slice):
                yield from (replacing(*self.span(node), other) for other in SLICES)
            if node in self.values and isinstance(node, ast.Subscript):
                first = self.span(node.slice)[0]
                yield Edit(*self.span(node), (Splice(first, first, 0, ":, "),))
            if node in self.values:
                yield from self._kept(node)
            if node in self.values or isinstance(node, ast.Tuple):
                for one, other in itertools.combinations(_operands(node), 2):
                    yield self._rearranged([one, other], [other, one])

    def _kept(self, node: ast.AST) -> Iterator[Edit]:
        """An operand alone; that of a call may need a simpler operation in the call's place."""
        parts, (start, end) = _operands(node), self.span(node)
        if isinstance(node, ast.BinOp) and isinstance(node.left, ast.BinOp):
            parts.append(node.left.left)  # two stray factors or terms
        formulas = ["#", *IN_PLACE_OF_A_CALL] if isinstance(node, ast.Call) else ["#"]
        for formula, (first, last) in itertools.product(formulas, map(self.span, parts)):
            before, after = formula.replace("M", self.size).split("#")
            around = Splice(start, first, 0, f"({before}("), Splice(last, end, 0, f"){after})")
            yield Edit(start, end, around)

    def _rearranged(self, old: list[ast.expr], new: list[ast.expr]) -> Edit:
        splices = [Splice(*self.span(a), 0, self.code(b)) for a, b in zip(old, new)]
        return Edit(min(splices).start, max(splices).end, tuple(splices))

    def _calls(self) -> Iterator[Edit]:
        """Multiply in place of calling, add an option, or put the arguments in order."""
        for node in filter(lambda node: isinstance(node, ast.Call), self.values):
            start, end = self.span(node)
            if self.code(node.func) in self.variables or not hasattr(node.func, "ctx"):
                yield wrapping(*self.span(node.func), "", " * ")  # p(1 - p)
            given = [*node.args, *node.keywords]
            first = self.span(given[-1])[0] if node.keywords else start
            for option in OPTIONS:
                added = Splice(end - 1, end, 0, f"{', ' * bool(given)}{option})")
                yield Edit(first, end, (added,), gentle=True)
            if len(node.args) > 2 and all(self.code(arg) in self.variables for arg in node.args):
                in_order = sorted(node.args, key=lambda arg: self.variables.index(self.code(arg)))
                yield self._rearranged(node.args, in_order)

    def _idioms(self) -> Iterator[Edit]:
        """Code that reads well aloud, but means something else to Python or NumPy."""
        for node in self.nodes:
            match node:
                case ast.BoolOp(values=[ast.Compare(left=left, ops=[ast.Eq()]), other]):
                    yield wrapping(*self.span(other), f"{self.code(left)} == ", "")  # a == 1 or 2
                case ast.Assign(targets=[first, second], value=value):  # one array, two names
                    text = "; ".join(
                        f"{self.code(t)} = {self.code(value)}" for t in (first, second)
                    )
                    yield replacing(*self.span(node), text)
                case ast.BinOp(left=left, op=ast.MatMult() | ast.Mult(), right=right):
                    yield replacing(
                        *self.span(node), f"np.outer({self.code(left)}, {self.code(right)})"
                    )
                case ast.Call(
                    func=outer, args=[ast.Call(func=inner), *_]
                ):  # sum of log, log of sum
                    yield self._rearranged([outer, inner], [inner, outer])

    def _brackets(self) -> Iterator[Edit]:
        """Add a pair of brackets, take one away, or move a closing bracket."""
        pairs, opened = [], []
        for at, word in self.tokens:
            if word == "(":
                opened.append(at)
            elif word == ")":
                pairs.append((opened.pop(), at + 1))
        parts = (part for node in self.statements for part in ast.iter_child_nodes(node))
        for whole in filter(lambda part: isinstance(part, ast.expr), parts):
            first, last = self.span(whole)
            own = [(start, end) for start, end in pairs if first <= start and end <= last]
            spans = {self.span(node) for node in ast.walk(whole) if isinstance(node, ast.expr)}
            starts, ends = (sorted(set(side)) for side in zip(*spans, *own))
            for start, end in itertools.product(starts, ends):
                if start < end and (start, end) not in spans and _balanced(self.text[start:end]):
                    yield wrapping(start, end, "(", ")")
            for start, end in own:
                no_start, no_end = Splice(start, start + 1, 0, " "), Splice(end - 1, end, 0, "")
                yield Edit(start, end, (no_start, no_end))
                for at in (at for at in ends if at > start and at not in (end - 1, end)):
                    yield Edit(start, max(at, end), (no_end, Splice(at, at, 0, ")")))

    def _steps(self) -> Iterator[Edit]:
        """Delete a statement, keep its value, stop it working in place, or move it."""
        inner = [node for node in self.statements if node.col_offset]
        simple = [node for node in inner if not isinstance(node, Definition)]
        for node in simple:
            (start, end), code = self.span(node), self.code(node)
            yield replacing(start, end, "pass")
            if isinstance(node, ast.Expr):
                used = [name for name in self.variables if name in names_in(node)]
                yield from (wrapping(start, end, f"{name} = ", "") for name in used)
            elif isinstance(node, ast.AugAssign):
                change = ast.unparse(ast.BinOp(node.target, node.op, node.value))
                yield replacing(start, end, f"{self.code(node.target)} = {change}")
            for other in simple:
                first, last = self.span(other)
                indent = "\n" + self.lines[other.lineno - 1][: other.col_offset]
                moved = code.replace("\n" + " " * node.col_offset, indent)
                places = [
                    Splice(first, first, 0, moved + indent),
                    Splice(last, last, 0, indent + moved),
                ]
                for new in places if not start <= first < end else []:
                    splices = Splice(start, end, 0, "pass"), new
                    yield Edit(start, end, splices, gentle=isinstance(node, ast.Return))


def _working_parts(node: ast.AST) -> Iterator[ast.AST]:
    """Every node but docstrings, messages and prints, which cannot be at fault."""
    for child in ast.iter_child_nodes(node):
        value = child.value if isinstance(child, ast.Expr) else child
        is_text = isinstance(value, ast.Constant) and isinstance(value.value, str)
        is_print = getattr(getattr(value, "func", None), "id", None) == "print"
        if not (is_text or is_print or isinstance(value, ast.JoinedStr)):
            yield child
            yield from _working_parts(child)


def _is_value(node: ast.AST) -> bool:
    """Whether the node can be put in brackets and still mean the same."""
    stored = isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
    odd = isinstance(node, ast.Slice | ast.Starred | ast.Tuple | ast.Lambda)
    return isinstance(node, ast.expr) and not stored and not odd


def _operands(node: ast.AST) -> list[ast.expr]:
    if isinstance(node, ast.Call):
        owner = getattr(node.func, "value", None)
        return (
            node.args if owner is None or getattr(owner, "id", "") == "np" else [owner, *node.args]
        )
    return [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]


def _balanced(code: str) -> bool:
    depths = list(itertools.accumulate((c in "([") - (c in ")]") for c in code))
    return min(depths) >= 0 == depths[-1]
