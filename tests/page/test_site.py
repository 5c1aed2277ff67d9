"""The command, and the files that it writes. No test here loads Pyodide."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import zipfile
from http.client import HTTPConnection

import pytest
import typing_extensions

from stonefield.cli.exam.page.server import local_server
from stonefield.cli.exam.page.site import PYODIDE, write_page
from stonefield.models import InputError


def test_the_site_pins_pyodide_and_is_the_same_each_time(stonefield, tmp_path):
    done = stonefield("page", "class/site", "--json")
    site = tmp_path / "class/site"
    assert (done.returncode, tmp_path / done.json["page"]) == (0, site / "index.html")
    (address,) = re.findall(r'https?://[^"]*', (site / "index.html").read_text("utf-8"))
    assert f"/v{PYODIDE}/" in address
    before = {path: path.read_bytes() for path in site.iterdir()}
    write_page(site)
    assert {path: path.read_bytes() for path in site.iterdir()} == before


def test_the_archive_needs_only_the_standard_library(tmp_path):
    write_page(tmp_path)
    zipfile.ZipFile(tmp_path / "stonefield.zip").extractall(tmp_path / "unpacked")
    if sys.version_info < (3, 13):  # htpy needs it there, and Pyodide's Python is newer
        shutil.copy(typing_extensions.__file__, tmp_path / "unpacked")
    code = "from stonefield.cli.exam.page.app.actions import *; warm_up(); print(respond(input()))"
    request = {"action": "worksheet", "count": "1", "seed": "1", "kind": "mixed", "size": "small"}
    output = subprocess.check_output(
        [sys.executable, "-ESc", code],
        cwd=tmp_path / "unpacked",
        input=json.dumps(request).encode(),
    )
    assert "Вариант 1" in json.loads(output)["html"]["variants"]
    libraries = {path.name for path in (tmp_path / "unpacked").glob("[!_]*/")} - {"stonefield"}
    licences = [*tmp_path.glob("unpacked/*/LICENSE*"), *tmp_path.glob("unpacked/*/COPYING")]
    assert "htpy" in libraries and libraries == {path.parent.name for path in licences}


@pytest.mark.parametrize("name", ["index.html", "page.css"])
def test_a_file_of_the_user_is_never_replaced(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=f"{name} is not from `stonefield page`"):
        write_page(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
    with pytest.raises(InputError, match="cannot write"):
        write_page(tmp_path / name)


def test_a_folder_without_the_right_pyodide_is_refused_before_any_writing(tmp_path):
    with pytest.raises(InputError, match=f"pyodide.mjs.*npm install pyodide@{PYODIDE}"):
        write_page(tmp_path / "site", tmp_path)
    for name in ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"):
        (tmp_path / name).write_text('"0.1.0"')
    (tmp_path / "python_stdlib.zip").touch()
    with pytest.raises(InputError, match=f"is not Pyodide {PYODIDE}"):
        write_page(tmp_path / "site", tmp_path)
    assert not (tmp_path / "site").exists()


def test_a_port_in_use_is_named(tmp_path):
    with local_server(tmp_path) as server:
        assert server.server_address[0] == "127.0.0.1"
        with pytest.raises(InputError, match=f"cannot serve on port {server.server_port}"):
            local_server(tmp_path, server.server_port)


@pytest.mark.skipif(os.name == "nt", reason="needs signals and `echo`")
def test_serve_opens_a_browser_and_serves_until_ctrl_c(command, tmp_path):
    with subprocess.Popen(
        [*command, "page", tmp_path, "--serve"],
        env=os.environ | {"BROWSER": "echo"},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            address = process.stdout.readline().strip()
            assert address in process.stderr.readline()
            port = re.fullmatch(r"http://127\.0\.0\.1:(\d+)/", address)[1]
            connection = HTTPConnection("127.0.0.1", int(port))
            connection.request("GET", "/worker.js")
            assert connection.getresponse().getheader("Content-Type") == "text/javascript"
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 0
        finally:
            process.kill()
