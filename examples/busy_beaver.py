"""Busy beavers: the most steps that a Turing machine can take on a blank tape, and then halt.

Machines get fewer than `BOUND` steps. So each answer is the most under that bound, and no proof
that the other machines never halt.

Sources: S(2) = 6 and S(3) = 21 are due to Radó and Lin, S(4) = 107 to Brady, and S(2, 3) = 38 to
Lafitte and Papazian. All are cited at second hand.
"""

import numpy as np

from stonefield.search import LOST, TableProblem, best_solution

BOUND = 200


def beaver(states, symbols):
    """An entry is `halt`, or else (next state * symbols + symbol to write) * 2 + moves right."""
    halt = 2 * states * symbols
    every_entry = (1 << states * symbols) - 1

    def play(rule, case, tape):
        head, state, newest, used = BOUND, 0, 0, 0
        for step in range(1, BOUND):
            used |= 1 << state * symbols + tape[head]
            if used == every_entry:  # the last entry to be used must be the one that halts
                return -step
            action = rule[state, tape[head]]
            if action == halt:
                return -step
            state, tape[head] = divmod(action >> 1, symbols)
            # By symmetry, states are numbered as they are first used, and the first move is right.
            if state > newest + 1 or (step == 1 and action & 1 == 0):
                return LOST
            head += 2 * (action & 1) - 1
            newest = max(newest, state)
        return LOST

    return TableProblem(play, np.full((states, symbols), halt + 1), [0], memory=2 * BOUND)


if __name__ == "__main__":
    for states, symbols in (2, 2), (3, 2), (2, 3), (4, 2):
        best = best_solution(beaver(states, symbols))
        print(f"{states} states, {symbols} symbols: {-best.cost} steps ({best.status})")
