"""The claims of the published analysis, and our headline results, each worked out afresh."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from stonefield.models.field import GeneralInstance, Instance, Row, Table, derived_requirements
from stonefield.models.io.columns import aligned
from stonefield.results.formula import REFUTATIONS, RULES
from stonefield.results.shipped import Claim, load_table
from stonefield.search.field import Status, certify, count, refute_fields, refute_squares, search
from stonefield.verify.field import check_certificate, claim_of_win, game_lengths, plain, verify

CONTEST = Instance()

_EXHAUSTIVE_TO = 10  # rows up to here are tried in every way

Finding = tuple[bool, str]


def reproduce(progress: Callable[[int, int], None] | None = None) -> list[Claim]:
    """Test every claim. The only stored inputs are the published table and the formula's rules."""
    published, claims = load_table("published"), []
    for name, test in _TESTS.items():
        claims.append(Claim(name, *test(published)))
        if progress:
            progress(len(claims), len(_TESTS))
    return claims


def as_published() -> str:
    """The published table under its own headers, which mean count, right and down."""
    table = load_table("published")
    lines: list[tuple[str, ...]] = [("Количество", "Вправо", "Вниз")]
    lines += [(str(z), *map(str, table.row(z)[1:3])) for z in range(1, table.plain + 1)]
    lines += [(f"z ⩾ {table.plain + 1}", *map(str, row[1:3])) for row in table.tail]
    return "\n".join([*aligned(lines), ""]).replace("-", "−")


def _table_wins(published: Table) -> Finding:
    verdict = verify(published, CONTEST)
    return bool(verdict), str(verdict).splitlines()[0]


def _all_right(published: Table) -> Finding:
    table = Table((0, z, 0, 0) for z in range(1, CONTEST.last_s + 1))
    won = [game_lengths(table, CONTEST, s) >= 0 for s in range(CONTEST.min_s, CONTEST.last_s + 1)]
    holds = all(fields[0].all() and not fields[1:].any() for fields in won)
    games = sum(int(fields.sum()) for fields in won)
    return holds, f"Sending everything right wins {games:,} games: those on one-row fields."


def _no_up_or_left(published: Table) -> Finding:
    holds, rows = _all_lose(published, lambda row: row.up + row.left > 0)
    return holds, f"Each of {rows:,} rows that send stones up or left loses on a field of 2 cells."


def _both_directions(published: Table) -> Finding:
    holds, rows = _all_lose(published, lambda row: 0 in (row.right, row.down))
    return holds, f"Each of {rows:,} rows that send nothing right or nothing down loses there too."


def _all_lose(published: Table, is_bad: Callable[[Row], bool]) -> tuple[bool, int]:
    """Whether each bad row for z loses the game with S = z, and the derived constraints bar it.

    Such a game cannot be saved by other rows: it never starts, or it never rests in the goal.
    """
    derived, tried, holds = derived_requirements(CONTEST), 0, True
    for z in range(CONTEST.min_s, CONTEST.last_s + 1):
        rows = published.array(z).tolist()
        for row in filter(is_bad, _rows(z)):
            rows[z] = row
            ends = [plain.play(rows.__getitem__, n, 3 - n, z, CONTEST.horizon) for n in (1, 2)]
            holds &= any(isinstance(end, str) for end in ends)
            holds &= not all(requirement.allows(row, z) for requirement in derived)
            tried += 1
    return holds, tried


def _rows(z: int) -> Iterator[Row]:
    """Every row for a small z, and for a large one those made of 0, 1 and nearly all."""
    parts = range(z + 1) if z <= _EXHAUSTIVE_TO else (0, 1, z - 2)
    return (Row(*row) for row in itertools.product(parts, repeat=4) if sum(row) <= z)


def _row_6(published: Table) -> Finding:
    rows = published.array(CONTEST.last_s)
    rows[6] = [entry(6) for entry in published.tail[0]]
    lost = verify(Table(rows[1:]), CONTEST).failure
    return bool(lost and lost.s == 6), f"With the general row at z = 6, the first loss is {lost}."


def _rediscovered(published: Table) -> Finding:
    require = "z>=7: right={}, down={}".format(*published.tail[0][1:3])
    found = count(CONTEST, keep=published.first(3), require=require, list_tables=True, jobs=1)
    tables = found.tables or ()
    holds = found.complete and found.count == 7 and published.first(CONTEST.last_s) in tables
    fastest = min((verify(table, CONTEST).worst_moves for table in tables), default=None)
    return holds, (
        f"A search finds {found.count} ways to fill rows 4 to 6, the published one among them. "
        f"The fastest takes {fastest} moves."
    )


def _stops_at_505(published: Table) -> Finding:
    lost = verify(published, replace(CONTEST, max_s=None)).failure
    return bool(lost and lost.s == 505), f"Continued, the published rule first loses {lost}."


def _hundred_moves(published: Table) -> Finding:
    found = search(replace(CONTEST, max_s=None, horizon=100), jobs=1)
    return found.worst_moves == 100, f"For every S: {found}"


def _every_field(published: Table) -> Finding:
    instance = GeneralInstance(None, None, CONTEST.min_s, None, "2*max(N,M)")
    found = search(instance, jobs=1)
    if found.table is None:
        return False, str(found)
    return _checked("rule", claim_of_win(found.table, instance))


def _every_square(published: Table) -> Finding:
    return _checked("certificate", refute_squares() or "")


def _formula_upper(published: Table) -> Finding:
    for name, instance in RULES.items():
        rule = load_table(name)
        if not (verdict := verify(rule, instance, jobs=1)):
            return False, f"{name}: {verdict}"
        if not instance.max_n and not (checked := check_certificate(claim_of_win(rule, instance))):
            return False, f"{name}: {checked}"
    return True, "; ".join(f"{name} wins on {instance}" for name, instance in RULES.items()) + "."


def _formula_lower(published: Table) -> Finding:
    checks = [check_certificate(refute_fields(*claim) or "") for claim in REFUTATIONS.values()]
    return all(checks), f"New certificates, by the plain checker. {' '.join(map(str, checks))}"


def _impossible(instance: Instance, published: Table) -> Finding:
    result = search(instance, engine="backtrack", jobs=1)
    if result.status != Status.IMPOSSIBLE:
        return False, str(result)
    return _checked("certificate", certify(result))


def _checked(what: str, certificate: str) -> Finding:
    checked = check_certificate(certificate)
    return checked.valid, f"A new {what}, by the plain checker. {checked}"


_TESTS: dict[str, Callable[[Table], Finding]] = {
    "table-wins": _table_wins,
    "all-right": _all_right,
    "no-up-or-left": _no_up_or_left,
    "both-directions": _both_directions,
    "row-6": _row_6,
    "rediscovered": _rediscovered,
    "loses-at-505": _stops_at_505,
    "100-moves": _hundred_moves,
    "not-99-moves": partial(_impossible, replace(CONTEST, horizon=99)),
    "not-3-stones": partial(_impossible, replace(CONTEST, min_s=3)),
    "every-field": _every_field,
    "not-2n-1": _every_square,
    "formula-upper": _formula_upper,
    "formula-lower": _formula_lower,
}
