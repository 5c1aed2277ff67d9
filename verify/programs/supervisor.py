"""A small process that runs a user's program, and ends everything that the program started.

It is a process of its own for two reasons. It can adopt the program's orphans (on Linux), so none
escapes by leaving its parent or its session. And it sees its owner's pipe close however the owner
ends, SIGKILL included, and cleans up then too.

It is run as a script and imports nothing of Stonefield. On standard input it takes pickled
`Request`s, and answers each with a pickled `Execution`.
"""

import ctypes
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Literal, NoReturn, TypedDict

import psutil

_ERROR_BYTES = 2000
_SWEEPS = 200  # bounded, as another user's process (sudo) cannot be ended
_TICK = 0.05  # seconds between two looks at a program under a contest's limits
_PR_SET_CHILD_SUBREAPER = 36


class Request(TypedDict):
    command: list[str]
    data: bytes  # its input
    max_bytes: int  # of output
    clock: float  # the most seconds from start to end
    limits: tuple[float, int] | None  # seconds of CPU time, and bytes of memory


class Execution(TypedDict):
    end: Literal["exited", "timed out", "idle", "over a limit", "flooded", "not started"]
    code: int
    output: bytes
    errors: bytes  # the end of standard error, or why the program could not start
    seconds: float  # of CPU time
    memory: int  # the most resident bytes that were seen


class Supervisor:
    def __init__(self) -> None:
        self._starting = threading.Lock()
        self._group: int | None = None

    def run(self, request: Request) -> Execution:
        outcome = Execution(end="exited", code=0, output=b"", errors=b"", seconds=0, memory=0)
        max_bytes, spent = request["max_bytes"], _reaped_seconds()
        try:
            program = self._start(request["command"], request["data"])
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

        peaks = [0]

        def wait() -> None:
            with suppress(ChildProcessError):  # `quit` was first
                peaks.append(_wait(program))
            stop.set()

        readers = [_thread(read_output, program.stdout), _thread(read_errors, program.stderr)]
        waiter = _thread(wait)
        if request["limits"]:
            _watch(stop, request["clock"], *request["limits"], outcome)
        elif not stop.wait(request["clock"]):
            outcome["end"] = "timed out"
        if sys.platform == "win32":
            program.kill()
        self._end_group()
        waiter.join()
        self._end_descendants()
        outcome["code"] = program.returncode
        outcome["seconds"] = max(outcome["seconds"], _reaped_seconds() - spent)
        outcome["memory"] = max(outcome["memory"], *peaks)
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

    def _end_group(self) -> None:
        group, self._group = self._group, None
        if group is not None and sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(group, signal.SIGKILL)

    def _end_descendants(self) -> None:
        self._end_group()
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


def _watch(
    stop: threading.Event, clock: float, seconds: float, memory: int, outcome: Execution
) -> None:
    """Measure the program until it stops or passes a limit.

    A hung program uses no CPU time, so the ticks that it sleeps through are limited too. Waiting
    for a core or a disk is not sleep, so a busy machine fails no program.
    """
    deadline, asleep, before = time.monotonic() + clock, 0.0, 0
    while not stop.wait(_TICK):
        used, sizes, awake = 0.0, [0], False
        processes = psutil.Process().children(recursive=True)  # parents first: none counts twice
        for process in processes:
            with suppress(psutil.Error):
                used += sum(process.cpu_times()[:4])
                shared = len(processes) > 1 and sys.platform == "linux"
                sizes.append(
                    process.memory_full_info().pss if shared else process.memory_info().rss
                )
                awake = awake or _is_awake(process)
        if not awake and used <= outcome["seconds"]:
            asleep += _TICK
        outcome["seconds"] = max(outcome["seconds"], used)
        # A sum must be seen twice: between vfork and exec, two processes report the same pages.
        outcome["memory"] = max(outcome["memory"], *sizes, min(before, sum(sizes)))
        before = sum(sizes)
        if used > seconds or outcome["memory"] > memory:
            outcome["end"] = "over a limit"
        elif asleep > max(seconds, 1):
            outcome["end"] = "idle"
        elif time.monotonic() > deadline:
            outcome["end"] = "timed out"
        else:
            continue
        return


def _is_awake(process: psutil.Process) -> bool:
    threads = [process]
    if sys.platform == "linux":  # where a process's status is only that of its first thread
        threads = [psutil.Process(thread.id) for thread in process.threads()]
    return any(t.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP) for t in threads)


def _wait(program: "subprocess.Popen[bytes]") -> int:
    """Wait for the program. Give the peak of its memory in bytes, or 0 if that is unknown."""
    if sys.platform != "linux":
        program.wait()
        return 0
    _, status, usage = os.wait4(program.pid, 0)
    program.returncode = os.waitstatus_to_exitcode(status)
    # A child's peak starts from its parent's, so it says something only when well above ours.
    with open("/proc/self/status", "rb") as lines:
        ours = next(int(line.split()[1]) for line in lines if line.startswith(b"VmHWM"))
    return usage.ru_maxrss * 1024 if usage.ru_maxrss > ours + 2048 else 0


def _reaped_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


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

    def answer(request: Request) -> None:
        try:
            pickle.dump(supervisor.run(request), sys.stdout.buffer)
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
