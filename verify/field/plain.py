"""The plain checker: the rules played literally, with the standard library alone.

It shares no code with the rest of Stonefield, so it can be copied out and run by itself:

    python3 plain.py CERTIFICATE

A *position* maps each occupied cell (i, j), from (1, 1), to its pile. A *row* is (up, right, down,
left). A *table* is a function from a pile's size to its row. A *certificate* claims that a table
wins an instance or that none does; docs/formats.md describes its text.
"""

import functools
import itertools
import operator
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

Cell = tuple[int, int]
Position = dict[Cell, int]
Row = tuple[int, ...]
Table = Callable[[int], Row]

TITLE = "stonefield certificate 1"
PARTS = ("up", "right", "down", "left", "stay")
STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1), (0, 0))
RELATIONS = {"=": operator.eq, "<=": operator.le, "!=": operator.ne}


class Invalid(Exception):
    """The certificate does not prove its claim."""


def need(condition: object, otherwise: str) -> None:
    if not condition:
        raise Invalid(otherwise)


def target(cell: Cell, step: Cell, n: int, m: int) -> Cell:
    """Where a part goes. One that would leave the field stays."""
    i, j = cell[0] + step[0], cell[1] + step[1]
    return (i, j) if 1 <= i <= n and 1 <= j <= m else cell


def move(position: Position, table: Table, n: int, m: int) -> tuple[Position, bool]:
    """The next position, and whether any stone moved."""
    after: Position = {}
    moved = False
    for cell, z in position.items():
        row = table(z)
        for step, part in zip(STEPS, (*row, z - sum(row)), strict=True):
            if part:
                there = target(cell, step, n, m)
                after[there] = after.get(there, 0) + part
                moved = moved or there != cell
    return after, moved


def play(table: Table, n: int, m: int, s: int, horizon: int, hasty: bool = False) -> int | str:
    """The length of a game, or why it is lost. If `hasty`, stop once a stone cannot arrive."""
    position = {(1, 1): s}
    for moves in range(horizon + 1):
        if hasty and any(moves + (n - i) + (m - j) > horizon for i, j in position):
            break
        after, moved = move(position, table, n, m)
        if position == {(n, m): s}:
            return "leaves" if moved else moves
        if not moved:
            return "stuck"
        position = after
    return "late"


@dataclass
class Claim:
    """An instance, and what a certificate takes as given about rows."""

    max_n: int
    max_m: int
    min_s: int
    max_s: int | None
    horizon: int
    rows: dict[int, Row] = field(default_factory=dict)
    tail: list[tuple[int, Row]] = field(default_factory=list)  # (which part grows, first row)
    requirements: list[tuple[int, int, Row, str]] = field(default_factory=list)

    def row(self, z: int) -> Row:
        if z in self.rows or not self.tail:
            return self.rows[z]
        turns, slot = divmod(z - len(self.rows) - 1, len(self.tail))
        heavy, row = self.tail[slot]
        return tuple(part + turns * len(self.tail) * (k == heavy) for k, part in enumerate(row))


def check_wins(claim: Claim, progress: Callable[[int], None]) -> str:
    """Play S upwards, until the last S or until a whole period of them keeps the heavy pile."""
    need(claim.tail or (claim.max_s and claim.max_s <= len(claim.rows)), "rows are missing")
    need(not claim.requirements, "a claim to win takes no `require` lines")
    worst = streak = games = 0
    for s in itertools.count(claim.min_s):
        streak += 1
        for n, m in itertools.product(range(1, claim.max_n + 1), range(1, claim.max_m + 1)):
            length = play(claim.row, n, m, s, claim.horizon)
            if isinstance(length, str):
                raise Invalid(f"game N = {n}, M = {m}, S = {s} is lost: {length}")
            worst, games = max(worst, length), games + 1
            if not (claim.tail and streak and keeps_heavy_pile(claim, n, m, s, length)):
                streak = 0
            progress(games)
        if s == claim.max_s or streak == len(claim.tail) > 0:
            break
    return f"the table wins, in at most {worst} moves (played S = {claim.min_s} to {s})"


