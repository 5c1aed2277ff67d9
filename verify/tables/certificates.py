"""The file that holds a table problem's certificate, and checking one with the plain checker."""

import io
import logging
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from operator import call
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stonefield.models import InputError
from stonefield.models.io.files import write_atomically
from stonefield.models.tables import LOST, TableProblem
from stonefield.models.tables.functions import uncompiled
from stonefield.models.tables.memory import Memory
from stonefield.verify.runtime.shipping import Shipped, can_travel
from stonefield.verify.runtime.workers import parallel_map, worker_count
from stonefield.verify.tables import plain
from stonefield.verify.tables.reach import Reach

FORMAT = "stonefield table certificate 1"

_TRIAL_NODES = 20_000  # are checked in this process, and tell how long the rest will take
_SOLO_SECONDS = 3.0
_LONG_SECONDS = 30.0

logger = logging.getLogger("stonefield")


@dataclass(frozen=True)
class Certificate:
    """With every table some case costs `bound` or more, by the tree `proof`.

    Unless the bound is `LOST`, `table` meets it. Without `costs` the function returns truth values.
    """

    costs: bool
    bound: int
    table: NDArray[np.integer]
    proof: NDArray[np.integer]

    def write(self, path: str | PathLike[str]) -> None:
        file = io.BytesIO()
        narrowest = np.min_scalar_type(-1 - int(np.abs(self.proof).max()))
        fields = {**vars(self), "format": FORMAT, "proof": self.proof.astype(narrowest)}
        np.savez_compressed(file, **fields)
        write_atomically(path, file.getvalue())


@dataclass(frozen=True)
class CheckedProof:
    """`message` is what a valid certificate proves, or else what is wrong with it."""

    valid: bool
    message: str

    def __bool__(self) -> bool:
        return self.valid

    def __str__(self) -> str:
        return f"{'Valid' if self.valid else 'Invalid'}: {self.message}."


def check_proof(
    problem: TableProblem, certificate: str | PathLike[str], *, jobs: int | None = None
) -> CheckedProof:
    """Check a certificate with the problem's own function, uncompiled.

    A long check is shared by `jobs` processes, by default one for each core.
    """
    if not isinstance(problem, TableProblem):
        raise InputError("only a TableProblem has certificates, not {problem!r}", problem=problem)
    jobs = worker_count(jobs)
    try:
        claim = _read(certificate, problem.sizes.shape)
        if claim.bound != LOST:
            _checker(problem, claim).check_table(claim.table, claim.bound)
    except plain.Invalid as invalid:
        return CheckedProof(False, str(invalid))
    for fault in filter(None, _faults(problem, claim, jobs)):
        return CheckedProof(False, fault)
    if claim.bound == LOST:
        return CheckedProof(True, "no table wins every case")
    return CheckedProof(True, f"the least worst cost is {claim.bound:,}")


def _read(path: str | PathLike[str], shape: tuple[int, ...]) -> Certificate:
    try:
        data = Path(path).read_bytes()
    except OSError as error:
        raise InputError("cannot read {path}: {cause}", path=path, cause=error.strerror) from None
    try:
        fields = dict(np.load(io.BytesIO(data)))
        if (version := str(fields["format"])) != FORMAT:
            raise plain.Invalid(f"its format is {version!r}, and this Stonefield reads {FORMAT!r}")
        bound, table, proof = (
            fields[name].astype(np.int64, casting="safe", copy=False)
            for name in ("bound", "table", "proof")
        )
        claim = Certificate(bool(fields["costs"]), bound.item(), table, proof.ravel())
    except MemoryError:
        raise
    except Exception:  # NumPy, zipfile and zlib have many ways to say so
        raise plain.Invalid("it is damaged, or no certificate of a table problem") from None
    if claim.table.shape != shape:
        raise plain.Invalid(f"it is for a table of shape {claim.table.shape}, not {shape}")
    if claim.bound != LOST and not (claim.costs and claim.bound < LOST):
        raise plain.Invalid("its bound is no cost")
    return claim


def _faults(problem: TableProblem, claim: Certificate, jobs: int) -> Iterator[str | None]:
    """For each share of the leaves, what is wrong with it."""
    nodes, started = len(claim.proof), time.monotonic()
    yield _fault(problem, claim, range(_TRIAL_NODES))[1]
    if nodes <= _TRIAL_NODES:
        return
    seconds = (time.monotonic() - started) * nodes / _TRIAL_NODES
    if seconds < _SOLO_SECONDS or not can_travel(problem):
        jobs = 1
    if seconds / jobs > _LONG_SECONDS:
        logger.warning("Checking %d nodes will take about %.0f s.", nodes, seconds / jobs)
    shares = (range(_TRIAL_NODES + job, nodes, jobs) for job in range(jobs))
    works = (partial(_fault, problem, claim, share) for share in shares)
    for _, fault in parallel_map(call, [Shipped(work, work) for work in works], jobs):
        yield fault


def _fault(problem: TableProblem, claim: Certificate, share: range) -> tuple[int, str | None]:
    try:
        _checker(problem, claim).check_proof(claim.proof.data, claim.bound, share)
    except plain.Invalid as invalid:
        return len(share), str(invalid)
    return len(share), None


def _checker(problem: TableProblem, claim: Certificate) -> plain.Checker:
    function = uncompiled(problem.play)

    def play(table: Any, case: Any) -> Any:
        return function(table, case, Memory.zeros(problem.memory))

    only_computes = Reach(problem.play).only_computes
    return plain.Checker(
        play, problem.sizes, problem.cases, problem.fixed, claim.costs, only_computes
    )
