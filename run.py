"""Set the course up in .venv, then run it. Further arguments go on to the program.

python run.py           make or update your folder, my-work, and open it in JupyterLab
    --lang zh           in Simplified Chinese; --lang en goes back
    --no-solutions      leave the worked answers out
    --no-launch         do not open JupyterLab
python run.py test      check every notebook and run the unit tests
python run.py site      build the offline book and the slides
python run.py mark      mark a zip or a folder of workbooks
python run.py homework  make the students' version of your own homework
python run.py edit      for authors: open the course's own notebooks in JupyterLab
python run.py refresh   for authors: run them again and save their outputs
python run.py translate for authors: list what the Chinese edition needs translated
python run.py bench     measure speed and memory
"""

import contextlib
import hashlib
import os
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = BIN / ("python.exe" if os.name == "nt" else "python")
MADE_HERE = VENV / "made-by-run.py"  # without this file, .venv is someone else's

# command: (the extra in pyproject.toml that it needs, the module to run and its arguments)
COMMANDS = {
    "test": ("test", ["pytest", "-n", "auto", "--maxprocesses=4", "--dist=loadscope"]),
    "edit": (
        "",
        ["jupyterlab", f"--notebook-dir={ROOT}", "--LabApp.default_url=/lab/tree/notebooks"],
    ),
    "refresh": ("", ["tools.refresh"]),
    "translate": ("test", ["tools.translations"]),
    "site": ("site", ["tools.site"]),
    "mark": ("marking", ["tools.marking"]),
    "homework": ("marking", ["tools.homework"]),
    "bench": ("bench", ["tools.bench"]),
}
CHINESE_MENUS = "jupyterlab-language-pack-zh-CN"
LAB = ("", ["logistic_lessons", str(ROOT / "my-work")])


def stamp(name: str) -> Path:
    """Written last, so that an install that was interrupted is done again."""
    return VENV / f"installed-{name}"


def is_in_use() -> bool:
    active = (sys.prefix, os.environ.get("VIRTUAL_ENV"))
    return any(path and Path(path).resolve() == VENV.resolve() for path in active)


def is_unfinished() -> bool:
    """Did this script begin .venv and not get it working? Only then may it be thrown away."""
    return MADE_HERE.exists() and not (PYTHON.exists() and stamp("requirements").exists())


def make_environment() -> None:
    if is_unfinished() and not is_in_use():
        # pip cannot mend a package that it was killed in the middle of.
        shutil.rmtree(VENV, ignore_errors=True)
    if PYTHON.exists():
        return
    if not MADE_HERE.exists() and any(VENV.glob("*")):
        sys.exit(".venv has no working Python. Move it away or delete it, and run this again.")
    VENV.mkdir(exist_ok=True)
    MADE_HERE.touch()
    if subprocess.call([sys.executable, "-m", "venv", str(VENV)]):
        sys.exit("Could not make .venv. See docs/troubleshooting.md.")


def hide_validate_button() -> None:
    """nbgrader, which marking installs, adds a button that tells a blank workbook "Success!"."""
    setting = VENV / "etc/jupyter/labconfig/page_config.d/no-nbgrader.json"
    setting.parent.mkdir(parents=True, exist_ok=True)
    setting.write_text('{"disabledExtensions": {"@jupyter/nbgrader": true}}')


def install(name: str, *pip_arguments: str) -> None:
    """Install once, and again when the lists change or the clone has moved."""
    lists = b"".join((ROOT / file).read_bytes() for file in ("requirements.txt", "pyproject.toml"))
    wanted = hashlib.sha256(lists + os.fsencode(ROOT)).hexdigest()
    if PYTHON.exists() and stamp(name).exists() and stamp(name).read_text() == wanted:
        return
    # SQLite has the standard library's only lock that works everywhere and ends with its process.
    with contextlib.closing(sqlite3.connect(ROOT / ".install.lock", timeout=0)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            sys.exit(f"Cannot install ({error}). If another start is installing, let it finish.")
        print(f"Installing {name} in .venv. This happens once.", flush=True)
        make_environment()
        overwrite = ["--ignore-installed"] if is_unfinished() and is_in_use() else []
        pip = [str(PYTHON), "-m", "pip", "install", *overwrite, *pip_arguments]
        if subprocess.call(pip, cwd=ROOT):
            sys.exit("The install failed. Run this again to retry, or see docs/troubleshooting.md.")
        hide_validate_button()
        stamp(name).write_text(wanted)


def install_chinese_menus() -> None:
    """The course does without them, so with no network give up quickly and go on."""
    if stamp("chinese-menus").exists():
        return
    pip = [str(PYTHON), "-m", "pip", "install", "--retries=0", "--timeout=5", CHINESE_MENUS]
    print("Installing Jupyter's Chinese menus in .venv.", flush=True)
    if subprocess.run(pip, capture_output=True).returncode:
        print("That failed, so they stay in English. With a network, give --lang zh once more.")
    else:
        stamp("chinese-menus").touch()


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"The course needs Python 3.11 or later; this is {sys.version.split()[0]}.")
    first = arguments[0] if arguments else "-"
    if first in ("-h", "--help") or not (first in COMMANDS or first.startswith("-")):
        print(__doc__)
        return 0 if first.startswith("-") else 2
    extra, command = COMMANDS.get(first, LAB)
    # On Windows, pip and others would fail to print a folder called 课程 to a file or a pipe.
    os.environ.setdefault("PYTHONIOENCODING", ":backslashreplace")
    install("requirements", "-r", "requirements.txt")
    if extra:
        install(extra, "-e", f".[{extra}]")
    if first not in COMMANDS and {"zh", "--lang=zh"} & set(arguments):
        install_chinese_menus()
    environment = {**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ.get('PATH', '')}"}
    if command[0].startswith("tools."):  # which is not installed
        environment["PYTHONPATH"] = str(ROOT)
    program = subprocess.Popen(
        [str(PYTHON), "-P", "-m", *command, *(arguments[1:] if first in COMMANDS else arguments)],
        cwd=ROOT if first == "test" else None,
        env=environment,
    )
    while True:
        with contextlib.suppress(KeyboardInterrupt):  # the program answers Ctrl-C itself
            return program.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
