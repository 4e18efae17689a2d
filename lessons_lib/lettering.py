"""Make a user's own words readable in a figure, whatever their length or script."""

import contextlib
import textwrap
from unicodedata import east_asian_width

from matplotlib.font_manager import findfont, findSystemFonts, fontManager, get_font

FONT = "DejaVu Sans"  # it comes with Matplotlib, so figures are the same on every machine


def wrapped(text: str, width: int) -> str:
    """At most three lines. A longer name loses its middle, as names differ most at their ends."""
    if any(east_asian_width(letter) == "W" for letter in text):
        width //= 2
    lines = textwrap.wrap(text, width)
    return "\n".join(lines if len(lines) <= 3 else [lines[0], lines[1] + "…", text[-width:]])


def fonts_for(text: str) -> list[str] | None:
    """Families of this machine's fonts that together hold every letter, or None."""
    families, lacking = [], {ord(letter) for letter in text if not letter.isspace()}
    for path in [
        findfont(FONT),
        *sorted(findSystemFonts(), key=lambda path: "Regular" not in path),
    ]:
        with contextlib.suppress(RuntimeError, OSError):  # a font that Matplotlib cannot use
            font = get_font(path)
            if found := lacking & font.get_charmap().keys():
                fontManager.addfont(path)
                families.append(font.family_name)
                lacking -= found
        if not lacking:
            return families
    return None
