"""Finding a program's guards, and the reads whose values are worth following.

A guard is a test that loses at once on one side, such as `if new == FIRE: return False`.
"""

from collections.abc import Iterator
from dataclasses import replace

from stonefield.models.tables import LOST
from stonefield.search.tables.program import (
    ARITHMETIC,
    COMPARISONS,
    Branch,
    Exit,
    Goto,
    Operand,
    Operation,
    Path,
    Program,
    Read,
    Return,
)

_MOST_PATHS = 12  # that a look ahead follows

# These decide something by their first operand, as a test does.
DECIDING = ("need", "not", "select", "require")


def mark_guards(program: Program, costs: bool) -> None:
    for path in program.paths():
        if isinstance(branch := path.exit, Branch):
            for outcome, arm in (False, branch.no), (True, branch.yes):
                if _loses(program, arm, {branch.test: outcome}, costs):
                    path.exit = replace(branch, losing=outcome)


def _loses(program: Program, path: Path, known: dict[Operand, int], costs: bool) -> bool:
    """Whether `path` loses by constants alone, perhaps through the returns of helpers.

    Of a number that is `known` as True or False, only its truth is known.
    """

    def value(operand: Operand) -> int | None:
        return operand if isinstance(operand, int) else known.get(operand)

    for _ in range(_MOST_PATHS):
        for operation in path.operations:
            values = list(map(value, operation.operands))
            if operation.name == "not" and values[0] is not None:
                known[operation.result] = not values[0]
            elif operation.name in COMPARISONS and all(type(each) is int for each in values):
                known[operation.result] = ARITHMETIC[operation.name](*values)
            else:
                return False
        match path.exit:
            case Return(result, is_truth):
                return is_truth != costs and value(result) == (LOST if costs else 0)
            case Goto(number, operands):
                block = program.blocks[number]
                pairs = zip(block.parameters, map(value, operands), strict=True)
                known, path = {name: each for name, each in pairs if each is not None}, block.path
            case Branch(test, yes, no) if value(test) is not None:
                path = yes if value(test) else no
            case _:
                return False
    return False


def mark_followed(program: Program) -> None:
    for path in program.paths():
        if isinstance(path.exit, Read):
            path.exit = replace(path.exit, followed=not _is_soon_blamed(program, path.exit))


def _is_soon_blamed(program: Program, read: Read) -> bool:
    """Then a cone would only cost time."""
    derived: set[Operand] = {read.result}
    for step in way_on(program, read.then):
        match step:
            case Goto(number, operands):
                pairs = zip(program.blocks[number].parameters, operands, strict=True)
                derived = {parameter for parameter, operand in pairs if operand in derived}
            case Operation(name, operands, result) if not derived.isdisjoint(operands):
                if name in DECIDING and name != "require" and operands[0] in derived:
                    return True  # but a `require` may prove needless
                derived.add(result)
            case Read(entry, result) if entry in derived:
                derived.add(result)
            case Branch(test, losing=None):
                return test in derived
    return False


def way_on(program: Program, goto: Goto) -> Iterator[Operation | Exit]:
    """What comes after `goto` in every play that is not lost, as far as the first other test."""
    path = Path([], goto)
    for _ in range(_MOST_PATHS):
        yield from path.operations
        yield path.exit
        match path.exit:
            case Goto(number):
                path = program.blocks[number].path
            case Read(then=then):
                path = Path([], then)
            case Branch(_, yes, no, losing) if losing is not None:
                path = no if losing else yes
            case _:
                return
