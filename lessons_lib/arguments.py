"""Decorators that keep `model` and `metrics` from giving a silently wrong number."""

import functools
import inspect
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar, cast

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])
LABELS = ("y", "predicted")
VECTORS = (*LABELS, "p", "w")
LEAST = {"epochs": 0, "batch_size": 1}
_trusted = ContextVar("the package or module whose functions need no checks just now", default="-")


@contextmanager
def unchecked(within: str = "lessons_lib") -> Iterator[None]:
    """Skip the checks on the functions of a package or module, for speed."""
    token = _trusted.set(within)
    try:
        yield
    finally:
        _trusted.reset(token)


def checked(function: Function) -> Function:
    """Hold each argument that has one of the course's symbols as its name to that symbol's rule."""
    signature = inspect.signature(function)

    @functools.wraps(function)
    def with_checks(*args: Any, **kwargs: Any) -> Any:
        if function.__module__.startswith(_trusted.get()):
            return function(*args, **kwargs)
        call = signature.bind(*args, **kwargs)
        call.arguments.update({name: _clean(name, value) for name, value in call.arguments.items()})
        check_shapes(call.arguments)
        # A loop should not pay at every step.
        with unchecked(function.__module__), np.errstate(all="ignore"):
            return function(*call.args, **call.kwargs)

    return cast(Function, with_checks)


def refuses_overflow(function: Function) -> Function:
    """For a function of (w, b, X, ...) whose result, an array or a tuple, must be finite."""

    @functools.wraps(function)
    def guarded(w: Any, b: Any, X: Any, *args: Any, **kwargs: Any) -> Any:
        result = function(w, b, X, *args, **kwargs)
        if all(np.isfinite(part).all() for part in (result if type(result) is tuple else [result])):
            return result
        if not np.isfinite(X).all():
            raise ValueError("X contains NaN or infinity.")
        raise ValueError("The numbers overflowed: w is huge. Is the learning rate too large?")

    return cast(Function, guarded)


def warns_of_divergence(loss: Callable, slack: float) -> Callable[[Function], Function]:
    """For a trainer of (X, y, ...): warn if its loss ends above 1 + slack times the first."""

    def decorate(trainer: Function) -> Function:
        @functools.wraps(trainer)
        def watched(X: Any, y: Any, *args: Any, **kwargs: Any) -> Any:
            w, b, history = trainer(X, y, *args, **kwargs)
            first, last = loss(*history[0], X, y), loss(w, b, X, y)
            if last > first * (1 + slack):
                message = (
                    f"Training diverged: the loss rose from {first:.4g} to {last:.4g}. The "
                    "learning rate is too large for these data; try a tenth of it, or scale X."
                )
                warnings.warn(message, RuntimeWarning, stacklevel=3)
            return w, b, history

        return cast(Function, watched)

    return decorate


def check_shapes(given: dict[str, Any]) -> None:
    """Refuse arguments that disagree on the number of examples, or of columns."""
    lengths = {name: len(given[name]) for name in ("X", "p", *LABELS) if name in given}
    if len(set(lengths.values())) > 1:
        counts = " but ".join(f"{name} has {length}" for name, length in lengths.items())
        raise ValueError(f"The numbers of examples differ: {counts}.")
    w = given["start"][0] if given.get("start") else given.get("w")
    if w is not None and "X" in given and len(w) != given["X"].shape[1]:
        raise ValueError(
            f"w has {len(w)} weights but X has shape {given['X'].shape}: "
            "there must be one weight for each column."
        )


def _clean(name: str, value: Any) -> Any:
    if name in LEAST and not (isinstance(value, int | np.integer) and value >= LEAST[name]):
        raise ValueError(f"{name} must be a whole number, at least {LEAST[name]}; got {value!r}.")
    if name == "start" and value is not None:
        if not isinstance(value, tuple | list | np.ndarray) or len(value) != 2:
            raise ValueError("start must be a pair (w, b).")
        return _clean("w", value[0]).copy(), _clean("b", value[1])
    if name not in (*VECTORS, "X", "z", "b", "lr"):
        return value
    try:
        array = np.asarray(value, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold numbers only: {error}") from None
    if name == "X":  # too big to scan at every call: a NaN in it shows in the scores
        if array.ndim != 2 or len(array) == 0:
            raise ValueError(f"X needs shape (m, n), one example a row; it has {array.shape}.")
        return array
    if np.isnan(array).any() or (name != "z" and np.isinf(array).any()):
        raise ValueError(f"{name} contains NaN or infinity.")
    if name == "z":
        return array
    return _vector(name, array) if name in VECTORS else _number(name, array)


def _number(name: str, array: np.ndarray) -> float:
    if array.size != 1:
        raise ValueError(f"{name} must be one number; it has shape {array.shape}.")
    if name == "lr" and array.item() < 0:
        raise ValueError("The learning rate lr is negative, so each step would go uphill.")
    return array.item()


def _vector(name: str, array: np.ndarray) -> np.ndarray:
    if array.ndim > 1:
        raise ValueError(f"{name} has shape {array.shape} but must be flat; use np.ravel({name}).")
    if array.size == 0:
        raise ValueError(f"{name} is empty.")
    if name in LABELS and (stray := array[(array != 0) & (array != 1)]).size:
        raise ValueError(f"The labels in {name} must be 0 or 1, but one is {stray[0]:g}.")
    if name == "p" and ((array < 0) | (array > 1)).any():
        raise ValueError("p must hold probabilities, from 0 to 1. Are these scores?")
    return np.atleast_1d(array)
