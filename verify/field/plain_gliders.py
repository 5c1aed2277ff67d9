"""The plain checker for fields of any size, and for horizons that depend on the field.

It uses the standard library alone and shares no code with the rest of Stonefield, plain.py
included, so it can be copied out and run by itself:

    python3 plain_gliders.py CERTIFICATE

docs/formats.md describes the certificate, and docs/proofs.md proves the argument. A *position* maps
each occupied cell (i, j), from (1, 1), to its pile. A side of the field is FAR while no stone has
reached its end. A *family* is a game (N, M, length) and up to two *periods* of the same form, each
of which may be added to it any number of times.
"""

import ast
import functools
import itertools
import math
import re
import sys
from collections.abc import Callable, Iterator

Cell = tuple[int, int]
Position = dict[Cell, int]
Triple = tuple[int, int, int]
Horizon = set[frozenset[Triple]]  # the least of each group's largest a*N + b*M + c

TITLE = "stonefield certificate 3"
PARTS = ("up", "right", "down", "left", "stay")
STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1), (0, 0))
FAR = math.inf
MAX_WORD = 250  # characters
MAX_SIDE, MAX_STONES, MAX_HORIZON, MAX_TERMS = 1_000, 1_000_000, 100_000, 4_096
MAX_WIDTH, MAX_STEPS = 200, 2_000_000  # where a side is unbounded


class Invalid(Exception):
    """The certificate does not prove its claim. `line` is 0 where no line is named."""

    def __init__(self, cause: str, line: int = 0) -> None:
        super().__init__(cause, line)
        self.cause, self.line = cause, line

    def __str__(self) -> str:
        return f"line {self.line}: {self.cause}" if self.line else self.cause


def need(condition: object, otherwise: str) -> None:
    if not condition:
        raise Invalid(otherwise)


def read_horizon(node: ast.expr, factor: int = 1) -> Horizon:
    """`factor` times an expression. A negative factor turns min into max, and max into min."""

    def combined(operator: str, x: Horizon, y: Horizon) -> Horizon:
        need(sum(map(len, x)) * sum(map(len, y)) <= MAX_TERMS, "the horizon has too many terms")
        if operator != "+":
            return x | y if (operator == "min") == (factor > 0) else {g | h for g in x for h in y}
        pairs = (itertools.product(g, h) for g in x for h in y)
        return {frozenset((a + d, b + e, c + f) for (a, b, c), (d, e, f) in p) for p in pairs}

    match node:
        case ast.Constant(int(whole)):
            return {frozenset({(0, 0, factor * whole)})}
        case ast.Name("N" | "M" as side):
            return {frozenset({(factor, 0, 0) if side == "N" else (0, factor, 0)})}
        case ast.BinOp(x, ast.Add() | ast.Sub() as sign, y):
            other = factor if isinstance(sign, ast.Add) else -factor
            return combined("+", read_horizon(x, factor), read_horizon(y, other))
        case ast.BinOp(x, ast.Mult(), y):
            number, rest = (y, x) if re.search("[NM]", ast.unparse(x)) else (x, y)
            need(not re.search("[NM]", ast.unparse(number)), "the horizon is not linear")
            return read_horizon(rest, factor * value(read_horizon(number), 0, 0))
        case ast.Call(ast.Name("min" | "max" as name), [_, _, *_] as operands, []):
            parts = (read_horizon(operand, factor) for operand in operands)
            return functools.reduce(functools.partial(combined, name), parts)
    raise Invalid("a horizon is made of whole numbers, N, M, +, -, *, min and max")


def value(horizon: Horizon, n: int, m: int) -> int:
    return min(max(a * n + b * m + c for a, b, c in group) for group in horizon)


