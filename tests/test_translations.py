"""The Chinese edition is complete and agrees with the English, and the checks of that work."""

import subprocess
import sys

import pytest
from babel.messages import Catalog
from markdown_it import MarkdownIt

from lessons_lib.checker import COURSE, find, names
from logistic_lessons import catalogues, course
from logistic_lessons.folder import update
from logistic_lessons.notebook import parse, serialise, text
from logistic_lessons.prose import translate_markdown
from tools.notebooks import ROOT
from tools.translations import faults, messages, pages, updating

ENGLISH = messages.gather()
HOW = "Run `python run.py translate`, and see docs/translating.md."
WORKBOOK = "exercises/02_sigmoid.ipynb"


@pytest.mark.parametrize("name", ENGLISH)
def test_every_message_has_a_translation_that_agrees_with_it(name):
    assert not list(faults.in_catalogue(catalogues.read("zh", name), ENGLISH[name])), HOW


def test_no_catalogue_is_left_over():
    assert catalogues.names("zh") == sorted(ENGLISH)


@pytest.mark.parametrize("source", pages.WRITTEN)
def test_a_page_that_is_written_out_is_up_to_date(source):
    written = (ROOT / pages.WRITTEN[source]).read_text(encoding="utf-8")
    assert written == pages.translated(source), HOW


def test_the_editions_differ_only_in_their_words():
    english, chinese = course.release(), course.release(language="zh")
    assert list(english) == list(chinese)
    for name in english:
        for ours, theirs in zip(english[name]["cells"], chinese[name]["cells"], strict=True):
            if ours["cell_type"] == "code":
                assert text(ours) == text(theirs)
                shown = [[output.get("data") for output in c["outputs"]] for c in (ours, theirs)]
                assert shown[0] == shown[1]
            else:
                assert layout(text(ours)) == layout(text(theirs)), (name, ours["id"])


def layout(markdown):
    """Its paragraphs, lists and tables, as a Markdown parser sees them."""
    parser = MarkdownIt().enable("table")
    return [token.type for token in parser.parse(markdown)]


def test_the_checker_names_a_section_as_the_chinese_lesson_does():
    known = catalogues.everything("zh")
    for exercise in map(find, names()):
        for section in {exercise.section, *(m.section for m in getattr(exercise, "mistakes", []))}:
            if section:
                place, title = section.split(" ", 1)
                [lesson] = COURSE.parent.glob(f"{place[:2]}_*.ipynb")
                assert known[title] == catalogues.current("zh", f"lessons/{lesson.stem}")[title]


def test_markdown_is_translated_piece_by_piece_around_its_code_formulas_and_links():
    english = (
        "## 2. Odds\n\nSee [one](a.md) and\n[two](b.ipynb#cell-id=x).\n\n$$x = \\log p$$\n\n"
        "- an item\n\n| (2.1) | $\\lvert z \\rvert$ | why \\| so |\n\n"
        "<details>\n<summary>Hint</summary>\n\n```python\nwords = 1\n\nmore = 2\n```\n\n</details>"
    )
    chinese = {
        "Odds": "几率",
        "See [one](#1) and [two](#2).": "见[二](#2)和[一](#1)。",
        "an item": "一项",
        "why \\| so": "依据",
        "Hint": "提示",
    }
    assert translate_markdown(english, chinese.pop) == (
        "## 2. 几率\n\n见[二](b.ipynb#cell-id=x)和[一](a.md)。\n\n$$x = \\log p$$\n\n"
        "- 一项\n\n| (2.1) | $\\lvert z \\rvert$ | 依据 |\n\n"
        "<details>\n<summary>提示</summary>\n\n```python\nwords = 1\n\nmore = 2\n```\n\n</details>"
    )
    assert not chinese
    assert translate_markdown(english, str) == english


