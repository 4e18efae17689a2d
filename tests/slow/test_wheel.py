"""The built wheel holds the whole course, and an editable install exposes nothing else."""

import os
import shutil
import subprocess
import sys
import venv

from logistic_lessons.folder import update
from tools.notebooks import LESSONS, ROOT


def notebooks_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.ipynb")}


def test_an_installed_wheel_makes_the_same_folder_as_a_clone_and_its_lessons_run(tmp_path):
    installed, course = tmp_path / "installed", tmp_path / "course"
    environment = {**os.environ, "PYTHONPATH": str(installed)}

    def python(*arguments):
        command = [sys.executable, *map(str, arguments)]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    python("-m", "build", "--outdir", tmp_path, ROOT)  # by way of the source archive
    python("-m", "pip", "install", "--no-deps", "--target", installed, *tmp_path.glob("*.whl"))
    assert str(installed) in python("-c", "from logistic_lessons.course import ROOT; print(ROOT)")

    python(installed / "bin" / "logistic-lessons", course, "--no-launch", "--lang=zh")
    update(tmp_path / "from the clone", language="zh")
    assert notebooks_in(course) == notebooks_in(tmp_path / "from the clone")
    python(installed / "bin" / "logistic-lessons", course, "--no-launch", "--lang=en")
    update(tmp_path / "from the clone", language="en")
    assert notebooks_in(course) == notebooks_in(tmp_path / "from the clone")
    sample = [course / LESSONS[0].name, course / "solutions" / LESSONS[1].name]
    assert "passed" in python("-m", "pytest", "--nbval", "--nbval-current-env", *sample)


def test_an_editable_install_works_from_any_folder_name_and_exposes_two_packages(tmp_path):
    clone, environment = tmp_path / "José 课程", tmp_path / "environment"
    for package in ("lessons_lib", "logistic_lessons", "tools", "tests"):
        shutil.copytree(ROOT / package, clone / package)
    for file in ("pyproject.toml", "hatch_build.py", "README.md", "run.py"):
        shutil.copy(ROOT / file, clone)
    builder = venv.EnvBuilder()
    builder.create(environment)
    python = builder.ensure_directories(environment).env_exec_cmd
    pip = [sys.executable, "-m", "pip", "--python", python]
    subprocess.check_call([*pip, "install", "--no-deps", "editables", "-e", clone])

    def can_import(module):
        return subprocess.run([python, "-I", "-c", f"import {module}"]).returncode == 0

    modules = ["lessons_lib", "logistic_lessons", "run", "tests", "tools"]
    assert list(filter(can_import, modules)) == modules[:2]
    # Windows reads these in the locale's encoding.
    assert all(path.read_bytes().isascii() for path in environment.rglob("*.pth"))
