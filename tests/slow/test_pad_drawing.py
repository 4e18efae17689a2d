"""Strokes on the pad, in a page with no kernel, as the book has it."""

import json

import numpy as np
import pytest

from lessons_lib import datasets, pad, sliders
from lessons_lib.solver import fit
from tools.browser import chromium_page, draw


def arc(x, y, width, height, start=0, end=360):
    """Part of an ellipse, clockwise from three o'clock, leaning forward as handwriting does."""
    turns = np.radians(np.linspace(start, end, 9))
    across, down = width * np.cos(turns), height * np.sin(turns)
    return list(zip(x + across - 0.2 * down, y + down))


DIGITS = [
    [arc(0.5, 0.5, 0.22, 0.35)],
    [[(0.56, 0.15), (0.45, 0.85)]],
    [[*arc(0.5, 0.33, 0.2, 0.17, 200, 380), (0.25, 0.8), (0.8, 0.8)]],
    [arc(0.5, 0.32, 0.2, 0.16, 220, 450), arc(0.45, 0.66, 0.24, 0.18, 270, 510)],
    [[(0.35, 0.15), (0.22, 0.55), (0.75, 0.52)], [(0.68, 0.15), (0.6, 0.85)]],
    [[(0.78, 0.17), (0.42, 0.2), *arc(0.42, 0.65, 0.22, 0.19, 240, 510)]],
    [[(0.6, 0.12), (0.38, 0.38), *arc(0.5, 0.67, 0.2, 0.17, 180, -180)]],
    [[(0.22, 0.2), (0.75, 0.2), (0.45, 0.85)]],
    [arc(0.54, 0.31, 0.18, 0.16), arc(0.46, 0.66, 0.18, 0.19)],
    [arc(0.48, 0.32, 0.19, 0.16), [(0.68, 0.25), (0.55, 0.85)]],
]


def in_corner(strokes):
    return [[(x / 2, y / 2) for x, y in stroke] for stroke in strokes]


@pytest.fixture(scope="module")
def model():
    images, digits = datasets.load_mnist("test")
    return fit(images / 255, digits, l2=1e-3), images / 255


@pytest.fixture(scope="module")
def browser_page():
    with chromium_page() as page:
        yield page


@pytest.fixture
def mount(browser_page, monkeypatch):
    monkeypatch.setattr(sliders, "show_live", lambda *_: None)

    def mount(*arguments, **options):
        settings = json.dumps(pad.show(*arguments, "A pad.", **options).settings)
        script = f"mount(document.body, {settings}, pixels => window.pixels = pixels)"
        browser_page.goto("about:blank")
        browser_page.add_script_tag(content=pad.SCRIPT + script, type="module")
        return browser_page

    return mount


def pixels(page):
    return np.array(page.evaluate("pixels"))


def test_drawn_digits_look_like_mnist_and_are_read_rightly(mount, model):
    best, images = model
    page = mount(best.w, best.b, "0123456789", images[0])
    inks = []
    for digit, strokes in enumerate(DIGITS):
        page.get_by_text("Clear").click()
        draw(page.locator(".paper"), strokes)
        image = pixels(page).reshape(28, 28)
        assert page.get_by_role("status").inner_text() == f"Answer: {digit}"
        powers = np.exp(image.ravel() @ best.w + best.b)
        shown = [float(bar.split()[1][:-1]) for bar in page.locator(".bar").all_inner_texts()]
        assert shown == pytest.approx(100 * powers / powers.sum(), abs=0.051)
        assert max(np.ptp(np.nonzero(image > 0.1), axis=1)) + 1 == 20
        centre = (np.indices((28, 28)) * image).sum(axis=(1, 2)) / image.sum()
        assert centre == pytest.approx([14, 14], abs=0.5)
        inks.append(image.sum())
    assert np.mean(inks) == pytest.approx(images.sum(axis=1).mean(), rel=0.1)


def test_a_small_digit_in_a_corner_fools_the_model_only_with_the_switch_off(mount, model):
    best, images = model
    page = mount(best.w, best.b, "0123456789", images[0])
    draw(page.locator(".paper"), in_corner(DIGITS[8]))
    assert page.get_by_role("status").inner_text() == "Answer: 8"
    page.get_by_role("checkbox").uncheck()
    assert page.get_by_role("status").inner_text() != "Answer: 8"
    before = pixels(page).reshape(28, 28)
    assert not before[15:].any() and not before[:, 15:].any()
    page.locator(".paper").press("ArrowRight")
    assert pixels(page).reshape(28, 28) == pytest.approx(np.roll(before, 1, axis=1))


def test_two_classes_with_no_probability_a_finger_and_a_blank_pad(mount):
    w = np.repeat([1.0, -1.0], 392)
    page = mount(w, 0.25, ["<b>low</b>", "high"], np.zeros(784), probability=False)
    assert page.get_by_role("status").inner_text() == "No ink yet"
    page.get_by_role("checkbox").uncheck()
    box, touch = page.locator(".paper").bounding_box(), page.context.new_cdp_session(page)
    for kind, across in [("touchStart", [0.2]), ("touchMove", [0.8]), ("touchEnd", [])]:
        y = box["y"] + 0.8 * box["height"]
        points = [{"x": box["x"] + share * box["width"], "y": y} for share in across]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    page.wait_for_function("pixels.some(Boolean)")
    assert pixels(page).reshape(28, 28)[22, 6:22].min() == 1
    assert page.get_by_role("status").inner_text() == "Answer: <b>low</b>"
    assert f"score −{-(pixels(page) @ w + 0.25):.2f}" in page.locator(".sum").inner_text()
    assert "%" not in page.inner_text("body")
    page.get_by_text("Clear").click()
    assert not pixels(page).any()
