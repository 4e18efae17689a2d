"""Fill the taught cells and the line links, run the notebooks and save their outputs."""

import argparse
import importlib.util
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

from tools.notebooks import (
    LESSONS,
    PROJECT,
    SOLUTIONS,
    fingerprint,
    read,
    taught_source,
    with_line_links,
)

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
SOURCES = [*LESSONS, PROJECT, *SOLUTIONS]
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def fill_taught_cells(notebook: NotebookNode) -> None:
    for cell in notebook.cells:
        if name := cell.metadata.get("taught"):
            source = taught_source(name)
            edited = fingerprint(cell.source) != cell.metadata.get("filled")
            if edited and cell.source.strip() not in ("", source):
                raise SystemExit(
                    f"The cell that shows {name} was edited in the notebook, so nothing was "
                    "overwritten. Make the change in lessons_lib, or empty the cell."
                )
            cell.source, cell.metadata["filled"] = source, fingerprint(source)


def needs_a_kernel(output: NotebookNode) -> bool:
    """A widget, or the empty place that a progress bar leaves."""
    return "data" in output and (WIDGET_VIEW in output.data or not output.data)


def execute(notebook: NotebookNode, folder: Path) -> None:
    """Run every cell, and keep nothing that differs from one run or machine to the next."""
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        resources={"metadata": {"path": str(folder)}},
    )
    client.execute()
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if not needs_a_kernel(output)]
            for output in cell.outputs:
                if "image/png" in output.get("data", {}):
                    output.data.pop("text/html", None)  # it names this run's widget
    notebook.metadata.pop("widgets", None)
    notebook.metadata.update(
        kernelspec=KERNEL, language_info={"name": "python", "pygments_lexer": "ipython3"}
    )


def refresh(path: Path) -> str:
    notebook = read(path)
    for needed in notebook.metadata.get("requires", "").split():
        if not importlib.util.find_spec(needed):
            return f"skipped: {needed} is not installed"
    fill_taught_cells(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = with_line_links(cell.source, path.parent)
    execute(notebook, path.parent)
    text = nbformat.writes(notebook) + "\n"
    if text == path.read_text(encoding="utf-8"):
        return "unchanged"
    path.write_text(text, encoding="utf-8", newline="\n")
    return "updated"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python run.py refresh", description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, help="default: every lesson and solution")
    paths = [path.resolve() for path in parser.parse_args().paths] or SOURCES
    if strangers := [str(path) for path in paths if path not in SOURCES]:
        parser.error(f"not a lesson, the project or a solution: {', '.join(strangers)}")
    for path in paths:
        print(f"{path.parent.name}/{path.name}: {refresh(path)}", flush=True)
    if any(path in SOLUTIONS for path in paths):
        from tools import workbooks

        workbooks.generate()


if __name__ == "__main__":
    main()
