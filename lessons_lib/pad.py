"""A pad on which to draw a digit and watch a model read it. The drawing is done in pad.js."""

from collections.abc import Sequence
from pathlib import Path

import anywidget
import matplotlib.pyplot as plt
import numpy as np
import traitlets

from lessons_lib import plots, sliders
from lessons_lib.language import _

SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


class Pad(anywidget.AnyWidget):
    _esm = SCRIPT
    settings = traitlets.Dict().tag(sync=True)
    ink = traitlets.List(traitlets.Float()).tag(sync=True)

    @property
    def pixels(self) -> np.ndarray:
        """The 784 values, from 0 to 1, that the model now sees."""
        return np.array(self.ink, dtype=float)


def words() -> dict[str, str]:
    return {
        "paper": _("Draw a digit here"),
        "help": _(
            "Drawing pad. Draw with a mouse, pen or finger. The arrow keys move the drawing."
        ),
        "seen": _("What the model sees"),
        "votes": _("Votes: ink × weight"),
        "votesFor": _("Votes for {name}"),
        "clear": _("Clear"),
        "centre": _("Size and centre it, as MNIST did"),
        "sum": _("votes {votes}\nbias {bias}\nscore {score}"),
        "answer": _("Answer: {name}"),
        "blank": _("No ink yet"),
    }


def show(
    w: np.ndarray,
    b: float | np.ndarray,
    names: Sequence[str],
    example: np.ndarray,
    alt: str,
    probability: bool = True,
) -> Pad:
    """Show a pad that starts with `example`. `w` is (784,) for two names, or (784, K) for K."""
    w, b, example = (np.asarray(values, dtype=float) for values in (w, b, example))
    if (w.shape, b.shape, len(names)) not in [((784,), (), 2), ((784, b.size), (b.size,), b.size)]:
        raise ValueError(
            "The pad needs w (784,), a number b and 2 names, or w (784, K), b (K,) and K names; "
            f"got w {w.shape}, b {b.shape} and {len(names)} names."
        )
    if not np.isfinite(np.append(w, b)).all():
        raise ValueError("w or b holds nan or inf, so the model has no answer to show.")
    if example.shape != (784,) or not ((example >= 0) & (example <= 1)).all():
        raise ValueError("example must be 784 pixels from 0 to 1. Divide a raw image by 255.")
    W, b = w.reshape(784, -1), b.ravel()
    settings = {
        "weights": W.T.tolist(),
        "biases": b.tolist(),
        "names": [str(name) for name in names],
        "example": example.tolist(),
        "probability": probability,
        "colours": plots.CLASS_COLOURS,
        "words": words(),
    }
    pad = Pad(settings=settings, ink=example.tolist())

    z = example @ W + b
    best = z.argmax()
    left, right = plt.subplots(1, 2, figsize=(7, 3.4))[1]
    plots.digit(left, example, f"answer: {names[int(z[0] >= 0) if w.ndim == 1 else best]}")
    plots.weights(right, example * W[:, best], f"votes + bias = {z[best]:.2f}")
    canvas = plots.take_canvas()
    canvas.draw()
    sliders.show_live(pad, plots.picture(canvas, alt), alt)
    return pad
