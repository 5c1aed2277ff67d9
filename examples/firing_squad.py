"""The firing squad: can a row of cells with four states all fire at the earliest possible moment?

Each cell sees itself and its two neighbours. The general starts at one end, and all n cells must
fire at time 2n - 2, none sooner. There are 27 partial rules for the lengths 2 to 8, and none for 2
to 9.

Sources: R. Balzer, Information and Control 10 (1967), for the claim; P. Sanders, "Massively
parallel search for transition-tables of polyautomata" (Parcella 1994), for a complete search and
these conventions; J.-B. Yunès's thesis (Paris 7, 1993), for the 27. All are cited at second hand.
"""

import numpy as np

from stonefield.search import TableProblem, count_solutions, find_solution

QUIET, GENERAL, FIRE = 0, 1, 3  # FIRE also stands for the border, since no cell sees it otherwise


def play(rule, n, row):
    row[0], row[n] = GENERAL, FIRE
    for t in range(1, 2 * n - 1):
        left = FIRE
        for i in range(n):
            new = rule[left, row[i], row[i + 1]]
            if (new == FIRE) != (t == 2 * n - 2):
                return False
            left, row[i] = row[i], new
    return True


def squad(longest):
    stays_quiet = {(QUIET, QUIET, QUIET): QUIET, (QUIET, QUIET, FIRE): QUIET}
    return TableProblem(
        play, np.full((4, 3, 4), 4), range(2, longest + 1), stays_quiet, longest + 1
    )


if __name__ == "__main__":
    print("Lengths 2 to 8:", count_solutions(squad(8)))
    print("Lengths 2 to 9:", find_solution(squad(9)))
