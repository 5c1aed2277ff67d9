"""The plain checker: the rules in plain Python, with the standard library alone.

It shares no code with the rest of Stonefield, so it can be copied out and run by itself:

    python3 plain.py [--literal] CERTIFICATE

A *position* maps each occupied cell (i, j), from (1, 1), to its pile. A *row* is (up, right, down,
left), and an entry that is not known yet is None. A *table* is a function from a pile's size to its
row. A *certificate* claims that a table wins an instance or that none does. docs/formats.md
describes its text, and docs/proofs.md says why a valid one is a proof.

Where stones move only right and down, a claim to win is checked by playing each cell once for all
fields. With `--literal`, and for any other table, every game is played move by move.
"""

import ast
import functools
import itertools
import math
import operator
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

Cell = tuple[int, int]
Position = dict[Cell, int]
Row = tuple[int, ...]
Partial = tuple[int | None, ...]
Table = Callable[[int], Partial]
Progress = Callable[[int], None]
Stream = Sequence[int]  # how many stones cross a border at each delay: the moves spent waiting
Ways = tuple[int, ...]
Outcome = tuple[int | str, bool]  # a game's length or why it is lost, and whether it is steady

TITLE, FORMATS = "stonefield certificate", ("1", "2", "5")
MAX_WORD, MAX_CONDITION = 250, 10_000  # characters
MAX_SIDE, MAX_STONES, MAX_HORIZON, MAX_REQUIREMENTS = 1_000, 1_000_000, 100_000, 1_000
MAX_ROWS_TO_TRY, MAX_DELAYS_TO_PLAY = 6_000_000, 20_000_000  # in one split, and in one leaf
UP, RIGHT, DOWN, LEFT = range(4)
UNSET: Partial = (None, None, None, None)
EVERYTHING = slice(0, None, 1)
PARTS = ("up", "right", "down", "left", "stay")
ENTRIES = [[name] for name in PARTS[:4]]
STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1), (0, 0))
RELATIONS = {"=": operator.eq, "<=": operator.le, "!=": operator.ne}
SIGNS = {ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Lt: operator.lt, ast.LtE: operator.le}
SIGNS |= {ast.Gt: operator.gt, ast.GtE: operator.ge}
ARITHMETIC = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}
ARITHMETIC |= {ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod}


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


def target(cell: Cell, step: Cell, n: int, m: int) -> Cell:
    """Where a part goes. One that would leave the field stays."""
    i, j = cell[0] + step[0], cell[1] + step[1]
    return (i, j) if 1 <= i <= n and 1 <= j <= m else cell


def move(position: Position, table: Table, n: int, m: int) -> tuple[Position, bool]:
    """The next position, and whether any stone moved."""
    after: Position = {}
    moved = False
    for cell, z in position.items():
        rest = z
        for step, part in zip(STEPS, table(z), strict=False):
            if part != 0 and (there := target(cell, step, n, m)) != cell:
                if part is None:
                    raise Invalid(f"the game reads row {z}, which is not set")
                after[there] = after.get(there, 0) + part
                rest, moved = rest - part, True
        if rest:
            after[cell] = after.get(cell, 0) + rest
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


class Sum:
    """What a `require` line asks of some rows."""

    def __init__(self, low: int, high: int, terms: Row, sign: str) -> None:
        self.low, self.high, self.terms, self.sign = low, high, terms, sign

    def is_broken(self, z: int, row: Partial) -> bool:
        """Never, while it uses an entry that is not known."""
        used = [(c, x) for c, x in zip(self.terms, (*row, z, 1), strict=True) if c]
        known = [c * x for c, x in used if x is not None]
        judged = self.low <= z <= self.high and len(known) == len(used)
        return judged and not RELATIONS[self.sign](sum(known), 0)

    def __str__(self) -> str:
        names = (*(f"*{name}" for name in PARTS[:4]), "*z", "")
        total = "".join(f"{c:+}{name}" for c, name in zip(self.terms, names, strict=True) if c)
        return f"{total.lstrip('+') or 0} {self.sign} 0 for z = {self.low} to {self.high}"


