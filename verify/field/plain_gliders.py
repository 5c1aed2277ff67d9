"""The plain checker for fields of any size, and for horizons that depend on the field.

It uses the standard library alone and shares no code with the rest of Stonefield, plain.py
included, so it can be copied out and run by itself:

    python3 plain_gliders.py CERTIFICATE

docs/formats.md describes the certificate, and docs/proofs.md proves the argument. A *position* maps
each occupied cell (i, j), from (1, 1), to its pile. A *stream* lists the parts that cross a border,
each as (delay, stones, whether they are the heavy part). A *family* is a game (N, M, length) and up
to two *turns* of the same form, each of which may be added to it any number of times.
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
Stream = tuple[tuple[int, int, bool], ...]
Streams = dict[int, Stream]  # by row, from the top
Triple = tuple[int, int, int]
Terms = set[frozenset[Triple]]  # the least of each group's largest a*N + b*M + c

TITLES = ("stonefield certificate 3", "stonefield certificate 6")  # format 3 has no `/`
TITLE = TITLES[-1]
PARTS = ("up", "right", "down", "left", "stay")
UP, RIGHT, DOWN, LEFT = range(4)
STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1), (0, 0))
FAR = math.inf  # a side with no bound, or whose end no stone has reached
MAX_WORD = 250  # characters
MAX_SIDE, MAX_STONES, MAX_HORIZON, MAX_TERMS = 1_000, 1_000_000, 100_000, 4_096
MAX_WIDTH, MAX_STEPS = 200, 10_000_000  # where a side is unbounded
FAMILY_STEPS, CHARACTER_STEPS = 8, 2  # for a new family, and for writing the horizon out
NO_TURN = (0, 0, 0)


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


def number(word: str) -> int:
    need(re.fullmatch("[0-9]+", word), f"expected a whole number, not `{word}`")
    return int(word)


# The horizon


def has_side(node: ast.expr) -> bool:
    return any(isinstance(x, ast.Name) and x.id in ("N", "M") for x in ast.walk(node))


def constant(node: ast.expr) -> int:
    need(not has_side(node), "the horizon is not linear")
    return value(expand(node, 1, 1, (0, 0)), 0, 0)


def value(terms: Terms, n: int, m: int) -> int:
    return min(max(a * n + b * m + c for a, b, c in group) for group in terms)


def period_of(node: ast.AST) -> int:
    """Adding this to a side changes the remainder of no division."""
    period = math.lcm(*map(period_of, ast.iter_child_nodes(node)))
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div) and has_side(node):
        need(constant(node.right) > 0, "a divisor must be positive")
        return period * constant(node.right)
    return period


def expand(node: ast.expr, sign: int, period: int, field: Cell | None) -> Terms:
    """`sign` * `period` times an expression, on the fields that leave the remainders of `field`.
    With no field each division leaves the largest remainder, so the result is never too large."""

    def combined(operator: str, x: Terms, y: Terms) -> Terms:
        need(sum(map(len, x)) * sum(map(len, y)) <= MAX_TERMS, "the horizon has too many terms")
        if operator != "+":  # a negative sign turns min into max, and max into min
            return x | y if (operator == "min") == (sign > 0) else {g | h for g in x for h in y}
        pairs = (itertools.product(g, h) for g in x for h in y)
        return {frozenset((a + d, b + e, c + f) for (a, b, c), (d, e, f) in p) for p in pairs}

    def divided(a: int, b: int, c: int, k: int) -> Triple:
        if sign < 0:  # minus the floor of x / k is the floor of (k - 1 - x) / k
            c += (k - 1) * period
        remainder = (a * field[0] + b * field[1] + c) // period % k if field else k - 1
        return a // k, b // k, (c - remainder * period) // k

    unit = sign * period
    match node:
        case ast.Constant(int(whole)):
            return {frozenset({(0, 0, unit * whole)})}
        case ast.Name("N" | "M" as side):
            return {frozenset({(unit, 0, 0) if side == "N" else (0, unit, 0)})}
        case ast.BinOp(x, ast.Add() | ast.Sub() as operator, y):
            other = sign if isinstance(operator, ast.Add) else -sign
            return combined("+", expand(x, sign, period, field), expand(y, other, period, field))
        case ast.BinOp(x, ast.Mult(), y):
            k, rest = (constant(y), x) if has_side(x) else (constant(x), y)
            terms, k = expand(rest, sign if k >= 0 else -sign, period, field), abs(k)
            return {frozenset((k * a, k * b, k * c) for a, b, c in group) for group in terms}
        case ast.BinOp(x, ast.Div(), y):
            need((k := constant(y)) > 0, "a divisor must be positive")
            if not has_side(x):
                return {frozenset({(0, 0, unit * (constant(x) // k))})}
            terms = expand(x, sign, period, field)
            return {frozenset(divided(*term, k) for term in group) for group in terms}
        case ast.Call(ast.Name("min" | "max" as name), [_, _, *_] as operands, []):
            parts = (expand(operand, sign, period, field) for operand in operands)
            return functools.reduce(functools.partial(combined, name), parts)
    raise Invalid("a horizon is made of whole numbers, N, M, +, -, *, /, min and max")


# The claim


class CertificateClaim:
    """That a table wins an instance. `steady` says whether all games of the present S were."""

    def __init__(self, lines: Iterator[list[str]]) -> None:
        title = " ".join(next(lines, []))
        need(title in TITLES, f"the first line must be `{TITLE}`")
        match next(lines, None):
            case ["max-n", n, "max-m", m, "min-s", low, "max-s", high, "horizon", text]:
                self.max_n, self.max_m, self.max_s = (
                    FAR if word == "all" else number(word) for word in (n, m, high)
                )
            case _:
                raise Invalid("expected `max-n N max-m M min-s S max-s S horizon H`")
        self.min_s = number(low)
        sides = all(side == FAR or 1 <= side <= MAX_SIDE for side in (self.max_n, self.max_m))
        need(sides, f"a side is `all`, or 1 to {MAX_SIDE:,}")
        stones = 1 <= self.min_s <= (MAX_STONES if high == "all" else self.max_s) <= MAX_STONES
        need(stones, f"min-s and max-s rise from 1 to {MAX_STONES:,}")
        need(re.fullmatch(r"(min\(|max\(|[0-9NM(),*/+-]){1,200}", text), "this is no horizon")
        need(title == TITLE or "/" not in text, "format 3 has no `/`")
        self.is_bounded = FAR not in (self.max_n, self.max_m)
        self.steady, self.steps = True, 0
        self.text, self.tree = text, ast.parse(text, mode="eval").body
        self.period = period_of(self.tree)
        self.terms = functools.lru_cache(10_000)(self.expanded)
        self.terms(None)  # this refuses what is no horizon
        sizes = [f"{name} <= {side}" for name, side in (("N", n), ("M", m)) if side != "all"]
        fields = f"every field with {' and '.join(sizes)}" if sizes else "every field"
        games = f"every S >= {low}" if high == "all" else f"S = {low} to {high}"
        self.scope = f"on {fields}, {games}, H = {text}"
        self.read_rows(lines)
        self.in_time: dict[object, int] = {}  # by a family's fields, the longest that passed

    def read_rows(self, lines: Iterator[list[str]]) -> None:
        self.rows: list[list[int]] = []
        self.tail: list[tuple[int, list[int]]] = []  # (which part grows, first row)
        while (words := next(lines, [])) != ["claim", "wins"]:
            z = len(self.rows) + len(self.tail) + 1
            match words:
                case ["row", size, *row] if size == str(z) and len(row) == 4 and not self.tail:
                    self.rows.append([*map(number, row)])
                case ["tail", size, *row, way] if size == str(z) and len(row) == 4 and way in PARTS:
                    self.tail.append((PARTS.index(way), [*map(number, row)]))
                case _:
                    raise Invalid(f"expected `row {z}`, `tail {z}` or `claim wins`")
            need(min(self.parts(z)[0]) >= 0, f"this is no row for {z} stones")
        need(next(lines, None) is None, "the certificate is over before this line")
        need(self.tail or self.max_s <= len(self.rows), "rows are missing")

    def expanded(self, field: Cell | None) -> Terms:
        self.spend(CHARACTER_STEPS * len(self.text))
        return expand(self.tree, 1, self.period, field)

    def horizon(self, n: int, m: int) -> int:
        return value(self.terms((n % self.period, m % self.period)), n, m) // self.period

    def parts(self, z: int) -> tuple[list[int], int | None]:
        """The five parts of a pile, and in the tail which of them is heavy, unless it is empty."""
        if z <= len(self.rows):
            return [*self.rows[z - 1], z - sum(self.rows[z - 1])], None
        turns, slot = divmod(z - len(self.rows) - 1, len(self.tail))
        heavy, first = self.tail[slot]
        growth = turns * len(self.tail)
        row = [part + growth if k == heavy else part for k, part in enumerate(first)]
        parts = [*row, z - sum(row)]
        return parts, heavy if parts[heavy] else None

    def goes_back(self, z: int, n: float, m: float) -> bool:
        """Whether a pile sends stones up or left, on a field that has room for that."""
        parts = self.parts(z)[0]
        return bool((parts[UP] and n > 1) or (parts[LEFT] and m > 1))

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MAX_STEPS and not self.is_bounded:
            raise Invalid(f"the proof passes the limit of {MAX_STEPS:,} steps")


# Positions, move by move


def move(
    claim: CertificateClaim, position: Position, heavy: Cell | None, n: float, m: float
) -> tuple[Position, Cell | None, bool]:
    """The next position, the cell of its heavy pile, and whether any stone moved."""
    after: Position = {}
    lands, moved = None, False
    for (i, j), z in position.items():
        parts, heavy_way = claim.parts(z)
        for way, ((down, right), part) in enumerate(zip(STEPS, parts, strict=True)):
            if part:
                is_open = 1 <= i + down <= n and 1 <= j + right <= m
                cell = (i + down, j + right) if is_open else (i, j)
                after[cell] = after.get(cell, 0) + part
                moved = moved or cell != (i, j)
                if (i, j) == heavy and way == heavy_way:
                    lands = cell
    claim.steady = claim.steady and lands is not None
    return after, lands, moved


def play(claim: CertificateClaim, n: int, m: int, s: int) -> None:
    """One game, literally. This serves where both sides are bounded."""
    horizon = claim.horizon(n, m)
    need(horizon <= MAX_HORIZON, f"with both sides bounded a horizon goes up to {MAX_HORIZON:,}")
    position = {(1, 1): s}
    heavy: Cell | None = (1, 1)
    for _ in range(horizon + 1):
        home = position == {(n, m): s}
        position, heavy, moved = move(claim, position, heavy, n, m)
        if home and not moved:
            return
        if home or not moved:
            break
    raise Invalid(f"game N = {n}, M = {m}, S = {s} is lost")


def check_onward(claim: CertificateClaim, s: int) -> None:
    """That no stone ever goes up or left, by a list of all positions up to a shift. A row or column
    that stones enter may be the last, and at its bound it is."""

    def ends(side: float, before: int, now: int, bound: float) -> list[float]:
        if side != FAR or now == before:
            return [side]
        return [now, FAR] if now < bound else [now]

    due: list[tuple[Position, Cell | None, float, float, Cell]]
    due = [({(1, 1): s}, (1, 1), FAR, FAR, (0, 0))]
    nearest: dict[object, int] = {}  # to the start, along a side that has a bound
    while due:
        position, heavy, old_n, old_m, before = due.pop()
        rows, columns = zip(*position, strict=True)
        top, left, bottom, right = min(rows), min(columns), max(rows), max(columns)
        need(max(bottom - top, right - left) < MAX_WIDTH, f"S = {s} spreads over {MAX_WIDTH} cells")
        piles = frozenset((i - top, j - left, z, (i, j) == heavy) for (i, j), z in position.items())
        place = top if claim.max_n < FAR else left if claim.max_m < FAR else 0
        for n in ends(old_n, before[0], bottom, claim.max_n):
            for m in ends(old_m, before[1], right, claim.max_m):
                if place < nearest.get(state := (piles, n - top, m - left, n > 1, m > 1), FAR):
                    nearest[state] = place
                    claim.spend(len(position))
                    for z in position.values():
                        need(not claim.goes_back(z, n, m), f"row {z} sends stones up or left")
                    after, lands, _ = move(claim, position, heavy, n, m)
                    due.append((after, lands, n, m, (bottom, right)))


# Streams, cell by cell


class Stuck(Exception):
    """A game, as (N, M), in which a pile never leaves its cell."""


def cell(claim: CertificateClaim, inflow: Stream, ways: list[int]) -> list[Stream] | None:
    """The stream that leaves by each of the open `ways`, or None if a pile stays for ever."""
    due = sorted(inflow, reverse=True)
    outflows: list[list[tuple[int, int, bool]]] = [[] for _ in ways]
    delay, pile, heavy, sent = 0, 0, False, 0
    while due or pile:
        if pile and sent:
            delay += 1
        elif due:  # nothing happens until more stones come
            delay = due[-1][0]
        else:
            return None
        while due and due[-1][0] == delay:
            _, stones, is_heavy = due.pop()
            pile, heavy = pile + stones, heavy or is_heavy
        claim.spend(1)
        parts, heavy_way = claim.parts(pile)
        if heavy and heavy_way is None:
            claim.steady = heavy = False
        for way, outflow in zip(ways, outflows, strict=True):
            if parts[way]:
                outflow.append((delay, parts[way], heavy and way == heavy_way))
        sent = sum(parts[way] for way in ways)
        pile, heavy = pile - sent, heavy and heavy_way not in ways
    return [tuple(outflow) for outflow in outflows]


def last_drift(old: Stream, new: Stream) -> int | None:
    """How much later the last train is, if `old` became `new` as trains that never meet."""
    if not old or [part[1:] for part in old] != [part[1:] for part in new]:
        return None
    drifts = [after[0] - before[0] for before, after in zip(old, new, strict=True)]
    apart = all(
        drifts[k] == drifts[k + 1] or (drifts[k] < drifts[k + 1] and new[k][0] < old[k + 1][0])
        for k in range(len(old) - 1)
    )
    return drifts[-1] if apart else None


def column(
    claim: CertificateClaim, inflow: Streams, m: int, ways: list[int], max_n: float
) -> tuple[Streams, Streams, Triple]:
    """What leaves column m down and right, until that ends or its trains recur, and their turn.
    `ways` is down, and in an inner column right."""
    down: Streams = {}
    right: Streams = {}
    i, bottom = min(inflow), max(inflow)
    mark = bottom
    while i < max_n and (i <= bottom or down[i - 1]):
        claim.spend(1)
        if not (outflows := cell(claim, down.get(i - 1, ()) + inflow.get(i, ()), ways)):
            raise Stuck(i + 1, m + len(ways) - 1)
        down[i] = outflows[0]
        if any(outflows[1:]):
            right[i] = outflows[1]
        if i > bottom and (drift := last_drift(down[mark], down[i])) is not None:
            return down, right, (i - mark, 0, i - mark + drift)
        if i - bottom >= max(2 * (mark - bottom), 1):
            mark = i
        i += 1
    return down, right, NO_TURN


def arrivals(last: Streams, m: int, turn: Triple) -> list[list[Triple]]:
    """A family for the goal under each row of a last column. Its last rows recur by the `turn`."""
    games = [[(i + 1, m, i + m - 1 + stream[-1][0])] for i, stream in last.items()]
    for family in games[len(games) - turn[0] :]:
        family.append(turn)
    return games


def families(
    claim: CertificateClaim, s: int, ways: list[int], max_n: float, max_m: float
) -> Iterator[list[Triple]]:
    """When the last stone comes into the goal from above, on each field where any does."""
    inflow: Streams = {1: ((0, s, True),)}
    seen: dict[object, tuple[int, int, int, bool]] = {}
    inflows: dict[int, Streams] = {}  # by column
    for m in itertools.count(1):
        inflows[m] = inflow
        last, _, trains = column(claim, inflow, m, ways[:1], max_n)
        yield from (games := arrivals(last, m, trains))
        if m == max_m or not (outflow := column(claim, inflow, m, ways, max_n)[1]):
            return
        if outflow == inflow:  # rays alone
            yield from ([*family, (0, 1, 1)] for family in games)
            return
        top = min(i for i in inflow if inflow[i] != outflow.get(i))
        rays = tuple((i, inflow[i]) for i in inflow if i < top)
        glider = [(i, *part) for i in inflow if i >= top for part in inflow[i]]
        early = min(delay for _, delay, _, _ in glider)
        state = rays, tuple((i - top, delay - early, *pile) for i, delay, *pile in glider)
        if state in seen:
            first, old_top, old_early, fell_freely = seen[state]
            if not rays or (fell_freely and early == old_early):
                break
        seen[state] = m, top, early, last.get(top - 1) == last.get(top - 2)
        inflow = outflow
    turn = top - old_top, m - first, top - old_top + m - first + early - old_early
    for j in range(first, m):
        last, _, trains = column(claim, inflows[j], j, ways[:1], max_n)
        for family in arrivals(last, j, trains):
            n = family[0][0]
            if n > old_top:
                yield [*family, turn]
            elif j == first:  # above the glider, where only the rays' stones arrive
                yield [*family, (0, 1, 1), (1, 0, 1) if n == old_top else NO_TURN]


# Families against the horizon


def check_family(claim: CertificateClaim, family: list[Triple], s: int) -> None:
    """Try the horizon with each rounding at its worst. If that leaves a doubt, take the members by
    their remainders, for which it is exact."""
    first, one, other = [*family, NO_TURN, NO_TURN][:3]
    n, m, length = first
    if length <= claim.in_time.get((n, m, one, other), -1):
        return
    claim.spend(FAMILY_STEPS)
    if len(family) == 1:
        late = first if length > claim.horizon(n, m) else None
    else:
        late = above(claim, first, one, other, None)
        if late and late[2] <= claim.horizon(*late[:2]):
            late = late_by_remainders(claim, first, one, other)
    if late:
        raise Invalid(f"game N = {late[0]}, M = {late[1]}, S = {s} is late")
    claim.in_time[n, m, one, other] = length


def member(first: Triple, one: Triple, other: Triple, i: int, j: int) -> Triple:
    n, m, length = (x + i * y + j * z for x, y, z in zip(first, one, other, strict=True))
    return n, m, length


def late_by_remainders(
    claim: CertificateClaim, first: Triple, one: Triple, other: Triple
) -> Triple | None:
    ones, others = (claim.period // math.gcd(claim.period, *turn[:2]) for turn in (one, other))
    turns = member(NO_TURN, one, other, ones, 0), member(NO_TURN, one, other, 0, others)
    for i, j in ((i, j) for i in range(ones) for j in range(others)):
        n, m, _ = start = member(first, one, other, i, j)
        if late := above(claim, start, *turns, (n % claim.period, m % claim.period)):
            return late
    return None


def above(
    claim: CertificateClaim, first: Triple, one: Triple, other: Triple, field: Cell | None
) -> Triple | None:
    """A member within the bounds whose length less 1 reaches all the terms of some group."""
    for group in claim.terms(field):
        # Each (a, b, c, d) says that a*N + b*M + c*length + d >= 0.
        facts = [(-a, -b, claim.period, -c - claim.period) for a, b, c in group]
        if claim.max_n < FAR:
            facts.append((-1, 0, 0, int(claim.max_n)))
        if claim.max_m < FAR:
            facts.append((0, -1, 0, int(claim.max_m)))
        lines = []
        for a, b, c, d in facts:
            x, y, z = (a * n + b * m + c * moves for n, m, moves in (one, other, first))
            lines.append((x, y, z + d))
        if point := whole_point(claim, lines):
            return member(first, one, other, *point)
    return None


def whole_point(claim: CertificateClaim, lines: list[Triple]) -> Cell | None:
    """The least whole i, j >= 0, if any, with a*i + b*j + c >= 0 for each (a, b, c)."""
    lines = [(a // g, b // g, c // g) for a, b, c in lines for g in [math.gcd(a, b) or 1]]
    lines.append((0, 1, 0))
    # Adding multiples of two inequalities so that j drops out gives a*i + c >= 0.
    bounds = [(a, c) for a, b, c in lines if b == 0]
    for (a, b, c), (d, e, f) in itertools.product(lines, lines):
        if b > 0 > e:
            bounds.append((b * d - e * a, b * f - e * c))
    claim.spend(len(lines) + len(bounds))
    i = max([0, *(-(c // a) for a, c in bounds if a > 0)])
    while all(a * i + c >= 0 for a, c in bounds):
        claim.spend(len(lines))
        j = max(-((a * i + c) // b) for a, b, c in lines if b > 0)
        if all(a * i + b * j + c >= 0 for a, b, c in lines):
            return i, j
        i += 1
    return None


# The proof


def all_families(claim: CertificateClaim, s: int) -> Iterator[list[Triple]]:
    """The field of one cell, the last column, and the last row as its mirror image."""
    yield [(1, 1, 0)]
    try:
        yield from families(claim, s, [DOWN, RIGHT], claim.max_n, claim.max_m)
    except Stuck as game:
        raise Invalid("game N = {}, M = {}, S = {} is stuck".format(*game.args, s)) from None
    try:
        for family in families(claim, s, [RIGHT, DOWN], claim.max_m, claim.max_n):
            yield [(n, m, length) for m, n, length in family]
    except Stuck as game:
        raise Invalid("game N = {1}, M = {0}, S = {2} is stuck".format(*game.args, s)) from None


def check_wins(claim: CertificateClaim, progress: Callable[[int], None]) -> str:
    """Take S upwards, until the last S or until a whole period of them is steady."""
    written = len(claim.rows) + 2 * len(claim.tail)  # by then each heavy part has shown itself
    sizes = range(1, int(min(written, claim.max_s)) + 1)
    goes_back = any(claim.goes_back(z, claim.max_n, claim.max_m) for z in sizes)
    streak = games = 0
    for s in range(claim.min_s, MAX_STONES + 1):
        claim.steady = True
        if claim.max_s != FAR or s <= len(claim.rows) + 1:  # an endless tail has one allowance
            claim.steps = 0
        if claim.is_bounded:
            for n, m in itertools.product(range(int(claim.max_n)), range(int(claim.max_m))):
                play(claim, n + 1, m + 1, s)
                progress(games := games + 1)
        else:
            if goes_back:
                check_onward(claim, s)
            for family in all_families(claim, s):
                check_family(claim, family, s)
                progress(games := games + 1)
        streak = streak + 1 if claim.steady else 0
        if s == claim.max_s or streak == len(claim.tail) > 0:
            return f"the table wins (followed S = {claim.min_s} to {s})"
    raise Invalid(f"the games are not steady by S = {MAX_STONES:,}")


def check(text: str, progress: Callable[[int], None] = lambda done: None) -> str:
    """What a certificate proves. If it proves nothing, `Invalid` says why."""
    place = 0

    def read() -> Iterator[list[str]]:
        nonlocal place
        for line in text.split("\n"):
            place += 1
            if words := line.partition("#")[0].split():
                short = len(line) <= MAX_WORD or max(map(len, words)) <= MAX_WORD
                need(short, f"a word has more than {MAX_WORD} characters")
                yield words

    try:
        claim = CertificateClaim(read())
    except (Invalid, SyntaxError) as error:
        raise Invalid(str(getattr(error, "msg", error)), place) from None
    return f"{claim.scope}: {check_wins(claim, progress)}"


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("Usage: python3 plain_gliders.py CERTIFICATE")
    with open(sys.argv[1], encoding="utf-8-sig", errors="replace") as file:
        try:
            print("Valid:", check(file.read()))
        except Invalid as fault:
            sys.exit(f"Invalid: {fault}")
