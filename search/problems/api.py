"""The way in for a user's own problem: a `TableProblem`, or an object with `expand`."""

import copy
import pickle
from os import PathLike
from typing import Any, Unpack, overload

from stonefield.models import InputError
from stonefield.models.tables import TableProblem
from stonefield.search.backtrack import Choice, Problem
from stonefield.search.problems.identity import name_of
from stonefield.search.problems.job import ProblemJob
from stonefield.search.problems.results import Counted, Found
from stonefield.search.problems.resuming import check_same, saved_name
from stonefield.search.runs import RunOptions
from stonefield.search.runs.folder import RunFolder
from stonefield.search.runs.job import JobFormat
from stonefield.search.runs.runner import drive
from stonefield.search.tables.api import ask
from stonefield.search.tables.question import Goal
from stonefield.search.tables.results import CountedTables, FoundTable

File = str | PathLike[str]


@overload
def find_solution(
    problem: TableProblem,
    *,
    certificate: File | None = None,
    replay_time: float | None = None,
    **options: Unpack[RunOptions],
) -> FoundTable: ...
@overload
def find_solution(problem: Problem[Choice], **options: Unpack[RunOptions]) -> Found[Choice]: ...
def find_solution(
    problem: TableProblem | Problem[Any],
    *,
    certificate: File | None = None,
    replay_time: float | None = None,
    **options: Unpack[RunOptions],
) -> FoundTable | Found[Any]:
    """Search depth first, for a solution or until the problem is exhausted.

    If a table problem is impossible, its proof is written to the file `certificate`. A table is
    replayed uncompiled on every case, or on as many as `replay_time` seconds allow.
    """
    if isinstance(problem, TableProblem):
        return ask(problem, Goal.FIND, options, certificate, replay_time)
    if certificate is not None or replay_time is not None:
        raise InputError("`certificate` and `replay_time` are only for a TableProblem")
    return _run(problem, False, options)


@overload
def count_solutions(problem: TableProblem, **options: Unpack[RunOptions]) -> CountedTables: ...
@overload
def count_solutions(problem: Problem[Any], **options: Unpack[RunOptions]) -> Counted: ...
def count_solutions(
    problem: TableProblem | Problem[Any], **options: Unpack[RunOptions]
) -> CountedTables | Counted:
    """Count the tables that win every case, or the prefixes for which `is_solution` holds."""
    if isinstance(problem, TableProblem):
        return ask(problem, Goal.COUNT, options)
    return _run(problem, True, options)


def best_solution(
    problem: TableProblem,
    *,
    certificate: File | None = None,
    replay_time: float | None = None,
    **options: Unpack[RunOptions],
) -> FoundTable:
    """Find the table whose highest cost over the cases is least.

    If it is optimal, or none wins, the proof is written to the file `certificate`. `replay_time` is
    as for `find_solution`.
    """
    if not isinstance(problem, TableProblem):
        raise InputError("best_solution needs a TableProblem, not {problem!r}", problem=problem)
    return ask(problem, Goal.BEST, options, certificate, replay_time)


def _run(problem: Problem[Any], counting: bool, options: RunOptions) -> Any:
    for method in ("is_solution", "expand"):
        if not callable(getattr(problem, method, None)) or isinstance(problem, type):
            message = "a problem is an object with a method `{method}`, not {problem!r}"
            raise InputError(message, method=method, problem=problem)
    try:  # the search works on copies, so that a cache in them never changes the user's own
        problem = copy.deepcopy(problem)
    except (TypeError, pickle.PicklingError) as error:
        raise InputError("the problem cannot be copied to workers: {cause}", cause=error) from None
    folder = None if (path := options.get("run")) is None else RunFolder(path)
    name = saved_name(problem, folder) or name_of(problem)

    def decode(data: bytes) -> ProblemJob:
        assert folder
        job = ProblemJob(problem, name, counting)
        job.load(data)
        check_same(job, folder)
        return job

    storage = JobFormat(("problem",), ProblemJob.dump, decode)
    return drive(ProblemJob(problem, name, counting), storage, options)
