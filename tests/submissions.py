"""Small downloads, named as each platform names them."""

import io
import zipfile
from pathlib import Path

import nbformat

from tools.bench.marking import submission

FIRST_RELEASE_WORKBOOK = Path(__file__).with_name("first_release_workbook.json")


def saved(notebook):
    return nbformat.writes(notebook).encode()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def write_folder(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


RIGHT, WRONG = saved(submission("right")), saved(submission("wrong"))
OWN_ZIP = zipped({"work/02_sigmoid.ipynb": RIGHT, "__MACOSX/work/._02_sigmoid.ipynb": b"\0"})

# For each platform: its files, and each student's marks in the order of their files.
DOWNLOADS = {
    "moodle": (
        {
            "José Núñez_101_assignsubmission_file_/02_sigmoid.ipynb": WRONG,
            "José Núñez_101_assignsubmission_onlinetext_/onlinetext.html": b"<p>Sorry.</p>",
            "张伟_102_assignsubmission_file/work.zip": OWN_ZIP,
            "张伟_103_assignsubmission_file_02_sigmoid.ipynb": WRONG,
        },
        {"José Núñez": [2], "张伟 (102)": [3], "张伟 (103)": [2]},
    ),
    "canvas": (
        {
            "nunezjose_3409_20841_draft.ipynb": WRONG,
            "nunezjose_3409_20877_final-1.ipynb": RIGHT,
            "nunezjose_3409_20878_plot.png": b"",
            "zhangwei_LATE_3410_20902_10_newton.zip": OWN_ZIP,
            "smithann_3411_text.html": b"<p>I was ill.</p>",
        },
        {"nunezjose": [2, 3], "smithann": [None], "zhangwei": [3]},
    ),
    "blackboard": (
        {
            "Week_2_j_lee_attempt_2026-10-05-09-30-00.txt": "Name: José Lee (j_lee)\r\n".encode(),
            "Week_2_j_lee_attempt_2026-10-05-09-30-00_02_sigmoid.ipynb": WRONG,
            "Week_2_j_lee_attempt_2026-10-06-18-00-59_02_sigmoid.ipynb": RIGHT,
            "Week_2_m_lee_attempt_2026-10-05-10-00-00_work.zip": OWN_ZIP,
        },
        {"José Lee (j_lee)": [2, 3], "m_lee": [3]},
    ),
}
