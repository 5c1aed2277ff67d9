"""Running a job for a command, and handing over its result however it ended."""

import math
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from stonefield.cli.options import seconds_left
from stonefield.cli.output import Exit, finish, progress_bar, say
from stonefield.models import InputError
from stonefield.models.io.files import check_writable, write_atomically
from stonefield.models.io.shell import command_line

if TYPE_CHECKING:
    from stonefield.search.field import (
        AtlasResult,
        CountResult,
        PrefixResult,
        SearchResult,
    )
    from stonefield.search.runs.signals import Signals

Shown = tuple[Exit, str, dict[str, Any]]

_PROOF_GRACE_SECONDS = 1.0  # past --time-limit, for a proof that was not asked for


@dataclass
class RunFlags:
    """The flags that say how to run a job and where its result goes."""

    as_json: bool
    time_limit: str | None
    jobs: int | None
    scheduler: str | None
    out: Path | None = None
    certificate: Path | None = None
    evidence: Path | None = None
    folder: Path | None = None

    def __post_init__(self) -> None:
        seconds_left(self.time_limit)

    def run(self, name: str, *arguments: Any, **keywords: Any) -> NoReturn:
        """Call the function `name` of `search.field`, and hand over what it gives.

        Signals are only noted from before that slow import until the result is safe.
        """
        from stonefield.search.runs.signals import catching_signals

        self.check_paths()
        with catching_signals() as signals:
            result, error = self.perform(name, arguments, keywords)
            code, text, data = _shown(result)
            if result.read_back:
                say(f"This result was read back from the finished run in {result.folder}.")
            if not result.finished and result.folder:
                kept = (
                    "What was saved before is intact" if error else "Stopped, with progress saved"
                )
                say(f"{kept}. To go on: {self.resume_command(result.folder)}")
            try:
                if self.out and text and not error:
                    write_atomically(self.out, text.removesuffix("\n") + "\n")
                    text = ""
                if not error:
                    self.write_extras(result, signals)
            except InputError as failure:  # a result that is not written is printed, not lost
                error = failure
            data |= {"steps": result.steps, "run": result.folder and str(result.folder)}
            data["read_back"] = result.read_back
            if error:
                say(f"Error: {error}")
                code, data["error"] = Exit.BAD_INPUT, str(error)
            elif signals.caught:
                code = Exit.INTERRUPTED
            if signals.caught:  # more may follow, and must not cut off what was found
                finish(code, text, data, self.as_json)
        finish(code, text, data, self.as_json)

    def check_paths(self) -> None:
        """Refuse a bad place for a result before the night's work, not after it."""
        from stonefield.search.runs.folder import RunFolder

        if self.out and self.certificate and self.out.resolve() == self.certificate.resolve():
            raise InputError("--out and --certificate are both {path}", path=self.out)
        for path in filter(None, (self.out, self.certificate)):
            if self.folder:
                RunFolder(self.folder).check_output(path)
            else:
                check_writable(path)
        if self.evidence and self.evidence.exists() and not self.evidence.is_dir():
            raise InputError("--evidence needs a folder, and {path} is a file", path=self.evidence)

    def perform(
        self, name: str, arguments: tuple[Any, ...], keywords: dict[str, Any]
    ) -> tuple[Any, InputError | None]:
        """How far the job got, and the error that stopped it, if one did."""
        from stonefield.search import field
        from stonefield.search.runs import Interrupted, RunFailed

        try:
            with progress_bar("steps") as bar:
                return getattr(field, name)(
                    *arguments,
                    run=self.folder,
                    time_limit=seconds_left(self.time_limit),
                    jobs=self.jobs,
                    scheduler=self.scheduler,
                    progress=lambda steps, summary: bar(steps, None, summary),
                    **keywords,
                ), None
        except Interrupted as stop:
            return stop.result, None
        except RunFailed as error:
            return error.result, error

    def resume_command(self, folder: Path, *more: object) -> str:
        words = []
        for flag in ("out", "certificate", "evidence", "scheduler"):
            if value := getattr(self, flag):
                words += [f"--{flag}", value]
        return command_line("resume", folder, *words, *more)

    def write_extras(self, result: Any, signals: "Signals") -> None:
        from stonefield.search.field import AtlasResult, SearchResult, write_evidence
        from stonefield.search.runs.signals import Stopped

        if isinstance(result, SearchResult):
            self.write_certificate(result, signals)
        elif self.certificate:
            say(f"{self.certificate} is not written: only a search has a certificate.")
        if self.evidence and not isinstance(result, AtlasResult):
            say(f"{self.evidence} is not written: only an atlas has evidence.")
        elif self.evidence:
            try:
                with progress_bar("cells") as progress:
                    signals.wait_for(partial(write_evidence, result, self.evidence, progress))
            except Stopped:
                say(f"Stopped before the evidence in {self.evidence} was complete.")

    def write_certificate(self, result: "SearchResult", signals: "Signals") -> None:
        """Write the proof where it was asked for, and into the folder of a run that has ended."""
        from stonefield.search.field import TooLargeToCertify, certify
        from stonefield.search.field.api import certificate_places
        from stonefield.search.runs.signals import Stopped

        places, folder = certificate_places(result, self.certificate), result.folder
        more = ["--time-limit", "0s"]
        if not self.certificate:
            more += ["--certificate", "bound.cert"]
        again = f" To get it: {self.resume_command(folder, *more)}" if folder else ""
        if not places:
            if self.certificate:
                say(f"{self.certificate} is not written: {_why_no_certificate(result)}")
            elif again and not result.finished and result._refutation and result.lower_bound:
                say(f"The proof of the lower bound is not written.{again}")
            return
        left = None if self.certificate else seconds_left(self.time_limit)
        deadline = math.inf if left is None else time.monotonic() + left + _PROOF_GRACE_SECONDS
        try:
            proof = signals.wait_for(partial(certify, result), deadline)
        except TooLargeToCertify as error:
            say(f"This is too large to certify: {error}. It rests on the search alone.")
        except Stopped:
            say(f"Stopped before the proof was written.{again}")
        else:
            for place in places:
                write_atomically(place, proof)
            say(f"To check the proof: {command_line('check', places[0])}")