class Condition:
    """What a `condition` line asks of some rows. Python's parser reads it, but never runs it."""

    def __init__(self, low: int, high: int, step: int, text: str) -> None:
        need(1 <= low <= high <= MAX_STONES and step >= 1, "these are no sizes")
        need(len(text) <= MAX_CONDITION, f"a condition has up to {MAX_CONDITION:,} characters")
        need(text.isascii(), "a condition is written in ASCII")
        self.sizes, self.text = range(low, high + 1, step), text
        self.tree = ast.parse(text, mode="eval").body
        self.names = {node.id for node in ast.walk(self.tree) if isinstance(node, ast.Name)}
        holds(self.tree, dict.fromkeys((*PARTS, "z"), 0))  # refuses all that it cannot judge

    def is_broken(self, z: int, row: Partial) -> bool:
        """Never, while it names a part that is not known."""
        known = {name: part for name, part in zip(PARTS, row, strict=False) if part is not None}
        if len(known) == 4:
            known["stay"] = z - sum(known.values())
        judged = z in self.sizes and self.names.intersection(PARTS) <= known.keys()
        return judged and not holds(self.tree, {**known, "z": z})

    def __str__(self) -> str:
        steps = f" in steps of {self.sizes.step}" if self.sizes.step > 1 else ""
        return f"{self.text} for z = {self.sizes[0]} to {self.sizes[-1]}{steps}"


def holds(node: ast.expr, values: dict[str, int]) -> bool:
    match node:
        case ast.BoolOp(joint, parts):
            verdicts = [holds(part, values) for part in parts]
            return all(verdicts) if isinstance(joint, ast.And) else any(verdicts)
        case ast.Compare(left, [sign], [right]) if type(sign) in SIGNS:
            return bool(SIGNS[type(sign)](value_of(left, values), value_of(right, values)))
    raise Invalid("expected comparisons, joined by `and` or `or`")


def value_of(node: ast.expr, values: dict[str, int]) -> int:
    match node:
        case ast.Constant(value) if type(value) is int:
            return value
        case ast.Name(name) if name in values:
            return values[name]
        case ast.UnaryOp(ast.USub(), operand):
            return -value_of(operand, values)
        case ast.BinOp(left, sign, right) if type(sign) in ARITHMETIC:
            return int(ARITHMETIC[type(sign)](value_of(left, values), value_of(right, values)))
        case ast.Call(ast.Name(("min" | "max") as name), [_, _, *_] as operands, []):
            return (min if name == "min" else max)(value_of(each, values) for each in operands)
    raise Invalid("expected numbers, parts and z, with + - * // % min and max")


@dataclass
class CertificateClaim:
    """An instance, and what a certificate takes as given about rows."""

    max_n: int
    max_m: int
    min_s: int
    max_s: int | None
    horizon: int
    format: int = 1
    rows: dict[int, Row] = field(default_factory=dict)
    tail: list[tuple[int, Row]] = field(default_factory=list)  # (which part grows, first row)
    requirements: list[Sum | Condition] = field(default_factory=list)

    def row(self, z: int) -> Row:
        if z in self.rows or not self.tail:
            return self.rows[z]
        turns, slot = divmod(z - len(self.rows) - 1, len(self.tail))
        heavy, row = self.tail[slot]
        growth = turns * len(self.tail)
        return tuple(part + growth if k == heavy else part for k, part in enumerate(row))

    def heavy_way(self, z: int) -> int | None:
        """Which part of a pile takes "all the rest". None if it is empty, or the row is plain."""
        if z <= len(self.rows):
            return None
        heavy, row = self.tail[(z - len(self.rows) - 1) % len(self.tail)][0], self.row(z)
        return heavy if (*row, z - sum(row))[heavy] else None


@dataclass(frozen=True)
class Proved:
    """A valid certificate's claim, or one share of it. `str` says it in words."""

    claim: CertificateClaim
    kind: str  # `wins` or `impossible`
    games: int  # that were played, or leaves that were checked
    worst_moves: int = 0
    played_to: int = 0  # the last S

    def __str__(self) -> str:
        if self.kind == "impossible":
            return f"{scope(self.claim, self.kind)}: no table wins"
        return (
            f"{scope(self.claim, self.kind)}: the table wins, in at most {self.worst_moves} moves "
            f"(played S = {self.claim.min_s} to {self.played_to})"
        )


