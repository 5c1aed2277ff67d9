"""The CP-SAT model of a window of rows: their variables, their constraints, and the cuts."""

from dataclasses import dataclass, field
from typing import Any

from stonefield.models.field.table import Rows
from stonefield.search.field.question import Question
from stonefield.search.field.rows.modelling import (
    QUICK,
    SOLVE_STEPS,
    Entries,
    add_requirements,
    new_row,
    open_model,
)

Cut = tuple[tuple[int, int, int], ...]  # (z, direction, stones): not all of these at once


@dataclass(frozen=True)
class CpSatTuning:
    """How many proposals are asked for at once, and what the solver's work is worth in steps."""

    most_windows: int = 8  # one for each worker
    first_batch: int = 16  # proposals. It doubles while none of them wins
    most_batch: int = 512
    remembered: int = 64  # rows back for which cuts are kept; older ones are found again if needed
    most_entries: int = 120_000  # in the cuts of one window. Past that, the older half go
    most_winners: int = 4_000  # that a count lists at once
    size_steps: int = 100  # for each literal that the cuts have at a call of the solver
    proposal_steps: int = 30_000
    entry_steps: int = 40  # for reading an entry of a cut
    literal_steps: int = 600  # for adding it to the model


TUNING = CpSatTuning()


@dataclass
class Window:
    """Rows `low` to `top` are the solver's to choose. `fixed` starts at the first free row, and
    its rows before `low` win their games.

    A count that grows too large is cut into parts, in which the first free rows are `pinned`.
    """

    low: int
    top: int
    seed: int = 0
    batch: int = TUNING.first_batch
    fixed: list[Entries] = field(default_factory=list)
    cuts: list[Cut] = field(default_factory=list)
    has_forgotten: bool = False  # some cuts, for want of room
    pinned: list[Entries] = field(default_factory=list)
    counted: int = 0  # the winners in the parts before this one

    @property
    def is_full(self) -> bool:
        return sum(map(len, self.cuts)) > TUNING.most_entries

    def forget(self) -> None:
        while sum(map(len, self.cuts)) > TUNING.most_entries // 2:
            del self.cuts[: (len(self.cuts) + 3) // 4]
            self.has_forgotten = True


class Master:
    """The model of one window. It is built afresh in each task, from the stored cuts.

    `given` holds the rows before the window, and has the others open.
    """

    def __init__(self, question: Question, window: Window, given: Rows) -> None:
        from stonefield.search.cpsat import cp_model

        self.question, self.window, self.given = question, window, given
        self.open = open_model(question)
        self.model = self.open.given(given)
        self.steps = self.size = 0
        self.rows: dict[int, list[Any]] = {}
        self.literals: dict[tuple[int, int, int], Any] = {}
        order = [v for z in range(window.low, window.top + 1) for v in self.add_row(z)]
        self.model.add_decision_strategy(order, cp_model.CHOOSE_FIRST, cp_model.SELECT_MIN_VALUE)
        for z, row in enumerate(window.pinned, window.low):
            self.model.add_allowed_assignments(self.rows[z], [row])
        for cut in window.cuts:
            self.forbid(cut)

    def add_row(self, z: int) -> list[Any]:
        """Add a row's variables and constraints. Gives those to make small, in order."""
        model = self.model
        row = self.open.row(model, z) if z in self.open.starts else new_row(model, z)
        up, right, down, left, stay = row
        self.rows[z] = [up, right, down, left]
        light, few = model.new_int_var(0, z, ""), model.new_int_var(0, z, "")
        model.add_min_equality(light, (right, down))
        model.add(few == stay + light)
        add_requirements(model, self.question, row, z)
        return [up, left, few, stay, down if self.window.seed >> z % 31 & 1 else right]

    def forbid(self, cut: Cut) -> None:
        low, top = self.window.low, self.window.top
        self.steps += TUNING.entry_steps * len(cut)
        if any(z > top or (z < low and self.given[z, k] != v) for z, k, v in cut):
            return
        differs = [~self.literal(entry) for entry in cut if entry[0] >= low]
        self.model.add_bool_or(differs)
        self.size += len(differs)
        self.steps += TUNING.literal_steps * len(differs)

    def literal(self, entry: tuple[int, int, int]) -> Any:
        if entry not in self.literals:
            z, way, stones = entry
            self.literals[entry] = holds = self.model.new_bool_var("")
            self.model.add(self.rows[z][way] == stones).only_enforce_if(holds)
            self.model.add(self.rows[z][way] != stones).only_enforce_if(~holds)
        return self.literals[entry]

    def propose(self) -> tuple[list[list[Entries]], bool]:
        """A batch of proposals, and whether CP-SAT says that there are no others."""
        from stonefield.search.cpsat import cp_model, enumerate_solutions

        found = enumerate_solutions(
            self.model,
            [entry for row in self.rows.values() for entry in row],
            limit=self.window.batch,
            seed=self.window.seed,
            search_branching=cp_model.FIXED_SEARCH,
            **QUICK,
        )
        self.steps += SOLVE_STEPS + TUNING.size_steps * self.size
        self.steps += TUNING.proposal_steps * len(found.solutions)
        starts = range(0, 4 * len(self.rows), 4)
        distinct = dict.fromkeys(found.solutions)  # a user's model has variables of its own
        return [[values[k : k + 4] for k in starts] for values in distinct], found.complete
