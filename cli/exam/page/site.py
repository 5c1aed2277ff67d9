"""The files of the pupils' site."""

from hashlib import sha256
from os import PathLike
from pathlib import Path

from stonefield.cli.exam.page.app import form
from stonefield.cli.exam.page.archive import source_archive
from stonefield.cli.views.pages import page
from stonefield.models import InputError
from stonefield.models.io.files import write_atomically
from stonefield.search.exam.classroom import stylesheet

PYODIDE = "314.0.8"

_MAKERS = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE}/full/"
# Its files, and their names in the site: many hosts do not know that .mjs is JavaScript.
_RUNTIME = {
    "pyodide.mjs": "pyodide.js",
    "pyodide.asm.mjs": "pyodide.asm.js",
    "pyodide.asm.wasm": "pyodide.asm.wasm",
    "python_stdlib.zip": "python_stdlib.zip",
    "pyodide-lock.json": "pyodide-lock.json",
}
_NOTICE = f"""\
Pyodide {PYODIDE}, unchanged but for two file names, under the Mozilla Public License 2.0.
Its source and its licences are at https://github.com/pyodide/pyodide
"""
_SIGNATURE = b'<meta name="generator" content="stonefield page">'
_STATIC = Path(__file__).with_name("static")


def write_page(folder: str | PathLike[str], pyodide: str | PathLike[str] | None = None) -> Path:
    """Write the site into `folder`, and return the path of its `index.html`.

    `pyodide` is the folder of that npm package, which is then copied. Without it the page loads
    Pyodide from its makers' address. Only the files of an earlier page are ever replaced.
    """
    files = {name: (_STATIC / name).read_bytes() for name in ("page.js", "worker.js", "icon.svg")}
    files["page.css"] = stylesheet().encode() + (_STATIC / "page.css").read_bytes()
    files["stonefield.zip"] = source_archive()
    index = _index(sha256(b"".join(files.values())).hexdigest()[:12], pyodide is not None)
    files = {"index.html": index, **files}
    if pyodide is not None:
        files |= _runtime(Path(pyodide))
    site = Path(folder)
    try:
        _require_ours(site, [site / name for name in files])
        for name, content in files.items():
            (site / name).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(site / name, content)
    except OSError as error:
        raise InputError("cannot write {path}: {cause}", path=site, cause=error.strerror) from None
    return site / "index.html"


def _require_ours(site: Path, paths: list[Path]) -> None:
    index = site / "index.html"
    if index.is_file() and _SIGNATURE in index.read_bytes():
        return
    if taken := [path for path in paths if path.exists()]:
        raise InputError(
            "{path} is not from `stonefield page`: choose another folder", path=taken[0]
        )


def _index(version: str, own_copy: bool) -> bytes:
    """`version` goes into every address, so that a browser never mixes old files with new."""
    pyodide = f"pyodide-{PYODIDE}/" if own_copy else _MAKERS
    suffix = "js" if own_copy else "mjs"
    return page(
        "exam/page/static/index.html", version=version, pyodide=pyodide, suffix=suffix, form=form
    )


def _runtime(source: Path) -> dict[str, bytes]:
    advice = f"run `npm install pyodide@{PYODIDE}`, and give --pyodide node_modules/pyodide"
    try:
        files = {copy: (source / name).read_bytes() for name, copy in _RUNTIME.items()}
    except OSError as error:
        raise InputError(
            "cannot read {path}: {cause}; {advice}",
            path=error.filename,
            cause=error.strerror,
            advice=advice,
        ) from None
    if f'"{PYODIDE}"'.encode() not in files["pyodide.js"]:
        raise InputError(
            "{path} is not Pyodide {version}: {advice}", path=source, version=PYODIDE, advice=advice
        )
    files["NOTICE.txt"] = _NOTICE.encode()
    return {f"pyodide-{PYODIDE}/{name}": content for name, content in files.items()}
