"""Judge a derivation, typed a line at a time, by working out each line on a few examples."""

import ast
import html
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from lessons_lib.language import _

from .derivation_latex import latex
from .derivation_text import Unreadable, as_python, as_typed, sides
from .derivation_values import Calculator
from .verdict import Verdict

MOST_LINES, LONGEST_LINE = 100, 500
TOLERANCE = 1e-4  # well above the inexactness of a derivative by central differences
# The class asks for typesetting even on a page that turns it off by default, as the book does.
WORKING = '<div class="mathjax_process" style="overflow-x: auto">'


@dataclass(frozen=True, kw_only=True)
class Derivation:
    """An exercise that asks for a formula. Its formulas are written as a learner types them."""

    quantity: str  # what to find, such as "dl/dz"
    examples: Sequence[dict[str, Any]]  # numbers for the names that have no definition
    definitions: dict[str, str]  # such as {"p": "sigmoid(z)"}
    ends_in: str  # the names and functions that the last line may use, with spaces between
    most_letters: int  # how many times names may occur in the last line, in all
    form: str  # a sentence that tells the learner those two rules
    section: str = ""

    def judge(self, name: str, text: Any) -> Verdict:
        verdict = Verdict(name=name, section=self.section)
        if not isinstance(text, str):
            verdict.advice = [_("Give the derivation as text, between triple quotes.")]
            return verdict
        lines = [line for typed in text.split("\n") if (line := typed.partition("#")[0].strip())]
        if not lines:
            return Verdict(name=name, mistake="not-attempted")
        if len(lines) > MOST_LINES or max(map(len, lines)) > LONGEST_LINE:
            words = _("A derivation may have up to {lines} lines of {characters} characters.")
            verdict.advice = [words.format(lines=MOST_LINES, characters=LONGEST_LINE)]
            return verdict
        attempt = _Attempt(self, verdict)
        with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
            attempt.judge(lines)
        _lay_out(verdict, lines, attempt.typeset)
        return verdict


class _Attempt:
    """One learner's lines, and the verdict that they fill in.

    A line's sides must equal each other. A leading = joins it to the line above, and a lone
    formula stands for the quantity asked for. A new name on the left is the learner's own.
    """

    def __init__(self, task: Derivation, verdict: Verdict) -> None:
        self.task, self.verdict = task, verdict
        formulas = {name: sides(formula)[0] for name, formula in task.definitions.items()}
        self.calculator = Calculator(formulas)
        self.asked = self.last = sides(task.quantity)[0]
        self.left_open = False  # the line above ended with =
        self.typeset: list[str] = []

    def judge(self, lines: list[str]) -> None:
        verdict = self.verdict
        try:
            for verdict.line, line in enumerate(lines, start=1):
                if slips := self._slips(line):
                    verdict.advice = [_("Line {line} does not hold.").format(line=verdict.line)]
                    self._contrast(*slips[0])
                    if slips[0][0] is self.asked and not verdict.mistake:
                        words = _("To work on another quantity first, put it on the left of an =.")
                        verdict.advice.append(words)
                    return
            self._conclude()
            verdict.line = None
        except (Unreadable, OverflowError, RecursionError) as error:
            too_much = _("It takes too much work to check. Try fewer or shorter lines.")
            verdict.mistake = "unreadable"
            verdict.advice = [
                _("Line {line} could not be checked.").format(line=verdict.line),
                str(error) if isinstance(error, Unreadable) else too_much,
            ]

    def _slips(self, line: str) -> list[tuple[ast.expr, ast.expr]]:
        """Read a line, and return the neighbouring sides that are not equal."""
        chain = typed = sides(line)
        starts_open, continues = as_python(line).startswith("="), self.left_open
        self.left_open = as_python(line).endswith("=")
        if starts_open or continues:
            chain = [self.last, *typed]
        elif len(typed) <= 1 and not self.left_open:
            chain = [self.asked, *typed]
        known = self.task.examples[0] | self.calculator.definitions
        if chain[1:] and isinstance(chain[0], ast.Name) and chain[0].id not in known:
            self._values(chain[1])  # first, so that a name cannot be defined by itself
            self.calculator.definitions[chain[0].id] = chain[1]
        if not isinstance(chain[0], ast.Name):  # a new name may wait for the next line
            self._values(chain[0])
        slips = [pair for pair in pairwise(chain) if not all(map(_equal, *map(self._values, pair)))]
        written = " = ".join(latex(side, self.calculator.arrays) for side in typed)
        self.typeset.append("= " * starts_open + written + " =" * self.left_open)
        self.last = chain[-1]
        return slips

    def _conclude(self) -> None:
        task, verdict = self.task, self.verdict
        if not all(map(_equal, self._values(self.asked), self._values(self.last))):
            words = _("Every line holds, but the last is not {quantity}, which the task asks for.")
            verdict.advice = [words.format(quantity=task.quantity)]
            self._contrast(self.asked, self.last)
        else:
            used = list(self._names(self.last))
            letters = [name for name, is_called in used if not is_called]
            allowed = {name for name, _is_called in used} <= set(task.ends_in.split())
            verdict.right = allowed and len(letters) <= task.most_letters
            if verdict:
                verdict.section = ""
            else:
                verdict.advice = [_("Every line holds. Keep going."), _(task.form)]
        if not verdict and verdict.mistake not in ("sign", "factor"):
            verdict.mistake, verdict.status = "not-finished", _("{name}: not finished.")

    def _names(self, node: ast.AST) -> Iterator[tuple[str, bool]]:
        """Each name in a formula, and whether it is called. The learner's own are written out."""
        called = [part.func for part in ast.walk(node) if isinstance(part, ast.Call)]
        for part in ast.walk(node):
            if isinstance(part, ast.Name) and part.id != "newaxis":
                if part.id in self.calculator.definitions.keys() - self.task.definitions:
                    yield from self._names(self.calculator.definitions[part.id])
                else:
                    yield part.id, part in called

    def _values(self, node: ast.expr) -> list[np.ndarray]:
        return [self.calculator.value(node, example) for example in self.task.examples]

    def _contrast(self, first: ast.expr, second: ast.expr) -> None:
        """Show an example on which two formulas differ, and any pattern in the difference."""
        examples, wanted, got = self.task.examples, self._values(first), self._values(second)
        at = list(map(_equal, wanted, got)).index(False)
        used = {name for side in (first, second) for name, _is_called in self._names(side)}
        defined = [ast.Name(name) for name in self.task.definitions if name in used]
        formulas = [*defined, first, second]
        shown = examples[at] | {as_typed(node): self._values(node)[at] for node in formulas}
        self.verdict.evidence = "\n".join(
            f"{label} = {np.array2string(np.asarray(value), precision=6, prefix=f'{label} = ')}"
            for label, value in shown.items()
        )
        factor = _factor(examples, wanted, got)
        if wanted[at].shape != got[at].shape:
            mistake, words = "shape", _("It has shape {got}, where shape {wanted} is needed.")
        elif factor == "-1":
            mistake, words = "sign", _("It has the opposite sign, on every example tried.")
        elif factor:
            mistake, words = (
                "factor",
                _("It is off by a factor of {factor}, on every example tried."),
            )
        else:
            mistake, words = None, _("The numbers below show the difference.")
        self.verdict.mistake = mistake
        self.verdict.advice.append(
            words.format(factor=factor, got=got[at].shape, wanted=wanted[at].shape)
        )


