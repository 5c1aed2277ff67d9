"""Measure the pupils' page in Chromium. Run it with the project's Python, on an idle machine.

    bash .ci/web  # installs Pyodide
    python benchmarks/page.py [usual]

usual   how soon the form shows and Pyodide is ready, and then the time from a click to the answers
        for nine tasks that the page has not seen. The form and each answer should take under 1 s.

The site carries its own Pyodide and is served on the loopback address, so no time is the network's.
Exit code 1 means that a promised limit was broken.
"""

import os
import shutil
import statistics
import zlib
from pathlib import Path
from threading import Thread

from measuring import main
from playwright.sync_api import Page, sync_playwright

from stonefield.cli.exam.page.server import local_server
from stonefield.cli.exam.page.site import write_page
from stonefield.search.exam.classroom import worksheet

FORM_SECONDS = ANSWER_SECONDS = 1
PACKAGE = Path(__file__).parent.parent / "node_modules" / "pyodide"

# Seconds by the page's own clock, until it has drawn the frame that follows its work.
UNTIL_IDLE = """async (button) => {
    const start = button ? performance.now() : 0;
    if (button) document.querySelector(button).click();
    do await new Promise(requestAnimationFrame);
    while (!["idle", "failed", "crashed"].includes(document.body.dataset.status));
    return (performance.now() - start) / 1000;
}"""
FIRST_PAINT = """() => new Promise((done) => new PerformanceObserver((list) => {
    for (const paint of list.getEntriesByName("first-contentful-paint"))
        done(paint.startTime / 1000);
}).observe({ type: "paint", buffered: true }))"""
CLICKS = {
    "the solution": "#tab-solution",
    "the check's questions": "#tab-check",
    "the choice of a start": "#tab-play",
    "a start from the answer": "[value=suggest]",
    "the start of a match": "[name=side]",
    "a move and its reply": ".choices button",
}


def usual(folder: Path) -> bool:
    write_page(folder, PACKAGE)
    files = [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
    sizes = sum(map(len, files)) / 1e6, sum(len(zlib.compress(x)) for x in files) / 1e6
    print("the site with Pyodide: {:.1f} MB, or {:.1f} MB compressed".format(*sizes))
    with local_server(folder) as server, sync_playwright() as playwright:
        Thread(target=server.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), chromium_sandbox=os.geteuid() != 0
        )
        page = browser.new_page(viewport={"width": 375, "height": 740})
        page.set_default_timeout(300_000)
        page.goto(f"http://127.0.0.1:{server.server_port}/")
        says_so = "Загружаю" in page.inner_text("#status")
        form = page.evaluate(FIRST_PAINT)
        print(f"the form shows after {form:.2f} s; it says that it is loading: {says_so}")
        print(f"Pyodide is ready after {page.evaluate(UNTIL_IDLE):.1f} s")
        times = clicks(page)
        server.shutdown()
    for name, seconds in times.items():
        print(f"{name}: {max(seconds):.2f} s at worst, median {statistics.median(seconds):.2f} s")
    return says_so and form <= FORM_SECONDS and max(times["the answers"]) <= ANSWER_SECONDS


def clicks(page: Page) -> dict[str, list[float]]:
    times: dict[str, list[float]] = {name: [] for name in ("the answers", *CLICKS)}
    for variant in worksheet(9, 1, kind="mixed"):
        page.fill("[name=statement]", variant.statement)
        times["the answers"].append(page.evaluate(UNTIL_IDLE, "#task .main"))
        assert tuple(page.locator(".tiles dd").all_inner_texts()) == variant.answers
        for name, button in CLICKS.items():
            times[name].append(page.evaluate(UNTIL_IDLE, button))
    return times


if __name__ == "__main__":
    main(__doc__, [usual])
