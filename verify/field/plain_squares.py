"""The plain checker for a lower bound on all large fields: that for each n and m from some least
ones on, no table wins on the fields up to n x m within H(n, m) moves. The claim may also be about
the squares alone, as every claim of format 4 is.

It uses the standard library alone and shares no code with the rest of Stonefield, so it can be
copied out and run by itself:

    python3 plain_squares.py CERTIFICATE

docs/formats.md describes the certificate, and docs/proofs.md proves the argument. A *position* maps
each occupied cell (i, j), from (1, 1), to its pile. A *row* is (up, right, down, left). A side of
the field is FAR while no stone has reached its end.
"""

import functools
import itertools
import math
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

Cell = tuple[int, int]
Position = dict[Cell, int]
Table = Mapping[int, tuple[int, ...]]
Triple = tuple[int, int, int]  # rows, columns and moves
Term = tuple[int, int, int, int]  # (a, b, c, q) is (a*n + b*m + c) / q, rounded down

TITLES = ("stonefield certificate 4", "stonefield certificate 7")
TITLE = TITLES[-1]
NUMBER = "(?:0|[1-9][0-9]{0,2})"
HEAD = (
    rf"max-n n max-m ([nm]) min-s ({NUMBER}) max-s ({NUMBER}|all) horizon (\S+) "
    rf"for n >= ({NUMBER})(?: and m >= ({NUMBER}))?"
)
UP, RIGHT, DOWN, LEFT = range(4)
STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1), (0, 0))
MAX_WORD = 250  # characters
MAX_STONES = 20  # in a row that is split, and in a game
MAX_MOVES, MAX_STEPS = 200, 100_000  # in one walk, and in all the walks of a leaf
MAX_TRIES = 1_000  # for one system of inequalities
FAR = math.inf


class Invalid(Exception):
    """The certificate does not prove its claim."""


class CertificateClaim(NamedTuple):
    """The instances that no table wins. The horizon is the least of its `terms`."""

    min_s: int
    max_s: float
    terms: tuple[Term, ...]
    least_n: int
    least_m: int
    square: bool  # only those with m = n
    scope: str  # all that in words


class Games(NamedTuple):
    """The games that have `position` after `moves` moves, or have it shifted and later by any
    number of each of the `turns`. A FAR side ends anywhere past the `reach` of the stones."""

    position: Position
    sides: tuple[float, float]
    reach: Cell = (1, 1)
    moves: int = 0
    turns: tuple[Triple, ...] = ()


def need(condition: object, otherwise: str) -> None:
    if not condition:
        raise Invalid(otherwise)


def number(word: str) -> int:
    need(re.fullmatch(NUMBER, word), f"expected a number from 0 to 999, not `{word}`")
    return int(word)


def read_term(text: str) -> Term:
    """A sum such as `n+2*m-3`, or one in brackets over a number, such as `(3*n-2)/2`."""
    divided = re.fullmatch(r"\((.*)\)/([1-9][0-9]?)", text)
    total, divisor = divided.groups() if divided else (text, "1")
    part = rf"(?:(?:{NUMBER}\*)?[nm]|{NUMBER})"
    need(re.fullmatch(rf"{part}(?:[+-]{part})*", total), f"`{text}` is not like (3*n+m-2)/2")
    sums = {"n": 0, "m": 0, "": 0}
    for sign, factor, side in re.findall(r"([+-])([0-9]*)\*?([nm]?)", "+" + total):
        sums[side] += int(sign + (factor or "1"))
    return sums["n"], sums["m"], sums[""], int(divisor)


def read_horizon(text: str) -> tuple[Term, ...]:
    several = re.fullmatch(r"min\((.*,.*)\)", text)
    return tuple(map(read_term, several[1].split(",") if several else [text]))


