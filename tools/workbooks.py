"""Make notebooks/exercises from notebooks/solutions by taking the answers out."""

import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from tools.notebooks import ROOT, SOLUTIONS, fingerprint, read

EXERCISES = ROOT / "notebooks" / "exercises"
# nbgrader's markers and its stub, so that a refresh need not install it.
SOLUTION = re.compile(r"^( *)### BEGIN SOLUTION\n.*?### END SOLUTION$", re.M | re.S)
HIDDEN_TESTS = re.compile(r"\n### BEGIN HIDDEN TESTS\n.*?### END HIDDEN TESTS$", re.M | re.S)
STUB = r"\1# YOUR CODE HERE\n\1raise NotImplementedError()"
# A derivation is text, so its solution starts on the line after the opening quotes.
DERIVATION = re.compile(rf'(?<== """\n){SOLUTION.pattern}', re.M | re.S)


def contents(notebook: NotebookNode) -> str:
    """A fingerprint of what is written in the cells. Running and saving do not change it."""
    return fingerprint("\0".join(cell.source for cell in notebook.cells if cell.source.strip()))


def blanked(source: str) -> str:
    """A cell's text with a stub in place of each solution, and without its hidden tests."""
    source = DERIVATION.sub("# YOUR DERIVATION HERE", HIDDEN_TESTS.sub("", source))
    return SOLUTION.sub(STUB, source)


def without_answers(solution: Path) -> NotebookNode:
    notebook = read(solution)
    for cell in notebook.cells:
        has_answer, cell.source = bool(SOLUTION.search(cell.source)), blanked(cell.source)
        is_answer = cell.metadata.get("nbgrader", {}).get("solution", False)
        if has_answer != is_answer or re.search("### (BEGIN|END)", cell.source):
            raise SystemExit(f"{solution.name}, cell {cell.id}: a marker is missing or misplaced.")
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    notebook.metadata["as_issued"] = contents(notebook)
    return notebook


def is_written_in(workbook: Path) -> bool:
    try:
        notebook = read(workbook)
        return contents(notebook) != notebook.metadata.get("as_issued")
    except (ValueError, AttributeError, nbformat.ValidationError):
        return True  # a damaged file may still hold someone's work


def generate(solutions: list[Path] = SOLUTIONS, folder: Path = EXERCISES) -> None:
    folder.mkdir(exist_ok=True)
    for solution in solutions:
        workbook = folder / solution.name
        fresh = (nbformat.writes(without_answers(solution)) + "\n").encode()
        if workbook.exists() and is_written_in(workbook):
            print(f"{folder.name}/{workbook.name}: kept, because it has been written in")
        elif not workbook.exists() or workbook.read_bytes() != fresh:
            workbook.write_bytes(fresh)
            print(f"{folder.name}/{workbook.name}: updated")
