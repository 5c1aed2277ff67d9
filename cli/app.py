"""The list of commands, and the one place where errors become messages and exit codes.

Command modules import NumPy, Numba, OR-Tools and matplotlib only inside the commands that use
them, which keeps `--help` and the small commands quick.
"""

import gc
import io
import json
import logging
import os
import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import Annotated, NoReturn


@contextmanager
def _taking_signals() -> Iterator[None]:
    """Make SIGTERM act as Ctrl-C. A run sets its own handlers, to save before it stops."""
    numbers = (signal.SIGINT, signal.SIGTERM)
    on_main = threading.current_thread() is threading.main_thread()
    before = {number: signal.signal(number, _interrupt) for number in numbers if on_main}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _interrupt(number: int, frame: FrameType | None) -> None:
    """Imports, compiling and finalizers would swallow an exception or garble it, so they exit."""
    for caller, _ in traceback.walk_stack(frame):
        module = caller.f_globals.get("__name__", "").partition(".")[0]
        if module in ("importlib", "numba", "llvmlite") or caller.f_code.co_name == "__del__":
            os._exit(128 + signal.SIGINT)
    raise KeyboardInterrupt


with _taking_signals():  # these imports are most of the time before `main`
    import typer

    from ..models import InputError
    from .exam import register as register_exam
    from .field import register as register_field
    from .output import Exit, discard, say
    from .rectangles import crosscheck_rectangles, rectangles
    from .views.commands import register as register_views

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
crosscheck = typer.Typer(no_args_is_help=True, help="Compare independent solvers.")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print("stonefield", version("stonefield"))
        raise typer.Exit


@app.callback()
def _stonefield(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """A constraint and search engine for strategy discovery.

    Exit codes: 0 yes, 1 a definite no, 2 bad input, 3 undecided, 130 interrupted.
    """


register_field(app, crosscheck)
register_views(app)
register_exam(app, crosscheck)
app.command()(rectangles)
crosscheck.command("rectangles")(crosscheck_rectangles)
app.add_typer(crosscheck, name="crosscheck")


class _Messages(logging.Handler):
    """Shows what the library logs, such as the notice that it is compiling."""

    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def main() -> NoReturn:
    """Run the command in `sys.argv` and exit.

    The interpreter's own teardown is skipped. It would free memory under a kernel that a stopped
    run has left behind in a thread, and with Numba loaded it takes longer than most commands.
    """
    with _taking_signals():
        try:
            _run()
        except SystemExit as stop:
            if "numba" not in sys.modules or not isinstance(stop.code, int):
                raise
            _leave(stop.code)


def _leave(code: int) -> NoReturn:
    from ..verify.internals import run_exit_handlers
    from ..verify.workers import BACKGROUND

    for number in (signal.SIGINT, signal.SIGTERM):  # too late to change anything
        signal.signal(number, signal.SIG_IGN)
    if all(thread.name != BACKGROUND for thread in threading.enumerate()):  # else these may wait
        run_exit_handlers()
    with suppress(OSError):
        sys.stdout.flush()
    os._exit(code)


def _run() -> NoReturn:
    gc.set_threshold(50_000)  # importing Numba would otherwise set off hundreds of collections
    sys.set_int_max_str_digits(0)  # counts are exact, however long
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    logger = logging.getLogger("stonefield")
    logger.addHandler(_Messages())
    logger.setLevel(logging.INFO)
    logger.propagate = False
    try:
        try:
            app(prog_name="stonefield")
        finally:
            sys.stdout.flush()
    except SystemExit as stop:  # Typer ends with 1 on a closed pipe, which would read as "no"
        sys.exit(Exit.CLOSED_PIPE if isinstance(stop.__context__, BrokenPipeError) else stop.code)
    except InputError as error:
        _fail(Exit.BAD_INPUT, str(error))
    except KeyboardInterrupt:
        sys.exit(Exit.INTERRUPTED)
    except OSError as error:
        if error.filename is None:  # it may be standard output, which exiting would flush again
            discard(sys.stdout)
        if isinstance(error, BrokenPipeError):
            sys.exit(Exit.CLOSED_PIPE)
        _fail(Exit.BAD_INPUT, str(error))
    except MemoryError:
        _fail(Exit.UNDECIDED, "out of memory, so nothing is decided")
    except Exception as error:
        traceback.print_exc()
        _fail(Exit.FAULT, f"a fault in Stonefield, so nothing is decided: {error!r}")
    sys.exit(Exit.YES)


def _fail(code: Exit, message: str) -> NoReturn:
    say(f"Error: {message}")
    if "--json" in sys.argv:
        print(json.dumps({"error": message}))
    sys.exit(code)
