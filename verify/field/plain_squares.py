"""The plain checker for one claim about every square: that for each n from some least one on, no
table wins on the fields up to n x n within 2n + c moves.

It uses the standard library alone and shares no code with the rest of Stonefield, so it can be
copied out and run by itself:

    python3 plain_squares.py CERTIFICATE

docs/formats.md describes the certificate, and docs/proofs.md proves the argument. A *position* maps
each occupied cell (i, j), from (1, 1), to its pile. A *row* is (up, right, down, left).
"""

import functools
import itertools
import math
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

Position = dict[tuple[int, int], int]
Table = Mapping[int, tuple[int, ...]]

TITLE = "stonefield certificate 4"
HEAD = r"max-n n max-m n min-s (\d+) max-s (\d+) horizon 2\*n([+-]\d+) for n >= (\d+)"
STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1), (0, 0))
MAX_WORD = 250  # characters
MAX_NUMBER, MAX_MOVES = 20, 100  # in the head; before a game repeats itself
FAR = math.inf


class Invalid(Exception):
    """The certificate does not prove its claim."""


class CertificateClaim(NamedTuple):
    min_s: int
    max_s: int
    extra: int  # the horizon is 2n + extra
    least: int  # n


def need(condition: object, otherwise: str) -> None:
    if not condition:
        raise Invalid(otherwise)


def move(position: Position, table: Table, n: float, m: float) -> tuple[Position, bool]:
    """The next position, and whether any stone moved."""
    after: Position = {}
    moved = False
    for (i, j), z in position.items():
        for (down, right), part in zip(STEPS, (*table[z], z - sum(table[z])), strict=True):
            if part:
                cell = (
                    (i + down, j + right) if 1 <= i + down <= n and 1 <= j + right <= m else (i, j)
                )
                after[cell] = after.get(cell, 0) + part
                moved = moved or cell != (i, j)
    return after, moved


def is_lost(table: Table, n: int, m: int, s: int, horizon: float) -> bool:
    """Whether a game leaves the goal, repeats itself elsewhere, or has a stone that is late."""
    position, seen = {(1, 1): s}, []
    for moves in range(MAX_MOVES):
        if position in seen or any(moves + (n - i) + (m - j) > horizon for i, j in position):
            return True
        seen.append(position)
        position, moved = move(position, table, n, m)
        if seen[-1] == {(n, m): s}:
            return moved
    return False


def delayed(claim: CertificateClaim, table: Table, n: float, m: float, s: int) -> float:
    """The furthest row or column that stones reach until one of them has lost more moves than a
    square allows, or FAR if none is seen to."""
    position, reach = {(1, 1): s}, 1
    for moves in range(MAX_MOVES):
        reach = max(reach, *itertools.chain(*position))
        if any(moves - i - j > claim.extra for i, j in position):
            return reach
        position, _ = move(position, table, n, m)
    return FAR


def recurrence(table: Table, n: float, m: float, s: int) -> tuple[int, int, int, int] | None:
    """(rows, columns, moves) by which the stones come to stand as they once did, further on, and
    the furthest row or column that they have reached by then."""
    position = {(1, 1): s}
    seen: dict[object, tuple[int, int, int]] = {}
    for moves in range(MAX_MOVES):
        top, left = map(min, zip(*position, strict=True))
        cluster = frozenset((i - top, j - left, z) for (i, j), z in position.items())
        if cluster in seen:
            old_top, old_left, then = seen[cluster]
            return top - old_top, left - old_left, moves - then, max(itertools.chain(*position))
        seen[cluster] = top, left, moves
        position, _ = move(position, table, n, m)
    return None


def enough_to_play(claim: CertificateClaim, table: Table, tall: bool, wide: bool, s: int) -> float:
    """An n such that the game on n x n, n x 1 or 1 x n is lost for every larger n, if it is lost up
    to that one. FAR if none is found. docs/proofs.md has the three cases."""
    n, m = FAR if tall else 1, FAR if wide else 1
    if tall and wide and (reach := delayed(claim, table, n, m, s)) < FAR:
        return reach
    onward = not any(up or left for up, _, _, left in table.values())
    if not (onward and (found := recurrence(table, n, m, s))):
        return FAR
    down, right, period, reach = found
    step = max(down, right)
    if step and (down, right) == (step if tall else 0, step if wide else 0) and period >= 2 * step:
        return max(reach, claim.least) + step
    if step and tall and wide and 0 in (down, right):
        edges = range(reach + 1, reach + step + 1)
        fields = ((edge, FAR) if down else (FAR, edge) for edge in edges)
        return max(reach + step, *(delayed(claim, table, a, b, s) for a, b in fields))
    return FAR


