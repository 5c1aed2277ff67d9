"""Writing out a play's reads: how they make choices, and how a play goes on from one.

A choice saves a snapshot of all that the play still needs. When its level takes a new value, the
entries that were read before it are as they were, so a play from the start would come to just that
snapshot. Going on from it skips nothing else.
"""

from typing import Any

from stonefield.models.tables import LOST
from stonefield.search.tables.cones import ConeEmitter
from stonefield.search.tables.emitter import SearchEmitter
from stonefield.search.tables.program import Exit, Goto, Program, Read, Register
from stonefield.search.tables.screening import values_to_try
from stonefield.search.tables.search import NEEDS_LEVELS, NOWHERE
from stonefield.search.tables.state import KILLERS, NEAR
from stonefield.search.tables.tuning import TUNING
from stonefield.search.tables.workshop import I1, I64, Workshop


class PlayEmitter(ConeEmitter):
    """`call(case, level)` is `State.play`. `choose` is the program of `search.choose`."""

    def __init__(self, shop: Workshop, program: Program, choose: Program) -> None:
        super().__init__(shop, program)
        self.choose = choose
        self.copies_left = 0  # blocks to write out again in place of a jump: see `guess`

    def enter(self, *arguments: Any) -> None:
        (case, level), b, shop = arguments, self.b, self.shop
        self.spend(1 + self.storage.steps_to_fill)
        afresh, resuming = shop.new_block(), shop.new_block()
        resumes = b.icmp_signed("!=", level, I64(NOWHERE)) if self.storage.snapshots else I1(0)
        b.cbranch(resumes, resuming, afresh)
        b.position_at_end(resuming)
        self.level = level
        self.resumptions = b.switch(self.storage.site_at(level), afresh)
        b.position_at_end(afresh)
        shop.put("blame", shop.no_blame)
        self.storage.clear()
        super().enter(case)

    def exit(self, ending: Exit) -> None:
        if isinstance(ending, Read):
            self.read(ending)
        elif isinstance(ending, Goto) and self.copies(ending):
            self.copies_left -= 1
            with self.copying({}):
                self.bind(ending)
                self.path(self.program.blocks[ending.block].path)
        else:
            super().exit(ending)

    def read(self, read: Read) -> None:
        b, shop, entry = self.b, self.shop, self.value(read.entry)
        is_unset = b.icmp_signed("<", shop.get("value", entry), I64(0))
        with b.if_then(is_unset, likely=False if shop.build.cases > NEAR else None):
            self.make_choice(read, entry)
        self.go_on(read, entry, shop.build.guessing and _is_guessed(read))
        if self.storage.snapshots:
            self.resume(read)

    def make_choice(self, read: Read, entry: Any) -> None:
        b, shop = self.b, self.shop
        if shop.build.cases > NEAR:
            probing = b.icmp_signed("<", shop.get("probe"), I64(KILLERS))
            shop.leave_if(probing, self.outcome(-LOST))
        depth = shop.get("depth")
        if shop.build.entries > shop.build.levels:
            full = b.icmp_signed("==", depth, I64(shop.build.levels))
            shop.leave_if(full, self.outcome(NEEDS_LEVELS))
        first, last, others = values_to_try(self, read, shop.get("size", entry))
        if self.storage.snapshots:
            with b.if_then(b.icmp_signed("!=", first, last)):
                self.storage.save(depth, len(self.resumptions.cases), read, self.kept(read))
        SearchEmitter(shop, self.choose).call(entry, first, last, others)

    def go_on(self, read: Read, entry: Any, guessing: bool) -> None:
        value = self.shop.get("value", entry)
        cone = self.b.or_(self.cone(read.entry), self.shop.get("reason", entry))
        if read.followed:
            self.cones[read.result] = cone
        else:
            self.blame(cone)
        if guessing:
            self.guess(read, value)
        else:
            self.values[read.result] = value
            self.exit(read.then)

    def registers(self, read: Read) -> list[Register]:
        """Those that a play needs to go on from this read."""
        operands = dict.fromkeys((read.entry, *read.then.operands))
        return [each for each in operands if isinstance(each, Register) and each is not read.result]

    def kept(self, read: Read) -> list[Any]:
        registers = self.registers(read)
        values = [self.values[each] for each in registers]
        cones = [self.cones[each] for each in registers if each in self.cones]
        return [self.shop.get("blame"), *values, *cones]

    def resume(self, read: Read) -> None:
        """Go on from the snapshot that `make_choice` saved, with the entry's new value."""
        shop, registers = self.shop, self.registers(read)
        self.resumptions.add_case(len(self.resumptions.cases), start := shop.new_block())
        self.b.position_at_end(start)
        carrying = [each for each in registers if each in self.cones]
        types = [shop.blame, *[I64] * len(registers), *[shop.blame] * len(carrying)]
        blame, *kept = self.storage.restore(self.level, read, types)
        shop.put("blame", blame)
        with self.copying(dict(zip(registers, kept[: len(registers)], strict=True))):
            self.cones |= zip(carrying, kept[len(registers) :], strict=True)
            self.go_on(read, self.value(read.entry), False)

    def guess(self, read: Read, value: Any) -> None:
        """Jump to a copy of what follows for each value.

        A processor guesses a jump and runs ahead, where it would wait for a number. That pays in a
        long play whose reads repeat.
        """
        blocks = [self.shop.new_block() for _ in range(read.size)]
        jump = self.b.switch(value, blocks[0])
        for each, block in enumerate(blocks):
            jump.add_case(each, block)
            self.b.position_at_end(block)
            self.copies_left = TUNING.most_copied_blocks
            with self.copying({read.result: I64(each)}):
                self.exit(read.then)
        self.copies_left = 0

    def copies(self, goto: Goto) -> bool:
        """Whether its block is to be written out once more. A read must stand in one place."""
        paths = self.program.blocks[goto.block].path.tree()
        return self.copies_left > 0 and not any(isinstance(path.exit, Read) for path in paths)


def can_guess(program: Program) -> bool:
    """Each guess multiplies the code, so only a program with few reads makes any."""
    reads = program.reads()
    return len(reads) <= TUNING.most_guessing_reads and any(map(_is_guessed, reads))


def _is_guessed(read: Read) -> bool:
    return not read.followed and 2 < read.size <= TUNING.most_guessed