def read_claim(line: str) -> CertificateClaim:
    if not (head := re.fullmatch(HEAD, line)):
        form = "max-n n max-m m min-s S max-s S horizon H for n >= N and m >= M"
        raise Invalid(f"expected `{form}`, with numbers up to 999")
    columns, low, high, horizon, least_n, least_m = head.groups()
    square = columns == "n"
    need(square == (least_m is None), "`and m >= M` goes with `max-m m`, and only with that")
    terms = read_horizon(horizon)
    need(not (square and any(b for _, b, _, _ in terms)), "a claim about squares has no m")
    n, m = int(least_n), int(least_m or least_n)
    min_s, max_s = int(low), FAR if high == "all" else int(high)
    need(1 <= min_s <= min(max_s, MAX_STONES) and min(n, m) >= 2, "this is no instance")
    fields = f"for every {line.partition(' for ')[2]}, on fields up to n x {columns}"
    stones = f"every S >= {low}" if high == "all" else f"S = {low} to {high}"
    scope = f"{fields}, {stones}, H = {horizon.replace('*', '')}"
    return CertificateClaim(min_s, max_s, terms, n, m, square, scope)


def may_be_solved(lines: list[Triple]) -> bool:
    """False only if no whole i, j >= 0 have a*i + b*j + c >= 0 for each (a, b, c)."""
    lines = [(a // g, b // g, c // g) for a, b, c in lines for g in [math.gcd(a, b) or 1]]
    lines.append((0, 1, 0))
    # Adding multiples of two inequalities so that j drops out gives a*i + c >= 0.
    bounds = [(a, c) for a, b, c in lines if b == 0]
    for (a, b, c), (d, e, f) in itertools.product(lines, lines):
        if b > 0 > e:
            bounds.append((b * d - e * a, b * f - e * c))
    least = max([0, *(-(c // a) for a, c in bounds if a > 0)])
    for i in range(least, least + MAX_TRIES):
        if any(a * i + c < 0 for a, c in bounds):
            return False
        j = max(-((a * i + c) // b) for a, b, c in lines if b > 0)
        if all(a * i + b * j + c >= 0 for a, b, c in lines):
            return True
    return True


@functools.lru_cache(100_000)
def all_late(claim: CertificateClaim, first: Triple, one: Triple, other: Triple) -> bool:
    """Whether moves > H(n, m) for each (n, m, moves) in the claim's range that is `first` plus any
    number of `one` and of `other`."""
    # Each (a, b, c, d) says that a*n + b*m + c*moves + d >= 0.
    facts = [(1, 0, 0, -claim.least_n), (0, 1, 0, -claim.least_m)]
    if claim.square:
        facts += [(1, -1, 0, 0), (-1, 1, 0, 0)]
    facts += [(a, b, -q, c) for a, b, c, q in claim.terms]
    lines = []
    for a, b, c, d in facts:
        x, y, z = (a * n + b * m + c * moves for n, m, moves in (one, other, first))
        lines.append((x, y, z + d))
    return not may_be_solved(lines)


def are_late(claim: CertificateClaim, field: tuple[float, float], games: Games) -> bool:
    """Whether each of the games has a stone that is too far from its goal. A side that the leaf's
    `field` fixes is the same in every instance, so that instance's bound may be anything."""
    corner, bounds, steps = [], [], list(games.turns)  # a side gives at most one turn or step
    units = (1, 0), (0, 1)
    for fixed, side, reach, unit in zip(field, games.sides, games.reach, units, strict=True):
        corner.append(reach + 1 if side == FAR else int(side))
        bounds.append(corner[-1] if fixed == FAR else 0)
        if side == FAR:
            steps.append((*unit, 1))
        elif fixed != FAR:
            steps.append((*unit, 0))
    steps += [(0, 0, 0)] * (2 - len(steps))
    distance = sum(corner) - min(i + j for i, j in games.position)
    return all_late(claim, (bounds[0], bounds[1], games.moves + distance), *steps)


def move(position: Position, table: Table, n: float, m: float) -> tuple[Position, bool]:
    """The next position, and whether any stone moved."""
    after: Position = {}
    moved = False
    for (i, j), z in position.items():
        for (down, right), part in zip(STEPS, (*table[z], z - sum(table[z])), strict=True):
            if part:
                is_open = 1 <= i + down <= n and 1 <= j + right <= m
                cell = (i + down, j + right) if is_open else (i, j)
                after[cell] = after.get(cell, 0) + part
                moved = moved or cell != (i, j)
    return after, moved


def without_leader(claim: CertificateClaim, table: Table, games: Games) -> Position:
    """The position less a pile that runs along an edge ahead of all the others, and so meets none
    before the goal. That is the end of it only if no row at all sends stones up or left."""
    position, (n, m) = games.position, games.sides
    (i, j), *others = sorted(position, key=sum, reverse=True)
    if not (others and sum(others[0]) < i + j and FAR in (n, m)):
        return position
    z = position[i, j]
    runs = (i == n and table[z][RIGHT] == z) or (j == m and table[z][DOWN] == z)
    small = (table.get(size) for size in range(1, claim.min_s))
    if runs and all(row and not row[UP] and not row[LEFT] for row in small):
        return {cell: position[cell] for cell in others}
    return position


def walk(
    claim: CertificateClaim, table: Table, field: tuple[float, float], games: Games
) -> tuple[list[Games], int] | None:
    """Follow those of the games in which no FAR side ends, until they are lost or recur. The answer
    is the other games, in branches, and the moves made. It is None if no such end is seen."""
    position, (n, m), reach, start, turns = games
    seen: dict[object, Triple] = {}
    branches: list[Games] = []
    for moves in range(start, start + MAX_MOVES):
        games = Games(position, (n, m), reach, moves, turns)
        if are_late(claim, field, games):
            return branches, moves - start
        position = without_leader(claim, table, games)
        top, left = map(min, zip(*position, strict=True))
        piles = frozenset((i - top, j - left, z) for (i, j), z in position.items())
        state = piles, n - top, m - left, reach[0] - top, reach[1] - left
        if state in seen:
            old_top, old_left, then = seen[state]
            turn = down, right, _ = top - old_top, left - old_left, moves - then
            if not any((down and row[UP]) or (right and row[LEFT]) for row in table.values()):
                again = (*turns, turn)
                branches = [b._replace(turns=again) if b.moves > then else b for b in branches]
                return branches, moves - start
        seen[state] = top, left, moves
        is_home = [*position] == [(n, m)]
        position, moved = move(position, table, n, m)
        if is_home:
            return (branches, moves - start) if moved else None
        bottom, front = map(max, zip(reach, *position, strict=True))
        rows = [n, bottom] if n == FAR and bottom > reach[0] else [n]
        columns = [m, front] if m == FAR and front > reach[1] else [m]
        reach = bottom, front
        for sides in itertools.product(rows, columns):
            if sides != (n, m):
                branches.append(Games(position, sides, reach, moves + 1, turns))
    return None


def is_lost(claim: CertificateClaim, table: Table, rows: str, columns: str, s: int) -> bool:
    """Whether a game, whose sides are numbers or the instance's own, is lost in every instance."""
    n = FAR if rows == "n" else number(rows)
    m = FAR if columns == ("n" if claim.square else "m") else number(columns)
    fits = (n == FAR or 1 <= n <= claim.least_n) and (m == FAR or 1 <= m <= claim.least_m)
    need(fits and claim.min_s <= s <= min(claim.max_s, MAX_STONES), "no such game")
    due, steps = [Games({(1, 1): s}, (n, m))], 0
    while due:
        if steps > MAX_STEPS or not (walked := walk(claim, table, (n, m), due.pop())):
            return False
        due += walked[0]
        steps += walked[1]
    return True


def is_slower(claim: CertificateClaim, table: Table, way: int) -> bool:
    """Whether the longest single column, or row, is late for some large S. If no pile of more than
    c stones goes wholly that way, then k cells take at least k + ceil((k - 1) / c) moves."""
    whole = [z for z in range(1, claim.min_s) if z not in table or table[z][way] == z]
    c = max(whole, default=1)
    for k in range(1, c + 1):
        moves = k if k == 1 else k + 1
        family = [(k, 0, moves), (c, 0, c + 1), (0, 1, 0)]
        if way == RIGHT:
            family = [(0, k, moves), (0, c, c + 1), (1, 0, 0)]
        if not all_late(claim, *family):
            return False
    return claim.max_s == FAR


def refutes(claim: CertificateClaim, table: Table, leaf: list[str]) -> bool:
    """Whether a leaf holds. A `KeyError` names a row that it reads and that is not set."""
    match leaf:
        case ["lost", rows, columns, s]:
            return is_lost(claim, table, rows, columns, number(s))
        case ["slower", "down" | "right" as way]:
            return is_slower(claim, table, DOWN if way == "down" else RIGHT)
    raise Invalid("expected `split Z`, `end`, `lost N M S` or `slower WAY`")


@functools.cache
def possible_rows(min_s: int, z: int) -> frozenset[tuple[int, ...]]:
    """Every row for z, less those that lose with S = z on a field of two cells: its pile must
    leave the start, and must rest in the goal."""
    rows = {row for row in itertools.product(range(z + 1), repeat=4) if sum(row) <= z}
    for n, m in ((1, 2), (2, 1)) if z >= min_s else ():
        rows = {row for row in rows if move({(1, 1): z}, {z: row}, n, m)[1]}
        rows = {row for row in rows if not move({(n, m): z}, {z: row}, n, m)[1]}
    return frozenset(rows)


def check_cases(
    claim: CertificateClaim, lines: Iterator[list[str]], progress: Callable[[int], None]
) -> None:
    """Walk the case split. `splits` holds, for each open one, its row and the cases still due."""
    table: dict[int, tuple[int, ...]] = {}
    splits: list[tuple[int, set[tuple[int, ...]]]] = []
    for count, words in enumerate(lines, 1):
        if splits and words != ["end"]:
            z, due = splits[-1]
            table[z], words = tuple(map(number, words[:4])), words[4:]
            need(table[z] in due and words != ["end"], f"no such case of row {z} is due")
            due.remove(table[z])
        match words:
            case ["split", size]:
                z = number(size)
                fits = 1 <= z <= min(claim.max_s, MAX_STONES)
                need(fits and z not in table, f"row {z} cannot be split here")
                splits.append((z, set(possible_rows(claim.min_s, z))))
            case ["end"] if splits:
                z, due = splits.pop()
                need(not due, f"row {z} lacks the case {min(due, default=())}")
                table.pop(z, None)
            case _:
                need(refutes(claim, table, words), "this case is not seen to lose")
        progress(count)
        if not splits:
            return
    raise Invalid("the proof is cut short")


def check(text: str, progress: Callable[[int], None] = lambda done: None) -> str:
    """What a certificate proves. If it proves nothing, `Invalid` says why and on which line."""
    place = 0

    def read() -> Iterator[list[str]]:
        nonlocal place
        for line in text.split("\n"):
            place += 1
            if words := line.partition("#")[0].split():
                short = len(line) <= MAX_WORD or max(map(len, words)) <= MAX_WORD
                need(short, f"a word has more than {MAX_WORD} characters")
                yield words

    lines = read()
    try:
        need(" ".join(next(lines, [])) in TITLES, f"the first line must be `{TITLE}`")
        claim = read_claim(" ".join(next(lines, [])))
        need(next(lines, None) == ["claim", "impossible"], "expected `claim impossible`")
        check_cases(claim, lines, progress)
        need(next(lines, None) is None, "the proof is over before this line")
    except KeyError as error:
        raise Invalid(f"line {place}: the game reads row {error}, which is not set") from None
    except Invalid as error:
        raise Invalid(f"line {place}: {error}") from None
    return f"{claim.scope}: no table wins"


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("Usage: python3 plain_squares.py CERTIFICATE")
    with open(sys.argv[1], encoding="utf-8-sig", errors="replace") as file:
        try:
            print("Valid:", check(file.read()))
        except Invalid as fault:
            sys.exit(f"Invalid: {fault}")
