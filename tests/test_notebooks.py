"""What nbval lets through: the saved state of a notebook, and its prose."""

import json
import re
from urllib.parse import unquote

import nbformat
import pytest

from tools.notebooks import LESSONS, PROJECT, ROOT, SOLUTIONS, read, taught_source

DOCS = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    ROOT / "data" / "README.md",
    *sorted((ROOT / "docs").glob("*.md")),
]
WORKBOOKS = sorted((ROOT / "notebooks" / "exercises").glob("[0-9][0-9]_*.ipynb"))


def each(paths):
    return pytest.mark.parametrize(
        "path", paths, ids=lambda path: f"{path.parent.name}/{path.stem}"
    )


def cells(path, kind):
    return [cell for cell in read(path).cells if cell.cell_type == kind]


def outputs(path):
    return [output for cell in cells(path, "code") for output in cell.outputs]


def prose(path):
    """The Markdown of a notebook or a page, without its code."""
    if path.suffix == ".md":
        text = path.read_text(encoding="utf-8")
    else:
        text = "\n\n".join(cell.source for cell in cells(path, "markdown"))
    return re.sub(r"```.*?```|`[^`\n]*`", "", text, flags=re.DOTALL)


def test_the_lessons_are_numbered_without_a_gap():
    assert len(LESSONS) >= 14
    assert [int(path.name[:2]) for path in LESSONS] == list(range(1, len(LESSONS) + 1))


@each(LESSONS + SOLUTIONS)
def test_every_cell_was_run_once_in_order(path):
    nbformat.validate(read(path))
    counts = [cell.execution_count for cell in cells(path, "code")]
    assert counts == list(range(1, len(counts) + 1))


@each(LESSONS + SOLUTIONS)
def test_no_cell_is_excused_from_nbval(path):
    assert not re.search(r"nbval[-_]|raises-exception", path.read_text(encoding="utf-8"), re.I)


@each(LESSONS + SOLUTIONS)
def test_no_output_is_an_error_a_warning_or_a_dead_widget(path):
    for output in outputs(path):
        assert output.output_type != "error" and output.get("name") != "stderr", output
        assert not re.search(r"Warning:|Traceback|jupyter\.widget", json.dumps(output)), output


@each(LESSONS + SOLUTIONS + DOCS)
def test_no_path_of_an_authors_machine(path):
    text = re.sub(r'"image/png": ".*"', "", path.read_text(encoding="utf-8"))
    private = r"(?<![\w.])/(home|Users|root|tmp|work|var|private)/|\\Users\\|site-packages"
    assert not re.search(private, text)


@each(LESSONS + SOLUTIONS)
def test_every_picture_has_alt_text_and_a_summary_for_nbval(path):
    for output in outputs(path):
        if "image/png" in output.get("data", {}):
            alt = output.metadata["image/png"]["alt"]
            assert output.data["text/plain"].startswith(f"Figure: {alt}\n")
            assert "check" in output.data["text/plain"]


@each([*LESSONS, PROJECT, *SOLUTIONS, *WORKBOOKS, *DOCS])
def test_every_link_leads_somewhere(path):
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"\$.*?\$", "", prose(path))):
        name, _, anchor = unquote(link).partition("#")
        target = path.parent / name if name else path
        assert target.exists(), link
        if anchor.startswith("cell-id="):
            assert anchor.removeprefix("cell-id=") in [cell.id for cell in read(target).cells], link
        elif anchor:
            headings = re.findall(r"^#+ (.*)", prose(target), re.MULTILINE)
            assert re.sub(r"\W", "", anchor).lower() in [
                re.sub(r"\W", "", heading).lower() for heading in headings
            ], link


@each(LESSONS)
def test_a_lesson_links_to_its_workbook_and_the_next_lesson(path):
    for name in [
        f"exercises/{path.name}",
        *(later.name for later in LESSONS[int(path.name[:2]) :][:1]),
    ]:
        assert f"]({name})" in prose(path)


@each(LESSONS)
def test_a_lesson_asks_for_a_prediction(path):
    assert "**Predict" in prose(path)