class CertificateClaim:
    """That a table wins an instance. `steady` says whether all games of the present S were."""

    def __init__(self, lines: Iterator[list[str]]) -> None:
        need(next(lines, None) == TITLE.split(), f"the first line must be `{TITLE}`")
        match next(lines, None):
            case ["max-n", n, "max-m", m, "min-s", low, "max-s", high, "horizon", text]:
                self.max_n, self.max_m, self.max_s = (
                    FAR if word == "all" else int(word) for word in (n, m, high)
                )
            case _:
                raise Invalid("expected `max-n N max-m M min-s S max-s S horizon H`")
        self.min_s = int(low)
        sides = all(side == FAR or 1 <= side <= MAX_SIDE for side in (self.max_n, self.max_m))
        need(sides, f"a side is `all`, or 1 to {MAX_SIDE:,}")
        stones = 1 <= self.min_s <= (MAX_STONES if high == "all" else self.max_s) <= MAX_STONES
        need(stones, f"min-s and max-s rise from 1 to {MAX_STONES:,}")
        need(re.fullmatch(r"[0-9NMminax(),*+-]{1,200}", text), "this is no horizon")
        self.horizon = read_horizon(ast.parse(text, mode="eval").body)
        sizes = [f"{name} <= {side}" for name, side in (("N", n), ("M", m)) if side != "all"]
        fields = f"every field with {' and '.join(sizes)}" if sizes else "every field"
        games = f"every S >= {low}" if high == "all" else f"S = {low} to {high}"
        self.scope = f"on {fields}, {games}, H = {text}"
        self.rows: list[list[int]] = []
        self.tail: list[tuple[int, list[int]]] = []  # (which part grows, first row)
        while (words := next(lines, [])) != ["claim", "wins"]:
            z = len(self.rows) + len(self.tail) + 1
            match words:
                case ["row", size, *row] if size == str(z) and len(row) == 4 and not self.tail:
                    self.rows.append([*map(int, row)])
                case ["tail", size, *row, way] if size == str(z) and len(row) == 4 and way in PARTS:
                    self.tail.append((PARTS.index(way), [*map(int, row)]))
                case _:
                    raise Invalid(f"expected `row {z}`, `tail {z}` or `claim wins`")
            need(min(self.parts(z)[0]) >= 0, f"this is no row for {z} stones")
        need(next(lines, None) is None, "the certificate is over before this line")
        need(self.tail or self.max_s <= len(self.rows), "rows are missing")
        self.steady, self.steps = True, 0

    def parts(self, z: int) -> tuple[list[int], int | None]:
        """The five parts of a pile, and in the tail which of them is heavy."""
        if z <= len(self.rows):
            return [*self.rows[z - 1], z - sum(self.rows[z - 1])], None
        turns, slot = divmod(z - len(self.rows) - 1, len(self.tail))
        heavy, first = self.tail[slot]
        growth = turns * len(self.tail)
        row = [part + growth if k == heavy else part for k, part in enumerate(first)]
        return [*row, z - sum(row)], heavy

    def spend(self, steps: int) -> None:
        self.steps += steps
        need(self.steps <= MAX_STEPS, f"the proof passes the limit of {MAX_STEPS:,} steps")

    def move(
        self, position: Position, heavy: Cell | None, n: float, m: float
    ) -> tuple[Position, Cell | None, bool]:
        """The next position, the cell of its heavy pile, and whether any stone moved."""
        after: Position = {}
        lands, moved = None, False
        for (i, j), z in position.items():
            parts, heavy_way = self.parts(z)
            for way, ((down, right), part) in enumerate(zip(STEPS, parts, strict=True)):
                if part:
                    is_open = 1 <= i + down <= n and 1 <= j + right <= m
                    cell = (i + down, j + right) if is_open else (i, j)
                    after[cell] = after.get(cell, 0) + part
                    moved = moved or cell != (i, j)
                    if (i, j) == heavy and way == heavy_way:
                        lands = cell
        self.steady = self.steady and lands is not None
        return after, lands, moved


def play(claim: CertificateClaim, n: int, m: int, s: int) -> None:
    """One game, literally. This serves where both sides are bounded."""
    horizon = value(claim.horizon, n, m)
    need(horizon <= MAX_HORIZON, f"with both sides bounded a horizon goes up to {MAX_HORIZON:,}")
    position = {(1, 1): s}
    heavy: Cell | None = (1, 1)
    for _ in range(horizon + 1):
        home = position == {(n, m): s}
        position, heavy, moved = claim.move(position, heavy, n, m)
        if home and not moved:
            return
        if home or not moved:
            break
    raise Invalid(f"game N = {n}, M = {m}, S = {s} is lost")


def sides(side: float, before: int, now: int, bound: float) -> list[float]:
    """What a side may be, once the furthest stone has gone from `before` to `now`."""
    if side != FAR or now == before:
        return [side]
    return [now, FAR] if now < bound else [now]


def families(
    claim: CertificateClaim, position: Position, heavy: Cell | None, n: float, m: float, moves: int
) -> Iterator[list[Triple]]:
    """Every game that goes on from here, as families. All must come home.

    Play on while no FAR side ends, until the stones stand as they once did, but further on. Where a
    side may end, a branch starts. One that starts within that cycle starts in each turn of it.
    """
    s = sum(position.values())
    seen: dict[object, Triple] = {}
    branches: list[tuple[Position, Cell | None, float, float, int]] = []
    cycle_start, period = FAR, (0, 0, 0)
    while True:
        rows, columns = zip(*position, strict=True)
        top, left, bottom, right = min(rows), min(columns), max(rows), max(columns)
        need(max(bottom - top, right - left) < MAX_WIDTH, f"S = {s} spreads over {MAX_WIDTH} cells")
        piles = frozenset((i - top, j - left, z, (i, j) == heavy) for (i, j), z in position.items())
        if (state := (piles, n - top, m - left)) in seen:
            old_top, old_left, cycle_start = seen[state]
            period = (top - old_top, left - old_left, moves - int(cycle_start))
            break
        seen[state] = top, left, moves
        claim.spend(len(position))
        for z in position.values():
            up, _, _, back, _ = claim.parts(z)[0]
            need((n == 1 or not up) and (m == 1 or not back), f"row {z} sends stones up or left")
        position, heavy, moved = claim.move(position, heavy, n, m)
        if not moved:
            game = f"N = {min(n, bottom + 1)}, M = {min(m, right + 1)}, S = {s}"
            need([*position] == [(n, m)], f"game {game} is stuck")
            yield [(bottom, right, moves)]
            break
        moves += 1
        ends = [
            *itertools.product(
                sides(n, bottom, max(i for i, _ in position), claim.max_n),
                sides(m, right, max(j for _, j in position), claim.max_m),
            )
        ]
        branches += [(position, heavy, *end, moves) for end in ends if end != (n, m)]
        if (n, m) not in ends:
            break
    for branch in branches:
        for family in families(claim, *branch):
            yield [*family, period] if branch[-1] > cycle_start else family


