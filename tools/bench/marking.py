"""Mark a generated class of 80, and compare every mark with the one that it deserves."""

import csv
import importlib.util
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import cycle, islice
from pathlib import Path

import nbformat

from tools.notebooks import ROOT, SOLUTIONS
from tools.workbooks import without_answers

WORKBOOK = next(path for path in SOLUTIONS if path.stem == "02_sigmoid")
RIGHT = {
    "sigmoid": "return 1 / (1 + np.exp(-z))",
    "tanh_derivative": "return 1 - np.tanh(z) ** 2",
    "predict": "return X @ w + b >= 0",
}
# Each kind of student: what they wrote for the sigmoid, their mark, and words of their feedback.
KINDS = {
    "right": (RIGHT["sigmoid"], 3, "sigmoid: correct"),
    "wrong": ("return 1 / 1 + np.exp(-z)", 2, "brackets"),
    "blank": (None, 0, "sigmoid: not attempted yet"),
    "raises an error": ("return 1 / (1 + exp(-z))", 2, "'exp' is not defined"),
    "syntax error": ("return 1 / (1 + np.exp(-z)", 2, "SyntaxError"),
    "kills the kernel": ("import os; os._exit(1)", 2, "stopped Python"),
    "calls exit()": ("exit()", 2, "stopped Python"),
    "endless function": ("while True: pass", 2, "was stopped"),
    "endless cell": (RIGHT["sigmoid"] + "\nwhile True: pass", 3, "ran out of time"),
    "ignores interrupts": ("return sum(range(10**15))", 2, "never ended"),
}


def submission(kind: str) -> nbformat.NotebookNode:
    notebook, sigmoid = without_answers(WORKBOOK), KINDS[kind][0]
    answers = RIGHT | {"sigmoid": sigmoid} if sigmoid else {}
    for cell in notebook.cells:
        if answer := answers.get(cell.id.removesuffix("-answer")):
            cell.source = cell.source.replace("raise NotImplementedError()", answer)
    return notebook


def write_class(folder: Path, size: int) -> dict[str, str]:
    """Write a folder for each student, and return each one's kind."""
    kinds = {f"student{k:02}": kind for k, kind in enumerate(islice(cycle(KINDS), size))}
    for student, kind in kinds.items():
        notebook = submission(kind)
        # Equal notebooks are run only once, which would flatter the time.
        notebook.cells.append(nbformat.v4.new_code_cell(f"# {student}"))
        (folder / student).mkdir(parents=True)
        nbformat.write(notebook, folder / student / WORKBOOK.name)
    return kinds


def main() -> None:
    if not importlib.util.find_spec("nbgrader"):
        print("Marking was not measured: `python run.py mark --help` installs nbgrader.")
        return
    with tempfile.TemporaryDirectory() as scratch:
        folder, output = Path(scratch, "class"), Path(scratch, "marks")
        kinds = write_class(folder, 80)
        command = [sys.executable, "-m", "tools.marking", str(folder), f"--output={output}"]
        start, before = time.perf_counter(), os.times()
        subprocess.run([*command, "--timeout=5"], cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
        seconds, after = time.perf_counter() - start, os.times()
        with (output / "marks.csv").open(encoding="utf-8-sig", newline="") as table:
            rows = list(csv.DictReader(table))
    deserved: Counter[str] = Counter()
    for row in rows:
        _, mark, words = KINDS[kinds[row["student"]]]
        deserved[kinds[row["student"]]] += row["mark"] == str(mark) and words in row["feedback"]
    print("| submission | students | mark | given that mark and its reason |")
    print("|---|--:|--:|--:|")
    for kind, count in Counter(kinds.values()).items():
        print(f"| {kind} | {count} | {KINDS[kind][1]} | {deserved[kind]} |")
    print(f"\n{len(rows)} workbooks in {seconds:.0f} s, with a timeout of 5 s a cell.")
    used = after.children_user + after.children_system
    if used := used - before.children_user - before.children_system:  # Windows does not say
        print(f"That was {used:.0f} s of processor time, on {os.cpu_count()} cores.")


if __name__ == "__main__":
    main()
