"""Commands that judge or print what is given: verify, check, export and crosscheck field."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from stonefield.cli.options import (
    AnyHorizon,
    AnyM,
    AnyN,
    MinS,
    Out,
    RowsS,
    TableName,
    any_instance,
    bound,
    last_row,
)
from stonefield.cli.output import (
    Exit,
    Jobs,
    JsonFlag,
    Seed,
    argument,
    finish,
    option,
    progress_bar,
    say,
    switch,
)
from stonefield.models import InputError
from stonefield.models.io.files import check_writable, write_atomically
from stonefield.models.io.shell import command_line
from stonefield.models.io.text import read_text, source_name

if TYPE_CHECKING:
    from stonefield.models.field import GeneralInstance, Instance, Table
    from stonefield.verify.field import Failure, GliderVerdict, Verdict


def verify(
    table: TableName,
    max_n: AnyN = "50",
    max_m: AnyM = "50",
    min_s: MinS = 4,
    max_s: RowsS = None,
    horizon: AnyHorizon = "300",
    certificate: Annotated[
        Path | None, option("FILE", "If it wins, write that claim for `check`.")
    ] = None,
    jobs: Jobs = None,
    as_json: JsonFlag = False,
) -> None:
    """Play every game with a table, or prove a rule for every S and every field."""
    from stonefield.results import load_table

    instance = any_instance(max_n, max_m, min_s, max_s or "all", horizon)
    loaded = load_table(table, instance.max_s)
    if max_s is None:
        instance = any_instance(max_n, max_m, min_s, str(last_row(loaded, table, min_s)), horizon)
    if certificate:
        check_writable(certificate)
        if certificate.resolve() == Path(table).resolve():
            raise InputError("--certificate would replace the table {path}", path=table)
    from stonefield.verify import field

    with progress_bar("games" if instance.max_n and instance.max_m else "S") as progress:
        verdict = field.verify(loaded, instance, jobs=jobs, progress=progress)
    if verdict and certificate:
        write_atomically(certificate, field.claim_of_win(loaded, instance))
    elif certificate:
        say(f"{certificate} is not written: only a win has a certificate.")
    if verdict and loaded.period and max_s is None:
        say("This rule goes on past those S. To prove it for every S, add --max-s all.")
    text = str(verdict)
    if not verdict:
        say(f"Asked: {instance}.")
    if verdict.failure:
        text += _about_loss(table, instance, verdict.failure)
    stones = {"min_s": instance.min_s, "max_s": instance.max_s}
    code = {True: Exit.YES, False: Exit.NO, None: Exit.UNDECIDED}[verdict.wins]
    finish(code, text, {**_verdict_data(verdict), **stones}, as_json)


def _about_loss(table: str, instance: "Instance | GeneralInstance", lost: "Failure") -> str:
    """The horizon of a lost game, and the command that shows it unless it is too large."""
    from stonefield.models.field.instance import MAX_HORIZON, MAX_SIDE, Instance

    if isinstance(instance, Instance):
        horizon, text = instance.horizon, ""
    else:
        horizon = instance.horizon_at(lost.n, lost.m)
        text = f" Its horizon is {horizon}."
    if max(lost.n, lost.m) > MAX_SIDE or not 0 <= horizon <= MAX_HORIZON:
        return text
    flag = [] if horizon == 300 else ["--horizon", horizon]
    name = f"./{table}" if table.startswith("-") and table != "-" else table
    return f"{text}\nTo see it: {command_line('trace', name, lost.n, lost.m, lost.s, *flag)}"


def _verdict_data(verdict: "Verdict | GliderVerdict") -> dict[str, Any]:
    from stonefield.verify.field import GliderVerdict

    data: dict[str, Any] = {"wins": verdict.wins}
    if verdict.failure:
        return {**data, "failure": vars(verdict.failure)}
    if isinstance(verdict, GliderVerdict):
        data |= {"played_to": verdict.played_to, "argument": verdict.argument}
        return {**data, "glider": vars(verdict.glider)} if verdict.glider else data
    if verdict.wins:
        data["worst_moves"] = verdict.worst_moves
    if verdict.argument:
        data |= {"played_to": verdict.played_to, "argument": verdict.argument}
    if verdict.instance.max_s is None:
        return data
    return {**data, "games": verdict.instance.games, "total_moves": verdict.total_moves}


def check(
    file: Annotated[str, argument("FILE", "A certificate, or else a table or a rule.")],
    max_n: AnyN = "50",
    max_m: AnyM = "50",
    min_s: MinS = 4,
    max_s: Annotated[
        str | None, option("S|all", "The most stones. [default: every row that it has]")
    ] = None,
    horizon: AnyHorizon = "300",
    literal: Annotated[
        bool, switch("--literal", "Play each game of a table move by move. It takes far longer.")
    ] = False,
    jobs: Jobs = None,
    as_json: JsonFlag = False,
) -> None:
    """Check a certificate with the plain checker, which needs no solver.

    A certificate states its own instance. A table or a rule is checked against the flags.
    """
    from stonefield.models.field import parse_table
    from stonefield.results.shipped import locate
    from stonefield.verify.field import check_certificate, check_table
    from stonefield.verify.field.certificates import is_certificate

    text = read_text(path := locate(file))
    judge, hint = partial(check_certificate, text), ""
    if not is_certificate(text, source_name(path)):
        last = bound("--max-s", max_s) if max_s else None
        try:
            table = parse_table(text, source_name(path), last)
        except InputError as error:
            raise InputError(
                "this is neither a certificate nor a table: {cause}", cause=error
            ) from None
        default = "all" if table.period or max_s else str(last_row(table, file, min_s))
        instance = any_instance(max_n, max_m, min_s, max_s or default, horizon)
        if message := _beyond_the_checker(table, instance):
            finish(Exit.UNDECIDED, message, {"valid": None, "message": message}, as_json)
        judge = partial(check_table, table, instance)
        if table.period and not max_s:
            hint = "A rule is checked for every S. For the contest's S, add --max-s 100."
    elif (max_n, max_m, min_s, max_s, horizon) != ("50", "50", 4, None, "300"):
        say("The certificate states its own instance, so the flags are not used.")
    with progress_bar("games") as progress:
        checked = judge(progress, jobs=jobs, literal=literal)
    if hint and not checked:
        say(hint)
    finish(Exit.YES if checked else Exit.NO, str(checked), vars(checked), as_json)


def _beyond_the_checker(table: "Table", instance: "Instance | GeneralInstance") -> str:
    """Why the checker's refusal would not mean that the table loses, if it would not."""
    from stonefield.verify import field

    if instance.max_s is None and table.period and table.heavy_loss is None:
        return "Undecided: the rule has no heavy pile, so the argument does not cover it."
    if not (instance.max_n and instance.max_m):
        verdict = field.verify(table, instance)
        return str(verdict) if verdict.wins is None else ""
    return ""


