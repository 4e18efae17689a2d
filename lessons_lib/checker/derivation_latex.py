"""Typeset a syntax tree that has been evaluated, so that the learner sees how it was read."""

import ast
import re

from .derivation_text import BY

SUM, ENTRYWISE, PRODUCT, FRACTION, POWER, ATOM = range(6)  # how tightly each one holds together
SYMBOLS = {"sigmoid": r"\sigma", "l": r"\ell", "l2": r"\lambda", "lr": r"\eta", "theta": r"\theta"}


def latex(node: ast.expr, arrays: set[ast.expr], at_least: int = SUM) -> str:
    """In brackets, if it holds together less tightly than its place needs."""
    text, tightness = _typeset(node, arrays)
    return text if tightness >= at_least else rf"\left({text}\right)"


def _typeset(node: ast.expr, arrays: set[ast.expr]) -> tuple[str, int]:
    def part(child: ast.expr, at_least: int = SUM) -> str:
        return latex(child, arrays, at_least)

    match node:
        case ast.Constant(number):
            return rf"\text{{{number!r}}}", ATOM
        case ast.Name(name):
            return _symbol(name), ATOM
        case ast.BinOp(ast.Name(name), ast.Pow(), inside) if name.startswith(BY):
            below = rf"{{\partial {_symbol(name.removeprefix(BY))}}}"
            if isinstance(inside, ast.Name):
                return rf"\frac{{\partial {part(inside)}}}{below}", FRACTION
            return rf"\frac{{\partial}}{below}\left[{part(inside)}\right]", FRACTION
        case ast.BinOp(left, ast.Add() | ast.Sub() as sign, right):
            between = "+" if isinstance(sign, ast.Add) else "-"
            return f"{part(left)} {between} {part(right, ENTRYWISE)}", SUM
        case ast.BinOp(left, ast.Mult(), right) if {left, right} <= arrays:
            is_run = isinstance(left, ast.BinOp) and isinstance(left.op, ast.Mult)
            first = part(left, ENTRYWISE if is_run else FRACTION)
            return rf"{first} \odot {part(right, FRACTION)}", ENTRYWISE
        case ast.BinOp(ast.UnaryOp(ast.USub(), left), ast.Mult() | ast.Div() as sign, right):
            return f"-{part(ast.BinOp(left, sign, right), ENTRYWISE)}", SUM
        case ast.BinOp(left, ast.Mult() | ast.MatMult() as sign, right):
            between = r"\," if isinstance(sign, ast.MatMult) and node in arrays else r"\cdot"
            return f"{part(left, PRODUCT)} {between} {part(right, FRACTION)}", PRODUCT
        case ast.BinOp(top, ast.Div(), bottom):
            return rf"\frac{{{part(top)}}}{{{part(bottom)}}}", FRACTION
        case ast.BinOp(base, ast.Pow(), exponent):
            return f"{part(base, ATOM)}^{{{part(exponent)}}}", POWER
        case ast.UnaryOp(sign, inside):
            return ("-" if isinstance(sign, ast.USub) else "+") + part(inside, ENTRYWISE), SUM
        case ast.Attribute(matrix, "T"):
            return rf"{part(matrix, ATOM)}^\top", POWER
        case ast.Subscript(array, index):
            return rf"{part(array, ATOM)}\texttt{{[{ast.unparse(index).strip('()')}]}}", POWER
        case ast.Call(ast.Name("exp"), [exponent]):
            return f"e^{{{part(exponent)}}}", POWER
        case ast.Call(ast.Name(name), arguments, keywords):
            options = [rf"\texttt{{{ast.unparse(keyword)}}}" for keyword in keywords]
            listed = ", ".join([*map(part, arguments), *options])
            return rf"{_symbol(name)}\!\left({listed}\right)", ATOM
    return rf"\texttt{{{ast.unparse(node)}}}", ATOM


def _symbol(name: str) -> str:
    if name in SYMBOLS or re.fullmatch("d?[A-Za-z]", name):
        return SYMBOLS.get(name, name)
    if lettered := re.fullmatch(r"([A-Za-z])(?:_|(?=\d))([A-Za-z\d]+)", name):
        return rf"{lettered[1]}_{{\mathrm{{{lettered[2]}}}}}"
    return r"\mathrm{" + name.replace("_", r"\_") + "}"