def _why_no_certificate(result: "SearchResult") -> str:
    if result.rests_on_cpsat:
        return "the result rests on CP-SAT."
    if result.objective in ("lines", "total"):
        return f"a bound on the {result.objective} rests on the search alone."
    if not result.table:
        return "nothing is refuted."
    flags = result.instance.flags.split()
    command = command_line("verify", "TABLE", *flags, "--certificate", "FILE")
    return f"a table was found, and nothing is refuted. To certify that it wins: {command}"


def _shown(result: Any) -> Shown:
    from stonefield.search.field import CountResult, PrefixResult, SearchResult

    if isinstance(result, SearchResult):
        return _search(result)
    if isinstance(result, PrefixResult):
        return _prefixes(result)
    return _count(result) if isinstance(result, CountResult) else _atlas(result)


def _search(result: "SearchResult") -> Shown:
    from stonefield.search.field.results import PARTIAL

    say(str(result))
    data: dict[str, Any] = {"status": result.status, **_conditions(result)}
    if result.table:
        data |= {"worst_moves": result.worst_moves, "table": str(result.table)}
    else:
        data["wins_up_to"] = result.wins_up_to
        if result.partial and result.folder:
            say(f"That table is kept in {result.folder / PARTIAL}.")
    if result.lower_bound is not None:
        data["lower_bound"] = result.lower_bound
    if result.objective:
        data |= {"objective": result.objective, "value": result.value, "bound": result.bound}
    if result.sufficient is not None:
        data |= {"conflict": result.conflict, "sufficient": result.sufficient}
    if result.random:
        data["uniform"] = False
    if result.reason:
        data["reason"] = result.reason
    codes = {"impossible": Exit.NO, "undecided": Exit.UNDECIDED}
    return codes.get(result.status, Exit.YES), data.get("table", ""), data


def _conditions(result: "SearchResult | CountResult | PrefixResult") -> dict[str, Any]:
    given = result.conditions
    conditions = {"require": given.require, "kept_rows": given.kept_rows}
    if not given.model:
        return {"conditions": conditions}
    return {
        "conditions": conditions | {"model": given.model},
        "rests_on_cpsat": result.rests_on_cpsat,
    }


def _count(result: "CountResult") -> Shown:
    from stonefield.search.field.results import scientific

    data: dict[str, Any] = {
        "count": result.count,
        "complete": result.complete,
        **_conditions(result),
    }
    for key in ("log10_count", "log10_at_least", "log10_error", "log10_seconds"):
        data[key] = getattr(result, key)
    say(str(result))
    if result.estimate and not result.complete:
        text = "" if result.log10_count is None else scientific(result.log10_count)
        if result.finished and result.log10_error is None:
            say("A larger --effort may do better.")
        return Exit.YES if result.finished and text else Exit.UNDECIDED, text, data
    text = str(result.count)
    if result.tables is not None:
        data["tables"] = tables = sorted(map(str, result.tables))
        text = "\n".join(tables)
    if result.finished and not result.complete:
        say("The list stops at a million rows. Narrow it with --require, or leave --list out.")
    return Exit.YES if result.complete else Exit.UNDECIDED, text, data


def _prefixes(result: "PrefixResult") -> Shown:
    found, shared = list(map(str, result.prefixes)), result.shared
    data = {"prefixes": found, "undecided": list(map(str, result.undecided)), "shared": shared}
    say(str(result))
    if shared:
        say("\n  ".join(["Every winner meets these:", *shared]))
    if not result.complete:
        if result.finished:
            say("More time would not help: the list is at its limit, or the engines gave up.")
        code = Exit.UNDECIDED
    else:
        code = Exit.YES if found else Exit.NO
    return code, "\n".join(found), {**data, "complete": result.complete, **_conditions(result)}


def _atlas(result: "AtlasResult") -> Shown:
    keys = ("max_n", "max_m", "lower_bound", "upper_bound")
    cells = [{key: getattr(cell, key) for key in keys} for cell in result.cells]
    if result.note:
        say(result.note)
    return Exit.YES, str(result), {"cells": cells, "given_up": result.given_up}
