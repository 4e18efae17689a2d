"""Updates to a learner's folder: what is replaced, what is merged, and that nothing is lost."""

import copy
import errno
import json
import os
import posixpath
import re
import shutil
import subprocess
import sys
import threading
from itertools import count
from pathlib import Path

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logistic_lessons import course, files, front_page
from logistic_lessons.folder import lab_lock, update
from logistic_lessons.notebook import markdown_cell, page, text
from tools.notebooks import ROOT

LESSON, WORKBOOK, SOLUTION = "01_a.ipynb", "exercises/01_a.ipynb", "solutions/01_a.ipynb"
FIRST_RELEASE_WORKBOOK = Path(__file__).with_name("first_release_workbook.json")


def code(cell_id, source, **metadata):
    blank = {"cell_type": "code", "execution_count": None, "outputs": []}
    return blank | {"id": cell_id, "source": source, "metadata": metadata}


def exercise(name, task="Write it."):
    nbgrader = {"solution": True, "grade_id": f"{name}-answer"}
    return [
        markdown_cell(f"{name}-task", f"{name}: {task}"),
        code(f"{name}-answer", f"def {name}(): ...", nbgrader=nbgrader, deletable=False),
        code(f"{name}-check", f"check({name})"),
    ]


def edition(number):
    """A small course. Each edition rewords the lesson and a task, and adds an exercise."""
    title = markdown_cell("title", f"# One\n\n**Why {number}?**")
    added = [cell for n in range(1, number) for cell in exercise(f"added{n}")]
    workbook = [title, *exercise("f", f"wording {number}"), *added, *exercise("g")]
    return {
        LESSON: page(title, code("draw", "draw()", jupyter={"source_hidden": True})),
        WORKBOOK: page(*workbook),
        SOLUTION: page(*workbook),
    }


def issue(folder, release, **options):
    def chosen(solutions, language):
        return {name: nb for name, nb in release.items() if solutions or name != SOLUTION}

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(course, "release", chosen)
        return update(folder, **options)


def cells_of(path):
    return json.loads(path.read_bytes())["cells"]


def sources(path):
    return [text(cell) for cell in cells_of(path)]


def sources_in(release, name):
    return [text(cell) for cell in release[name]["cells"]]


def edit(path, change):
    notebook = json.loads(path.read_bytes())
    change(notebook["cells"])
    path.write_text(json.dumps(notebook, sort_keys=True), encoding="utf-8")


def type_in(path, position, source):
    edit(path, lambda cells: cells[position].update(source=source))


