"""run.py with the real venv and pip, in a clone whose course is one line long."""

import os
import shutil
import sqlite3
import subprocess
import sys
import venv
from contextlib import closing

import pytest

import run

PYTHON = run.PYTHON.relative_to(run.ROOT)


@pytest.fixture
def clone(tmp_path):
    clone = tmp_path / "José 课程"
    (clone / "tools").mkdir(parents=True)
    shutil.copy(run.__file__, clone)
    (clone / "tools" / "refresh.py").write_text("print('ran')")
    (clone / "pyproject.toml").touch()
    (clone / "requirements.txt").write_text("./not-there")
    return clone


def start(clone, python=sys.executable, arguments=("refresh",)):
    command = [python, clone / "run.py", *arguments]
    offline = os.environ | {"PIP_NO_INDEX": "1", "PYTHONPATH": ""}
    result = subprocess.run(command, capture_output=True, errors="replace", env=offline)
    assert "Traceback" not in result.stderr
    return result.stdout + result.stderr


def test_its_own_environment_is_begun_again_only_when_unfinished_and_not_in_use(clone):
    witness = clone / ".venv" / "witness"
    assert "The install failed" in start(clone)
    witness.touch()
    assert "The install failed" in start(clone, clone / PYTHON) and witness.exists()

    (clone / "requirements.txt").write_text("")
    assert "ran" in start(clone) and not witness.exists()
    assert start(clone) == "ran\n"

    witness.touch()
    (clone / "requirements.txt").write_text("./a-later-release-needs-this")
    assert all("The install failed" in start(clone) for _ in range(2)) and witness.exists()


def test_an_environment_that_it_did_not_make_is_never_deleted(clone):
    venv.create(clone / ".venv", with_pip=True)
    left_by_the_first_release = clone / ".venv" / "installing"
    left_by_the_first_release.touch()
    for python in (clone / PYTHON, clone / PYTHON, sys.executable):
        assert "The install failed" in start(clone, python)
    (clone / PYTHON).unlink()
    assert "no working Python" in start(clone) and left_by_the_first_release.exists()


def test_a_second_start_leaves_a_running_install_alone(clone):
    with closing(sqlite3.connect(clone / ".install.lock")) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        assert "another start is installing" in start(clone) and not (clone / ".venv").exists()


def test_with_no_network_the_chinese_edition_starts_without_its_menus(clone):
    (clone / "requirements.txt").write_text("")
    said = start(clone, arguments=["--lang", "zh"])
    assert "they stay in English" in said
    assert "No module named logistic_lessons" in said  # it went on, though this clone has none