def keeps_heavy_pile(claim: Claim, n: int, m: int, s: int, length: int) -> bool:
    """Whether the pile that takes "all the rest" always reads the tail and is never empty. Then
    the game with one more period of stones is this game with the extra stones in that pile."""
    position, cell = {(1, 1): s}, (1, 1)
    for _ in range(length + 1):
        z = position[cell]
        if z <= len(claim.rows):
            return False
        heavy, row = claim.tail[(z - len(claim.rows) - 1) % len(claim.tail)][0], claim.row(z)
        if not (*row, z - sum(row))[heavy]:
            return False
        cell = target(cell, STEPS[heavy], n, m)
        position, _moved = move(position, claim.row, n, m)
    return True


def possible_parts(claim: Claim, z: int, way: int) -> list[int]:
    """The stones that row z may send one way, by the game with S = z on a field of two cells.

    Each cell there has one way out. The pile must leave the start, and must rest in the goal.
    """
    n, m = (1, 2) if way % 2 else (2, 1)
    if z < claim.min_s or n > claim.max_n or m > claim.max_m:
        return list(range(z + 1))
    onward = sum(STEPS[way]) > 0
    rows = [{z: tuple(part * (k == way) for k in range(4))} for part in range(z + 1)]
    position = {(1, 1) if onward else (n, m): z}
    return [r[z][way] for r in rows if move(position, r.__getitem__, n, m)[1] == onward]


def possible_rows(claim: Claim, z: int) -> set[Row]:
    """Every row for z that a split must cover."""
    parts = [possible_parts(claim, z, way) for way in range(4)]
    if z in claim.rows:
        parts = [[part] * (part in ok) for part, ok in zip(claim.rows[z], parts, strict=True)]
    rules = [(terms, sign) for low, high, terms, sign in claim.requirements if low <= z <= high]
    return {
        row
        for row in itertools.product(*parts)
        if sum(row) <= z
        and all(RELATIONS[r](sum(map(operator.mul, terms, (*row, z, 1))), 0) for terms, r in rules)
    }


def check_cases(claim: Claim, lines: Iterator[list[str]], progress: Callable[[int], None]) -> str:
    """Walk the case split. `splits` holds, for each open one, its row and the cases still due."""
    need(claim.max_s and not claim.tail, "this claim needs a finite max-s and no tail")
    table, cases = dict(claim.rows), functools.cache(lambda z: possible_rows(claim, z))
    splits: list[tuple[int, set[Row]]] = []
    for count, words in enumerate(lines, 1):
        if splits and words != ["end"]:
            z, due = splits[-1]
            table[z], words = tuple(map(int, words[:4])), words[4:]
            need(table[z] in due and words != ["end"], f"no such case of row {z} is due")
            due.remove(table[z])
        match words:
            case ["split", size]:
                z = int(size)
                need(1 <= z <= (claim.max_s or 0), f"the table has no row {z}")
                need(all(z != other for other, _ in splits), f"row {z} is already split")
                splits.append((z, set(cases(z))))
            case ["end"] if splits:
                z, due = splits.pop()
                need(not due, f"row {z} lacks the case {min(due, default=())}")
                table.pop(z, None)
            case [("stuck" | "late" | "leaves") as reason, *game]:
                n, m, s = map(int, game)
                inside = 1 <= n <= claim.max_n and 1 <= m <= claim.max_m
                need(inside and claim.min_s <= s <= (claim.max_s or 0), "no such game")
                result = play(table.__getitem__, n, m, s, claim.horizon, hasty=True)
                need(result == reason, f"game {n} {m} {s} does not end as `{reason}`")
            case _:
                raise Invalid("expected `split Z`, `end` or a lost game")
        progress(count)
        if not splits:
            return "no table wins"
    raise Invalid("the proof is cut short")