def export(
    table: TableName,
    max_s: Annotated[
        str | None, option("K|all", "Rows to print. [default: a table's own, or 100]")
    ] = None,
    language: Annotated[
        str | None, option("python|cpp", "Write a program that prints it.", "--as")
    ] = None,
    out: Out = None,
    as_json: JsonFlag = False,
) -> None:
    """Print a table or a rule in the contest's format; `--max-s all` prints a rule as a rule."""
    from stonefield.models.field.instance import MAX_STONES
    from stonefield.models.field.programs import table_program
    from stonefield.models.limits import within
    from stonefield.results import load_table

    last = bound("--max-s", max_s) if max_s else None
    loaded = load_table(table, last if last is None else within("--max-s", last, 1, MAX_STONES))
    if max_s and last is None and not loaded.period:
        raise InputError(
            "{table} has {rows} rows, not all: use --max-s {rows}", table=table, rows=loaded.plain
        )
    if not max_s:
        last = last_row(loaded, table, 1)
        if loaded.period:
            say(f"These are the rule's first {last} rows. --max-s gives more, or all.")
    if language is None:
        text = str((loaded.first(last) if last else loaded).shortest())
    elif last:
        text = table_program(loaded, last, language)
    else:
        raise InputError("a program cannot print every row: give --max-s a number")
    if out:
        write_atomically(out, text)
    finish(Exit.YES, "" if out else text, {"program" if language else "table": text}, as_json)


def crosscheck_field(
    cases: Annotated[int, option("N", "Random cases.", min=1)] = 2_000,
    seed: Seed = 0,
    as_json: JsonFlag = False,
) -> None:
    """Compare the fast verifier with the plain checker on random tables and instances."""
    from stonefield.verify import field

    with progress_bar("cases") as progress:
        found = field.crosscheck_field(cases, seed, progress)
    if found is None:
        text = f"The fast verifier and the plain checker agree on {cases:,} random cases."
        finish(Exit.YES, text, {"agree": True, "cases": cases}, as_json)
    case = {"instance": vars(found.instance), "table": str(found.table), "detail": found.detail}
    text = (
        f"They differ, {found.detail}, with {found.instance.flags} and this table:\n{found.table}"
    )
    finish(Exit.NO, text, {"agree": False, "counterexample": case}, as_json)
