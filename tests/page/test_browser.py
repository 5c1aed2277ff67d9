"""The real page in Chromium, with the npm package `pyodide` that `.ci/web` installs.

Pyodide is slow to start, so the tests share one page. All addresses are on the loopback interface.
"""

import os
import re
import runpy
import shutil
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

from stonefield.cli.exam.page.app.actions import EXAMPLE
from stonefield.cli.exam.page.server import local_server
from stonefield.cli.exam.page.site import PYODIDE, PYODIDE_FILES, write_page
from stonefield.models.io.manifest import checksum

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "node_modules" / "pyodide"
SIZES = {"phone": {"width": 340, "height": 640}, "laptop": {"width": 1366, "height": 768}}
MARKUP = "<img src=x onerror=alert(1)>"

views = runpy.run_path(str(ROOT / "tests/views/test_browser.py"))
browser, do_without = views["browser"], views["do_without"]


class Mirror(SimpleHTTPRequestHandler):
    """A host of static files, which can also stand in for jsDelivr."""

    def log_message(self, *_):
        pass

    def end_headers(self):
        self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()


def host(folder):
    return ThreadingHTTPServer(("127.0.0.1", 0), partial(Mirror, directory=folder))


@contextmanager
def serving(server):
    with server:
        Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    if not PACKAGE.is_dir():
        do_without("the page's tests need the npm package pyodide: run `bash .ci/web`")
    index = write_page(tmp_path_factory.mktemp("host") / "класс", PACKAGE)
    assert "://" not in index.read_text("utf-8")
    return index.parent


@pytest.fixture(scope="module")
def opened(browser, site, stored_link):
    """The page in a subfolder of its host, and what it showed first when a link opened it."""
    with serving(host(site.parent)) as address, browser.new_context() as context:
        context.grant_permissions(["clipboard-read", "clipboard-write"])
        context.set_default_timeout(50_000)
        page, faults, requests = context.new_page(), [], []
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        context.on("request", lambda request: requests.append(request.url))
        page.goto(f"{address}{site.name}/#{stored_link}")
        loading = page.inner_text("body")
        settle(page)
        yield page, loading, page.inner_text("#view")
        assert faults == []
        assert [url for url in requests if not re.match("(blob:)?http://127.0.0.1:", url)] == []


@pytest.fixture
def page(opened):
    opened[0].get_by_role("radio", name="Задача").check()
    return opened[0]


def settle(page, status="idle"):
    """Wait for any status that lasts, so that a failed load is seen at once."""
    passing = "[data-status=loading], [data-status=waiting], [data-status=busy]"
    body = page.wait_for_selector(f"body[data-status]:not({passing})", state="attached")
    assert body.get_attribute("data-status") == status


def press(page, name):
    """Every view must fit the screen's width."""
    page.get_by_role("button", name=name).first.click()
    settle(page)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def write(page, source, text):
    page.locator(f"[name=source][value={source}]").check()
    page.locator(f"textarea[name={source}]").fill(text)


def answers(page):
    return page.locator(".tiles dd").all_inner_texts()


def test_the_form_shows_while_the_page_loads_and_then_the_link_opens(opened):
    _, loading, view = opened
    assert "Узнать ответы" in loading and "Загружаю решатель" in loading
    assert "Решающую ошибку вы сделали первым ходом" in view


@pytest.mark.parametrize("size", ["phone", pytest.param("laptop", marks=pytest.mark.slow)])
def test_a_pupil_goes_through_every_view(page, size):
    page.set_viewport_size(SIZES[size])
    write(page, "statement", EXAMPLE)
    press(page, "Узнать ответы")
    assert answers(page) == ["10", "17 19", "16"]

    press(page, "Почему так?")
    assert page.locator(".grid .marked").count() == 4 and page.locator(".tree").count() >= 3

    press(page, "Проверка")
    page.get_by_label("Ваш ответ: Задание 19").fill("11")
    press(page, re.compile("^Проверить$"))
    assert "S = 11 подходит, но есть подходящее значение меньше" in page.inner_text(".verdict")

    press(page, "Игра")
    press(page, "Взять начало из ответа")
    press(page, "Играть за Петю")
    press(page, "(5, 34)")
    assert "К победе вёл ход 5\xa0×\xa02" in page.inner_text("#view")
    press(page, "Вернуться к этому ходу")
    assert page.locator(".heap b").all_inner_texts() == ["5", "17"]

    press(page, "Исправить")
    assert page.get_by_role("textbox", name="Ходы").input_value() == "+1, *2"
    page.get_by_label("Число, при котором игра кончается").fill("47")
    press(page, "Узнать ответы")
    assert answers(page)[0] == "11"

    page.get_by_role("radio", name="Варианты").check()
    page.get_by_role("textbox", name="Вариантов").fill("2")
    press(page, "Составить")
    page.emulate_media(media="print")
    printed = page.inner_text("body")
    page.emulate_media(media="screen")
    assert printed.startswith("Вариант 1") and "Ответы (для учителя)" in printed
    assert "Задача" not in printed and "Распечатать" not in printed


