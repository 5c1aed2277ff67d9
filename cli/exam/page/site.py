"""The files of the pupils' site."""

import io
import zipfile
from collections.abc import Iterator
from hashlib import sha256
from importlib.metadata import distribution
from os import PathLike
from pathlib import Path

from stonefield.cli.exam.page.app import form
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
_PACKAGE = Path(__file__).parents[3]
_PACKED = (
    "models/*.py",
    "models/io/*.py",
    "models/exam/**/*.*",
    "verify/*.py",
    "verify/exam/*.py",
    "verify/runtime/workers.py",
    "verify/runtime/internals.py",
    "search/*.py*",
    "search/exam/**/*.*",
    "cli/exam/page/app/*.py",
)
# The libraries that the page imports, each with the files that it needs.
_LIBRARIES = {
    "htpy": ("htpy/_*.py",),
    "lazy_loader": ("lazy_loader/__init__.py",),
    "markupsafe": ("markupsafe/*.py",),
    "snowballstemmer": ("among.py", "basestemmer.py", "russian_stemmer.py"),
}
_LICENCES = ("LICENSE*", "COPYING*")
_SIGNATURE = b'<meta name="generator" content="stonefield page">'
_STATIC = Path(__file__).with_name("static")


def write_page(folder: str | PathLike[str], pyodide: str | PathLike[str] | None = None) -> Path:
    """Write the site into `folder`, and return the path of its `index.html`.

    `pyodide` is the folder of that npm package, which is then copied. Without it the page loads
    Pyodide from its makers' address. Only the files of an earlier page are ever replaced.
    """
    files = {name: (_STATIC / name).read_bytes() for name in ("page.js", "worker.js", "icon.svg")}
    files["page.css"] = stylesheet().encode() + (_STATIC / "page.css").read_bytes()
    files["stonefield.zip"] = _archive()
    index = _index(sha256(b"".join(files.values())).hexdigest()[:12], pyodide is not None)
    files = {"index.html": index, **files, **({} if pyodide is None else _runtime(Path(pyodide)))}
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


def _archive() -> bytes:
    """The Python that the page imports. The same source always gives the same bytes."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in sorted([*_own_source(), *_libraries()]):
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _own_source() -> Iterator[tuple[str, bytes]]:
    """The page's own code, the exam games, and the modules that all problems share."""
    for pattern in _PACKED:
        for path in _PACKAGE.glob(pattern):
            name = path.relative_to(_PACKAGE)
            if not {"__pycache__", "cpsat", "ru.po"} & set(name.parts):
                yield f"stonefield/{name.as_posix()}", path.read_bytes()


def _libraries() -> Iterator[tuple[str, bytes]]:
    """The modules of each library, with its licence beside them."""
    yield "snowballstemmer/__init__.py", b""  # its own imports every language
    for name, patterns in _LIBRARIES.items():
        for path in distribution(name).files or ():
            if any(map(path.match, patterns + _LICENCES)):
                yield f"{name}/{path.name}", path.read_binary()
