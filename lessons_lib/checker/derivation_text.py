"""Turn a line of mathematics, as people type it, into syntax trees. Nothing here runs it."""

import ast
import re
import unicodedata
from typing import Any

from lessons_lib.language import _

BY = "by__"  # the derivative of u with respect to z becomes `by__z ** u`, which binds as d/dz does
SIGNS = str.maketrans("−–—×·⋅∗⊙÷{}∂’′", "---*****/()d''")
GREEK = {"σ": "sigmoid", "λ": "l2", "η": "lr", "θ": "theta"}
SPELLINGS = [
    (r"\b(np|numpy|math|model)\.", ""),
    (r"\blambda\b", "l2"),
    (r"\bln\b", "log"),
    (r"sigmoid\s*(?=\(1\s*-\s*sigmoid\s*\))", "sigmoid * "),  # σ(1 - σ) is no call
    (r"\b([A-Za-z])_(?=\d)", r"\1"),  # X_1 is X1
    (r"\^(T\b|⊤)", ".T"),
    (r"\^", "**"),
    (r"\b(axis|keepdims)\s+=", r"\1="),
    (r"\b(\w+)'\((\w+)\)", rf"({BY}\2 ** \1(\2))"),  # sigmoid'(z)
    (r"\b(\w+)'(?!\()", rf"({BY}z ** \1)"),  # p'
    (r"\bd\s*/\s*d(\w+)\s*(?=\w*[(\[])", rf"{BY}\1 ** "),  # d/dz (...)
    (r"\bd\s*(\w*\([^=]*?\))\s*/\s*d(\w+)", rf"({BY}\2 ** \1)"),  # d(...)/dz
    (r"\bd ?(\w+?)\s*[/_]\s*d(\w+)", rf"({BY}\2 ** \1)"),  # dl/dp
]


class Unreadable(Exception):
    """A line has no value. The message is for the learner."""


def as_python(line: str) -> str:
    line = re.sub("[⁻⁰¹²³⁴-⁹]+", r"**(\g<0>)", line).replace("ᵀ", ".T")
    line = unicodedata.normalize("NFKC", line).translate(SIGNS)
    for pattern, spelling in [*GREEK.items(), *SPELLINGS]:
        line = re.sub(pattern, spelling, line)
    return line


def sides(line: str) -> list[ast.expr]:
    """The expressions between the equals signs of a line."""
    parts = [part.strip() for part in re.split("(?<!axis)(?<!keepdims)=", as_python(line))]
    try:
        return [_OneForm().visit(ast.parse(part, mode="eval").body) for part in parts if part]
    except (SyntaxError, ValueError, MemoryError):  # the last is for very deep nesting
        raise Unreadable(
            _("It cannot be read. Check that its brackets pair up, and that each product has a *.")
        ) from None


def as_typed(node: ast.expr) -> str:
    """A tree as text again, for a message."""
    text = re.sub(rf"{BY}(\w+) \*\* (\w+)\b(?![(.\[]| \*\*)", r"d\2/d\1", ast.unparse(node))
    return re.sub(rf"{BY}(\w+) \*\*", r"d/d\1", text)


class _OneForm(ast.NodeTransformer):
    """Give one form to what NumPy, or handwriting, can say in several ways."""

    def visit(self, node: ast.AST) -> Any:
        match self.generic_visit(node):
            case ast.List([inside]):
                return inside
            case ast.Call(ast.Attribute(owner, method), arguments, options):
                return self.visit(ast.Call(ast.Name(method), [owner, *arguments], options))
            case ast.Call(ast.Name("dot" | "matmul"), [left, right]):
                return ast.BinOp(left, ast.MatMult(), right)
            case ast.Call(ast.Name("transpose"), [matrix]):
                return ast.Attribute(matrix, "T")
        return node
