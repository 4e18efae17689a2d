"""The page at which JupyterLab opens: where to go next, the lesson map, and help."""

import re
from pathlib import Path

from lessons_lib.language import _

from . import course
from .catalogues import ENGLISH
from .course import PROJECT, WORKBOOKS, Course
from .notebook import Cell, Notebook, markdown_cell, page, text
from .progress import Progress, read_progress
from .settings import Settings

NAME = "start.ipynb"
RECOUNT = "from logistic_lessons import front_page\n\nfront_page.show()"


def build(folder: Path, release: Course) -> Notebook:
    welcome = [
        "# " + _("Logistic regression, from the pixels up"),
        _(
            "Read a lesson and run its cells with **Shift+Enter**. Then do its workbook, and save. "
            "This folder is yours: updates to the course keep whatever you type in it. "
            "If you get stuck, there is help at the foot of this page."
        ),
    ]
    if Settings.load(folder).language != ENGLISH:
        welcome.append(
            _(
                "This edition is model-translated. Code, its output and the labels in figures "
                "stay in English. For the original, start the course with `--lang en`."
            )
        )
    overview = {"text/markdown": _overview(folder, release)}
    progress: Cell = {
        "cell_type": "code",
        "id": "progress",
        "metadata": {"jupyter": {"source_hidden": True}},
        "source": "# " + _("Run this cell to count your saved work again.") + "\n" + RECOUNT,
        "execution_count": None,
        "outputs": [{"output_type": "display_data", "data": overview, "metadata": {}}],
    }
    return page(
        markdown_cell("welcome", "\n\n".join(welcome)), progress, markdown_cell("help", _help())
    )


def show() -> None:
    """Display the overview afresh, for the folder in which the front page is running."""
    from IPython.display import Markdown, display

    release = course.release(language=Settings.load(Path.cwd()).language)
    display(Markdown(_overview(Path.cwd(), release)))


def _overview(folder: Path, release: Course) -> str:
    progress = {
        name: read_progress(folder / WORKBOOKS / name, release[WORKBOOKS + name])
        for name in release
        if course.is_lesson(name) and WORKBOOKS + name in release
    }
    rows = [f"| {_('lesson')} | {_('its question')} | {_('workbook')} |", "|:--|:--|:--|"]
    for name in release:
        if "/" not in name:
            lesson = _link(_title(release[name]), name) + _new_version(folder, name)
            workbook = _workbook(folder, name, progress[name]) if name in progress else ""
            cells = (lesson, _question(release[name]), workbook)
            rows.append("| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |")
    tally = _("You have passed {passed} of {total} exercises.").format(
        passed=sum(each.passed for each in progress.values()),
        total=sum(each.total for each in progress.values()),
    )
    return "\n\n".join(["### " + _next_step(progress, release), tally, "\n".join(rows)])


def _next_step(progress: dict[str, Progress], release: Course) -> str:
    """Go on from the furthest workbook begun, and only then back to any that were skipped."""
    names = list(progress)
    furthest = max((i for i, name in enumerate(names) if progress[name].passed), default=0)
    for name in names[furthest:] + names[:furthest]:
        if progress[name].passed < progress[name].total:
            step = WORKBOOKS + name if progress[name].passed else name
            break
    else:
        if PROJECT not in release:
            return _("You have finished the course.")
        step = PROJECT
    return _("Next: {link}").format(link=_link(_title(release[step]), step))


def _workbook(folder: Path, lesson: str, progress: Progress) -> str:
    words = _("{passed} of {total} passed").format(passed=progress.passed, total=progress.total)
    link = _link(words if progress.readable else _("cannot be read"), WORKBOOKS + lesson)
    tick = " ✓" if progress.passed == progress.total else ""
    return (link + tick).replace(" ", "\N{NO-BREAK SPACE}") + _new_version(
        folder, WORKBOOKS + lesson
    )


def _new_version(folder: Path, name: str) -> str:
    copy = Settings.load(folder).offered.get(name, {}).get("copy")
    return f" ({_link(_('new version'), copy)})" if copy and (folder / copy).exists() else ""


def _title(notebook: Notebook) -> str:
    return text(notebook["cells"][0]).partition("\n")[0].lstrip("# ")


def _question(notebook: Notebook) -> str:
    """The paragraph in bold with which a lesson opens."""
    question = re.search(r"^\*\*(.+)\*\*$", text(notebook["cells"][0]), re.M)
    return question[1] if question else ""


def _link(words: str, name: str) -> str:
    return f"[{words}]({name})"


def _help() -> str:
    remedies = [
        _(
            "**An exercise will not pass.** Read the check's message, which names the section to "
            "go over. Then open the hints below it, one at a time."
        ),
        _(
            "**A `NameError`, odd numbers, or a slider that does nothing.** In the *Kernel* menu, "
            "choose *Restart Kernel and Run All Cells*."
        ),
        _("**A cell never finishes.** In the *Kernel* menu, choose *Interrupt Kernel*."),
        _(
            "**You want a fresh copy of a notebook.** Rename yours, choose *Shut Down* in the "
            "*File* menu, and start the course again."
        ),
    ]
    more = _(
        "The [notation sheet]({notation}) explains the symbols. "
        "For other trouble, see [set-up problems]({help})."
    )
    return "\n\n".join(
        [
            "## " + _("When you are stuck"),
            "\n".join(f"- {remedy}" for remedy in remedies),
            more.format(notation=course.name_of(course.NOTATION), help=course.name_of(course.HELP)),
        ]
    )
