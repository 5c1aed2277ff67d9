"""Users' files as text, however an editor or a spreadsheet saved them."""

import sys
from contextlib import nullcontext, suppress
from os import PathLike
from typing import Any

from stonefield.models.errors import InputError

MAX_BYTES = 1 << 28

_ENCODINGS = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1251"
_DOS_END = b"\x1a"


def read_text(path: str | PathLike[str]) -> str:
    """The decoded text of a file, or of standard input for `-`."""
    return decode(read_bytes(path), source_name(path))


def read_bytes(path: str | PathLike[str]) -> bytes:
    """What a file or standard input holds. An `.xz` file is unpacked."""
    import lzma  # Pyodide, which reads no files, may lack it

    source = source_name(path)
    if path == "-" and sys.stdin is None:
        raise InputError("cannot read standard input: it is closed")
    opener: Any = lzma.open if source.endswith(".xz") else open
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else opener(path, "rb") as file:
            return _within_limit(file, source)
    except OSError as error:
        raise InputError(
            "cannot read {source}: {cause}", source=source, cause=error.strerror
        ) from None
    except (lzma.LZMAError, EOFError):
        raise InputError("{source} is damaged: `xz` cannot unpack it", source=source) from None


def source_name(path: str | PathLike[str]) -> str:
    """What messages call the file at `path`."""
    return "standard input" if path == "-" else str(path)


def decode(data: bytes, source: str) -> str:
    """Text with `\\n` line ends and no byte-order mark, from UTF-8, -16, -32 or Windows-1251."""
    import chardet

    found = chardet.detect(
        data.removesuffix(_DOS_END),
        max_bytes=MAX_BYTES,
        include_encodings=_ENCODINGS.split(),
        no_match_encoding="cp1251",
    )
    with suppress(UnicodeDecodeError):
        if "\0" not in (text := data.decode(found["encoding"] or "utf-8")):
            text = text.replace("\ufeff", "").removesuffix(_DOS_END.decode())
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise InputError(
        "{source} is not a text file: save it as plain text or CSV, in UTF-8", source=source
    )


def _within_limit(file: Any, source: str) -> bytes:
    data = bytearray()
    while chunk := file.read1(1 << 20):
        data += chunk
        if len(data) > MAX_BYTES:
            raise InputError(
                "{source} is too large: the limit is {limit} MiB",
                source=source,
                limit=MAX_BYTES >> 20,
            )
    return bytes(data)
