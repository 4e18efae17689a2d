"""From a file's bytes to its text. Words that would come out garbled are refused."""

import codecs
import re
from pathlib import Path

import charset_normalizer

ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]  # the stricter come first
EVERYDAY_SHARE = 0.7  # of the characters in Chinese; other text read as Chinese has far fewer
# Western words have a few accents among plain letters, and no signs in the middle. The bytes
# of Icelandic's ð, þ and ý are also Turkish's ğ, ş and ı, so they settle nothing.
_NOT_WESTERN = re.compile(r"[^\x00-\x7f\s]{4}|[À-ÿ]{3}|[a-z][¡-³¹-¿Ž][a-z]|[ðþýÐÞÝ]")
_INSIDE_A_LATIN_WORD = re.compile(r"(?<=[A-Za-z])[^\x00-\x7f](?=[A-Za-z])")


def read_text(path: Path, encoding: str | None) -> tuple[bytes, str]:
    """A file's text as UTF-8, with one kind of line end; and the encoding that it had."""
    data = path.read_bytes().removeprefix(codecs.BOM_UTF8)
    if encoding := encoding or _find_encoding(data):
        try:
            data = data.decode(encoding).removeprefix("\ufeff").encode()
        except (UnicodeError, LookupError):
            raise ValueError(f"The file is not {encoding} text. Try another encoding=.") from None
    if b"\0" in data:
        raise ValueError('The file is not plain text, unless it needs encoding="utf-16".')
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data, encoding or "utf_8"


def _find_encoding(data: bytes) -> str | None:
    """The encoding to convert from, or None if the bytes are UTF-8 already."""
    if data.isascii():
        return None
    # A table has too few words for the library to rank its answers, so all are asked for.
    found = charset_normalizer.from_bytes(
        data, cp_isolation=ENCODINGS, threshold=10, preemptive_behaviour=False
    )
    texts = {name: str(match) for match in found for name in match.could_be_from_charset}
    for encoding in ENCODINGS:
        if encoding in texts and _reads_well(texts[encoding], encoding):
            return None if encoding == "utf_8" else encoding
    raise ValueError(
        "The file is not plain text in a known encoding. Save it as CSV UTF-8, or give encoding=: "
        '"cp1252" (Western), "cp1250" (Central European), "cp1251" (Cyrillic), "cp1254" (Turkish), '
        '"gb18030" or "big5" (Chinese), "cp932" (Japanese), "cp949" (Korean), "mac_roman" or '
        "another."
    )


def _reads_well(text: str, encoding: str) -> bool:
    if encoding != "gb18030":
        return encoding != "cp1252" or not _NOT_WESTERN.search(text)
    # GB2312 has punctuation from A1 to A3, and everyday characters from B0 to D7.
    codes = {sign: sign.encode("gb2312", "ignore") for sign in set(text) if not sign.isascii()}
    others = [code for code in codes.values() if not b"\xa1" < code < b"\xa4"]
    apart = set(_INSIDE_A_LATIN_WORD.sub("", text))
    everyday = [code for sign, code in codes.items() if b"\xb0" < code < b"\xd8" and sign in apart]
    could_be_korean = len(everyday) >= 6 and max(everyday) < b"\xc9"  # where its bytes end
    return len(everyday) >= EVERYDAY_SHARE * len(others) and not could_be_korean