def notebooks_in(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*.ipynb")}


def verdict(name, passed=True):
    metadata = {"verdict": {"name": name, "passed": passed}}
    return {"output_type": "display_data", "data": {"text/plain": "对"}, "metadata": metadata}


def overview(folder):
    return cells_of(folder / front_page.NAME)[1]["outputs"][0]["data"]["text/markdown"]


@pytest.fixture
def folder(tmp_path):
    issue(tmp_path / "José 课程 [1]", edition(1))
    return tmp_path / "José 课程 [1]"


@pytest.fixture
def worked(folder):
    type_in(folder / WORKBOOK, 2, "my answer")
    type_in(folder / LESSON, 1, "my experiment")
    return folder


def test_a_start_with_nothing_new_changes_nothing(worked):
    before = notebooks_in(worked)
    report = issue(worked, edition(1))
    assert report.added == report.changes == report.failures == []
    assert notebooks_in(worked) == before


def test_running_unfolding_and_saving_are_not_edits(folder):
    def use(cells):
        cells[1].update(execution_count=7, outputs=[verdict("f")], metadata={}, id="renamed")
        cells.append(code("blank", ""))

    edit(folder / LESSON, use)
    assert f"{LESSON}: updated." in issue(folder, edition(2)).changes
    assert sources(folder / LESSON) == sources_in(edition(2), LESSON)
    assert set(notebooks_in(folder)) == {*edition(2), front_page.NAME}


def test_a_corrected_output_reaches_an_unedited_lesson_and_leaves_an_edited_one_alone(folder):
    corrected = edition(1)
    corrected[LESSON]["cells"][1]["outputs"] = [verdict("new")]
    assert issue(folder, corrected).changes == [f"{LESSON}: updated."]
    type_in(folder / LESSON, 1, "my experiment")
    assert issue(folder, edition(1)).changes == []


@pytest.mark.parametrize(
    "change",
    [
        lambda cells: cells[0].update(source="a note"),
        lambda cells: cells[0].update(attachments={"a.png": {"image/png": "AAAA"}}),
        lambda cells: cells[1].update(cell_type="raw"),
        lambda cells: cells.append(code("mine", "1 + 1")),
        list.pop,
        list.reverse,
    ],
)
def test_an_edited_lesson_is_kept_and_the_new_one_is_offered_once(folder, change):
    edit(folder / LESSON, change)
    theirs, beside = (folder / LESSON).read_bytes(), folder / "01_a.new.ipynb"
    issue(folder, edition(2))
    assert sources(beside) == sources_in(edition(2), LESSON)
    assert "(01_a.new.ipynb)" in overview(folder)
    beside.unlink()
    assert issue(folder, edition(2)).changes == [] and not beside.exists()
    assert (folder / LESSON).read_bytes() == theirs


def test_the_copy_beside_a_lesson_is_renewed_unless_it_was_edited_too(worked):
    issue(worked, edition(2)), issue(worked, edition(3))
    assert sources(worked / "01_a.new.ipynb") == sources_in(edition(3), LESSON)
    type_in(worked / "01_a.new.ipynb", 1, "another experiment")
    issue(worked, edition(4))
    assert "another experiment" in sources(worked / "01_a.new.ipynb")
    assert sources(worked / "01_a.new2.ipynb") == sources_in(edition(4), LESSON)


def test_new_text_and_exercises_arrive_around_answers_own_cells_and_verdicts(worked):
    edit(worked / WORKBOOK, lambda cells: cells[3].update(outputs=[verdict("f")]))
    edit(worked / WORKBOOK, lambda cells: cells.insert(4, code("mine", "my scratch")))
    before = (worked / WORKBOOK).read_bytes()
    issue(worked, edition(2))
    expected = sources_in(edition(2), WORKBOOK)
    expected[2:4] = ["my answer", "check(f)", "my scratch"]
    assert sources(worked / WORKBOOK) == expected
    assert [path.read_bytes() for path in worked.glob("backups/exercises/*")] == [before]
    assert "passed 1 of 3" in overview(worked)


def test_a_note_in_a_task_stays_there_or_follows_the_new_wording_once(folder):
    type_in(folder / WORKBOOK, 1, "note on f"), type_in(folder / WORKBOOK, 4, "note on g")
    for number in (2, 1):
        issue(folder, edition(number))
    expected = sources_in(edition(1), WORKBOOK)
    expected[4] = "note on g"
    expected.insert(2, "note on f")
    assert sources(folder / WORKBOOK) == expected


def test_a_blank_answer_that_comes_back_does_not_override_the_cell_that_replaced_it(folder):
    edit(folder / WORKBOOK, lambda cells: cells.__setitem__(2, code("mine", "my answer")))
    issue(folder, edition(2))
    assert sources(folder / WORKBOOK)[2:5] == ["def f(): ...", "my answer", "check(f)"]


def test_a_workbook_that_lost_its_ids_is_merged_as_if_it_had_them(worked):
    edit(worked / WORKBOOK, lambda cells: [cell.pop("id") for cell in cells])
    issue(worked, edition(2))
    expected = sources_in(edition(2), WORKBOOK)
    expected[2] = "my answer"
    assert sources(worked / WORKBOOK) == expected


def test_the_answer_to_a_withdrawn_exercise_stays_and_can_be_deleted(folder):
    issue(folder, edition(2))
    type_in(folder / WORKBOOK, 5, "my answer")
    issue(folder, edition(1))
    kept = cells_of(folder / WORKBOOK)[4]
    assert (text(kept), kept["metadata"]) == ("my answer", {})


def test_a_notebook_of_their_own_with_a_name_that_the_course_takes_is_left_alone(folder):
    theirs = json.dumps(page(code("mine", "my project")))
    (folder / course.PROJECT).write_text(theirs)
    issue(folder, edition(1) | {course.PROJECT: page(markdown_cell("title", "# A project"))})
    assert (folder / course.PROJECT).read_text() == theirs
    assert sources(folder / "project.new.ipynb") == ["# A project"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: content[:200],
        lambda content: b"<<<<<<< HEAD\n" + content,
        lambda content: b"[]",
        lambda content: b"[" * 100_000,
        lambda content: content.replace(b'"f-task"', b"[]"),
        lambda content: content.replace(b'"version"', b'"what"'),
    ],
)
def test_a_damaged_workbook_is_kept_with_a_fresh_one_beside_it(worked, damage):
    content = damage((worked / WORKBOOK).read_bytes())
    (worked / WORKBOOK).write_bytes(content)
    assert any("cannot be read" in line for line in issue(worked, edition(2)).changes)
    assert (worked / WORKBOOK).read_bytes() == content
    assert sources(worked / "exercises/01_a.new.ipynb") == sources_in(edition(2), WORKBOOK)


