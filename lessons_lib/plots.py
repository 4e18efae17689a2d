"""The course's figure style, and the drawings that several lessons share."""

import io
from base64 import b64encode
from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.image import AxesImage
from matplotlib.ticker import LogFormatterMathtext, LogLocator
from PIL import Image

from lessons_lib import lettering
from lessons_lib.figure_text import describe
from lessons_lib.language import _
from lessons_lib.model import Array

# From Okabe and Ito's colour-blind-safe palette. Orange is always label 0 and blue label 1.
ORANGE, BLUE, GREEN, PINK, INK, GREY = (
    "#d55e00", "#0072b2", "#009e73", "#cc79a7", "#222222", "#999999"
)  # fmt: skip
CLASS_COLOURS = [ORANGE, BLUE]
DIVERGING = LinearSegmentedColormap.from_list("orange-blue", [ORANGE, "white", BLUE])
NAME_WIDTH = 30  # letters in a line of a name, which leaves the chart over half of the figure


def use_style() -> None:
    """Large type and few lines, to be read from the back of a room."""
    sns.set_theme(style="ticks", palette=[INK, GREEN, PINK, GREY], font=lettering.FONT)
    plt.rcParams.update({
        "figure.figsize": (8.5, 3.8), "figure.dpi": 100, "figure.constrained_layout.use": True,
        "font.size": 13, "axes.labelsize": 14, "axes.titlesize": 14, "legend.fontsize": 13,
        "xtick.labelsize": 12, "ytick.labelsize": 12, "lines.linewidth": 2.5,
        "axes.spines.top": False, "axes.spines.right": False, "legend.frameon": False,
    })  # fmt: skip


def take_canvas() -> FigureCanvasAgg:
    """Take the current figure from pyplot, so that the notebook does not show it a second time."""
    figure = plt.gcf()
    plt.close(figure)
    return FigureCanvasAgg(figure)


def picture(canvas: FigureCanvasAgg, alt: str, compression: int = 6) -> dict[str, str]:
    """What is on the canvas as a notebook output: a PNG, and its alt text and data in words."""
    png = io.BytesIO()
    pixels = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    pixels.save(png, format="png", compress_level=compression)
    text = f"Figure: {alt}\n{describe(canvas.figure)}"
    return {"image/png": b64encode(png.getvalue()).decode(), "text/plain": text}


def show(alt: str) -> None:
    """In place of `plt.show()`: show the current figure, with `alt` saying what is in it."""
    canvas = take_canvas()
    canvas.draw()
    display(picture(canvas, alt), metadata={"image/png": {"alt": _(alt)}}, raw=True)


def digit(ax: Axes, pixels: Array, title: str = "") -> None:
    """Draw 784 pixel values as dark ink on white."""
    ax.imshow(pixels.reshape(28, 28), cmap="gray_r", vmin=0, interpolation="nearest")
    _frame(ax, title)


