"""Commands that start, continue or look at a run: search, count, atlas, resume and status."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..output import Exit, Jobs, JsonFlag, Seed, finish
from . import options as flag
from .running import RunFlags

if TYPE_CHECKING:
    from ...models.field import GeneralInstance, Instance


def search(
    max_n: flag.AnyN = "50",
    max_m: flag.AnyM = "50",
    min_s: flag.MinS = 4,
    max_s: flag.MaxS = "100",
    horizon: flag.AnyHorizon = "300",
    engine: flag.EngineFlag = None,
    require: flag.Require = None,
    keep: flag.From = None,
    minimize: Annotated[bool, typer.Option("--minimize", help="Shorten the longest game.")] = False,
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
    instance = flag.any_instance(max_n, max_m, min_s, max_s, horizon)
    flags = RunFlags(as_json, time_limit, jobs, scheduler, out, certificate, folder=run)
    question = _question(instance, engine, require, keep, seed)
    flags.run("search", instance, minimize=minimize, **question)


def count(
    max_n: flag.AnyN = "50",
    max_m: flag.AnyM = "50",
    min_s: flag.MinS = 4,
    max_s: flag.MaxS = "100",
    horizon: flag.AnyHorizon = "300",
    engine: flag.EngineFlag = None,
    require: flag.Require = None,
    keep: flag.From = None,
    list_tables: Annotated[bool, typer.Option("--list", help="Print the tables too.")] = False,
    out: flag.Out = None,
    run: flag.Run = None,
    time_limit: flag.TimeLimit = None,
    jobs: Jobs = None,
    seed: Seed = 0,
    scheduler: flag.Scheduler = None,
    as_json: JsonFlag = False,
) -> None:
    """Count all the winning tables of MAXS rows. Every bound and the horizon must be a number."""
    instance = flag.any_instance(max_n, max_m, min_s, max_s, horizon)
    flags = RunFlags(as_json, time_limit, jobs, scheduler, out, folder=run)
    question = _question(instance, engine, require, keep, seed)
    flags.run("count", instance, list_tables=list_tables, **question)


def _question(
    instance: "Instance | GeneralInstance",
    engine: str | None,
    require: list[str] | None,
    keep: str | None,
    seed: int,
) -> dict[str, Any]:
    from ...models.field import parse_requirement
    from ...results.shipped import load_prefix

    return {
        "engine": engine,
        "require": [parse_requirement(text) for text in require or ()],
        "keep": None if keep is None else load_prefix(keep, instance.max_s),
        "seed": seed,
    }


def atlas(
    max_n: flag.MaxN = 12,
    max_m: flag.MaxM = 12,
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
    flags = RunFlags(as_json, time_limit, jobs, scheduler, out, evidence=evidence, folder=run)
    flags.run("atlas", max_n, max_m, min_s=min_s, seed=seed)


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


def status(folder: flag.Folder, as_json: JsonFlag = False) -> None:
    """Say whether a run is running, stopped or finished, and how far it has got."""
    import msgspec

    from ...search import runs

    seen = runs.status(folder)
    text = (
        f"{seen.state}: {seen.request}\n{seen.summary}\n"
        f"Saved so far: {seen.steps:,} steps in {seen.seconds:,.0f} s, since {seen.started}."
    )
    finish(Exit.YES, text, msgspec.to_builtins(seen), as_json)
