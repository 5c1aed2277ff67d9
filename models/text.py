"""Users' files as text, however an editor or a spreadsheet saved them."""

import codecs
import sys
from contextlib import suppress
from os import PathLike
from pathlib import Path

from .errors import InputError

_MOST_UNPACKED = 1 << 28  # bytes
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_text(path: str | PathLike[str]) -> str:
    """The decoded text of a file, or of standard input for `-`."""
    if path == "-" and sys.stdin is None:
        raise InputError("cannot read standard input: it is closed")
    try:
        data = sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {source_name(path)}: {error.strerror}") from None
    return decode(_unpacked(data, source_name(path)), source_name(path))


def _unpacked(data: bytes, source: str) -> bytes:
    """Large certificates are stored compressed with xz."""
    if not data.startswith(b"\xfd7zXZ\0"):
        return data
    import lzma

    unpacker = lzma.LZMADecompressor()
    with suppress(lzma.LZMAError):
        data = unpacker.decompress(data, _MOST_UNPACKED)
    if not unpacker.eof or unpacker.unused_data:
        raise InputError(f"{source} is damaged, or too large: unpack it with `xz -d`")
    return data


def source_name(path: str | PathLike[str]) -> str:
    """What messages call the file at `path`."""
    return "standard input" if path == "-" else str(path)


def decode(data: bytes, source: str) -> str:
    """Text with `\\n` line ends and no byte-order mark, from UTF-8, -16, -32 or Windows-1251."""
    for encoding in _likely_encodings(data):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            text = text.replace("\ufeff", "").removesuffix("\x1a")
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise InputError(f"{source} is not a text file: save it as plain text or CSV, in UTF-8")


def _likely_encodings(data: bytes) -> list[str]:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return [encoding]
    if (
        data.count(0) > len(data) / 32
    ):  # UTF-16 without a mark: digits and spaces have one zero byte each
        return ["utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"]
    return ["utf-8", "cp1251"]