def test_a_read_only_workbook_waits_until_it_can_be_written(worked):
    before = (worked / WORKBOOK).read_bytes()
    (worked / WORKBOOK).chmod(0o444)
    assert any("read-only" in line for line in issue(worked, edition(2)).changes)
    assert (worked / WORKBOOK).read_bytes() == before
    (worked / WORKBOOK).chmod(0o644)
    issue(worked, edition(2))
    assert {"my answer", "f: wording 2"} <= set(sources(worked / WORKBOOK))


def test_nothing_is_replaced_under_a_running_jupyterlab(worked):
    before = notebooks_in(worked)
    with lab_lock(worked):
        assert any("JupyterLab is running" in line for line in issue(worked, edition(2)).changes)
    assert before.items() <= notebooks_in(worked).items()


def test_an_old_tab_saved_over_an_update_is_merged_again(worked):
    in_the_tab = (worked / WORKBOOK).read_bytes()
    issue(worked, edition(2))
    (worked / WORKBOOK).write_bytes(in_the_tab.replace(b"my answer", b"better"))
    issue(worked, edition(2))
    assert sources(worked / WORKBOOK)[1:4] == ["f: wording 2", "better", "check(f)"]


def test_a_save_during_the_update_wins(tmp_path):
    (tmp_path / "file").write_bytes(b"just saved")
    with pytest.raises(files.SavedMeanwhile):
        files.write(tmp_path / "file", b"merged", replacing=b"as it was read")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"just saved"]


# Update argv[1] to the release on stdin, and die without any cleaning up at step argv[2].
KILLED = """
import json, os, sys
from pathlib import Path
from logistic_lessons import course, folder

release, steps = json.load(sys.stdin), iter(range(int(sys.argv[2])))
course.release = lambda *choices: release

def mortal(step):
    return lambda *arguments: step(*arguments) if next(steps, -1) >= 0 else os._exit(9)

os.fsync, os.replace, os.unlink = map(mortal, (os.fsync, os.replace, os.unlink))
folder.update(Path(sys.argv[1]))
"""


def killed_at(step, folder):
    command = [sys.executable, "-c", KILLED, folder, str(step)]
    status = subprocess.run(command, input=json.dumps(edition(2)).encode(), cwd=ROOT).returncode
    assert status in (0, 9)
    return status == 9


def disk_full_from(step, folder):
    steps = count()

    def fsync(descriptor):
        if next(steps) >= step:
            os.ftruncate(descriptor, 10)
            raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        failures = issue(folder, edition(2)).failures
    assert all("No space left" in line for line in failures)
    return bool(failures)


@pytest.mark.parametrize("fails", [killed_at, disk_full_from])
def test_an_update_that_stops_at_any_step_loses_nothing_and_is_finished_later(
    worked, tmp_path, fails
):
    before = notebooks_in(worked)
    issue(shutil.copytree(worked, tmp_path / "whole"), edition(2))
    after = notebooks_in(tmp_path / "whole")
    for step in count():
        trial = shutil.copytree(worked, tmp_path / str(step))
        if not fails(step, trial):
            break
        left = notebooks_in(trial)
        del left[front_page.NAME]
        assert all(content in (before.get(name), after[name]) for name, content in left.items())
        assert before[WORKBOOK] in left.values() and left[LESSON] == before[LESSON]
        issue(trial, edition(2))
        assert notebooks_in(trial) == after and not list(trial.rglob("*.draft"))
    assert step >= 5  # the copy, the backup, the workbook, the solution and the front page


