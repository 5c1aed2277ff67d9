"""Writing files so that a crash or a full disk never leaves half of one."""

import os
import time
from contextlib import suppress
from os import PathLike
from pathlib import Path

from stonefield.models.errors import InputError
from stonefield.models.io import shell


def write_atomically(path: str | PathLike[str], content: str | bytes) -> None:
    """Replace the file at `path` in one step, or leave it as it was."""
    data = content.encode() if isinstance(content, str) else content
    try:
        if _is_stream(path):
            with open(path, "ab") as stream:
                stream.write(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise InputError("cannot write {path}: {cause}", path=path, cause=error.strerror) from None


def remove_file(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise InputError("cannot write {path}: {cause}", path=path, cause=error.strerror) from None


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            "cannot make the folder {path}: {cause}", path=path, cause=error.strerror
        ) from None


def check_writable(path: str | PathLike[str]) -> None:
    """Refuse a bad output path before long work, not after it."""
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise InputError("cannot write {path}: it is a folder", path=path)
    if _is_stream(path):
        return
    if not target.parent.is_dir():
        raise InputError(
            "cannot write {path}: there is no folder {folder}", path=path, folder=target.parent
        )
    if not os.access(target.parent, os.W_OK):
        raise InputError(
            "cannot write {path}: the folder {folder} is read-only", path=path, folder=target.parent
        )


def remove_drafts(path: Path) -> None:
    """Clear away what killed processes left while they wrote `path`."""
    for draft in path.parent.glob(_draft(path, "[0-9]*").name):
        draft.unlink(missing_ok=True)


def _is_stream(path: str | PathLike[str]) -> bool:
    """A pipe or a device, or an open file named as one: replacing that would lose what it holds."""
    opened = os.path.abspath(path).startswith(("/dev/std", "/dev/fd/", "/proc/self/fd/"))
    return opened or (os.path.exists(path) and not os.path.isfile(path))


def _draft(path: Path, process: int | str) -> Path:
    return path.with_name(f".{path.name[:50]}.{process}.tmp")


def _replace(path: Path, data: bytes) -> None:
    draft = _draft(path, os.getpid())
    try:
        with draft.open("wb") as file:
            with suppress(OSError):  # there may be no old file
                draft.chmod(path.stat().st_mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        _rename(draft, path)
    finally:
        draft.unlink(missing_ok=True)
    with suppress(OSError):  # makes the rename durable, where folders can be opened and synced
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _rename(draft: Path, path: Path) -> None:
    """Windows refuses while `status` or a virus scanner reads `path`, so it gets five seconds."""
    retries = 100 if shell.WINDOWS else 0
    for _ in range(retries):
        with suppress(PermissionError):
            return os.replace(draft, path)
        time.sleep(0.05)
    return os.replace(draft, path)
