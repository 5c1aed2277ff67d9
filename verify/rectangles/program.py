"""A user's solution as a solver: a program in any language, or a Python function."""

import operator
import re
import traceback
from collections.abc import Callable, Iterable

from stonefield.models.rectangles import Point, PointSet, format_points
from stonefield.verify.programs.judgement import Fault, NoAnswer
from stonefield.verify.programs.runner import Runner, integers, last_lines, printable

Function = Callable[[list[Point]], Iterable[int]]

_INTEGER = re.compile(r"[+-]?[0-9]{1,40}")


class Program(Runner):
    """A command as a solver. It may write its numbers loosely, as in `+04`."""

    def __call__(self, points: PointSet) -> list[int]:
        words = self._answer(points).decode(errors="replace").split()
        for number, word in enumerate(words, 1):
            if not _INTEGER.fullmatch(word):
                detail = f"Word {number} of its output is {word[:50]!r}, which is not a count."
                raise NoAnswer(Fault.MALFORMED_OUTPUT, detail)
        return _one_for_each(list(map(int, words)), len(points))

    def exactly(self, points: PointSet) -> list[int]:
        """Its answers as a contest reads them."""
        return _one_for_each(integers(self._answer(points).split()), len(points))

    def _answer(self, points: PointSet) -> bytes:
        return self.output(format_points(points), len(points))


def guarded(function: Function) -> Callable[[PointSet], list[int]]:
    """A user's function as a solver whose exceptions are crashes."""

    def solve(points: PointSet) -> list[int]:
        try:
            result = function(list(points))
            result = list(result) if isinstance(result, Iterable) else result
        except (Exception, SystemExit) as error:
            lines = "".join(traceback.format_exception(error))
            raise NoAnswer(Fault.CRASH, "It raised an exception." + last_lines(lines)) from None
        try:
            answers = list(map(operator.index, result))
        except TypeError:
            detail = printable(f"It returned {result!r:.60}, which is not a list of integers.")
            raise NoAnswer(Fault.MALFORMED_OUTPUT, detail) from None
        return _one_for_each(answers, len(points))

    return solve


def _one_for_each(answers: list[int], count: int) -> list[int]:
    if len(answers) != count:
        detail = f"It should give one number for each point: {count}, not {len(answers)}."
        raise NoAnswer(Fault.MALFORMED_OUTPUT, detail)
    return answers
