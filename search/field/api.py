"""Searching, counting and mapping from Python. Each takes the keywords of `RunOptions`."""

import os
from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Unpack, get_args

import msgspec

from stonefield.models import InputError
from stonefield.models.field import (
    GeneralInstance,
    Instance,
    Requirement,
    Table,
    parse_requirement,
    parse_table,
)
from stonefield.models.field.arguments import expect_instance, expect_table
from stonefield.models.limits import within
from stonefield.search.field.jobs.atlas import Atlas
from stonefield.search.field.jobs.count import Count
from stonefield.search.field.jobs.general import GeneralFind
from stonefield.search.field.jobs.search import (
    Find,
    MinimizeLines,
    MinimizeLongest,
    MinimizeTotal,
    minimizing,
)
from stonefield.search.field.proofs.certificate import certificate
from stonefield.search.field.question import Question
from stonefield.search.field.results import FILES, AtlasResult, CountResult, SearchResult
from stonefield.search.runs import RunOptions
from stonefield.search.runs.folder import RunFolder, load_job
from stonefield.search.runs.job import JobFormat
from stonefield.search.runs.runner import drive

Result = SearchResult | CountResult | AtlasResult
Requirements = str | Iterable[str | Requirement]


def search(
    instance: Instance | GeneralInstance,
    *,
    engine: str | None = None,
    require: Requirements = (),
    keep: Table | None = None,
    hint: Table | None = None,
    minimize: bool = False,
    objective: str | None = None,
    seed: int = 0,
    **options: Unpack[RunOptions],
) -> SearchResult:
    """Find a table that starts with the rows of `keep`, meets `require` and wins `instance`, or
    show that there is none. For every S the table is a rule. A `hint` is a table to start from,
    which fixes no row.

    An `objective` asks for the best: by its `lines`, its `total` or its `longest` game. `minimize`
    is the last of those.
    """
    if minimize and objective not in (None, "longest"):
        raise InputError("--minimize is --objective longest: leave one of the two out")
    objective = "longest" if minimize else objective
    expect_instance(instance, general=objective is None)
    stones = Instance(1, 1, instance.min_s, instance.max_s)
    ordinary = instance if isinstance(instance, Instance) else stones
    question = _question(ordinary, require, keep, seed, [] if hint is None else [hint])
    if isinstance(instance, GeneralInstance):
        return drive(GeneralFind.begin(question, engine, instance), _STORAGE, options)
    if objective is not None:
        return drive(minimizing(question, engine, objective), _STORAGE, options)
    return drive(Find.begin(question, engine), _STORAGE, options)


def count(
    instance: Instance,
    *,
    engine: str | None = None,
    require: Requirements = (),
    keep: Table | None = None,
    list_tables: bool = False,
    seed: int = 0,
    **options: Unpack[RunOptions],
) -> CountResult:
    """Count the winning tables of MAXS rows. A list stops, incomplete, at a million rows."""
    question = _question(instance, require, keep, seed)
    return drive(Count.begin(question, engine, list_tables), _STORAGE, options)


def atlas(
    max_n: int,
    max_m: int,
    *,
    min_n: int = 1,
    min_s: int = 4,
    hints: Iterable[Table] = (),
    seed: int = 0,
    **options: Unpack[RunOptions],
) -> AtlasResult:
    """Bound H* for every pair of field bounds. It runs until all are settled, or it is stopped.

    Its rows start at `min_n`. The rules in `hints` are tried in every cell.
    """
    question = _question(Instance(max_n, max_m, min_s, None), (), None, seed, hints)
    return drive(Atlas.begin(question, min_n), _STORAGE, options)


def resume(folder: str | PathLike[str], **options: Unpack[RunOptions]) -> Result:
    """Continue a run. A finished one gives its result again."""
    return drive(None, _STORAGE, {**options, "run": folder})


def certify(result: SearchResult) -> str:
    """The certificate of an impossible result, or of a minimized one's lower bound."""
    if result._refutation is None:
        if result.objective in ("lines", "total"):
            raise InputError(
                "a bound on the {objective} has no certificate", objective=result.objective
            )
        raise InputError(
            "this result, {status}, refutes nothing, so it has no certificate", status=result.status
        )
    return certificate(result._refutation)


def certificate_places(result: SearchResult, asked: Path | None) -> list[Path]:
    """Where a result's certificate is due: where `asked`, and then, or once the run is finished,
    in a folder that lacks it."""
    if not result._refutation:
        return []
    places, own = [asked] if asked else [], result.certificate_file
    is_due = own and (asked or result.finished) and result.kept_certificate() != own
    if own and is_due and os.access(own.parent, os.W_OK):
        places.append(own)
    return places


def saved_result(folder: str | PathLike[str]) -> Result:
    """How far a run had got when it was last saved. It may still be running."""
    run = RunFolder(folder)
    saved = run.load()
    result: Any = load_job(saved, _STORAGE, folder).review().result
    return replace(result, steps=saved.steps, folder=run.path)


def _question(
    instance: Instance,
    require: Requirements,
    keep: Table | None,
    seed: int,
    hints: Iterable[Table] = (),
) -> Question:
    expect_instance(instance)
    hints = tuple(hints)
    for table in hints if keep is None else (keep, *hints):
        expect_table(table)
    given = [require] if isinstance(require, str) else require
    requirements = tuple(parse_requirement(r) if isinstance(r, str) else r for r in given)
    if keep and keep.period and instance.max_s is None:
        raise InputError(
            "--from is a rule, which has every row already. Use `verify` on it, or keep its first "
            "K rows with `export RULE --max-s K`"
        )
    if keep and (keep.period or keep.plain > instance.last_s):
        keep = keep.first(instance.last_s)
    if keep and instance.max_s is None and keep.plain == instance.last_s:
        raise InputError(
            "--from has {rows:,} rows, the limit, which leaves none for a tail", rows=keep.plain
        )
    seed = within("--seed", seed, 0, 2**31 - 1)
    return Question(instance, requirements, keep if keep and keep.plain else None, seed, hints)


class _Saved(Table):
    """A table from a checkpoint, parsed only when its rows are needed.

    A checkpoint can hold a million rows, and a resumed run must be ready to stop at once.
    """

    def __init__(self, text: str) -> None:
        self._saved = text

    def __str__(self) -> str:
        return self._saved

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("__"):  # pickle asks for those before there is any text
            vars(self).update(vars(parse_table(self._saved, exact=True)))
        return object.__getattribute__(self, name)


_JOBS: Any = Find | MinimizeLongest | MinimizeLines | MinimizeTotal | Count | Atlas | GeneralFind
_STORAGE = JobFormat(
    tuple(job.__struct_config__.tag for job in get_args(_JOBS)),
    msgspec.json.Encoder(enc_hook=str).encode,  # tables are stored as their text
    msgspec.json.Decoder(_JOBS, dec_hook=lambda _, text: _Saved(text)).decode,
    FILES,
    ("numba", "numpy", "ortools"),
)
