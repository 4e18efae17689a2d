"""Put every lesson's frames and pads in the site, running only the lessons that have changed."""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from tools.notebooks import ROOT, read
from tools.site.thinning import named_numbers

CACHE = ROOT / ".cache" / "frames"
LIVE_CALL = re.compile(r"\b(sliders\.explore|pad\.show)\(")
MOST_WORKERS = 4  # each may hold all of MNIST
# Besides a lesson's own code, what can change its frames.
INPUTS = ("data/*", "lessons_lib/*.*", "lessons_lib/solver/*.py", "lessons_lib/tables/*.py",
          "tools/site/recording.py", "tools/site/thinning.py")  # fmt: skip


def build(site: Path, lessons: Sequence[Path], draft: bool = False) -> dict[Path, dict[str, Any]]:
    """Describe each lesson's live pictures by cell id. A draft has only the controls' ends."""
    entries, missing = {}, []
    for lesson in lessons:
        notebook = read(lesson)
        if not (cells := _code_to_run(notebook)):
            continue
        requires = notebook.metadata.get("requires", "").split()
        if absent := [module for module in requires if not find_spec(module)]:
            print(f"{lesson.stem}: its pictures are still, for want of {' and '.join(absent)}.")
            continue
        numbers = named_numbers(notebook.cells)
        named = None if draft else {cell.id: numbers[cell.id] for cell in cells if is_live(cell)}
        recipe = json.dumps([_inputs(), named, [(cell.id, cell.source) for cell in cells]])
        kind = "draft" if draft else "full"
        entries[lesson] = (
            CACHE / kind / lesson.stem / hashlib.sha256(recipe.encode()).hexdigest()[:12]
        )
        if not entries[lesson].exists():
            missing.append((lesson, cells, named, entries[lesson]))
    _draw_all(missing)
    return {lesson: _copy(entry, site) for lesson, entry in entries.items()}


def is_live(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and bool(LIVE_CALL.search(cell.source))


def _code_to_run(notebook: NotebookNode) -> list[NotebookNode]:
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    while cells and not is_live(cells[-1]):
        cells.pop()
    return cells


@cache
def _inputs() -> str:
    digest = hashlib.sha256(version("matplotlib").encode())
    for file in sorted(file for pattern in INPUTS for file in ROOT.glob(pattern) if file.is_file()):
        digest.update(file.read_bytes())
    return digest.hexdigest()


def _draw_all(jobs: list[tuple]) -> None:
    if not jobs:
        return
    print(f"Drawing frames for the controls of {len(jobs)} lesson(s)", flush=True)
    # A process for each lesson, so that none inherits another's names or figure style.
    pool = ProcessPoolExecutor(min(MOST_WORKERS, os.cpu_count() or 1), max_tasks_per_child=1)
    try:
        drawing = as_completed([pool.submit(_draw, *job) for job in jobs])
        for done, future in enumerate(drawing, start=1):
            print(f"  {done} of {len(jobs)}: {future.result()}", flush=True)
    finally:
        pool.shutdown(cancel_futures=True)


def _draw(
    lesson: Path, cells: list[NotebookNode], named: dict[str, list[float]] | None, entry: Path
) -> str:
    """Replace the lesson's entry in the cache. It gets its name only when it is complete."""
    from tools.site.recording import record  # slow to load, and needless when all is cached

    shutil.rmtree(entry.parent, ignore_errors=True)
    unfinished = entry.with_name("unfinished")
    unfinished.mkdir(parents=True)
    live = record(lesson, cells, named, unfinished)
    (unfinished / "live.json").write_text(json.dumps(live), encoding="utf-8")
    unfinished.rename(entry)
    return f"{lesson.stem}, {len(list(entry.glob('*/*.webp'))):,} frames"


def _copy(entry: Path, site: Path) -> dict[str, Any]:
    folder = f"frames/{entry.name}"  # a new name for new frames, so no browser shows stale ones
    shutil.copytree(entry, site / folder, dirs_exist_ok=True)
    live = json.loads((entry / "live.json").read_text(encoding="utf-8"))
    return {cell: {**parts, "folder": folder} for cell, parts in live.items()}
