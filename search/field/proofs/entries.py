"""Refuting a question by a search over single entries, such as down[7].

It plays a fixed family of games, the last columns and rows for small S, and so finds no table.
It either shows that every table loses one of them, or meets one that does not and gives up.
`entry_kernel` does the work; here it is set up, saved, divided and written out as a proof.
"""

from dataclasses import dataclass, field
from enum import IntEnum
from itertools import product

import numpy as np

from stonefield.search.field.proofs import entry_kernel
from stonefield.search.field.proofs.slow import WAYS, may_go_wholly, slow_bound
from stonefield.search.field.question import Question
from stonefield.search.field.rows.allowing import new_constraints
from stonefield.verify.field.kernels.codes import (
    BARRED,
    BOUND,
    DOWN,
    END,
    LATE,
    LEAVES,
    LEFT,
    RIGHT,
    SLOW,
    SPLIT,
    STUCK,
    UP,
    Integers,
)
from stonefield.verify.field.plain import MAX_DELAYS_TO_PLAY

LOSSES = {STUCK: "stuck", LATE: "late", LEAVES: "leaves"}  # as a certificate names them

_EVERYTHING = -1  # as a blame


@dataclass(frozen=True)
class EntryTuning:
    """Which games the search plays, and how deep it goes."""

    sizes: int = 27  # values of S, from the first
    widths: int = 12  # the narrowest fields are played
    most_cells: int = 2_500  # and up to this area the widest, and every last row
    first_rows: int = 5  # of those below MINS, so many are chosen before any game is played
    most_depth: int = 200  # entries


TUNING = EntryTuning()


class Ending(IntEnum):
    UNFINISHED = entry_kernel.UNFINISHED
    REFUTED = entry_kernel.REFUTED
    SURVIVED = entry_kernel.SURVIVED


@dataclass
class Subtree:
    """A search in progress, about to look at the node below `levels`.

    A level is an entry, its present value, the last value to try, and the blame so far. `weights`
    counts how often each game has been lost.
    """

    levels: list[tuple[int, int, int, int]] = field(default_factory=list)
    weights: list[int] = field(default_factory=list)

    def split(self) -> "Subtree | None":
        """Give away half the untried values nearest the root, or None if there are none."""
        for depth, (entry, value, last, _) in enumerate(self.levels):
            if value < last:
                # Neither half sees every case at this level, so both blame all that is above.
                middle = (value + last) // 2
                self.levels[depth] = entry, value, middle, _EVERYTHING
                closed = [(e, v, v, _EVERYTHING) for e, v, _, _ in self.levels[:depth]]
                return Subtree([*closed, (entry, middle + 1, last, _EVERYTHING)], [*self.weights])
        return None


