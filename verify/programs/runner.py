"""Running a user's program on an input, and naming the way in which it failed."""

import codecs
import os
import pickle
import re
import shlex
import signal
import subprocess
import sys
import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

from stonefield.models import InputError
from stonefield.verify.programs import supervisor
from stonefield.verify.programs.judgement import MEGABYTE, RECTANGLE_LIMITS, Fault, Limits, NoAnswer

_INTEGER = re.compile(rb"0|-?[1-9][0-9]{0,39}")
_REFUSED_MEMORY = re.compile(r"MemoryError\b|\bstd::bad_alloc\b")  # Python, Java and C++
_JVM_MEGABYTES = 48  # what Java takes besides its heap


class Runner:
    """Runs a command once for each input, without a shell. Several threads may call it at once.

    `limit` is a contest's limits, or only seconds by the clock. Leaving the `with` block ends
    every run, and returns once all their processes are gone. As on a judge, the stack may fill
    the memory limit. Without one, it is as large as in the rectangle contest.
    """

    def __init__(self, command: str | Sequence[str], limit: Limits | float) -> None:
        self.command, self.limit = _arguments(command), limit
        self.seconds = self.megabytes = 0.0
        self._memory_limit = (limit if isinstance(limit, Limits) else RECTANGLE_LIMITS).megabytes
        self._supervisors: list[subprocess.Popen[bytes]] = []
        self._idle: list[subprocess.Popen[bytes]] = []
        self._lock = threading.Lock()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._closed = True
        for process in self._supervisors:
            assert process.stdin
            with suppress(OSError):
                process.stdin.close()
        for process in self._supervisors:
            assert process.stdout
            process.wait()
            process.stdout.close()

    @property
    def used(self) -> tuple[float, float | None]:
        """The most seconds and megabytes of one run. No memory is seen of a small, quick one."""
        return self.seconds, self.megabytes or None

    def output(self, text: str, values: int) -> bytes:
        """What the program prints on the input `text`, which should be `values` numbers.

        A byte-order mark at its start is dropped, as testlib drops it.
        """
        max_bytes = 2**16 + 64 * values
        request = supervisor.Request(
            command=self.command, data=text.encode(), max_bytes=max_bytes, clock=0, limits=None
        )
        if isinstance(self.limit, Limits):
            request["clock"] = 30 * self.limit.seconds + 60  # for what no measurement sees
            request["limits"] = self.limit.seconds, self.limit.megabytes * MEGABYTE
        else:
            request["clock"] = self.limit
        outcome = self._run(request)
        self.seconds = max(self.seconds, outcome["seconds"])
        self.megabytes = max(self.megabytes, outcome["memory"] / MEGABYTE)
        self._require_fair(outcome)
        self._check(request, outcome)
        return outcome["output"].removeprefix(codecs.BOM_UTF8)

    def _require_fair(self, outcome: supervisor.Execution) -> None:
        """Refuse to judge a run that this system could not start, measure or give its due."""
        if outcome["end"] == "not started":
            raise _cannot_start(self.command[0], outcome["errors"].decode(errors="replace"))
        if outcome["unseen"] > self._memory_limit * MEGABYTE:
            raise InputError(
                "--memory-limit {limit} is too small to measure: give {enough} or more",
                limit=self._memory_limit,
                enough=2 ** (outcome["unseen"] // MEGABYTE).bit_length(),
            )
        stack, peak = outcome["short_stack"], max(outcome["memory"], outcome["unseen"])
        if stack and peak >= stack and outcome["code"] == -signal.SIGSEGV:
            raise InputError(
                "the program may have crashed only for want of stack: it is due {limit} MB, "
                "and this system allows {stack} MB. Raise `ulimit -Hs`",
                limit=self._memory_limit,
                stack=stack // MEGABYTE,
            )

    def _check(self, request: supervisor.Request, outcome: supervisor.Execution) -> None:
        """Raise the first fault that applies. Passing a limit comes before how it then ended."""
        errors = outcome["errors"].decode(errors="replace")
        if isinstance(limit := self.limit, Limits):
            if outcome["memory"] > limit.megabytes * MEGABYTE:
                detail = f"It used more than {limit.megabytes} MB."
                if "java" in outcome["names"] or Path(self.command[0]).stem == "java":
                    detail += _java_advice(limit.megabytes)
                raise NoAnswer(Fault.OUT_OF_MEMORY, detail)
            if outcome["end"] == "exited" and outcome["code"] and _REFUSED_MEMORY.search(errors):
                raise NoAnswer(Fault.OUT_OF_MEMORY, "It was refused memory." + last_lines(errors))
            if outcome["seconds"] > limit.seconds:
                detail = f"It used more than {limit.seconds:g} s of CPU time."
                raise NoAnswer(Fault.TIME_OUT, detail)
        if outcome["end"] == "idle":
            raise NoAnswer(Fault.TIME_OUT, "It slept or waited for longer than the limit.")
        if outcome["end"] == "timed out":
            raise NoAnswer(Fault.TIME_OUT, f"It was still running after {request['clock']:g} s.")
        if outcome["end"] == "flooded":
            detail = f"It printed more than {request['max_bytes']:,} bytes."
            raise NoAnswer(Fault.MALFORMED_OUTPUT, detail)
        if outcome["code"]:
            raise NoAnswer(Fault.CRASH, _exit_cause(outcome["code"]) + last_lines(errors))

    def _run(self, request: supervisor.Request) -> supervisor.Execution:
        with self._lock:
            if self._closed:
                raise RuntimeError("the program was called after it was closed")
            process = self._idle.pop() if self._idle else self._start_supervisor()
        assert process.stdin and process.stdout
        try:
            pickle.dump(request, process.stdin)
            process.stdin.flush()
            outcome: supervisor.Execution = pickle.load(process.stdout)
        except (BrokenPipeError, EOFError) as error:
            raise RuntimeError("the process that watches the program has ended") from error
        self._idle.append(process)
        return outcome

    def _start_supervisor(self) -> "subprocess.Popen[bytes]":
        """In a session of its own, so that what ends our process group leaves it to clean up."""
        script = [sys.executable, "-P", supervisor.__file__, str(self._memory_limit * MEGABYTE)]
        pipe = subprocess.PIPE
        # Java takes no notice of the system's stack limit. The user's own options come last.
        java = f"-Xss{min(self._memory_limit, 1024)}m {os.environ.get('JDK_JAVA_OPTIONS', '')}"
        environment = os.environ | {"JDK_JAVA_OPTIONS": java}
        process = subprocess.Popen(
            script, stdin=pipe, stdout=pipe, env=environment, start_new_session=True
        )
        self._supervisors.append(process)
        return process


def _arguments(command: str | Sequence[str]) -> list[str]:
    if isinstance(command, str):
        try:  # a backslash separates folders on Windows
            command = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
        except ValueError as error:
            raise InputError(
                "cannot read --solver {command!r}: {cause}",
                command=command,
                cause=str(error).lower(),
            ) from None
    arguments = [os.fspath(argument) for argument in command]
    if not arguments or not arguments[0] or "\0" in "".join(arguments):
        raise InputError('--solver needs a command, such as "./a.out" or "python3 solution.py"')
    return arguments


def _cannot_start(name: str, cause: str) -> InputError:
    message = "cannot run --solver {name!r}: {cause}"
    if os.path.isfile(name) and not os.access(name, os.X_OK):
        message += '. Compile it, or name its interpreter, as in "python3 solution.py"'
    elif os.path.isfile(name) and not os.path.dirname(name):
        message += ". For the file in this folder, write {path!r}"
    return InputError(message, name=name, cause=cause, path=f"./{name}")


def _java_advice(megabytes: int) -> str:
    heap = max(megabytes - _JVM_MEGABYTES, 8)
    return (
        " Java keeps its garbage unless it is told the limit, so run it as judges do:"
        f" java -XX:+UseSerialGC -Xmx{heap}m"
    )


def integers(words: Iterable[bytes], place: str = "its output") -> list[int]:
    """The words as judges read integers: with no plus sign and no leading zero."""
    values = []
    for number, word in enumerate(words, 1):
        if not _INTEGER.fullmatch(word):
            shown = word[:50].decode(errors="replace")
            detail = f"Word {number} of {place} is {shown!r}, which is not a plain integer."
            raise NoAnswer(Fault.MALFORMED_OUTPUT, detail)
        values.append(int(word))
    return values


def _exit_cause(code: int) -> str:
    with suppress(ValueError):
        return f"It was ended by {signal.Signals(-code).name}."
    return f"It ended with exit code {code}."


def last_lines(errors: str) -> str:
    lines = [f"\n  | {printable(line[:200])}" for line in errors.strip().splitlines()[-8:]]
    return " Its last messages:" + "".join(lines) if lines else ""


def printable(text: str) -> str:
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text.expandtabs(4))
