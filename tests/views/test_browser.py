"""Both pages in a real headless Chromium. Any console error or request fails a test."""

import os
import shutil

import pytest

from stonefield.cli.views import save_trace, write_report
from stonefield.cli.views.palette import SHADES
from stonefield.models.field import Instance
from stonefield.search.field import search
from stonefield.verify.field import replay

pytestmark = pytest.mark.slow

COLOUR_AT = """([x, y]) => {
    const field = document.getElementById("field");
    const pixel = field.getContext("2d").getImageData(x * field.width, y * field.height, 1, 1);
    const [r, g, b] = pixel.data;
    return "#" + [r, g, b].map(part => part.toString(16).padStart(2, "0")).join("").toUpperCase();
}"""


def do_without(reason):
    (pytest.fail if os.environ.get("STONEFIELD_NEEDS_BROWSER") else pytest.skip)(reason)


@pytest.fixture(scope="module")
def browser():
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        do_without("the browser tests need playwright: install the `dev` extra")
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        do_without("the browser tests need `chromium` on PATH")
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    with sync_playwright() as playwright:
        # Without its sandbox Chromium gets --no-sandbox, which root cannot do without.
        yield playwright.chromium.launch(executable_path=program, chromium_sandbox=not as_root)


@pytest.fixture
def page(browser):
    page, faults, requests = browser.new_context(offline=True).new_page(), [], []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda request: requests.append(request.url))
    yield page
    assert faults == []
    assert [url for url in requests if not url.startswith("data:")] == [page.url]
    page.context.close()


def open_player(page, game, path, name=""):
    save_trace(game, path, name)
    page.clock.install(time=0)
    page.clock.pause_at(3600)  # from here on, time passes only when a test says so
    page.goto(path.as_uri())


def test_the_player_plays_pauses_and_slides(page, published, tmp_path, awkward):
    game = replay(published, 3, 4, 12)
    open_player(page, game, tmp_path / "game.html", awkward)
    assert page.title() == page.inner_text("h1") == f"{awkward}: N = 3, M = 4, S = 12, H = 300"
    assert page.inner_text("#move") == "Move 0"
    assert page.evaluate(COLOUR_AT, [0.2, 0.2]) == SHADES[4].fill

    page.get_by_role("button", name="Play").click()
    page.clock.run_for(1300)
    page.get_by_role("button", name="Pause").click()
    page.clock.run_for(5000)
    assert page.inner_text("#move") == "Move 2"

    page.get_by_role("slider").fill("5")
    page.get_by_role("button", name="Step back").click()
    assert page.inner_text("#move") == "Move 4"
    page.get_by_role("button", name="Step forward").click()
    assert page.inner_text("#move") == "Move 5"

    page.get_by_role("button", name="Play").click()
    page.clock.run_for(60_000)
    assert page.inner_text("#move") == f"Move {game.moves}"
    assert page.inner_text("#play") == "Play"
    assert page.evaluate(COLOUR_AT, [0.92, 0.9]) == SHADES[4].fill
    assert page.evaluate(COLOUR_AT, [0.2, 0.2]) != SHADES[4].fill


def test_the_player_sums_a_huge_field_in_blocks(page, published, tmp_path):
    open_player(page, replay(published, 1000, 995, 700, 1000), tmp_path / "game.html")
    assert page.inner_text("#result").startswith("Lost")
    assert "blocks of 10 x 10 cells" in page.inner_text("body")
    page.hover("#field", position={"x": 58, "y": 42})
    assert page.inner_text("#pointed") == "Stones in rows 1 to 10, columns 1 to 10 at move 0: 700"
    page.get_by_role("slider").press("End")
    assert page.inner_text("#move") == "Move 1000"


def test_the_report_shows_its_pictures_and_keeps_text_as_text(page, tmp_path, awkward):
    folder, wish = tmp_path / awkward, "z=5: up<down, down>right"
    search(Instance(3, 3, 4, 6, 20), require=wish, minimize=True, run=folder, jobs=1)
    page.goto(write_report(folder).as_uri())
    assert page.inner_text("h1") == f"Stonefield run: {awkward}"
    assert f"Rows must meet: {wish}" in page.inner_text("#asked")
    assert page.inner_text("#verdict") == "Optimal"
    assert page.evaluate("[...document.images].map(each => each.naturalWidth > 0)") == [True] * 3
    page.set_viewport_size({"width": 360, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
