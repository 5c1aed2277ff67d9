"""Synchronous counting: can 4 nodes with one bit each come to blink in step, if one of them lies?

In each round a node sees all the bits and picks its next one: `rule[node, bits]`. The liar may show
each node another bit. Once the honest nodes agree they must go on to count 0, 1, 0, 1, and from any
start they must come to agree. So the liar must not be able to keep them in a loop in which they
differ. Loops of one or two rounds already defeat every rule.

Source: D. Dolev and others, "Synchronous counting and computational algorithm design"
(arXiv:1304.5719). By it, 4 or 5 such nodes cannot count, and 6 can. It is cited at second hand.
"""

from itertools import combinations_with_replacement

import numpy as np

from stonefield.search import TableProblem, check_proof, find_solution

NODES = 4
ALL = (1 << NODES) - 1


def can_be_led(rule, liar, bits, next_bits):
    """Whether the liar can make each honest node pick its bit of `next_bits`."""
    for node in range(NODES):
        wanted = next_bits >> node & 1
        if node != liar and rule[node, bits] != wanted and rule[node, bits | 1 << liar] != wanted:
            return False
    return True


def play(rule, case, memory):
    liar, first, second = case
    return not (can_be_led(rule, liar, first, second) and can_be_led(rule, liar, second, first))


def counting():
    cases, fixed = [], {}
    for liar in range(NODES):
        ones = ALL ^ 1 << liar
        for node in set(range(NODES)) - {liar}:
            for lie in 0, 1 << liar:
                fixed[node, lie], fixed[node, ones | lie] = 1, 0
        differing = [bits for bits in range(1, ones) if bits & ones == bits]
        cases += [(liar, *loop) for loop in combinations_with_replacement(differing, 2)]
    cases.sort(key=lambda case: case[1] != case[2])  # the loops of one round first
    return TableProblem(play, np.full((NODES, 1 << NODES), 2), cases, fixed)


if __name__ == "__main__":
    print(find_solution(counting(), certificate="counting.npz"))
    print(check_proof(counting(), "counting.npz"))
