"""A safe way to ask CP-SAT for solutions, for any model.

Left to itself the solver swallows Ctrl-C, takes every core, and hands out zeros after INFEASIBLE.
Here it runs in a thread, on one core with a fixed seed, and only real solutions come back.
Take `cp_model` from here too: where OR-Tools is missing, importing this file says so.
"""

import atexit
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any

from stonefield.models import InputError
from stonefield.verify.runtime.workers import NAP_SECONDS, awaited

try:
    from ortools.sat.python import cp_model as cp_model
except ModuleNotFoundError as error:
    raise InputError(
        "CP-SAT needs the package ortools, which cannot be imported ({cause}). It has no build "
        "for Python 3.15 or for Windows on Arm; every other engine works without it",
        cause=error,
    ) from None

_running: set[cp_model.CpSolver] = set()


@dataclass(frozen=True)
class Enumeration:
    """Solutions as values of the asked variables. `complete` is the solver's word that there are
    no others: a second opinion, not a proof."""

    solutions: list[tuple[int, ...]]
    complete: bool


def enumerate_solutions(
    model: cp_model.CpModel,
    variables: Sequence[cp_model.IntVar],
    *,
    limit: int | None = None,
    seed: int = 0,
    **parameters: Any,
) -> Enumeration:
    """Up to `limit` solutions of `model`. `parameters` go to the solver.

    Solutions that differ only outside `variables` are returned once each, so they look repeated.
    """
    solver = cp_model.CpSolver()
    settings = {
        "catch_sigint_signal": False,
        "enumerate_all_solutions": limit != 1,
        "num_workers": 1,
        "random_seed": seed % 2**31,
        **parameters,
    }
    for name, value in settings.items():
        setattr(solver.parameters, name, value)
    collector = _Collector(variables, limit)
    status = _solve_interruptibly(solver, model, collector)
    if status == cp_model.MODEL_INVALID:
        raise ValueError(f"CP-SAT refused the model: {model.validate()}")
    finished = status in (cp_model.OPTIMAL, cp_model.INFEASIBLE)
    return Enumeration(collector.solutions, finished and len(collector.solutions) != limit)


class _Collector(cp_model.CpSolverSolutionCallback):
    def __init__(self, variables: Sequence[cp_model.IntVar], limit: int | None) -> None:
        super().__init__()
        self.variables, self.limit = variables, limit
        self.solutions: list[tuple[int, ...]] = []

    def on_solution_callback(self) -> None:
        if len(self.solutions) != self.limit:
            self.solutions.append(tuple(map(self.value, self.variables)))
        if len(self.solutions) == self.limit:
            self.stop_search()


def _solve_interruptibly(
    solver: cp_model.CpSolver, model: cp_model.CpModel, collector: _Collector
) -> Any:
    """Solve off the main thread, which stays free to take Ctrl-C and stop the solver."""
    _running.add(solver)
    try:
        if threading.current_thread() is not threading.main_thread():
            return solver.solve(model, collector)
        with ThreadPoolExecutor(1) as pool:
            future = pool.submit(solver.solve, model, collector)
            try:
                return awaited(future)
            finally:
                while not future.done():  # a stop sent before the search starts is lost
                    solver.stop_search()
                    wait([future], NAP_SECONDS)
    finally:
        _running.discard(solver)


@atexit.register
def _stop_abandoned_solvers() -> None:
    """A solver that is still running in a daemon thread would abort the exiting interpreter."""
    while _running:
        for solver in list(_running):
            solver.stop_search()
        time.sleep(NAP_SECONDS)
