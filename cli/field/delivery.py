"""Running a job for a command, and handing over its result however it ended."""

import shlex
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from ...models import InputError
from ...models.files import check_writable, write_atomically
from ..output import Exit, finish, progress_bar, say
from .options import seconds_left

if TYPE_CHECKING:
    from ...search.field import AtlasResult, CountResult, SearchResult

Shown = tuple[Exit, str, dict[str, Any]]


@dataclass
class Delivery:
    """The flags that say how to run a job and where its result goes."""

    as_json: bool
    time_limit: str | None
    jobs: int | None
    scheduler: str | None
    out: Path | None = None
    certificate: Path | None = None
    evidence: Path | None = None
    interrupted: bool = False

    def __post_init__(self) -> None:
        seconds_left(self.time_limit)
        if self.out and self.out == self.certificate:
            raise InputError(f"--out and --certificate are both {self.out}")

    def run(self, job: Callable[..., Any], *arguments: Any, **keywords: Any) -> NoReturn:
        from ...search.field import CountResult, SearchResult
        from ...search.runs import Interrupted

        for path in (self.out, self.certificate):
            if path and path.parent != keywords.get("run"):  # that folder is about to be made
                check_writable(path)
        try:
            with progress_bar("steps") as bar:
                result = job(
                    *arguments,
                    time_limit=seconds_left(self.time_limit),
                    jobs=self.jobs,
                    scheduler=self.scheduler,
                    progress=lambda steps, summary: bar(steps, None, summary),
                    **keywords,
                )
        except Interrupted as stop:
            result, self.interrupted = stop.result, True
        if isinstance(result, SearchResult):
            code, text, data = self.search(result)
        else:
            code, text, data = _count(result) if isinstance(result, CountResult) else _atlas(result)
        if not result.finished and result.folder:
            say(f"Stopped, with progress saved. To go on: {self.resume_command(result.folder)}")
        try:
            self.write_extras(result)
            if self.out and text:
                write_atomically(self.out, text.removesuffix("\n") + "\n")
                text = ""
        except InputError as error:  # print the result after all, so that it is not lost
            say(f"Error: {error}")
            code, data["error"] = Exit.BAD_INPUT, str(error)
        data |= {"steps": result.steps, "run": result.folder and str(result.folder)}
        finish(Exit.INTERRUPTED if self.interrupted else code, text, data, self.as_json)

    def resume_command(self, folder: Path) -> str:
        flags = ("out", "certificate", "evidence", "scheduler")
        words = [w for f in flags if getattr(self, f) for w in (f"--{f}", str(getattr(self, f)))]
        return shlex.join(["stonefield", "resume", str(folder), *words])

    def search(self, result: "SearchResult") -> Shown:
        say(str(result))
        data: dict[str, Any] = {"status": result.status}
        if result.table:
            data |= {"worst_moves": result.worst_moves, "table": str(result.table)}
        if result.lower_bound is not None:
            data["lower_bound"] = result.lower_bound
        if result.reason:
            data["reason"] = result.reason
        codes = {"impossible": Exit.NO, "undecided": Exit.UNDECIDED}
        return codes.get(result.status, Exit.YES), data.get("table", ""), data

    def write_extras(self, result: Any) -> None:
        from ...search.field import AtlasResult, SearchResult

        if isinstance(result, SearchResult) and not self.interrupted:
            self.write_certificate(result)
        if isinstance(result, AtlasResult) and self.evidence and not self.interrupted:
            from ...search.field import write_evidence

            with progress_bar("cells") as progress:
                write_evidence(result, self.evidence, progress)

    def write_certificate(self, result: "SearchResult") -> None:
        """Write the proof where it was asked for, and into the folder of a run that has ended."""
        from ...search.field import TooLargeToCertify, certify

        places = [self.certificate] if self.certificate else []
        if result.folder and result.finished and not (result.folder / "proof.cert").exists():
            places.append(result.folder / "proof.cert")
        if not places or not (result.status == "impossible" or result.lower_bound):
            return
        left = seconds_left(self.time_limit)
        try:
            proof = certify(result, None if left is None else left + 1)
        except TooLargeToCertify as error:
            say(f"This is too large to certify: {error}. It rests on the search alone.")
            return
        for place in places:
            write_atomically(place, proof)
        say(f"To check the proof: stonefield check {shlex.quote(str(places[0]))}")


def _count(result: "CountResult") -> Shown:
    data: dict[str, Any] = {"count": result.count, "complete": result.complete}
    text = str(result.count)
    if result.tables is not None:
        data["tables"] = tables = sorted(map(str, result.tables))
        text = "\n".join(tables)
    say(str(result))
    if result.finished and not result.complete:
        say("The list stops at a million rows. Narrow it with --require, or leave --list out.")
    return Exit.YES if result.complete else Exit.UNDECIDED, text, data


def _atlas(result: "AtlasResult") -> Shown:
    keys = ("max_n", "max_m", "lower_bound", "upper_bound")
    cells = [{key: getattr(cell, key) for key in keys} for cell in result.cells]
    return Exit.YES, str(result), {"cells": cells}
