"""The command `status`, for a run of any problem."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

from stonefield.cli.output import Exit, JsonFlag, argument, finish
from stonefield.models import InputError
from stonefield.models.io.columns import aligned

if TYPE_CHECKING:
    from stonefield.search.runs import RunStatus


def status(
    folder: Annotated[
        Path | None,
        argument(
            "[DIR]",
            "A run's folder, or a folder of runs. [default: the runs here, and unnamed ones]",
        ),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Say whether a run is running, stopped or finished, and what it has gained. Or list runs."""
    from stonefield.cli.views.own_progress import own_progress
    from stonefield.cli.views.progress import progress
    from stonefield.search import runs
    from stonefield.search.runs.folder import RunFolder

    if folder is None or (not RunFolder(folder).holds_run and runs.find_runs(folder)):
        _list(runs.find_runs(folder), as_json)
    seen = runs.status(folder)
    saved = f"Saved so far: {seen.steps:,} steps in {seen.seconds:,.0f} s, since {seen.started}."
    if own := own_progress(seen, folder):
        said, data = own.sentences + own.rows, _data(seen) | own.data
    else:
        said, data = [] if as_json else progress(seen, folder), _data(seen)
    lines = [f"{seen.state}: {seen.request}", seen.summary, *said, saved]
    finish(Exit.YES, "\n".join(lines), data, as_json)


def _list(folders: list[Path], as_json: bool) -> NoReturn:
    """One damaged run does not hide the others."""
    from stonefield.search import runs

    data, lines = [], []
    for folder in folders:
        try:
            seen = runs.status(folder)
        except InputError as error:
            data.append({"run": str(folder), "error": str(error)})
            lines.append((str(folder), "unreadable", str(error)))
        else:
            data.append({"run": str(folder), **_data(seen)})
            lines.append((str(folder), seen.state, f"{seen.request}: {seen.summary}"))
    finish(Exit.YES, "\n".join(aligned(lines)) or "There are no runs.", {"runs": data}, as_json)


def _data(seen: "RunStatus") -> dict[str, Any]:
    import msgspec

    return msgspec.to_builtins(seen) | {"seconds_since_improvement": seen.seconds_since_improvement}
