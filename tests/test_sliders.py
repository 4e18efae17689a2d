import base64
import html
import io
import re

import matplotlib.pyplot as plt
import numpy as np
import pytest
from PIL import Image

from lessons_lib import sliders


def draw(ax, height):
    ax.bar_label(ax.bar([0], [height], color="red"))
    if height == 9:
        raise ValueError("<b>too tall</b>")
    ax.set(title=f"height {height}", ylim=(0, 5 if height < 5 else 10))


@pytest.fixture
def explorer():
    plt.subplots()[1].axhline(1)
    control = sliders.steps("height", [1, 2, 3, 7, 9], start=1)
    return sliders.Explorer(draw, 'A "bar".', {"height": control})


def test_a_quick_redraw_looks_like_a_full_one(explorer):
    for explorer.controls["height"].value in (2, 3, 7):
        png = re.search('base64,(.*?)"', explorer.view.value)[1]
        quick = Image.open(io.BytesIO(base64.b64decode(png)))
        explorer.canvas.draw()
        assert np.array_equal(quick, np.asarray(explorer.canvas.buffer_rgba())[..., :3])
        assert len(explorer.axes[0].patches) == len(explorer.axes[0].texts) == 1
    assert 'alt="A &quot;bar&quot;."' in explorer.view.value


def test_a_failed_drawing_says_so_in_place_of_the_picture_and_the_next_one_is_clean(explorer):
    control = explorer.controls["height"]
    control.value = 2
    before = explorer.view.value
    control.value = 9
    assert html.escape("ValueError: <b>too tall</b>") in explorer.view.value
    assert "<img" not in explorer.view.value
    control.value = 2
    assert explorer.view.value == before


def test_a_first_drawing_that_fails_raises_in_the_cell():
    plt.subplots()
    with pytest.raises(ValueError, match="too tall"):
        sliders.explore(draw, "A bar.", height=sliders.steps("height", [1, 9], start=9))


@pytest.mark.parametrize("count", [0, 3, 1000])
def test_progress_yields_every_item_outside_a_notebook_too(count):
    assert list(sliders.progress(range(count))) == list(range(count))
