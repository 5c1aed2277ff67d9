"""The field game with rocks. A part of a pile that would enter a rock stays, as it does at a wall.

On every field all the stones start in the first cell, and must come to rest in the last. Fields
with a rock on their last row or column are left out.

`table[z]` is how many of a pile's z stones go up, go right, stay, and go left. The rest go down.
Values are tried from 0 up, so the first tables keep stones together, and their games are quick.

Source: the game is Stonefield's own field game, and the rocks are this example's. With no rock,
`stonefield count` gives the same counts, far sooner.
"""

from itertools import product

import numpy as np

from stonefield.search import TableProblem, find_solution

MIN_S, HORIZON = 4, 300
ROW = 64  # the cell in row i and column j is i * ROW + j
MOVES = (-ROW, 1, 0, -1, ROW)  # the last is for the rest


def fields(side, rocks):
    """The small ones first, since easy cases should make the choices."""
    every = sorted(product(range(1, side + 1), repeat=2), key=sum)
    return [(n, m) for n, m in every if all(max(i - n, j - m) != 0 for i, j in rocks)]


def game(side, max_s, rocks=()):
    """Each case is one game, on a field of up to `side` x `side`, which is at most 62."""
    is_rock = np.zeros((side + 2) * ROW, bool)
    is_rock[[i * ROW + j for i, j in rocks]] = True

    def play(table, case, memory):
        n, m, stones = case
        if stones < MIN_S:  # no game, but even a row that no game reads must be legal
            return sum(table[stones]) <= stones
        cells, piles = memory[:max_s], memory[max_s : 2 * max_s]
        targets, arriving = memory[2 * max_s : 3 * max_s], memory[3 * max_s :]
        cells[0], piles[0], count = ROW + 1, stones, 1
        for _ in range(HORIZON + 1):
            reached, moved = 0, False
            for k in range(count):
                cell, z, rest = cells[k], piles[k], piles[k]
                for way in range(5):
                    part = table[z, way] if way < 4 else rest
                    rest -= part
                    if rest < 0:
                        return False
                    if part:
                        to = cell + MOVES[way]
                        if not (1 <= to // ROW <= n and 1 <= to % ROW <= m) or is_rock[to]:
                            to = cell
                        moved |= to != cell
                        if arriving[to] == 0:
                            targets[reached], reached = to, reached + 1
                        arriving[to] += part
            if not moved:
                return count == 1 and cells[0] == n * ROW + m
            for k in range(reached):
                cells[k], piles[k], arriving[targets[k]] = targets[k], arriving[targets[k]], 0
            count = reached
        return False

    # All S stones must rest in the last cell, so from MIN_S on nothing goes up or left.
    sizes = [[z + 1] * 4 if z < MIN_S else [1, z + 1, z + 1, 1] for z in range(max_s + 1)]
    games = product(range(MIN_S, max_s + 1), fields(side, rocks))
    cases = [(1, 1, z) for z in range(1, MIN_S)] + [(n, m, s) for s, (n, m) in games]
    return TableProblem(play, sizes, cases, memory=3 * max_s + len(is_rock))


if __name__ == "__main__":
    found = find_solution(game(10, 12, rocks=[(2, 3)]))
    print(found)
    for z, (up, right, stay, left) in enumerate(found.solution[1:], 1):
        print(f"{z}:", up, right, z - up - right - stay - left, left)
