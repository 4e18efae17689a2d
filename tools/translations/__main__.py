"""Update the catalogues from the English, and list what needs translating."""

import argparse
import sys
from textwrap import shorten

from logistic_lessons import catalogues
from logistic_lessons.catalogues import SHARED
from tools.notebooks import ROOT

from . import faults, messages, pages, updating
from .pages import LANGUAGE


def main() -> int:
    argparse.ArgumentParser(prog="python run.py translate", description=__doc__).parse_args()
    # A message moves into the shared catalogue, or out of it, as more or fewer notebooks say it.
    shared, anywhere = catalogues.current(LANGUAGE, SHARED), catalogues.everything(LANGUAGE)
    needing_work = 0
    for name, english in messages.gather().items():
        catalogue, path = catalogues.read(LANGUAGE, name), catalogues.path_of(LANGUAGE, name)
        updating.update(catalogue, english, anywhere if name == SHARED else shared)
        updating.write(catalogue, path)
        for message, fault in faults.in_catalogue(catalogue, english):
            print(f"{path.relative_to(ROOT)}: {fault}: {shorten(message, 70)}")
            needing_work += 1
    catalogues.current.cache_clear()
    for source, name in pages.WRITTEN.items():
        (ROOT / name).write_bytes(pages.translated(source).encode())
    print(f"Things to translate or mend: {needing_work}.")
    return 1 if needing_work else 0


if __name__ == "__main__":
    sys.exit(main())
