"""Searching, counting and mapping from Python. Each takes the keywords of `RunOptions`."""

import math
import os
from collections.abc import Iterable
from contextlib import suppress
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
from stonefield.search.field.jobs.estimate import Estimate, quick_figures
from stonefield.search.field.jobs.explaining import Explained, explained
from stonefield.search.field.jobs.prefixes import Prefixes
from stonefield.search.field.jobs.search import AnySearch, Find, finding, minimizing
from stonefield.search.field.proofs.certificate import certificate
from stonefield.search.field.question import Question
from stonefield.search.field.results import (
    FILES,
    AtlasResult,
    CountResult,
    PrefixResult,
    SearchResult,
)
from stonefield.search.field.rows.modelling import ConstraintsFunction, user_model
from stonefield.search.runs import Interrupted, RunOptions, status
from stonefield.search.runs.folder import RunFolder, load_job
from stonefield.search.runs.job import Job, JobFormat
from stonefield.search.runs.runner import drive

Result = SearchResult | CountResult | PrefixResult | AtlasResult
Requirements = str | Iterable[str | Requirement]


def search(
    instance: Instance | GeneralInstance,
    *,
    engine: str | None = None,
    require: Requirements = (),
    constraints: ConstraintsFunction | None = None,
    keep: Table | None = None,
    hint: Table | None = None,
    minimize: bool = False,
    objective: str | None = None,
    random: bool = False,
    seed: int = 0,
    **options: Unpack[RunOptions],
) -> SearchResult:
    """Find a table that starts with the rows of `keep`, meets `require` and wins `instance`, or
    show that there is none. For every S the table is a rule. A `hint` is a table to start from,
    which fixes no row. `constraints` is given a CP-SAT model and its variables, and adds to it.

    An `objective` asks for the best: by its `lines`, its `total` or its `longest` game. `minimize`
    is the last of those. A `random` table has each row drawn among those that win so far.
    """
    if minimize and objective not in (None, "longest"):
        raise InputError("--minimize is --objective longest: leave one of the two out")
    objective = "longest" if minimize else objective
    expect_instance(instance, general=objective is None and not random and constraints is None)
    ordinary, general = _ordinary_and_general(instance)
    question = _question(ordinary, require, keep, seed, [] if hint is None else [hint])
    if random:
        _require_drawable(question, engine, objective)
    question, engine = _with_model(question, engine, constraints)
    job: AnySearch
    if random:
        job = Find.at_random(question, engine)
    elif objective is not None:
        job = minimizing(question, engine, objective)
    else:
        job = finding(question, engine, general)
    return drive(explained(job), _STORAGE, options)


def count(
    instance: Instance,
    *,
    engine: str | None = None,
    require: Requirements = (),
    constraints: ConstraintsFunction | None = None,
    keep: Table | None = None,
    list_tables: bool = False,
    estimate: bool = False,
    effort: int = 1,
    seed: int = 0,
    **options: Unpack[RunOptions],
) -> CountResult:
    """Count the winning tables of MAXS rows. A list stops, incomplete, at a million rows.

    An `estimate` samples them instead, until it is precise or has spent its `effort`, of which 1 is
    about a minute. A count that is stopped gives an estimate too.
    """
    question = _question(instance, require, keep, seed)
    if not estimate and effort != 1:
        raise InputError("--effort is that of an estimate: add --estimate")
    if estimate and list_tables:
        raise InputError("an estimate lists no tables: leave out --list or --estimate")
    if estimate and constraints is not None:
        raise InputError(
            "only the cpsat engine takes `constraints`, and it counts but cannot estimate"
        )
    question, engine = _with_model(question, engine, constraints)
    if estimate:
        return drive(Estimate.begin(question, engine, effort), _STORAGE, options)
    return _drive(Count.begin(question, engine, list_tables), options)


def prefixes(
    instance: Instance | GeneralInstance,
    rows: int,
    *,
    engine: str | None = None,
    require: Requirements = (),
    keep: Table | None = None,
    seed: int = 0,
    **options: Unpack[RunOptions],
) -> PrefixResult:
    """Each choice of rows 1 to `rows` that extends to a winner.

    The list stops, incomplete, at a million rows.
    """
    expect_instance(instance, general=True)
    ordinary, general = _ordinary_and_general(instance)
    question = _question(ordinary, require, keep, seed)
    return drive(Prefixes.begin(question, engine, general, rows), _STORAGE, options)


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
    return _drive(None, {**options, "run": folder})


