"""The search as machine code runs it, on a state that Python can see too."""

import ctypes
import sys
import time
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from stonefield.search.tables.choices import can_guess
from stonefield.search.tables.machine import Machine, machine_for
from stonefield.search.tables.question import TableQuestion
from stonefield.search.tables.searcher import Searcher
from stonefield.search.tables.state import BLAMES, REGISTERS
from stonefield.search.tables.tuning import TUNING
from stonefield.search.tables.workshop import LINE, Build

_FORGIVENESS = 0.99  # by this a slower machine's pace improves each time, so it is tried again


class _Blames:
    """Numbers of `width` bytes each."""

    def __init__(self, data: memoryview, width: int) -> None:
        self.data, self.width = data, width

    def __getitem__(self, index: int) -> int:
        start = index * self.width
        return int.from_bytes(self.data[start : start + self.width], sys.byteorder)

    def __setitem__(self, index: int, blame: int) -> None:
        start = index * self.width
        self.data[start : start + self.width] = blame.to_bytes(self.width, sys.byteorder)


class CompiledSearcher(Searcher):
    """It has room for so many `levels`, and for lists of length `room`. It gives up at `stop`."""

    def __init__(
        self,
        question: TableQuestion,
        proof: NDArray[np.int32] | None,
        stop: ctypes.c_bool,
        levels: int,
        room: int,
    ) -> None:
        assert question.program
        self.program, self.digest, problem = question.program, question.digest, question.problem
        self.build = Build(
            cases=len(problem.cases),
            costs=question.costs,
            tallying=bool(question.tallies),
            recording=proof is not None,
            entries=question.sizes.size,
            tallies=question.tallies,
            memory=problem.memory,
            levels=levels,
            room=room,
        )
        self.machines = [machine := self.machine(self.build)]
        spare = np.zeros(machine.size + LINE, np.uint8)
        block = spare[-spare.ctypes.data % LINE :]

        def integers(name: str) -> NDArray[np.int64]:
            return block[machine.places[name]].view(np.int64)

        def blames(name: str) -> _Blames:
            return _Blames(block[machine.places[name]].data, levels // 8)

        super().__init__(question, proof, integers, blames)
        integers("size")[:] = question.sizes
        self.registers = {
            name: blames(name) if name in BLAMES else integers(name).data for name in REGISTERS
        }
        proof_address = 0 if proof is None else proof.ctypes.data
        self.addresses = block.ctypes.data, proof_address, ctypes.addressof(stop)

    def machine(self, build: Build) -> Machine:
        return machine_for(self.program, self.digest, build)

    def search(self) -> int:
        for name, register in self.registers.items():
            register[0] = getattr(self.state, name)
        machine, steps = self.faster_machine(), self.state.steps
        started = time.thread_time()
        event = machine.run(*self.addresses)
        seconds = time.thread_time() - started
        for name, register in self.registers.items():
            setattr(self.state, name, register[0])
        machine.steps += (spent := steps - self.state.steps)
        if spent >= TUNING.slice_steps:
            machine.pace = seconds / spent
        return event

    def faster_machine(self) -> Machine:
        """Only the clock can tell whether guessing pays. Both machines take the very same steps."""
        if len(self.machines) == 1 and self.machines[0].steps >= TUNING.guess_after_steps:
            guessing = can_guess(self.program)
            self.machines.append(self.machine(replace(self.build, guessing=guessing)))
        faster, *others = sorted(self.machines, key=lambda machine: machine.pace)
        for machine in others:
            machine.pace *= _FORGIVENESS
        return faster
