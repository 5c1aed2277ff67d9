"""Trying all of an entry's values against a guard that comes right after its read.

A value that the guard refuses would lose, with the blame so far and the guard's cone. So it need
not be played, and an entry with one value left needs no level.
"""

from typing import Any

from stonefield.search.tables.cones import ConeEmitter
from stonefield.search.tables.emitter import Emitter
from stonefield.search.tables.guards import way_on
from stonefield.search.tables.program import ARITHMETIC, Branch, Goto, Operation, Program, Read
from stonefield.search.tables.tuning import TUNING
from stonefield.search.tables.workshop import I1, I64

Way = list[Operation | Goto]


def values_to_try(emitter: ConeEmitter, read: Read, size: Any) -> tuple[Any, Any, Any]:
    """The first, the last, and the blame for those that are left out. A proof needs them all."""
    b, shop = emitter.b, emitter.shop
    way, guard = _way_to_guard(emitter.program, read)
    if not guard or not 0 < read.size <= TUNING.most_screened or shop.build.recording:
        return I64(0), b.sub(size, I64(1)), shop.no_blame
    passing = I64(0)  # a bit for each value
    for value in range(read.size):
        passes, cone = _tried(emitter, read, value, way, guard)
        passing = b.or_(passing, b.select(passes, I64(1 << value), I64(0)))
    every = b.sub(b.shl(I64(1), size), I64(1))
    passing = b.and_(passing, every)
    blame = b.or_(shop.get("blame"), cone)
    blame = b.select(b.icmp_signed("==", passing, every), shop.no_blame, blame)
    passing = b.select(b.icmp_signed("==", passing, I64(0)), I64(1), passing)  # one is left to lose
    return b.cttz(passing, I1(1)), b.sub(I64(63), b.ctlz(passing, I1(1))), blame


def _way_to_guard(program: Program, read: Read) -> tuple[Way, Branch | None]:
    """There must be nothing but arithmetic on it."""
    way: Way = []
    for step in way_on(program, read.then):
        if isinstance(step, Branch) and step.losing is not None:
            return way, step
        if isinstance(step, Goto) or (isinstance(step, Operation) and step.name in ARITHMETIC):
            way.append(step)
        else:
            break
    return [], None


def _tried(
    emitter: ConeEmitter, read: Read, value: int, way: Way, guard: Branch
) -> tuple[Any, Any]:
    """Whether `value` passes, and the cone of all else that this depends on."""
    with emitter.copying({read.result: I64(value)}):
        emitter.cones[read.result] = emitter.shop.no_blame
        cone = emitter.cone(read.entry)
        for step in way:
            if isinstance(step, Goto):
                emitter.bind(step)
            else:
                Emitter.operation(emitter, step)
                emitter.cones[step.result] = emitter.cone(*step.operands)
        holds = emitter.holds(guard.test)
        passes = emitter.b.not_(holds) if guard.losing else holds
        return passes, emitter.b.or_(cone, emitter.cone(guard.test))
