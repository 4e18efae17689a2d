"""The pad's Python side. What it does with strokes is tested in a browser, in tests/slow."""

import json

import numpy as np
import pytest

from lessons_lib import pad, sliders

HALF = np.full(784, 0.5)


@pytest.mark.parametrize(
    ("w", "b", "names", "answer", "score"),
    [
        (np.ones(784), -400, "84", "8", "-8.00"),
        (np.ones(784), -392, "84", "4", "0.00"),
        (np.outer(np.ones(784), [0, 1, -1]), [0, 8, 0], "abc", "b", "400.00"),
    ],
)
def test_the_saved_picture_reads_the_example(monkeypatch, w, b, names, answer, score):
    stills = []
    monkeypatch.setattr(sliders, "show_live", lambda _, still, alt: stills.append(still))
    drawing = pad.show(w, b, names, HALF, "A pad.")
    assert f"answer: {answer}'" in stills[0]["text/plain"]
    assert f"= {score}'" in stills[0]["text/plain"]
    assert np.array_equal(drawing.pixels, HALF)
    assert json.loads(json.dumps(drawing.settings))["names"] == list(names)


@pytest.mark.parametrize(
    ("w", "b", "names", "example", "cause"),
    [
        (np.ones(783), 0, "84", HALF, r"got w \(783,\)"),
        (np.ones((784, 3)), np.ones(3), "84", HALF, "2 names"),
        (np.ones(784), np.nan, "84", HALF, "nan"),
        (np.ones(784), 0, "84", 255 * HALF, "Divide a raw image by 255"),
    ],
)
def test_bad_input_is_refused(w, b, names, example, cause):
    with pytest.raises(ValueError, match=cause):
        pad.show(w, b, names, example, "A pad.")
