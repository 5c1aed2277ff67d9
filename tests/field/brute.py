"""Small random questions, and their answers by trying every table with the plain checker."""

import functools
import itertools
import operator
import random

from stonefield.models.field import Instance, Table
from stonefield.results import load_table
from stonefield.verify.field import plain

PUBLISHED = load_table("published")

SIGNS = {"=": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le}
SIGNS |= {">": operator.gt, ">=": operator.ge}
NAMES = ("up", "right", "down", "left", "stay", "z")


@functools.cache
def every_row(z):
    return [row for row in itertools.product(range(z + 1), repeat=4) if sum(row) <= z]


def random_scope(rng, max_s):
    """The text before a requirement's colon, and whether it covers a size."""
    low, step = rng.randint(1, max_s), rng.randint(2, 3)
    high = rng.choice((low, max_s, max_s + 3))
    return rng.choice(
        [
            (f"z={low}..{high}", lambda z: low <= z <= high),
            (f"z>={low}", lambda z: low <= z),
            (f"z={low},{high},{low + step}", lambda z: z in (low, high, low + step)),
            (f"z={low},{low + step},...", lambda z: low <= z and (z - low) % step == 0),
        ]
    )


def random_number(rng, depth):
    """A text, and its meaning as a function of the names' values."""
    kind, k = rng.randrange(9) if depth else 0, rng.choice((2, 2, 3, 4, -2))
    if kind < 2:
        name = rng.choice((*NAMES, "right", "down"))
        return name, operator.itemgetter(name)
    (a, f), (b, g) = random_number(rng, depth - 1), random_number(rng, depth - 1)
    return [
        (f"({a} + {k}*{b})", lambda v: f(v) + k * g(v)),
        (f"({a} - {b})", lambda v: f(v) - g(v)),
        (f"({a} / {k})", lambda v: f(v) // k),
        (f"({a} /^ {k})", lambda v: -(-f(v) // k)),
        (f"({a} % {k})", lambda v: f(v) % k),
        (f"min({a}, {b})", lambda v: min(f(v), g(v))),
        (f"max({a}, {b}, {k})", lambda v: max(f(v), g(v), k)),
    ][kind - 2]


def random_condition(rng, depth):
    """A text, and its meaning as a function of a row and z that owes nothing to the parser."""
    kind = rng.randrange(6) if depth else 0
    if kind < 2:
        text, value = random_number(rng, rng.randint(0, min(depth + 1, 2)))
        sign, bound = rng.choice([*SIGNS, "<=", "!="]), rng.randint(0, 3)

        def holds(row, z):
            return SIGNS[sign](value(dict(zip(NAMES, (*row, z - sum(row), z), strict=True))), bound)

        return f"{text} {sign} {bound}", holds
    (a, f), (b, g) = random_condition(rng, depth - 1), random_condition(rng, depth - 1)
    if kind == 2:
        return f"not {a}", lambda row, z: not f(row, z)
    if kind == 3:
        return f"({a} and {b})", lambda row, z: f(row, z) and g(row, z)
    return f"({a} or {b})", lambda row, z: f(row, z) or g(row, z)


def random_requirement(rng, max_s):
    (scope, covers), (text, holds) = (
        random_scope(rng, max_s),
        random_condition(rng, rng.randrange(3)),
    )
    return f"{scope}: {text}", lambda row, z: not covers(z) or holds(row, z)


@functools.cache
def random_question(seed):
    """(instance, keywords, the longest game of each winning table)."""
    rng = random.Random(seed)
    kept = rng.choice((0, 0, 1, 2, 3, 4))
    max_s = rng.randint(max(kept, 1), (3, 4, 4, 5, 6)[kept])
    n, m = rng.randint(1, 3), rng.randint(1, 4)
    if 1 in (n, m):  # there nearly every table wins
        max_s = min(max_s, kept + 2)
    min_s = max(1, max_s - rng.choice((0, 0, 1, 2)))
    if kept == 4:
        min_s = min(min_s, 5)
    instance = Instance(n, m, min_s, max_s, max(0, n + m - 2 + rng.choice((-1, 0, 1, 2, 3, 5, 8))))
    start = [
        PUBLISHED.row(z) if rng.random() < 0.85 else rng.choice(every_row(z))
        for z in range(1, kept + 1)
    ]
    rules = [random_requirement(rng, max_s) for _ in range(rng.choice((0, 0, 1, 1, 2)))]
    keywords = {"require": [text for text, _ in rules], "keep": Table(start), "seed": seed % 3}
    return instance, {**keywords, "jobs": 1}, every_winner(instance, start, rules)


def every_winner(instance, start, rules=()):
    """The longest game of each winning table that has the rows of `start` and meets the `rules`.
    Nothing is derived or pruned, except that a table is dropped at the first S that it loses."""
    fields = list(itertools.product(range(1, instance.max_n + 1), range(1, instance.max_m + 1)))

    def longest(rows):
        worst, s = 0, len(rows)
        for field in fields if s >= instance.min_s else ():
            length = plain.play((None, *rows).__getitem__, *field, s, instance.horizon)
            if isinstance(length, str):
                return None
            worst = max(worst, length)
        return worst

    winners = {(): 0}
    for z in range(1, instance.max_s + 1):
        offered = [start[z - 1]] if z <= len(start) else every_row(z)
        allowed = [row for row in offered if all(allows(row, z) for _, allows in rules)]
        winners = {
            (*rows, row): max(worst, length)
            for rows, worst in winners.items()
            for row in allowed
            if (length := longest((*rows, row))) is not None
        }
    return {Table(rows): worst for rows, worst in winners.items()}


@functools.cache
def open_questions():
    """(instance, the given rows, every winner), for a few with no requirement."""
    asked = [
        (Instance(2, 2, 4, 4, 4), 1),
        (Instance(3, 3, 4, 6, 7), 3),
        (Instance(2, 4, 4, 6, 9), 2),
        (Instance(1, 3, 2, 3, 4), 0),
    ]
    starts = [(instance, PUBLISHED.first(kept)) for instance, kept in asked]
    return [(i, kept, list(every_winner(i, list(kept)))) for i, kept in starts]
