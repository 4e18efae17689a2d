"""Build some decks, list the slides that need work, and photograph them all for a cold read."""

import argparse
import io
import shutil
from pathlib import Path

from PIL import Image, ImageOps
from playwright.sync_api import Page, sync_playwright

from logistic_lessons.catalogues import ENGLISH, LOCALES
from tools.notebooks import LESSONS, ROOT
from tools.site import slides
from tools.site.__main__ import build_decks
from tools.site.edition import Edition, in_language

PROOFS = ROOT / ".cache" / "proofs"
FAULTS = Path(__file__).with_name("slide_faults.js").read_text(encoding="utf-8")
COLUMNS, ROWS, THUMBNAIL = 2, 3, (960, 540)  # a sheet on which the smallest type is still legible


def photograph(page: Page, stem: Path) -> None:
    """Write sheets of the open deck's slides, with every step shown and no notes."""
    shots = []
    for index in range(page.evaluate("Reveal.getTotalSlides()")):
        page.evaluate("index => Reveal.slide(index, 0, 999)", index)
        shot = Image.open(io.BytesIO(page.screenshot(type="jpeg", quality=95)))
        shots.append(ImageOps.expand(shot, 4, "grey").resize(THUMBNAIL))
    (width, height), each = THUMBNAIL, COLUMNS * ROWS
    for first in range(0, len(shots), each):
        sheet = Image.new("RGB", (COLUMNS * width, ROWS * height), "white")
        for place, thumbnail in enumerate(shots[first : first + each]):
            sheet.paste(thumbnail, (place % COLUMNS * width, place // COLUMNS * height))
        sheet.save(f"{stem}-{first // each + 1}.png", compress_level=1)


def prove(edition: Edition, with_sheets: bool) -> None:
    build_decks(PROOFS, [edition], draft=True)
    home = PROOFS / edition.folder
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        for lesson in edition.lessons:
            page.goto((home / "slides" / f"{lesson.stem}.html").as_uri())
            page.wait_for_selector(".reveal.ready", timeout=120_000)
            names = page.evaluate("Reveal.getSlides().map(slide => slide.id)")
            untitled = slides.without_headline(edition.notebook(lesson))
            remarks = [
                *page.evaluate(FAULTS),
                *[f"{name}: split to fit" for name in names if name.endswith("-continued")],
                *[f"cell-{cell}: no headline" for cell in untitled],
            ]
            print(f"{lesson.stem}: {len(names)} slides", *remarks, sep="\n  ", flush=True)
            if with_sheets:
                for old in home.glob(f"{lesson.stem}-*.png"):
                    old.unlink()
                photograph(page, home / lesson.stem)
                print(f"  sheets: {home / lesson.stem}-*.png")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.site.proofs", description=__doc__)
    numbers = [lesson.name[:2] for lesson in LESSONS]
    parser.add_argument("lessons", nargs="+", choices=numbers, help="the lessons' numbers")
    parser.add_argument("--no-sheets", action="store_true", help="only list the slides")
    parser.add_argument("--lang", choices=LOCALES, default=ENGLISH, help="default: %(default)s")
    options = parser.parse_args()
    chosen = [lesson for lesson in LESSONS if lesson.name[:2] in options.lessons]
    prove(in_language(options.lang, lessons=chosen), not options.no_sheets)


if __name__ == "__main__":
    main()
