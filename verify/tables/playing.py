"""Playing cases with the user's function as Python runs it. That defines every answer."""

import reprlib
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from stonefield.models import InputError
from stonefield.models.errors import Message
from stonefield.models.tables import LOST, Case, TableProblem
from stonefield.models.tables.functions import uncompiled
from stonefield.models.tables.memory import Memory
from stonefield.verify.tables.view import Misuse, TableView

WON = 0  # the cost of a case for which the function returns True

_OURS = str(Path(__file__).parents[2])


class Player:
    """Gives the function a table whose entries come from `read`."""

    def __init__(self, problem: TableProblem, costs: bool, read: Callable[[int], int]) -> None:
        self.problem, self.costs = problem, costs
        self.play = uncompiled(problem.play)
        self.raised: list[BaseException] = []
        self.table = TableView(problem.sizes.shape, read, self.raised)

    def cost(self, number: int) -> int:
        """The cost of the case with this number: `WON` or `LOST`, unless there are `costs`."""
        case = self.problem.cases[number]
        try:
            result = self.result(case)
        except (Exception, Misuse) as error:
            cause = error if isinstance(error, Message) else f"{type(error).__name__}: {error}"
            message = "in the case {case}{place}: {cause}"
            raise InputError(message, case=case, place=_place(error), cause=str(cause)) from error
        truth = isinstance(result, bool | np.bool_)
        if truth and not self.costs:
            return WON if result else LOST
        if self.costs and not truth and _is_cost(result):
            return int(result)
        shown = "LOST" if _is_cost(result) and result == LOST else reprlib.repr(result)
        raise InputError(
            "in the case {case} the function returns {result}. {rule}",
            case=case,
            result=shown,
            rule=rule_for_results(self.costs),
        )

    def result(self, case: Case) -> Any:
        """What the table raises ends the play, even if the function catches it."""
        self.raised.clear()
        try:
            return self.play(self.table, case, Memory.zeros(self.problem.memory))
        finally:
            if self.raised:
                raise self.raised[0]


def rule_for_results(costs: bool) -> str:
    if costs:
        return (
            "best_solution needs LOST or a cost, which is an integer between -2**62 and 2**62, "
            "and never True or False"
        )
    return "find_solution and count_solutions need True or False, and costs need best_solution"


def inconsistent(problem: TableProblem, number: int) -> InputError:
    return InputError(
        "in the case {case} the function did not do the same twice with the same table. It must "
        "depend on nothing but the table and the case, and keep nothing between calls",
        case=problem.cases[number],
    )


def _is_cost(result: Any) -> bool:
    return isinstance(result, int | np.integer) and -LOST < int(result) <= LOST


def _place(error: BaseException) -> str:
    """The innermost line that is the user's."""
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [f for f in frames if not f.filename.startswith(_OURS)]
    own = [f for f in theirs if "-packages" not in f.filename] or theirs
    return f", at line {own[-1].lineno} of {own[-1].filename}" if own else ""
