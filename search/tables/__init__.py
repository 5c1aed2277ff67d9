"""Searching for a table by watching which entries a user's function reads.

Start at search.py, which is the whole search. It runs as it stands, or compiled:

    the search             search, state, blame, subtrees
    running it             explorer, searcher, interpreted, compiled, stopping
    as a run               api, question, job, replaying, certifying, saved, results, identity,
                           samples, names, tuning
    bytecode to a program  programs, program, bytecode, translator, instructions, builder, values,
                           calls, operators, numbers, sequences, constants, library, prelude
    studying a program     guards, ranges, intervals
    to machine code        machine, workshop, emitter, cones, choices, screening, storage

Numba's own compiler would wrap integers round, and leaves no way to resume a function or to follow
its values. So these files make the program, and Numba's LLVM library turns it into machine code.
"""
