"""Make the students' version of a teacher's own homework: see docs/marking.md."""

import argparse
import re
import sys
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tools.marking.assignments import Assignment, check_file, with_homework
from tools.marking.feedback import feedback, verdicts
from tools.marking.notebook import parse
from tools.marking.running import run
from tools.notebooks import read
from tools.workbooks import SOLUTION, blanked, contents, is_written_in

TIMEOUT = 30  # seconds a cell, as in marking
MARKER = re.compile(r"#\s*(BEGIN|END)[\s_]*(SOL|HIDDEN)", re.IGNORECASE)
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def students_version(solution: Path) -> NotebookNode:
    """Built from the cells' text alone, since outputs and metadata can give an answer away."""
    cells = []
    for number, cell in enumerate(read(solution).cells, start=1):
        source = re.sub(r"[ \t]+$", "", cell.source, flags=re.MULTILINE)
        if cell.cell_type == "code":
            cells.append(new_code_cell(blanked(source)))
        elif cell.cell_type == "markdown":
            cells.append(new_markdown_cell(SOLUTION.sub("*Your answer here.*", source)))
            if "attachments" in cell and not SOLUTION.search(source):
                cells[-1].attachments = cell.attachments
        else:
            continue
        cells[-1].id = f"cell-{number}"
        if MARKER.search(cells[-1].source):
            raise ValueError(
                f"Cell {number} has a marker that is misspelt or lacks its partner. An answer "
                "goes between the lines ### BEGIN SOLUTION and ### END SOLUTION."
            )
        if cell.cell_type == "code" and check_file(solution).stem in cells[-1].source:
            raise ValueError(f"Cell {number} uses the check file, which students will not have.")
    notebook = new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    notebook.metadata["as_issued"] = contents(notebook)
    return notebook


def rehearse(assignment: Assignment, blank: NotebookNode) -> None:
    """Mark both versions. The solution must earn every mark, and the students' version none."""
    solved = run(assignment.solution, assignment, TIMEOUT)
    if not all(output.metadata.verdict["passed"] for output in verdicts(solved)):
        raise ValueError(f"Your solution fails its checks.\n\n{feedback(solved, assignment)}")
    unsolved = run(parse(nbformat.writes(blank).encode()), assignment, TIMEOUT)
    results = [output.metadata.verdict for output in verdicts(unsolved)]
    if given_away := [verdict["name"] for verdict in results if verdict["passed"]]:
        raise ValueError(
            f"The students' version would hold the answer to {', '.join(given_away)}. "
            "Put it between the lines ### BEGIN SOLUTION and ### END SOLUTION."
        )


def issue(solution: Path) -> Path:
    assignment = with_homework([solution])[-1]
    target = solution.parent / "students" / solution.name
    if target.exists() and is_written_in(target):
        raise ValueError(f"{target} has been written in. Move it away, and run this again.")
    blank = students_version(solution)
    rehearse(assignment, blank)
    target.parent.mkdir(exist_ok=True)
    nbformat.write(blank, target)
    return target


def main() -> None:
    parser = argparse.ArgumentParser(prog="python run.py homework", description=__doc__)
    parser.add_argument("solution", type=Path, help="NAME.ipynb, with NAME_checks.py beside it")
    solution = parser.parse_args().solution
    try:
        target = issue(solution)
    except ChildProcessError:
        sys.exit("Python stopped on every attempt to run the notebook.")
    except (ValueError, OSError) as error:
        sys.exit(str(error))
    print(f"Hand out {target}. Your solution earns every mark, and that version earns none.")
    print(f"To mark it: python run.py mark SUBMISSIONS --homework {solution}")


if __name__ == "__main__":
    main()
