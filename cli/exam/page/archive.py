"""The Python that the page imports: ours, and that of a few libraries."""

import io
import zipfile
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path

from stonefield.models import InputError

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


def source_archive() -> bytes:
    """The same source always gives the same bytes."""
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
        library = distribution(name)
        if not library.read_text("RECORD"):  # a system's packages may lack it
            raise InputError(
                "cannot put {name} in the site: it was installed with no list of its files "
                "(RECORD). Use `python3 run.py page`, or install Stonefield with pipx or uv",
                name=name,
            )
        for path in library.files or ():
            if any(map(path.match, patterns + _LICENCES)):
                yield f"{name}/{path.name}", path.read_binary()
