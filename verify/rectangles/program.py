"""A user's solution as a solver: a program in any language, or a Python function."""

import operator
import os
import pickle
import re
import shlex
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Self

from ...models import InputError
from ...models.rectangles import Point, PointSet, format_points
from ..programs import supervisor
from .compare import Fault, NoAnswer

Function = Callable[[list[Point]], Iterable[int]]

MAX_SECONDS = 86_400
_INTEGER = re.compile(r"[+-]?[0-9]{1,40}")


class Program:
    """Runs a command once for each set, without a shell. Several threads may call it at once.

    Leaving the `with` block ends every run, and returns once all their processes are gone.
    """

    def __init__(self, command: str | Sequence[str], seconds: float) -> None:
        self.command, self.seconds = _arguments(command), seconds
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

    def __call__(self, points: PointSet) -> list[int]:
        max_bytes = 2**16 + 64 * len(points)
        outcome = self._run(format_points(points).encode(), max_bytes)
        errors = outcome["errors"].decode(errors="replace")
        if outcome["end"] == "not started":
            raise InputError(_cannot_start(self.command[0], errors))
        if outcome["end"] == "timed out":
            raise NoAnswer(Fault.TIME_OUT, f"It was still running after {self.seconds:g} s.")
        if outcome["end"] == "flooded":
            raise NoAnswer(Fault.MALFORMED_OUTPUT, f"It printed more than {max_bytes:,} bytes.")
        if outcome["code"]:
            raise NoAnswer(Fault.CRASH, _exit_cause(outcome["code"]) + _last_lines(errors))
        return _parse_answers(outcome["output"], len(points))

    def _run(self, data: bytes, max_bytes: int) -> supervisor.Execution:
        with self._lock:
            if self._closed:
                raise RuntimeError("the program was called after it was closed")
            process = self._idle.pop() if self._idle else self._start_supervisor()
        assert process.stdin and process.stdout
        try:
            pickle.dump((self.command, data, self.seconds, max_bytes), process.stdin)
            process.stdin.flush()
            outcome: supervisor.Execution = pickle.load(process.stdout)
        except (BrokenPipeError, EOFError) as error:
            raise RuntimeError("the process that watches the program has ended") from error
        self._idle.append(process)
        return outcome

    def _start_supervisor(self) -> "subprocess.Popen[bytes]":
        """In a session of its own, so that what ends our process group leaves it to clean up."""
        script, pipe = [sys.executable, "-P", supervisor.__file__], subprocess.PIPE
        process = subprocess.Popen(script, stdin=pipe, stdout=pipe, start_new_session=True)
        self._supervisors.append(process)
        return process


def guarded(function: Function) -> Callable[[PointSet], list[int]]:
    """A user's function as a solver whose exceptions are crashes."""

    def solve(points: PointSet) -> list[int]:
        try:
            result = function(list(points))
            result = list(result) if isinstance(result, Iterable) else result
        except (Exception, SystemExit) as error:
            lines = "".join(traceback.format_exception(error))
            raise NoAnswer(Fault.CRASH, "It raised an exception." + _last_lines(lines)) from None
        try:
            answers = list(map(operator.index, result))
        except TypeError:
            detail = _printable(f"It returned {result!r:.60}, which is not a list of integers.")
            raise NoAnswer(Fault.MALFORMED_OUTPUT, detail) from None
        return _one_for_each(answers, len(points))

    return solve


def _arguments(command: str | Sequence[str]) -> list[str]:
    if isinstance(command, str):
        try:  # a backslash separates folders on Windows
            command = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
        except ValueError as error:
            raise InputError(f"cannot read --solver {command!r}: {str(error).lower()}") from None
    arguments = [os.fspath(argument) for argument in command]
    if not arguments or not arguments[0] or "\0" in "".join(arguments):
        raise InputError('--solver needs a command, such as "./a.out" or "python3 solution.py"')
    return arguments


def _cannot_start(name: str, cause: str) -> str:
    message = f"cannot run --solver {name!r}: {cause}"
    if os.path.isfile(name) and not os.access(name, os.X_OK):
        return f'{message}. Compile it, or name its interpreter, as in "python3 solution.py"'
    if os.path.isfile(name) and not os.path.dirname(name):
        return f"{message}. For the file in this folder, write {'./' + name!r}"
    return message


def _parse_answers(output: bytes, count: int) -> list[int]:
    words = output.decode("utf-8-sig", errors="replace").split()
    for number, word in enumerate(words, 1):
        if not _INTEGER.fullmatch(word):
            detail = f"Word {number} of its output is {word[:50]!r}, which is not a count."
            raise NoAnswer(Fault.MALFORMED_OUTPUT, detail)
    return _one_for_each(list(map(int, words)), count)


def _one_for_each(answers: list[int], count: int) -> list[int]:
    if len(answers) != count:
        detail = f"It should give one number for each point: {count}, not {len(answers)}."
        raise NoAnswer(Fault.MALFORMED_OUTPUT, detail)
    return answers


def _exit_cause(code: int) -> str:
    with suppress(ValueError):
        return f"It was ended by {signal.Signals(-code).name}."
    return f"It ended with exit code {code}."


def _last_lines(errors: str) -> str:
    lines = [f"\n  | {_printable(line[:200])}" for line in errors.strip().splitlines()[-8:]]
    return " Its last messages:" * bool(lines) + "".join(lines)


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text.expandtabs(4))
