"""The workbooks in JupyterLite, which runs Python in the student's browser."""

import copy
import hashlib
import json
import os
import posixpath
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any
from urllib.parse import quote

import nbformat
from nbformat import NotebookNode

from lessons_lib.language import FILE as MESSAGES
from lessons_lib.language import _
from logistic_lessons.catalogues import ENGLISH, TRANSLATIONS, compiled, speaking
from tools.notebooks import LESSONS, ROOT
from tools.site.derivations import anchor
from tools.site.lite_runtime import Unavailable, runtime

HERE = Path(__file__).parent
LINK_OUT = re.compile(r"\[([^\[\]]+)\]\(\.\./([^()#\s]+)[^()\s]*\)")
# The kernel would fetch each of these unless it is told that it has them. packages.zip has all
# but jedi, which is slow to load, and without which IPython still completes names.
KERNEL_NEEDS = ["micropip", "piplite", "ipykernel", "comm", "pyodide-kernel", "jedi", "ipython"]
KERNEL = {"name": "python", "display_name": "Python (Pyodide)", "language": "python"}
SAVE_AND_DOWNLOAD = {
    "name": "download",
    "command": "apputils:run-all-enabled",
    "args": {"commands": ["docmanager:save", "docmanager:download"]},
    "label": "Download",
    "rank": 45,
}
NO_STOP = {"name": "interrupt", "disabled": True}  # it cannot stop a loop in a browser
SCRIPTS = ["lite_links.js", "lite_language.js"]
CONFIG = {
    "translations": TRANSLATIONS,  # for lite_language.js
    "appName": "Logistic lessons",
    "appUrl": "./tree",
    "exposeAppInBrowser": True,  # for the tests
    # A browser allows a service worker only over https, so a room could not use it anyway.
    "disabledExtensions": ["@jupyterlite/application-extension:service-worker-manager"],
    "settingsOverrides": {
        "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 1},
        "@jupyterlab/notebook-extension:panel": {"toolbar": [SAVE_AND_DOWNLOAD, NO_STOP]},
    },
    "litePluginSettings": {
        "@jupyterlite/pyodide-kernel-extension:kernel": {
            "pyodideUrl": "./pyodide/pyodide.js",
            "disablePyPIFallback": True,
            "loadPyodideOptions": {"packages": [*KERNEL_NEEDS, "course"]},
        }
    },
}


def address(name: str) -> str:
    """Where the workbook called `name` opens, from the folder that `build` made."""
    return f"notebooks/index.html?path={quote(name)}"


def build(folder: Path, workbooks: dict[str, NotebookNode]) -> bool:
    """Make `folder`, at the site's top. Without a runtime, say why and return False.

    A workbook is named by its file, inside its edition's folder if it has one: "zh/01_data.ipynb".
    """
    try:
        cached = runtime()
    except Unavailable as reason:
        print(f"Left out the workbooks that run in a browser: {reason}", flush=True)
        return False
    print("Building the workbooks that run in a browser", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        for name, workbook in workbooks.items():
            path = Path(scratch, "files", name)
            path.parent.mkdir(parents=True, exist_ok=True)
            edition = posixpath.dirname(name)
            with speaking(edition or ENGLISH):
                nbformat.write(_prepared(workbook, edition), path)
        _run_builder(cached / "builder", Path(scratch), folder.resolve())
    _add_python(cached / "pyodide", folder / "pyodide")
    page = folder / "notebooks" / "index.html"
    code = "".join((HERE / name).read_text(encoding="utf-8") for name in SCRIPTS)
    script = f"<script>{code}</script>"
    html = page.read_text(encoding="utf-8").replace("</head>", f"{script}</head>")
    page.write_text(html, encoding="utf-8")
    return True


def _prepared(workbook: NotebookNode, edition: str) -> NotebookNode:
    """The workbook with a note on saving. Links to lessons go to the book; other links out go."""

    def replacement(link: re.Match[str]) -> str:
        words, file = link.groups()
        if ROOT / "notebooks" / file not in LESSONS:
            return words
        page = posixpath.join("#book", edition, "notebooks", file.replace(".ipynb", ".html"))
        return f"[{words}]({page}#{anchor(words) or ''})"

    workbook = copy.deepcopy(workbook)
    workbook.metadata.kernelspec = KERNEL
    for cell in workbook.cells:
        if cell.cell_type == "markdown":
            cell.source = LINK_OUT.sub(replacement, cell.source)
    workbook.cells[0].source += "\n\n> " + _(
        "Your answers are saved as you type, in this browser only. "
        "To keep a copy or to hand them in, press **Download**. "
        "If a cell never ends, choose Kernel, then Restart Kernel."
    )
    return workbook


def _run_builder(builder: Path, source: Path, folder: Path) -> None:
    [kernel] = builder.glob("*.data/data/share/jupyter/labextensions/@jupyterlite/*")
    options = {
        "output_dir": str(folder),
        "apps": ["notebooks", "tree"],
        "federated_extensions": [str(kernel)],
        "ignore_sys_prefix": True,  # or it takes in every extension that the teacher has
        "no_sourcemaps": True,
    }
    _write_json(source / "jupyter_lite_config.json", {"LiteBuildConfig": options})
    _write_json(source / "jupyter-lite.json", {"jupyter-config-data": CONFIG})
    done = subprocess.run(
        [sys.executable, "-m", "jupyterlite_core", "build"],
        cwd=source,
        env={**os.environ, "PYTHONPATH": str(builder), "PYTHONUTF8": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    if done.returncode:
        sys.exit(f"{done.stdout}\nJupyterLite could not build the workbooks; its message is above.")


def _add_python(cached: Path, folder: Path) -> None:
    """Pyodide, its packages, and the course laid out as it is in a wheel."""
    shutil.copytree(cached, folder, ignore=shutil.ignore_patterns("*.mjs"))
    for module in cached.glob("*.mjs"):  # many servers give .mjs a type that a browser refuses
        code = module.read_bytes().replace(b"pyodide.asm.mjs", b"pyodide.asm.js")
        (folder / module.name).with_suffix(".js").write_bytes(code)
    with zipfile.ZipFile(folder / "course.zip", "w") as course:
        for pattern in ("lessons_lib/**/*.*", "notebooks/checks/*.py", "data/*.*"):
            for path in sorted(ROOT.glob(pattern)):
                name = path.relative_to(ROOT).as_posix().removeprefix("lessons_lib/")
                if path.suffix != ".pyc":
                    course.write(path, f"lessons_lib/{name}")
    zipfile.ZipFile(folder / "nothing.zip", "w").close()
    files = dict.fromkeys(KERNEL_NEEDS, "nothing.zip")
    files |= {"ipython": "packages.zip", "course": "course.zip"}
    for language in TRANSLATIONS:
        files[language] = f"{language}.zip"
        with zipfile.ZipFile(folder / files[language], "w", zipfile.ZIP_DEFLATED) as words:
            words.writestr(f"lessons_lib/{MESSAGES}", compiled(language))
    lock = json.loads((folder / "pyodide-lock.json").read_text(encoding="utf-8"))
    lock["packages"] = {name: _lock_entry(name, folder / file) for name, file in files.items()}
    _write_json(folder / "pyodide-lock.json", lock)


def _lock_entry(name: str, archive: Path) -> dict[str, Any]:
    return {
        "name": name,
        "file_name": archive.name,
        "sha256": hashlib.sha256(archive.read_bytes()).hexdigest(),
        "install_dir": "site",
        "imports": [],
        "depends": [],
    }


def _write_json(path: Path, content: dict[str, Any]) -> None:
    path.write_text(json.dumps(content), encoding="utf-8")
