"""Commands that go over the shipped results: reproduce and recheck."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

from stonefield.cli.output import Exit, Jobs, JsonFlag, argument, finish, progress_bar, switch
from stonefield.models.io.columns import aligned

if TYPE_CHECKING:
    from stonefield.results import Claim


def reproduce(as_json: JsonFlag = False) -> None:
    """Work out afresh each claim of the published analysis, and our own headline results."""
    from stonefield import results
    from stonefield.results.claims import as_published

    with progress_bar("claims") as progress:
        claims = results.reproduce(progress)
    _show(claims, as_json, f"The published table:\n\n{as_published()}\n")


def recheck(
    folder: Annotated[
        Path | None, argument("[DIR]", "An atlas's evidence. [default: the shipped results]")
    ] = None,
    quick: Annotated[
        bool, switch("--quick", "Skip the longest certificates, and plain play of tables.")
    ] = False,
    jobs: Jobs = None,
    as_json: JsonFlag = False,
) -> None:
    """Check every shipped table, rule and certificate with the plain checker."""
    from stonefield import results

    with progress_bar("files") as progress:
        claims = results.recheck(folder, quick=quick, jobs=jobs, progress=progress)
    _show(claims, as_json)


def _show(claims: "list[Claim]", as_json: bool, preface: str = "") -> NoReturn:
    lines = aligned([("holds" if c.holds else "FAILS", c.name, c.detail) for c in claims])
    code = Exit.YES if all(claim.holds for claim in claims) else Exit.NO
    finish(code, preface + "\n".join(lines), {"claims": list(map(vars, claims))}, as_json)
