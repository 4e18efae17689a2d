"""Runs inside a student's kernel. It keeps every answer that their code gives, and judges them.

A notebook is not worked from top to bottom, so an exercise passes if any of its answers does:
where the student checked it, or at the end, when all that it calls has been defined.
"""

import contextlib
import os
import sys
from dataclasses import dataclass
from types import CodeType
from typing import Any

from lessons_lib import checker
from lessons_lib.checker import Verdict, check, find
from lessons_lib.language import _


@dataclass(eq=False)
class Attempt:
    answer: Any
    verdict: Verdict | None = None
    has_stalled: bool = False  # so it is not run again


class Examiner:
    def __init__(self, shell: Any, exercises: list[str]) -> None:
        self.namespace, self.folder = shell.user_ns, os.getcwd()
        self.attempts: dict[str, list[Attempt]] = {name: [] for name in exercises}  # newest first
        self.sections = {name: find(name).section for name in exercises}
        self.too_early: list[CodeType] = []
        self._run_code, shell.run_code = shell.run_code, self._run_statement
        vars(checker)["check"] = self._note

    async def _run_statement(self, code: CodeType, *args: Any, **options: Any) -> bool:
        """Run one of a cell's statements. The cell goes on after an error, but not an interrupt."""
        failed = await self._run_code(code, *args, **options)
        if failed and isinstance(sys.last_value, NameError):
            self.too_early.append(code)
        self._collect()
        return failed and isinstance(sys.last_value, KeyboardInterrupt)

    def _collect(self) -> None:
        for name, attempts in self.attempts.items():
            answer = self.namespace.get(name)
            is_new = all(answer is not attempt.answer for attempt in attempts)
            if is_new and (callable(answer) or isinstance(answer, str)):
                self._note(name, answer)

    def _note(self, name: str, answer: Any) -> Verdict:
        """Stands in for `check`. The judging has its own cell, so that a crash costs one mark."""
        is_borrowed = str(getattr(answer, "__module__", "")).startswith("lessons_lib")
        if name in self.attempts and not is_borrowed:
            attempts = self.attempts[name]
            attempt = next((one for one in attempts if one.answer is answer), Attempt(answer))
            self.attempts[name] = [attempt, *(one for one in attempts if one is not attempt)]
        return Verdict(name=name)

    def catch_up(self) -> None:
        """Bring back right answers that were overwritten, and run what lacked a later name."""
        for name in self.attempts:
            if attempt := self._passed(name):
                self.namespace[name] = attempt.answer
        for code in self.too_early:
            with contextlib.suppress(Exception):
                exec(code, self.namespace)
            self._collect()

    def judge(self, name: str, newest_only: bool) -> None:
        for attempt in self.attempts[name][: 1 if newest_only else None]:
            if self._passed(name) or attempt.has_stalled:
                continue
            try:
                with contextlib.chdir(self.folder):  # where a teacher's check file is
                    attempt.verdict = check(name, attempt.answer)
            except KeyboardInterrupt:
                self._stall(name, attempt, _("It ran out of time."))
                return
            except Exception as error:  # the checker catches an answer's, so this is a check file's
                fault = _("The check itself failed: {error}").format(error=repr(error))
                attempt.verdict = Verdict(name=name, mistake="check-failed", advice=[fault])
            if attempt.verdict and not newest_only:
                self.namespace[name] = attempt.answer

    def give_up(self, name: str) -> None:
        """In place of `judge`, when that did not come back."""
        for attempt in self.attempts[name][:1]:
            self._stall(name, attempt, _("It stopped Python or never ended."))

    def announce(self, name: str) -> None:
        """Show the verdict that counts, and fail the cell unless it is a pass."""
        verdicts = [one.verdict for one in self.attempts[name] if one.verdict is not None]
        missing = Verdict(
            name=name,
            mistake="not-defined",
            status=_("{name}: not found."),
            advice=[_("No cell that ran gives an answer of your own with this name.")],
        )
        verdict = max(
            verdicts, key=lambda one: (one.right, one.mistake != "not-attempted"), default=missing
        )
        if not verdict:
            verdict.section = verdict.section or self.sections[name]
        verdict.show()
        if not verdict:
            raise AssertionError(verdict.headline)

    def _passed(self, name: str) -> Attempt | None:
        return next((attempt for attempt in self.attempts[name] if attempt.verdict), None)

    def _stall(self, name: str, attempt: Attempt, why: str) -> None:
        attempt.has_stalled = True
        attempt.verdict = Verdict(name=name, mistake="did-not-finish", advice=[why])
