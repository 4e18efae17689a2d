"""Who is who in a download, and which files count. No student's code is run here."""

import json
import random
import zipfile

import pytest
from nbformat.v4 import new_code_cell

from logistic_lessons.folder import update
from tests.submissions import DOWNLOADS, FIRST_RELEASE_WORKBOOK, RIGHT, saved, write_folder, zipped
from tools.bench.marking import WORKBOOK, submission
from tools.marking import download
from tools.marking.assignments import course
from tools.marking.feedback import Row
from tools.marking.output import write_letter
from tools.marking.students import Register, is_unclear
from tools.marking.summary import summarise
from tools.notebooks import SOLUTIONS
from tools.workbooks import without_answers

COURSE = course()
OTHER = saved(without_answers(SOLUTIONS[2]))


@pytest.fixture
def understand(tmp_path):
    def students(files):
        path = tmp_path / "class.zip"
        path.write_bytes(files if isinstance(files, bytes) else zipped(files))
        return Register(COURSE).students(download.read_download(path))

    return students


def counts(students):
    return {student.name: len(student.works) for student in students}


@pytest.mark.parametrize("packing", ["zip", "folder", "wrapped", "wrapped twice", "zip in a zip"])
@pytest.mark.parametrize("platform", DOWNLOADS)
def test_a_platforms_students_are_found_however_it_is_packed(
    understand, tmp_path, platform, packing
):
    files, marks = DOWNLOADS[platform]
    if packing == "folder":
        students = Register(COURSE).students(download.read_download(write_folder(tmp_path, files)))
    elif packing == "zip in a zip":
        students = understand({"week 2.zip": zipped(files)})
    else:
        wrapper = {"zip": "", "wrapped": "week 2/", "wrapped twice": "term/week 2/"}[packing]
        students = understand({wrapper + name: content for name, content in files.items()})
    assert counts(students) == {name: sum(map(bool, got)) for name, got in marks.items()}
    assert not any(student.is_doubtful for student in students)


@pytest.mark.parametrize(
    "paths, expected",
    [
        ("week/ana/02_sigmoid week/ben/02_sigmoid", {"ana": 1, "ben": 1}),
        ("term/week/student-1 term/week/student-2", {"student-1": 1, "student-2": 1}),
        ("ana/week/02_sigmoid ben/week/02_sigmoid", {"ana": 1, "ben": 1}),
        ("ana/02_sigmoid", {"ana": 1}),
        ("ana/02_sigmoid ana/02_sigmoid(1) ana/02_sigmoid-Copy1", {"ana": 3}),
        ("ana/hw_2026_10_x ben/hw_2026_10_x", {"ana": 1, "ben": 1}),
        ("anon_Xy12z_77_a LATE_anon_Q0r8s_78_a", {"anon_Xy12z": 1, "anon_Q0r8s": 1}),
        ("liwei_11_77_a liwei_12_78_a", {"liwei (11)": 1, "liwei (12)": 1}),
        ("A/ana_11_77_a A/ben_12_78_a cy", {"ana": 1, "ben": 1, "cy": 1}),
        ("Participant_7_assignsubmission_file/a", {"Participant": 1}),
        ("W2_ana@uni.nl_poging_2026-10-05-09-30-00_a", {"ana@uni.nl": 1}),
    ],
)
def test_layouts_that_are_clear(understand, paths, expected):
    students = understand({f"{path}.ipynb": RIGHT for path in paths.split()})
    assert counts(students) == expected and not is_unclear(students)


@pytest.mark.parametrize(
    "files",
    [
        dict.fromkeys(["A/ana.ipynb", "A/ben.ipynb", "B/cy.ipynb", "B/di.ipynb"], RIGHT),
        dict.fromkeys(["A/ana/02.ipynb", "A/ben/02.ipynb", "B/cy/02.ipynb"], RIGHT),
        dict.fromkeys(["hw_2026_10_ana.ipynb", "hw_2026_10_ben.ipynb"], RIGHT),
        {"week/ana/02_sigmoid.ipynb": RIGHT, "week/ben/03_cross_entropy.ipynb": OTHER},
        {"week/ana.ipynb": RIGHT, "week/ben.ipynb": b"{", "list.csv": b""},
        {f"{p}.ipynb": RIGHT for p in ["week/ana", "week/ben", "week/cy", "sample", "blank"]},
        {f"hw_2_final_2026-10-05-09-30-00_{name}.ipynb": RIGHT for name in ["ana", "ben"]},
    ],
)
def test_layouts_that_are_unclear(understand, files):
    assert is_unclear(understand(files))


def test_one_doubtful_folder_does_not_stop_the_class(understand):
    students = understand({f"{p}.ipynb": RIGHT for p in ["ana", "ben", "late/cy", "late/di"]})
    assert [student.name for student in students if student.is_doubtful] == ["late"]
    assert not is_unclear(students)


