"""Make docs/report.png: the graph and the text of the example's report, one above the other.

Usage: python benchmarks/screenshot.py

Needs Chromium on the PATH.
"""

import base64
import contextlib
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

ROOT = Path(__file__).parents[1]
PICTURE = ROOT / "docs" / "report.png"
MOST_BYTES = 250_000
WIDTH = 1440


def bottom(page: Page, selector: str) -> float:
    box = page.locator(selector).bounding_box()
    return box["y"] + box["height"]


def strip(page: Page, top: float, end: float) -> str:
    clip = {"x": 0, "y": top, "width": WIDTH, "height": end - top}
    picture = base64.b64encode(page.screenshot(clip=clip)).decode()
    return f'<img style="display:block" src="data:image/png;base64,{picture}">'


def photograph(page: Page, report: Path) -> None:
    page.goto(report.as_uri())
    page.get_by_role("tab", name="Graph").click()
    page.locator(".edge.counteracts, .edge.denied").last.dispatch_event("click")
    graph = strip(page, 0, bottom(page, ".split-view") + 18)
    page.get_by_role("tab", name="Documents").click()
    tabs = strip(page, 0, bottom(page, ".masthead"))
    text = strip(page, bottom(page, "header"), bottom(page, ".passage:has(.note) >> nth=0"))
    page.goto("about:blank")
    page.set_content(f'<!doctype html><body style="margin:0">{graph}{tabs}{text}</body>')
    page.locator("body").screenshot(path=PICTURE)


def main() -> None:
    chromium = shutil.which("chromium") or sys.exit("Install Chromium, and put it on the PATH.")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        report = Path(folder) / "report.html"
        command = ["causelink", "extract", "examples/depot-review.md", "-o", report]
        subprocess.run([sys.executable, "-m", *command], cwd=ROOT, check=True)
        flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
        flags += ["--disable-component-update", "--disable-sync", "--disable-lcd-text"]
        browser = playwright.chromium.launch(executable_path=chromium, args=flags)
        with contextlib.closing(browser):
            photograph(browser.new_page(viewport={"width": WIDTH, "height": 1200}), report)
    size = PICTURE.stat().st_size
    if size > MOST_BYTES:
        sys.exit(f"{PICTURE} has {size:,} bytes, more than {MOST_BYTES:,}. Show less of the page.")
    print(f"Wrote {PICTURE}: {size:,} bytes.")


if __name__ == "__main__":
    main()
