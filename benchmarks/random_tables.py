"""Seeded random table problems, and holding every tier of the search to brute force on them."""

import itertools
import logging
import math
import random
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from stonefield.models import InputError
from stonefield.search import (
    LOST,
    TableProblem,
    best_solution,
    check_proof,
    count_solutions,
    find_solution,
)
from stonefield.search.runs import local, runner
from stonefield.search.tables import api
from stonefield.search.tables.tuning import TUNING

MEMORY = 5
NAMES = {
    "np": np,
    "math": math,
    "product": itertools.product,
    "LOST": LOST,
    "WIDE": np.array([[3, -1, 0], [2, 7, -5]]),
    "BYTES": np.array([0, 200, 3], np.uint8),
    "SHORTS": np.array([-3, 5, 1], np.int16),
    "FLAGS": np.array([True, False, True]),
    "STEPS": ((0, 1), (1, 0), (-1, 2)),
    "LISTS": [[1], [], [2, 0, 4]],
    "SOME": {1, 4, 5},
}
VARIANTS: list[dict[str, Any]] = [  # of machine code, which only large problems would come to
    *({}, {}, {"guess_after_steps": 0, "slice_steps": 3}, {"most_snapshot_bytes": 0}),
    *({"levels": (256,)}, {"rooms": (4, 16)}, {"opening_steps": 20}, {"most_unrolled_turns": 0}),
]
HELPERS = """
def mix(x, y=2, *, z=1):
    if x > y:
        return x - y
    return x * z + y
def differ(table, x, y):
    if table[x % ROWS, 0] == table[y % ROWS, 1]:
        return False
    return True
def first(memory, x):
    for at, each in enumerate(memory):
        if each == x:
            return at
    return None
def upto(x):
    for k in range(x % 3):
        yield k, x - k
def bump(part, x):
    part[-1] += x % 3
"""


