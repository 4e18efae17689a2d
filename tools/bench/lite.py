"""A workbook in JupyterLite, in a browser that has never seen it: from the link to a verdict."""

import statistics
import tempfile
import time
from pathlib import Path

from tools.browser import jupyter_lite
from tools.notebooks import ROOT, read
from tools.site import lite

NAME = "02_sigmoid.ipynb"
REPEATS = 3


def first_verdict(site: Path) -> float:
    with jupyter_lite(site) as room:
        start = time.perf_counter()
        room.go_to(lite.address(NAME))
        room.page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
        room.page.locator(".jp-OutputArea", has_text="sigmoid:").first.wait_for(state="attached")
        return time.perf_counter() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        site = Path(scratch, "lite")
        if lite.build(site, {NAME: read(ROOT / "notebooks" / "exercises" / NAME)}):
            seconds = statistics.median(first_verdict(site) for _ in range(REPEATS))
            print(f"From opening workbook 02 to its first verdict: {seconds:.1f} s")
