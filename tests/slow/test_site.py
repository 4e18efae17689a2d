"""The book and the decks, opened from a folder in Chromium with the network cut off."""

import io
import re
import shutil
import subprocess
import sys
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from logistic_lessons.catalogues import LOCALES
from tools import refresh
from tools.notebooks import LESSONS, ROOT, read
from tools.site import __main__ as command
from tools.site import frames, lite, slides
from tools.site.__main__ import build_decks
from tools.site.edition import Edition, in_language
from tools.site.figures import pictures
from tools.site.proofs import FAULTS

each_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
EDITIONS = [in_language(language) for language in LOCALES]
each_edition = pytest.mark.parametrize("edition", EDITIONS, ids=LOCALES)
PAGES = [*sorted((ROOT / "notebooks").glob("*.ipynb")), *Edition().workbooks]
NOTATION = ROOT / "docs" / "notation.md"
PHONE = {"width": 360, "height": 740}

# The picture's colour tells which values it was drawn for.
PAINT = """
import matplotlib.pyplot as plt, numpy as np
from lessons_lib import pad, sliders
def draw(ax, red, blue):
    ax.fill([0, 1, 1, 0], [0, 0, 1, 1], color=(red, 0, {"no": 0, "<yes>": 1}[blue]))
plt.subplots(figsize=(8, 3), dpi=100)
sliders.explore(draw, "Paint", red=sliders.slider("red", 0, 1, start=0, step=0.2),
                blue=sliders.menu("blue", ["no", "<yes>"], start="no"))
"""
PAD = 'drawing = pad.show(np.ones(784), -1, ["bare", "inked"], np.zeros(784), "Pad")'


