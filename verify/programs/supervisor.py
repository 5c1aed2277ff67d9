"""A small process that runs a user's program, and ends everything that the program started.

It is a process of its own for two reasons. It can adopt the program's orphans (on Linux), so none
escapes by leaving its parent or its session. And it sees its owner's pipe close however the owner
ends, SIGKILL included, and cleans up then too.

It is run as a script and imports nothing of Stonefield. Its argument is the bytes of stack that
programs should get. On standard input it takes pickled `Request`s, and answers each with a pickled
`Execution`.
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

if sys.platform != "win32":
    import resource

_ERROR_BYTES = 2000
_SWEEPS = 200  # bounded, as another user's process (sudo) cannot be ended
_TICK = 0.05  # seconds between two looks at a program under a contest's limits
_PR_SET_CHILD_SUBREAPER = 36
_RSS_UNIT = 1 if sys.platform == "darwin" else 1024  # bytes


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
    unseen: int  # a peak of up to this many bytes may have been missed
    short_stack: int | None  # its bytes, if the system allows less than was asked
    names: set[str]  # of the processes that were seen


class Supervisor:
    def __init__(self, stack: int) -> None:
        self._short_stack = _set_stack(stack)
        self._starting = threading.Lock()
        self._group: int | None = None

    def run(self, request: Request) -> Execution:
        outcome = Execution(
            end="exited",
            code=0,
            output=b"",
            errors=b"",
            seconds=0,
            memory=0,
            unseen=0,
            short_stack=self._short_stack,
            names=set(),
        )
        max_bytes, meter = request["max_bytes"], Meter()
        try:
            program = self._start(request["command"], request["data"])
        except OSError as error:
            outcome["end"], outcome["errors"] = "not started", str(error.strerror).encode()
            return outcome
        outcome["unseen"] = _own_peak()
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
            program.wait()
            stop.set()

        readers = [_thread(read_output, program.stdout), _thread(read_errors, program.stderr)]
        waiter = _thread(wait)
        if request["limits"]:
            if passed := _watch(meter, stop, request["clock"], *request["limits"]):
                outcome["end"] = passed
        elif not stop.wait(request["clock"]):
            outcome["end"] = "timed out"
        if sys.platform == "win32":
            program.kill()
        self._end_group()
        waiter.join()
        self._end_descendants()
        with self._starting:  # if `quit` reaped the program, its exit code is unknown: no answer
            outcome["code"] = program.returncode
        meter.finish(outcome["unseen"])
        outcome["seconds"], outcome["memory"] = meter.seconds, meter.memory
        outcome["names"] = meter.names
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


class Meter:
    """What one run has used, from the kernel's records and from a look at every tick.

    The kernel forgets the children of a process that ignores SIGCHLD. So each process's own time
    is kept as it was last seen. What they used between two looks is unknown, so their parent is
    charged for each tick in which it has waited anew.
    """

    def __init__(self) -> None:
        self.seconds = self.asleep = 0.0
        self.memory = 0
        self.names: set[str] = set()
        self._earlier_seconds, self._earlier_peak = _reaped()
        self._seen: dict[psutil.Process, float] = {}
        self._waits: dict[psutil.Process, int] = {}
        self._charged = 0.0
        self._last_sum = 0

    def look(self) -> None:
        processes = psutil.Process().children(recursive=True)  # parents first: none counts twice
        shared = len(processes) > 1 and sys.platform == "linux"
        recorded, sizes, awake = 0.0, [0], False
        for process in processes:
            with suppress(psutil.Error, OSError):
                times = process.cpu_times()
                recorded += sum(times[:4])
                self._seen[process] = times.user + times.system
                self.names.add(process.name())
                sizes.append(
                    process.memory_full_info().pss if shared else process.memory_info().rss
                )
                if _ignores_children(process):
                    self._charge(process)
                awake = awake or _is_awake(process)
        used = max(recorded, sum(self._seen.values()) + self._charged)
        if not awake and used < self.seconds + _TICK / 50:
            self.asleep += _TICK
        self.seconds = max(self.seconds, used)
        # A sum must be seen twice: between vfork and exec, two processes report the same pages.
        self.memory = max(self.memory, *sizes, min(self._last_sum, sum(sizes)))
        self._last_sum = sum(sizes)

    def finish(self, unseen: int) -> None:
        """Add the kernel's records, once every process has ended.

        It keeps one peak for all runs, and a child's starts from ours, which is below `unseen`.
        """
        seconds, peak = _reaped()
        self.seconds = max(self.seconds, seconds - self._earlier_seconds)
        if peak > max(self._earlier_peak, unseen):
            self.memory = max(self.memory, peak)

    def _charge(self, parent: psutil.Process) -> None:
        waits = parent.num_ctx_switches().voluntary
        if waits > self._waits.get(parent, waits):
            self._charged += _TICK
        self._waits[parent] = waits


def _watch(
    meter: Meter, stop: threading.Event, clock: float, seconds: float, memory: int
) -> Literal["over a limit", "idle", "timed out"] | None:
    """Measure the program until it stops or passes a limit.

    A hung program uses no CPU time, so the ticks that it sleeps through are limited too. Waiting
    for a core or a disk is not sleep, so a busy machine fails no program.
    """
    deadline = time.monotonic() + clock
    while not stop.wait(_TICK):
        meter.look()
        if meter.seconds > seconds or meter.memory > memory:
            return "over a limit"
        if meter.asleep > max(seconds, 1):
            return "idle"
        if time.monotonic() > deadline:
            return "timed out"
    return None


def _is_awake(process: psutil.Process) -> bool:
    """Whether it is known to run, or to wait for a core or a disk."""
    if psutil.Process().status() == psutil.STATUS_RUNNING:
        return False  # our first thread sleeps, so this system calls everything running: macOS does
    threads = [process]
    if sys.platform == "linux":  # where a process's status is only that of its first thread
        threads = [psutil.Process(thread.id) for thread in process.threads()]
    return any(t.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP) for t in threads)


def _ignores_children(process: psutil.Process) -> bool:
    if sys.platform != "linux":
        return False
    ignored = int(_status(process.pid, b"SigIgn"), 16)
    return bool(ignored & (1 << (signal.SIGCHLD - 1)))


def _reaped() -> tuple[float, int]:
    """The CPU time of all the children that have ended, and the highest peak among them."""
    if sys.platform == "win32":
        return 0, 0
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * _RSS_UNIT


def _own_peak() -> int:
    """In bytes, with a margin for the kernel's rough count."""
    if sys.platform == "win32":
        return 0
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    if sys.platform == "linux":  # where that starts from our owner's
        peak = int(_status(os.getpid(), b"VmHWM"))
    return peak * _RSS_UNIT + 2**21


def _status(pid: int, key: bytes) -> bytes:
    with open(f"/proc/{pid}/status", "rb") as lines:
        return next(line.split()[1] for line in lines if line.startswith(key))


def _set_stack(wanted: int) -> int | None:
    """Set the stack that programs inherit. Give its size if the system allows only less."""
    if sys.platform == "win32":  # where the linker sets it
        return None
    wanted = min(wanted, psutil.virtual_memory().total // 2)  # each thread reserves as much
    _, hard = resource.getrlimit(resource.RLIMIT_STACK)
    allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    with suppress(ValueError):  # some builds for macOS may not change it
        resource.setrlimit(resource.RLIMIT_STACK, (allowed, hard))
    stack, _ = resource.getrlimit(resource.RLIMIT_STACK)
    return stack if 0 < stack < wanted else None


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
    if sys.platform != "win32":
        # Both are inherited. Where SIGCHLD is ignored, the kernel keeps no exit code and no time.
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_SETMASK, [])
    supervisor = Supervisor(int(sys.argv[1]))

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
