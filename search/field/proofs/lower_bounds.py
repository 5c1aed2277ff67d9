"""One certificate for all large fields: a case split whose leaves are lost whatever the size is."""

import itertools
import re
import statistics
from collections.abc import Iterator

from stonefield.models import InputError
from stonefield.models.field.horizon import parse_horizon
from stonefield.models.limits import within
from stonefield.verify.field import plain_squares
from stonefield.verify.field.plain_squares import MAX_STONES, CertificateClaim, Table

_LARGEST_LEAST = 999
_SMALL, _THIN = 8, 3  # the largest side that a leaf fixes: with the other, and alone


def refute_fields(
    horizon: str, least_n: int, least_m: int, *, min_s: int = 4, last_row: int = 8
) -> str | None:
    """A certificate that for each n >= `least_n` and m >= `least_m` no table wins every S on the
    fields up to n x m within `horizon` moves. That is a linear term, or the least of several, as in
    `min(2*n-3, n+2*m-2)`. Each may be divided by a number.

    It splits rows up to `last_row`, and the time grows steeply with that. None if some table's
    losses are not all of a kind that a leaf can state, which decides nothing.
    """
    min_s = within("min_s", min_s, 1, MAX_STONES)
    last_row = within("last_row", last_row, min_s, MAX_STONES)
    least_n = within("least_n", least_n, 2, _LARGEST_LEAST)
    least_m = within("least_m", least_m, 2, _LARGEST_LEAST)
    games = f"max-n n max-m m min-s {min_s} max-s all horizon {_as_terms(horizon)}"
    return _certificate(f"{games} for n >= {least_n} and m >= {least_m}", last_row)


def refute_squares(min_s: int = 4, max_s: int = 7, extra: int = -1, least: int = 4) -> str | None:
    """A certificate that for each n >= `least` no table wins on the fields up to n x n within
    2n + `extra` moves. As for `refute_fields`, None decides nothing."""
    min_s = within("min_s", min_s, 1, MAX_STONES)
    max_s = within("max_s", max_s, min_s, MAX_STONES)
    extra = within("extra", extra, -MAX_STONES, MAX_STONES)
    least = within("least", least, 2, _LARGEST_LEAST)
    games = f"max-n n max-m n min-s {min_s} max-s {max_s} horizon 2*n{extra:+}"
    return _certificate(f"{games} for n >= {least}", max_s)


def _as_terms(horizon: str) -> str:
    """A horizon as the certificate spells it."""
    text = re.sub(r"((?:[0-9]+\*)?[nm])/", r"(\1)/", parse_horizon(horizon).text.lower())
    try:
        plain_squares.read_horizon(text)
    except plain_squares.Invalid as cause:
        raise InputError(
            "a lower bound's horizon is one term, or the min of several: {cause}", cause=str(cause)
        ) from None
    return text


def _certificate(head: str, last_row: int) -> str | None:
    claim = plain_squares.read_claim(head)
    proof = _CaseSplit(claim, last_row).proof({}, claim.min_s)
    try:
        return "\n".join([plain_squares.TITLE, head, "claim impossible", *proof, ""])
    except _Unrefuted:
        return None


class _CaseSplit:
    """The search. It splits a row only when a game needs it, and tries first the field that lost
    last, since tables that differ in one row mostly lose on the same."""

    def __init__(self, claim: CertificateClaim, last_row: int) -> None:
        self.claim, self.last_row = claim, last_row
        rows = range(1, min(claim.least_n, _SMALL) + 1)
        columns = range(1, min(claim.least_m, _SMALL) + 1)
        wide = "n" if claim.square else "m"
        small = sorted(itertools.product(rows, columns), key=sum)[1:]
        self.fields = [
            *(f"{n} {m}" for n, m in small),
            *(f"n {m}" for m in columns[:_THIN]),
            *(f"{n} {wide}" for n in rows[:_THIN]),
            f"n {wide}",
        ]

    def proof(self, table: Table, first_s: int) -> Iterator[str]:
        """No game with fewer than `first_s` stones is seen to lose, whatever the other rows."""
        for s in range(first_s, self.last_row + 1):
            if step := self.leaf_or_row(table, s):
                break
        else:
            raise _Unrefuted
        if isinstance(step, str):
            yield step
            return
        yield f"split {step}"
        for row in sorted(plain_squares.possible_rows(self.claim.min_s, step)):
            case = self.proof({**table, step: row}, s)
            yield " {} {} {} {} {}".format(*row, next(case))
            yield from (" " + line for line in case)
        yield "end"

    def leaf_or_row(self, table: Table, s: int) -> str | int | None:
        """A leaf that holds, or else a row to split, or None if `s` stones are of no use."""
        claim = self.claim
        unset = [z for z in range(claim.min_s - 1, 0, -1) if z not in table]
        if claim.max_s == plain_squares.FAR:
            for leaf in ("slower down", "slower right"):
                if plain_squares.refutes(claim, table, leaf.split()):
                    return leaf
            if unset and unset[0] > 1:  # once these are set, the envelope ends most cases
                return unset[0]
        needed: list[int] = []
        for field in self.fields:
            leaf = f"lost {field} {s}"
            try:
                if plain_squares.refutes(claim, table, leaf.split()):
                    self.fields.sort(key=field.__ne__)
                    return leaf
            except KeyError as missing:
                needed += missing.args
        return statistics.mode(sorted(needed)) if needed else next(iter(unset), None)


class _Unrefuted(Exception):
    """Every row that a game reads is set, and no leaf applies."""
