"""run.py, the `logistic-lessons` command and `refresh`. tests/slow runs the real installs."""

import tomllib

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from tools import refresh
from tools.notebooks import ROOT, taught_source


def test_the_two_lists_of_requirements_agree():
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert [line for line in lines if line[:1].isalpha()] == project["dependencies"]


def test_refresh_fills_a_taught_cell_but_never_overwrites_an_edit():
    notebook = new_notebook(cells=[new_code_cell(metadata={"taught": "model.sigmoid"})])
    refresh.fill_taught_cells(notebook)
    assert notebook.cells[0].source == taught_source("model.sigmoid")
    notebook.cells[0].source += "  # my note"
    with pytest.raises(SystemExit, match="nothing was overwritten"):
        refresh.fill_taught_cells(notebook)
    assert notebook.cells[0].source.endswith("# my note")
