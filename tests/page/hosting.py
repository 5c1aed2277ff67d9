"""What the tests in real browsers share. All addresses are on the loopback interface."""

import runpy
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

from stonefield.cli.exam.page.site import write_page

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "node_modules" / "pyodide"  # `.ci/web` installs it

views = runpy.run_path(str(ROOT / "tests/views/test_browser.py"))
browser, do_without = views["browser"], views["do_without"]


class Mirror(SimpleHTTPRequestHandler):
    """A host of static files, which can also stand in for jsDelivr."""

    def log_message(self, *_):
        pass

    def end_headers(self):
        self.send_header("Access-Control-Allow-Origin", "*")
        if self.server.policy:
            self.send_header("Content-Security-Policy", self.server.policy)
        super().end_headers()


def host(folder, policy=""):
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Mirror, directory=folder))
    server.policy = policy
    return server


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


def settle(page, status="idle"):
    """Wait for any status that lasts, so that a failed load is seen at once."""
    passing = "[data-status=loading], [data-status=waiting], [data-status=busy]"
    body = page.wait_for_selector(f"body[data-status]:not({passing})", state="attached")
    assert body.get_attribute("data-status") == status
