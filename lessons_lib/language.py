"""The course's words in the language of the learner's folder."""

import gettext
import io
import os
from pathlib import Path

FILE = ".logistic-lessons/messages.mo"
# A notebook is at most two folders down. In a browser there is no folder, only the library.
PLACES = [Path(place, FILE) for place in (".", "..", "../..", Path(__file__).parent)]

catalogue = gettext.NullTranslations()


def use(messages: bytes) -> None:
    """From now on, speak from these contents of a .mo file."""
    global catalogue
    catalogue = gettext.GNUTranslations(io.BytesIO(messages))


def _(sentence: str) -> str:
    """A whole sentence, translated. Fill in its named fields afterwards, with `format`."""
    return catalogue.gettext(sentence) if sentence else ""  # gettext keeps its header under ""


if _nearest := next(filter(os.path.isfile, PLACES), None):
    use(_nearest.read_bytes())
