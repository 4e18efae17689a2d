"""What the course adds to pytest and nbval: visible skips, moved controls and cells run again."""

import importlib.util
import re
from itertools import groupby
from pathlib import Path

import matplotlib
import pytest
from nbformat.v4 import new_code_cell, new_output
from nbval.plugin import IPyNbCell

from tools.notebooks import LESSONS

OPTIONAL = "hypothesis|openpyxl|py_mini_racer|scipy|sklearn|sphinxcontrib|statsmodels|torch"
MOVE_CONTROLS = (Path(__file__).parent / "move_controls.py").read_text(encoding="utf-8")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail if any test is skipped")


def pytest_configure():
    matplotlib.use("agg")  # on Windows and macOS, a figure in a test would open a window


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.option.no_skips and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    """requirements.txt alone has no oracles. Skip the files that need one, and say so."""
    report = yield
    if report.failed and (name := re.search(f"No module named '({OPTIONAL})", report.longreprtext)):
        reason = f"needs {name[1]}: pip install -e '.[test]'"
        report.outcome, report.longrepr = "skipped", (str(collector.path), 0, reason)
    return report


def pytest_collection_modifyitems(items):
    extended = []
    for parent, group in groupby(items, key=lambda item: item.parent):
        cells = list(group)
        if isinstance(cells[0], IPyNbCell):
            if parent.path in LESSONS:
                cells += played_with(cells)
            for needed in parent.nb.metadata.get("requires", "").split():
                if not importlib.util.find_spec(needed):
                    for cell in cells:
                        cell.add_marker(pytest.mark.skip(f"{parent.name} needs {needed}"))
        extended += cells
    items[:] = extended


def played_with(cells):
    """After Run All: the controls, every cell again from the last to the first, the controls."""
    again = [like(item, f"{item.name} again", item.cell) for item in reversed(cells)]
    return [*controls(cells, "controls"), *again, *controls(cells, "controls again")]


def controls(cells, name):
    """Back at their starting values, the controls must give the saved pictures again."""
    saved = [
        output.data["text/plain"] + "\n"
        for item in cells
        if "sliders.explore(" in item.cell.source
        for output in item.cell.outputs
        if "image/png" in output.get("data", {})
    ]
    if not saved:
        return []
    source = f"{MOVE_CONTROLS}\nmove_controls({len(saved)})"
    outputs = [new_output("stream", text="".join(saved))]
    return [like(cells[-1], name, new_code_cell(source, execution_count=0, outputs=outputs))]


def like(item, name, cell):
    """A test that runs `cell` in the kernel of `item`, and compares its outputs."""
    options = {"cell_num": item.cell_num, "cell": cell, "options": item.options}
    return IPyNbCell.from_parent(item.parent, name=name, **options)