def test_two_starts_at_once_do_the_work_of_one(worked, tmp_path, monkeypatch):
    monkeypatch.setattr(course, "release", lambda *choices: edition(2))
    update(shutil.copytree(worked, tmp_path / "alone"))
    reports = []
    starts = [threading.Thread(target=lambda: reports.append(update(worked))) for _ in range(2)]
    for action in (threading.Thread.start, threading.Thread.join):
        for start in starts:
            action(start)
    assert sorted(len(report.changes + report.failures) for report in reports) == [0, 3]
    assert notebooks_in(worked) == notebooks_in(tmp_path / "alone")


def test_leaving_the_solutions_out_is_remembered_and_removes_no_notes(folder):
    issue(folder, edition(1), solutions=False), issue(folder, edition(2))
    assert not (folder / SOLUTION).exists()
    issue(folder, edition(2), solutions=True)
    type_in(folder / SOLUTION, 1, "my note")
    issue(folder, edition(2), solutions=False)
    assert "my note" in sources(folder / SOLUTION)


POSITIONS = st.integers(0, 30)
EDITS = ["type", "add", "delete", "move", "duplicate", "forget id", "attach"]
REVISIONS = ["reword", "add", "delete", "move"]


def apply(kind, cells, here, there, words):
    here, there = here % len(cells), there % len(cells)
    if kind in ("type", "reword"):
        cells[here]["source"] = words
    elif kind == "add":
        cells.insert(here, markdown_cell(words, words))
    elif kind == "delete" and len(cells) > 1:
        del cells[here]
    elif kind == "move":
        cells.insert(there, cells.pop(here))
    elif kind == "duplicate":
        cells.insert(there, cells[here] | {"source": words})
    elif kind == "forget id":
        cells[here].pop("id", None)
    elif kind == "attach" and cells[here]["cell_type"] == "markdown":
        cells[here]["attachments"] = {words: {"image/png": "AAAA"}}


def steps_of(kinds):
    return st.lists(st.tuples(st.sampled_from(kinds), POSITIONS, POSITIONS), max_size=5)


@settings(max_examples=100, deadline=None, derandomize=True, database=None)
@given(st.lists(st.tuples(steps_of(EDITS), steps_of(REVISIONS)), min_size=1, max_size=4))
def test_random_edits_survive_random_releases(tmp_path_factory, terms):
    def typed(name):
        return sorted(re.findall(r"typed-\d+", " ".join(map(written, cells_of(folder / name)))))

    def written(cell):
        return f"{text(cell)} {list(cell.get('attachments', []))}"

    folder, release, serial = tmp_path_factory.mktemp("term"), edition(1), count()
    issue(folder, release)
    for edits, revisions in terms:
        release = copy.deepcopy(release)
        for name in (LESSON, WORKBOOK):
            notebook = json.loads((folder / name).read_bytes())
            for kind, here, there in edits:
                apply(kind, notebook["cells"], here, there, f"typed-{next(serial)}")
            (folder / name).write_text(json.dumps(notebook))
            for kind, here, there in revisions:
                apply(kind, release[name]["cells"], here, there, f"issued-{next(serial)}")
        before, old_file = [typed(LESSON), typed(WORKBOOK)], (folder / WORKBOOK).read_bytes()
        report = issue(folder, release)
        assert [typed(LESSON), typed(WORKBOOK)] == before and not report.failures
        if any("around your work" in line for line in report.changes):
            assert old_file in notebooks_in(folder).values()
            merged = json.loads((folder / WORKBOOK).read_bytes())
            ids, wanted = ([c["id"] for c in nb["cells"]] for nb in (merged, release[WORKBOOK]))
            assert len(set(ids)) == len(ids) and [i for i in ids if i in wanted] == wanted
            nbformat.validate(merged)
            for cell in release[WORKBOOK]["cells"]:
                theirs = merged["cells"][ids.index(cell["id"])]
                assert text(theirs) == text(cell) or "typed" in written(theirs)
        assert issue(folder, release).changes == []


