"""Run one lesson in this process, and save what its controls and pads need to work in a page."""

import itertools
import json
import os
from pathlib import Path
from typing import Any

import ipywidgets
import matplotlib
import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from nbformat import NotebookNode
from PIL import Image
from traitlets.config import Config

from lessons_lib import pad, sliders
from tools.site import thinning

# Lossless, at a low effort, since the build is shorter of time than the site is of room.
WEBP: dict[str, Any] = {"lossless": True, "method": 1, "quality": 25}


def record(
    lesson: Path, cells: list[NotebookNode], named: dict[str, list[float]] | None, folder: Path
) -> dict[str, Any]:
    """Fill `folder`, and describe it by cell id. With no `named`, draw only the controls' ends."""
    os.chdir(lesson.parent)
    matplotlib.use("agg")
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    live: dict[str, Any] = {}
    for cell in cells:
        sliders.shown.clear()
        try:
            with capture_output():
                shell.run_cell(cell.source).raise_error()
            if len(sliders.shown) > 1:
                raise ValueError("the site can show only one pad or set of controls for each cell")
            for widget in sliders.shown:
                if isinstance(widget, pad.Pad):
                    live[cell.id] = _save_pad(widget, folder / f"{cell.id}.js")
                else:
                    numbers = named[cell.id] if named else None
                    live[cell.id] = _save_frames(widget, numbers, folder / cell.id)
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            raise SystemExit(f"{lesson.name}, cell {cell.id}: {cause}") from error
    return live


def _save_pad(widget: pad.Pad, script: Path) -> dict[str, Any]:
    parts = json.dumps({"module": pad.SCRIPT, "settings": widget.settings})
    script.write_text(f"document.currentScript.pad = {parts};", encoding="utf-8")
    return {"pad": script.name}


def _save_frames(
    explorer: sliders.Explorer, named: list[float] | None, folder: Path
) -> dict[str, Any]:
    """A frame is named for the position of each control: 3-0.webp."""
    controls = [_control(widget) for widget in explorer.controls.values()]
    kept = list(map(thinning.ends, controls)) if named is None else thinning.thin(controls, named)
    folder.mkdir()
    for setting in itertools.product(*map(enumerate, kept)):
        positions, values = zip(*setting)
        canvas = explorer.frame(**dict(zip(explorer.controls, values)))
        pixels = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        pixels.save(folder / f"{'-'.join(map(str, positions))}.webp", **WEBP)
    described = [
        {
            "label": control.label,
            "is_menu": control.is_menu,
            "start": values.index(control.start),
            "shown": [_reading(value) for value in values],
        }
        for control, values in zip(controls, kept)
    ]
    return {"frames": folder.name, "controls": described}


def _control(widget: ipywidgets.Widget) -> thinning.Control:
    if not isinstance(widget, ipywidgets.FloatSlider):
        is_menu = isinstance(widget, ipywidgets.Dropdown)
        return thinning.Control(widget.description, list(widget.options), widget.value, is_menu)
    steps = np.arange(widget.min, widget.max + widget.step / 1000, widget.step)
    values = np.unique(np.append(steps, widget.value).round(10)) + 0.0  # adding 0 mends -0
    return thinning.Control(widget.description, values.tolist(), round(widget.value, 10))


def _reading(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)