def check_wins(claim: CertificateClaim, progress: Progress, share: slice, literal: bool) -> Proved:
    """Play S upwards. Once an S is steady on every field, S plus any number of periods plays as it
    does. A game is *steady* if its heavy pile always reads the tail and has a heavy part."""
    need(claim.tail or (claim.max_s and claim.max_s <= len(claim.rows)), "rows are missing")
    need(not claim.requirements, "a claim to win takes no `require` or `condition` lines")
    plain, period, max_s = len(claim.rows), len(claim.tail), claim.max_s or math.inf
    rows = enumerate(map(claim.row, range(1, plain + 2 * period + 1)), 1)
    first_back = next((z for z, row in rows if row[UP] or row[LEFT]), math.inf)
    sweep = Sweep(claim)
    last = max(plain, claim.min_s - 1) + period
    due = deque(range(claim.min_s, min(last, claim.max_s or last) + 1)[share])
    worst = games = s = 0
    while due:
        s = due.popleft()
        all_steady = s > plain
        outcomes = play_each(claim, s) if literal or s >= first_back else sweep.play_all(s)
        for (n, m), (length, steady) in zip(fields(claim), outcomes, strict=True):
            if isinstance(length, str):
                raise Invalid(f"game N = {n}, M = {m}, S = {s} is lost: {length}")
            worst, all_steady, games = max(worst, length), all_steady and steady, games + 1
            if m == claim.max_m:
                progress(games)
        if s > plain and not all_steady and s + period <= max_s:
            due.append(s + period)
    return Proved(claim, "wins", games, worst, s)


def fields(claim: CertificateClaim) -> Iterator[Cell]:
    return itertools.product(range(1, claim.max_n + 1), range(1, claim.max_m + 1))


def play_each(claim: CertificateClaim, s: int) -> Iterator[Outcome]:
    """The games with s stones, move by move. Once one is not steady, none is said to be."""
    steady = True
    for n, m in fields(claim):
        length = play(claim.row, n, m, s, claim.horizon)
        steady = steady and isinstance(length, int) and is_steady(claim, n, m, s, length)
        yield length, steady


def is_steady(claim: CertificateClaim, n: int, m: int, s: int, length: int) -> bool:
    position, cell = {(1, 1): s}, (1, 1)
    for _ in range(length + 1):
        if (heavy := claim.heavy_way(position[cell])) is None:
            return False
        cell = target(cell, STEPS[heavy], n, m)
        position, _moved = move(position, claim.row, n, m)
    return True


@dataclass(eq=False)  # compared by identity, which is quick
class Feed:
    """A stream, and the delay at which it holds the heavy part of a game that is steady so far."""

    stream: Stream = ()
    heavy: int = -1


