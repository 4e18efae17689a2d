"""Build the book, the slides and the workbooks for a browser, in site/."""

import argparse
import shutil
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from logistic_lessons.catalogues import LOCALES, speaking
from tools.notebooks import ROOT
from tools.site import book, frames, lite, lite_serve, slides
from tools.site.edition import Edition, in_language
from tools.site.figures import Figures

SITE = ROOT / "site"


def build(site: Path, editions: Sequence[Edition], draft: bool = False) -> None:
    """Replace `site` whole, so that no solution lingers from an earlier build."""
    with tempfile.TemporaryDirectory() as scratch:
        fresh = Path(scratch, "site")
        figures = Figures(fresh, frames.build(fresh, editions[0].lessons, draft))
        workbooks = {
            _lite_name(edition, page): edition.notebook(page)
            for edition in editions
            for page in edition.workbooks
        }
        has_lite = lite.build(fresh / "lite", workbooks)
        for edition in editions:
            print(f"Writing the book and the slides ({edition.language})", flush=True)
            pages = edition.workbooks if has_lite else []
            runnable = {page: f"lite/{lite.address(_lite_name(edition, page))}" for page in pages}
            with speaking(edition.language):
                book.build(edition, figures, runnable, editions)
                slides.build(edition, figures, editions)
        if site.exists():
            shutil.rmtree(site)
        shutil.move(fresh, site)


def build_decks(site: Path, editions: Sequence[Edition], draft: bool = False) -> None:
    figures = Figures(site, frames.build(site, editions[0].lessons, draft))
    for edition in editions:
        with speaking(edition.language):
            slides.build(edition, figures, editions)


def _lite_name(edition: Edition, workbook: Path) -> str:
    return edition.folder + workbook.name


def _can_serve(site: Path) -> bool:
    """Whether a site is there, and has no solutions left from a build that asked for them."""
    return (site / "index.html").exists() and not any(site.glob("**/notebooks/solutions"))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python run.py site", description=__doc__)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--solutions", action="store_true", help="add the worked solutions")
    choice.add_argument("--slides", action="store_true", help="rebuild only the decks")
    parser.add_argument(
        "--serve", nargs="?", const=8000, type=int, metavar="PORT",
        help="serve the site to this network, building it first if there is none",
    )  # fmt: skip
    options = parser.parse_args()
    editions = [in_language(language, with_solutions=options.solutions) for language in LOCALES]
    if options.slides:
        build_decks(SITE, editions)
        print(f"The decks are in {SITE / 'slides'}")
    elif options.serve is None or options.solutions or not _can_serve(SITE):
        started = time.monotonic()
        build(SITE, editions)
        size = sum(file.stat().st_size for file in SITE.rglob("*") if file.is_file())
        print(f"Built {size / 1e6:.0f} MB in {time.monotonic() - started:.0f} s.")
        print(f"Open {SITE / 'index.html'}")
    if options.serve is not None:
        lite_serve.serve(SITE, options.serve)


if __name__ == "__main__":
    main()
