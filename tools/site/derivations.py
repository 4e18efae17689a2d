"""Recognise a derivation, and name the anchors of its numbered lines."""

import re

from lessons_lib.language import _

LINE_NUMBER = re.compile(r"\((\d+\.\d+)\)")


def is_derivation(first_header: str, first_entry: str) -> bool:
    return first_header == _("line") or bool(LINE_NUMBER.fullmatch(first_entry))


def anchor(text: str) -> str | None:
    """The id of the row that `text` numbers or cites: line-3-18 for "(3.18)"."""
    number = LINE_NUMBER.search(text)
    return f"line-{number[1].replace('.', '-')}" if number else None
