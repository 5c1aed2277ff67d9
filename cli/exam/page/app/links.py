"""The state of the page, which is also its link."""

import json
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import asdict, dataclass
from typing import Any
from urllib.parse import unquote

from stonefield.models import InputError

VIEWS = {"answers": "Ответы", "solution": "Разбор", "check": "Проверка", "play": "Игра"}
DAMAGED = "ссылка повреждена. Скопируйте её целиком или вставьте условие заново"

_FORMAT = "1"
_MOST_BYTES = 1 << 20


@dataclass(frozen=True)
class PageState:
    """The `text` of a statement or else of a game file, and the `view` of it that is open.

    A match is about the game of the question number `question`, from the `start` that these values
    of its unknowns give. The pupil's `side` is 0 for Petya and 1 for Vanya, and None if no match
    is on. `moves` are the positions after each move of either player.
    """

    text: str
    is_statement: bool
    view: str = "answers"
    question: int = 0
    start: tuple[int, ...] = ()
    side: int | None = None
    moves: tuple[tuple[int, ...], ...] = ()


def write_link(state: PageState) -> str:
    """What follows the `#` of the page's address. Browsers do not send that part to the host.

    It has no padding, since messengers cut or escape a final `=`.
    """
    packed = zlib.compress(json.dumps(asdict(state), ensure_ascii=False).encode(errors="replace"))
    return f"{_FORMAT}-{urlsafe_b64encode(packed).decode().rstrip('=')}"


def read_link(link: str) -> PageState:
    version, _, packed = unquote(link).partition("-")
    if version.isdecimal() and packed and version != _FORMAT:
        raise InputError("ссылка сделана в другой версии страницы. Попросите само условие")
    try:
        unpacker = zlib.decompressobj()
        data = unpacker.decompress(urlsafe_b64decode(packed + "=="), _MOST_BYTES)
        if not unpacker.eof:
            raise ValueError("cut short, or too long")
        return _state(json.loads(data))
    except (ValueError, TypeError, KeyError, RecursionError, zlib.error):
        raise InputError(DAMAGED) from None


def _state(data: Any) -> PageState:
    moves = tuple(map(tuple, data["moves"]))
    state = PageState(**data | {"start": tuple(data["start"]), "moves": moves})
    numbers = [state.question, state.side or 0, *state.start, *(x for move in moves for x in move)]
    if not isinstance(state.text, str) or any(type(x) is not int for x in numbers):
        raise TypeError("a field has the wrong type")
    if state.view not in VIEWS or state.side not in (None, 0, 1):
        raise ValueError("a field is out of range")
    return state
