"""Run All on each lesson, beside a notebook that only does that lesson's imports."""

import ast
import importlib.util
import os
import statistics
import subprocess
import tempfile
import time

from nbclient import NotebookClient
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook
from traitlets.config import Config

from tools.notebooks import LESSONS, read

REPEATS = 3
PEAK_MEGABYTES = """
import psutil, re, sys
if sys.platform == "linux":  # getrusage would count the memory of the process that started us
    peak = 1024 * int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
elif sys.platform == "win32":
    peak = psutil.Process().memory_info().peak_wset
else:
    peak = (resource := __import__("resource")).getrusage(resource.RUSAGE_SELF).ru_maxrss
print(peak / 1e6)
"""


def run_all(cells: list[NotebookNode]) -> tuple[float, float]:
    """Seconds from starting a kernel to the end of its last cell, and its peak memory in MB."""
    notebook = new_notebook(cells=[*cells, new_code_cell(PEAK_MEGABYTES)])
    starts: list[float] = []
    with tempfile.TemporaryDirectory() as folder:
        # Kernels that start together can race for one TCP port, so use socket files if we can.
        sockets = {"transport": "ipc", "ip": f"{folder}/kernel"} if os.name == "posix" else {}
        client = NotebookClient(
            notebook,
            kernel_name="python3",
            timeout=300,
            config=Config({"KernelManager": sockets}),
            on_cell_start=lambda **_: starts.append(time.perf_counter()),
        )
        start = time.perf_counter()
        client.execute(stderr=subprocess.DEVNULL)
    return starts[-1] - start, float(notebook.cells[-1].outputs[0].text)


def imports_of(notebook: NotebookNode) -> list[NotebookNode]:
    code = ast.parse("\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code"))
    imports = [line for line in code.body if isinstance(line, ast.Import | ast.ImportFrom)]
    return [new_code_cell("\n".join(map(ast.unparse, imports)))]


def main() -> None:
    print("| lesson | Run All | imports only | ratio | peak memory |\n|---|---|---|---|---|")
    for path in LESSONS:
        notebook = read(path)
        if not all(map(importlib.util.find_spec, notebook.metadata.get("requires", "").split())):
            continue
        runs = [
            (*run_all(notebook.cells), run_all(imports_of(notebook))[0]) for _ in range(REPEATS)
        ]
        whole, peak, bare = map(statistics.median, zip(*runs))
        row = f"{path.stem} | {whole:.1f} s | {bare:.1f} s | {whole / bare:.1f} | {peak:.0f} MB"
        print(f"| {row} |", flush=True)
