"""The programs that machine code is made of: a user's function, and the search itself."""

from collections.abc import Callable
from typing import Any

import numpy as np

from stonefield.models import InputError
from stonefield.models.tables import LOST, TableProblem
from stonefield.models.tables.functions import uncompiled
from stonefield.search.tables import guards, library, ranges, sequences, state
from stonefield.search.tables.constants import Constants
from stonefield.search.tables.program import Program, Region, Register, Return, Untranslatable
from stonefield.search.tables.translator import Translator
from stonefield.search.tables.tuning import TUNING
from stonefield.search.tables.values import (
    BLAME,
    INTEGER,
    TRUTH,
    Cells,
    Known,
    Number,
    Sequence,
    Table,
)
from stonefield.verify.tables.playing import rule_for_results

_STATE = Known(state.State)


def program_of(problem: TableProblem, costs: bool, cones: bool = True) -> Program:
    """It plays the case with a given number. `Untranslatable` names the cause and the line.

    Without `cones` it blames every entry that it reads.
    """
    constants = Constants()
    try:
        unrolling = Translator(constants, TUNING.most_unrolled_turns, TUNING.most_unrolled_blocks)
        program = _translated(problem, unrolling)
    except Untranslatable:
        program = _translated(problem, Translator(constants, 0, TUNING.most_blocks))
    guards.mark_guards(program, costs)
    if cones and problem.memory <= TUNING.most_cone_cells:
        guards.mark_followed(program)
    program = ranges.simplified(program, problem.sizes.ravel(), len(problem.cases))
    program.packages = sorted(constants.packages - {"numpy", "stonefield"})
    _refuse_mixing(program, costs)
    return program


def _translated(problem: TableProblem, translator: Translator) -> Program:
    number, memory = Number(Register()), Cells(Region(is_memory=True), INTEGER)
    try:
        arguments = [
            Table(problem.sizes.shape, Number(0)),
            sequences.item(translator, translator.constants.sequence(problem.cases), number),
            Sequence(memory, Number(0), Number(problem.memory), np.ndarray),
        ]
        translator.place = "the call"
        return translator.translate(uncompiled(problem.play), [number], arguments)
    except Untranslatable as error:
        raise Untranslatable(f"{translator.place or 'the list of cases'} has {error}") from None
    except RecursionError:
        raise Untranslatable(f"{translator.place} has a value that is nested too deeply") from None


def _refuse_mixing(program: Program, costs: bool) -> None:
    """A search might never come to the line that shows it."""
    returns = [path.exit for path in program.paths() if isinstance(path.exit, Return)]
    for each in returns:
        if each.is_truth == costs and each.place:
            number = "LOST" if each.value == LOST else "a number"
            raise InputError(
                "{place} returns {result}. {rule}",
                place=each.place,
                result="a truth value" if costs else number,
                rule=rule_for_results(costs),
            )


def program_of_search(
    function: Callable[..., Any], settings: dict[str, int], *parameters: Number
) -> Program:
    """Of a function of search.py, whose first argument is the state."""
    return _SearchTranslator(settings).translate(function, [*parameters], [_STATE, *parameters])


class _SearchTranslator(Translator):
    """Here every attribute is a field of the state."""

    def __init__(self, settings: dict[str, int]) -> None:
        super().__init__(Constants(), 0, TUNING.most_blocks)
        self.checked = False
        self.settings = settings
        self.fields = {name: Region(field=name) for name in state.State.__slots__}

    def do_attribute(self, name: str) -> None:
        self.pop()
        kind = BLAME if name in state.BLAMES else INTEGER
        if name == "play":
            self.push(library.PLAY)
        elif name in self.settings:
            setting = self.settings[name]
            self.push(Number(int(setting), TRUTH if isinstance(setting, bool) else INTEGER))
        elif name in state.REGISTERS:
            self.push(self.compute("load", 0, kind=kind, region=self.fields[name]))
        else:
            self.push(Sequence(Cells(self.fields[name], kind), Number(0), Number(0), list))

    def do_store_attribute(self, name: str) -> None:
        value, _ = self.pop_many(2)
        self.compute("store", 0, value, region=self.fields[name])
