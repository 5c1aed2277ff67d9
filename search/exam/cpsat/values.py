"""The qualifying values according to CP-SAT."""

from collections.abc import Sequence
from contextlib import suppress

from stonefield.models.exam.classes import Class
from stonefield.models.exam.game import TooLarge
from stonefield.models.exam.task import Task, Values
from stonefield.search.cpsat import cp_model, enumerate_solutions
from stonefield.search.exam.cpsat.circuit import Circuit, Unsupported
from stonefield.search.exam.cpsat.tabulated import Tabulated
from stonefield.search.exam.cpsat.unrolled import Unrolled
from stonefield.search.exam.ranges.scan import Box
from stonefield.search.exam.tuning import CPSAT


def cpsat_values(task: Task, wanted: Class, box: Box) -> list[Values]:
    """From the unrolled model where that can state the question, else from the tabulated one."""
    if task.machine is not None:
        with suppress(Unsupported):
            tree = Unrolled(task.machine, task.game, wanted, box)
            return _solutions(tree.circuit, tree.unknowns)
    return tabulated_values(task, wanted, box)


def tabulated_values(task: Task, wanted: Class, box: Box) -> list[Values]:
    table = Tabulated(task, wanted, box)
    return [table.values[index] for (index,) in _solutions(table.circuit, [table.choice])]


def _solutions(circuit: Circuit, variables: Sequence[cp_model.IntVar]) -> list[Values]:
    found = enumerate_solutions(
        circuit.model,
        variables,
        limit=CPSAT.solutions,
        cp_model_presolve=False,  # propagation alone decides these models, and far sooner
        linearization_level=0,
    )
    if not found.complete:
        raise TooLarge("the CP-SAT engine lists fewer than {limit:,} values", limit=CPSAT.solutions)
    return sorted(set(found.solutions))
