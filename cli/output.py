"""What every command shares: exit codes, common flags, results, messages and progress."""

import json
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from enum import IntEnum
from typing import Annotated, Any, NoReturn

import typer


class Exit(IntEnum):
    YES = 0
    NO = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    FAULT = 70  # a fault in Stonefield itself must not read as "no"
    INTERRUPTED = 130
    CLOSED_PIPE = 141


JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Seed = Annotated[int, typer.Option(min=0, max=2**31 - 1, metavar="N", help="Random seed.")]
Jobs = Annotated[int | None, typer.Option(metavar="N", help="Workers. [default: all cores]")]


def finish(code: Exit, text: str, data: Mapping[str, Any], as_json: bool) -> NoReturn:
    """Print a command's result to standard output, as `text` or as `data`, and exit."""
    if as_json:
        print(json.dumps(data))
    elif text:
        print(text.removesuffix("\n"))
    raise typer.Exit(code)


def say(message: str) -> None:
    """Tell the user something on standard error, above any progress bar."""
    if "tqdm" in sys.modules:
        sys.modules["tqdm"].tqdm.write(message, file=sys.stderr)
    else:
        print(message, file=sys.stderr)


@contextmanager
def progress_bar(unit: str) -> Iterator[Callable[..., None]]:
    """A callback `(done, total=None, note="")` that draws a bar once work has taken a second.

    It does nothing unless standard error is a terminal.
    """
    if not sys.stderr.isatty():
        yield lambda done, total=None, note="": None
        return
    from tqdm import tqdm

    with tqdm(
        unit=f" {unit}", unit_scale=True, delay=1, miniters=0, leave=False, dynamic_ncols=True
    ) as bar:

        def show(done: int, total: int | None = None, note: str = "") -> None:
            bar.total = total
            bar.set_postfix_str(note, refresh=False)
            bar.update(done - bar.n)

        yield show
