"""Checking a certificate, or a table, with the plain checker for its format."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from stonefield.models import InputError
from stonefield.models.field import GeneralInstance, Instance, Table
from stonefield.models.field.arguments import expect_instance, expect_rule, expect_table
from stonefield.verify.field import plain, plain_gliders, plain_squares
from stonefield.verify.field.heads import certificate_head
from stonefield.verify.field.sharing import check_in_shares
from stonefield.verify.field.tails import folded
from stonefield.verify.runtime.workers import worker_count

# By title. Any other text goes to plain.py.
_CHECKERS = {title: each.check for each in (plain_gliders, plain_squares) for title in each.TITLES}
_NEWEST = max(int(title.split()[-1]) for title in _CHECKERS)
_FEW_GAMES = 500_000  # the plain checker's sweep plays these in seconds


@dataclass(frozen=True)
class Checked:
    """The plain checker's word: what a certificate proves, or why it proves nothing."""

    valid: bool
    message: str

    def __bool__(self) -> bool:
        return self.valid

    def __str__(self) -> str:
        return f"{'Valid' if self.valid else 'Invalid'}: {self.message}."


def check_certificate(
    text: str,
    progress: Callable[[int], None] | None = None,
    *,
    jobs: int | None = 1,
    literal: bool = False,
) -> Checked:
    """Check a certificate with the plain checker, which uses no solver and no kernel.

    A long check is shared by `jobs` processes, or with None by one for each core. A `literal` check
    of a claim to win plays each game move by move, and not each cell once for all fields.
    """
    try:
        return Checked(True, _proved(text, progress, jobs, literal))
    except (plain.Invalid, plain_gliders.Invalid, plain_squares.Invalid) as fault:
        return Checked(False, str(fault))


def _proved(
    text: str, progress: Callable[[int], None] | None, jobs: int | None, literal: bool
) -> str:
    """What the checker for its format finds that a certificate proves."""
    in_shares = partial(check_in_shares, jobs=worker_count(jobs), literal=literal)
    check = _CHECKERS.get(" ".join(next(_words(text), ())), in_shares)
    return str(check(text, progress or (lambda done: None)))


def _words(text: str) -> Iterator[list[str]]:
    return filter(None, map(plain.split_line, text.split("\n")))


def check_table(
    table: Table,
    instance: Instance | GeneralInstance,
    progress: Callable[[int], None] | None = None,
    *,
    jobs: int | None = 1,
    literal: bool = False,
) -> Checked:
    """Have the plain checker judge a table or a rule. See `check_certificate`.

    Unless the check is `literal`, a long table that ends in a periodic tail is checked as that
    rule, once each of its rows is seen to be the checker's row of the rule.
    """
    claim = _claim(table, instance, fold=not literal)
    try:
        if isinstance(instance, Instance) and table.heavy_loss is None:
            _compare_rows(table, claim, instance.last_s)
        if literal or not _is_soon_played(table, instance):
            _try_suspect(table, instance, literal)
        return Checked(True, _proved(claim, progress, jobs, literal))
    except (plain.Invalid, plain_gliders.Invalid) as fault:
        return Checked(False, fault.cause)  # its line is in a certificate that the user never sees


def _compare_rows(table: Table, text: str, max_s: int) -> None:
    claim, _ = plain.read_claim(_words(text))
    rows = zip(*table.array(max_s)[1:].T.tolist(), strict=True)
    if not all(row == claim.row(z) for z, row in enumerate(rows, 1)):
        raise RuntimeError("the rule that was found in a table differs from it")


def _is_soon_played(table: Table, instance: Instance | GeneralInstance) -> bool:
    if not isinstance(instance, Instance) or (instance.games or math.inf) > _FEW_GAMES:
        return False
    ups, _, _, lefts = table.array(instance.last_s).T
    return not (ups.any() or lefts.any())


def _try_suspect(table: Table, instance: Instance | GeneralInstance, literal: bool) -> None:
    """The checker could take hours to reach a late loss, so it first tries the S that the fast
    verifier suspects. The answer is the plain checker's either way."""
    from stonefield.verify.field.verifier import verify

    if lost := verify(table, instance).failure:
        suspect = replace(instance, min_s=lost.s, max_s=lost.s)
        if isinstance(suspect, Instance):
            suspect = replace(suspect, max_n=lost.n, max_m=lost.m)
        _proved(_claim(table, suspect, fold=False), None, 1, literal)


def refutes(text: str, instance: Instance) -> Checked:
    """Check a certificate, and also that what it proves leaves no table at all for `instance`."""
    if not (checked := _check_once(text)):
        return checked
    try:
        claim, kind = plain.read_claim(_words(text))
    except plain.Invalid:  # it is for another checker
        return Checked(False, f"it does not refute {instance}")
    fields = zip(
        sorted((claim.max_n, claim.max_m)), sorted((instance.max_n, instance.max_m)), strict=True
    )
    applies = (
        kind == "impossible"
        and not (claim.rows or claim.requirements)
        and all(proved <= asked for proved, asked in fields)
        and instance.min_s <= claim.min_s
        and (claim.max_s or math.inf) <= (instance.max_s or math.inf)
        and instance.horizon <= claim.horizon
    )
    return checked if applies else Checked(False, f"it does not refute {instance}")


_check_once = lru_cache(maxsize=1)(check_certificate)  # one certificate often serves many cells


def is_certificate(text: str, source: str) -> bool:
    """Whether `text` is meant as a certificate, sound or not."""
    title = re.search(r"^[^\S\n]*stonefield\s+certificate\s+([0-9]{1,9})\b", text, re.MULTILINE)
    if title and int(title[1]) > _NEWEST:
        raise InputError(
            "{source}: certificate format {version} needs a newer Stonefield",
            source=source,
            version=title[1],
        )
    return bool(title or re.search(r"^[^\S\n]*(claim|max-n|split) ", text, re.MULTILINE))


def claim_of_win(table: Table, instance: Instance | GeneralInstance) -> str:
    """A certificate that says `table` wins `instance`, for `check_certificate` to judge.

    A long table that ends in a periodic tail is written as the rule with the same rows.
    """
    return _claim(table, instance, fold=True)


def _claim(table: Table, instance: Instance | GeneralInstance, fold: bool) -> str:
    expect_table(table)
    expect_instance(instance, general=True)
    if instance.max_s is None:
        expect_rule(table)
        if table.heavy_loss is None:
            raise InputError("only a rule with a heavy pile in its tail can be checked for every S")
    elif table.heavy_loss is None:
        table = table.first(instance.max_s)
        if fold and isinstance(instance, Instance):
            table = folded(table, instance.max_s)
    lines = certificate_head(instance, table)
    for z, formulas in enumerate(table.tail, table.plain + 1):
        slopes = [entry.slope for entry in formulas]
        heavy = plain.PARTS[slopes.index(1)] if 1 in slopes else "stay"
        lines.append("tail {} {} {} {} {} {}".format(z, *table.row(z), heavy))
    return "\n".join([*lines, "claim wins", ""])
