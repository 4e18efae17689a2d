"""Answers to the exercises, right and wrong, all model-written and model-labelled.

In a batch, a line `== exercise right` or `== exercise wrong` is followed by an answer: a cell that
defines a function with the exercise's name, or just that function's body. In place of `wrong`
may stand the names of all the causes that are true of it. A comment `# slip: what is wrong` marks
a faulty line.
"""

import linecache
import math
import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from lessons_lib import metrics, model
from lessons_lib.checker import Verdict, find

# What the workbooks' set-up cells provide, and a few short names.
READY = {"np": np, "pd": pd, "math": math, "model": model, "metrics": metrics}
READY |= {"sigmoid": model.sigmoid, "gradient": model.gradient, "loss": model.loss}
READY |= {"grad": model.gradient}
ONLY_FACTS = {"", "raises-an-error", "shapes-do-not-fit"}  # they restate the error
PLAIN_SIGMOID = "\n\ndef sig(z):\n    return 1 / (1 + np.exp(-z))\n"


@dataclass
class Sample:
    place: str
    exercise: str
    labels: set[str]
    code: str

    @property
    def source(self) -> str:
        if re.search(rf"^(def )?{self.exercise}( =|\()", self.code, re.M):
            return self.code
        parameters = ", ".join(find(self.exercise).parameters)
        body = textwrap.indent(self.code, "    ")
        return f"def {self.exercise}({parameters}):\n{body}{PLAIN_SIGMOID}"

    def function(self) -> Callable:
        """The answer, defined afresh, with its source where a notebook would keep it."""
        source = self.source
        names: dict = READY | {"memory": {}}
        linecache.cache[self.place] = (len(source), None, source.splitlines(True), self.place)
        exec(compile(source, self.place, "exec"), names)
        return names[self.exercise]

    def outcome(self, verdict: Verdict) -> str:
        if self.labels == {"right"}:
            return "accepted" if verdict else "wrongly rejected"
        if verdict:
            return "wrongly accepted"
        named = set((verdict.mistake or "").split("+")) - ONLY_FACTS
        if self.labels != {"wrong"} and not named <= self.labels:
            return "false cause"
        if named:
            return "cause and line" if verdict.line else "cause"
        if "would make it right on ordinary inputs" in str(verdict):
            return "line, for ordinary inputs"
        return "line" if verdict.line else "facts only"


def read_batch(path: Path) -> list[Sample]:
    text = path.read_text(encoding="utf-8") + "\n"
    return [
        Sample(
            f"{path.name}:{text.count(chr(10), 0, at.start()) + 1}", at[1], {*at[2].split()}, at[3]
        )
        for at in re.finditer(r"^== (\w+) (.*)\n((?:(?!== ).*\n)+)", text, re.M)
    ]


BATCHES = sorted(Path(__file__).parent.glob("*.txt"))
SAMPLES = [sample for path in BATCHES for sample in read_batch(path)]