def test_the_keyboard_is_enough(page):
    def use(name, key="Enter"):
        """Tab on to the control with this text or label."""
        label = "(x = document.activeElement).ariaLabel ?? (x.labels?.[0] ?? x).innerText"
        for _ in range(30):
            page.keyboard.press("Tab")
            if page.evaluate(label).strip().startswith(name):
                page.keyboard.press(key)
                return settle(page)
        pytest.fail(f"Tab does not reach {name}")

    write(page, "game", "")
    page.get_by_role("radio", name="Задача").focus()
    use("Запись", "ArrowRight")
    use("Вставьте условие", "Control+a")
    page.keyboard.insert_text(EXAMPLE)
    use("Проверить себя")
    use("Ваш ответ: Задание 20", "1")
    page.keyboard.type("7 19\n")
    settle(page)
    assert page.inner_text(":focus").startswith("Верно!")
    page.focus("#tab-check")
    use("Игра", "Space")
    use("1 ≤ S", "1")
    page.keyboard.type("7")
    use("Играть за Ваню")
    use("10")
    assert "Вы проиграли" in page.inner_text(":focus")


def test_markup_stays_text_and_a_shared_link_restores_the_view(page):
    write(page, "game", f"начало: S\nходы: +1, *2\nконец: a>=29\n[{MARKUP}]\nвопрос: мин:В2")
    press(page, "Проверить себя")
    press(page, "Поделиться")
    page.get_by_role("button", name="Ссылка скопирована").wait_for()
    link = page.evaluate("navigator.clipboard.readText()")
    write(page, "game", MARKUP)
    press(page, "Узнать ответы")
    assert MARKUP in page.inner_text("#fault") and page.locator("main img, #view").count() == 0
    page.goto(link)
    assert page.inner_text(".question h3") == MARKUP and page.locator("main img").count() == 0
    assert page.locator("#fault").count() == 0 and MARKUP in page.input_value("#game")


@pytest.mark.slow  # Pyodide starts a second time
def test_a_long_search_is_cancelled_and_pyodide_loads_again_from_another_origin(page):
    write(page, "game", "начало: 5, S\nходы: +1, *2\nконец: сумма >= 1400\nвопрос: количество:П")
    page.get_by_role("button", name="Узнать ответы").click()
    page.get_by_text("Считаю").wait_for()
    write(page, "statement", EXAMPLE)  # the page still answers
    with serving(host(PACKAGE)) as address:
        page.evaluate("address => { document.body.dataset.pyodide = address }", address)
        page.get_by_role("button", name="Отменить").click()
        assert "Загружаю" in page.inner_text("#status") and answers(page) == []
        press(page, "Узнать ответы")
    assert answers(page) == ["10", "17 19", "16"]


@pytest.mark.parametrize(
    "lost", ["worker.js", pytest.param("stonefield.zip", marks=pytest.mark.slow)]
)
def test_a_failed_load_says_so(browser, site, tmp_path, lost):
    shutil.copytree(site, tmp_path / "site", ignore=shutil.ignore_patterns(lost))
    with serving(local_server(tmp_path / "site")) as address, browser.new_page() as page:
        page.goto(address)
        settle(page, "missing")
        assert f"сайт не выдаёт файл {lost}" in page.inner_text("#status")
        assert page.get_by_role("button", name="Повторить").is_visible()


def test_the_pinned_checksums_are_those_of_the_package(site):
    assert {
        name: checksum((PACKAGE / name).read_bytes()) for name in PYODIDE_FILES
    } == PYODIDE_FILES


def load_changed(page, site, folder, name, host_name="127.0.0.1"):
    """Open the site with a line added to a file of Pyodide, and give what was logged."""
    shutil.copytree(site, folder)
    with (folder / f"pyodide-{PYODIDE}" / name).open("a") as file:
        file.write("\nconsole.log('it ran')" if name.endswith(".mjs") else "\n")
    logged = []
    page.on("console", lambda message: logged.append(message.text))
    with serving(host(folder)) as address:
        page.goto(address.replace("127.0.0.1", host_name))
        settle(page, "changed")
    return logged


@pytest.mark.parametrize(
    "name",
    [
        name if name == "pyodide.mjs" else pytest.param(name, marks=pytest.mark.slow)
        for name in PYODIDE_FILES
    ],
)
def test_a_changed_file_of_pyodide_never_runs(browser, site, tmp_path, name):
    with browser.new_page() as page:
        logged = load_changed(page, site, tmp_path / "site", name)
    assert "it ran" not in logged and any(f"changed {name}" in line for line in logged)


@pytest.mark.slow  # another browser, and Pyodide starts again
def test_on_plain_http_the_page_works_and_still_checks(browser, site, tmp_path):
    """Browsers trust the loopback address, but not another name for it."""
    flags = ["--host-resolver-rules=MAP school.test 127.0.0.1", "--no-proxy-server"]
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    options = {"executable_path": program, "chromium_sandbox": os.geteuid() != 0, "args": flags}
    with browser.browser_type.launch(**options) as other:
        page = other.new_page()
        page.set_default_timeout(50_000)
        with serving(host(site)) as address:
            page.goto(address.replace("127.0.0.1", "school.test"))
            settle(page)
        assert page.evaluate("crypto.subtle") is None
        logged = load_changed(page, site, tmp_path / "site", "pyodide.mjs", "school.test")
        assert "it ran" not in logged


def test_a_page_opened_as_a_file_says_what_to_do(browser, site):
    with browser.new_page() as page:
        page.goto((site / "index.html").as_uri())
        assert "--serve" in page.inner_text("#status")
