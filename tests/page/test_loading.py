"""A page that cannot start says why, in a real Chromium."""

import os
import runpy
import shutil
from pathlib import Path

import pytest

from stonefield.cli.exam.page.server import local_server
from stonefield.cli.exam.page.site import PYODIDE, PYODIDE_FILES
from stonefield.models.io.manifest import checksum

pytestmark = pytest.mark.slow
hosting = runpy.run_path(str(Path(__file__).with_name("hosting.py")))
browser, site, PACKAGE = hosting["browser"], hosting["site"], hosting["PACKAGE"]
host, serving, settle = hosting["host"], hosting["serving"], hosting["settle"]


@pytest.mark.parametrize("lost", ["worker.js", "stonefield.zip", "pyodide-lock.json"])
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


@pytest.mark.parametrize("name", PYODIDE_FILES)
def test_a_changed_file_of_pyodide_never_runs(browser, site, tmp_path, name):
    with browser.new_page() as page:
        logged = load_changed(page, site, tmp_path / "site", name)
    assert "it ran" not in logged and any(f"changed {name}" in line for line in logged)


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


def test_a_hosts_security_policy_is_named(browser, site):
    with serving(host(site, "default-src 'self'")) as address, browser.new_page() as page:
        page.goto(address)
        settle(page, "forbidden")
        said = page.inner_text("#status")
        assert "Content-Security-Policy" in said and "интернет" not in said


@pytest.mark.parametrize(
    "ageing",
    [
        "delete window.WebAssembly",
        "delete window.SubmitEvent",
        "window.Worker = class { terminate() {} }",  # it reads no `type`: it knows no modules
    ],
)
def test_an_old_browser_is_told_so_at_once(browser, site, ageing):
    with serving(host(site)) as address, browser.new_page() as page:
        page.add_init_script(ageing)
        page.goto(address)
        assert "слишком старый" in page.inner_text("#status")