class Writer:
    """A `tame` function has mostly reads and guards, which is where cones matter. The others also
    overflow, divide by zero and go outside the memory."""

    def __init__(self, seed: int) -> None:
        self.chance = chance = random.Random(seed)
        self.costs, self.tame = seed % 3 == 0, chance.random() < 0.5
        self.numpy, self.risky = chance.random() < 0.5, chance.random() < 0.3
        self.lose = "return LOST" if self.costs else "return False"

    def pick(self, *forms: str) -> str:
        """One of them, with a new piece for each `{...}`."""
        head, *rest = self.chance.choice(forms).split("{")
        pieces = (piece.partition("}") for piece in rest)
        return head + "".join(getattr(self, name)() + tail for name, _, tail in pieces)

    def var(self) -> str:
        return self.chance.choice("abc")

    def small(self) -> str:
        return str(self.chance.randrange(-1, 3))

    def atom(self) -> str:
        return self.pick("{var}", "{var}", "{var}", "p", "q", "memory[{small}]", "1", "2", "{read}")

    def read(self) -> str:
        return self.pick(
            *["table[{small} % ROWS, {small} % 2]"] * 3,
            "table[p % ROWS][q % 2]",
            "table[{var} % ROWS, {var} & 1]",
            "table[({var} + p) % ROWS, 1]",
        )

    def num(self) -> str:
        forms = ["{atom}", "({atom} + {atom})", "({atom} * {atom} - 1)", "({atom} ^ {atom})"]
        if self.tame and self.chance.random() < 0.9:
            return self.pick(*forms)
        forms += [
            *("({atom} // -2)", "({atom} % -3)", "({atom} // ({atom} % 3 + 1))", "-{atom}"),
            *("({atom} << {atom} % 4)", "({atom} >> {atom} % 70)", "(~{atom} & {atom} | {atom})"),
            *("abs({atom})", "min({atom}, {atom})", "max({atom}, 1, {atom})", "int({test})"),
            *("({atom} if {test} else {atom})", "({atom} or {atom})", "({atom} ** 2)"),
            *("mix({atom})", "mix({atom}, z={atom})", "mix(*case)", "inner({atom})"),
            *("memory[{atom} % 10 - 5]", "memory[1:{atom}].sum()", "len(memory[{atom}:])"),
            *("STEPS[{atom} % 3][1]", "len(LISTS[{atom} % 3])", "(a, b, 3)[{atom} % 3]"),
            *("sum(k * {atom} for k in LISTS[{atom} % 3])", "max(table[{atom} % ROWS])"),
            *("sum(row)", "row[{atom} % len(row)]", "row.count({atom})", "divmod({atom}, 3)[0]"),
            *("(first(memory, {atom}) or 0)", "int({atom}).bit_count()", "case[{atom} % 2]"),
            *("sorted([{atom}, a, b])[1]", "math.gcd({atom}, {atom})", "sum(map(mix, row))"),
            "sum(max(each) for each in zip(row, table[0], memory))",
            "next((k for k in range(ROWS) if table[k, 1] == {atom}), -1)",
            "sum(x * y for x, y in product(table[1], range({atom} % 3)))",
        ]
        if self.numpy:
            forms += ["WIDE[{atom} % 2, {atom} % 3]", "(BYTES[{atom} % 3] * 2)"]
            forms += ["np.int16({atom})", "np.sum(memory[1:])", "np.array(row, np.int64).max()"]
            forms += ["SHORTS[{atom} % 3]", "(FLAGS[{atom} % 3] + 1)", "grid[{atom} % 2][-1]"]
            forms += ["grid[{atom} % 2 :].sum()", "int(memory[1:].any())", "grid.copy()[1, 1]"]
        if self.risky:
            forms += ["({atom} // {atom})", "(7 % {atom})", "(1 << {atom})", "memory[{atom}]"]
            forms += ["({atom} * (1 << 62))", "({atom} << 63)", "(3 ** (40 + {atom} % 2))"]
            forms += ["row.index({atom})", "({atom} + 9223372036854775806)", "table[{atom}, 0]"]
        return self.pick(*forms)

    def test(self) -> str:
        forms = ["{num} % 3 == {num} % 4", "{num} == {num}", "{num} < {num}", "{num} > 2"]
        if self.tame and self.chance.random() < 0.9:
            return self.pick(*forms)
        forms += ["not {num}", "0 <= {num} < {num}", "({test} or {test})", "{num} in (0, 2)"]
        forms += ["{num} not in SOME", "({atom}, {atom}) in STEPS", "(a, b) != ({atom}, {atom})"]
        forms += ["any(each > {atom} for each in memory[:3])", "differ(table, {atom}, {atom})"]
        forms += ["all(table[k, 0] != {atom} for k in range(ROWS))", "first(row, {atom}) is None"]
        return self.pick(*forms)

    def statement(self, depth: int, in_loop: bool) -> list[str]:
        forms = [
            *["{var} = {read}"] * 4,
            *("{var} = {num} % 7", "a, b = b, {num} % 5", "memory[{small}] = {num}"),
            *("memory[{atom} % 5] = {num} % 5", "memory[{small}] += {atom}", "{var} = {num}"),
            *[f"if {{test}} and {{test}}:\n    {self.lose}"] * 3,
            f"if p % 3 == {{small}} and not differ(table, {{atom}}, {{atom}}):\n    {self.lose}",
        ]
        if not self.tame:
            forms += ["row = [each + {atom} for each in row[:3]]", "row.append(int({atom}))"]
            forms += ["row[{small} % 1] = int({num})", "row = [int({atom})] * ({atom} % 20 + 1)"]
            forms += ["bump(memory[:3], {atom})", "memory[1:4] = memory[:3]", "memory[{atom}:] = b"]
            forms += ["a, c = table[{atom} % ROWS]", "a, b = STEPS[{atom} % 3]"]
            forms += ["if {test} and {test}:\n    return {result}", "memory[0] = {test}"]
            forms += ["row += [int({atom}), 1]", "memory[1:].reshape(2, 2)[{atom} % 2, 0] = {atom}"]
            forms += ["old = memory[:2].copy()\nmemory[1] = a\nb = old[1] + memory[0]"]
            forms += ["if len(row) > 1:\n    c = row.pop()", "if row[1:]:\n    c = row.pop(0)"]
        if self.numpy and not self.tame:
            forms += ["grid[{atom} % 2, 1] = {num} % 9", "grid[{atom} % 2] = {atom} % 4"]
        if in_loop:
            forms += ["if {test}:\n    break", "if {test}:\n    continue"]
        if not depth or self.chance.random() < 0.75:
            return self.pick(*forms).split("\n")
        heads = ["if {test}:", "if {test}:", "for {var} in range({num} % 3):", "for _ in range(2):"]
        if not self.tame:
            heads += ["for a, b in upto({atom}):", "for c in reversed(range({atom} % 3, 4, 2)):"]
            heads += ["for a, c in zip(memory, table[0]):", "for b in range(2, 0, -1 - p % 2):"]
            heads += [f"n{depth} = {{num}} % 3\nwhile n{depth} > 0:\n    n{depth} -= 1"]
        head = self.pick(*heads)
        lines = [*head.split("\n"), *self.block(depth - 1, in_loop or not head.startswith("if"))]
        if self.chance.random() < 0.3:
            lines += ["else:", *self.block(depth - 1, in_loop)]
        return lines

    def block(self, depth: int, in_loop: bool) -> list[str]:
        count = self.chance.randint(1, 3) + 3 * (depth == 2)
        return [f"    {line}" for _ in range(count) for line in self.statement(depth, in_loop)]

    def result(self) -> str:
        if self.costs:
            return self.pick("int({num} - {num})", "int({num} % 11)")
        return self.pick("bool({test} or {test} or {test})", "{num} % 5 != 1")

    def source(self) -> str:
        start = ["p, q = case", "a = b = c = 0", "row = [0, p]"]
        if self.numpy:
            start.append("grid = np.zeros((2, 2), np.int32)")
        start += ["def inner(x):", "    return x + q * a"]
        lines = [f"    {line}" for line in start] + self.block(2, False)
        body = "\n".join(lines)
        return f"{HELPERS}\ndef play(table, case, memory):\n{body}\n    return {self.result()}\n"


