"""run.py, the `logistic-lessons` command and `refresh`. tests/slow runs the real installs."""

import os
import subprocess
import sys
import tomllib

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from tools import refresh
from tools.notebooks import LESSONS, ROOT, taught_source


def test_the_two_lists_of_requirements_agree():
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert [line for line in lines if line[:1].isalpha()] == project["dependencies"]


def logistic_lessons(*arguments):
    command = [sys.executable, "-m", "logistic_lessons", "--no-launch", *arguments]
    western = os.environ | {"PYTHONIOENCODING": "cp1252"}
    return subprocess.run(command, capture_output=True, encoding="cp1252", cwd=ROOT, env=western)


def test_the_command_has_a_line_for_each_change_whatever_the_folder_is_called(tmp_path):
    folder = tmp_path / "José 课程"
    assert logistic_lessons(folder, "--no-solutions").returncode == 0
    (folder / LESSONS[1].name).unlink()
    assert logistic_lessons(folder).stdout.splitlines()[1:] == [f"{LESSONS[1].name}: added."]
    assert not (folder / "solutions").exists()


@pytest.mark.parametrize(
    ("folder", "reason"),
    [("run.py", "Cannot put the lessons"), ("notebooks", "own files"), (".", "own files")],
)
def test_the_command_refuses_a_file_or_the_sources(folder, reason):
    refused = logistic_lessons(folder)
    assert refused.returncode and reason in refused.stderr and "Traceback" not in refused.stderr


def test_refresh_fills_a_taught_cell_but_never_overwrites_an_edit():
    notebook = new_notebook(cells=[new_code_cell(metadata={"taught": "model.sigmoid"})])
    refresh.fill_taught_cells(notebook)
    assert notebook.cells[0].source == taught_source("model.sigmoid")
    notebook.cells[0].source += "  # my note"
    with pytest.raises(SystemExit, match="nothing was overwritten"):
        refresh.fill_taught_cells(notebook)
    assert notebook.cells[0].source.endswith("# my note")