SENTENCE = "**Predict.** Is $p - y$ or `dw` −0.5 in [lesson 03](#1), {name}, for 95% of them?"
FAITHFUL = "**先猜一猜**。{name}，在[第 03 课](#1)里，95% 的 $p - y$ 或 `dw` 是−0.5吗？"


@pytest.mark.parametrize(
    ("right", "wrong", "fault"),
    [
        ("$p - y$", "$y - p$", "formulas"),
        ("$p - y$", "＄p - y＄", "formulas"),
        ("`dw`", "`db`", "code"),
        ("−0.5", "0.5", "numbers"),
        ("95%", "95", "numbers"),
        ("03", "04", "numbers"),
        ("(#1)", "（#1）", "links"),
        ("{name}", "{名字}", "placeholders"),
        ("猜**。", "猜。**请问", "will not render"),
        ("**先猜一猜**", "先猜一猜", "in bold"),
        ("`dw` ", "`dw` 的*“值”*", "will not render"),
        ("吗", "|", "stray"),
    ],
)
def test_a_translation_that_strays_is_caught(right, wrong, fault):
    assert not list(faults.differences(SENTENCE, FAITHFUL))
    assert fault in " ".join(faults.differences(SENTENCE, FAITHFUL.replace(right, wrong)))


def test_changed_english_keeps_its_translation_for_the_translator_but_not_the_reader(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(catalogues, "FOLDER", tmp_path)
    catalogue = Catalog()
    for english, chinese in {"The loss falls.": "损失下降。", "A 95% interval": "95% 区间"}.items():
        catalogue.add(english, chinese)
    english = ["The loss rises.", "A 95% interval", "Quite new", "Moved"]
    updating.update(catalogue, english, {"Moved": "搬来的"})
    updating.write(catalogue, catalogues.path_of("zh", "trial"))

    saved = catalogues.read("zh", "trial")
    assert saved["The loss rises."].string == "损失下降。"
    wanted = [("The loss rises.", "outdated"), ("Quite new", "missing")]
    assert list(faults.in_catalogue(saved, english)) == wanted
    assert list(catalogues.current("zh", "trial")) == ["A 95% interval", "Moved"]
    updating.update(saved, english, {})
    assert list(faults.in_catalogue(saved, english)) == wanted


def verdict_in(folder):
    script = "from lessons_lib.checker import check; check('sigmoid', lambda z: z)"
    command = [
        sys.executable,
        "-X",
        "utf8",
        "-c",
        f"import sys; sys.path[0] = {str(ROOT)!r}; {script}",
    ]
    return subprocess.check_output(command, cwd=folder, encoding="utf-8")


def test_a_folder_changes_language_and_back_remembers_it_and_keeps_the_answers(tmp_path):
    def cells(name):
        return {cell["id"]: cell for cell in parse((tmp_path / name).read_bytes())["cells"]}

    def answer(name, cell_id):
        notebook = parse((tmp_path / name).read_bytes())
        next(cell for cell in notebook["cells"] if cell["id"] == cell_id)["source"] = "# 我的"
        (tmp_path / name).write_bytes(serialise(notebook))

    update(tmp_path)
    answer(WORKBOOK, "sigmoid-answer")
    before = cells(WORKBOOK)
    update(tmp_path, language="zh")
    assert not update(tmp_path).changes
    assert "提示 1" in text(cells(WORKBOOK)["sigmoid-hints"])
    assert "由模型翻译" in text(cells("start.ipynb")["welcome"])
    assert "|  | [" not in str(cells("start.ipynb")["progress"])  # each lesson has its question
    assert "还不对" in (said := verdict_in(tmp_path / "exercises")) and "第 02 课" in said

    answer("project.ipynb", "report-answer")
    update(tmp_path, language="en")
    assert cells(WORKBOOK) == before
    assert text(cells("project.ipynb")["report-answer"]) == "# 我的"
    assert "not right yet" in verdict_in(tmp_path / "exercises")
    assert not list(tmp_path.rglob("*.new.ipynb"))