@pytest.mark.parametrize(
    ("passed", "step"),
    [
        ([], "01_a.ipynb"),
        (["1f"], "exercises/01_a.ipynb"),
        (["1f", "1g"], "02_a.ipynb"),
        (["1f", "2f", "2g"], "03_a.ipynb"),
        (["1f", "2f", "2g", "3f", "3g"], "exercises/01_a.ipynb"),
        (["1f", "1g", "2f", "2g", "3f", "3g"], "project.ipynb"),
    ],
)
def test_the_front_page_counts_passes_and_points_onward(tmp_path, passed, step):
    release = {course.PROJECT: edition(1)[LESSON]}
    for number in "123":
        release |= {n.replace("1", number): edition(1)[n] for n in (LESSON, WORKBOOK)}
    issue(tmp_path, release)
    for number in "123":
        outputs = [verdict("f"), *(verdict(name, number + name in passed) for name in "fg")]
        workbook = tmp_path / WORKBOOK.replace("1", number)
        edit(workbook, lambda cells, o=outputs: cells[2].update(source="mine", outputs=o))
    assert issue(tmp_path, release).changes == []
    assert f"Next: [One]({step})" in overview(tmp_path)
    assert f"passed {len(passed)} of 6" in overview(tmp_path)


def test_a_note_on_the_front_page_is_kept_as_progress_moves_on(worked):
    edit(worked / front_page.NAME, lambda cells: cells.append(markdown_cell("mine", "my plan")))
    edit(worked / WORKBOOK, lambda cells: cells[3].update(outputs=[verdict("f")]))
    issue(worked, edition(1))
    assert "passed 1 of 2" in overview(worked) and "my plan" in sources(worked / front_page.NAME)


@pytest.mark.parametrize("solutions", [True, False])
def test_the_real_course_arrives_whole_and_every_link_leads_somewhere(tmp_path, solutions):
    assert not update(tmp_path, solutions).failures
    for source in course.SOURCES.glob("[!.]*.ipynb"):
        assert len(sources(tmp_path / source.name)) == len(sources(source))
    assert (tmp_path / "solutions").exists() == solutions
    for name in notebooks_in(tmp_path):
        notebook = nbformat.read(tmp_path / name, as_version=4)
        nbformat.validate(notebook)
        prose = [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]
        prose += [overview(tmp_path)] if name == front_page.NAME else []
        for link in re.findall(r"\]\((?!https?:)([^)#]+)", " ".join(prose)):
            target = posixpath.normpath(posixpath.join(posixpath.dirname(name), link))
            assert not target.startswith("..") and (tmp_path / target).exists(), (name, link)


def test_links_follow_their_targets_into_the_folder(tmp_path, monkeypatch):
    workbook = "[a](../../docs/sheet.md#x) [b](../solutions/01_a.ipynb) `f[0](a.b)`"
    written = {
        "notebooks/exercises/01_a.ipynb": json.dumps(page(markdown_cell("title", workbook))),
        "notebooks/solutions/01_a.ipynb": json.dumps(page()),
        "docs/sheet.md": "[c](../notebooks/exercises/01_a.ipynb) [d](other.md) [e](https://a.org)",
        "docs/other.md": "",
    }
    for name, content in written.items():
        files.write(tmp_path / name, content.encode(), replacing=None)
    monkeypatch.setattr(course, "ROOT", tmp_path)
    monkeypatch.setattr(course, "SOURCES", tmp_path / "notebooks")
    release = course.release(solutions=False)
    assert {name: sources_in(release, name) for name in release} == {
        WORKBOOK: ["[a](../docs/sheet.ipynb#x) b `f[0](a.b)`"],
        "docs/sheet.ipynb": ["[c](../exercises/01_a.ipynb) d [e](https://a.org)"],
    }


@pytest.mark.parametrize("answered", [False, True])
def test_a_workbook_from_the_first_release_is_recognised(tmp_path, answered):
    name = "exercises/02_sigmoid.ipynb"
    (tmp_path / "exercises").mkdir()
    shutil.copyfile(FIRST_RELEASE_WORKBOOK, tmp_path / name)
    release = course.release()
    expected = {cell["id"]: text(cell) for cell in release[name]["cells"]}
    if answered:
        said = verdict("") | {"data": {"text/plain": ["sigmoid: correct."]}, "metadata": {}}
        type_in(tmp_path / name, 3, "my answer")
        edit(tmp_path / name, lambda cells: cells[4].update(outputs=[said]))
        expected["sigmoid-answer"] = "my answer"
    update(tmp_path)
    assert sources(tmp_path / name) == list(expected.values())
    assert (tmp_path / "backups").exists() == answered
    assert f"passed {int(answered)} of" in overview(tmp_path)
