"""The size of a thesaurus's page, and how quickly Chromium opens it and answers a key.

    python -m benchmarks page FILE...

A time runs to the end of the first frame that shows the result, explanation included.
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

import plsi
from benchmarks.common.tables import print_table
from plsi.export import view

OPENINGS = 5
TYPED_WORDS = 25

PROBE = """
const shown = (selector) => new Promise((done) => {
  const look = () => {
    if (document.querySelector(selector)) setTimeout(() => done(performance.now()));
    else requestAnimationFrame(look);
  };
  requestAnimationFrame(look);
});
const explained = "#explanation[aria-busy=false]";
window.opening = Promise.all([shown("#pairs li"), shown(explained)]);
const time = (event) => (window.answer = shown(explained).then((now) => now - event.timeStamp));
addEventListener("keydown", time, true);
"""


def pressed(page, key):
    page.keyboard.press(key)
    return page.evaluate("answer")


def measure(browser, file, folder):
    source, path = plsi.load(file), folder / "page.html"
    start = time.perf_counter()
    view(source, path)
    writing, openings = time.perf_counter() - start, []
    for _ in range(OPENINGS):
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.add_init_script(PROBE)
        page.goto(path.as_uri())
        openings.append(page.evaluate("opening"))
        if len(openings) < OPENINGS:
            page.close()
    typing, judging = [], [pressed(page, key) for key in "arj" * TYPED_WORDS]
    page.click("nav [data-view=words]")
    page.keyboard.press("/")
    plain = [word for word in source.words if word.isascii() and word.isalpha()]
    for word in np.random.default_rng(0).choice(plain, TYPED_WORDS).tolist():
        typing += [pressed(page, letter) for letter in word]
        page.keyboard.press("Enter")
        page.keyboard.press("/")
    page.close()
    keys = [f"{np.median(times):.0f} / {np.percentile(times, 95):.0f}" for times in (typing, judging)]
    opened = [f"{value:.0f}" for value in np.median(openings, axis=0)]
    return f"{len(source):,}", f"{path.stat().st_size / 1e6:.1f}", f"{writing:.1f}", *opened, *keys


def main():
    header = ["headwords", "MB", "written in, s", "queue shown, ms", "first pair explained, ms"]
    header += ["search key, median / 95%, ms", "review key, median / 95%, ms"]
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        print_table(header, [measure(browser, file, Path(folder)) for file in sys.argv[1:]])


if __name__ == "__main__":
    main()