class Sweep:
    """`play_each` for piles that move only right and down: each cell is played for a whole game.

    A cell then depends only on the cells above it and to its left, and on which ways out it has.
    So it plays alike in all fields that have it inside, in the last column, or in the last row.
    """

    def __init__(self, claim: CertificateClaim) -> None:
        self.claim = claim
        self.sent = {RIGHT: [0], DOWN: [0]}  # by a pile of each size
        self.kept: dict[Ways, list[int]] = {(RIGHT,): [0], (DOWN,): [0], (RIGHT, DOWN): [0]}
        remembered = functools.lru_cache(10**7 // (claim.horizon + 100))
        self.crossed, self.feed = remembered(self.cross), remembered(Feed)
        self.too_long = Feed([0] * (claim.horizon + 2))  # makes every game that it feeds late

    def play_all(self, s: int) -> Iterator[Outcome]:
        claim, steady, nothing = self.claim, True, self.feed((), -1)
        for z in range(len(self.sent[RIGHT]), s + 1):
            row = claim.row(z)
            for way, sent in self.sent.items():
                sent.append(row[way])
            for ways, kept in self.kept.items():
                kept.append(z - sum(row[way] for way in ways))
        inner = [Feed([s], 0), *[nothing] * (claim.max_m - 1)]  # from above, into the inner cells
        column = inner.copy()  # and into each cell as one of a last column
        for i in range(claim.max_n):
            left = last_row = nothing  # from the left, into an inner cell and one of the last row
            for j in range(claim.max_m):
                length = i + j + max(len(column[j].stream), len(last_row.stream)) - 1
                if length > claim.horizon:
                    steady = False
                    yield play(claim.row, i + 1, j + 1, s, claim.horizon), steady
                else:
                    steady = steady and self.stays_heavy(column[j], last_row)
                    yield length, steady
                (last_row,) = self.crossed(inner[j], last_row, (RIGHT,))
                (column[j],) = self.crossed(column[j], left, (DOWN,))
                left, inner[j] = self.crossed(inner[j], left, (RIGHT, DOWN))

    def cross(self, above: Feed, left: Feed, ways: Ways) -> list[Feed]:
        """What leaves a cell by each of its ways out."""
        kept, horizon, pile = self.kept[ways], self.claim.horizon, 0
        piles = [pile := kept[pile] + arriving for arriving in merged(above.stream, left.stream)]
        while kept[pile] and len(piles) <= horizon:
            piles.append(pile := kept[pile])
        if kept[pile] or len(piles) > horizon + 1:
            return [self.too_long] * len(ways)
        heavy_way, delay = None, max(above.heavy, left.heavy)
        while delay >= 0 and (heavy_way := self.claim.heavy_way(piles[delay])) not in (None, *ways):
            delay += 1  # the heavy part stays
        feeds = []
        for way in ways:
            sent = self.sent[way]
            outflow = [sent[z] for z in piles]
            while outflow and not outflow[-1]:
                outflow.pop()
            feeds.append(self.feed(tuple(outflow), delay if way == heavy_way else -1))
        return feeds

    def stays_heavy(self, above: Feed, left: Feed) -> bool:
        """Whether the heavy part reaches a goal, and the pile there has one from then on."""
        piles = list(itertools.accumulate(merged(above.stream, left.stream)))
        delay = max(above.heavy, left.heavy)
        return delay >= 0 and None not in map(self.claim.heavy_way, piles[delay:])


def merged(a: Stream, b: Stream) -> Stream:
    return [*map(operator.add, a, b), *a[len(b) :], *b[len(a) :]] if a and b else a or b


def possible_parts(claim: CertificateClaim, z: int, way: int) -> range:
    """The stones that row z may send one way, by the game with S = z on a field of two cells.

    Each cell there has one way out. The pile must leave the start, and must rest in the goal.
    """
    if z < claim.min_s or (claim.max_m if way in (RIGHT, LEFT) else claim.max_n) == 1:
        return range(z + 1)
    return range(1, z + 1) if way in (RIGHT, DOWN) else range(1)


class Cases(dict[int, Partial]):
    """The tables left at one place in a case split. `cases[z]` is what is known of row z."""

    def __init__(self, claim: CertificateClaim) -> None:
        self.claim = claim
        self.chosen: dict[int, Partial] = dict(claim.rows)
        self.narrowed = functools.lru_cache(100_000)(self.narrow)
        self.whole: dict[tuple[int, int, Partial], bool] = {}  # may such a row go wholly that way?

    def __missing__(self, z: int) -> Partial:
        self[z] = self.narrowed(z, self.chosen.get(z, UNSET))[1]
        return self[z]

    def choose(self, z: int, row: Partial) -> None:
        self.chosen[z], self[z] = row, self.narrowed(z, row)[1]

    def narrow(self, z: int, chosen: Partial) -> tuple[list[range], Partial]:
        """The values that each entry of a row may take, and the entries that have only one."""
        own = [possible_parts(self.claim, z, way) for way in range(4)]
        for way, part in enumerate(chosen):
            if part is not None:
                own[way] = range(part, part + 1) if part in own[way] else range(part, part)
        spare = z - sum(values.start for values in own)
        ranges = [values[: max(spare + 1, 0)] for values in own]
        only = (r[0] if len(r) == 1 else part for r, part in zip(ranges, chosen, strict=True))
        return ranges, tuple(only)

    def ranges(self, z: int) -> list[range]:
        return self.narrowed(z, self.chosen.get(z, UNSET))[0]

    def breaks(self, z: int, row: Partial) -> bool:
        """Whether the known entries of `row` break a requirement."""
        return any(each.is_broken(z, row) for each in self.claim.requirements)

    def allows(self, z: int, row: Row) -> bool:
        inside = len(row) == 4 and all(map(operator.contains, self.ranges(z), row))
        return inside and sum(row) <= z and not self.breaks(z, row)

    def due(self, z: int, way: int | None) -> Iterator[Row]:
        """The cases of a split on one entry, or on the whole row."""
        if way is not None:
            return ((part,) for part in self.ranges(z)[way])
        return (row for row in itertools.product(*self.ranges(z)) if self.allows(z, row))

    def widest(self, way: int, s: int) -> int:
        """The largest pile, up to s, that may go wholly one way. 0 if there is none."""
        if min(self.claim.max_n, self.claim.max_m) > 1:  # from MINS on a row sends stones both ways
            s = min(s, self.claim.min_s - 1)
        for z in range(s, 0, -1):
            if (key := (z, way, self.chosen.get(z, UNSET))) not in self.whole:
                self.whole[key] = self.allows(z, tuple(z if k == way else 0 for k in range(4)))
            if self.whole[key]:
                return z
        return 0


def envelope(inflow: Stream, c: int) -> Stream:
    """What leaves a cell that passes on a whole pile of up to c, and all but one of a larger."""
    outflow, pile = [], 0
    for arriving in inflow:
        pile += arriving
        outflow.append(pile if pile <= c else pile - 1)
        pile -= outflow[-1]
    return outflow


def delays_allowed(claim: CertificateClaim, n: int, m: int) -> int:
    """A stone that waits so many times is late."""
    delays = max(claim.horizon - (n + m - 2) + 1, 0)
    if n * m * delays > MAX_DELAYS_TO_PLAY:
        raise Invalid(f"this is past the limit of {MAX_DELAYS_TO_PLAY:,} cells times delays")
    return delays


def is_slow(cases: Cases, way: int, n: int, m: int, s: int) -> bool:
    """Whether a game is late with every table that is left, by the slow-column bound.

    Cells are played one after another, each for the whole game, until one needs an unknown entry.
    From there on only the last column is played, by the envelope. If `way` is RIGHT, rows and
    columns change places.
    """
    delays = delays_allowed(cases.claim, n, m)
    back = [k for k, side in ((UP, n), (LEFT, m)) if side > 1]  # from MINS on, no row goes back
    exact = all(cases[z][k] == 0 for z in range(1, cases.claim.min_s) for k in back)
    n, m, across = (n, m, RIGHT) if way == DOWN else (m, n, DOWN)
    c = cases.widest(way, s)
    above: list[Stream] = [[s], *[()] * (m - 1)]
    beside: Stream = ()
    for i, j in itertools.islice(itertools.product(range(n), range(m)), n * m - 1):  # not the goal
        if not (above[j] or beside):
            continue
        inflow = merged(above[j], beside)
        above[j] = beside = ()
        if len(inflow) != delays:
            inflow = [*inflow, *[0] * delays][:delays]
        if exact:
            onwards, asides, pile = [0] * delays, [0] * delays, 0
            for delay, arriving in enumerate(inflow):
                if pile := pile + arriving:
                    row = cases[pile]
                    onward, aside = row[way] if i < n - 1 else 0, row[across] if j < m - 1 else 0
                    if onward is None or aside is None:
                        exact, inflow = False, [*[0] * delay, pile, *inflow[delay + 1 :]]
                        break
                    onwards[delay], asides[delay], pile = onward, aside, pile - onward - aside
            if exact and pile:
                return True
            above[j], beside = onwards if any(onwards) else (), asides if any(asides) else ()
        if not exact and j == m - 1:
            outflow = envelope(inflow, c)
            if sum(outflow) < sum(inflow):
                return True
            above[j] = merged(above[j], outflow)
    return not delays


def is_slower(cases: Cases, way: int, k: int) -> bool:
    """Whether the longest single column is late for a pile that leaves k stones behind at once.

    Some row sends at least k stones across, or the field of two cells would take too long.
    """
    claim = cases.claim
    enough = claim.max_s is None or claim.max_s > claim.horizon * (k - 1)
    need(min(claim.max_n, claim.max_m) > 1 and k >= claim.min_s and enough, "no such pile")
    n = claim.max_n if way == DOWN else claim.max_m
    stream: Stream = [0, k, *[0] * claim.horizon][: delays_allowed(claim, n, 1)]
    c = cases.widest(way, claim.min_s)
    for _ in range(n - 1):
        stream = envelope(stream, c)
    return sum(stream) < k


def check_leaf(cases: Cases, words: list[str]) -> None:
    """Confirm that none of the tables that are left wins."""
    claim = cases.claim

    def game(*numbers: str) -> tuple[int, int, int]:
        n, m, s = map(int, numbers)
        inside = 1 <= n <= claim.max_n and 1 <= m <= claim.max_m
        need(inside and claim.min_s <= s <= (claim.max_s or MAX_STONES), "no such game")
        return n, m, s

    match words:
        case [("stuck" | "late" | "leaves") as reason, n, m, s]:
            result = play(cases.__getitem__, *game(n, m, s), claim.horizon, hasty=True)
            need(result == reason, f"game {n} {m} {s} does not end as `{reason}`")
        case ["slow", ("down" | "right") as way, n, m, s] if claim.format > 1:
            late = is_slow(cases, PARTS.index(way), *game(n, m, s))
            need(late, f"the envelope is not late in game {n} {m} {s}")
        case ["slower", ("down" | "right") as way, k] if claim.format > 1:
            need(is_slower(cases, PARTS.index(way), int(k)), f"the envelope is not late with {k}")
        case ["barred", size] if claim.format > 1:
            z = row_number(claim, size)
            need(cases.breaks(z, cases[z]), f"row {z} breaks no requirement")
        case _:
            raise Invalid("expected `split Z`, `end` or a lost game")


def row_number(claim: CertificateClaim, word: str) -> int:
    need(1 <= int(word) <= (claim.max_s or MAX_STONES), f"the table has no row {word}")
    return int(word)


def check_cases(
    claim: CertificateClaim, lines: Iterator[list[str]], progress: Progress, share: slice
) -> Proved:
    """Walk the case split. `splits` holds, for each open one, its row, its entry if it has one,
    what was chosen of that row before, and the cases seen."""
    need(not claim.tail, "this claim takes no tail")
    need(claim.max_s or claim.format > 1, "in format 1 this claim needs a finite max-s")
    cases = Cases(claim)
    splits: list[tuple[int, int | None, Partial, set[Row]]] = []
    covered: dict[tuple[int, int | None, Partial], set[Row]] = {}  # cases found to be all
    leaves = 0
    for count, words in enumerate(lines, 1):
        if splits:
            z, way, before, seen = splits[-1]
            cases.choose(z, before)
        if splits and words != ["end"]:
            width = 4 if way is None else 1
            case, words = tuple(map(int, words[:width])), words[width:]
            fits = cases.allows(z, case) if way is None else case[0] in cases.ranges(z)[way]
            need(fits and case not in seen and words != ["end"], f"no such case of row {z} is due")
            seen.add(case)
            cases.choose(z, case if way is None else (*before[:way], *case, *before[way + 1 :]))
        match words:
            case ["split", size, *part] if not part or (claim.format > 1 and part in ENTRIES):
                z, way = row_number(claim, size), ENTRIES.index(part) if part else None
                before = cases.chosen.get(z, UNSET)
                fresh = before == UNSET if way is None else before[way] is None
                need(fresh or z in claim.rows, f"row {z} is already split")
                few = part or math.prod(map(len, cases.ranges(z))) <= MAX_ROWS_TO_TRY
                need(few, f"row {z} is past the limit of {MAX_ROWS_TO_TRY:,} values to try")
                splits.append((z, way, before, set()))
            case ["end"] if splits:
                splits.pop()
                if covered.get((z, way, before)) != seen:
                    lacking = next((case for case in cases.due(z, way) if case not in seen), None)
                    need(lacking is None, f"row {z} lacks the case {lacking}")
                    covered[z, way, before] = seen
            case _ if count % share.step == share.start:
                check_leaf(cases, words)
                leaves += 1
        progress(count)
        if not splits:
            return Proved(claim, "impossible", leaves)
    raise Invalid("the proof is cut short")


def split_line(line: str) -> list[str]:
    return line.partition("#")[0].split()


def read_claim(lines: Iterator[list[str]]) -> tuple[CertificateClaim, str]:
    """The head of a certificate, and its last word: `wins` or `impossible`."""
    *title, version = next(lines, [""])
    is_ours = title == TITLE.split() and version in FORMATS
    need(is_ours, f"the first line must be `{TITLE} 1`, 2 or 5")
    match next(lines, None):
        case ["max-n", n, "max-m", m, "min-s", low, "max-s", high, "horizon", h]:
            claim = CertificateClaim(
                int(n), int(m), int(low), None if high == "all" else int(high), int(h)
            )
        case _:
            raise Invalid("expected `max-n N max-m M min-s S max-s S horizon H`")
    sane = min(claim.max_n, claim.max_m, claim.min_s) >= 1 and claim.horizon >= 0
    need(sane and (claim.max_s is None or claim.min_s <= claim.max_s), "this is no instance")
    need(max(claim.max_n, claim.max_m) <= MAX_SIDE, f"sides go up to {MAX_SIDE:,}")
    need((claim.max_s or claim.min_s) <= MAX_STONES, f"S goes up to {MAX_STONES:,}")
    need(claim.horizon <= MAX_HORIZON, f"horizons go up to {MAX_HORIZON:,}")
    claim.format = int(version)
    for words in lines:
        need(len(claim.requirements) <= MAX_REQUIREMENTS, "too many `require` or `condition` lines")
        z = len(claim.rows) + len(claim.tail) + 1
        match words:
            case ["row", size, *parts] if int(size) == z and len(parts) == 4 and not claim.tail:
                claim.rows[z] = tuple(map(int, parts))
            case ["tail", size, *parts, heavy] if int(size) == z and len(parts) == 4:
                claim.tail.append((PARTS.index(heavy), tuple(map(int, parts))))
            case ["require", low, high, *terms, sign, "0"] if len(terms) == 6 and sign in RELATIONS:
                claim.requirements.append(Sum(int(low), int(high), tuple(map(int, terms)), sign))
                continue
            case ["condition", low, high, step, *text] if claim.format == 5:
                claim.requirements.append(Condition(int(low), int(high), int(step), " ".join(text)))
                continue
            case ["claim", ("wins" | "impossible") as kind]:
                return claim, kind
            case _:
                raise Invalid(f"expected `row {z}`, `tail {z}`, `require` or `claim`")
        need(min(claim.row(z)) >= 0 and sum(claim.row(z)) <= z, f"this is no row for {z} stones")
    raise Invalid("the claim is missing")


def check(
    text: str,
    progress: Progress = lambda done: None,
    share: slice = EVERYTHING,
    literal: bool = False,
) -> Proved:
    """What a certificate proves. If it proves nothing, `Invalid` says why and on which line.

    To divide the work by k, check each `share` from [0::k] to [k - 1::k] of the S or the lines.
    """
    number = 0

    def read() -> Iterator[list[str]]:
        nonlocal number
        for line in text.split("\n"):
            number += 1
            if words := split_line(line):
                short = len(line) <= MAX_WORD or max(map(len, words)) <= MAX_WORD
                need(short, f"a word has more than {MAX_WORD} characters")
                yield words

    lines = read()
    try:
        claim, kind = read_claim(lines)
        if kind == "wins":
            proved = check_wins(claim, progress, share, literal)
        else:
            proved = check_cases(claim, lines, progress, share)
        need(next(lines, None) is None, "the proof is over before this line")
    except (Invalid, ValueError, SyntaxError, ZeroDivisionError, RecursionError) as error:
        raise Invalid(str(error), number) from None
    return proved


def scope(claim: CertificateClaim, kind: str) -> str:
    """All that a claim assumes, in words. Comments are not checked, so none is relied on."""
    stones = f"S = {claim.min_s} to {claim.max_s}" if claim.max_s else f"every S >= {claim.min_s}"
    words = [f"on fields up to {claim.max_n} x {claim.max_m}", stones, f"H = {claim.horizon}"]
    if claim.rows and kind == "impossible":
        words.append(f"with rows 1 to {len(claim.rows)} as given")
    return ", ".join([*words, *(f"with {each}" for each in claim.requirements)])


if __name__ == "__main__":
    *flags, path = sys.argv[1:] or ["-"]
    if flags not in ([], ["--literal"]) or path.startswith("-"):
        sys.exit("Usage: python3 plain.py [--literal] CERTIFICATE")
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        try:
            print("Valid:", check(file.read(), literal=bool(flags)))
        except Invalid as fault:
            sys.exit(f"Invalid: {fault}")