def problem_of(seed: int) -> tuple[TableProblem, bool, str]:
    """With whether it has costs, and its function's source."""
    writer = Writer(seed)
    chance, source = writer.chance, writer.source()
    rows = chance.choice((2, 3, 3))
    names = {**NAMES, "ROWS": rows}
    exec(source, names)  # noqa: S102
    sizes = [[chance.choice((1, 2, 2, 2, 3, 3, 4)) for _ in range(2)] for _ in range(rows)]
    cases = [(chance.randrange(5), chance.randrange(3)) for _ in range(chance.choice((1, 3, 14)))]
    fixed = {(0, 1): sizes[0][1] - 1} if chance.random() < 0.2 else {}
    return TableProblem(names["play"], sizes, cases, fixed, MEMORY), writer.costs, source


class _Table:
    """For the brute force. It notes what is read."""

    def __init__(self, values: dict[Any, int], read: set[Any], row: tuple[int, ...] = ()) -> None:
        self.values, self.read, self.row = values, read, row

    def __getitem__(self, index: Any) -> Any:
        index = (*self.row, *index) if isinstance(index, tuple) else (*self.row, index)
        if len(index) == 1:
            return _Table(self.values, self.read, index)
        self.read.add(index)
        return self.values[index]

    def __iter__(self) -> Iterator[int]:
        return (self[column] for column in range(2))


class _Memory(np.ndarray):
    def __setitem__(self, index: Any, value: Any) -> None:
        super().__setitem__(index, value if isinstance(value, np.ndarray) else int(value))

    def sum(self, **_: Any) -> int:  # type: ignore[override]
        return sum(self)

    def any(self) -> np.bool_:  # type: ignore[override]
        return np.bool_(any(self))


def brute_force(problem: TableProblem, costs: bool) -> tuple[dict[Any, int], int, bool]:
    """The worst cost of each winning table, how many differ where read, and whether any raises."""
    indices = list(np.ndindex(problem.sizes.shape))
    options = [
        [problem.fixed[i]] if i in problem.fixed else range(problem.sizes[i]) for i in indices
    ]
    winners, partial, raises = {}, set(), False
    for table in itertools.product(*options):
        values, read, worst = dict(zip(indices, table, strict=True)), set(), -LOST
        for case in problem.cases:
            try:
                memory = np.zeros(MEMORY, object).view(_Memory)
                result = problem.play(_Table(values, read), case, memory)
                if costs and not -LOST < result <= LOST:
                    raise ValueError
            except (ArithmeticError, LookupError, ValueError, MemoryError):
                raises, result = True, LOST if costs else False
            worst = max(worst, result if costs else (0 if result else LOST))
        if worst < LOST:
            winners[table] = worst
            partial.add(frozenset((index, values[index]) for index in read))
    return winners, len(partial), raises


@contextmanager
def tuned(**settings: Any) -> Iterator[None]:
    before = asdict(TUNING)
    vars(TUNING).update(settings)
    try:
        yield
    finally:
        vars(TUNING).update(before)


@contextmanager
def tier(compiled: bool, budget: int) -> Iterator[None]:
    """No plain opening, no worker processes, and rounds of `budget` steps."""
    with ExitStack() as stack:
        stack.enter_context(tuned(opening_steps=0, exchange_steps=0, stint_steps=1))
        stack.enter_context(patch.object(runner, "_BUDGET", budget))
        stack.enter_context(patch.object(local, "_SOLO_SECONDS", math.inf))
        if not compiled:
            stack.enter_context(patch.object(api, "_program", lambda *_: None))
        yield


def check(seed: int, compiled: bool, folder: Path) -> Counter[str]:
    """Raise `AssertionError` if the search and brute force differ. Gives what was checked."""
    problem, costs, source = problem_of(seed)
    chance = random.Random(seed)
    logging.disable()
    try:
        with warnings.catch_warnings(action="ignore"):
            winners, partial, raises = brute_force(problem, costs)
            budget = chance.choice((1, 1, 30, 10**6)) * (1 if compiled else TUNING.plain_weight)
            with tier(compiled, budget), tuned(**chance.choice(VARIANTS if compiled else [{}])):
                return _compare(problem, costs, winners, partial, chance.randint(1, 4), folder)
    except InputError:
        assert raises, f"seed {seed} is refused:\n{source}"
        return Counter(raised=1)
    except Exception as error:
        raise AssertionError(f"seed {seed}:\n{source}") from error
    finally:
        logging.disable(logging.NOTSET)


def _compare(
    problem: TableProblem,
    costs: bool,
    winners: dict[Any, int],
    partial: int,
    jobs: int,
    folder: Path,
) -> Counter[str]:
    if not costs:
        counted = count_solutions(problem, jobs=jobs)
        assert (counted.count, counted.partial_count) == (len(winners), partial)
    if winners and not costs:
        return Counter(counted=1, compiled=counted.compiled)
    search = best_solution if costs else find_solution
    found = search(problem, jobs=jobs, certificate=folder / "proof")
    assert found.status == ("optimal" if winners else "impossible")
    assert found.cost == min(winners.values(), default=None)
    assert (checked := check_proof(problem, folder / "proof")), checked
    return Counter({str(found.status): 1, "compiled": found.compiled})