class EntrySearch:
    """With `room` for so many lines, it also records its proof."""

    def __init__(self, question: Question, room: int = 0) -> None:
        instance = question.instance
        self.top = top = min(instance.last_s, question.first_s + TUNING.sizes - 1)
        self.games = _games(question, top)
        self.bounds = {way: slow_bound(instance, way) for way in (RIGHT, DOWN)}
        self.steps = 0
        low, high = _ranges(question, top)
        whole, slow_up_to = _whole_piles(question, low, high), np.full(4, -1, np.int64)
        for way, bound in self.bounds.items():
            if not bound:
                continue
            # With one row or column, piles past `top` are free to go wholly one way.
            beyond = range(top + 1, (bound.top or 0) + 1)
            two_ways = min(instance.max_n, instance.max_m) > 1
            if two_ways or not any(may_go_wholly(question, z, way) for z in beyond):
                slow_up_to[way] = bound.c
        self.hopeless = not len(self.games) or bool((low.sum(1) > np.arange(top + 1)).any())
        self.space = entry_kernel.new_space(
            instance.horizon,
            min(instance.min_s - 1, TUNING.first_rows),
            low,
            high,
            whole,
            slow_up_to,
            new_constraints(question.constraints),
            self.games,
            TUNING.most_depth,
            room,
        )

    def advance(self, tree: Subtree, budget: int) -> Ending:
        """Search on from `tree` for about `budget` steps, and leave it where that ends."""
        if self.hopeless:
            return Ending.SURVIVED
        space = self.space
        space.levels[: len(tree.levels), :4] = np.reshape(tree.levels, (-1, 4))
        has_weights = len(tree.weights) == len(self.games)
        space.weights[:] = tree.weights if has_weights else self.games[:, entry_kernel.AWAKE]
        space.order[:] = np.argsort(-space.weights, kind="stable")
        outcome, depth, steps = entry_kernel.search(space, len(tree.levels), budget)
        tree.levels = list(map(tuple, space.levels[:depth, :4].tolist()))
        tree.weights = space.weights.tolist()
        self.steps += steps
        return Ending(outcome)

    def proof(self) -> tuple[list[str], int | None]:
        """The lines of a refutation that took one call, and the least MAXS that they need."""
        records = self.space.log[: self.space.tally[entry_kernel.LOGGED]]
        steps = {step: self._step(*step) for step in set(map(tuple, records[:, 1:].tolist()))}
        lines = [
            steps[kind, detail][0] if value < 0 else f"{value} {steps[kind, detail][0]}"
            for value, kind, detail in records.tolist()
        ]
        tops = [top for _, top in steps.values()]
        return lines, None if None in tops else max(filter(None, tops))

    def _step(self, kind: int, detail: int) -> tuple[str, int | None]:
        if kind == SPLIT:
            return f"split {detail // 4} {WAYS[detail % 4]}", detail // 4
        if kind == END:
            return "end", 1
        if kind == BARRED:
            return f"barred {detail}", detail
        if kind == BOUND and (bound := self.bounds[detail]):
            return bound.leaf, bound.top
        way, length, width, s, _ = self.games[detail].tolist()
        n, m = (length, width) if way == DOWN else (width, length)
        words = f"slow {WAYS[way]}" if kind == SLOW else LOSSES[kind]
        return f"{words} {n} {m} {s}", s


def _games(question: Question, top: int) -> Integers:
    """Lines of (way, length, width, S, awake), for fields of full length either way.

    Those along the longer side try the last columns, and those across it the last rows. Of the
    latter, all but the thinnest sleep until the others are won.
    """
    n, m = question.instance.max_n, question.instance.max_m
    fields = []
    for way, length, most in ((DOWN, n, m), (RIGHT, m, n)):
        main = way == (DOWN if n >= m else RIGHT)
        for width in range(1, most + 1 if main else most):
            is_edge = width == most or not main
            wanted = width <= TUNING.widths or (is_edge and n * m <= TUNING.most_cells)
            delays = question.instance.horizon - (length + width - 2) + 1
            if wanted and length > 1 and length * width * delays <= MAX_DELAYS_TO_PLAY:
                fields.append((way, length, width, main or width == 1))
    sizes = range(question.first_s, top + 1)
    games = [(*shape, s, awake) for s in sizes for *shape, awake in fields]
    return np.array(games, np.int64).reshape(-1, 5)


def _ranges(question: Question, top: int) -> tuple[Integers, Integers]:
    """The least and the largest value of each entry, by the derived constraints and kept rows."""
    instance = question.instance
    low, high = np.zeros((top + 1, 4), np.int64), np.arange(top + 1).repeat(4).reshape(-1, 4)
    for way, back, side in ((DOWN, UP, instance.max_n), (RIGHT, LEFT, instance.max_m)):
        if side > 1:
            low[instance.min_s :, way], high[instance.min_s :, back] = 1, 0
    if kept := question.kept:
        low[: kept.plain + 1] = high[: kept.plain + 1] = kept.array(kept.plain)
    return low, high


def _whole_piles(question: Question, low: Integers, high: Integers) -> Integers:
    """For each entry: 1 if it may take the whole pile."""
    sizes = np.arange(len(low))
    whole = (high == sizes[:, None]) & (low == low.sum(1, keepdims=True))
    for requirement, way in product(question.requirements, (RIGHT, DOWN)):
        for z in requirement.sizes(1, len(low) - 1):
            whole[z, way] &= requirement.allows([z if k == way else 0 for k in range(4)], z)
    return np.asarray(whole, np.int64)
