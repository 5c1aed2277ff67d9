"""How badly a table loses with one S: 0 if it wins, and about ONE for each edge that fails.

The fields are at least as tall as they are wide. A stream's last delay never falls along an edge,
so only the tallest field with each last column matters, and the widest with each last row. Of
those, only the edges of the *watched* fields are played. The verifier has the last word, and names
more.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stonefield.models.field import Instance
from stonefield.models.field.table import Rows
from stonefield.search.field.annealing.tuning import ONE, REJECTED, TUNING
from stonefield.search.field.rows.cells import (
    Parts,
    Stream,
    clear,
    cross,
    new_parts,
    set_parts,
    trimmed,
)
from stonefield.verify.field.kernels.codes import BOTH, DOWN, RIGHT, WON, Integers
from stonefield.verify.field.kernels.simulator import READS, WORK, Board, new_board, play
from stonefield.verify.runtime.compiler import YES, ZERO, inline, part

_FAILED = -1  # the length of a stream that never ends


class Evaluator(NamedTuple):
    n: int
    m: int
    horizon: int
    irregular: bool  # some row moves stones up or left, so games are played one by one
    rows: Rows
    parts: Parts
    fields: Integers  # the watched (n, m)
    watched: NDArray[np.bool_]  # their last rows, and their last columns
    streams: NDArray[np.uint32]  # zero past their lengths
    lengths: Integers
    board: Board  # its tally counts the steps


def new_evaluator(instance: Instance, rows: Rows, fields: list[tuple[int, int]]) -> Evaluator:
    n, m, horizon = instance.max_n, instance.max_m, instance.horizon
    watched = np.zeros((2, n), np.bool_)
    for i, j in fields:
        watched[0, i - 1] = watched[1, j - 1] = True
    return Evaluator(
        n,
        m,
        horizon,
        bool(rows[:, ::3].any()),
        rows,
        new_parts(len(rows)),
        np.array(fields, np.int64),
        watched,
        np.zeros((2 * m + 3, max(n + 4, horizon) + 2), np.uint32),
        np.zeros(2 * m + 3, np.int64),
        new_board(instance, len(rows)),
    )


@inline
def set_row(at: Evaluator, z: int, right: int, down: int, bits: int) -> None:
    at.rows[z, RIGHT], at.rows[z, DOWN] = right, down
    set_parts(at.parts, z, right, down, bits)


@part
def cost(at: Evaluator, s: int, cap: int) -> tuple[int, int]:
    """The cost of `s` and the rows read, or REJECTED as soon as it passes `cap`."""
    if at.irregular:
        return _cost_of_games(at, s)
    n, m, streams, lengths, parts = at.n, at.m, at.streams, at.lengths, at.parts
    across, along, nothing = streams[2 * m], streams[2 * m + 1], streams[2 * m + 2]
    for k in range(2 * m):  # what enters each inner cell from above, and each last column's
        _clear(streams[k], lengths[k])
        lengths[k] = 0
    streams[0, 0] = streams[m, 0] = s
    lengths[0] = lengths[m] = 1
    total = read = latest = failures = i = work = 0
    changing = True  # once every inner stream falls straight down, all later rows are alike
    while True:
        last = i == n - 1 or not changing
        if last or at.watched[0, i]:
            length = 0
            for j in range(m - 1):
                end = max(length, lengths[j])
                length, read = _edge(parts, along, streams[j], ZERO, end, RIGHT, read)
                work += length + 3
                if length == _FAILED:
                    break
            _clear(along, len(along) if length == _FAILED else length)
            if length == _FAILED:
                total += ONE // 10 if failures else ONE
                if last:  # it stands for all the later rows
                    total += min(10, n - i) * ONE // 10
                failures += 1
            elif length:
                latest = max(latest, length - 2 + (n - 1 if last else i) + m)
        if last or total + _lateness(at, latest) > cap:
            break
        changing, length = False, 0
        for j in range(m):
            if at.watched[1, j] and lengths[m + j] != _FAILED:
                end = max(length, lengths[m + j])
                end, read = _edge(parts, across, streams[m + j], ZERO, end, DOWN, read)
                lengths[m + j] = end
                work += end + 3
                if end == _FAILED:
                    total += _stuck(at, i)
            if j < m - 1 and (length or lengths[j]):
                end = max(length, lengths[j])
                end, stuck, read, changed = cross(parts, across, streams[j], ZERO, end, BOTH, read)
                work += 4 if stuck else end + 5
                if stuck:
                    lengths[j] = _FAILED
                    _clear(across, len(across))
                    at.board.tally[WORK] += work + len(across)
                    return total + 2 * m * ONE, read
                changing |= changed
                lengths[j], length = trimmed(streams[j], ZERO, end), trimmed(across, ZERO, end)
        _clear(across, length)
        i += 1
    total += _lateness(at, latest)
    for j in range(m):
        if total > cap:
            break
        column, length, start = streams[m + j], lengths[m + j], 0
        if at.watched[1, j] and length != _FAILED:
            for row in range(i, n - 1):
                while start < length and not parts.not_down[column[start]]:
                    read |= parts.bits[column[start]]
                    start += 1
                if start == length:
                    break
                length, read = _edge(parts, nothing, column, start, length, DOWN, read)
                work += max(length - start, 0) + 3
                if length == _FAILED:
                    total += _stuck(at, row)
                    break
            lengths[m + j] = length
            total += _lateness(at, length + n - 2 + j) if length > 0 else 0
    at.board.tally[WORK] += work + 4 * m
    return (REJECTED if total > cap else total), read


@inline
def _edge(
    parts: Parts, right: Stream, down: Stream, start: int, end: int, way: int, read: int
) -> tuple[int, int]:
    """`cross` for a cell with one way out: the length of the stream that leaves, and `read`."""
    end, stuck, read, _ = cross(parts, right, down, start, end, way, read)
    return _FAILED if stuck else end, read


@inline
def _clear(stream: Stream, length: int) -> None:
    clear(stream, ZERO, len(stream) if length == _FAILED else length)


@inline
def _lateness(at: Evaluator, arrival: int) -> int:
    excess = arrival - at.horizon
    return min(ONE, TUNING.late_cost + excess * ONE // max(at.n, 25)) if excess > 0 else 0


@inline
def _stuck(at: Evaluator, row: int) -> int:
    """A column that sticks lower down is nearer to being mended."""
    return ONE + TUNING.late_cost * (at.n - row) // at.n


@part
def _cost_of_games(at: Evaluator, s: int) -> tuple[int, int]:
    total = read = 0
    for field in at.fields:
        end, _ = play(at.rows, at.board, field[0], field[1], s, at.horizon, YES)
        if end != WON:
            total += ONE
        for k in range(at.board.tally[READS]):
            read |= at.parts.bits[at.board.reads[k]]
    return total, read
