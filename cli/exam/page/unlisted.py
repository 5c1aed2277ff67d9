"""The untouched files of a site from before sites had a manifest."""

import re
from collections.abc import Iterator
from pathlib import Path

from stonefield.models.io.manifest import Entry, checksum

_STATIC = {
    "page.js": "8eedd5b12a0ff77b4bce10c3bbcc964c80555ac0c14a8556b97e5198c45cc38d",
    "worker.js": "e37c7f8a463524e7c7e21209677e8d843b46b1b3ced9ef4c2b181a145669c843",
    "icon.svg": "a1a5c1a68d5ee111b3cbfdf2e8292caaeb0649bddaf8d609f3655e2741805f9c",
    "page.css": "082fd42a443ef47cd16fdfd35a0d91c05f61b046910ae48f94302ee542d50720",
}
_RUNTIME = {
    "NOTICE.txt": "c8fee3e5b5f636e4372dde9e9cbb1a02480353867bbe315bd1a04c76e5644e1d",
    "pyodide-lock.json": "5dc2fc119108bc148c7457dc86e7675b5c87e1cafd420b9c34c1eaef7b36c010",
    "pyodide.asm.js": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "pyodide.js": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
}
# Of index.html, with its version cut out.
_INDEXES = (
    "db198c9c1295dc7cf624b2c7b08a68d1e65d206dd13a2c8b32efa8df40d26cd8",  # Pyodide from jsDelivr
    "013a66e7a0059233cb81f574875c882dc877b10ec9131c144a581b7a8fe48bab",  # its own Pyodide
)


def unlisted_files(site: Path) -> Iterator[Entry]:
    """What that release wrote in `site`, if its index or its script is there.

    The archive differs between machines, but the index's version is a checksum of it and the rest.
    """
    index = _content(site / "index.html")
    found = re.search(rb'data-suffix="m?js" data-version="([0-9a-f]{12})"', index)
    if found or checksum(_content(site / "page.js")) == _STATIC["page.js"]:
        yield from _STATIC.items()
        yield from ((f"pyodide-314.0.8/{name}", digest) for name, digest in _RUNTIME.items())
    if not found:
        return
    version = found[1]
    yield from (("index.html", digest) for digest in _INDEXES)  # so that an edit is called one
    if checksum(index.replace(version, b"")) in _INDEXES:
        yield "index.html", checksum(index)
    files = {name: _content(site / name) for name in (*_STATIC, "stonefield.zip")}
    if checksum(b"".join(files.values())).startswith(version.decode()):
        yield from ((name, checksum(content)) for name, content in files.items())


def _content(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""
