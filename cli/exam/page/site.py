"""The files of the pupils' site."""

from base64 import b64encode
from os import PathLike
from pathlib import Path

from stonefield.cli.exam.page.app import form
from stonefield.cli.exam.page.archive import source_archive
from stonefield.cli.exam.page.unlisted import unlisted_files
from stonefield.cli.views.pages import page
from stonefield.models import InputError
from stonefield.models.io.manifest import Manifest, checksum
from stonefield.search.exam.classroom import stylesheet

PYODIDE = "314.0.8"
# The SHA-256 of each file of that npm package that the page loads.
PYODIDE_FILES = {
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
    "pyodide-lock.json": "5dc2fc119108bc148c7457dc86e7675b5c87e1cafd420b9c34c1eaef7b36c010",
}

_CDN = f"https://cdn.jsdelivr.net/npm/pyodide@{PYODIDE}/"  # the npm package, byte for byte
_COPY = f"pyodide-{PYODIDE}/"
_NOTICE = f"""\
Pyodide {PYODIDE}, unchanged, under the Mozilla Public License 2.0.
Its source and its licences are at https://github.com/pyodide/pyodide
"""
_STATIC = Path(__file__).with_name("static")


def write_page(folder: str | PathLike[str], pyodide: str | PathLike[str] | None = None) -> Path:
    """Write the site into `folder`, and return the path of its `index.html`.

    `pyodide` is the folder of that npm package, which is then copied. Without it the page loads
    the package from jsDelivr. Only the untouched files of an earlier page are ever replaced.
    """
    files = {name: (_STATIC / name).read_bytes() for name in ("page.js", "worker.js", "icon.svg")}
    files["page.css"] = stylesheet().encode() + (_STATIC / "page.css").read_bytes()
    files["stonefield.zip"] = source_archive()
    version = checksum(b"".join(files.values()))[:12]
    if pyodide is not None:
        files |= _runtime(Path(pyodide))
    files["index.html"] = _index(version, _CDN if pyodide is None else _COPY)  # written last
    site = Path(folder)
    try:
        site_manifest(site).write(files)
    except OSError as error:
        raise InputError("cannot write {path}: {cause}", path=site, cause=error.strerror) from None
    return site / "index.html"


def site_manifest(site: Path) -> Manifest:
    return Manifest(site, "stonefield-page.sha256", "page", unlisted_files(site))


def _index(version: str, pyodide: str) -> bytes:
    """`version` goes into every address, so that a browser never mixes old files with new."""
    integrity = {
        name: "sha256-" + b64encode(bytes.fromhex(digest)).decode()
        for name, digest in PYODIDE_FILES.items()
    }
    template = "exam/page/static/index.html"
    return page(template, version=version, pyodide=pyodide, integrity=integrity, form=form)


def _runtime(source: Path) -> dict[str, bytes]:
    advice = f"run `npm install pyodide@{PYODIDE}`, and give --pyodide node_modules/pyodide"
    try:
        files = {name: (source / name).read_bytes() for name in PYODIDE_FILES}
    except OSError as error:
        raise InputError(
            "cannot read {path}: {cause}; {advice}",
            path=error.filename,
            cause=error.strerror,
            advice=advice,
        ) from None
    for name, content in files.items():
        if checksum(content) != PYODIDE_FILES[name]:
            message = "{path} is not that of Pyodide {version}: {advice}"
            raise InputError(message, path=source / name, version=PYODIDE, advice=advice)
    files["NOTICE.txt"] = _NOTICE.encode()
    return {_COPY + name: content for name, content in files.items()}
