"""Drive real JupyterLab and JupyterLite in headless Chromium."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Locator, Page, sync_playwright

from tools.site.lite_serve import Server

CONTROLS = ".jp-OutputArea .widget-slider, .jp-OutputArea .widget-dropdown"
# Every cell stays in the page, however far it is from the window.
SETTINGS = {"windowingMode": "none"}
# No name resolves but this machine's own two. A browser trusts the second no more than it would a
# teacher's laptop across a room, so pages get no service worker there.
OFFLINE = [
    "--host-resolver-rules=MAP room.test 127.0.0.1, MAP * ~NOTFOUND, "
    "EXCLUDE localhost, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
]

# Move a control by one notch, and resolve with the milliseconds until the new picture is painted.
MOVE = """(control, by) => new Promise((resolve, reject) => {
    const area = control.closest('.widget-vbox'), old = area.querySelector('img').src;
    const start = performance.now(), menu = control.querySelector('select');
    if (menu) {
        menu.selectedIndex += by;
        menu.dispatchEvent(new Event('change', {bubbles: true}));
    } else {
        const key = {key: by > 0 ? 'ArrowRight' : 'ArrowLeft', bubbles: true};
        control.querySelector('.noUi-handle').dispatchEvent(new KeyboardEvent('keydown', key));
    }
    (function look() {
        const image = area.querySelector('img'), taken = performance.now() - start;
        if (image && image.src !== old && image.complete) resolve(taken);
        else if (taken > 20000) reject(`the picture did not change: ${control.innerText}`);
        else requestAnimationFrame(look);
    })();
})"""


class Lab:
    def __init__(self, page: Page, url: str, token: str, folder: Path) -> None:
        self.page, self.url, self.token, self.folder = page, url, token, folder

    def open(self, name: str) -> None:
        self.go_to(f"doc/tree/{name}?token={self.token}")

    def go_to(self, address: str) -> None:
        """Open a notebook's page, and wait for its kernel."""
        self.page.goto(self.url + address)
        session = "window.jupyterapp?.shell.currentWidget?.sessionContext"
        self.page.wait_for_function(f"{session}?.session?.kernel?.status === 'idle'")

    def command(self, name: str) -> None:
        self.page.evaluate("name => jupyterapp.commands.execute(name).then(() => 0)", name)

    def run_all(self) -> None:
        self.command("notebook:run-all-cells")
        if self.page.locator(".jp-OutputArea [data-mime-type$=stderr]").count():
            raise RuntimeError(self.page.locator("[data-mime-type$=stderr]").first.inner_text())

    def controls(self) -> list[Locator]:
        self.page.wait_for_selector(CONTROLS, state="attached")
        return self.page.locator(CONTROLS).all()

    def move(self, control: Locator, by: int) -> float:
        control.scroll_into_view_if_needed()
        return float(control.evaluate(MOVE, by))


def draw(paper: Locator, strokes: list[list[tuple[float, float]]]) -> None:
    """Draw on a pad with the mouse. Points run from (0, 0) at its top left to (1, 1)."""
    paper.scroll_into_view_if_needed()
    box, mouse = paper.bounding_box(), paper.page.mouse
    assert box
    for stroke in strokes:
        points = [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in stroke]
        mouse.move(*points[0])
        mouse.down()
        for point in points[1:]:
            mouse.move(*point)
        mouse.up()


@contextmanager
def chromium_page() -> Iterator[Page]:
    chromium = shutil.which("chromium")
    if not chromium:
        raise SystemExit("This needs chromium on PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=OFFLINE)
        page = browser.new_context(viewport={"width": 1280, "height": 900}).new_page()
        page.set_default_timeout(60_000)
        yield page


@contextmanager
def jupyter_lab(language: str = "en") -> Iterator[Lab]:
    """JupyterLab as the launcher starts it, on a scratch copy of the notebooks."""
    with tempfile.TemporaryDirectory() as scratch, chromium_page() as page:
        home = Path(scratch)
        settings = home / "lab/user-settings/@jupyterlab/notebook-extension"
        settings.mkdir(parents=True)
        (settings / "tracker.jupyterlab-settings").write_text(json.dumps(SETTINGS))
        options = ["--no-browser", "--allow-root", "--expose-app-in-browser", "--port=0"]
        options.append(f"--lang={language}")
        launcher = subprocess.Popen(
            [sys.executable, "-m", "logistic_lessons", str(home / "course"), *options],
            env={**os.environ, "JUPYTER_CONFIG_DIR": scratch, "JUPYTER_RUNTIME_DIR": scratch},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        while not list(home.glob("jpserver-*-open.html")):
            if launcher.poll() is not None:
                raise RuntimeError("JupyterLab did not start.")
            time.sleep(0.2)
        server = json.loads(next(home.glob("jpserver-*.json")).read_text())
        try:
            yield Lab(page, server["url"], server["token"], home / "course")
        finally:
            os.kill(server["pid"], 15)
            launcher.wait()


@contextmanager
def jupyter_lite(site: Path) -> Iterator[Lab]:
    """A browser in the room to which `site` is served. Addresses start at the site's top."""
    with Server(site, "127.0.0.1", 0) as server, chromium_page() as page:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield Lab(page, f"http://room.test:{server.server_port}/", "", site)
        finally:
            server.shutdown()
