"""Build the book, the slides and the workbooks for a browser, in site/."""

import argparse
import shutil
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from tools.notebooks import ROOT
from tools.site import book, frames, slides
from tools.site.edition import Edition
from tools.site.figures import Figures

SITE = ROOT / "site"


def build(site: Path, editions: Sequence[Edition], draft: bool = False) -> None:
    """Replace `site` whole, so that no solution lingers from an earlier build."""
    with tempfile.TemporaryDirectory() as scratch:
        fresh = Path(scratch, "site")
        figures = Figures(fresh, frames.build(fresh, editions[0].lessons, draft))
        for edition in editions:
            print(f"Writing the book and the slides ({edition.language})", flush=True)
            book.build(edition, figures, {})
            slides.build(edition, figures)
        if site.exists():
            shutil.rmtree(site)
        shutil.move(fresh, site)


def build_decks(site: Path, editions: Sequence[Edition], draft: bool = False) -> None:
    figures = Figures(site, frames.build(site, editions[0].lessons, draft))
    for edition in editions:
        slides.build(edition, figures)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python run.py site", description=__doc__)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--solutions", action="store_true", help="add the worked solutions")
    choice.add_argument("--slides", action="store_true", help="rebuild only the decks")
    options = parser.parse_args()
    editions = [Edition(with_solutions=options.solutions)]
    if options.slides:
        build_decks(SITE, editions)
        print(f"The decks are in {SITE / 'slides'}")
    else:
        started = time.monotonic()
        build(SITE, editions)
        size = sum(file.stat().st_size for file in SITE.rglob("*") if file.is_file())
        print(f"Built {size / 1e6:.0f} MB in {time.monotonic() - started:.0f} s.")
        print(f"Open {SITE / 'index.html'}")


if __name__ == "__main__":
    main()
