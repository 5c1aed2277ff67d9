"""Verdicts on one S, shared between all the tables that agree on the entries that they read.

Which entry a player reads next depends only on those that it has read. So its verdicts form a
*decision tree*: a node names an entry, and has a child for each value. A table walks down the tree,
and is played only where that has a gap. The trees are a cache, and are dropped when it is full.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stonefield.models.field import Instance
from stonefield.models.field.table import Rows
from stonefield.verify.field.kernels import simulator
from stonefield.verify.field.kernels.codes import (
    DOWN,
    LEFT,
    NEEDS_ROW,
    RIGHT,
    UP,
    WON,
    Integers,
    at,
)
from stonefield.verify.field.kernels.edges import Edges, in_time, new_edges
from stonefield.verify.field.kernels.reads import COUNT, NOW, PLACE, STEPS, Reads, new_reads, note
from stonefield.verify.field.kernels.simulator import OPEN, READS
from stonefield.verify.field.kernels.strips import Strip, new_strip, play_strip
from stonefield.verify.runtime.compiler import inline, part

ROOM = 1 << 24  # numbers in the cache: 64 MB, of which only what is used is touched

# In place of a node. No row has the number of the last two, so `ask` can give either or a row.
_GAP, WINS, LOSES = 0, -1, -2

# The trees of one S, which wins if all of three or four say so. A tree for fields of one row, or of
# one column, reads only half the entries.
_ONE_ROW, _ONE_COLUMN, _LAST_ROWS, _LAST_COLUMNS = range(4)  # by `edges.py`, for regular tables
_ROW_GAMES, _COLUMN_GAMES, _OTHER_GAMES, _TREES = range(4, 8)  # by `strips.py`, for any

_ENTRY, _PLACE, _CHILDREN = range(3)  # a node
_USED = 0  # the place in `nodes` that says where they end. The roots follow it
_BOARD_WORK = simulator.WORK


class Decisions(NamedTuple):
    """The trees, and the memory for playing where they have a gap."""

    n: int
    m: int
    first_free: int
    nodes: NDArray[np.int32]
    reads: Reads
    edges: Edges
    strip: Strip
    strips: Integers  # (tree, n, m), in the order in which they are played


def new_decisions(instance: Instance, first_free: int) -> Decisions:
    n, m, size = instance.max_n, instance.max_m, instance.last_s + 1
    roots = _TREES * size + 1
    nodes = np.zeros(roots + _longest_path(size) + ROOM, np.int32)
    nodes[_USED] = roots
    strips = [(_ROW_GAMES, 1, m), (_COLUMN_GAMES, min(n, 2), 1), (_COLUMN_GAMES, n, 1)]
    strips += [(_OTHER_GAMES, min(n, 2), min(m, 2))]  # where a pile that sticks is soonest seen
    strips += [(_OTHER_GAMES, rows, m) for rows in range(n, 1, -1)]
    players = new_reads(size, first_free), new_edges(instance), new_strip(instance)
    return Decisions(n, m, first_free, nodes, *players, np.array(strips, np.int64))


def _longest_path(size: int) -> int:
    return 4 * size * (_CHILDREN + size)


_longest_path_of = inline(_longest_path)


@inline
def ask(rows: Rows, decisions: Decisions, s: int, regular: bool) -> tuple[int, int]:
    """WINS, LOSES or an open row that the games with `s` stones need; and for a loss the rows that
    it read, as bits from the first free one on.

    `regular` promises that no row up to `s` is open or moves up or left. A loss then rests on that.
    """
    entries, nodes = rows.reshape(rows.size), decisions.nodes
    tree, end = (_ONE_ROW, _ROW_GAMES) if regular else (_ROW_GAMES, _TREES)
    answer = WINS
    while tree < end:
        node, read = nodes[at(_root(s, tree))], 0
        while node > 0:
            entry = nodes[at(node + _ENTRY)]
            if not regular and rows[entry >> 2, UP] == OPEN:
                break
            read |= 1 << (entry >> 2) - decisions.first_free
            node = nodes[at(node + _CHILDREN + entries[at(entry)])]
        if node == LOSES:
            return LOSES, read
        if node == _GAP:
            _fill_gap(rows, decisions, s, tree)
            continue
        if node > 0 and answer == WINS:  # a later tree may yet lose without that row
            answer = nodes[node + _ENTRY] >> 2
        tree += 1
    return answer, 0


@inline
def _root(s: int, tree: int) -> int:
    return 1 + s * _TREES + tree


@part
def _fill_gap(rows: Rows, decisions: Decisions, s: int, tree: int) -> None:
    """Play the table, and add what it reads past the gap to which it leads."""
    n, m, _, nodes, reads, edges, _, _ = decisions
    entries, tally = rows.reshape(rows.size), reads.tally
    if nodes[_USED] + _longest_path_of(len(rows)) > len(nodes):
        nodes[: nodes[_USED]] = _GAP
        nodes[_USED] = _root(len(rows), _ONE_ROW)
    tally[NOW], tally[COUNT], tally[PLACE] = tally[NOW] + 1, 0, 0
    link = _root(s, tree)
    while nodes[link] != _GAP:
        node = nodes[link]
        reads.read_in[nodes[node + _ENTRY]], tally[PLACE] = tally[NOW], nodes[node + _PLACE]
        link = node + _CHILDREN + entries[nodes[node + _ENTRY]]
    if tree >= _ROW_GAMES:
        verdict = _play_games(rows, decisions, s, tree)
    else:
        way, lines, cells = (RIGHT, n, m) if tree in (_ONE_ROW, _LAST_ROWS) else (DOWN, m, n)
        lines = 1 if tree < _LAST_ROWS else lines
        verdict = WINS if in_time(entries, edges, reads, way, lines, cells, s) else LOSES
    for k in range(tally[COUNT]):
        node, entry = nodes[_USED], reads.order[k, 0]
        nodes[link], nodes[node + _ENTRY], nodes[node + _PLACE] = node, entry, reads.order[k, 1]
        nodes[_USED] += _CHILDREN + (entry >> 2) + 1
        link = node + _CHILDREN + entries[entry]
    tally[STEPS] += 4 * tally[COUNT] + 8
    if verdict != _GAP:
        nodes[link] = verdict


@inline
def _play_games(rows: Rows, decisions: Decisions, s: int, tree: int) -> int:
    """The verdict on a tree's strips, or `_GAP` if the last row read is open.

    It goes on from the strip that read the gap's entry: the earlier ones were won without it.
    """
    _, _, _, _, reads, edges, strip, strips = decisions
    board = strip.board
    for place in range(reads.tally[PLACE], len(strips)):
        if strips[place, 0] != tree:
            continue
        reads.tally[PLACE], board.tally[_BOARD_WORK] = place, 0
        end, needed = play_strip(rows, strip, strips[place, 1], strips[place, 2], s, edges.horizon)
        reads.tally[STEPS] += board.tally[_BOARD_WORK]
        for k in range(board.tally[READS]):
            _note_row(reads, board.reads[k], tree)
        if end == NEEDS_ROW:
            note(reads, 4 * needed + (RIGHT if tree == _ROW_GAMES else UP))
            return _GAP
        if end != WON:
            return LOSES
    return WINS


@inline
def _note_row(reads: Reads, z: int, tree: int) -> None:
    """Note the entries of a row, but for those that walls always block."""
    if tree != _ROW_GAMES:
        note(reads, 4 * z + UP)
        note(reads, 4 * z + DOWN)
    if tree != _COLUMN_GAMES:
        note(reads, 4 * z + RIGHT)
        note(reads, 4 * z + LEFT)
