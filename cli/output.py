"""What every command shares: common flags, results, messages and progress."""

import json
import logging
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated, Any, NoReturn

import typer

from stonefield.cli.exits import Exit as Exit
from stonefield.cli.exits import Finished


def option(metavar: str, text: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, **more)


def switch(name: str, text: str) -> Any:
    return typer.Option(name, help=text)


def argument(metavar: str, text: str) -> Any:
    return typer.Argument(metavar=metavar, help=text)


JsonFlag = Annotated[bool, switch("--json", "Print one JSON object.")]
Seed = Annotated[int, option("N", "Random seed.", min=0, max=2**31 - 1)]
Jobs = Annotated[int | None, option("N", "Workers. [default: all cores]")]


def finish(code: Exit, text: str, data: Mapping[str, Any], as_json: bool) -> NoReturn:
    """Print a command's result to standard output, as `text` or as `data`, and exit."""
    if as_json:
        print(json.dumps(data), flush=True)
    elif text:
        print(text.removesuffix("\n"), flush=True)
    raise Finished(code)


def say(message: str) -> None:
    """Tell the user something on standard error, above any progress bar.

    A run goes on when nobody listens any more, as when `tee` has ended or the log's disk is full.
    """
    bars = getattr(sys.modules.get("tqdm"), "tqdm", None)  # another thread may be importing it
    try:
        (bars.write if bars else print)(message, file=sys.stderr)
    except OSError:
        with open(os.devnull, "wb") as nowhere:  # so that no later write fails again
            os.dup2(nowhere.fileno(), sys.stderr.fileno())


class Messages(logging.Handler):
    """Shows what the library logs, such as the notice that it is compiling."""

    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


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
