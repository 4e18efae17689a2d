"""The built book, from its folder: how soon a page is ready, and a picture follows its control."""

import statistics

from tools.browser import chromium_page
from tools.notebooks import LESSONS, ROOT

MOVES = [-1, -1, 1, 1] * 3  # every control starts at least two notches from its low end
READY = "Promise.resolve(window.MathJax?.startup?.promise).then(() => performance.now())"
# Move a control by one notch, and give the milliseconds until its new frame is decoded.
MOVE = """async (control, by) => {
    const start = performance.now();
    control[control.options ? "selectedIndex" : "valueAsNumber"] += by;
    control.dispatchEvent(new Event("input", {bubbles: true}));
    await control.closest(".picture").querySelector(".frame").decode();
    return performance.now() - start;
}"""


def main() -> None:
    book = ROOT / "site" / "notebooks"
    if not book.exists():
        print("Skipped: build the site first, with python run.py site.")
        return
    print("| lesson | page ready | slowest control's median |\n|---|---|---|")
    with chromium_page() as page:
        for lesson in LESSONS:
            page.goto((book / f"{lesson.stem}.html").as_uri())
            ready, medians = page.evaluate(READY), []
            for control in page.locator(".sliders :is(input, select)").all():
                control.scroll_into_view_if_needed()
                medians.append(statistics.median(control.evaluate(MOVE, by) for by in MOVES))
            slowest = f"{max(medians):.0f} ms" if medians else "none"
            print(f"| {lesson.name[:2]} | {ready:.0f} ms | {slowest} |", flush=True)
