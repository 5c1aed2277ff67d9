"""Rechecking stored results: the files in index.toml, and the evidence of an atlas."""

import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from stonefield.models.field import Instance, read_table
from stonefield.models.io.text import read_text
from stonefield.results.shipped import ATLASES, FOLDER, Claim
from stonefield.search.field.evidence import INDEX, Index, contradictions, read_index
from stonefield.verify.field import check_certificate, claim_of_win, verify
from stonefield.verify.field.certificates import refutes
from stonefield.verify.runtime.workers import parallel_map

_LONG = 1_000_000  # characters


@dataclass(frozen=True)
class _Evidence:
    """A certificate that must refute `instance`, or a table or rule that must win it.

    Where no one instance states a certificate's claim, `instance` is the words that it must prove.
    """

    name: str
    path: Path | None  # None: the goal is simply too far
    instance: Instance | str
    wins: bool
    note: str = ""


def recheck(
    folder: str | PathLike[str] | None = None,
    *,
    quick: bool = False,
    jobs: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> list[Claim]:
    """Check the shipped results, or the atlas evidence in `folder`, with the plain checker.

    Tables and rules go through the fast verifier too. A `quick` check leaves them to that alone,
    and leaves out the longest certificates.
    """
    items, faults = list(_indexed()) if folder is None else [], []
    for atlas in ATLASES if folder is None else [Path(folder)]:
        index = read_index(atlas / INDEX)
        items += _atlas(atlas, index)
        faults += [Claim(INDEX, False, f"{each}.") for each in contradictions(index)]
    by_file = defaultdict(list)
    for item in items:
        by_file[item.path].append(item)
    groups = [group for path, group in by_file.items() if not (quick and _is_long(path))]
    groups.sort(key=lambda group: -_size(group[0].path))  # workers take the longest files first
    outcomes = parallel_map(partial(_check_all, quick=quick), groups, jobs)
    claims: dict[_Evidence, Claim] = {}
    for done, results in enumerate(outcomes, 1):
        claims.update(results)
        if progress:
            progress(done, len(groups))
    return [claims[item] for item in items if item in claims] + faults


def _is_long(path: Path | None) -> bool:
    return path is not None and len(read_text(path)) > _LONG


def _size(path: Path | None) -> int:
    return path.stat().st_size if path and path.is_file() else 0


def _check_all(items: list[_Evidence], quick: bool) -> dict[_Evidence, Claim]:
    return {item: _check(item, quick) for item in items}


def _indexed() -> Iterator[_Evidence]:
    for name, entry in tomllib.loads(read_text(FOLDER / "index.toml")).items():
        if "proves" in entry:
            yield _Evidence(name, FOLDER / name, entry["proves"], False)
            continue
        instance: Any = {k: None if v == "all" else v for k, v in entry["instance"].items()}
        yield _Evidence(name, FOLDER / name, Instance(**instance), not name.endswith(".cert"))


def _atlas(folder: Path, atlas: Index) -> Iterator[_Evidence]:
    for cell in atlas.cells:
        fields = Instance(cell.max_n, cell.max_m, atlas.min_s, None)
        name = f"H*({cell.max_n}, {cell.max_m})"
        lower = max(cell.certified_lower_bound, fields.distance)
        if lower:
            note = ""
            if cell.lower_bound > lower:
                note = f" The bound {cell.lower_bound} has no certificate, and is not rechecked."
            path = folder / cell.certificate if cell.certificate else None
            below = replace(fields, horizon=lower - 1)
            yield _Evidence(f"{name} >= {lower}", path, below, False, note)
        if cell.upper_bound is not None:
            within = replace(fields, horizon=cell.upper_bound)
            yield _Evidence(f"{name} <= {cell.upper_bound}", folder / str(cell.rule), within, True)


def _check(item: _Evidence, quick: bool) -> Claim:
    instance = item.instance
    if isinstance(instance, str):
        checked = check_certificate(read_text(FOLDER / item.name))
        return Claim(item.name, checked.valid and checked.message == instance, str(checked))
    if item.path is None:
        detail = f"The goal is {instance.distance} moves away."
        return Claim(item.name, instance.distance > instance.horizon, detail + item.note)
    if not item.wins:
        checked = refutes(read_text(item.path), instance)
        return Claim(item.name, checked.valid, f"{checked}{item.note}")
    table = read_table(item.path, instance.max_s)
    verdict = verify(table, instance, jobs=1)
    if quick or not verdict:
        return Claim(item.name, bool(verdict), str(verdict).splitlines()[0])
    checked = check_certificate(claim_of_win(table, instance))
    return Claim(item.name, checked.valid, str(checked))
