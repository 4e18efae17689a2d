"""Bring a catalogue into step with the English, and write it so that it changes only with it."""

import io
from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import write_po

HEADER = rb"""# Model-translated. docs/translating.md says how to edit this file.
msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\n"

"""


def update(catalogue: Catalog, english: list[str], elsewhere: dict[str, str]) -> None:
    """Reworded English keeps its old translation, marked fuzzy. Moved English keeps it as it is."""
    template = Catalog()
    for message in english:
        template.add(message)
        if message not in catalogue and message in elsewhere:
            catalogue.add(message, elsewhere[message])
    catalogue.update(template)


def write(catalogue: Catalog, path: Path) -> None:
    for message in catalogue:
        message.flags &= {"fuzzy"}  # Babel takes "95% interval" for a format string
        if not message.fuzzy:
            message.previous_id = []
    file = io.BytesIO()
    write_po(file, catalogue, 0, omit_header=True, ignore_obsolete=True, include_previous=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(HEADER + file.getvalue().rstrip() + b"\n")
