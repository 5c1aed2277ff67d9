"""A small process that runs a user's program, and ends everything that the program started.

It is a process of its own for two reasons. It can adopt the program's orphans (on Linux), so none
escapes by leaving its parent or its session. And it sees its owner's pipe close however the owner
ends, SIGKILL included, and cleans up then too.

It is run as a script and imports nothing of Stonefield. On standard input it takes pickled
requests, the arguments of `Supervisor.run`, and answers each with a pickled `Execution`.
"""

import ctypes
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Literal, NoReturn, TypedDict

import psutil

_ERROR_BYTES = 2000
_SWEEPS = 200  # bounded, as another user's process (sudo) cannot be ended
_PR_SET_CHILD_SUBREAPER = 36


class Execution(TypedDict):
    end: Literal["exited", "timed out", "flooded", "not started"]
    code: int
    output: bytes
    errors: bytes  # the end of standard error, or why the program could not start


class Supervisor:
    def __init__(self) -> None:
        self._starting = threading.Lock()
        self._group: int | None = None

    def run(self, command: list[str], data: bytes, seconds: float, max_bytes: int) -> Execution:
        """Run `command` on `data` for at most `seconds`, reading at most `max_bytes` of output."""
        outcome = Execution(end="exited", code=0, output=b"", errors=b"")
        try:
            program = self._start(command, data)
        except OSError as error:
            outcome["end"], outcome["errors"] = "not started", str(error.strerror).encode()
            return outcome
        stop = threading.Event()

        def read_output(pipe: IO[bytes]) -> None:
            outcome["output"] = pipe.read(max_bytes + 1)
            if len(outcome["output"]) > max_bytes:
                outcome["end"] = "flooded"
                stop.set()

        def read_errors(pipe: IO[bytes]) -> None:
            while chunk := os.read(pipe.fileno(), 1 << 16):
                outcome["errors"] = (outcome["errors"] + chunk)[-_ERROR_BYTES:]

        def wait() -> None:
            outcome["code"] = program.wait()
            stop.set()

        readers = [_thread(read_output, program.stdout), _thread(read_errors, program.stderr)]
        waiter = _thread(wait)
        if not stop.wait(seconds):
            outcome["end"] = "timed out"
        program.kill()
        waiter.join()
        self._end_descendants()
        for reader in readers:
            reader.join(10)  # at once, unless a process that we cannot see holds the pipe
        return outcome

    def quit(self) -> NoReturn:
        self._starting.acquire()  # never released, so nothing starts after the sweep
        self._end_descendants()
        os._exit(0)

    def _start(self, command: list[str], data: bytes) -> "subprocess.Popen[bytes]":
        with tempfile.TemporaryFile() as source, self._starting:  # a file, as judges give it
            source.write(data)
            source.seek(0)
            pipe = subprocess.PIPE
            program = subprocess.Popen(
                command, stdin=source, stdout=pipe, stderr=pipe, start_new_session=True
            )
            self._group = program.pid
            return program

    def _end_descendants(self) -> None:
        group, self._group = self._group, None
        if group is not None and sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(group, signal.SIGKILL)
        # A listing misses those whose parent dies while it is made, so an empty one proves
        # nothing. On Linux the kernel says when none is left, mostly before the first listing.
        for _ in range(_SWEEPS):
            if sys.platform == "linux" and not _has_children():
                return
            descendants = psutil.Process().children(recursive=True)
            if sys.platform != "linux" and not descendants:
                return
            for process in descendants:
                with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
                    process.kill()
            psutil.wait_procs(descendants, timeout=0.05)


def _has_children() -> bool:
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return False
    return True


def _thread(target: Callable[..., object], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=target, args=arguments, daemon=True)
    thread.start()
    return thread


def main() -> NoReturn:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    supervisor = Supervisor()

    def answer(request: tuple[list[str], bytes, float, int]) -> None:
        try:
            pickle.dump(supervisor.run(*request), sys.stdout.buffer)
            sys.stdout.buffer.flush()
        except BrokenPipeError:
            supervisor.quit()
        except BaseException:  # the owner must not wait for an answer that will never come
            sys.excepthook(*sys.exc_info())
            supervisor.quit()

    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        while True:  # answering in a thread leaves this one free to see the pipe close
            _thread(answer, pickle.load(sys.stdin.buffer))
    finally:
        supervisor.quit()


if __name__ == "__main__":
    main()