def check_family(claim: CertificateClaim, family: list[Triple], s: int) -> None:
    """Game (i, j) is late if all the terms of some group of the horizon are below its length."""
    first, one, other = [*family, (0, 0, 0), (0, 0, 0)][:3]
    for group in claim.horizon:
        # Each (a, b, c, d) says that a*N + b*M + c*length + d >= 0.
        facts = [(-a, -b, 1, -c - 1) for a, b, c in group]
        facts += [(-1, 0, 0, int(claim.max_n))] if claim.max_n != FAR else []
        facts += [(0, -1, 0, int(claim.max_m))] if claim.max_m != FAR else []
        lines = []
        for a, b, c, d in facts:
            x, y, z = (a * n + b * m + c * moves for n, m, moves in (one, other, first))
            lines.append((x, y, z + d))
        for i, j in whole_points(claim, lines):
            n, m, _ = (x + i * y + j * z for x, y, z in zip(first, one, other, strict=True))
            raise Invalid(f"game N = {n}, M = {m}, S = {s} is late")


def whole_points(claim: CertificateClaim, lines: list[Triple]) -> Iterator[Cell]:
    """For each whole i >= 0 the least whole j >= 0, if any, with every a*i + b*j + c >= 0."""
    lines = [(a // g, b // g, c // g) for a, b, c in lines for g in [math.gcd(a, b) or 1]]
    lines += [(0, 1, 0)]
    # Adding multiples of two inequalities so that j drops out gives a*i + c >= 0.
    bounds = [(a, c) for a, b, c in lines if b == 0]
    for (a, b, c), (d, e, f) in itertools.product(lines, lines):
        bounds += [(b * d - e * a, b * f - e * c)] if b > 0 > e else []
    claim.spend(len(lines) + len(bounds))
    i = max([0, *(-(c // a) for a, c in bounds if a > 0)])
    while all(a * i + c >= 0 for a, c in bounds):
        claim.spend(len(lines))
        j = max(-((a * i + c) // b) for a, b, c in lines if b > 0)
        if all(a * i + b * j + c >= 0 for a, b, c in lines):
            yield i, j
        i += 1


def check_wins(claim: CertificateClaim, progress: Callable[[int], None]) -> str:
    """Take S upwards, until the last S or until a whole period of them is steady."""
    streak = games = 0
    for s in range(claim.min_s, MAX_STONES + 1):
        claim.steady = True
        if claim.max_s != FAR or s <= len(claim.rows) + 1:  # an endless tail has one allowance
            claim.steps = 0
        if FAR in (claim.max_n, claim.max_m):
            starts = sides(FAR, 0, 1, claim.max_n), sides(FAR, 0, 1, claim.max_m)
            for n, m in itertools.product(*starts):
                for family in families(claim, {(1, 1): s}, (1, 1), n, m, 0):
                    check_family(claim, family, s)
                    progress(games := games + 1)
        else:
            for n, m in itertools.product(range(int(claim.max_n)), range(int(claim.max_m))):
                play(claim, int(n) + 1, int(m) + 1, s)
                progress(games := games + 1)
        streak = streak + 1 if claim.steady else 0
        if s == claim.max_s or streak == len(claim.tail) > 0:
            return f"the table wins (followed S = {claim.min_s} to {s})"
    raise Invalid(f"the games are not steady by S = {MAX_STONES:,}")


def check(text: str, progress: Callable[[int], None] = lambda done: None) -> str:
    """What a certificate proves. If it proves nothing, `Invalid` says why."""
    number = 0

    def read() -> Iterator[list[str]]:
        nonlocal number
        for line in text.split("\n"):
            number += 1
            if words := line.partition("#")[0].split():
                short = len(line) <= MAX_WORD or max(map(len, words)) <= MAX_WORD
                need(short, f"a word has more than {MAX_WORD} characters")
                yield words

    try:
        claim = CertificateClaim(read())
    except (Invalid, ValueError, SyntaxError) as error:
        raise Invalid(str(getattr(error, "msg", error)), number) from None
    return f"{claim.scope}: {check_wins(claim, progress)}"


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("Usage: python3 plain_gliders.py CERTIFICATE")
    with open(sys.argv[1], encoding="utf-8-sig", errors="replace") as file:
        try:
            print("Valid:", check(file.read()))
        except Invalid as fault:
            sys.exit(f"Invalid: {fault}")
