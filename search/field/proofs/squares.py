"""One certificate for every square: a case split whose leaves are lost whatever n is."""

import itertools
from collections.abc import Iterator

from stonefield.models.limits import within
from stonefield.verify.field.plain_squares import (
    MAX_NUMBER,
    TITLE,
    CertificateClaim,
    Table,
    possible_rows,
    refutes,
)


def refute_squares(min_s: int = 4, max_s: int = 7, extra: int = -1, least: int = 4) -> str | None:
    """A certificate that for each n >= `least` no table wins on the fields up to n x n within
    2n + `extra` moves. None if some table's losses are not all of a kind that a leaf can state,
    which decides nothing. The time grows steeply with `max_s`."""
    min_s = within("min_s", min_s, 1, MAX_NUMBER)
    max_s = within("max_s", max_s, min_s, MAX_NUMBER)
    extra = within("extra", extra, -MAX_NUMBER, MAX_NUMBER)
    least = within("least", least, 2, MAX_NUMBER)
    claim = CertificateClaim(min_s, max_s, extra, least)
    small = sorted(itertools.product(range(1, least + 1), repeat=2), key=sum)[1:]
    fields = [*((str(n), str(m)) for n, m in small), ("1", "n"), ("n", "1"), ("n", "n")]

    def proof(table: Table) -> Iterator[str]:
        needed: list[int] = []
        for s, (n, m) in itertools.product(range(min_s, max_s + 1), fields):
            try:
                if refutes(claim, table, n, m, s):
                    yield f"lost {n} {m} {s}"
                    return
            except KeyError as unset:
                needed += unset.args
        if not needed:
            raise _Unrefuted
        yield f"split {needed[0]}"
        for row in sorted(possible_rows(claim, needed[0])):
            case = proof({**table, needed[0]: row})
            yield "  {} {} {} {}  {}".format(*row, next(case))
            yield from ("  " + line for line in case)
        yield "end"

    instance = f"max-n n max-m n min-s {min_s} max-s {max_s} horizon 2*n{extra:+} for n >= {least}"
    try:
        return "\n".join([TITLE, instance, "claim impossible", *proof({}), ""])
    except _Unrefuted:
        return None


class _Unrefuted(Exception):
    """Every row is set, and no leaf applies."""
