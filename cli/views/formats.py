"""The kinds of file that can be written, told by their names."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from stonefield.models import InputError
from stonefield.models.io.files import check_writable

FILMS = (".gif", ".html")
PICTURES = (".png", ".svg", ".pdf")


def check_output(path: str | PathLike[str], suffixes: Sequence[str]) -> str:
    """The suffix of `path`, if it is one of `suffixes` and the file can be written."""
    if (suffix := Path(path).suffix.lower()) not in suffixes:
        raise InputError(
            "cannot write {path}: the name must end in {endings}",
            path=path,
            endings=" or ".join(suffixes),
        )
    check_writable(path)
    return suffix
