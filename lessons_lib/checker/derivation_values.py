"""Work out the value of a syntax tree, with a bound on the time and the memory that it takes."""

import ast
from collections.abc import Callable
from typing import Any

import numpy as np

from lessons_lib.language import _

from .derivation_text import BY, Unreadable, as_typed

MOST_STEPS = 100_000  # under half a second; a line with a Hessian takes a few thousand
MOST_ENTRIES = 500  # in one array; the examples have a few rows and columns
NUDGE = 1e-4  # central differences then give five digits even of a second derivative


def _shape(*sizes: Any) -> list[int]:
    shape = np.ravel(sizes)
    if not np.prod(np.maximum(shape, 1)) <= MOST_ENTRIES:
        raise OverflowError
    return [int(size) for size in shape]


OPERATORS: dict[type, Callable] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.MatMult: np.matmul,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
}
NUMPY = "exp log log1p logaddexp sqrt square power abs tanh sum mean outer diag trace"
FUNCTIONS: dict[str, Callable] = {name: getattr(np, name) for name in NUMPY.split()} | {
    "sigmoid": lambda z: 1 / (1 + np.exp(-z)),
    "len": len,
    "ones": lambda size: np.ones(_shape(size)),
    "eye": lambda size: np.eye(_shape(size, size)[0]),
    "reshape": lambda array, *sizes: np.reshape(array, _shape(*sizes)),
}


class Calculator:
    """Each name is either given as numbers, or defined by a formula in other names."""

    def __init__(self, definitions: dict[str, ast.expr]) -> None:
        self.definitions = definitions
        self.arrays: set[ast.expr] = set()  # the nodes whose value was more than one number
        self.steps = 0

    def value(self, node: ast.expr, given: dict[str, Any]) -> np.ndarray:
        try:
            result = np.asarray(self._value(node, given), dtype=float)
        except (ValueError, TypeError, IndexError):
            parts = [part for part in ast.iter_child_nodes(node) if part in self.arrays]
            shapes = ", ".join(str(self.value(part, given).shape) for part in parts) or "()"
            words = _("NumPy cannot work out {part}. The shapes that go into it are {shapes}.")
            raise Unreadable(words.format(part=as_typed(node), shapes=shapes)) from None
        self.steps += 1
        if self.steps > MOST_STEPS or result.size > MOST_ENTRIES:
            raise OverflowError
        if result.ndim:
            self.arrays.add(node)
        return result

    def _value(self, node: ast.expr, given: dict[str, Any]) -> Any:
        match node:
            case ast.Constant(int() | float() as number):
                return number
            case ast.Name(name) if name in given:
                return given[name]
            case ast.Name(name) if name in self.definitions:
                return self.value(self.definitions[name], given)
            case ast.Name("e"):
                return np.e
            case ast.BinOp(ast.Name(name), ast.Pow(), inside) if name.startswith(BY):
                return self._derivative(inside, name.removeprefix(BY), given)
            case ast.BinOp(left, sign, right) if type(sign) in OPERATORS:
                return OPERATORS[type(sign)](self.value(left, given), self.value(right, given))
            case ast.UnaryOp(sign, inside) if type(sign) in OPERATORS:
                return OPERATORS[type(sign)](self.value(inside, given))
            case ast.Attribute(array, "T" | "shape" | "size" as attribute):
                return getattr(self.value(array, given), attribute)
            case ast.Tuple(entries):
                return [self.value(entry, given) for entry in entries]
            case ast.Subscript(array, index):
                return self.value(array, given)[_literal(index)]
            case ast.Call(ast.Name(name), arguments, keywords) if name in FUNCTIONS:
                options = {str(keyword.arg): _literal(keyword.value) for keyword in keywords}
                values = [self.value(argument, given).copy() for argument in arguments]
                return FUNCTIONS[name](*values, **options)
            case ast.Call(called):
                self.value(called, given)  # an unknown name gets its own message
                words = _("A bracket comes straight after {part}. To multiply, write * between.")
                raise Unreadable(words.format(part=as_typed(called)))
        words = _(
            "The checker does not know {part}. Use the names {names}, "
            "the signs + - * / ** @ and .T, and the functions {functions}."
        )
        names, functions = ", ".join(given | self.definitions), ", ".join(FUNCTIONS)
        raise Unreadable(words.format(part=as_typed(node), names=names, functions=functions))

    def _derivative(self, node: ast.expr, name: str, given: dict[str, Any]) -> np.ndarray:
        """By central differences. It has the axes of `node`, and then those of `name`."""
        at = self.value(ast.Name(name), given)
        inputs = {other: given[other] for other in given if other not in self.definitions}
        rises = [
            self.value(node, inputs | {name: at + nudge})
            - self.value(node, inputs | {name: at - nudge})
            for nudge in NUDGE * np.eye(at.size).reshape(-1, *at.shape)
        ]
        slopes = np.stack(rises, axis=-1).reshape(rises[0].shape + at.shape) / (2 * NUDGE)
        if name in self.definitions:
            if not slopes.any():  # such as dz/dp, which is not truly 0
                words = _("The checker cannot differentiate {part} with respect to {name}.")
                raise Unreadable(words.format(part=as_typed(node), name=name))
            is_square = slopes.shape == (at.size, at.size)
            if is_square and np.array_equal(slopes, np.diag(np.diag(slopes))):
                return np.diag(slopes)  # the lessons take dp/dz entry by entry
        return slopes


def _literal(node: ast.expr) -> Any:
    """An index or an axis, such as `:, None` or `-1`."""
    match node:
        case ast.Tuple(entries):
            return tuple(map(_literal, entries))
        case ast.Slice(None, None, None):
            return slice(None)
        case ast.Name("newaxis"):
            return None
        case ast.Constant(None | int()) | ast.UnaryOp(ast.USub(), ast.Constant(int())):
            return ast.literal_eval(node)
    raise Unreadable(_("Work with whole arrays. An index or an axis must be a number, : or None."))
