"""Controls that redraw a figure, and a progress bar."""

from collections.abc import Callable, Collection, Iterator, Sequence
from html import escape
from pathlib import Path
from string import Template
from typing import Any, TypeVar

import anywidget
import ipywidgets as widgets
import matplotlib.pyplot as plt
from IPython.display import display
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg

from lessons_lib.language import _
from lessons_lib.plots import picture, take_canvas

Item = TypeVar("Item")

_LOOK = {"style": {"description_width": "9em"}, "layout": {"width": "34em", "max_width": "95%"}}
_STILL = Template(Path(__file__).with_name("still.html").read_text(encoding="utf-8"))
_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"

shown: list[widgets.DOMWidget] = []  # every explorer and pad so far, for the book and the tests


def slider(label: str, low: float, high: float, start: float, step: float = 0.1) -> widgets.Widget:
    """A slider over evenly spaced numbers."""
    return widgets.FloatSlider(start, min=low, max=high, step=step, description=label, **_LOOK)


def steps(label: str, options: Sequence[Any], start: Any) -> widgets.Widget:
    """A slider over the given values."""
    return widgets.SelectionSlider(options=options, value=start, description=label, **_LOOK)


def menu(label: str, options: Sequence[Any], start: Any) -> widgets.Widget:
    """A drop-down list of the given values."""
    return widgets.Dropdown(options=options, value=start, description=label, **_LOOK)


class Explorer(widgets.VBox):
    """Controls above a picture. The picture is a widget too, so it still follows after a reload."""

    def __init__(self, draw: Callable[..., None], alt: str, controls: dict[str, Any]) -> None:
        self.draw, self.alt, self.controls = draw, alt, controls
        self.canvas = take_canvas()
        self.axes = [ax for ax in self.canvas.figure.axes if ax.get_label() != "<colorbar>"]
        self.fixed = set(_contents(self.axes))
        self.backdrops: dict[str, Any] = {}
        draw(*self.axes, **self.values())
        self.canvas.draw()
        self.canvas.figure.set_layout_engine("none")  # it is slow, and the axes would jump
        self.start = picture(self.canvas, alt)
        self.view = widgets.HTML(_image_tag(self.start, alt))
        super().__init__([*controls.values(), self.view])
        for control in controls.values():
            control.observe(self._follow, "value")

    def values(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    def frame(self, **values: Any) -> FigureCanvasAgg:
        """The figure as drawn for these values of the controls."""
        for artist in set(_contents(self.axes)) - self.fixed:
            artist.remove()
        self.draw(*self.axes, **values)
        _repaint(self.canvas, self.axes, self.backdrops)
        return self.canvas

    def _follow(self, change: object) -> None:
        try:
            drawn = picture(self.frame(**self.values()), self.alt, compression=1)
            self.view.value = _image_tag(drawn, self.alt)
        except Exception as error:  # Jupyter would put it in a log that nobody has open
            cause = escape(f"{type(error).__name__}: {error}")
            self.view.value = (
                f'<p role="alert">{_("This picture could not be drawn.")}<br>{cause}</p>'
            )


class _Lifeline(anywidget.AnyWidget):
    _esm = Path(__file__).with_name("lifeline.js").read_text(encoding="utf-8")


def explore(draw: Callable[..., None], alt: str, **controls: widgets.Widget) -> None:
    """Show the current figure under the controls; `draw(*axes, **values)` adds what moves.

    What is on the figure already stays. What `draw` added is removed before each redraw.
    """
    explorer = Explorer(draw, alt, controls)
    show_live(explorer, explorer.start, alt)


def show_live(widget: widgets.DOMWidget, still: dict[str, str], alt: str) -> None:
    """Show a widget, and a picture that takes its place whenever its kernel is gone."""
    shown.append(widget)
    box = widgets.VBox([widget, _Lifeline()])
    box.add_class(f"live-{box.model_id}")
    display({_WIDGET_VIEW: box.get_view_spec()}, raw=True)
    alive = f".live-{box.model_id}:not(.jupyter-widgets-disconnected) .connected"
    note = _(
        "This is a saved picture. To make it move, run the cells: choose Run, then Run All Cells."
    )
    page = _STILL.substitute(id=box.model_id, alive=alive, note=note, image=_image_tag(still, alt))
    options: dict[str, Any] = {"metadata": {"image/png": {"alt": _(alt)}}, "raw": True}
    # The page differs at every run, so it goes in an update, which nbval does not compare.
    display(still, display_id=True, **options).update({**still, "text/html": page}, **options)


def progress(items: Collection[Item]) -> Iterator[Item]:
    """Yield the items while a bar fills. The bar then goes, and leaves nothing to be saved."""
    output = display({}, raw=True, display_id=True)
    try:
        for done, item in enumerate(items):
            if output and done % (len(items) // 20 + 1) == 0:  # each is a message to the browser
                bar = f'<label>{_("working")} <progress value="{done}" max="{len(items)}"></label>'
                output.update({"text/html": bar}, raw=True)
            yield item
    finally:
        if output:
            output.update({}, raw=True)


def _image_tag(drawn: dict[str, str], alt: str) -> str:
    source = f"data:image/png;base64,{drawn['image/png']}"
    return f'<img alt="{escape(_(alt))}" style="max-width: 100%" src="{source}">'


def _contents(axes: list[Axes]) -> list[Artist]:
    """Everything in the axes but their frames, from the bottom layer up."""
    contents = [
        artist
        for ax in axes
        for artist in ax.get_children()
        if artist not in (ax.patch, ax.xaxis, ax.yaxis)
        and (ax.axison or artist not in ax.spines.values())
    ]
    return sorted(contents, key=Artist.get_zorder)


def _repaint(canvas: FigureCanvasAgg, axes: list[Axes], backdrops: dict[str, Any]) -> None:
    """Ticks and their labels take most of a drawing's time, so paint over a copy of them."""
    contents = [artist for artist in _contents(axes) if artist.get_visible()]
    key = str([(ax.axis(), ax.get_xlabel(), ax.get_ylabel()) for ax in axes])
    if key not in backdrops:
        places = [ax.title.get_position() for ax in axes]
        plt.setp(contents, visible=False)
        canvas.draw()
        plt.setp(contents, visible=True)
        for ax, place in zip(axes, places):  # matplotlib misplaces a title while it is hidden
            ax.title.set_position(place)
        backdrops.clear()
        backdrops[key] = canvas.copy_from_bbox(canvas.figure.bbox)
    canvas.restore_region(backdrops[key])
    for artist in contents:
        canvas.figure.draw_artist(artist)
