"""Solvers against the naive recursion, on seeded random games."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import repeat
from random import Random

from stonefield.models.exam.classes import Class
from stonefield.models.exam.questions import parse_question
from stonefield.models.exam.task import Task, Values
from stonefield.verify.crosscheck import first_disagreement
from stonefield.verify.exam.naive import naive_values
from stonefield.verify.exam.samples import Sample, random_sample

Method = Callable[[Task, Class], list[Values]]


@dataclass(frozen=True)
class Discrepancy:
    """The `command` that asks the question, and what the naive recursion and `solver` said."""

    command: str
    solver: str
    expected: list[Values]
    got: list[Values]


@dataclass(frozen=True)
class Crosscheck:
    """How many `cases` were compared, by which `solvers`, and the first on which they differ."""

    cases: int
    solvers: tuple[str, ...]
    counterexample: Discrepancy | None = None

    @property
    def agree(self) -> bool:
        return self.counterexample is None


def compare(
    engines: Mapping[str, Method],
    cases: int,
    seed: int,
    progress: Callable[[int, int], None] | None = None,
) -> Crosscheck:
    def case(sample: Sample) -> Discrepancy | None:
        task = sample.task()
        wanted = parse_question(sample.question, task).wanted
        assert wanted is not None
        expected = naive_values(task.rules, wanted)
        for name, engine in engines.items():
            if (got := sorted(engine(task, wanted))) != expected:
                return Discrepancy(sample.command, name, expected, got)
        return None

    samples = map(random_sample, repeat(Random(seed), cases))
    found = first_disagreement(case, samples, lambda n, _: progress and progress(n, cases))
    compared, counterexample = found or (cases, None)
    return Crosscheck(compared, ("naive", *engines), counterexample)