@pytest.mark.parametrize(
    "name, encoding", [("José Núñez", "utf-8"), ("张伟", "gbk"), ("Müller", "cp850")]
)
def test_names_in_a_zip_that_does_not_state_its_encoding(understand, name, encoding):
    stand_in = "#" * len(name.encode(encoding))
    archive = zipped({f"{stand_in}\\02.ipynb": RIGHT, "ben.ipynb": RIGHT})
    assert name in counts(understand(archive.replace(stand_in.encode(), name.encode(encoding))))


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)} if depth else {"02.ipynb": RIGHT})


@pytest.mark.parametrize(
    "archive, reason",
    [
        (zipped({"02.ipynb": RIGHT})[:-30], "damaged"),
        (zipped({"a.ipynb": RIGHT}, zipfile.ZIP_STORED).replace(b"np.exp", b"np.log"), "damaged"),
        (zipped({"../02.ipynb": RIGHT}), "outside"),
        (zipped({"a\\..\\..\\02.ipynb": RIGHT}), "outside"),
        (zipped({"/02.ipynb": RIGHT}), "outside"),
        (zipped({"C:/02.ipynb": RIGHT}), "outside"),
        (zipped({"data": bytes(2_000_000)}), "more than 1 MB"),
        (zipped({f"{k}.zip": zipped({"data": bytes(600_000)}) for k in "ab"}), "more than 1 MB"),
        (zipped({"02.ipynb": RIGHT}, zipfile.ZIP_BZIP2), "Deflate"),
        (nested(4), "too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_archive_costs_only_its_owner(understand, monkeypatch, archive, reason):
    monkeypatch.setattr(download, "LARGEST_ARCHIVE", download.MB)
    ana, ben = understand({"ana.zip": archive, "ben.zip": zipped({"02.ipynb": RIGHT})})
    assert not ana.works and reason in ana.files[0].reason
    assert len(ben.works) == 1


def test_any_damage_to_an_archive_is_reported_and_never_raised(understand):
    whole, rng = zipped({"é/02.ipynb": b'{"cells": []}', "note.txt": b"Hello"}), random.Random(0)
    for _ in range(300):
        archive = bytearray(whole)
        archive[rng.randrange(len(whole))] = rng.randrange(256)
        ana, ben = understand({"ana.zip": bytes(archive), "ben.ipynb": RIGHT})
        assert ana.files[0].reason.startswith("Not marked") and ben.works


def test_of_a_whole_folder_only_the_workbooks_count(tmp_path):
    update(tmp_path / "ana")
    write_folder(tmp_path, {"ana/backups/exercises/02_sigmoid.2026-10-05.1f.ipynb": RIGHT})
    [ana] = Register(COURSE).students(download.read_download(tmp_path))
    expected = [f"ana/exercises/{path.name}" for path in SOLUTIONS]
    assert [str(file.path) for file in ana.files] == expected and not ana.is_doubtful


def test_a_solution_is_known_under_any_name_and_with_a_cell_added(understand):
    solution = json.loads(WORKBOOK.read_bytes())
    solution["cells"].append(new_code_cell('check("sigmoid", sigmoid)'))
    [ana] = understand({"ana.ipynb": json.dumps(solution)})
    assert not ana.works and "worked solution" in ana.files[0].reason


def test_a_comment_does_not_bring_in_another_workbook(understand):
    notebook = submission("right")
    notebook.cells.append(new_code_cell('# check("bce", bce)'))
    assert counts(understand({"ana.ipynb": saved(notebook)})) == {"ana": 1}


def test_only_a_first_release_workbook_is_spared_the_later_exercises(understand):
    [current] = [one.exercises for one in COURSE if one.name == WORKBOOK.stem]
    first = ("sigmoid", "tanh_derivative", "predict")
    trimmed = submission("right")
    trimmed.cells = [cell for cell in trimmed.cells if not cell.id.startswith(current[-1])]
    ana, ben = understand(
        {"ana.ipynb": FIRST_RELEASE_WORKBOOK.read_bytes(), "ben.ipynb": saved(trimmed)}
    )
    assert ana.works[0].assignment.exercises == first
    assert ben.works[0].assignment.exercises == current


def test_letters_never_share_a_file_or_leave_their_folder(tmp_path):
    names = ["a/b", "a:b", "../c", "CON", "é" * 300]
    for name in names:
        write_letter(tmp_path, name, [name])
    letters = {path.name: path.read_text("utf-8").strip() for path in tmp_path.iterdir()}
    assert sorted(letters.values()) == sorted(names) and "_CON.txt" in letters


def test_the_summary_counts_each_student_once_and_skips_what_nobody_began():
    def row(student, mistake, workbook="02"):
        verdict = {"name": "f", "passed": not mistake, "mistake": mistake, "section": "02.3 Title"}
        return Row(student, "", workbook, int(not mistake), 1, verdicts=[verdict])

    rows = [row("a", None), row("a", "sign"), row("b", "sign+factor"), row("c", "sign")]
    [line] = summarise([*rows, row("d", "not-attempted"), row("a", "not-attempted", "03")])
    assert (line.students, line.passed, line.pass_rate, line.not_attempted) == (4, 1, "25%", 1)
    assert line.commonest_mistakes == "sign (2); factor (1)"
    assert line.go_over == "See lesson 02, section 3: Title."
