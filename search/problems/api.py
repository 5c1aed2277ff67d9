"""Finding or counting the solutions of a user's own problem."""

import copy
import pickle
from typing import Any, Unpack

from stonefield.models import InputError
from stonefield.search.backtrack import Choice, Problem
from stonefield.search.problems.identity import name_of
from stonefield.search.problems.job import ProblemJob
from stonefield.search.problems.results import Counted, Found
from stonefield.search.problems.resuming import check_same, saved_name
from stonefield.search.runs import RunOptions
from stonefield.search.runs.folder import RunFolder
from stonefield.search.runs.job import JobFormat
from stonefield.search.runs.runner import drive


def find_solution(problem: Problem[Choice], **options: Unpack[RunOptions]) -> Found[Choice]:
    """Search `problem` depth first, for a solution or until it is exhausted."""
    return _run(problem, False, options)


def count_solutions(problem: Problem[Any], **options: Unpack[RunOptions]) -> Counted:
    """Count the prefixes for which `problem.is_solution` holds."""
    return _run(problem, True, options)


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
