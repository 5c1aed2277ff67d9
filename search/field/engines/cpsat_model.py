"""CP-SAT as a master problem: it proposes rows, and each lost game forbids the entries it read."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from stonefield.search.field.question import Question
from stonefield.verify.field.kernels.screen import Screener
from stonefield.verify.field.kernels.simulator import OPEN

Entries = tuple[int, ...]  # one row
Cut = tuple[tuple[int, int, int], ...]  # (z, direction, stones): not all of these at once

_SOLVE_STEPS, _LITERAL_STEPS, _PROPOSAL_STEPS = 600_000, 600, 30_000


@dataclass
class Window:
    """Rows `low` to `top` are the solver's to choose. `fixed` starts at the first free row, and
    its rows before `low` win their games."""

    low: int
    top: int
    seed: int = 0
    batch: int = 16
    fixed: list[Entries] = field(default_factory=list)
    cuts: list[Cut] = field(default_factory=list)


class Master:
    """The model of one window. It is built afresh in each task, from the stored cuts."""

    def __init__(self, question: Question, window: Window, screener: Screener) -> None:
        from stonefield.search.cpsat import cp_model

        self.question, self.window, self.screener = question, window, screener
        self.model = cp_model.CpModel()
        self.steps = self.size = 0
        self.rows: dict[int, list[Any]] = {}
        self.literals: dict[tuple[int, int, int], Any] = {}
        order = [v for z in range(window.low, window.top + 1) for v in self.add_row(z)]
        self.model.add_decision_strategy(order, cp_model.CHOOSE_FIRST, cp_model.SELECT_MIN_VALUE)
        screener.rows[window.low :, 0] = OPEN
        for cut in window.cuts:
            self.forbid(cut)

    def add_row(self, z: int) -> list[Any]:
        """Add a row's variables and constraints. Gives those to make small, in order."""
        model = self.model
        up, right, down, left, stay, light, few = (model.new_int_var(0, z, "") for _ in range(7))
        self.rows[z] = [up, right, down, left]
        model.add(up + right + down + left + stay == z)
        model.add_min_equality(light, (right, down))
        model.add(few == stay + light)
        for requirement in self.question.constraints:
            for comparison in requirement.comparisons if requirement.covers(z) else ():
                model.add(comparison.holds(self.rows[z], z))
        return [up, left, few, stay, down if self.window.seed >> z % 31 & 1 else right]

    def forbid(self, cut: Cut) -> None:
        low, top = self.window.low, self.window.top
        self.steps += 40 * len(cut)
        if any(z > top or (z < low and self.screener.rows[z, k] != v) for z, k, v in cut):
            return
        differs = [~self.literal(entry) for entry in cut if entry[0] >= low]
        self.model.add_bool_or(differs)
        self.size += len(differs)
        self.steps += _LITERAL_STEPS * len(differs)

    def literal(self, entry: tuple[int, int, int]) -> Any:
        if entry not in self.literals:
            z, way, stones = entry
            self.literals[entry] = holds = self.model.new_bool_var("")
            self.model.add(self.rows[z][way] == stones).only_enforce_if(holds)
            self.model.add(self.rows[z][way] != stones).only_enforce_if(~holds)
        return self.literals[entry]

    def round(self, wanted: float) -> tuple[list[list[Entries]], bool]:
        """Ask for a batch of proposals, and cut off the losers until `wanted` have won.

        Gives the winners, and whether CP-SAT says that the batch held every proposal.
        """
        from stonefield.search.cpsat import cp_model, enumerate_solutions

        found = enumerate_solutions(
            self.model,
            [entry for row in self.rows.values() for entry in row],
            limit=self.window.batch,
            seed=self.window.seed,
            cp_model_presolve=False,
            cp_model_probing_level=0,
            linearization_level=0,
            search_branching=cp_model.FIXED_SEARCH,
            symmetry_level=0,
        )
        self.steps += _SOLVE_STEPS + 100 * self.size + _PROPOSAL_STEPS * len(found.solutions)
        winners: list[list[Entries]] = []
        cuts: dict[Cut, None] = {}
        for values in found.solutions:
            rows = [values[k : k + 4] for k in range(0, len(values), 4)]
            if (cut := self.judge(rows)) is None:
                winners.append(rows)
            else:
                cuts[cut] = None
            if len(winners) >= wanted:
                break
        for cut in cuts:
            self.window.cuts.append(cut)
            self.forbid(cut)
        return winners, found.complete

    def judge(self, rows: list[Entries]) -> Cut | None:
        """The cut from a game that the proposal loses, or None if it wins them all."""
        low, top, screener = self.window.low, self.window.top, self.screener
        screener.rows[low : top + 1] = rows
        stage = max(low - self.question.first_s, 0)
        result = screener.screen(np.array([(top, *rows[-1], 0, 0, 0)], np.int64), stage, 0, 1, 0)
        self.steps += result.steps
        if result.survivors:
            return None
        screener.rows[top] = rows[-1]
        n, m, read = screener.last_loss()
        ways = (1, 3) if n == 1 else (0, 2) if m == 1 else (0, 1, 2, 3)
        return tuple(
            (z, way, int(screener.rows[z, way]))
            for z in sorted(read)
            if z >= self.question.first_free
            for way in ways
        )