def gallery(images: Array, titles: Sequence[str], columns: int = 8) -> None:
    """Start a figure that shows each row of `images` as a digit under its title."""
    rows = -(-len(images) // columns)
    # One sheet of pixels draws far faster than a set of axes for each digit.
    sheet = np.zeros((36 * rows, 30 * columns))
    _, ax = plt.subplots(figsize=(9, 10.8 / columns * rows))
    for number, (pixels, title) in enumerate(zip(images, titles)):
        top, left = 36 * (number // columns) + 7, 30 * (number % columns) + 1
        sheet[top : top + 28, left : left + 28] = pixels.reshape(28, 28)
        ax.text(left + 13.5, top - 1, title, ha="center")
    ax.imshow(sheet, cmap="gray_r", interpolation="nearest")
    ax.set_axis_off()


def weights(ax: Axes, w: Array, title: str = "", limit: float | None = None) -> AxesImage:
    """Draw 784 signed numbers: blue above zero, orange below, full colour at ±limit."""
    limit = limit or np.abs(w).max() or 1.0
    image = ax.imshow(
        w.reshape(28, 28), cmap=DIVERGING, vmin=-limit, vmax=limit, interpolation="nearest"
    )
    _frame(ax, title)
    return image


def iris(ax: Axes, X: Array, y: Array) -> None:
    """Draw the flowers by sepal length and width."""
    for label, (name, marker) in enumerate([("setosa", "o"), ("versicolor", "^")]):
        length, width = X[y == label].T
        ax.scatter(
            length, width, color=CLASS_COLOURS[label], marker=marker, s=45, zorder=2,
            edgecolor="white", linewidth=0.5, label=f"{name} ({label})",
        )  # fmt: skip
    ax.set(xlabel="sepal length (cm)", ylabel="sepal width (cm)", xlim=(4, 7.3), ylim=(1.8, 4.9))
    ax.legend(loc="upper right", handletextpad=0, borderaxespad=0.1, frameon=True, borderpad=0.2)


def flowers_by_length(ax: Axes, x: Array, y: Array) -> None:
    """Draw each flower's label against its one feature. A dot's area counts the flowers in it."""
    for label, name in enumerate(["setosa", "versicolor"]):
        places, counts = np.unique(x[y == label], return_counts=True)
        colour = CLASS_COLOURS[label]
        ax.scatter(places, np.full(len(places), label), 30 * counts, colour, zorder=3)
        ax.text(
            1.1 if label == 0 else -1.0,
            label,
            f"{name} ({label})",
            color=colour,
            ha="center",
            va="center",
        )
    ax.set(xlabel="x: sepal length minus 5.5 (cm)", ylabel="label, and probability p")
    ax.set(xlim=(-1.4, 1.7), ylim=(-0.1, 1.1), yticks=[0, 0.5, 1])


def regions(ax: Axes, w: Array, b: float) -> None:
    """Tint each side of the line w[0] x1 + w[1] x2 + b = 0 with its class's colour."""
    x1, x2 = np.meshgrid(ax.get_xlim(), ax.get_ylim())  # four corners fix a plane exactly
    z = w[0] * x1 + w[1] * x2 + b
    reach = np.abs(z).max() + 1
    ax.contourf(x1, x2, z, [-reach, -1e-12, reach], colors=CLASS_COLOURS, alpha=0.15, zorder=0)
    if z.min() < 0 < z.max():
        ax.contour(x1, x2, z, [0], colors=INK, linewidths=2)


def scores(ax: Axes, z: Array, y: Array, names: Sequence[str], label: str = "score z") -> None:
    """Draw one histogram of `z` for each class."""
    edges = np.histogram_bin_edges(z, bins=50)
    for k, name in enumerate(names):
        counts, _ = np.histogram(z[y == k], edges)
        ax.stairs(counts, edges, fill=True, alpha=0.6, color=CLASS_COLOURS[k], label=name)
    ax.set(xlabel=label, ylabel="examples")
    ax.legend()


def odds_ratios(ax: Axes, coefficients: pd.DataFrame, title: str = "") -> None:
    """Draw each odds ratio with its interval, on a log scale, in a figure as tall as they need."""
    rows = coefficients.drop(index="intercept", errors="ignore")
    heights = -np.arange(len(rows))
    ends = np.clip(rows[["odds_ratio_low", "odds_ratio_high"]].to_numpy(), 1e-100, 1e100)
    low, high = ends.min(initial=1), ends.max(initial=1)
    margin = (high / low) ** 0.05
    ax.set(xscale="log", xlim=(low / margin, high * margin), ylim=(0.5 - len(rows), 0.5))
    ax.hlines(heights, ends[:, 0], ends[:, 1], color=GREY, linewidth=3)
    colours = [CLASS_COLOURS[int(ratio >= 1)] for ratio in rows["odds_ratio"]]
    ax.scatter(rows["odds_ratio"], heights, color=colours, s=70, zorder=3)
    ax.axvline(1, color=INK, linewidth=1)
    ax.set_xlabel("odds ratio (log scale)")
    ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 300 * low else (1,)))
    ax.xaxis.set_major_formatter(LogFormatterMathtext() if high > 1e4 * low else "{x:g}")
    ax.minorticks_off()

    names = [lettering.wrapped(str(name), NAME_WIDTH) for name in rows.index]
    fonts = lettering.fonts_for("".join(names) + title)
    if fonts is None:  # empty boxes would say nothing
        names = [name if name.isascii() else f"term {k + 1}" for k, name in enumerate(names)]
        title = "no font here has these letters, so some terms are numbered"
    text: dict[str, Any] = {"parse_math": False, "fontfamily": fonts}
    ax.set_yticks(heights, names, **text)
    ax.set_title(lettering.wrapped(title, 2 * NAME_WIDTH), **text)
    lines = max((name.count("\n") + 1 for name in names), default=1)
    plt.gcf().set_figheight(1.3 + (0.16 + 0.2 * lines) * len(names))


def _frame(ax: Axes, title: str) -> None:
    ax.set(title=title, xticks=[], yticks=[])
    ax.spines[:].set(visible=True, color=GREY, linewidth=0.8)
