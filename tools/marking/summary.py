"""What the class got wrong: each exercise's pass rate, its commonest mistakes, and what to read."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from lessons_lib.checker import Verdict

from .feedback import Row

COMMONEST = 3


@dataclass
class Line:
    """A line of summary.csv."""

    workbook: str
    exercise: str
    students: int
    passed: int
    pass_rate: str
    not_attempted: int
    commonest_mistakes: str
    go_over: str


def summarise(rows: list[Row]) -> list[Line]:
    """A student counts once, with their best copy. A workbook that nobody began is left out."""
    by_mark = sorted((row for row in rows if row.verdicts), key=lambda row: row.mark or 0)
    best = {(row.workbook, row.student): row for row in by_mark}
    verdicts = defaultdict(list)
    for (workbook, _), row in sorted(best.items()):
        for verdict in row.verdicts:
            verdicts[workbook, verdict["name"]].append(verdict)
    begun = {row.workbook for row in by_mark if not all(map(_is_blank, row.verdicts))}
    return [_line(*key, found) for key, found in verdicts.items() if key[0] in begun]


def _is_blank(verdict: dict[str, Any]) -> bool:
    return verdict["mistake"] == "not-attempted"


def _line(workbook: str, exercise: str, verdicts: list[dict[str, Any]]) -> Line:
    failed = [verdict for verdict in verdicts if not verdict["passed"]]
    wrong = [verdict for verdict in failed if not _is_blank(verdict)]
    causes = Counter(
        cause for verdict in wrong for cause in (verdict["mistake"] or "no-named-cause").split("+")
    )
    sections = Counter(verdict["section"] for verdict in failed if verdict["section"])
    pointers = [Verdict(name=exercise, section=one).pointer for one, _ in sections.most_common(2)]
    passed = len(verdicts) - len(failed)
    return Line(
        workbook,
        exercise,
        students=len(verdicts),
        passed=passed,
        pass_rate=f"{passed / len(verdicts):.0%}",
        not_attempted=len(failed) - len(wrong),
        commonest_mistakes="; ".join(
            f"{cause.replace('-', ' ')} ({count})" for cause, count in causes.most_common(COMMONEST)
        ),
        go_over=" ".join(pointers),
    )
