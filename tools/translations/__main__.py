"""Update the catalogues from the English, and list what needs translating."""

import argparse
import sys
from textwrap import shorten

from logistic_lessons import catalogues
from tools.notebooks import ROOT

from . import faults, messages, updating

LANGUAGE = "zh"


def main() -> int:
    argparse.ArgumentParser(prog="python run.py translate", description=__doc__).parse_args()
    known: dict[str, str] = {}
    for name in catalogues.names(LANGUAGE):
        known |= catalogues.current(LANGUAGE, name)
    needing_work = 0
    for name, english in messages.gather().items():
        catalogue, path = catalogues.read(LANGUAGE, name), catalogues.path_of(LANGUAGE, name)
        updating.update(catalogue, english, known)
        updating.write(catalogue, path)
        for message, fault in faults.in_catalogue(catalogue, english):
            print(f"{path.relative_to(ROOT)}: {fault}: {shorten(message, 70)}")
            needing_work += 1
    print(f"Things to translate or mend: {needing_work}.")
    return 1 if needing_work else 0


if __name__ == "__main__":
    sys.exit(main())
