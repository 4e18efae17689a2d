"""Run a student's code, with the true checks, in a kernel of its own."""

import logging
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_core.utils import ensure_event_loop
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook
from nbgrader.preprocessors import Execute, LimitOutput

from lessons_lib.language import FILE as MESSAGES
from logistic_lessons.catalogues import ENGLISH, compiled

from .assignments import Assignment
from .notebook import Notebook, checked_in

EXAMINER = Path(__file__).with_name("examiner.py")
START_SECONDS = 120  # for the imports, which are not the student's doing
RETRIES = 2  # when no student's cell is to blame, as when another program took a kernel's port
LONGEST_SOCKET_FOLDER = 90  # bytes; macOS allows a socket's whole path 103
QUIET = logging.Logger("nbgrader", logging.CRITICAL)  # a student's failure is no news here
KERNEL_OPTIONS = ["--HistoryManager.hist_file=:memory:"]
# Several kernels run at once, so each keeps to one core, and none opens a window.
KERNEL_ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MPLBACKEND": "agg"}
# A `!pip install` left over from Colab must not change what the rest of the class runs on.
KERNEL_ENVIRONMENT |= {"PIP_DRY_RUN": "1", "PIP_NO_INDEX": "1"}


class Runner(Execute):
    """nbgrader's executor, which knows the cell that it is in and takes exit() for a crash."""

    def on_cell_start(self, cell: NotebookNode, **_: Any) -> None:
        self.running = cell

    def on_cell_executed(self, **details: Any) -> None:
        # After exit() the kernel lingers, and a later cell would take the blame.
        payloads = details["execute_reply"]["content"].get("payload", [])
        if any(payload["source"] == "ask_exit" for payload in payloads):
            raise DeadKernelError("exit() was called")
        super().on_cell_executed(**details)


def run(
    notebook: Notebook, assignment: Assignment, timeout: int, language: str = ENGLISH
) -> NotebookNode:
    """The notebook as it ran. A cell that stops Python is replaced, and all starts again.

    Raises ChildProcessError if there is no cell to blame.
    """
    examined = new_notebook(cells=_cells(notebook, assignment))
    ensure_event_loop(prefer_selector_loop=True)  # on Windows, ZeroMQ warns of any other
    retries = RETRIES
    while culprit := _run_once(examined, assignment, timeout, language):
        if "instead" in culprit.metadata:
            culprit.source = culprit.metadata.pop("instead")
            culprit.metadata["left_out"] = True
        elif retries:
            retries -= 1
        else:
            raise ChildProcessError
    for output in examined.cells[0].outputs:
        if output.output_type == "error":  # no student's code has run, so none takes the blame
            raise SystemExit(f"Marking could not start: {output.ename}: {output.evalue}")
    return LimitOutput().preprocess(examined, {})[0]


def _cells(notebook: Notebook, assignment: Assignment) -> list[NotebookNode]:
    def judge(name: str, newest_only: bool) -> NotebookNode:
        call = f"get_ipython().examiner.judge({name!r}, newest_only={newest_only})"
        return _cell(call, instead=f"get_ipython().examiner.give_up({name!r})")

    start = (
        "from lessons_lib.checker import load\n"
        f"get_ipython().examiner = load({str(EXAMINER)!r}).Examiner("
        f"get_ipython(), {list(assignment.exercises)})"
    )
    cells = [_cell(start, patient=True), _cell(assignment.set_up, patient=True)]
    for source in notebook.code:
        cells.append(_cell(source, instead="", written=source))
        cells += [judge(name, True) for name in assignment.exercises if name in checked_in(source)]
    cells.append(_cell("get_ipython().examiner.catch_up()", instead=""))
    cells += [judge(name, False) for name in assignment.exercises]
    for name in assignment.exercises:
        graded = {"grade_id": name, "grade": True, "points": 1, "schema_version": 3}
        graded |= {"solution": False, "locked": True}
        cells.append(_cell(f"get_ipython().examiner.announce({name!r})", nbgrader=graded))
    return cells


def _cell(source: str, **metadata: Any) -> NotebookNode:
    return new_code_cell(source, metadata=metadata)


def _run_once(
    examined: NotebookNode, assignment: Assignment, timeout: int, language: str
) -> NotebookNode | None:
    """Run it in an empty folder. Returns the cell that stopped Python, if one did."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch, "work")
        (folder / MESSAGES).parent.mkdir(parents=True)
        (folder / MESSAGES).write_bytes(compiled(language))
        for path in assignment.files:
            shutil.copyfile(path, folder / path.name)
        runner = Runner(
            timeout_func=lambda cell: START_SECONDS if "patient" in cell.metadata else timeout,
            startup_timeout=START_SECONDS,
            extra_arguments=KERNEL_OPTIONS,
            shutdown_kernel="immediate",
            record_timing=False,
            log=QUIET,
        )
        runner.nb, runner.km = examined, _kernel(Path(scratch))
        runner.running = examined.cells[0]
        for cell in examined.cells:
            cell.outputs = []
        try:
            runner.execute(
                cleanup_kc=True,
                cwd=folder,
                env=os.environ | KERNEL_ENVIRONMENT,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
        except (CellTimeoutError, RuntimeError):  # a kernel died, or never started
            return runner.running
    return None


def _kernel(scratch: Path) -> AsyncKernelManager:
    # With no folder to search, "python3" is this Python, whatever kernels the teacher has added.
    kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), log=QUIET)
    # Kernels that start together can race for a TCP port, so use files where the system can.
    if os.name == "posix" and len(os.fsencode(scratch)) <= LONGEST_SOCKET_FOLDER:
        kernel.transport, kernel.ip = "ipc", str(scratch / "kernel")
    return kernel
