"""The start and the end of the process: the one place where errors become exit codes.

Python, Typer and C libraries all exit with 1 when they fail, and here 1 means "loses" or
"impossible". So everything else is imported and run inside `main`, which chooses the code itself.
"""

import errno
import gc
import io
import json
import logging
import os
import signal
import sys
import traceback
from contextlib import suppress
from types import FrameType
from typing import NoReturn

from stonefield.cli.exits import Exit, Finished

_STOPS = (signal.SIGINT, signal.SIGTERM)


def main() -> NoReturn:
    """Run the command in `sys.argv` and exit.

    The interpreter's own teardown is skipped. It would free memory under a kernel that a stopped
    run has left behind in a thread, and with Numba loaded it takes longer than most commands.
    """
    code: int = Exit.FAULT
    try:
        for number in _STOPS:  # a run sets its own handlers, to save before it stops
            signal.signal(number, _interrupt)
        code = _run()
        for number in _STOPS:  # too late to change anything
            signal.signal(number, signal.SIG_IGN)
        from stonefield.verify.runtime.internals import run_exit_handlers

        run_exit_handlers()
        sys.stdout.flush()
    except KeyboardInterrupt:
        code = Exit.INTERRUPTED
    finally:
        os._exit(code)


def _run() -> int:
    try:
        try:
            _prepare()
            from stonefield.cli.app import app

            app(prog_name="stonefield", windows_expand_args=False)  # `*2` is a move
        finally:
            sys.stdout.flush()
    except Finished as finished:
        return int(finished.code or 0)
    except SystemExit as stop:
        if stop.code in (Exit.YES, Exit.BAD_INPUT, Exit.INTERRUPTED):  # such as after --help
            return int(stop.code)
        return _failed(_origin(stop))
    except BaseException as error:
        return _failed(error)
    return Exit.YES


def _prepare() -> None:
    gc.set_threshold(50_000)  # importing Numba would otherwise set off hundreds of collections
    sys.set_int_max_str_digits(0)  # counts are exact, however long
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    from stonefield.cli.output import Messages
    from stonefield.models.io import shell
    from stonefield.verify.runtime.internals import turn_native_exits_into

    turn_native_exits_into(Exit.FAULT)
    if shell.WINDOWS:
        import colorama

        colorama.just_fix_windows_console()  # `trace --animate` moves the cursor
    logger = logging.getLogger("stonefield")
    logger.addHandler(Messages())
    logger.setLevel(logging.INFO)
    logger.propagate = False


def _interrupt(number: int, frame: FrameType | None) -> None:
    """Imports, compiling and finalizers would swallow an exception or garble it, so they exit."""
    for caller, _ in traceback.walk_stack(frame):
        module = caller.f_globals.get("__name__", "").partition(".")[0]
        if module in ("importlib", "numba", "llvmlite") or caller.f_code.co_name == "__del__":
            os._exit(Exit.INTERRUPTED)
    raise KeyboardInterrupt


def _origin(error: BaseException) -> BaseException:
    """The error that Typer or another library turned into an exit."""
    cause = error.__context__ or error
    return cause.__cause__ or cause


def _failed(error: BaseException) -> Exit:
    """Say what went wrong, and give its code."""
    from stonefield.models import InputError
    from stonefield.models.io import shell

    if isinstance(error, KeyboardInterrupt):
        return Exit.INTERRUPTED
    closed = (errno.EPIPE, errno.EINVAL) if shell.WINDOWS else (errno.EPIPE,)
    if isinstance(error, OSError) and error.filename is None and error.errno in closed:
        return Exit.CLOSED_PIPE
    trace = ""
    if isinstance(error, InputError | OSError):
        code, message = Exit.BAD_INPUT, str(error)
    elif isinstance(error, MemoryError):
        code, message = Exit.UNDECIDED, "out of memory, so nothing is decided"
    else:
        trace = "".join(traceback.format_exception(error))
        code, message = Exit.FAULT, f"a fault in Stonefield, so nothing is decided: {error!r}"
    with suppress(OSError):
        print(f"{trace}Error: {message}", file=sys.stderr, flush=True)
    with suppress(OSError):
        if "--json" in sys.argv:
            print(json.dumps({"error": message}), flush=True)
    return code
