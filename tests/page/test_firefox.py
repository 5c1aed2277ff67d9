"""The main path in the system's Firefox, through Mozilla's own driver, Marionette."""

import runpy
import shutil
from pathlib import Path

import pytest

from stonefield.cli.exam.page.app.actions import EXAMPLE

pytestmark = pytest.mark.slow
hosting = runpy.run_path(str(Path(__file__).with_name("hosting.py")))
site, host, serving = hosting["site"], hosting["host"], hosting["serving"]

OFFLINE = {"network.dns.disabled": True, "network.proxy.type": 0}


@pytest.fixture
def firefox(tmp_path):
    try:
        from marionette_driver.marionette import Marionette
    except ImportError:
        hosting["do_without"]("the test in Firefox needs Marionette: install the `dev` extra")
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        hosting["do_without"]("the test in Firefox needs `firefox-esr` or `firefox` on PATH")
    log = str(tmp_path / "firefox.log")
    driver = Marionette(bin=program, port=0, headless=True, gecko_log=log, prefs=OFFLINE)
    try:
        driver.start_session()
        driver.timeout.implicit = 90  # seconds that a search for an element waits
        yield driver
    finally:
        driver.cleanup()


def test_a_pupil_goes_through_every_view(firefox, site):
    def find(selector):
        return firefox.find_element("css selector", selector)

    def press(name):
        find("#view:not(.pausing), #result:empty")
        firefox.find_element("xpath", f"//button[contains(., '{name}')]").click()
        status = find("body:not([data-status=waiting], [data-status=busy])")
        assert status.get_attribute("data-status") == "idle"

    with serving(host(site)) as address:
        firefox.set_window_rect(width=500, height=800)  # it can be no narrower
        firefox.navigate(address)
        find("[name=statement]").send_keys(EXAMPLE)
        press("Узнать ответы")
    tiles = firefox.find_elements("css selector", ".tiles dd")
    assert [tile.text for tile in tiles] == ["10", "17 19", "16"]

    press("Почему так?")
    assert "Стратегия Пети при S = 17" in find("#view").text

    press("Проверка")
    find("[name=answer]").send_keys("11")
    find(".question .main").click()
    assert "есть меньшее подходящее значение" in find(".verdict .notice").text

    press("Игра")
    press("Взять S из ответа")
    press("Играть за Петю")
    press("34)")
    assert "Вы проиграли" in find("#turn").text

    press("Исправить")
    find("[name=threshold]").send_keys("0")
    assert find("#stale").is_displayed() and not find("[name=statement]").is_displayed()

    find("[name=section][value=variants]").click()
    press("Составить")
    assert "Ответы (для учителя)" in find("#variants").text
