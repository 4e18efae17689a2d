"""The checker's words in the learner's language."""

import gettext

catalogue = gettext.NullTranslations()  # English, until something assigns another


def _(sentence: str) -> str:
    """A whole sentence, translated. Fill in its named fields afterwards, with `format`."""
    return catalogue.gettext(sentence) if sentence else ""  # gettext keeps its header under ""