def split_line(line: str) -> list[str]:
    return line.partition("#")[0].split()


def read_claim(lines: Iterator[list[str]]) -> tuple[Claim, str]:
    """The head of a certificate, and its last word: `wins` or `impossible`."""
    need(next(lines, None) == TITLE.split(), f"the first line must be `{TITLE}`")
    match next(lines, None):
        case ["max-n", n, "max-m", m, "min-s", low, "max-s", high, "horizon", h]:
            claim = Claim(int(n), int(m), int(low), None if high == "all" else int(high), int(h))
        case _:
            raise Invalid("expected `max-n N max-m M min-s S max-s S horizon H`")
    sane = min(claim.max_n, claim.max_m, claim.min_s) >= 1 and claim.horizon >= 0
    need(sane and (claim.max_s is None or claim.min_s <= claim.max_s), "this is no instance")
    for words in lines:
        z = len(claim.rows) + len(claim.tail) + 1
        match words:
            case ["row", size, *parts] if int(size) == z and len(parts) == 4 and not claim.tail:
                claim.rows[z] = tuple(map(int, parts))
            case ["tail", size, *parts, heavy] if int(size) == z and len(parts) == 4:
                claim.tail.append((PARTS.index(heavy), tuple(map(int, parts))))
            case ["require", low, high, *terms, sign, "0"] if len(terms) == 6 and sign in RELATIONS:
                claim.requirements.append((int(low), int(high), tuple(map(int, terms)), sign))
                continue
            case ["claim", ("wins" | "impossible") as kind]:
                return claim, kind
            case _:
                raise Invalid(f"expected `row {z}`, `tail {z}`, `require` or `claim`")
        need(min(claim.row(z)) >= 0 and sum(claim.row(z)) <= z, f"this is no row for {z} stones")
    raise Invalid("the claim is missing")


def check(text: str, progress: Callable[[int], None] = lambda done: None) -> str:
    """What a certificate proves. If it proves nothing, `Invalid` says why and on which line."""
    number = 0

    def read() -> Iterator[list[str]]:
        nonlocal number
        for line in text.split("\n"):
            number += 1
            if split_line(line):
                yield split_line(line)

    lines = read()
    try:
        claim, kind = read_claim(lines)
        proved = (
            check_wins(claim, progress) if kind == "wins" else check_cases(claim, lines, progress)
        )
        need(next(lines, None) is None, "the proof is over before this line")
    except KeyError as error:
        raise Invalid(f"line {number}: the game reads row {error}, which is not set") from None
    except (Invalid, ValueError) as error:
        raise Invalid(f"line {number}: {error}") from None
    return f"{scope(claim, kind)}: {proved}"


def scope(claim: Claim, kind: str) -> str:
    """All that a claim assumes, in words. Comments are not checked, so none is relied on."""
    stones = f"S = {claim.min_s} to {claim.max_s}" if claim.max_s else f"every S >= {claim.min_s}"
    words = [f"on fields up to {claim.max_n} x {claim.max_m}", stones, f"H = {claim.horizon}"]
    if claim.rows and kind == "impossible":
        words.append(f"with rows 1 to {len(claim.rows)} as given")
    for low, high, terms, sign in claim.requirements:
        names = (*(f"*{name}" for name in PARTS[:4]), "*z", "")
        total = "".join(f"{c:+}{name}" for c, name in zip(terms, names, strict=True) if c)
        words.append(f"with {total.lstrip('+') or 0} {sign} 0 for z = {low} to {high}")
    return ", ".join(words)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("Usage: python3 plain.py CERTIFICATE")
    with open(sys.argv[1], encoding="utf-8-sig", errors="replace") as file:
        try:
            print("Valid:", check(file.read()))
        except Invalid as fault:
            sys.exit(f"Invalid: {fault}")