def _equal(first: np.ndarray, second: np.ndarray) -> bool:
    same_shape = first.shape == second.shape or first.size == second.size == 1
    return same_shape and np.allclose(first, second, TOLERANCE, TOLERANCE / 100)


def _factor(examples: Sequence[dict], wanted: list[np.ndarray], got: list[np.ndarray]) -> str:
    """A constant or a named number that turns `wanted` into `got` on every example, or ""."""
    if any(first.shape != second.shape for first, second in zip(wanted, got)):
        return ""
    constant = np.sum(got[0] * wanted[0]) / np.sum(wanted[0] ** 2)
    candidates = {f"{constant:.4g}": np.full(len(examples), constant)}
    for name in examples[0]:
        if np.ndim(examples[0][name]) == 0:
            numbers = np.array([example[name] for example in examples], dtype=float)
            candidates |= {name: numbers, f"-{name}": -numbers, f"1/{name}": 1 / numbers}
    for label, numbers in candidates.items():
        if label not in ("0", "-0", "1") and all(
            map(_equal, map(np.multiply, numbers, wanted), got)
        ):
            return label
    return ""


def _lay_out(verdict: Verdict, lines: list[str], typeset: list[str]) -> None:
    """Put the lines that were read, with their ticks, above the verdict's numbers."""
    rows, paragraphs = [], []
    for number, line in enumerate(lines[: verdict.line], start=1):
        if number > len(typeset):
            word, mark, shown = "??", "?", f"<code>{html.escape(line)}</code>"
        else:
            word, mark = ("NO", "✗") if number == verdict.line else ("ok", "✓")
            shown = rf"\(\displaystyle {html.escape(typeset[number - 1])}\)"
        rows.append(f"{number:>2}  {word}  {line}")
        paragraphs.append(f'<p style="margin: 0.7em 0">{number}&ensp;{mark}&emsp;{shown}</p>')
    numbers = verdict.evidence and f"<pre>{html.escape(verdict.evidence)}</pre>"
    verdict.evidence_html = f"{WORKING}{''.join(paragraphs)}</div>{numbers}"
    verdict.evidence = "\n".join([*rows, verdict.evidence]).rstrip()
