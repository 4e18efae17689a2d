"""What a check file is made of. docs/checker.md says how to write one."""

import copy
import functools
import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .judging import judge_challenge, judge_function
from .running import TOLERANCE, Case, as_parts, length
from .verdict import Verdict


@dataclass(frozen=True, kw_only=True)
class Edge:
    """An awkward input. `about` completes "It is right on ordinary inputs, but not on ..."."""

    arguments: tuple
    about: str
    tolerance: float = TOLERANCE
    may_raise: bool = False  # an error earns only a remark; a wrong number still fails


@dataclass(frozen=True, kw_only=True)
class Mistake:
    """A wrong function, and what to tell a learner whose results are the same as its results."""

    name: str
    message: str
    function: Callable
    section: str = ""


@dataclass(frozen=True, kw_only=True)
class Exercise:
    """A function to write: a right one, the inputs to try and the wrong ones to recognise."""

    reference: Callable
    examples: Sequence[tuple]  # ordinary arguments; the last is small enough to read
    section: str = ""
    edges: Sequence[Edge] = ()
    mistakes: Sequence[Mistake] = ()
    parts: Sequence[str] = ("result",)  # the names of what it returns
    is_update: bool = False  # it returns its first arguments moved, so the move is what counts

    @property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.reference).parameters)

    @functools.cached_property
    def longest(self) -> int:
        """The place of the longest argument, whose length is taken as the number of examples."""
        return int(np.argmax(np.sum([list(map(length, one)) for one in self.examples], axis=0)))

    @functools.cached_property
    def cases(self) -> list[Case]:
        """The examples, smallest first, and then the edges, each with its right result."""
        if not self.examples or not all(isinstance(one, tuple) for one in self.examples):
            raise ValueError("examples must be a list of tuples, such as [(x,)] or [(x, y)].")
        edges = [Edge(arguments=arguments, about="") for arguments in self.examples[::-1]]
        return [self._case(edge) for edge in [*edges, *self.edges]]

    def _case(self, edge: Edge) -> Case:
        expected = as_parts(self.reference(*copy.deepcopy(edge.arguments)), len(self.parts))
        if not expected:
            raise ValueError("The reference must return a number or an array for each of `parts`.")
        starts = edge.arguments if self.is_update else [0] * len(expected)
        return Case(expected=expected, starts=starts, **vars(edge))

    def judge(self, name: str, answer: Any) -> Verdict:
        return judge_function(name, self, answer)


@dataclass(frozen=True, kw_only=True)
class Challenge:
    """A function with no one right result, which passes when `measure` scores it well enough."""

    measure: Callable[[Callable], float]
    at_least: float
    report: str  # a sentence with {score} and {goal} to fill in
    section: str = ""

    def judge(self, name: str, answer: Any) -> Verdict:
        return judge_challenge(name, self, answer)