def build(site, languages, arguments=""):
    """In a process of its own, as Sphinx changes global state. Returns Sphinx's complaints."""
    script = (
        "import sys, pathlib; from tools.site.__main__ import build, Edition, in_language;"
        f"editions = [in_language(language, {arguments}) for language in {languages}];"
        "build(pathlib.Path(sys.argv[1]), editions, draft=True)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, site], cwd=ROOT, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stderr


@pytest.fixture(scope="module")
def full_site(tmp_path_factory):
    """One lesson with its solutions, in Chinese."""
    site = tmp_path_factory.mktemp("full") / "site"
    return site, build(site, ["zh"], "lessons=Edition.lessons[1:2], with_solutions=True")


@pytest.fixture(scope="module")
def student_site(tmp_path_factory, full_site):
    """Built over a site that had solutions."""
    site = shutil.copytree(full_site[0], tmp_path_factory.mktemp("students") / "our site")
    return site, build(site, list(LOCALES))


@pytest.fixture
def site(student_site):
    return student_site[0]


@pytest.fixture(scope="module")
def live_deck(tmp_path_factory):
    """Slides with a title, controls, a pad and an end."""
    folder = tmp_path_factory.mktemp("live")
    first, last = new_markdown_cell("# Live"), new_markdown_cell("End")
    notebook = new_notebook(cells=[first, new_code_cell(PAINT), new_code_cell(PAD), last])
    refresh.execute(notebook, folder)
    lesson = write_lesson(folder, *[("slide", cell) for cell in notebook.cells])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(frames, "CACHE", folder / "cache")
        build_decks(folder, [Edition(lessons=[lesson])])
    return folder / "slides" / "trial.html"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "These tests need chromium on PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """A page whose test fails on an outside request, a missing file or a script error."""
    size = {"width": 1280, "height": 720}
    context = browser.new_context(viewport=size, offline=True, has_touch=True)
    outside, broken = [], []
    context.route(
        re.compile("^(?!file:|data:)"),
        lambda route: (outside.append(route.request.url), route.abort()),
    )
    context.on("requestfailed", lambda r: "ABORTED" in r.failure or broken.append(r.url))
    context.on("weberror", lambda error: broken.append(error.error))
    yield context.new_page()
    found = list(outside), list(broken)  # closing cancels what is still loading
    context.close()
    assert found == ([], [])


def open_deck(page, path):
    page.goto(path.as_uri())
    page.wait_for_selector(".reveal.ready")


def open_page(page, site, source):
    page.goto((site / source.relative_to(ROOT).with_suffix(".html")).as_uri())
    page.evaluate("window.MathJax?.startup?.promise")


def write_lesson(folder, *cells, **metadata):
    for kind, cell in cells:
        cell.metadata["slideshow"] = {"slide_type": kind}
    notebook = new_notebook(cells=[cell for _, cell in cells], metadata=metadata)
    nbformat.write(notebook, folder / "trial.ipynb")
    return folder / "trial.ipynb"


def made_up_deck(page, folder, *cells, **metadata):
    build_decks(folder, [Edition(lessons=[write_lesson(folder, *cells, **metadata)])])
    open_deck(page, folder / "slides" / "trial.html")


def alt_texts(cells):
    return [output.metadata["image/png"]["alt"] for cell in cells for output in pictures(cell)]


def slide_number(page):
    return page.evaluate("Reveal.getIndices().h")


def colour(page):
    """What is at the middle of the painted picture."""
    picture = page.locator(".picture:has(.sliders) img:visible")
    picture.evaluate("image => image.decode()")
    shot = Image.open(io.BytesIO(picture.screenshot())).convert("RGB")
    return shot.getpixel((shot.width // 2, shot.height // 2))


def drag(page, target, start, end):
    """Along the middle of `target`, between two shares of its width."""
    box = target.bounding_box()
    page.mouse.move(box["x"] + start * box["width"], box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + end * box["width"], box["y"] + box["height"] / 2, steps=4)
    page.mouse.up()


def speaker_window(page):
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    opened.value.locator("head style + style").wait_for(state="attached")  # it has connected
    return opened.value


def assert_well_drawn(page, within, cells):
    """Every figure is there under its alt text, and every formula has been set."""
    figures = page.locator(f"{within} img").evaluate_all(
        "images => images.map(image => image.naturalWidth && image.alt)"
    )
    assert figures == alt_texts(cells)
    assert page.locator(".math:not(:has(svg)), [data-mjx-error], svg [fill=red]").count() == 0
    prose = BeautifulSoup(page.inner_html(within), "html.parser")
    assert not any(f"Figure: {alt}" in prose.text for alt in figures)
    for code in prose.select("pre, code"):
        code.decompose()
    assert not re.findall(r".{0,20}(?:\$|\\\w|\*\*).{0,20}", prose.text)


def test_sphinx_has_no_complaint(full_site, student_site):
    assert (full_site[1], student_site[1]) == ("", "")


def test_solutions_are_there_only_when_asked_for(full_site, site):
    assert (full_site[0] / "zh/notebooks/solutions/02_sigmoid.html").exists()
    assert not list(site.rglob("solutions"))
    notebooks = sorted(set(site.rglob("*.ipynb")) - set(site.rglob("jupyter-lite.ipynb")))
    homes = [site / "lite/files" / edition.folder for edition in EDITIONS]
    assert notebooks == [home / workbook.name for home in homes for workbook in Edition().workbooks]
    assert not any("BEGIN SOLUTION" in path.read_text(encoding="utf-8") for path in notebooks)
    assert "solutions/" not in (site / "searchindex.js").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("folder", "steps"),
    [("notebooks", ["serve"]), ("notebooks/solutions", ["build", "serve"])],
)
def test_solutions_from_an_earlier_build_are_not_served(folder, steps, tmp_path, monkeypatch):
    (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "index.html").touch()
    done = []
    monkeypatch.setattr(command, "SITE", tmp_path)
    monkeypatch.setattr(command, "build", lambda *_: done.append("build"))
    monkeypatch.setattr(command.lite_serve, "serve", lambda *_: done.append("serve"))
    monkeypatch.setattr(sys, "argv", ["site", "--serve"])
    command.main()
    assert done == steps


def test_an_answer_saved_in_a_workbook_is_not_published(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "notebooks" / "solutions", tmp_path / "solutions")
    shutil.copytree(tmp_path / "solutions", tmp_path / "exercises")  # all filled in
    blank = read(Edition().workbooks[1])
    monkeypatch.setattr("tools.site.edition.NOTEBOOKS", tmp_path)
    assert Edition().notebook(Edition().workbooks[1]).cells == blank.cells


@pytest.mark.parametrize("built", ["full_site", "student_site"])
def test_no_link_is_dead(built, request):
    folder = request.getfixturevalue(built)[0]
    pages = {
        path: BeautifulSoup(path.read_bytes(), "html.parser") for path in folder.rglob("*.html")
    }
    ours = {path: html for path, html in pages.items() if folder / "lite" not in path.parents}
    assert len(ours) > 5
    for path, html in ours.items():
        assert all((path.parent / image["src"]).exists() for image in html.select("img"))
        for link in html.select("a[href]"):
            url = urlsplit(link["href"])
            if not url.scheme:
                target = (path.parent / url2pathname(url.path)).resolve() if url.path else path
                assert target in pages, f"{path.name}: {link}"
                assert not url.fragment or pages[target].find(id=unquote(url.fragment)), link


@pytest.mark.parametrize(
    "source", [*PAGES, NOTATION], ids=lambda path: f"{path.parent.name}/{path.stem}"
)
@each_edition
def test_page_reads_on_a_phone_and_on_paper(page, site, source, edition):
    page.set_viewport_size(PHONE)
    open_page(page, site / edition.folder, source)
    assert_well_drawn(page, "article", edition.notebook(source).cells if source != NOTATION else [])
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert not page.locator(".table-wrapper:has(.math)").evaluate_all(
        """tables => tables.filter(table => table.scrollWidth > table.clientWidth + 1)
            .map(table => table.querySelector("td").innerText)"""
    )
    scales = page.locator("article mjx-container > svg:visible").evaluate_all(
        "formulas => formulas.map(f => f.getBoundingClientRect().width / f.width.baseVal.value)"
    )
    assert min(scales, default=1) > 0.7

    page.set_viewport_size({"width": 672, "height": 1000})  # A4 inside its margins
    page.emulate_media(media="print")
    assert not page.locator("article :is(pre, table, img, mjx-container > svg)").evaluate_all(
        """boxes => boxes
            .filter(b => b.getBoundingClientRect().right > 673 || b.scrollWidth > 673)
            .map(b => b.outerHTML.slice(0, 200))"""
    )


@each_lesson
def test_every_control_and_pad_in_the_book_works(page, site, lesson):
    cells = read(lesson).cells
    open_page(page, site, lesson)
    folded = [cell for cell in cells if cell.metadata.get("jupyter", {}).get("source_hidden")]
    expect(page.locator("details:not([open]) .cell_input")).to_have_count(len(folded))
    live = page.locator(".picture:has(.sliders:visible, canvas:visible)")
    expect(live).to_have_count(sum(map(frames.is_live, cells)))
    for control in live.locator(".sliders :is(input, select)").all():
        frame = control.locator("xpath=ancestor::div[1]").locator("img:visible")
        sources = set()
        for key in ["End", "Home"]:
            control.press(key)
            sources.add(frame.evaluate("image => image.decode().then(() => image.src)"))
        assert len(sources) == 2
    for pad in live.locator(".pad-host").all():
        before = pad.inner_text()
        pad.locator(".paper").scroll_into_view_if_needed()
        drag(page, pad.locator(".paper"), 0.3, 0.7)
        assert pad.inner_text() != before


def test_a_workbooks_page_opens_it_when_served_and_otherwise_says_how(page, site):
    def send(route):
        route.fulfill(path=site / urlsplit(route.request.url).path.lstrip("/"))

    link = page.get_by_role("link", name="Do this workbook in your browser")
    open_page(page, site, Edition().workbooks[1])
    expect(page.get_by_text("site --serve")).to_be_visible()
    expect(link).to_be_hidden()
    page.route("http://localhost/**", send)
    page.goto("http://localhost/notebooks/exercises/02_sigmoid.html")
    expect(page.get_by_text("Your answers are kept in this browser")).to_be_visible()
    opens = f"http://localhost/lite/{lite.address('02_sigmoid.ipynb')}"
    assert link.evaluate("link => link.href") == opens


def test_frames_wait_until_their_picture_is_in_view(page, site):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    open_page(page, site, LESSONS[1])
    assert not [url for url in asked if "/frames/" in url]
    with page.expect_request("**/*.webp"):
        page.locator(".sliders").first.scroll_into_view_if_needed()


def test_a_tap_enlarges_a_figure_on_a_phone(page, site):
    page.set_viewport_size(PHONE)
    open_page(page, site, LESSONS[1])
    figure = page.locator("article img").first
    figure.tap()
    assert figure.evaluate("image => image.offsetWidth === image.naturalWidth")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_citation_leads_to_its_very_row(page, site):
    page.set_viewport_size(PHONE)
    open_page(page, site, LESSONS[3])
    citation = page.locator("article a[href*='03_cross_entropy.html#line-']").first
    number = re.search(r"\(.*?\)", citation.inner_text())[0]
    citation.click()
    page.wait_for_url("**/03_cross_entropy.html#*")
    page.evaluate("MathJax.startup.promise")
    expect(page.locator("tr:target td").first).to_have_text(number)
    expect(page.locator("tr:target")).to_be_in_viewport()


def test_search_leads_to_a_lesson_and_on_to_its_deck(page, site):
    page.goto((site / "index.html").as_uri())
    page.get_by_placeholder("Search").fill("saturation")
    page.keyboard.press("Enter")
    page.locator("ul.search a[href*='notebooks/02_sigmoid']").first.click()
    page.get_by_role("link", name="This lesson as slides").click()
    page.wait_for_selector(".reveal.ready")
    assert page.title() == Edition().title(LESSONS[1])


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("梯度", "04_gradient"),
        ("对数几率", "02_sigmoid"),
        ("熵", "03_cross"),
        ("softmax函数", "11_ten"),
    ],
)
def test_search_finds_chinese_words(page, site, query, found):
    page.goto((site / "zh/index.html").as_uri())
    page.get_by_role("search").get_by_role("textbox").fill(query)
    page.keyboard.press("Enter")
    expect(page.locator(f"ul.search a[href^='notebooks/{found}']").first).to_be_visible()


@pytest.mark.parametrize("name", ["index", "notebooks/exercises/02_sigmoid", "slides/02_sigmoid"])
def test_the_switch_leads_to_the_same_page_in_the_other_language(page, site, name):
    page.goto((site / f"{name}.html").as_uri())
    page.get_by_role("link", name="中文").click()
    page.wait_for_url((site / f"zh/{name}.html").as_uri() + "*")
    expect(page.get_by_text("本版由模型翻译")).to_be_visible()
    page.get_by_role("link", name="English").click()
    page.wait_for_url((site / f"{name}.html").as_uri() + "*")


@each_edition
@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_notation_sheet_prints_on_one_page(page, site, paper, edition):
    open_page(page, site / edition.folder, NOTATION)
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1


@each_lesson
def test_every_slide_has_a_headline(lesson):
    assert slides.without_headline(read(lesson)) == []


@each_lesson
@each_edition
def test_deck_holds_the_lesson_and_its_slides_fit(page, site, lesson, edition):
    cells = [c for c in edition.notebook(lesson).cells if c.metadata.slideshow.slide_type != "skip"]
    open_deck(page, site / edition.folder / "slides" / f"{lesson.stem}.html")
    starts = [cell for cell in cells if cell.metadata.slideshow.slide_type == "slide"]
    assert page.locator("section:not([id$=continued])").count() == len(starts)
    assert_well_drawn(page, ".slides", cells)
    if faults := page.evaluate(FAULTS):
        pytest.fail("\n".join([lesson.name, *faults]), pytrace=False)


def test_a_headline_is_the_title_and_the_section_its_label(page, tmp_path):
    made_up_deck(
        page, tmp_path,
        ("slide", new_markdown_cell("## 1. Odds\n\nText", metadata={"headline": "a <b and c> d"})),
        ("slide", new_markdown_cell("More", metadata={"headline": "Then *this* $p$"})),
        ("slide", new_markdown_cell("## Recap")),
    )  # fmt: skip
    assert page.locator("header p").all_text_contents() == ["1. Odds", "1. Odds", ""]
    assert page.locator("h2").all_text_contents() == ["a <b and c> d", "Then *this* p", "Recap"]
    assert page.locator("h2 svg").count() == 1


def test_a_long_slide_continues_under_the_same_headline(page, tmp_path):
    numbers = [f"(1.{k})" for k in range(30)]
    table = "| line | step |\n|--|--|\n" + "".join(f"| {number} | x |\n" for number in numbers)
    cell = new_markdown_cell(f"Start\n\n{table}\nSo", metadata={"headline": "Long"})
    made_up_deck(page, tmp_path, ("slide", cell))
    assert page.locator("h2").all_text_contents() == ["Long"] * 3
    assert page.locator("td:first-child").all_text_contents() == numbers
    assert not page.locator("table.fragment, tr:first-child.fragment").count()
    assert page.evaluate(FAULTS) == []


def test_a_control_moves_by_key_mouse_and_touch_and_the_slide_stays(page, live_deck):
    open_deck(page, live_deck)
    page.keyboard.press("Space")
    slider = page.get_by_role("slider", name="red")
    assert colour(page) == (0, 0, 0)
    slider.press("ArrowRight")
    assert colour(page) == (51, 0, 0)
    expect(slider).to_have_attribute("aria-valuetext", "0.2")
    drag(page, slider, 0.2, 1.2)
    assert colour(page) == (255, 0, 0)
    slider.tap(position={"x": 0.6 * slider.bounding_box()["width"], "y": 16})
    assert colour(page) == (153, 0, 0)
    page.get_by_role("combobox").press("ArrowDown")
    assert colour(page) == (153, 0, 255)
    assert page.locator("option:checked").text_content() == "<yes>"
    assert slide_number(page) == 1
    slider.press("Space")
    assert slide_number(page) == 2


def test_the_pad_works_in_a_deck(page, live_deck):
    open_deck(page, live_deck)
    page.evaluate("Reveal.slide(2)")
    drag(page, page.locator(".paper"), 0.3, 0.7)
    page.locator(".paper").press("ArrowRight")
    expect(page.locator(".digit-pad .answer")).to_contain_text("inked")
    assert slide_number(page) == 2
    page.locator(".paper").press("PageDown")
    assert slide_number(page) == 3
    assert page.evaluate(FAULTS) == []


def test_a_deck_says_how_to_go_on_and_takes_taps(page, live_deck):
    open_deck(page, live_deck)
    expect(page.get_by_text("Press Space or tap")).to_be_visible()
    visited = []
    for x in [640, 640, 20, 20]:  # the second lands on a picture
        page.touchscreen.tap(x, 500)
        visited.append(slide_number(page))
    assert visited == [1, 2, 1, 0]
    page.get_by_role("button", name="Forward").click()
    assert slide_number(page) == 1
    page.keyboard.press("o")
    page.locator("section").nth(0).click()
    assert slide_number(page) == 0


@pytest.mark.parametrize("view", ["", "?print-pdf"])
def test_a_printed_deck_is_whole_and_has_the_starting_pictures(page, live_deck, view):
    page.goto(live_deck.as_uri() + view)
    page.wait_for_selector(".pdf-page" if view else ".reveal.ready")
    page.locator("[type=range]").evaluate(
        "slider => { slider.value = 5; slider.dispatchEvent(new Event('input', {bubbles: true})) }"
    )
    page.emulate_media(media="print")
    assert colour(page) == (0, 0, 0)
    assert page.locator("img:visible").count() == 2
    assert not page.locator(":is(canvas, input):visible").count()
    for slide in page.locator("section").all():
        assert (slide.bounding_box()["x"], slide.bounding_box()["width"]) == (0, 1280)
    pdf = page.pdf(prefer_css_page_size=True)
    assert re.findall(rb"/MediaBox \[0 0 (\d+) (\d+)", pdf) == [(b"960", b"540")] * 4


def test_without_scripts_the_starting_pictures_show(browser, site):
    page = browser.new_page(java_script_enabled=False)
    for part in ["notebooks", "slides"]:
        page.goto((site / part / "02_sigmoid.html").as_uri())
        live = page.locator(".picture:has(.sliders)")
        assert live.locator("img:visible").count() == live.count() > 0
        assert not page.locator(".sliders:visible").count()
    page.close()


def test_a_lesson_whose_extra_is_missing_still_builds(page, tmp_path, capsys):
    figure = pictures(next(cell for cell in read(LESSONS[1]).cells if pictures(cell)))
    cell = new_code_cell("import no_such_extra\nsliders.explore(draw)", outputs=figure)
    made_up_deck(page, tmp_path, ("slide", cell), requires="json no_such_extra")
    expect(page.locator("img")).to_be_visible()
    assert "for want of no_such_extra" in capsys.readouterr().out


def test_only_changed_code_is_run_again_and_its_error_names_the_cell(
    live_deck, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(
        frames, "CACHE", shutil.copytree(live_deck.parents[1] / "cache", tmp_path / "c")
    )
    cells = [("slide", cell) for cell in read(live_deck.parents[1] / "trial.ipynb").cells]
    cells[0][1].source = "# Other words"
    assert len(frames.build(tmp_path, [write_lesson(tmp_path, *cells)]).popitem()[1]) == 2
    assert capsys.readouterr().out == ""
    cells[1][1].source = "1 / 0"
    with pytest.raises(SystemExit, match=f"trial.ipynb, cell {cells[1][1].id}: ZeroDivisionError"):
        frames.build(tmp_path, [write_lesson(tmp_path, *cells)])


def test_a_crowded_slide_is_caught(page, tmp_path):
    made_up_deck(
        page, tmp_path,
        ("slide", new_markdown_cell("# Fine")),
        ("slide", new_markdown_cell("- a point\n" * 30)),
        ("slide", new_code_cell("x" * 120)),
        ("slide", new_markdown_cell("<small><small><small>a footnote</small></small></small>")),
    )  # fmt: skip
    tall, wide, small = page.evaluate(FAULTS)
    assert "too tall" in tall and "too wide" in wide and "text of" in small


def test_a_derivation_comes_a_line_at_a_time(page, tmp_path):
    head = "| line | step |\n|--|--|\n"
    made_up_deck(
        page, tmp_path,
        ("slide", new_markdown_cell(f"Start\n\n{head}| (1.1) | a |\n| (1.2) | b |")),
        ("fragment", new_markdown_cell(f"{head}| (1.3) | c |\n\nSo")),
        ("fragment", new_markdown_cell("Then")),
        ("-", new_markdown_cell("Also")),
        ("fragment", new_code_cell("guess", outputs=[new_output("stream", text="answer")])),
        ("skip", new_markdown_cell("Never")),
        ("notes", new_markdown_cell("Aside")),
    )  # fmt: skip
    seen = []
    for _ in range(7):
        seen.append(page.inner_text("section.present").split())
        page.keyboard.press("Space")
    added = [" ".join(now[len(before) :]) for before, now in zip([[], *seen], seen)]
    assert added[:3] == ["Start line step (1.1) a", "(1.2) b", "(1.3) c"]
    assert added[3:] == ["So", "Then Also", "guess", "answer"]


def test_a_figure_hides_its_code_unless_tagged(page, tmp_path):
    figure = pictures(next(cell for cell in read(LESSONS[1]).cells if pictures(cell)))
    printed = [new_output("stream", text="<b>1 < 2</b>")]
    made_up_deck(
        page, tmp_path,
        ("slide", new_code_cell("hidden()", outputs=figure)),
        ("slide", new_code_cell("tagged()", outputs=figure, metadata={"tags": ["show-code"]})),
        ("slide", new_code_cell("plain()", outputs=printed)),
    )  # fmt: skip
    shown = [text.strip() for text in page.locator("section pre").all_text_contents()]
    assert shown == ["tagged()", "plain()", "<b>1 < 2</b>"]


def test_speaker_view_follows_with_notes_and_maths(page, tmp_path):
    made_up_deck(
        page, tmp_path,
        ("slide", new_markdown_cell("# First")),
        ("notes", new_markdown_cell("Welcome them. " + "A long note goes on. " * 55)),
        ("slide", new_markdown_cell("Second")),
        ("notes", new_markdown_cell(r"Recall $\sigma(z)$.")),
    )  # fmt: skip
    speaker = speaker_window(page)
    notes = speaker.locator(".speaker-controls-notes .value")
    notes.get_by_text("Welcome them.").wait_for()
    expect(notes).to_be_in_viewport(ratio=1)
    speaker.keyboard.press("Space")
    notes.locator("svg").wait_for()
    assert notes.inner_text().split() == ["Recall", "."]
    assert notes.locator("svg path").count() == 4
    speaker.keyboard.press("Shift+Space")
    notes.get_by_text("Welcome them.").wait_for()
    assert slide_number(page) == 0


def test_a_control_in_the_speakers_window_moves_for_the_room(page, live_deck):
    open_deck(page, live_deck)
    page.keyboard.press("Space")
    speaker_window(page).frame_locator("#current-slide iframe").get_by_role("slider").press("End")
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", "1")
    assert colour(page) == (255, 0, 0)
