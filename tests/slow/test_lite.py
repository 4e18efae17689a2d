"""The workbooks in JupyterLite, served as to a room, with no way out to the internet."""

import csv
import re
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from tools.browser import jupyter_lite
from tools.notebooks import ROOT, SOLUTIONS, read
from tools.site import lite, lite_runtime, lite_serve

NAME = "02_sigmoid.ipynb"
ANSWER = "def sigmoid(z): return np.exp(-np.logaddexp(0, -z))"
PATIENCE = 60_000  # milliseconds
OPEN = "jupyterapp.shell.currentWidget.context.model"
LINKS = "[(3.18)](../03_cross_entropy.ipynb#cell-id=x) and [the guide](../../docs/teaching.md)"


def workbooks():
    """A blank workbook, and in another edition the code of every solution, run as one notebook."""
    cells = [cell for path in SOLUTIONS for cell in read(path).cells if cell.cell_type == "code"]
    solved = [new_markdown_cell(LINKS), *(new_code_cell(cell.source) for cell in cells)]
    blank = read(ROOT / "notebooks" / "exercises" / NAME)
    return {NAME: blank, "zh/solved.ipynb": new_notebook(cells=solved)}


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    host = tmp_path_factory.mktemp("host")
    assert lite.build(host / "course" / "lite", workbooks())  # as on a host, below the top
    with jupyter_lite(host) as lab:
        asked = set()
        lab.page.context.on("request", lambda request: asked.add(urlsplit(request.url).hostname))
        yield lab
    assert asked - {None} == {"room.test"}


def test_an_answer_passes_outlives_a_reload_and_a_rebuild_and_is_marked(room, tmp_path):
    page = room.page
    room.go_to("course/lite/" + lite.address(NAME))
    expect(page.locator("blockquote").first).to_contain_text("in this browser only")
    page.locator(".jp-CodeCell .cm-content", has_text="def sigmoid(").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(ANSWER)
    room.command("notebook:run-all-cells")
    expect(page.get_by_text("sigmoid: correct").first).to_be_visible(timeout=PATIENCE)
    page.wait_for_function(f"!{OPEN}.dirty")  # nobody presses Save

    (room.folder / "course").rename(tmp_path / "old")
    assert lite.build(room.folder / "course" / "lite", workbooks())
    page.reload()
    page.get_by_text(ANSWER).click()
    page.keyboard.press("End")
    page.keyboard.insert_text("  # typed just now")
    with page.expect_download() as download:
        page.locator("[data-jp-item-name=download]").click()
    handed_in = tmp_path / "class" / "ana" / download.value.suggested_filename
    download.value.save_as(handed_in)
    assert f"{ANSWER}  # typed just now" in handed_in.read_text(encoding="utf-8")

    mark = [sys.executable, "-m", "tools.marking", tmp_path / "class", "--output", tmp_path / "out"]
    subprocess.run(mark, cwd=ROOT, check=True, capture_output=True)
    with (tmp_path / "out" / "marks.csv").open(encoding="utf-8-sig") as file:
        [row] = csv.DictReader(file)
    assert row["mark"] == "1" and "sigmoid: correct" in row["feedback"]


def test_every_solution_passes_in_the_browser(room):
    room.go_to("course/lite/" + lite.address("zh/solved.ipynb"))
    with room.page.expect_popup() as lesson:
        room.page.get_by_role("link", name="(3.18)").click()
    assert lesson.value.url == f"{room.url}course/zh/notebooks/03_cross_entropy.html#line-3-18"
    lesson.value.close()
    assert room.page.get_by_role("link", name="the guide").count() == 0

    room.command("notebook:run-all-cells")
    cells = room.page.evaluate(f"{OPEN}.toJSON().cells")[1:]
    outputs = [output for cell in cells for output in cell["outputs"]]
    assert [output for output in outputs if output["output_type"] == "error"] == []
    assert "sigmoid：正确" in str(outputs)
    verdicts = [output.get("metadata", {}).get("verdict", {}).get("passed") for output in outputs]
    assert verdicts.count(True) == sum("verdict = check(" in cell["source"] for cell in cells) > 0


def test_without_npm_only_a_cached_runtime_will_do(room, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert lite_runtime.runtime().is_dir()
    monkeypatch.setattr(lite_runtime, "CACHE", tmp_path / "cache")
    assert not lite.build(tmp_path / "lite", {})
    assert "Left out the workbooks that run in a browser: npm" in capsys.readouterr().out
    assert not (tmp_path / "lite").exists()


def test_a_runtime_with_another_hash_is_refused_and_not_cached(tmp_path, monkeypatch):
    def fetch(*_):
        next(tmp_path.iterdir()).joinpath("pyodide.tgz").write_bytes(b"something else")

    monkeypatch.setattr(lite_runtime, "CACHE", tmp_path)
    monkeypatch.setattr(lite_runtime, "_run", fetch)
    with pytest.raises(lite_runtime.Unavailable, match="pinned hash"):
        lite_runtime.runtime()
    assert not list(tmp_path.iterdir())


def test_serving_prints_an_address_or_says_why_it_cannot(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(lite_serve.Server, "serve_forever", lambda _: None)
    monkeypatch.setattr(lite_serve, "_addresses", lambda: ["teacher.test"])
    lite_serve.serve(tmp_path, 0)
    assert re.search(r"In the room: +http://teacher.test:[1-9]\d*/", capsys.readouterr().out)
    with pytest.raises(SystemExit, match="Cannot serve on port 70000"):
        lite_serve.serve(tmp_path, 70000)