def refutes(claim: CertificateClaim, table: Table, rows: str, columns: str, s: int) -> bool:
    """Whether a game, whose sides are numbers or `n`, is in every instance and lost in each."""
    if not claim.min_s <= s <= claim.max_s:
        return False
    if "n" not in (rows, columns):
        n, m = int(rows), int(columns)
        return 1 <= min(n, m) <= max(n, m) <= claim.least and is_lost(table, n, m, s, FAR)
    tall, wide = rows == "n", columns == "n"
    last = enough_to_play(claim, table, tall, wide, s) if {rows, columns} <= {"n", "1"} else FAR
    return last < FAR and all(
        is_lost(table, n if tall else 1, n if wide else 1, s, 2 * n + claim.extra)
        for n in range(claim.least, int(last) + 1)
    )


@functools.cache
def possible_rows(claim: CertificateClaim, z: int) -> set[tuple[int, ...]]:
    """Every row for z, less those that lose with S = z on a field of two cells: its pile must
    leave the start, and must rest in the goal."""
    rows = {row for row in itertools.product(range(z + 1), repeat=4) if sum(row) <= z}
    for n, m in ((1, 2), (2, 1)) if z >= claim.min_s else ():
        rows = {row for row in rows if move({(1, 1): z}, {z: row}, n, m)[1]}
        rows = {row for row in rows if not move({(n, m): z}, {z: row}, n, m)[1]}
    return rows


def check_cases(
    claim: CertificateClaim, lines: Iterator[list[str]], progress: Callable[[int], None]
) -> None:
    """Walk the case split. `splits` holds, for each open one, its row and the cases still due."""
    table: dict[int, tuple[int, ...]] = {}
    splits: list[tuple[int, set[tuple[int, ...]]]] = []
    for count, words in enumerate(lines, 1):
        if splits and words != ["end"]:
            z, due = splits[-1]
            table[z], words = tuple(map(int, words[:4])), words[4:]
            need(table[z] in due and words != ["end"], f"no such case of row {z} is due")
            due.remove(table[z])
        match words:
            case ["split", size]:
                z = int(size)
                need(1 <= z <= claim.max_s and z not in table, f"row {z} cannot be split here")
                splits.append((z, set(possible_rows(claim, z))))
            case ["end"] if splits:
                z, due = splits.pop()
                need(not due, f"row {z} lacks the case {min(due, default=())}")
                table.pop(z, None)
            case ["lost", rows, columns, s]:
                need(refutes(claim, table, rows, columns, int(s)), "this game is not seen to lose")
            case _:
                raise Invalid("expected `split Z`, `end` or `lost N M S`")
        progress(count)
        if not splits:
            return
    raise Invalid("the proof is cut short")


def check(text: str, progress: Callable[[int], None] = lambda done: None) -> str:
    """What a certificate proves. If it proves nothing, `Invalid` says why and on which line."""
    number = 0

    def read() -> Iterator[list[str]]:
        nonlocal number
        for line in text.split("\n"):
            number += 1
            if words := line.partition("#")[0].split():
                short = len(line) <= MAX_WORD or max(map(len, words)) <= MAX_WORD
                need(short, f"a word has more than {MAX_WORD} characters")
                yield words

    lines = read()
    try:
        need(next(lines, None) == TITLE.split(), f"the first line must be `{TITLE}`")
        if not (head := re.fullmatch(HEAD, " ".join(next(lines, [])))):
            raise Invalid("expected `max-n n max-m n min-s S max-s S horizon 2*n-1 for n >= N`")
        claim = CertificateClaim(*map(int, head.groups()))
        need(1 <= claim.min_s <= claim.max_s and claim.least >= 2, "this is no instance")
        need(max(map(abs, claim)) <= MAX_NUMBER, f"these numbers go up to {MAX_NUMBER}")
        need(next(lines, None) == ["claim", "impossible"], "expected `claim impossible`")
        check_cases(claim, lines, progress)
        need(next(lines, None) is None, "the proof is over before this line")
    except KeyError as error:
        raise Invalid(f"line {number}: the game reads row {error}, which is not set") from None
    except (Invalid, ValueError) as error:
        raise Invalid(f"line {number}: {error}") from None
    return (
        f"for every n >= {claim.least}, on fields up to n x n, S = {claim.min_s} to {claim.max_s}, "
        f"H = 2n{claim.extra:+}: no table wins"
    )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("Usage: python3 plain_squares.py CERTIFICATE")
    with open(sys.argv[1], encoding="utf-8-sig", errors="replace") as file:
        try:
            print("Valid:", check(file.read()))
        except Invalid as fault:
            sys.exit(f"Invalid: {fault}")