def certify(result: SearchResult) -> str:
    """The certificate of an impossible result, or of a minimized one's lower bound."""
    if result._refutation is None:
        if result.rests_on_cpsat:
            raise InputError("this result rests on CP-SAT, so it has no certificate")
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
    return _timed(_estimated(replace(result, steps=saved.steps, folder=run.path)))


def _drive(job: Job | None, options: RunOptions) -> Any:
    """`drive`, for what may be a count."""
    try:
        return _timed(_estimated(drive(job, _STORAGE, options)))
    except Interrupted as stop:
        stop.result = _timed(_estimated(stop.result))
        raise


def _estimated(result: Any) -> Any:
    """A count that was stopped before it had an estimate gets a quick one."""
    if not isinstance(result, CountResult) or result.estimate or result.complete:
        return result
    question = result.question
    if result.log10_count is not None or not result.steps or not question or question.model:
        return result
    if question.kept and not result.count:  # the given rows may yet be found to lose
        return result
    return result.with_estimate(quick_figures(question))


def _timed(result: Any) -> Any:
    """A stopped count, with the time that it would need at the rate so far."""
    if not isinstance(result, CountResult) or result.complete or result.log10_count is None:
        return result
    with suppress(InputError):  # the folder may not have been saved
        if result.count and result.folder and (seconds := status(result.folder).seconds):
            rate = math.log10(result.count) - math.log10(seconds)
            return replace(result, log10_seconds=result.log10_count - rate)
    return result


def _ordinary_and_general(
    instance: Instance | GeneralInstance,
) -> tuple[Instance, GeneralInstance | None]:
    """A question about a general instance holds only its stones."""
    if isinstance(instance, Instance):
        return instance, None
    return Instance(1, 1, instance.min_s, instance.max_s), instance


def _require_drawable(question: Question, engine: str | None, objective: str | None) -> None:
    if objective is not None or question.hints:
        raise InputError("--random draws any winner, so it takes no objective and no --hint")
    if question.instance.max_s is None:
        raise InputError(
            "--random draws each row, so it needs a finite --max-s. For another rule, try "
            "--engine anneal with another --seed"
        )
    if engine not in (None, "backtrack"):
        raise InputError("only the backtrack engine draws at random: leave --engine out")


def _with_model(
    question: Question, engine: str | None, constraints: ConstraintsFunction | None
) -> tuple[Question, str | None]:
    """The question with a user's constraints, if there are any, and the engine for it."""
    if constraints is None:
        return question, engine
    if engine not in (None, "cpsat"):
        raise InputError("only the cpsat engine takes `constraints`, not {engine}", engine=engine)
    if question.instance.max_s is None:
        raise InputError(
            "`constraints` are for the cpsat engine, which needs a finite max_s. For every S, the "
            "periodic, anneal and tailfirst engines take `require`"
        )
    return replace(question, model=user_model(constraints, question.instance.max_s)), "cpsat"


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
    is_several = isinstance(require, Iterable) and not isinstance(require, str)
    requirements = tuple(map(_requirement, require if is_several else [require]))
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


def _requirement(given: object) -> Requirement:
    if not isinstance(given, str | Requirement):
        raise InputError(
            "`require` takes texts, not {given}. A function goes to `constraints`",
            given=type(given).__name__,
        )
    return parse_requirement(given) if isinstance(given, str) else given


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


def _decoded(data: bytes) -> Job:
    """A search that an earlier release left unfinished gets its conflict too."""
    job = _DECODER.decode(data)
    is_bare = isinstance(job, AnySearch) and job.question.requirements
    return explained(job) if is_bare and not job.review().finished else job


_JOBS: Any = AnySearch | Explained | Count | Estimate | Prefixes | Atlas
_DECODER = msgspec.json.Decoder(_JOBS, dec_hook=lambda _, text: _Saved(text))
_STORAGE = JobFormat(
    tuple(job.__struct_config__.tag for job in get_args(_JOBS)),
    msgspec.json.Encoder(enc_hook=str).encode,  # tables are stored as their text
    _decoded,
    FILES,
    ("numba", "numpy", "ortools"),
)