@each(LESSONS)
def test_a_cell_is_folded_if_and_only_if_it_draws(path):
    for cell in cells(path, "code"):
        draws = any("image/png" in output.get("data", {}) for output in cell.outputs)
        assert cell.metadata.get("jupyter", {}).get("source_hidden", False) == draws, cell.id
        if draws:  # the first line is all that a folded cell shows
            assert cell.source.startswith("# ") and len(cell.outputs) == 1, cell.id


@pytest.fixture(scope="module")
def katex():
    """The strictest renderer that readers use: VS Code's."""
    source = pytest.importorskip("sphinxcontrib.katex").__file__.replace("katex.py", "katex.min.js")
    with (
        open(source, encoding="utf-8") as script,
        pytest.importorskip("py_mini_racer").MiniRacer() as engine,
    ):
        engine.eval(script.read())
        yield lambda latex: engine.call("katex.renderToString", latex, {"strict": "error"})


@each(LESSONS + SOLUTIONS + DOCS)
def test_all_maths_renders(path, katex):
    formula = re.compile(r"\$\$([^$]+)\$\$|\$([^\s$](?:[^$\n]*[^\s$])?)\$")
    for displayed, inline in formula.findall(prose(path)):
        assert "katex" in katex(displayed or inline)
        assert "|" not in inline, "a bar would end a table cell; write \\lvert or \\mid"
    assert not re.search(r"\$|\\[a-z]{2,}", formula.sub("", prose(path))), "maths is left open"


@each(LESSONS)
def test_taught_code_is_the_librarys(path):
    for cell in cells(path, "code"):
        if name := cell.metadata.get("taught"):
            assert cell.source == taught_source(name), "run: python run.py refresh"


def test_no_lesson_copies_a_taught_function_or_imports_it_early():
    taught_in = {
        cell.metadata.taught.split(".")[1]: path
        for path in LESSONS
        for cell in cells(path, "code")
        if "taught" in cell.metadata
    }
    assert taught_in.keys() >= {"sigmoid", "bce", "loss", "gradient", "step", "predict"}
    for path in LESSONS:
        code = "\n".join(c.source for c in cells(path, "code") if "taught" not in c.metadata)
        assert not re.search(r"sys\.path|import tools|from tools", code)
        for name, teacher in taught_in.items():
            assert f"def {name}(" not in code, f"{path.name} has its own {name}"
            if teacher > path:
                assert not re.search(rf"\b{name}\(", code), f"{path.name} uses {name} too early"


NUMBER = r"(?<![\w.])\d+(?:,\d{3})*(?:\.\d+)?"


def numbers_shown(path):
    """The numbers in a lesson's code, in its printed outputs and on its figures."""
    layout = r"(figsize|[xy]lim|markersize|linewidth|alpha|width_ratios)=(\(.*?\)|\[.*?\]|[\d.]+)"
    texts = [re.sub(layout, "", cell.source) for cell in cells(path, "code")]
    for output in outputs(path):
        text = output.get("text") or output.data["text/plain"]
        texts += re.findall(r"'(.*?)'", text) if text.startswith("Figure:") else [text]
    shown = " ".join(texts).replace("\\n", " ")
    return {float(n.replace(",", "")) for n in re.findall(NUMBER, re.sub(r"(?<=\d)_", "", shown))}


@each(LESSONS)
def test_numbers_in_the_prose_are_in_the_outputs(path):
    """A number that the lesson does not compute must be listed in its cell's `givens`."""
    shown, strays = numbers_shown(path), []
    for cell in read(path).cells:
        words = cell.metadata.get("headline", "")
        if cell.cell_type == "markdown":
            words += f" {cell.source}"
        text = re.sub(
            r"\(\d+\.\d+\)|\]\(.*?\)|(?i:lessons?|workbook|#) \d\d( (to|and) \d\d)?", "", words
        )
        for written in set(re.findall(NUMBER, re.sub(r"\\t?frac\d\d?|_\{\d+\}", "", text))):
            value, decimals = float(written.replace(",", "")), len(written.partition(".")[2])
            known = any((round(n, decimals) if decimals else n) == value for n in shown)
            if (
                (decimals or value > 10)
                and not known
                and written not in cell.metadata.get("givens", [])
            ):
                strays.append((cell.id, written))
    assert not strays, f"not computed by the lesson: {strays}"
