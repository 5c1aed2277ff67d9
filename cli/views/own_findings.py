"""What a run of a user's own problem has found, has proved and leaves open, for the report."""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import AutoLocator

from stonefield.cli.views import style
from stonefield.cli.views.findings import Findings
from stonefield.cli.views.palette import VERMILION
from stonefield.search.problems.job import saved_outcome
from stonefield.search.runs import RunStatus
from stonefield.search.runs.folder import RunFolder
from stonefield.search.runs.job import Status
from stonefield.search.tables.question import Goal
from stonefield.search.tables.results import CountedTables, FoundTable
from stonefield.search.tables.saved import SavedTableJob, saved_job

_TONES = {Status.IMPOSSIBLE: "no", Status.UNDECIDED: "open"}
_GOALS = {
    Goal.FIND: "Find a table with which the function wins every case",
    Goal.COUNT: "Count the tables with which the function wins every case",
    Goal.BEST: "Find the table whose worst cost is least",
}


def own_findings(run: RunStatus, folder: Path) -> Findings:
    saved = saved_job(folder)
    said = _of_table(saved) if saved else _of_expand(run, folder)
    if run.state != "finished":
        said.unsettled.append(
            "To go on, repeat the call that started it, with this folder as `run`."
        )
    said.offer("See where it stands", "status", folder)
    said.offer("Bring this page up to date", "report", folder)
    return said


def _of_table(saved: SavedTableJob) -> Findings:
    shape = " x ".join(map(str, saved.shape))
    asked = f"{_GOALS[saved.goal]}. Its shape is {shape}, and the cases number {saved.cases:,}."
    result = saved.result()
    said = _count(result, asked) if isinstance(result, CountedTables) else _search(result, asked)
    said.conditions.append("Every verdict is about the function as it was written.")
    return said


def _count(result: CountedTables, asked: str) -> Findings:
    said = Findings("Partial count", "open", asked, found=[str(result)] if result.count else [])
    if result.complete:
        said.verdict, said.tone = ("Counted", "yes") if result.count else ("No table wins", "no")
        said.proved.append(
            "The search was exhaustive, so the count is exact. It has no certificate."
        )
    else:
        said.unsettled.append("How many tables win: the count so far is only a lower bound.")
    return said


def _search(result: FoundTable, asked: str) -> Findings:
    said = Findings(result.status.capitalize(), _TONES.get(result.status, "yes"), asked)
    if result.values is not None:
        cost = "" if result.cost is None else f", at a worst cost of {result.cost:,}"
        said.found.append(f"A table that wins every case{cost}.")
        but = f" but {result.unreplayed:,}" if result.unreplayed else ""
        said.proved.append(f"The uncompiled function has replayed it on every case{but}.")
    if result.status in (Status.IMPOSSIBLE, Status.OPTIMAL):
        claim = "No table wins every case" if result.cost is None else "No table costs less"
        said.proved.append(
            f"{claim}. This rests on the search, until `check_proof` confirms the file that the "
            "same call writes with `certificate=`."
        )
    elif result.status is Status.UNDECIDED:
        said.unsettled.append("Whether any table wins every case.")
    elif result.cost is not None:
        said.unsettled.append(f"Whether a table costs less than {result.cost:,}.")
    return said


def _of_expand(run: RunStatus, folder: Path) -> Findings:
    status, solution = saved_outcome(bytes(RunFolder(folder).load(quietly=True).job))
    finished = run.state == "finished"
    said = Findings(
        "Finished" if finished else "Unfinished",
        "yes" if finished else "open",
        "Search the choices that a problem's `expand` gives.",
        ["Every verdict is as right as that `expand`."],
    )
    if status:
        said.verdict, said.tone = status.capitalize(), _TONES.get(status, "yes")
    if solution:
        said.found.append(f"A solution: {solution}")
    (said.proved if finished else said.unsettled).append(run.summary)
    return said


def draw_costs(run: RunStatus) -> Figure:
    """The history of a `best_solution`."""
    figure, axes = style.new_figure("seconds of work", "worst cost of the best table", (7.5, 3.6))
    times = [*(mark.seconds for mark in run.history), run.seconds]
    costs = [mark.upper or 0 for mark in (*run.history, run.history[-1])]
    axes.step(times, costs, "o-", where="post", c=VERMILION, markevery=slice(-1))
    axes.xaxis.set_major_locator(AutoLocator())
    axes.xaxis.set_major_formatter("{x:,g}")
    axes.spines[["top", "right"]].set_visible(False)
    return figure
