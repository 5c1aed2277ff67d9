"""What a table problem is made of, by which a run knows it again."""

import sys

from stonefield.search.tables.question import TableQuestion
from stonefield.verify.runtime.digest import digest
from stonefield.verify.tables.reach import Reach

PARTS = {  # in words
    "python": "version of Python",
    "sizes": "list of sizes",
    "cases": "list of cases",
    "fixed": "set of fixed entries",
    "memory": "memory",
    "function": "function, or a value that it names,",
}


def identity(question: TableQuestion) -> dict[str, str]:
    """A digest of each part. Another version of Python has other bytecode, so that comes first."""
    problem, program = question.problem, question.program
    return {
        "python": "{}.{}".format(*sys.version_info),
        "sizes": digest((problem.sizes.shape, problem.sizes.astype("<i8").tobytes())),
        "cases": digest(repr(problem.cases).encode()),
        "fixed": digest(problem.fixed),
        "memory": str(problem.memory),
        "function": Reach(problem.play, program.packages if program else ()).digest,
    }
