"""What one cell holds, however it was typed: a number with its unit, a word or nothing."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

# "None" and "-" are not here: they are real categories too often.
MISSING = ["NA", "na", "N/A", "n/a", "NaN", "nan", "NULL", "null", "?", "."]
# No option makes a value of a blank, or of one of Excel's errors.
EMPTY = ["", "#N/A", "#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#SPILL!"]
GAPS = {*MISSING, *EMPTY}

MONEY = re.compile(r"[A-Z]{0,2}[$€£¥₹₩₽₺₪₫₱฿]|CHF|USD|EUR|GBP|CNY|RMB|JPY|INR|AUD|CAD|Rs\.?|kr\.?")
_POWERS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
# Money may stand before a number; any word may follow it, except the ending of 1st or 2nd.
_UNIT = re.compile(
    rf"(?<![^-+(])({MONEY.pattern})|(?<=[\d-]) *({MONEY.pattern})(?=\)?$)"
    rf"|(?<=\d) *(?!(st|nd|rd|th)$|[_/. {_POWERS}])([^\W\d]|[%‰°/. ]|(?<=m)[23])+(?=\)?$)"
)
_MILLI_OR_MEGA = re.compile(r"[mM](Wh?|V|J|Hz|Pa|Ω)?")
_DEBIT = re.compile(r"\((.+)\)|(.+)-")  # accountants write -5 as (5) or 5-
_NUMBER = {
    mark: re.compile(
        rf"[+-]?((\d+|[1-9]\d?\d?([{other} '’]\d{{3}})+|[1-9]\d?([{other}]\d\d)+[{other}]\d{{3}})"
        rf"([{mark}]\d*)?|[{mark}]\d+)([eE][+-]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
_CASE_MATTERS = re.compile(r"(([a-z])/?\2)+|[^mfynt]", re.IGNORECASE)  # as in Aa, or a lone B


@lru_cache(maxsize=10_000)
def digits_and_unit(text: str) -> tuple[str, str]:
    """A cell in two parts: "($1,200)" is "-1,200" and "$", and "35 Years" is "35" and "year"."""
    text = _plain(text).replace("−", "-")
    unit = ""
    if found := _UNIT.search(text):
        unit = found[0].strip()
        text = text[: found.start()] + text[found.end() :].strip()
    if text == "-" and MONEY.fullmatch(unit):  # an accountant's zero
        text = "0"
    if debit := _DEBIT.fullmatch(text):
        text = "-" + (debit[1] or debit[2])
    if MONEY.fullmatch(unit) or _MILLI_OR_MEGA.fullmatch(unit):
        return text, unit
    return text, re.sub(r"(?<=\w\w)s$", "", unit.lower())


@lru_cache(maxsize=10_000)
def number(text: str, decimal: str) -> float | None:
    """The value of a cell such as "-1,234.5" or "12 %", or None if it is no number."""
    digits, _ = digits_and_unit(text)
    if not _NUMBER[decimal].fullmatch(digits):
        return None
    return float(re.sub(rf"[^\deE+\-{decimal}]", "", digits).replace(",", "."))


def unit(text: str) -> str:
    return digits_and_unit(text)[1]


def is_number(text: str) -> bool:
    """Whether a cell is a number under either decimal mark."""
    return number(text, ".") is not None or number(text, ",") is not None


def label(value: Any) -> str:
    """A value as text, without padding; 2.0 is "2"."""
    if isinstance(value, float):
        return f"{value + 0.0:.15g}"
    return unicodedata.normalize("NFC", str(value).strip())


def spelling(value: Any) -> str:
    """What "Yes", "YES" and "yes." have in common."""
    text = " ".join(_plain(label(value)).split()).rstrip(".")
    return text if _CASE_MATTERS.fullmatch(text) else text.casefold()


def listed(items: Iterable[Any], most: int = 8) -> str:
    """The first few items, for a message."""
    texts = [str(item) for item in items]
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def _plain(text: str) -> str:
    """The text without full-width forms and fixed spaces. 10³ must not become 103."""
    if text.isascii():
        return text
    return re.sub(f"[^{_POWERS}]+", lambda part: unicodedata.normalize("NFKC", part[0]), text)
