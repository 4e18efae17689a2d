"""Lessons in real JupyterLab, as a student meets them."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

from tools.browser import draw, jupyter_lab
from tools.refresh import KERNEL

SESSION = "jupyterapp.shell.currentWidget.sessionContext"
PATIENCE = 30_000  # milliseconds
CELLS = [
    """import matplotlib.pyplot as plt, numpy as np
from lessons_lib import pad, sliders
for _ in sliders.progress(range(100)): pass""",
    """plt.subplots(figsize=(4, 1))
height = sliders.steps("height", [0, 1, 2, 3, 4], start=2)
sliders.explore(lambda ax, height: ax.set_title(1 / height), "A title.", height=height)""",
    "drawing = pad.show(np.ones(784), 0, ['8', '4'], np.zeros(784), 'A pad.')",
    "print(f'Python sees +{drawing.pixels.sum():.2f}')",
]


@pytest.fixture(scope="module")
def lab():
    with jupyter_lab() as lab:
        yield lab


@pytest.fixture
def widgets(lab, request):
    """A notebook with a progress bar, a slider and a pad, run and saved. Gives its name."""
    name = f"{request.node.name}.ipynb"
    notebook = new_notebook(cells=list(map(new_code_cell, CELLS)), metadata={"kernelspec": KERNEL})
    nbformat.write(notebook, lab.folder / name)
    lab.open(name)
    lab.run_all()
    lab.command("docmanager:save")
    expect_live(lab.page, True)
    return name


def expect_live(page, live):
    """The reader sees either both widgets, or two saved pictures that say to run the cells."""
    outputs = page.locator(".jp-OutputArea")
    for seen, count in [
        (outputs.locator(".widget-slider, .paper"), 2 if live else 0),
        (outputs.get_by_text("run the cells"), 0 if live else 2),
        (outputs.locator("img[alt^=A]"), 1 if live else 2),
        (outputs.locator("progress"), 0),
        (outputs.get_by_text("widget"), 0),  # "Loading widget", "Error displaying widget"
    ]:
        expect(seen.locator("visible=true")).to_have_count(count, timeout=PATIENCE)


def test_a_lesson_runs_and_its_slider_follows_after_a_reload(lab):
    assert lab.page.request.get(f"{lab.url}api/contents").status == 403  # the token is on
    lab.open("02_sigmoid.ipynb")
    lab.page.wait_for_selector("mjx-container")
    lab.run_all()
    assert lab.page.locator("mjx-merror").count() == 0
    lab.command("docmanager:save")
    lab.open("02_sigmoid.ipynb")
    assert lab.move(lab.controls()[0], -1) > 0  # it raises if the picture stays the same


def test_the_picture_follows_a_drag_and_a_failed_drawing_says_so(lab, widgets):
    page = lab.page
    picture = page.locator(".widget-vbox img")
    before = picture.get_attribute("src")
    track = page.locator(".noUi-base").bounding_box()
    page.locator(".noUi-handle").hover()
    page.mouse.down()
    page.mouse.move(track["x"] + track["width"], track["y"], steps=4)
    expect(picture).not_to_have_attribute("src", before, timeout=PATIENCE)
    page.mouse.move(track["x"], track["y"], steps=4)
    page.mouse.up()
    expect(page.locator(".widget-vbox [role=alert]")).to_contain_text(
        "ZeroDivisionError", timeout=PATIENCE
    )


def test_python_has_the_drawing(lab, widgets):
    page = lab.page
    draw(page.locator(".paper"), [[(0.2, 0.2), (0.4, 0.7)], [(0.1, 0.5), (0.6, 0.5)]])
    votes = page.locator(".sum").inner_text().split()[1]
    assert float(votes) > 50
    page.get_by_text("drawing.pixels").click()
    lab.command("notebook:run-cell")
    expect(page.locator(".jp-OutputArea").last).to_have_text(f"Python sees {votes}")


def test_saved_pictures_stand_in_whenever_the_kernel_is_gone(lab, widgets):
    lab.page.evaluate(f"{SESSION}.restartKernel()")
    expect_live(lab.page, False)
    lab.run_all()
    expect_live(lab.page, True)
    lab.command("docmanager:save")
    lab.page.evaluate(f"{SESSION}.shutdown()")
    expect_live(lab.page, False)

    lab.open(widgets)  # the next day, with a new kernel
    expect(lab.page.get_by_text("model not found")).to_have_count(2, timeout=PATIENCE)
    expect_live(lab.page, False)

    notebook = nbformat.read(lab.folder / widgets, as_version=4)
    notebook.cells[-1].source += " # changed elsewhere, so no longer trusted"
    nbformat.write(notebook, lab.folder / "untrusted.ipynb")
    lab.open("untrusted.ipynb")
    expect_live(lab.page, False)
