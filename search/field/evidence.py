"""An atlas as files that can be checked without a search: rules, certificates and an index."""

import json
import lzma
from collections.abc import Callable
from itertools import takewhile
from os import PathLike
from pathlib import Path
from typing import Annotated

import msgspec

from stonefield.models import InputError
from stonefield.models.field import Instance, Table
from stonefield.models.field.instance import MAX_HORIZON, MAX_SIDE
from stonefield.models.io.files import make_folder, write_atomically
from stonefield.models.io.text import read_text
from stonefield.search.field.proofs.certificate import Refutation, TooLargeToCertify, certificate
from stonefield.search.field.question import Question
from stonefield.search.field.results import AtlasResult, Cell

INDEX = "atlas.json"
FORMAT = 1

_MOST_PLAIN = 100_000  # characters; a longer certificate is compressed
_Side = Annotated[int, msgspec.Meta(ge=1, le=MAX_SIDE)]
_Moves = Annotated[int, msgspec.Meta(ge=0, le=MAX_HORIZON)]


class Entry(msgspec.Struct):
    """One cell of the index. `rule` and `certificate` name files beside it."""

    max_n: _Side
    max_m: _Side
    lower_bound: _Moves
    upper_bound: _Moves | None
    rule: str | None
    certified_lower_bound: _Moves
    certificate: str | None

    def covers(self, other: "Entry") -> bool:
        """Whether its fields, or their mirror images, include those of `other`."""
        ours, theirs = sorted((self.max_n, self.max_m)), sorted((other.max_n, other.max_m))
        return ours[0] >= theirs[0] and ours[1] >= theirs[1]


class Index(msgspec.Struct):
    format: int
    min_s: int
    cells: list[Entry]


def contradictions(index: Index) -> list[str]:
    """Lower bounds that are above the upper bound of their own cell, or of a larger one."""
    ruled = [cell for cell in index.cells if cell.upper_bound is not None]
    ruled.sort(key=lambda cell: cell.upper_bound or 0)
    found = []
    for cell in index.cells:
        faster = takewhile(lambda other: (other.upper_bound or 0) < cell.lower_bound, ruled)  # noqa: B023
        if other := next((other for other in faster if other.covers(cell)), None):
            found.append(
                f"H*({cell.max_n}, {cell.max_m}) >= {cell.lower_bound} contradicts "
                f"H*({other.max_n}, {other.max_m}) <= {other.upper_bound}"
            )
    return found


def read_index(path: Path) -> Index:
    try:
        index = msgspec.json.decode(read_text(path), type=Index)
    except msgspec.DecodeError as error:
        raise InputError(
            "{path} is not an atlas's index: {cause}", path=path, cause=error
        ) from None
    if index.format != FORMAT or not index.cells:
        raise InputError("{path} has no cells in format {format}", path=path, format=FORMAT)
    return index


def write_evidence(
    atlas: AtlasResult,
    folder: str | PathLike[str],
    progress: Callable[[int, int], None] | None = None,
) -> None:
    """Write what each bound rests on. `recheck` reads it, and docs/formats.md describes it.

    Of two cells that mirror each other, only the one with max_n <= max_m is listed.
    """
    make_folder(folder := Path(folder))
    cells = {(c.max_n, c.max_m): c for c in map(_upright, atlas.cells)}
    rules: dict[Table, str] = {}
    proofs: dict[tuple[int, int], tuple[int, str | None]] = {}  # the bound, and the file for it
    lines = []
    for (n, m), cell in sorted(cells.items()):
        known = [(n + m - 2, None), *(proofs[k] for k in ((n - 1, m), (n, m - 1)) if k in proofs)]
        proofs[n, m] = max(known, key=lambda proof: proof[0])
        for bound in range(cell.lower_bound, proofs[n, m][0], -1):
            question = Question(Instance(n, m, atlas.min_s, None, bound - 1))
            try:
                text = certificate(Refutation(question))
            except TooLargeToCertify:
                continue
            name = f"{n}x{m}-not-{bound - 1}.cert"
            if packed := len(text) > _MOST_PLAIN:
                name += ".xz"
            write_atomically(folder / name, lzma.compress(text.encode()) if packed else text)
            proofs[n, m] = bound, name
            break
        if cell.rule and cell.rule not in rules:
            rules[cell.rule] = f"{n}x{m}-in-{cell.upper_bound}.rule"
            write_atomically(folder / rules[cell.rule], str(cell.rule))
        rule = rules[cell.rule] if cell.rule else None
        entry = Entry(n, m, cell.lower_bound, cell.upper_bound, rule, *proofs[n, m])
        lines.append(json.dumps(msgspec.to_builtins(entry)))
        if progress:
            progress(len(lines), len(cells))
    head = f'{{"format": {FORMAT}, "min_s": {atlas.min_s}, "cells": [\n'
    write_atomically(folder / INDEX, head + ",\n".join(lines) + "\n]}\n")


def _upright(cell: Cell) -> Cell:
    if cell.max_n <= cell.max_m:
        return cell
    rule = cell.rule and cell.rule.transposed()
    return Cell(cell.max_m, cell.max_n, cell.lower_bound, cell.upper_bound, rule)
