"""Commands that start or continue a run: search, count, prefixes, atlas and resume."""

from typing import TYPE_CHECKING, Annotated, Any

from stonefield.cli import options as flag
from stonefield.cli.field.running import RunFlags
from stonefield.cli.output import Jobs, JsonFlag, Seed, option, switch

if TYPE_CHECKING:
    from stonefield.models.field import GeneralInstance, Instance, Table


def search(
    max_n: flag.AnyN = "50",
    max_m: flag.AnyM = "50",
    min_s: flag.MinS = 4,
    max_s: flag.MaxS = None,
    horizon: flag.AnyHorizon = "300",
    engine: flag.EngineFlag = None,
    require: flag.Require = None,
    keep: flag.From = None,
    hint: Annotated[str | None, option("TABLE", "Start from this table, but fix no row.")] = None,
    minimize: Annotated[bool, switch("--minimize", "Shorten the longest game.")] = False,
    objective: Annotated[
        str | None,
        option("lines|total|longest", "The least lines of a rule, sum of lengths or longest game."),
    ] = None,
    random: Annotated[bool, switch("--random", "Draw each row by --seed. Not uniform.")] = False,
    out: flag.Out = None,
    certificate: flag.Certificate = None,
    run: flag.Run = None,
    time_limit: flag.TimeLimit = None,
    jobs: Jobs = None,
    seed: Seed = 0,
    scheduler: flag.Scheduler = None,
    as_json: JsonFlag = False,
) -> None:
    """Find a winning table and verify it, or show that there is none."""
    from stonefield.results import load_table

    instance, kept = _instance_and_kept(max_n, max_m, min_s, max_s, horizon, keep)
    flags = RunFlags(as_json, time_limit, jobs, scheduler, out, certificate, folder=run)
    question = _question(engine, require, kept, seed)
    hinted = None if hint is None else load_table(hint)
    flags.run(
        "search",
        instance,
        minimize=minimize,
        objective=objective,
        random=random,
        hint=hinted,
        **question,
    )


def count(
    max_n: flag.AnyN = "50",
    max_m: flag.AnyM = "50",
    min_s: flag.MinS = 4,
    max_s: flag.MaxS = None,
    horizon: flag.AnyHorizon = "300",
    engine: flag.EngineFlag = None,
    require: flag.Require = None,
    keep: flag.From = None,
    list_tables: Annotated[bool, switch("--list", "Print the tables too.")] = False,
    estimate: Annotated[bool, switch("--estimate", "Estimate the number by sampling.")] = False,
    effort: Annotated[int, option("N", "The most that an estimate may work: about N minutes.")] = 1,
    out: flag.Out = None,
    run: flag.Run = None,
    time_limit: flag.TimeLimit = None,
    jobs: Jobs = None,
    seed: Seed = 0,
    scheduler: flag.Scheduler = None,
    as_json: JsonFlag = False,
) -> None:
    """Count all the winning tables of MAXS rows. Every bound and the horizon must be a number."""
    instance, kept = _instance_and_kept(max_n, max_m, min_s, max_s, horizon, keep)
    flags = RunFlags(as_json, time_limit, jobs, scheduler, out, folder=run)
    question = _question(engine, require, kept, seed)
    flags.run(
        "count", instance, list_tables=list_tables, estimate=estimate, effort=effort, **question
    )


def prefixes(
    rows: Annotated[int, option("K", "The last row of a prefix.")],
    max_n: flag.AnyN = "50",
    max_m: flag.AnyM = "50",
    min_s: flag.MinS = 4,
    max_s: flag.MaxS = None,
    horizon: flag.AnyHorizon = "300",
    engine: flag.EngineFlag = None,
    require: flag.Require = None,
    keep: flag.From = None,
    out: flag.Out = None,
    run: flag.Run = None,
    time_limit: flag.TimeLimit = None,
    jobs: Jobs = None,
    seed: Seed = 0,
    scheduler: flag.Scheduler = None,
    as_json: JsonFlag = False,
) -> None:
    """List each choice of rows 1 to K that extends to a winner, and what they all share."""
    instance, kept = _instance_and_kept(max_n, max_m, min_s, max_s, horizon, keep)
    flags = RunFlags(as_json, time_limit, jobs, scheduler, out, folder=run)
    flags.run("prefixes", instance, rows, **_question(engine, require, kept, seed))


def _instance_and_kept(
    max_n: str, max_m: str, min_s: int, max_s: str | None, horizon: str, keep: str | None
) -> "tuple[Instance | GeneralInstance, Table | None]":
    """With no --max-s, no row of --from is left out."""
    from stonefield.results.shipped import load_prefix

    instance = flag.any_instance(max_n, max_m, min_s, max_s or "all", horizon)
    kept = None if keep is None else load_prefix(keep, instance.max_s)
    if max_s is None:
        rows = kept.plain if kept and not kept.period else 0
        instance = flag.any_instance(max_n, max_m, min_s, str(max(flag.CONTEST_S, rows)), horizon)
    return instance, kept


def _question(
    engine: str | None, require: list[str] | None, kept: "Table | None", seed: int
) -> dict[str, Any]:
    from stonefield.models.field import parse_requirement

    return {
        "engine": engine,
        "require": [parse_requirement(text) for text in require or ()],
        "keep": kept,
        "seed": seed,
    }


def atlas(
    max_n: flag.MaxN = 12,
    max_m: flag.MaxM = 12,
    min_n: Annotated[int, option("N", "The first row of the atlas.")] = 1,
    hint: Annotated[list[str] | None, option("RULE", "Try it in every cell. Repeatable.")] = None,
    min_s: flag.MinS = 4,
    out: flag.Out = None,
    evidence: flag.Evidence = None,
    run: flag.Run = None,
    time_limit: flag.TimeLimit = None,
    jobs: Jobs = None,
    seed: Seed = 0,
    scheduler: flag.Scheduler = None,
    as_json: JsonFlag = False,
) -> None:
    """Bound the least horizon H* for every pair of field bounds.

    It runs until every cell is settled. Some are open questions: give it a --time-limit.
    """
    from stonefield.results import load_table

    flags = RunFlags(as_json, time_limit, jobs, scheduler, out, evidence=evidence, folder=run)
    hints = list(map(load_table, hint or ()))
    flags.run("atlas", max_n, max_m, min_n=min_n, min_s=min_s, hints=hints, seed=seed)


def resume(
    folder: flag.Folder,
    out: flag.Out = None,
    certificate: flag.Certificate = None,
    evidence: flag.Evidence = None,
    time_limit: flag.TimeLimit = None,
    jobs: Jobs = None,
    scheduler: flag.Scheduler = None,
    as_json: JsonFlag = False,
) -> None:
    """Continue a run. A finished one repeats its result."""
    flags = RunFlags(as_json, time_limit, jobs, scheduler, out, certificate, evidence, folder)
    flags.run("resume", folder)
