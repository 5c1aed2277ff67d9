"""The command, and the files that it writes. No test here loads Pyodide."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tarfile
import zipfile
from http.client import HTTPConnection
from pathlib import Path
from threading import Thread

import pytest
import typing_extensions

from stonefield.cli.exam.page.server import local_server
from stonefield.cli.exam.page.site import PYODIDE, write_page
from stonefield.models import InputError
from stonefield.models.io import manifest

FILES = ["index.html", "page.js", "worker.js", "icon.svg", "page.css", "stonefield.zip"]
MANIFEST = "stonefield-page.sha256"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    """Today's site, and a stored one from before sites had a manifest."""
    folder = tmp_path_factory.mktemp("sites")
    write_page(folder / "listed")
    with tarfile.open(Path(__file__).with_name("unlisted-site.tar.xz")) as stored:
        stored.extractall(folder / "unlisted", filter="data")
    return folder


@pytest.fixture
def quick(sites, monkeypatch):
    """Spares packing the archive again."""
    archive = (sites / "listed/stonefield.zip").read_bytes()
    monkeypatch.setattr("stonefield.cli.exam.page.site.source_archive", lambda: archive)


def test_the_site_pins_pyodide_and_is_the_same_each_time(stonefield, tmp_path):
    done = stonefield("page", "class/site", "--json")
    site = tmp_path / "class/site"
    assert (done.returncode, tmp_path / done.json["page"]) == (0, site / "index.html")
    (address,) = re.findall(r'https?://[^"]*', (site / "index.html").read_text("utf-8"))
    assert address.endswith(f"/npm/pyodide@{PYODIDE}/")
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
def test_a_file_of_the_user_is_never_replaced(quick, tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=f"{name} is not from `stonefield page`"):
        write_page(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
    with pytest.raises(InputError, match="cannot write"):
        write_page(tmp_path / name)


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("kind", ["listed", "unlisted"])
def test_an_edited_file_is_never_replaced(sites, quick, tmp_path, kind, name):
    site = shutil.copytree(sites / kind, tmp_path / "site")
    with (site / name).open("ab") as file:
        file.write(b" ")
    before = contents(site)
    with pytest.raises(InputError, match=f"{name} (has been edited|is not from)"):
        write_page(site)
    assert contents(site) == before


def test_an_untouched_site_with_no_manifest_is_updated_beside_other_files(sites, quick, tmp_path):
    site = shutil.copytree(sites / "unlisted", tmp_path / "site")
    (site / "CNAME").write_text("mine")
    write_page(site)
    assert contents(site) == contents(sites / "listed") | {"CNAME": b"mine"}


def test_an_update_that_was_cut_short_can_be_repeated(sites, quick, tmp_path, monkeypatch):
    site, write = shutil.copytree(sites / "unlisted", tmp_path / "site"), manifest.write_atomically

    def interrupted(path, content):
        if path.name == "stonefield.zip":
            raise KeyboardInterrupt
        write(path, content)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(manifest, "write_atomically", interrupted)
        write_page(site)
    write_page(site)
    assert contents(site) == contents(sites / "listed")


def test_only_untouched_files_inside_the_site_are_cleared_away(quick, tmp_path):
    site = tmp_path / "site"
    site.mkdir()
    (site / "link").symlink_to(tmp_path)
    for path in (tmp_path / "outside", site / "stale", site / "edited"):
        path.write_text("edited" if path.name == "edited" else "")
    names = ["stale", "edited", "../outside", "link/outside", tmp_path / "outside"]
    (site / MANIFEST).write_text("".join(f"{manifest.checksum(b'')}  {name}\n" for name in names))
    write_page(site)
    assert {path.name for path in site.iterdir()} == {*FILES, MANIFEST, "link", "edited"}
    assert (tmp_path / "outside").exists()


def test_a_library_with_no_record_is_refused(sites, tmp_path, monkeypatch):
    packed = zipfile.ZipFile(sites / "listed/stonefield.zip").namelist()
    libraries = {name.partition("/")[0] for name in packed} - {"stonefield"}
    assert "snowballstemmer" in libraries
    for name in libraries:
        info = tmp_path / name / f"{name}-1.dist-info"
        info.mkdir(parents=True)
        (info / "METADATA").write_text(f"Name: {name}\nVersion: 1\n")
        with monkeypatch.context() as patch, pytest.raises(InputError, match=f"put {name} in"):
            patch.syspath_prepend(info.parent)
            write_page(tmp_path / "site")
    assert not (tmp_path / "site").exists()


def test_only_the_sites_files_are_served_and_only_to_its_own_address(sites, tmp_path):
    site = shutil.copytree(sites / "listed", tmp_path / "site")
    (site / ".git").mkdir()
    for name in (".git/config", "marks.txt"):
        (site / name).write_text("private")
    (site / "icon.svg").unlink()
    (site / "icon.svg").symlink_to("marks.txt")

    def status(path, host="127.0.0.1", method="GET"):
        connection = HTTPConnection("127.0.0.1", server.server_port)
        connection.request(method, path, headers={"Host": f"{host}:{server.server_port}"})
        return connection.getresponse().status

    with local_server(site) as server:
        Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        assert [status("/"), status("/page.js?1"), status("/", "localhost")] == [200] * 3
        for path in ("/marks.txt", "/.git/", "/.git/config", "/page.js/../marks.txt", "/icon.svg"):
            assert status(path) == status(path, method="HEAD") == 404, path
        assert status("/", "other.test") == status("/", "localhost.other.test") == 421
        server.shutdown()


def test_a_folder_without_the_right_pyodide_is_refused_before_any_writing(quick, tmp_path):
    with pytest.raises(InputError, match=f"pyodide.mjs.*npm install pyodide@{PYODIDE}"):
        write_page(tmp_path / "site", tmp_path)
    for name in ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"):
        (tmp_path / name).write_text('"0.1.0"')
    (tmp_path / "python_stdlib.zip").touch()
    with pytest.raises(InputError, match=f"pyodide.mjs is not that of Pyodide {PYODIDE}"):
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
