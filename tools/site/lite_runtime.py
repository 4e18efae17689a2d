"""Fetch JupyterLite and Python for the browser, once, at pinned versions and hashes."""

import hashlib
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

from tools.notebooks import ROOT

HERE = Path(__file__).parent
CACHE = ROOT / ".cache" / "lite"
PYODIDE = "pyodide@314.0.8"
PYODIDE_SHA256 = "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb"
PLATFORM = ["--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14"]
PYODIDE_FILES = [
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
]
RECIPE = ["lite_runtime.py", "lite_compile.mjs", "lite_builder.txt", "lite_packages.txt"]


class Unavailable(Exception):
    """The runtime is not in the cache, and cannot be fetched."""


def runtime() -> Path:
    """A folder with `builder`, to put on Python's path, and `pyodide`, to serve."""
    recipe = b"".join((HERE / name).read_bytes() for name in RECIPE)
    folder = CACHE / hashlib.sha256(recipe).hexdigest()[:12]
    if not folder.exists():
        npm, node = shutil.which("npm"), shutil.which("node")
        if not (npm and node):
            raise Unavailable("npm was not found. Install Node.js, which has it, and build again.")
        print("Fetching and compiling Python for the browser. This happens once.", flush=True)
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            _prepare(Path(scratch), npm, node).rename(folder)  # so a cache is whole or absent
    return folder


def _prepare(scratch: Path, npm: str, node: str) -> Path:
    ready = scratch / "ready"
    _fetch_pyodide(npm, scratch, ready / "pyodide")
    _unpack(_fetch_wheels("lite_builder.txt", scratch / "builder"), ready / "builder")
    wheels = _fetch_wheels("lite_packages.txt", scratch / "wheels")
    for kernel_part in ("ipykernel", "piplite", "pyodide_kernel"):
        wheels += (ready / "builder").rglob(f"{kernel_part}-*.whl")
    _unpack(wheels, scratch / "packages")
    shutil.make_archive(str(ready / "pyodide" / "packages"), "zip", scratch / "packages")
    _run("node could not compile it", node, HERE / "lite_compile.mjs", ready / "pyodide")
    return ready


def _fetch_pyodide(npm: str, scratch: Path, target: Path) -> None:
    pack = [npm, "pack", PYODIDE, "--fetch-retries=0", "--pack-destination", str(scratch)]
    _run(f"npm could not fetch {PYODIDE}", *pack)
    [tarball] = scratch.glob("*.tgz")
    if hashlib.sha256(tarball.read_bytes()).hexdigest() != PYODIDE_SHA256:
        raise Unavailable(f"the {PYODIDE} that npm fetched does not have the pinned hash.")
    target.mkdir(parents=True)
    with tarfile.open(tarball) as archive:
        for name in PYODIDE_FILES:
            member = archive.extractfile(f"package/{name}")
            assert member
            (target / name).write_bytes(member.read())


def _fetch_wheels(pins: str, folder: Path) -> list[Path]:
    options = ["--no-deps", "--only-binary=:all:", "--require-hashes", "--retries=1", *PLATFORM]
    pip = [sys.executable, "-m", "pip", "download", *options]
    _run(f"pip could not fetch what {pins} lists", *pip, "-r", HERE / pins, "-d", folder)
    return sorted(folder.iterdir())


def _unpack(wheels: list[Path], folder: Path) -> None:
    for wheel in wheels:
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(folder)


def _run(failure: str, *command: str | Path) -> None:
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        raise Unavailable(f"{failure}. It said:\n{done.stderr.strip()[-1000:]}")
